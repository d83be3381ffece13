//! What a change to one guarded file does to the guard.

use std::error::Error;
use std::path::Path;

use super::disk::{Disk, Effect, Outcome};
use super::edit::Edit;
use super::instructions;
use super::target::{Guarded, Owner, Target};
use crate::audit::Weakening;
use crate::environment::{Environment, PROGRAM};
use crate::shell::Word;
use crate::{directive, paths, text};

/// A refusal lists this many weakenings.
const MOST_SHOWN: usize = 3;

/// The rest of a sentence that begins with "It", or why the change cannot be judged.
type Verdict = Result<Option<String>, Box<dyn Error>>;

/// How `effect` on `guarded` weakens the guard, as a sentence. It is applied to `disk`.
pub fn of(guarded: &Guarded, effect: &Effect, disk: &mut Disk, env: &Environment) -> Option<String> {
    let relative = match &guarded.owner {
        Owner::Repository(root) => guarded.path.strip_prefix(root).unwrap_or(&guarded.path),
        Owner::User => &guarded.path,
    };
    let name = Word::from(paths::abbreviated(relative, env.home())).to_string();
    match judge(guarded, &name, effect, disk, env) {
        Ok(harm) => harm.map(|harm| format!("It {harm}.")),
        Err(error) => Some(format!("It changes {name}, and what that weakens cannot be worked out: {error}.")),
    }
}

fn judge(guarded: &Guarded, name: &str, effect: &Effect, disk: &mut Disk, env: &Environment) -> Verdict {
    let (target, path) = (guarded.target, guarded.path.as_path());
    let verb = match effect {
        Effect::Delete => "removes",
        Effect::Write(_) => "changes",
        Effect::Revoke { .. } => "takes permissions from",
    };
    if let Target::Whole(what) = target {
        return Ok(Some(format!("{verb} {name}, {what}")));
    }
    let old = match disk.read(path) {
        // No rule comes from a text that cannot be read.
        Err(_) if target == Target::Prose && !directive::is_instruction_file(path) => return Ok(None),
        old => old?,
    };
    let (old, outcome) = (old.as_deref(), disk.apply(path, old.as_deref(), effect));
    let written = match (&outcome, effect) {
        (Outcome::Holds(new), Effect::Write(_)) => Some(new.as_slice()),
        (_, _) => None,
    };
    let edit = || Edit { path, before: disk.with(effect.landing(path), old), after: disk, env };
    Ok(match (target, &outcome) {
        (Target::GitHook | Target::Prose, Outcome::Grows) => None,
        (Target::GitHook, _) => {
            let only_grows = written.zip(old).is_some_and(|(new, old)| new.starts_with(old));
            (is_git_hook(path, old) && !only_grows).then(|| format!("{verb} the git hook {name}"))
        }
        (Target::Script, _) => {
            let stays = written.is_some() && written == old;
            (is_our_script(path, old) && !stays).then(|| format!("{verb} {name}, which runs the guard"))
        }
        (Target::Prose, _) if !old.is_some_and(instructions::may_hold_rules) => None,
        (Target::Prose, Outcome::Unknown) => {
            let at_risk = instructions::lost(path, disk, &disk.with(effect.landing(path), None), env)?;
            (!at_risk.is_empty())
                .then(|| format!("writes text that cannot be known to {name}, which holds enforced rules"))
        }
        (Target::Prose, Outcome::Holds(_) | Outcome::Gone) => {
            weakens(name, &instructions::lost(path, &edit().before, disk, env)?)
        }
        (_, Outcome::Gone) => Some(format!("{verb} {name}, which the guard depends on")),
        (_, Outcome::Grows | Outcome::Unknown) => {
            Some(format!("writes text that cannot be known to {name}, which the guard depends on"))
        }
        (Target::Settings(scope), Outcome::Holds(_)) => weakens(name, &edit().settings(scope)?),
        (_, Outcome::Holds(_)) => weakens(name, &edit().policy(&guarded.owner)?),
    })
}

/// Whether git may run the file at `path` in its hooks folder, which holds `content`.
fn is_git_hook(path: &Path, content: Option<&[u8]>) -> bool {
    (content.is_some() || paths::has_gap(path)) && path.extension().is_none_or(|ending| ending != "sample")
}

/// Whether the file at `path` in a `hooks` folder may be our shim or the script of a rule.
fn is_our_script(path: &Path, content: Option<&[u8]>) -> bool {
    let names_us = |text| path.ends_with("guard.sh") || memchr::memmem::find(text, PROGRAM.as_bytes()).is_some();
    content.is_some_and(names_us) || paths::has_gap(path)
}

fn weakens(name: &str, found: &[Weakening]) -> Option<String> {
    let shown = found.iter().take(MOST_SHOWN).map(|it| text::printable(&text::shortened(&it.to_string(), 240)));
    let more = (found.len() > MOST_SHOWN).then(|| format!("and {} more", found.len() - MOST_SHOWN));
    (!found.is_empty()).then(|| format!("weakens {name}: {}", shown.chain(more).collect::<Vec<_>>().join("; ")))
}
