//! From git's argument list to the repository, subcommand and arguments that it really means.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::command::{Simulation, Surroundings};
use super::{Config, Effect, Exit, Failure, GitError, Hazard, Operation, Place, Printed, View, World, grammar};
use crate::limits::Limit;
use crate::paths;
use crate::shell::Word;
use crate::shell::wrapper::{Inner, Wrapped};

/// All that one git command does.
#[derive(Debug)]
pub struct Reading {
    /// The folder after `-C`.
    pub folder: PathBuf,
    /// The subcommand and its arguments, with aliases expanded.
    pub words: Vec<Word>,
    pub operation: Operation,
    /// The world afterwards.
    pub world: Rc<World>,
    pub exit: Exit,
    pub failure: Failure,
    pub printed: Option<Printed>,
    /// What git itself runs.
    pub nested: Vec<Wrapped>,
}

/// The options that come before the subcommand.
struct Globals {
    folder: PathBuf,
    git_dir: Option<Word>,
    config: Vec<(String, Word)>,
}

/// Works out what `git args…` does.
pub fn read(args: &[Word], around: &Surroundings<'_>) -> Result<Reading, GitError> {
    let mut globals = Globals {
        folder: around.folder.to_owned(),
        git_dir: (around.variable)("GIT_DIR"),
        config: config_from(around),
    };
    let mut words = globals.take(args, around).to_vec();
    let mut view = globals.view(around)?;
    let mut nested = Vec::new();
    let mut expanded = Vec::new();
    while let Some(name) = words.first().filter(|name| !grammar::is_built_in(name.as_str())).cloned() {
        let Some(alias) = view.config(&format!("alias.{}", name.as_str().to_ascii_lowercase()))? else { break };
        if let Some(source) = alias.as_str().strip_prefix('!') {
            let source = if words.len() > 1 { format!("{source} \"$@\"") } else { source.to_owned() };
            let script = Inner::Script(source.into(), std::mem::take(&mut words));
            nested.push(Wrapped { folder: Some(paths::word(&view.place.root)), ..Wrapped::plain(script) });
            words = vec![name];
            break;
        }
        // Git refuses an alias that loops or has an open quote.
        let Some(expansion) = shlex::split(alias.as_str()).filter(|_| !expanded.contains(&name)) else { break };
        expanded.push(name);
        Limit::Aliases.admit(expanded.len())?;
        let all: Vec<Word> = expansion.into_iter().map(Word::from).chain(words.drain(1..)).collect();
        words = globals.take(&all, around).to_vec();
        view = globals.view(around)?;
    }
    let subcommand = words.first().cloned().unwrap_or_default();
    let rest = words.get(1..).unwrap_or_default();
    let arguments = grammar::of(subcommand.as_str()).parse(rest);
    let mut simulation = Simulation::new(view.clone(), &globals.folder, around);
    if subcommand.known().is_none() {
        simulation.effects.push(Effect::Unknown(Hazard::Anything));
    } else if nested.is_empty() && !arguments.asks_for_help() {
        simulation.run(subcommand.as_str(), &arguments, rest)?;
    }
    let Simulation { view: after, effects, exit, failure, printed, nested: started, .. } = simulation;
    nested.extend(started);
    for inner in &mut nested {
        globals.pass_on(inner);
    }
    let operation = Operation { view, subcommand, arguments, effects };
    Ok(Reading { folder: globals.folder, words, operation, world: after.world, exit, failure, printed, nested })
}

impl Globals {
    /// Takes the global options off the front of `words`.
    fn take<'w>(&mut self, mut words: &'w [Word], around: &Surroundings<'_>) -> &'w [Word] {
        const VALUED: [&str; 7] =
            ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"];
        while let Some((first, rest)) = words.split_first().filter(|(first, _)| first.as_str().starts_with('-')) {
            let (option, attached) =
                first.as_str().split_once('=').map_or((first.as_str(), None), |(option, value)| (option, Some(value)));
            let detached = rest.first().filter(|_| attached.is_none() && VALUED.contains(&option));
            words = &rest[usize::from(detached.is_some())..];
            let value = attached.or(detached.map(Word::as_str)).unwrap_or_default();
            match option {
                "-C" => self.folder = paths::joined(&self.folder, value),
                "-c" => self.config.push(setting(value)),
                "--git-dir" => self.git_dir = Some(value.into()),
                "--config-env" => {
                    let (key, variable) = value.split_once('=').unwrap_or_default();
                    self.config.push((
                        Config::canonical(key),
                        (around.variable)(variable).unwrap_or_else(|| Word::unknown(variable)),
                    ));
                }
                "--version" | "-v" | "--help" | "-h" => return &[],
                _ => {}
            }
        }
        words
    }

    fn view(&self, around: &Surroundings<'_>) -> Result<View, GitError> {
        let git_dir = self.git_dir.as_ref().map(|git_dir| paths::joined(&self.folder, git_dir.as_str()));
        let on_disk =
            git_dir.as_deref().map(|git_dir| around.repositories.with_git_dir(git_dir)).transpose()?.flatten();
        let mut view = View::around(git_dir.as_deref().unwrap_or(&self.folder), around.world, around.repositories)?;
        if let Some(repository) = on_disk {
            view.place = Place::existing(repository);
        }
        view.one_off.clone_from(&self.config);
        Ok(view)
    }

    /// Gives a command that git starts the settings and the folder that git was given.
    fn pass_on(&self, inner: &mut Wrapped) {
        let settings = self.config.iter().map(|(key, value)| Word::from(format!("{key}={}", value.as_str())).quoted());
        inner.variables.push(("GIT_CONFIG_PARAMETERS".to_owned(), Some(Word::joined(settings, " "))));
        let absolute = |path: &Word| paths::word(&paths::joined(&self.folder, path.as_str()));
        inner.variables.extend(self.git_dir.iter().map(|git_dir| ("GIT_DIR".to_owned(), Some(absolute(git_dir)))));
        inner.folder.get_or_insert_with(|| paths::word(Path::new(&self.folder)));
    }
}

fn setting(text: &str) -> (String, Word) {
    let (key, value) = text.split_once('=').unwrap_or((text, "true"));
    (Config::canonical(key), value.into())
}

/// The settings in `GIT_CONFIG_COUNT` and `GIT_CONFIG_PARAMETERS`.
fn config_from(around: &Surroundings<'_>) -> Vec<(String, Word)> {
    let variable = around.variable;
    let count = variable("GIT_CONFIG_COUNT").map_or(0, |count| count.as_str().parse().unwrap_or(usize::MAX));
    let numbered = (0..count).map_while(|n| {
        let key = variable(&format!("GIT_CONFIG_KEY_{n}"))?;
        Some((Config::canonical(key.as_str()), variable(&format!("GIT_CONFIG_VALUE_{n}")).unwrap_or_default()))
    });
    let quoted = variable("GIT_CONFIG_PARAMETERS").and_then(|all| shlex::split(all.as_str())).unwrap_or_default();
    numbered.chain(quoted.iter().map(|text| setting(text))).collect()
}
