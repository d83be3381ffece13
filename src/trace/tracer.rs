//! The walker's own record, and the ways into it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::state::{Flow, State};
use super::{Access, Action, Change, Door, FileAction, Proof, Step, Trace};
use crate::git::{GitError, Printed, Repositories};
use crate::limits::{Exceeded, Limit};
use crate::paths;
use crate::shell::{Word, shown_command};

/// A call cannot be traced.
#[derive(Debug, Clone, thiserror::Error)]
pub enum TraceError {
    #[error("the {tool} call has no `tool_input.command` string")]
    NoCommand { tool: String },
    #[error("the call is {0}")]
    Exceeded(#[from] Exceeded),
    #[error(transparent)]
    Git(#[from] GitError),
}

pub(super) type Traced<T = Flow> = Result<T, TraceError>;

/// Walks one call over every state that it may reach.
#[derive(Debug)]
pub struct Tracer {
    pub(super) repositories: Rc<Repositories>,
    pub(super) steps: Vec<Step>,
    /// The files that the line writes, each with what it holds if that is known.
    written: BTreeMap<PathBuf, Option<Printed>>,
    pub(super) disturbance: Disturbance,
    /// The functions that are running.
    pub(super) calls: Vec<String>,
    /// What `trap` has set to run at the end.
    pub(super) traps: Vec<Word>,
    /// Whether the call has already run, so that the disk no longer says what must fail.
    pub(super) hindsight: bool,
    commands: usize,
}

/// What programs that we cannot see into may have made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disturbance {
    Nothing,
    Files,
    Anything,
}

/// What a command gets from those around it.
#[derive(Debug, Clone)]
#[expect(clippy::struct_excessive_bools, reason = "each is set by a different construct")]
pub(super) struct Context {
    pub stdin: Option<Rc<Printed>>,
    /// Whether somebody reads its output.
    pub is_read: bool,
    /// Whether its status is tested, so that `set -e` lets it fail.
    pub is_tested: bool,
    pub is_in_loop: bool,
    /// Whether it is in a function or a sourced file.
    pub can_return: bool,
    pub depth: usize,
    pub door: Door,
    /// The simple command that is running.
    pub source: Rc<str>,
}

impl Context {
    pub fn top(source: Rc<str>, door: Door) -> Self {
        Self {
            stdin: None,
            is_read: false,
            is_tested: false,
            is_in_loop: false,
            can_return: false,
            depth: 0,
            door,
            source,
        }
    }

    pub fn deeper(&self) -> Result<Self, Exceeded> {
        Limit::Nesting.admit(self.depth + 1)?;
        Ok(Self { depth: self.depth + 1, ..self.clone() })
    }

    pub fn tested(&self) -> Self {
        Self { is_tested: true, ..self.clone() }
    }

    pub fn through(&self, door: Door) -> Self {
        Self { door, ..self.clone() }
    }

    pub fn stdin_text(&self) -> Option<Word> {
        self.stdin.as_deref().map(Printed::text)
    }
}

impl Tracer {
    pub fn new(repositories: &Rc<Repositories>) -> Self {
        Self {
            repositories: repositories.clone(),
            steps: Vec::new(),
            written: BTreeMap::new(),
            disturbance: Disturbance::Nothing,
            calls: Vec::new(),
            traps: Vec::new(),
            hindsight: false,
            commands: 0,
        }
    }

    /// For a call that has already run.
    #[must_use]
    pub fn in_hindsight(self) -> Self {
        Self { hindsight: true, disturbance: Disturbance::Anything, ..self }
    }

    /// Traces a program that is about to be started with exactly these `words` and this process's environment.
    pub fn program(mut self, words: &[Word], folder: &Path, door: Door) -> Result<Trace, TraceError> {
        let mut state = State::new(folder);
        for (name, value) in self.repositories.env.vars() {
            state.export(&name.to_string_lossy(), Some(value.to_string_lossy().as_ref().into()));
        }
        let quoted: Vec<Word> = words.iter().map(Word::quoted).collect();
        let context = Context::top(shown_command(quoted.iter().map(Word::as_str)).into(), door);
        let flow = self.run_program(words, state, &context)?;
        Ok(self.finish(&flow))
    }

    /// Traces a whole command line.
    pub(super) fn command_line(&mut self, source: &str, state: State) -> Traced {
        let context = Context::top("".into(), Door::Raw);
        let mut flow = self.source(source, state, &context)?;
        flow.land_all();
        for trap in std::mem::take(&mut self.traps) {
            for state in super::state::merged(flow.succeeded.iter().chain(&flow.failed).cloned().collect())? {
                self.source(trap.as_str(), state, &context)?;
            }
        }
        Ok(flow)
    }

    pub(super) fn finish(self, flow: &Flow) -> Trace {
        let proofs = flow.succeeded.iter().map(|state| state.proof.clone());
        Trace { on_success: proofs.reduce(|a, b| a.shared_with(&b)).unwrap_or_else(Proof::default), steps: self.steps }
    }

    /// Counts one more command against the limit.
    pub(super) fn count(&mut self) -> Result<(), Exceeded> {
        self.commands += 1;
        Limit::Steps.admit(self.commands)
    }

    /// Whether so much has been traced that paths are no longer told apart by their variables.
    pub(super) fn is_hurried(&self) -> bool {
        const MOST_EXACT_COMMANDS: usize = 2_000;
        self.commands > MOST_EXACT_COMMANDS
    }

    pub(super) fn emit(&mut self, action: Action, state: &State, source: &Rc<str>) {
        self.steps.push(Step {
            source: source.clone(),
            folder: state.folder.clone(),
            action,
            after: state.proof.clone(),
        });
    }

    pub(super) fn emit_file(&mut self, file: FileAction, state: &State, source: &Rc<str>) {
        if let Access::Write(change) = &file.access {
            let path = paths::normalized(&file.path);
            let text = match (change, self.written_text(&path)) {
                (Change::Replace(text), _) => Some(text.clone()),
                (Change::Append(more), Some(text)) => Some(Word::joined([text, more.clone()], "")),
                (Change::Metadata, text) => text,
                (Change::Append(_) | Change::Edit(_) | Change::CopyOf(_) | Change::Opaque, _) => None,
            };
            self.written.insert(path, text.map(Printed::Text));
        }
        self.emit(Action::File(file), state, source);
    }

    /// The text that the line itself has put in a file.
    pub(super) fn written_text(&self, path: &Path) -> Option<Word> {
        self.contents(path).as_ref().map(Printed::text)
    }

    /// What the line itself has put in a file or a process substitution.
    pub(super) fn contents(&self, path: &Path) -> Option<Printed> {
        self.written.get(&paths::normalized(path))?.clone()
    }

    /// Whether `path` is on disk, or the line makes it.
    pub(super) fn exists(&self, path: &Path) -> bool {
        let normal = paths::normalized(path);
        let is_written =
            self.written.range(normal.clone()..).next().is_some_and(|(written, _)| written.starts_with(&normal));
        is_written || path.exists() || normal.exists()
    }

    pub(super) fn note_folder(&mut self, path: PathBuf) {
        self.written.insert(path, None);
    }

    pub(super) fn note_contents(&mut self, path: PathBuf, contents: Printed) {
        self.written.insert(path, Some(contents));
    }

    pub(super) fn disturb(&mut self, how: Disturbance) {
        self.disturbance = self.disturbance.max(how);
    }
}
