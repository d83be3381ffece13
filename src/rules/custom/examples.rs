//! Calls made up to try a rule: its own examples, and one that it must stop.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};

use super::scene::{InForce, Scene};
use super::{Call, judge};
use crate::environment::Environment;
use crate::git::Repositories;
use crate::policy::custom::{
    Base, BranchUse, CommandPattern, CustomRule, Example, FileUse, Located, PathPattern, PathSet, Placed, Target,
    TextPattern,
};
use crate::policy::{Level, Origin};
use crate::text::shell_quoted;
use crate::trace::Tracer;
use crate::{paths, walk};

/// A tool call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub tool: String,
    pub input: Value,
}

impl Sample {
    fn of(example: &Example, root: &Path) -> Self {
        let (tool, input) = match example {
            Example::Command(command) => ("Bash", json!({ "command": command })),
            Example::Read { read } => ("Read", json!({ "file_path": absolute(root, read) })),
            Example::Write { write, text } => ("Write", json!({ "file_path": absolute(root, write), "content": text })),
            Example::Tool { tool } => (tool.as_str(), json!({ "command": "" })),
        };
        Self { tool: tool.to_owned(), input }
    }

    /// Whether `placed` has something to say about this call, in a session that has done nothing yet.
    fn breaks(&self, env: &Environment, cwd: &Path, placed: &Placed) -> Result<bool, String> {
        let trace = Tracer::new(&Rc::new(Repositories::new(env)))
            .tool(&self.tool, &self.input, cwd)
            .map_err(|error| error.to_string())?;
        let call = Call { env, cwd, session: None, trace: &trace };
        let findings = judge::findings(&Scene::new(&call), &[InForce::everywhere(placed.clone())]);
        Ok(!findings.map_err(|error| error.to_string())?.is_empty())
    }
}

fn absolute(root: &Path, path: &str) -> String {
    if path.starts_with("~/") { path.to_owned() } else { root.join(path).to_string_lossy().into_owned() }
}

/// A sentence for each example of `rule` that it gets wrong, in the project at `root`.
pub fn failed_examples(env: &Environment, root: &Path, rule: &CustomRule) -> Vec<String> {
    let root = paths::resolved(root);
    let placed = Placed {
        rule: CustomRule { level: Level::Deny, ..rule.clone() },
        origin: Origin::BuiltIn,
        base: Base::Folder(root.clone()),
    };
    let examples =
        rule.stops.iter().map(|example| (example, true)).chain(rule.passes.iter().map(|example| (example, false)));
    let failure = |(example, must_stop): (&Example, bool)| match Sample::of(example, &root).breaks(env, &root, &placed)
    {
        Ok(stops) if stops == must_stop => None,
        Ok(true) => Some(format!("it stops {example}, which it must pass")),
        Ok(false) => Some(format!("it passes {example}, which it must stop")),
        Err(cause) => Some(format!("{example} cannot be tried: {cause}")),
    };
    examples.filter_map(failure).collect()
}

/// A call in `cwd` that breaks `placed` in a fresh session, if one can be made up.
pub fn sample(env: &Environment, cwd: &Path, placed: &Placed) -> Option<Sample> {
    let root = match &placed.base {
        Base::Folder(folder) => folder,
        Base::Anywhere => paths::repository_root(cwd).unwrap_or(cwd),
    };
    let examples = placed.rule.stops.iter().cloned().chain(made_up(&placed.rule.target, root));
    examples.map(|example| Sample::of(&example, root)).find(|sample| sample.breaks(env, cwd, placed) == Ok(true))
}

fn made_up(target: &Target, root: &Path) -> Vec<Example> {
    let filled = |glob: &str| glob.replace('*', "x");
    let command = |pattern: &CommandPattern| filled(&pattern.as_str().replace("[@=]", "@").replace("*.*", "x.y"));
    match target {
        Target::Commands(commands) => commands.any.iter().map(|pattern| Example::Command(command(pattern))).collect(),
        Target::Tools(tools) => tools.any.iter().map(|name| Example::Tool { tool: filled(name.as_str()) }).collect(),
        Target::Branches { names, uses, by } => {
            let call = |name: &str| match (uses.first(), by.first().map(command)) {
                (Some(BranchUse::Push), by) => format!("{} origin HEAD:{name}", by.as_deref().unwrap_or("git push")),
                (Some(BranchUse::Commit) | None, by) => {
                    format!("git checkout -B {name} && {} x", by.as_deref().unwrap_or("git commit -m"))
                }
            };
            names.any.iter().map(|name| Example::Command(call(&shell_quoted(&filled(name.as_str()))))).collect()
        }
        Target::Files { paths, uses } => {
            let call = |path: String, used: &FileUse| match used {
                FileUse::Read => Example::Read { read: path },
                FileUse::Create | FileUse::Edit => Example::Write { write: path, text: String::new() },
                FileUse::Delete => Example::Command(format!("rm {}", shell_quoted(&absolute(root, &path)))),
                FileUse::Commit => Example::Command(format!("git add {}", shell_quoted(&absolute(root, &path)))),
            };
            // Only a file that is there can be edited.
            let is_in = |path: &&Path| paths.contains(&Located::inside(path));
            let present = |path: PathBuf| {
                path.strip_prefix(root).ok().filter(is_in).map(|path| path.to_string_lossy().into_owned())
            };
            let existing = (!uses.contains(&FileUse::Create) && uses.contains(&FileUse::Edit))
                .then(|| walk::below(root).filter(|path| path.is_file()).find_map(present));
            existing
                .flatten()
                .into_iter()
                .chain(example_paths(paths))
                .flat_map(|path| uses.iter().map(move |used| call(path.clone(), used)))
                .collect()
        }
        Target::Content { texts, paths } => {
            let text = |pattern: &TextPattern| match pattern {
                TextPattern::Literal(_) | TextPattern::Import(_) => pattern.to_string(),
                TextPattern::Regex(_) => LINES_FOR_REGEXES.to_owned(),
            };
            let text = texts.any.iter().map(text).collect::<Vec<_>>().join("\n");
            example_paths(paths).into_iter().map(|write| Example::Write { write, text: text.clone() }).collect()
        }
    }
}

/// Something for each regular expression of the vocabulary to match.
const LINES_FOR_REGEXES: &str = "print(eval(exec(alert(x!.y))))\n\tfrom . import *\ninterface A {}\ntype B = A\nenum C {}\nclass D extends Component {} \u{2705}";

fn example_paths(paths: &PathSet) -> Vec<String> {
    let examples = |patterns: &[PathPattern]| {
        if patterns.is_empty() {
            vec!["example".to_owned()]
        } else {
            patterns.iter().map(PathPattern::example).collect()
        }
    };
    let (any, within) = (examples(&paths.any), examples(&paths.within));
    let joined = |folder: &String, file: &String| {
        Path::new(folder).with_file_name(Path::new(file).file_name().unwrap_or_default()).to_string_lossy().into_owned()
    };
    let both = any.iter().flat_map(|one| within.iter().flat_map(move |other| [joined(other, one), joined(one, other)]));
    any.iter().cloned().chain(both).collect()
}
