//! Control flow: every path that cannot be ruled out is walked.

use std::rc::Rc;

use super::state::{Flow, Jump, State, coarsened, merged};
use super::tracer::{Context, Traced, Tracer};
use super::{Action, Unreadable};
use crate::git::{Exit, grammar};
use crate::shell::{self, CaseArm, Link, Node, Template};

/// How often a loop is walked when the number of rounds cannot be known.
const ROUNDS: usize = 3;

impl Tracer {
    /// Parses `source` and runs it in the current shell.
    pub(super) fn source(&mut self, source: &str, state: State, context: &Context) -> Traced {
        let context = context.deeper()?;
        self.run(&shell::parse(source, context.depth)?, vec![state], &context)
    }

    pub(super) fn run(&mut self, node: &Node, states: Vec<State>, context: &Context) -> Traced {
        let mut flow = Flow::default();
        if states.is_empty() {
            return Ok(flow);
        }
        let states = if self.is_hurried() { coarsened(states)? } else { states };
        match node {
            Node::Sequence(nodes) => {
                flow.succeeded = states;
                for node in nodes {
                    let states = flow.take_ongoing()?;
                    flow.join(self.run(node, states, context)?);
                }
            }
            Node::Chain(first, rest) => {
                let tested = context.tested();
                flow = self.run(first, states, &tested)?;
                for (at, (link, node)) in rest.iter().enumerate() {
                    let states = if *link == Link::And {
                        merged(std::mem::take(&mut flow.succeeded))?
                    } else {
                        flow.take_failed()?
                    };
                    flow.join(self.run(node, states, if at + 1 == rest.len() { context } else { &tested })?);
                    flow.failed = merged(flow.failed)?;
                }
            }
            Node::Not(inner) => {
                flow = self.run(inner, states, &context.tested())?;
                let failed = flow.take_failed()?;
                flow.failed = std::mem::replace(&mut flow.succeeded, failed);
            }
            Node::If(arms, otherwise) => {
                let mut states = states;
                for (condition, body) in arms {
                    let mut tested = self.run(condition, states, &context.tested())?;
                    states = tested.take_failed()?;
                    flow.jumps.extend(tested.jumps);
                    flow.join(self.run(body, merged(tested.succeeded)?, context)?);
                }
                flow.join(self.run(otherwise, states, context)?);
            }
            Node::While { condition, body } => flow = self.repeat(condition, body, states, context)?,
            _ => {
                for state in states {
                    self.count()?;
                    flow.join(self.run_alone(node, state, context)?);
                }
            }
        }
        Ok(flow)
    }

    /// Runs a command whose words depend on the state.
    fn run_alone(&mut self, node: &Node, mut state: State, context: &Context) -> Traced {
        let mut flow = match node {
            Node::Simple(simple) => self.simple(simple, state, context)?,
            Node::Pipeline(nodes) => self.pipeline(nodes, &state, context)?,
            Node::Subshell(inner) => self.subshell(inner, &state, context)?,
            Node::Matches { subject, pattern } | Node::Searches { subject, pattern } => {
                let compare = if matches!(node, Node::Matches { .. }) { Self::matches } else { Self::searches };
                let subject = self.text(subject, &mut state, context)?;
                let exit = compare(self, &subject, pattern, &mut state, context)?;
                Flow::of(state, exit)
            }
            Node::Undecided(template) => {
                self.text(template, &mut state, context)?;
                Flow::of(state, Exit::Either)
            }
            Node::Background(inner) => {
                let flow = self.subshell(inner, &state, &context.tested())?.hiding_status(&state.proof)?;
                return Ok(Flow { failed: Vec::new(), ..flow });
            }
            Node::Redirected(inner, redirects) => {
                let context = Context { source: Rc::default(), ..context.clone() };
                return self.redirected(redirects, state, &context, |tracer, state, context| {
                    tracer.run(inner, vec![state], context)
                });
            }
            Node::For { variable, words, body } => return self.for_each(variable, words, body, state, context),
            Node::Case { subject, arms } => return self.case(subject, arms, state, context),
            Node::Function { name, body } => {
                state.shell_mut().functions.insert(name.clone(), body.clone());
                return Ok(Flow::of(state, Exit::Succeeds));
            }
            Node::Unreadable(unreadable) => {
                if let Some(named) = guarded_part(&unreadable.source) {
                    let reason = format!("the shell does not parse ({})", unreadable.reason);
                    self.emit(Action::Unreadable(Unreadable { reason }), &state, &named.into());
                }
                return Ok(Flow::of(state, Exit::Either));
            }
            Node::Sequence(_) | Node::Chain(..) | Node::Not(_) | Node::If(..) | Node::While { .. } => {
                return self.run(node, vec![state], context);
            }
        };
        if !context.is_tested {
            let stopped = flow.failed.extract_if(.., |state| state.shell.stops_on_error);
            flow.jumps.extend(stopped.map(|state| (Jump::Exit(Exit::Fails), state)));
        }
        Ok(flow)
    }

