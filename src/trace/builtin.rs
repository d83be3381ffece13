//! Commands that change the shell itself.

use std::rc::Rc;

use super::Command;
use super::output::printf;
use super::state::{Flow, Jump, State, Variable};
use super::tracer::{Context, Disturbance, Traced, Tracer};
use crate::git::Exit;
use crate::paths;
use crate::shell::{self, Word};

impl Tracer {
    /// Runs `command` if it is one of the shell's own.
    pub(super) fn builtin(&mut self, command: &Command, state: &mut State, context: &Context) -> Traced<Option<Flow>> {
        let args = command.args.as_slice();
        let count = args.first().and_then(|count| count.as_str().parse::<usize>().ok());
        let status = count.map_or(Exit::Either, |status| (status == 0).into());
        let jump = |jump| Ok(Some(Flow::jumping(jump, state.clone())));
        let exit = match command.program.as_str() {
            // With nothing to leave, these only complain.
            "break" | "continue" if !context.is_in_loop => Exit::Succeeds,
            "return" if !context.can_return => Exit::Fails,
            "break" => return jump(Jump::Break(count.unwrap_or(1))),
            "continue" => return jump(Jump::Continue(count.unwrap_or(1))),
            "return" => return jump(Jump::Return(status)),
            "exit" => return jump(Jump::Exit(status)),
            "eval" => {
                return self.source(Word::joined(args.iter().cloned(), " ").as_str(), state.clone(), context).map(Some);
            }
            "source" | "." => return self.source_file(args, state, context).map(Some),
            "true" | ":" => Exit::Succeeds,
            "false" => Exit::Fails,
            "test" => test(args),
            "[" => test(args.split_last().map_or(args, |(_, inside)| inside)),
            "cd" | "pushd" | "popd" => {
                let stayed = State { is_doubtful: true, ..state.clone() };
                let exit = self.change_folder(command, state);
                let mut flow = Flow::of(state.clone(), exit);
                flow.failed.extend((context.is_tested && !self.exists(&state.folder)).then_some(stayed));
                return Ok(Some(flow));
            }
            "read" => read(args, state, context),
            "alias" => alias(args, state, context)?,
            "trap" => {
                self.traps
                    .extend(args.iter().find(|arg| !arg.as_str().starts_with('-')).filter(|_| args.len() > 1).cloned());
                Exit::Succeeds
            }
            "set" => set(args, state),
            "shift" => {
                let arguments = state.shell_mut().arguments.as_mut();
                arguments
                    .map_or(Exit::Either, |all| (all.drain(..count.unwrap_or(1).min(all.len())).count() > 0).into())
            }
            name => match set_variables(name, args, state) {
                Some(exit) => exit,
                None => return Ok(None),
            },
        };
        Ok(Some(Flow::of(state.clone(), exit)))
    }

    fn source_file(&mut self, args: &[Word], state: &State, context: &Context) -> Traced {
        let file = args.first().map_or("", Word::as_str);
        let text = if file == "/dev/stdin" {
            context.stdin_text()
        } else {
            self.written_text(&paths::joined(&state.folder, file))
        };
        let Some(text) = text else {
            self.disturb(Disturbance::Anything);
            return Ok(Flow::of(state.clone(), Exit::Either));
        };
        let mut flow = self.source(text.as_str(), state.clone(), &Context { can_return: true, ..context.clone() })?;
        flow.land_returns();
        Ok(flow)
    }

