//! Per-rule scripts: each holds one rule in the exact form, and hands it to the guard.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Scan;
use crate::policy::custom::{Base, CustomRule, Placed};
use crate::policy::{Origin, PolicyFile};
use crate::text::{self, ReadError, shell_quoted};

/// What the name of every per-rule script starts with.
pub const PREFIX: &str = "rule-";
const FOLDER: &str = ".claude/hooks";
const HEADER: &str =
    "#!/bin/sh\n# One rule of this project, frozen by gitflow-hooks. Edit the table to change what it stops.\n";
const MOST_NAME_WORDS: usize = 6;

/// A script for `.claude/hooks/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    pub name: String,
    pub text: String,
    /// Whether it must also see the calls that have run.
    pub records: bool,
}

/// A script that no longer says what the instructions do, or that a rule lacks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outdated {
    pub path: PathBuf,
    pub reason: String,
}

/// A script for each rule at the root of the scanned project. They reach the guard through `shim`, beside them.
pub fn scripts(scan: &Scan, shim: &str) -> Vec<Script> {
    let script = |(name, placed): (String, Placed)| {
        let table = format!("\n# {}\n{}", scan.place(&placed.origin), placed.rule.to_toml());
        let command = format!("exec \"${{0%/*}}\"/{} --rule {}", shell_quoted(shim), shell_quoted(&table));
        // Backticks and `$` in the rule are meant to stay text.
        Script {
            name,
            text: format!("{HEADER}# shellcheck disable=SC2016,SC1112\n{command}\n"),
            records: placed.rule.after.is_some(),
        }
    };
    named_rules(scan).into_iter().map(script).collect()
}

/// The rules that the whole team shares and whose paths start at the project's root, each with its script's name.
fn named_rules(scan: &Scan) -> Vec<(String, Placed)> {
    let is_shared = |placed: &Placed| {
        placed.base == Base::Folder(scan.folder.clone())
            && !matches!(&placed.origin, Origin::File { path, .. } if path.ends_with("CLAUDE.local.md"))
    };
    let mut taken = BTreeSet::new();
    let named = scan.rules().filter(is_shared).filter_map(|placed| {
        let message = placed.rule.message.to_ascii_lowercase().replace('\'', "");
        let words =
            message.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty() && word.len() < 30);
        let stem = format!("{PREFIX}{}", words.take(MOST_NAME_WORDS).collect::<Vec<_>>().join("-"));
        let mut names =
            (1..=usize::MAX).map(|count| if count == 1 { format!("{stem}.sh") } else { format!("{stem}-{count}.sh") });
        Some((names.find(|name| taken.insert(name.clone()))?, placed))
    });
    named.collect()
}

/// Whether `text` is that of a per-rule script.
pub fn is_ours(text: &str) -> bool {
    text.lines().nth(1) == HEADER.lines().nth(1)
}

/// The rule that a per-rule script hands over, if it can still be read.
pub fn rule_of(script: &str) -> Option<CustomRule> {
    let words = shlex::split(script)?;
    let table = words.iter().skip_while(|word| *word != "--rule").nth(1)?;
    PolicyFile::parse(Path::new("--rule"), table).ok()?.custom.pop().map(toml::Spanned::into_inner)
}

/// How the scripts of the project at `root` differ from its instructions. Nothing does if it has no such scripts.
pub fn outdated(scan: &Scan, root: &Path) -> Result<Vec<Outdated>, ReadError> {
    let installed = installed(&root.join(FOLDER))?;
    if installed.is_empty() {
        return Ok(Vec::new());
    }
    let wanted = named_rules(scan);
    let is_same = |a: &CustomRule, b: &CustomRule| a.level == b.level && a.target == b.target && a.after == b.after;
    let mut found = Vec::new();
    for (path, rule) in &installed {
        let reason = match rule {
            Some(rule) if wanted.iter().any(|(_, placed)| is_same(rule, &placed.rule)) => continue,
            Some(rule) => format!("its rule, \"{}\", no longer matches a tagged one", rule.message),
            None => "it no longer holds a valid rule".to_owned(),
        };
        found.push(Outdated { path: path.clone(), reason });
    }
    for (name, placed) in wanted {
        let path = root.join(FOLDER).join(name);
        let has_script =
            installed.iter().any(|(_, rule)| rule.as_ref().is_some_and(|rule| is_same(rule, &placed.rule)));
        if !has_script && found.iter().all(|outdated| outdated.path != path) {
            found.push(Outdated { path, reason: format!("the rule \"{}\" has no script", placed.rule.message) });
        }
    }
    Ok(found)
}

fn installed(folder: &Path) -> Result<Vec<(PathBuf, Option<CustomRule>)>, ReadError> {
    let error = |cause| ReadError { path: folder.to_owned(), cause };
    let entries = match folder.read_dir() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        entries => entries.map_err(error)?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let entry = entry.map_err(error)?;
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.file_type().map_err(error)?.is_file() {
            let script =
                text::read_bytes(&entry.path())?.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
            found.extend(script.filter(|script| is_ours(script)).map(|script| (entry.path(), rule_of(&script))));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}