    pub(super) fn subshell(&mut self, node: &Node, outer: &State, context: &Context) -> Traced {
        let mut flow = self.run(node, vec![outer.clone()], &context.deeper()?)?;
        flow.land_all();
        flow.states_mut().for_each(|state| state.leave_subshell(outer));
        Ok(Flow { succeeded: merged(flow.succeeded)?, failed: merged(flow.failed)?, jumps: Vec::new() })
    }

    fn pipeline(&mut self, nodes: &[Node], outer: &State, context: &Context) -> Traced {
        let Some((last, feeders)) = nodes.split_last() else { return Ok(Flow::default()) };
        let (mut states, mut stdin, mut may_fail) = (vec![outer.clone()], context.stdin.clone(), false);
        let mut stage = |tracer: &mut Self, node: &Node, states: Vec<State>, context: Context| {
            let mut flow = Flow::default();
            for state in states {
                let printed = if context.is_read && !std::ptr::eq(node, last) { None } else { outer.printed.clone() };
                flow.join(tracer.subshell(node, &State { printed, lines_read: 0, ..state }, &context)?);
            }
            may_fail |= !flow.failed.is_empty();
            Ok::<_, super::TraceError>(flow)
        };
        for node in feeders {
            let mut flow = stage(self, node, states, Context { stdin, is_read: true, ..context.clone() })?;
            stdin = Some(Rc::new(flow.take_printed("a pipe")));
            let proof = flow.succeeded.first().filter(|_| outer.shell.pipefail).unwrap_or(outer).proof.clone();
            states = flow.take_ongoing()?.into_iter().map(|state| State { proof: proof.clone(), ..state }).collect();
        }
        let mut flow = stage(self, last, states, Context { stdin, ..context.clone() })?;
        if outer.shell.pipefail && may_fail {
            flow.failed.extend(flow.succeeded.clone());
        }
        flow.failed.iter_mut().for_each(|state| state.proof = outer.proof.clone());
        flow.states_mut().for_each(|state| state.lines_read = outer.lines_read);
        Ok(flow)
    }

    fn for_each(
        &mut self,
        variable: &str,
        words: &[Template],
        body: &Node,
        mut state: State,
        context: &Context,
    ) -> Traced {
        let items = self.fields(words, &mut state, context)?;
        let mut done = Flow::default();
        let mut flow = Flow::of(state, Exit::Succeeds);
        for item in &items {
            // An unknown word may be any number of items.
            let is_open = item.known().is_none();
            for _ in 0..if is_open { 2 } else { 1 } {
                let mut states = flow.take_ongoing()?;
                done.succeeded.extend(states.iter().filter(|_| is_open && items.len() == 1).cloned());
                for state in &mut states {
                    state.assign(variable, vec![item.clone()]);
                }
                flow = self.round(body, merged(states)?, context, &mut done)?;
            }
        }
        done.join(flow);
        Ok(done)
    }