    fn change_folder(&mut self, command: &Command, state: &mut State) -> Exit {
        let is_option = |arg: &&Word| matches!(arg.as_str(), "-L" | "-P" | "-e" | "-q" | "--");
        let variable = |name| self.values(name, state).pop().unwrap_or_default();
        let target = match (command.program.as_str(), command.args.iter().find(|arg| !is_option(arg))) {
            ("popd", _) | ("pushd", None) => match state.shell_mut().pushed_folders.pop() {
                Some(folder) => paths::word(&folder),
                None => return Exit::Fails,
            },
            (_, None) => variable("HOME"),
            (_, Some(target)) if target == "-" => variable("OLDPWD"),
            (_, Some(target)) => target.clone(),
        };
        let written = paths::joined(&state.folder, target.as_str());
        let mut folder = if command.args.iter().any(|arg| arg == "-P") {
            paths::resolved(&written)
        } else {
            paths::normalized(&written)
        };
        if target.known().is_none() && !paths::has_gap(&folder) {
            // `$x/..` is no better known than `$x`.
            folder = paths::joined(&state.folder, Word::unknown(target.as_str()).as_str());
        }
        let is_made = || state.world.made_folders().any(|made| made.starts_with(&folder) || folder.starts_with(made));
        if !(paths::has_gap(&folder) || self.disturbance > Disturbance::Nothing || self.exists(&folder) || is_made())
            || folder.is_file()
        {
            return Exit::Fails;
        }
        let left = std::mem::replace(&mut state.folder, folder.into());
        state.assign("OLDPWD", vec![paths::word(&left)]);
        if command.program == *"pushd" {
            state.shell_mut().pushed_folders.push(left);
        }
        Exit::Succeeds
    }
}

/// The builtins that only set variables.
fn set_variables(name: &str, args: &[Word], state: &mut State) -> Option<Exit> {
    let has = |letter| has_option(args, letter);
    let operands = args.iter().filter(|arg| !arg.as_str().starts_with(['-', '+']));
    match name {
        "export" | "declare" | "typeset" if has('f') => {
            state.shell_mut().exported_functions.extend(operands.map(|name| name.as_str().to_owned()));
        }
        "export" | "declare" | "typeset" | "local" | "readonly" => {
            for operand in operands {
                let (variable, value) =
                    operand.as_assignment().map_or((operand.as_str(), None), |(name, value)| (name, Some(value)));
                declare(name, args, variable, value.map(|value| vec![value]), state);
            }
        }
        "unset" => {
            let shell = state.shell_mut();
            for name in operands.map(Word::as_str) {
                if has('f') || !has('v') && !shell.variables.contains_key(name) {
                    shell.functions.remove(name);
                }
                shell.variables.extend((!has('f')).then(|| (name.to_owned(), Variable::default())));
            }
        }
        "let" => args.iter().for_each(|sum| state.forget_computed(sum.as_str())),
        "mapfile" | "readarray" | "getopts" => {
            operands.for_each(|name| state.forget(name.as_str()));
            return Some(Exit::Either);
        }
        "printf" => match args.iter().map(Word::as_str).collect::<Vec<_>>().as_slice() {
            ["-v", variable, format, values @ ..] => state.assign(variable, vec![printf(format, values)]),
            _ => return None,
        },
        _ => return None,
    }
    Some(Exit::Succeeds)
}

fn has_option(args: &[Word], letter: char) -> bool {
    args.iter().any(|arg| arg.as_str().starts_with('-') && arg.as_str().contains(letter))
}

/// Declares one variable as `builtin`, given `args`, does.
pub(super) fn declare(builtin: &str, args: &[Word], name: &str, values: Option<Vec<Word>>, state: &mut State) {
    let has = |letter| has_option(args, letter);
    if builtin == "local" {
        let shell = state.shell_mut();
        shell.hidden.push((name.to_owned(), shell.variables.insert(name.to_owned(), Variable::default())));
    }
    match values {
        // A name reference, an integer, a map or a change of case makes it something else than its text.
        Some(_) if builtin != "export" && "niAlu".chars().any(has) => state.forget(name),
        Some(values) => state.assign(name, values),
        None => {}
    }
    if (builtin == "export" || has('x'))
        && let Some(variable) = state.shell_mut().variables.get_mut(name)
    {
        variable.exported = !has('n');
    }
}

