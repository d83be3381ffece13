//! Simple commands: functions, programs, and the programs that those start.

use std::rc::Rc;

use super::builtin::declare;
use super::state::{Flow, State};
use super::tracer::{Context, Disturbance, Traced, Tracer};
use super::{Action, Command, files, filter};
use crate::git::{Exit, Printed};
use crate::limits::Limit;
use crate::paths;
use crate::shell::wrapper::{self, Inner, Wrapped};
use crate::shell::{Assignment, Node, Simple, Value, Word};

/// How many times a function is followed into itself.
const MOST_RECURSION: usize = 2;

impl Tracer {
    pub(super) fn simple(&mut self, simple: &Simple, mut state: State, context: &Context) -> Traced {
        let context = &Context { source: simple.source.clone(), ..context.clone() };
        let words = self.fields(&simple.words, &mut state, context)?;
        for assignment in &simple.declared {
            let (values, _) = self.assigned(assignment, &mut state, context)?;
            declare(words[0].as_str(), &words[1..], &assignment.name, Some(values), &mut state);
        }
        let before = state.shell.clone();
        let mut substituted = None;
        for assignment in &simple.assignments {
            let (values, status) = self.assigned(assignment, &mut state, context)?;
            substituted = status.or(substituted);
            if words.is_empty() {
                state.assign(&assignment.name, values);
            } else {
                state.export(&assignment.name, values.into_iter().next());
            }
        }
        let mut flow = self.redirected(&simple.redirects, state, context, |tracer, state, context| {
            match (words.first(), substituted) {
                (Some(name), _) => match state.shell.functions.get(name.as_str()).cloned() {
                    Some(body) => tracer.call(&words, &body, state, context),
                    None => tracer.run_program(&words, state, context),
                },
                (None, Some(substituted)) => Ok(ending_as(substituted, &state)),
                (None, None) => Ok(Flow::of(state, Exit::Succeeds)),
            }
        })?;
        for name in simple.assignments.iter().map(|assignment| &assignment.name).filter(|_| !words.is_empty()) {
            flow.states_mut().for_each(|state| state.restore(name, before.variables.get(name).cloned()));
        }
        Ok(flow)
    }

    fn assigned(
        &mut self,
        assignment: &Assignment,
        state: &mut State,
        context: &Context,
    ) -> Traced<(Vec<Word>, Option<Flow>)> {
        let mut values = if assignment.appends { self.values(&assignment.name, state) } else { Vec::new() };
        match &assignment.value {
            Value::Scalar(template) => {
                let (text, status) = self.text_and_status(template, state, context)?;
                let value = Word::joined(values.into_iter().take(1).chain([text]), "");
                Limit::Command.admit(value.as_str().len())?;
                Ok((vec![value], status))
            }
            Value::Array(templates) => {
                values.extend(self.fields(templates, state, context)?);
                Limit::Expansion.admit(values.len())?;
                Ok((values, None))
            }
        }
    }

    fn call(&mut self, words: &[Word], body: &Node, mut state: State, context: &Context) -> Traced {
        let name = words[0].as_str();
        if self.calls.iter().filter(|running| *running == name).count() >= MOST_RECURSION {
            return Ok(Flow::of(state, Exit::Either));
        }
        let shell = state.shell_mut();
        let (arguments, hidden) = (shell.arguments.replace(words[1..].to_vec()), std::mem::take(&mut shell.hidden));
        self.calls.push(name.to_owned());
        let mut flow =
            self.run(body, vec![state], &Context { is_in_loop: false, can_return: true, ..context.deeper()? })?;
        self.calls.pop();
        flow.land_returns();
        for state in flow.states_mut() {
            state.shell_mut().arguments.clone_from(&arguments);
            for (name, variable) in std::mem::replace(&mut state.shell_mut().hidden, hidden.clone()).into_iter().rev() {
                state.restore(&name, variable);
            }
        }
        Ok(flow)
    }

    /// Runs a builtin or a program.
    pub(super) fn run_program(&mut self, words: &[Word], state: State, context: &Context) -> Traced {
        let Some((program, args)) = words.split_first() else { return Ok(Flow::of(state, Exit::Succeeds)) };
        let command = Command { program: program.clone(), args: args.to_vec() };
        let first_step = self.steps.len();
        if let Some(flow) = self.version_control(&command, &state, context)? {
            return Ok(flow);
        }
        self.emit_run(&command, &state, context)?;
        let own_steps = first_step..self.steps.len();
        let mut flow = self.carry_out(&command, state, context)?;
        flow.prove(&own_steps, &context.source);
        if self.hindsight && flow.succeeded.is_empty() && command.name() != "false" {
            flow.succeeded.clone_from(&flow.failed);
        }
        Ok(flow)
    }

    /// Records that `command` runs, with the files that it touches.
    pub(super) fn emit_run(&mut self, command: &Command, state: &State, context: &Context) -> Traced<()> {
        self.emit(Action::Run(command.clone()), state, &context.source);
        let stdin = match context.stdin.as_deref() {
            Some(Printed::Text(text)) => Some(text),
            Some(Printed::Patch(_) | Printed::Blob(_)) | None => None,
        };
        for file in files::touched_by(command, &state.folder, stdin) {
            if matches!(command.name(), "tee" | "sponge") {
                self.revert_by_copy(context.stdin.as_deref(), &file.path, state, context)?;
            }
            self.emit_file(file, state, &context.source);
        }
        self.revert_by_patch(command, state, context)
    }