    fn repeat(&mut self, condition: &Node, body: &Node, mut states: Vec<State>, context: &Context) -> Traced {
        let mut done = Flow::default();
        let mut seen: Vec<State> = Vec::new();
        let mut rounds = 0;
        while !states.is_empty() && rounds < ROUNDS {
            let lines_read = states[0].lines_read;
            seen.clone_from(&states);
            let mut tested = self.round(condition, states, &context.tested(), &mut done)?;
            done.succeeded.extend(tested.take_failed()?);
            states = self.round(body, merged(tested.succeeded)?, context, &mut done)?.take_ongoing()?;
            rounds += usize::from(states.first().is_some_and(|state| state.lines_read <= lines_read));
            if states.iter().all(|state| seen.iter().any(|earlier| earlier.is_like(state))) {
                break;
            }
        }
        // Whatever follows a loop is judged, even if we see no way out of it.
        if done.succeeded.is_empty() {
            done.succeeded = states;
        }
        Ok(done)
    }

    /// Runs a loop's body once. What leaves the loop goes to `done`.
    fn round(&mut self, body: &Node, states: Vec<State>, context: &Context, done: &mut Flow) -> Traced {
        let mut flow = self.run(body, states, &Context { is_in_loop: true, ..context.clone() })?;
        for (jump, state) in std::mem::take(&mut flow.jumps) {
            match jump {
                Jump::Continue(0 | 1) => flow.succeeded.push(state),
                Jump::Break(0 | 1) => done.succeeded.push(state),
                Jump::Continue(loops) => done.jumps.push((Jump::Continue(loops - 1), state)),
                Jump::Break(loops) => done.jumps.push((Jump::Break(loops - 1), state)),
                Jump::Return(_) | Jump::Exit(_) => done.jumps.push((jump, state)),
            }
        }
        Ok(flow)
    }

    fn case(&mut self, subject: &Template, arms: &[CaseArm], mut state: State, context: &Context) -> Traced {
        let subject = self.text(subject, &mut state, context)?;
        let (mut flow, mut carried, mut is_open) = (Flow::default(), Vec::new(), true);
        for arm in arms {
            let mut entering = std::mem::take(&mut carried);
            for pattern in &arm.patterns {
                let exit = if is_open { self.matches(&subject, pattern, &mut state, context)? } else { Exit::Fails };
                entering.extend((exit != Exit::Fails).then(|| state.clone()));
                is_open &= exit != Exit::Succeeds;
            }
            let taken = self.run(&arm.body, merged(entering)?, context)?;
            if arm.goes_on {
                carried = taken.succeeded.iter().chain(&taken.failed).cloned().collect();
            }
            flow.join(taken);
        }
        flow.succeeded.extend(is_open.then_some(state));
        Ok(flow)
    }
}

/// The guarded command that unparsed `source` seems to hold, such as `git push`.
fn guarded_part(source: &str) -> Option<String> {
    let bare = source.replace(['"', '\'', '\\'], "");
    let words = bare.split(|c: char| c.is_whitespace() || "()`{};|&".contains(c)).filter(|word| !word.is_empty());
    let (mut program, mut is_value) = (None, false);
    for word in words {
        let was_value = std::mem::replace(&mut is_value, matches!(word, "-C" | "-c" | "--git-dir" | "-R" | "--repo"));
        match (program, word.rsplit('/').next()) {
            (_, name @ Some("git" | "gh")) => program = name,
            _ if was_value || word.starts_with('-') => {}
            (Some("git"), _) if grammar::is_guarded(word) => return Some(format!("git {word} …")),
            (Some("gh"), Some("merge" | "delete" | "sync" | "api")) => return Some(format!("gh … {word} …")),
            (Some("gh"), Some("pr" | "repo" | "release")) => {}
            (_, _) => program = None,
        }
    }
    None
}
