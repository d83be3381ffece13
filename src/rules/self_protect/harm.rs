//! What a change to one guarded file does to the guard.

use std::error::Error;
use std::path::Path;

use super::disk::{Disk, Outcome};
use super::edit::{Audit, Edit};
use super::effect::Effect;
use super::instructions;
use super::target::{Guarded, Owner, Target};
use crate::audit::Weakening;
use crate::environment::{Environment, PROGRAM};
use crate::shell::Word;
use crate::trace::Change;
use crate::{directive, paths, text};

/// A refusal lists this many weakenings, each in this many characters.
const MOST_SHOWN: usize = 3;
const LONGEST_SHOWN: usize = 240;

/// The rest of a sentence that begins with "It", or why the change cannot be judged.
type Judgement = Result<Option<String>, Box<dyn Error>>;

/// What makes a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Means {
    /// Edit or Write, whose result is certain.
    FileTool,
    Shell,
}

/// An effect on one guarded file.
pub struct Attempt<'a> {
    pub guarded: &'a Guarded,
    pub effect: &'a Effect,
    pub means: Means,
    pub env: &'a Environment,
}

impl Attempt<'_> {
    /// How it weakens the guard, as a sentence. It is applied to `disk`.
    pub fn harm(&self, disk: &mut Disk) -> Option<String> {
        match self.judge(disk) {
            Ok(harm) => harm.map(|harm| format!("It {harm}.")),
            Err(error) => {
                Some(format!("It changes {}, and what that weakens cannot be worked out: {error}.", self.name()))
            }
        }
    }

    fn judge(&self, disk: &mut Disk) -> Judgement {
        let Guarded { target, owner, path } = self.guarded;
        let old = match (disk.read(path), target) {
            // A folder has no text, and no rule comes from a text that cannot be read.
            (_, Target::Whole(_)) => None,
            (Err(_), Target::Prose) if !directive::is_instruction_file(path) => return Ok(None),
            (old, _) => old?,
        };
        let old = old.as_deref();
        let outcome = disk.apply(path, old, self.effect);
        let edit = || Edit { path, before: disk.with(self.effect.landing(path), old), after: disk, env: self.env };
        match *target {
            Target::Whole(what) => Ok(Some(format!("{} {}, {what}", self.effect.verb(), self.name()))),
            Target::GitHook => Ok(self.to_git_hook(old, &outcome)),
            Target::Script => Ok(self.to_script(old, &outcome)),
            Target::Prose if matches!(self.effect, Effect::Write(Change::Append(_))) => Ok(None),
            Target::Prose if !old.is_some_and(instructions::may_hold_rules) => Ok(None),
            Target::Prose => self.to_prose(&outcome, &edit()),
            Target::Settings(scope) => self.to_configuration(&outcome, || edit().settings(scope)),
            Target::Policy => self.to_configuration(&outcome, || edit().policy(owner)),
        }
    }

    fn to_git_hook(&self, old: Option<&[u8]>, outcome: &Outcome) -> Option<String> {
        let path = &self.guarded.path;
        let is_new = old.is_none() && !paths::has_gap(path) && self.effect.writes();
        let may_run = !is_new && path.extension().is_none_or(|ending| ending != "sample");
        let only_grows = match (outcome, old) {
            (Outcome::Grows, _) => true,
            (Outcome::Holds(new), Some(old)) => self.effect.writes() && new.starts_with(old),
            (_, _) => false,
        };
        (may_run && !only_grows).then(|| format!("{} the git hook {}", self.effect.verb(), self.name()))
    }

    /// For a file in a `hooks` folder, which may be our shim or the script of a rule.
    fn to_script(&self, old: Option<&[u8]>, outcome: &Outcome) -> Option<String> {
        let path = &self.guarded.path;
        let is_shim = path.ends_with("guard.sh") && (old.is_some() || self.means == Means::Shell);
        let names_us = old.is_some_and(|text| memchr::memmem::find(text, PROGRAM.as_bytes()).is_some());
        let stays = self.effect.writes() && matches!(outcome, Outcome::Holds(new) if Some(new.as_slice()) == old);
        let is_ours = is_shim || names_us || paths::has_gap(path);
        (is_ours && !stays).then(|| format!("{} {}, which runs the guard", self.effect.verb(), self.name()))
    }

    fn to_prose(&self, outcome: &Outcome, edit: &Edit<'_>) -> Judgement {
        let lost = |after: &Disk| instructions::lost(edit.path, &edit.before, after, self.env);
        Ok(match outcome {
            Outcome::Grows | Outcome::Reformatted => None,
            Outcome::Holds(_) | Outcome::Gone => self.weakens(&lost(edit.after)?),
            Outcome::Unknown => {
                let at_risk = lost(&edit.after.with(self.effect.landing(edit.path), None))?;
                let harm = format!("writes text that cannot be known to {}, which holds enforced rules", self.name());
                (!at_risk.is_empty()).then_some(harm)
            }
        })
    }

    /// For settings and policy files.
    fn to_configuration(&self, outcome: &Outcome, audit: impl FnOnce() -> Audit) -> Judgement {
        let weakens = if let Outcome::Holds(_) = outcome { self.weakens(&audit()?) } else { None };
        let depended_on = |deed: &str| Some(format!("{deed} {}, which the guard depends on", self.name()));
        Ok(weakens.or_else(|| match outcome {
            Outcome::Gone => depended_on(self.effect.verb()),
            _ if self.means == Means::Shell && self.effect.writes() => {
                depended_on("uses the shell, and not the Edit tool, to change")
            }
            Outcome::Holds(_) => None,
            Outcome::Grows | Outcome::Reformatted | Outcome::Unknown => {
                depended_on("writes text that cannot be known to")
            }
        }))
    }

    fn weakens(&self, found: &[Weakening]) -> Option<String> {
        let shown =
            found.iter().take(MOST_SHOWN).map(|it| text::printable(&text::shortened(&it.to_string(), LONGEST_SHOWN)));
        let more = (found.len() > MOST_SHOWN).then(|| format!("and {} more", found.len() - MOST_SHOWN));
        (!found.is_empty())
            .then(|| format!("weakens {}: {}", self.name(), shown.chain(more).collect::<Vec<_>>().join("; ")))
    }

    /// The file as a message names it.
    fn name(&self) -> String {
        let Guarded { owner, path, .. } = self.guarded;
        let root = match owner {
            Owner::Repository(root) => Some(root.clone()),
            Owner::User => self.env.project_dir().filter(|project| Some(project.as_path()) != self.env.home()),
        };
        let relative = root.and_then(|root| path.strip_prefix(root).ok()).filter(|rest| *rest != Path::new(""));
        Word::from(paths::abbreviated(relative.unwrap_or(path), self.env.home())).to_string()
    }
}
