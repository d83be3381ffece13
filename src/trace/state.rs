//! What carries along one path through a command line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Proof;
use crate::git::{Exit, Printed, World};
use crate::limits::{Exceeded, Limit};
use crate::paths;
use crate::shell::{Node, Word};

/// Up to this many paths are told apart by everything; more only by their folder and branches.
const MOST_EXACT_PATHS: usize = 16;
/// Up to this many paths are told apart by folders that do not exist yet.
const MOST_EXACT_FOLDERS: usize = 64;

#[derive(Debug, Clone)]
pub struct State {
    pub folder: Rc<Path>,
    pub shell: Rc<Shell>,
    pub world: Rc<World>,
    /// The output so far, where somebody reads it.
    pub printed: Option<Printed>,
    /// How many lines of standard input `read` has taken.
    pub lines_read: usize,
    pub proof: Proof,
    /// Whether this is the failure of a command that is taken to succeed. It counts only where the line tests for it.
    pub is_doubtful: bool,
}

/// What a subshell has a copy of.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shell {
    pub variables: BTreeMap<String, Variable>,
    /// `$1` and on, if they are known.
    pub arguments: Option<Vec<Word>>,
    pub functions: BTreeMap<String, Rc<Node>>,
    /// The functions that `export -f` passes on to other shells.
    pub exported_functions: BTreeSet<String>,
    /// What the running function's `local` variables hide.
    pub hidden: Vec<(String, Option<Variable>)>,
    pub pushed_folders: Vec<Rc<Path>>,
    pub stops_on_error: bool,
    pub pipefail: bool,
    pub exports_all: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Variable {
    /// One word, an array's, or none for a variable that is known to be unset.
    pub values: Vec<Word>,
    pub exported: bool,
}

impl Shell {
    /// What a shell that this one starts has of it.
    pub fn child(&self, arguments: &[Word]) -> Self {
        let mut child = Self {
            variables: self.variables.clone(),
            functions: self.functions.clone(),
            exported_functions: self.exported_functions.clone(),
            arguments: Some(arguments.to_vec()),
            ..Self::default()
        };
        child.variables.retain(|_, variable| variable.exported);
        child.functions.retain(|name, _| self.exports_all || self.exported_functions.contains(name));
        child
    }
}