    fn carry_out(&mut self, command: &Command, mut state: State, context: &Context) -> Traced {
        if let Some(flow) = self.builtin(command, &mut state, context)? {
            return Ok(flow);
        }
        let name = command.name();
        let mut wrapped = wrapper::unwrap(name, &command.args);
        if wrapped.is_empty() && self.is_written_script(&command.program, &state) {
            wrapped.push(Wrapped::plain(Inner::ScriptFile(Some(command.program.clone()), command.args.clone())));
        }
        if let [Wrapped { inner: Inner::Program(words), .. }] = wrapped.as_slice()
            && matches!(name, "command" | "builtin")
        {
            return self.run_program(words, state, &context.deeper()?);
        }
        if !wrapped.is_empty() {
            return self.run_wrapped(&wrapped, &state, context);
        }
        if !command.is_inert() {
            self.disturb(Disturbance::Anything);
        }
        if let Some(Printed::Text(input)) = context.stdin.as_deref()
            && let Some((text, exit)) = filter::run(command, input)
        {
            if context.is_read {
                state.print(Printed::Text(text));
            }
            return Ok(Flow::of(state, exit));
        }
        if context.is_read {
            let printed = self.output(command, &state, context);
            state.print(printed.unwrap_or_else(|| Printed::Text(Word::unknown(&context.source))));
        }
        Ok(Flow::of(
            state,
            if matches!(name, "echo" | "printf" | "pwd" | "mktemp") { Exit::Succeeds } else { Exit::Either },
        ))
    }

    /// Whether `program` is the path of a shell script that the line itself has written.
    fn is_written_script(&self, program: &Word, state: &State) -> bool {
        let is_shell = |first: &str| !first.starts_with("#!") || first.contains("sh");
        program.as_str().contains('/')
            && self
                .written_text(&paths::joined(&state.folder, program.as_str()))
                .is_some_and(|text| text.as_str().lines().next().is_some_and(is_shell))
    }

    /// Runs what a wrapper starts, each in a process of its own.
    pub(super) fn run_wrapped(&mut self, all: &[Wrapped], outer: &State, context: &Context) -> Traced {
        let context = &context.deeper()?;
        let mut flow = Flow::of(outer.clone(), Exit::Succeeds);
        for wrapped in all {
            for mut state in flow.take_ongoing()? {
                if let Some(folder) = &wrapped.folder {
                    state.folder = paths::normalized(&paths::joined(&state.folder, folder.as_str())).into();
                }
                for (name, value) in &wrapped.variables {
                    state.export(name, value.clone());
                }
                let mut ended = self.run_inner(&wrapped.inner, state, context)?;
                ended.land_all();
                ended.states_mut().for_each(|state| state.leave_subshell(outer));
                flow.join(if wrapped.reports_status { ended } else { ended.hiding_status(&outer.proof)? });
            }
        }
        Ok(flow)
    }

    fn run_inner(&mut self, inner: &Inner, mut state: State, context: &Context) -> Traced {
        let (source, arguments, stdin) = match inner {
            Inner::Program(words) => return self.run_program(words, state, context),
            Inner::ForEach { words, marker } => return self.for_items(words, marker.as_deref(), state, context),
            Inner::Script(source, arguments) => {
                (Some(source.clone()), arguments.get(1..).unwrap_or_default(), context.stdin.clone())
            }
            Inner::ScriptFile(Some(file), arguments) if file != "/dev/stdin" => (
                self.written_text(&paths::joined(&state.folder, file.as_str())),
                arguments.as_slice(),
                context.stdin.clone(),
            ),
            Inner::ScriptFile(_, arguments) => (context.stdin_text(), arguments.as_slice(), None),
        };
        state.shell = Rc::new(state.shell.child(arguments));
        if let Inner::Script(_, arguments) = inner {
            state.assign("0", arguments.first().cloned().into_iter().collect());
        }
        let source = source.unwrap_or_else(|| Word::unknown("a script"));
        self.source(
            source.as_str(),
            state,
            &Context { stdin, is_tested: false, is_in_loop: false, can_return: false, ..context.clone() },
        )
    }

    fn for_items(&mut self, words: &[Word], marker: Option<&str>, state: State, context: &Context) -> Traced {
        let input = context.stdin_text().unwrap_or_else(|| Word::unknown("standard input"));
        let context = &Context { stdin: None, ..context.clone() };
        let mut flow = Flow::of(state, Exit::Succeeds);
        let commands: Vec<Vec<Word>> = if let Some(marker) = marker {
            let items = input.as_str().split(['\n', '\0']).map(str::trim).filter(|item| !item.is_empty());
            items.map(|item| words.iter().map(|word| word.as_str().replace(marker, item).into()).collect()).collect()
        } else {
            let text = input.as_str().replace('\0', "\n");
            let items = shlex::split(&text).unwrap_or_else(|| text.split_whitespace().map(str::to_owned).collect());
            vec![words.iter().cloned().chain(items.into_iter().map(Word::from)).collect()]
        };
        for words in commands {
            for state in flow.take_ongoing()? {
                self.count()?;
                flow.join(self.run_program(&words, state, context)?);
            }
        }
        Ok(flow)
    }
}

/// How an assignment ends: as its last substitution does, in each of the ways that that may.
fn ending_as(mut substituted: Flow, assigned: &State) -> Flow {
    let is_latest = substituted.joined_world().is_some_and(|world| world == assigned.world);
    for end in substituted.states_mut() {
        let world = if is_latest { &end.world } else { &assigned.world }.clone();
        *end = State { world, proof: end.proof.clone(), is_doubtful: end.is_doubtful, ..assigned.clone() };
    }
    substituted
}