fn set(args: &[Word], state: &mut State) -> Exit {
    let shell = state.shell_mut();
    let mut rest = args;
    while let Some((option, after)) = rest.split_first().filter(|(option, _)| option.as_str().starts_with(['-', '+'])) {
        let (letters, on) = (option.as_str(), option.as_str().starts_with('-'));
        if letters == "--" {
            shell.arguments = Some(after.to_vec());
            return Exit::Succeeds;
        }
        let named = after.first().filter(|_| letters.ends_with('o')).map(Word::as_str);
        let switches = [
            (&mut shell.stops_on_error, "e", "errexit"),
            (&mut shell.exports_all, "a", "allexport"),
            (&mut shell.pipefail, " ", "pipefail"),
        ];
        for (switch, letter, name) in switches {
            if letters.contains(letter) || named == Some(name) {
                *switch = on;
            }
        }
        rest = &after[usize::from(named.is_some())..];
    }
    if !rest.is_empty() {
        shell.arguments = Some(rest.to_vec());
    }
    Exit::Succeeds
}

fn read(args: &[Word], state: &mut State, context: &Context) -> Exit {
    let names: Vec<&str> = args.iter().map(Word::as_str).filter(|arg| !arg.starts_with('-')).collect();
    let is_plain = args.iter().all(|arg| arg == "-r" || !arg.as_str().starts_with('-')) && !names.is_empty();
    let Some(input) = context.stdin_text().filter(|input| is_plain && input.known().is_some()) else {
        for name in names {
            state.forget(name);
        }
        return Exit::Either;
    };
    let line = input.as_str().split_inclusive('\n').nth(state.lines_read).unwrap_or_default();
    state.lines_read += usize::from(!line.is_empty());
    let separators = state.separators().to_owned();
    let mut rest = line.trim();
    for (at, name) in names.iter().enumerate() {
        let split = rest.split_once(|c| separators.contains(c)).filter(|_| at + 1 < names.len());
        let (field, after) = split.unwrap_or((rest, ""));
        state.assign(name, vec![field.into()]);
        rest = after.trim_start();
    }
    line.ends_with('\n').into()
}

/// An alias is taken for a function that passes its arguments on.
fn alias(args: &[Word], state: &mut State, context: &Context) -> Traced<Exit> {
    for (name, text) in args.iter().filter_map(|arg| arg.as_str().split_once('=')) {
        let plain = if text.split(' ').next() == Some(name) { "command " } else { "" };
        let body = shell::parse(&format!("{plain}{text} \"$@\""), context.depth + 1)?;
        state.shell_mut().functions.insert(name.to_owned(), Rc::new(body));
    }
    Ok(Exit::Succeeds)
}

/// How `test` ends, where it compares known text.
fn test(args: &[Word]) -> Exit {
    let is_compound = args.len() > 3 && !args.iter().any(|arg| arg == "(");
    let parts = |operator: &'static str| args.split(move |arg| arg == operator);
    if is_compound && parts("-o").count() > 1 {
        return parts("-o").map(test).fold(Exit::Fails, Exit::or);
    } else if is_compound && parts("-a").count() > 1 {
        return parts("-a").map(test).fold(Exit::Succeeds, Exit::and);
    }
    let equal = |a: &Word, b: &Word| match (a.known(), b.known()) {
        (Some(a), Some(b)) => (a == b).into(),
        (None, Some(text)) if !a.could_be(text) => Exit::Fails,
        (_, _) => Exit::Either,
    };
    match args {
        [a, operator, b] if operator == "=" || operator == "==" => equal(a, b),
        [a, operator, b] if operator == "!=" => !equal(a, b),
        [operator, rest @ ..] if operator == "!" && rest.len() <= 3 => !test(rest),
        [operator, a] if operator == "-z" => equal(a, &Word::default()),
        [operator, a] if operator == "-n" => !equal(a, &Word::default()),
        [a] => !equal(a, &Word::default()),
        _ => Exit::Either,
    }
}