impl State {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            shell: Rc::default(),
            world: Rc::default(),
            printed: None,
            lines_read: 0,
            proof: Proof::default(),
            is_doubtful: false,
        }
    }

    pub fn shell_mut(&mut self) -> &mut Shell {
        Rc::make_mut(&mut self.shell)
    }

    pub fn assign(&mut self, name: &str, values: Vec<Word>) {
        let exports_all = self.shell.exports_all;
        let variable = self.shell_mut().variables.entry(name.to_owned()).or_default();
        variable.values = values;
        variable.exported |= exports_all;
    }

    pub fn export(&mut self, name: &str, value: Option<Word>) {
        self.shell_mut()
            .variables
            .insert(name.to_owned(), Variable { values: value.into_iter().collect(), exported: true });
    }

    /// Puts a variable back as it was, which may be not set by the line at all.
    pub fn restore(&mut self, name: &str, earlier: Option<Variable>) {
        let variables = &mut self.shell_mut().variables;
        match earlier {
            Some(variable) => variables.insert(name.to_owned(), variable),
            None => variables.remove(name),
        };
    }

    pub fn forget(&mut self, name: &str) {
        self.assign(name, vec![Word::unknown(name)]);
    }

    /// Forgets the numbers that the arithmetic `source` may assign to.
    pub fn forget_computed(&mut self, source: &str) {
        let is_sum = !source.contains('[') && source.contains(['=', '+', '-']) && !source.starts_with(['-', '$']);
        let is_number = |word: &Word| word.as_str().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        for name in source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|_| is_sum) {
            if self.shell.variables.get(name).is_some_and(|variable| variable.values.iter().all(is_number)) {
                self.forget(name);
            }
        }
    }

    /// The value that a program would find in its environment, if the line has set one.
    pub fn exported(&self, name: &str) -> Option<Word> {
        self.shell.variables.get(name).filter(|variable| variable.exported)?.values.first().cloned()
    }

    /// The characters at which words are split.
    pub fn separators(&self) -> &str {
        self.shell.variables.get("IFS").and_then(|ifs| ifs.values.first()).map_or(" \t\n", Word::as_str)
    }

    pub fn print(&mut self, more: Printed) {
        self.printed = Some(match self.printed.take() {
            Some(earlier) => Printed::Text(Word::joined([earlier.text(), more.text()], "")),
            None => more,
        });
    }

    /// Takes back what a subshell or another process cannot change.
    pub fn leave_subshell(&mut self, outer: &Self) {
        self.folder = outer.folder.clone();
        self.shell = outer.shell.clone();
    }

    /// The nearest folder around its own that exists, or that the line makes a work tree. `None` if that is unknown.
    fn real_folder(&self) -> Option<&Path> {
        let is_made = |folder: &Path| self.world.made_folders().any(|made| made == folder);
        let is_known = !paths::has_gap(&self.folder);
        self.folder.ancestors().find(|folder| is_made(folder) || is_known && folder.exists())
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let same_world = Rc::ptr_eq(&self.world, &other.world) || self.world == other.world;
        self.folder == other.folder
            && self.shell == other.shell
            && same_world
            && (&self.printed, self.lines_read) == (&other.printed, other.lines_read)
    }

    /// Makes this state stand for `other` too.
    pub fn absorb(&mut self, other: &Self) {
        if self.world != other.world {
            Rc::make_mut(&mut self.world).absorb(&other.world);
        }
        if self.shell != other.shell {
            let shell = self.shell_mut();
            for (name, theirs) in &other.shell.variables {
                let ours = shell.variables.get(name);
                if ours != Some(theirs) {
                    let exported = theirs.exported || ours.is_some_and(|ours| ours.exported);
                    shell.variables.insert(name.clone(), Variable { values: vec![Word::unknown(name)], exported });
                }
            }
            for (name, ours) in &mut shell.variables {
                if !other.shell.variables.contains_key(name) {
                    ours.values = vec![Word::unknown(name)];
                }
            }
            shell.arguments = shell.arguments.take().filter(|ours| Some(ours) == other.shell.arguments.as_ref());
            shell.functions.extend(other.shell.functions.clone());
            shell.exported_functions.extend(other.shell.exported_functions.clone());
            shell.stops_on_error &= other.shell.stops_on_error;
            shell.pipefail &= other.shell.pipefail;
        }
        if self.printed != other.printed {
            self.printed = Some(Printed::Text(Word::unknown("output")));
        }
        self.is_doubtful &= other.is_doubtful;
        self.proof = self.proof.shared_with(&other.proof);
    }
}

/// The states that a line may be in, without repeats.
pub fn merged(states: Vec<State>) -> Result<Vec<State>, Exceeded> {
    if states.len() < 2 {
        return Ok(states);
    }
    let distinct = grouped(states, State::is_like)?;
    if distinct.len() <= MOST_EXACT_PATHS {
        return Ok(distinct);
    }
    let alike = grouped(distinct, |a, b| a.folder == b.folder && a.world.has_heads_of(&b.world))?;
    if alike.len() <= MOST_EXACT_FOLDERS { Ok(alike) } else { coarsened(alike) }
}

/// One state for each real folder and set of branches.
///
/// Ten lines of `cd x && make && cd ..` give a thousand folders that do not exist. One will do for each that does.
pub fn coarsened(states: Vec<State>) -> Result<Vec<State>, Exceeded> {
    if states.len() < 2 {
        return Ok(states);
    }
    let mut by_folder: BTreeMap<Option<PathBuf>, Vec<State>> = BTreeMap::new();
    for state in states {
        by_folder.entry(state.real_folder().map(Path::to_owned)).or_default().push(state);
    }
    let groups = by_folder.into_values().map(|states| grouped(states, |a, b| a.world.has_heads_of(&b.world)));
    let few = groups.collect::<Result<Vec<_>, _>>()?.concat();
    Limit::States.admit(few.len())?;
    Ok(few)
}

fn grouped(states: Vec<State>, belong: impl Fn(&State, &State) -> bool) -> Result<Vec<State>, Exceeded> {
    let mut groups: Vec<State> = Vec::new();
    for state in states {
        match groups.iter_mut().find(|group| belong(group, &state)) {
            Some(group) => group.absorb(&state),
            None => groups.push(state),
        }
        Limit::States.admit(groups.len() / MOST_EXACT_PATHS)?;
    }
    Ok(groups)
}

/// How control leaves a command other than by its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    /// Out of this many loops.
    Break(usize),
    Continue(usize),
    Return(Exit),
    Exit(Exit),
}

/// The states that a command may end in.
#[derive(Debug, Default)]
pub struct Flow {
    pub succeeded: Vec<State>,
    pub failed: Vec<State>,
    pub jumps: Vec<(Jump, State)>,
}

impl Flow {
    pub fn of(state: State, exit: Exit) -> Self {
        let mut flow = Self::default();
        flow.add(state, exit);
        flow
    }

    pub fn jumping(jump: Jump, state: State) -> Self {
        Self { jumps: vec![(jump, state)], ..Self::default() }
    }

    pub fn add(&mut self, state: State, exit: Exit) {
        match exit {
            Exit::Succeeds => self.succeeded.push(state),
            Exit::Fails => self.failed.push(state),
            Exit::Either => {
                self.failed.push(state.clone());
                self.succeeded.push(state);
            }
        }
    }

    pub fn join(&mut self, other: Self) {
        self.succeeded.extend(other.succeeded);
        self.failed.extend(other.failed);
        self.jumps.extend(other.jumps);
    }

    /// Records that `steps`, of the command `source`, have succeeded wherever this flow has.
    pub fn prove(&mut self, steps: &Range<usize>, source: &Rc<str>) {
        for state in &mut self.succeeded {
            state.proof = state.proof.and(steps.clone(), source);
        }
    }

    /// Takes the states that go on to the next command, whatever their status.
    pub fn take_ongoing(&mut self) -> Result<Vec<State>, Exceeded> {
        self.succeeded.extend(self.failed.drain(..).filter(|state| !state.is_doubtful));
        merged(std::mem::take(&mut self.succeeded))
    }

    /// Takes the states in which a failure is handled, by `||` or `else`.
    pub fn take_failed(&mut self) -> Result<Vec<State>, Exceeded> {
        merged(self.failed.drain(..).map(|state| State { is_doubtful: false, ..state }).collect())
    }

    /// Ends the jumps for which `lands` gives a status.
    fn land(&mut self, lands: impl Fn(Jump) -> Option<Exit>) {
        for (jump, state) in std::mem::take(&mut self.jumps) {
            match lands(jump) {
                Some(exit) => self.add(state, exit),
                None => self.jumps.push((jump, state)),
            }
        }
    }

    /// Ends each `return`, as the end of a function or a sourced file does.
    pub fn land_returns(&mut self) {
        self.land(|jump| if let Jump::Return(exit) = jump { Some(exit) } else { None });
    }

    /// Ends every jump, as the end of a shell does.
    pub fn land_all(&mut self) {
        self.land(|jump| match jump {
            Jump::Exit(exit) | Jump::Return(exit) => Some(exit),
            Jump::Break(_) | Jump::Continue(_) => Some(Exit::Succeeds),
        });
    }

    /// Says nothing of the status, nor of what succeeded on the way to it.
    pub fn hiding_status(mut self, earlier: &Proof) -> Result<Self, Exceeded> {
        for state in self.take_ongoing()? {
            self.add(State { proof: earlier.clone(), ..state }, Exit::Either);
        }
        Ok(self)
    }

    /// One world that stands for all that the command may end in.
    pub fn joined_world(&self) -> Option<Rc<World>> {
        let mut ends = self.succeeded.iter().chain(self.failed.iter().filter(|state| !state.is_doubtful));
        let mut joined = ends.next()?.clone();
        ends.for_each(|end| joined.absorb(end));
        Some(joined.world)
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        self.succeeded.iter_mut().chain(&mut self.failed).chain(self.jumps.iter_mut().map(|(_, state)| state))
    }

    /// Takes what was printed. Failure is left out where the command may succeed, and paths that differ give an unknown.
    pub fn take_printed(&mut self, source: &str) -> Printed {
        let counted = if self.succeeded.is_empty() { usize::MAX } else { self.succeeded.len() };
        let all: Vec<Printed> =
            self.states_mut().map(|state| state.printed.take().unwrap_or(Printed::Text(Word::default()))).collect();
        let mut all = all.into_iter().take(counted);
        let first = all.next();
        first.filter(|first| all.all(|other| other == *first)).unwrap_or_else(|| Printed::Text(Word::unknown(source)))
    }
}
