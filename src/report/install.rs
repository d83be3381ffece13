//! What `install` and `uninstall` show before and after they write.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::diff;
use super::style::{CAUTION, FAINT, STRONG, padded, paint};
use crate::audit::{Document, Scope};
use crate::environment::Environment;
use crate::paths::{self, abbreviated};
use crate::settings::{self, Change, Item, List, Note, Plan, Role, Selection, Target};
use crate::text::printable;

/// Words the plans for one target.
#[derive(Debug, Clone, Copy)]
pub struct Reporter<'a> {
    pub target: &'a Target,
    pub home: Option<&'a Path>,
    /// Whether to show the whole text of new files.
    pub verbose: bool,
}

impl Reporter<'_> {
    /// The diffs, then a line for each file.
    pub fn preview(&self, plan: &Plan) -> String {
        let is_rewrite = |change: &Change| change.before.is_some() && change.after.is_some();
        let shown =
            plan.changes.iter().filter(|change| self.verbose || change.role == Role::Settings || is_rewrite(change));
        let mut sections: Vec<String> = shown.map(|change| self.diff(change)).collect();
        sections.push(columns(plan.changes.iter().map(|change| {
            let verb = match (&change.before, &change.after) {
                (None, _) => "create",
                (Some(_), Some(_)) => "change",
                (Some(_), None) => "delete",
            };
            [format!("{verb} {}", self.name(&change.path)), purpose(change.role, plan, self.target.scope)]
        })));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    /// Where an install takes effect.
    pub fn reach(&self) -> &'static str {
        match self.target.scope {
            Scope::User => {
                "Guarded: every repository that has a remote, a policy file or git flow set up.\n\
                 To leave one alone, run `gitflow-hooks init --off` in it.\n\
                 The deny entries hold in every folder, guarded or not."
            }
            Scope::Project => {
                "Guarded: this repository, for everyone who starts Claude Code at its root.\n\
                 Where gitflow-hooks is not installed, the agent is refused git and gh.\n\
                 The autoMode rules are left out: Claude Code does not read them from a project."
            }
            Scope::Local => {
                "Guarded: this repository, for you alone.\n\
                 The autoMode rules are left out: Claude Code does not read them from a project."
            }
            Scope::Managed => {
                "Guarded, for every user: each repository with a policy file or git flow set up.\n\
                 The deny entries hold in every folder, guarded or not."
            }
        }
    }

    /// What the plan leaves as it is, a line each.
    pub fn notes(&self, plan: &Plan) -> String {
        let lines = plan.notes.iter().map(|note| match note {
            Note::EditedFile(path) => format!("{} has been edited, so it stays as it is", self.name(path)),
            Note::Taken(path) => format!("{} is not ours to write, so it is left out", self.name(path)),
            Note::EditedHook(hook) => format!("{hook} has been edited, so it stays; `--all` removes it too"),
            Note::NotOurs(item) => {
                format!("the policy leaves out {item}, but it was not added from here; delete it by hand")
            }
            Note::Unrecorded => "the deny entries stay: this machine has no record of who added them. \
                                 `--all` removes those that are in the manifest"
                .to_owned(),
            Note::SharedPolicy(path) => format!("{} stays, since another install uses it", self.name(path)),
            Note::Unpinned(path) => {
                format!(
                    "add `*.sh text=auto eol=lf` to {}, or the hooks fail where git converts line endings",
                    self.name(path)
                )
            }
            Note::Silenced(cause) => format!("{cause}, so the guard will not run until you take that out"),
            Note::Ignored(path) => {
                format!("git ignores {}, which your team needs; add it with `git add --force`", self.name(path))
            }
            Note::NotIgnored(path) => format!("{} is yours alone; add it to .gitignore", self.name(path)),
            Note::NoPolicy => "this repository has no policy file; `gitflow-hooks init` writes one".to_owned(),
        });
        lines.map(|line| format!("{} {}", paint(CAUTION, "note:"), printable(&line))).collect::<Vec<_>>().join("\n")
    }

    /// That an install has nothing to do.
    pub fn up_to_date(&self) -> String {
        format!("Already installed in {}. Nothing to change.", self.name(&self.target.file))
    }

    /// That an uninstall has nothing to do.
    pub fn not_installed(&self) -> String {
        format!("Nothing to remove from {}.", self.name(&self.target.file))
    }

    /// That the files are written, and where the old ones are.
    pub fn done(&self, verb: &str, backup: Option<&Path>) -> String {
        let backup = backup.map(|folder| paint(FAINT, format_args!("\nBackup: {}", abbreviated(folder, self.home))));
        paint(STRONG, format_args!("{verb}.")) + &backup.unwrap_or_default()
    }

    /// What the user does after an install.
    pub fn next_step(&self, env: &Environment) -> String {
        let Target { scope, file, .. } = self.target;
        let usual = settings::file_of(*scope, env, self.target.root());
        let elsewhere = usual.filter(|usual| paths::resolved(usual) != paths::resolved(file));
        match (scope, elsewhere) {
            (Scope::Managed, Some(usual)) => {
                format!("Ship it as {}, then start a new Claude Code session.", usual.display())
            }
            (_, Some(_)) => format!("Start a new Claude Code session that loads {}.", self.name(file)),
            (Scope::Project, None) => "Commit these files, then start a new Claude Code session.".to_owned(),
            (_, None) => "Start a new Claude Code session for it to take effect.".to_owned(),
        }
    }

    fn diff(&self, change: &Change) -> String {
        let shown = |bytes: Option<&[u8]>| {
            let bytes = bytes.unwrap_or_default();
            match change.role {
                // A plan exists only for settings that parse. Were it otherwise, nothing of them could be shown.
                Role::Settings => Document::parse(bytes).map(|document| document.masked()).unwrap_or_default(),
                Role::Prose | Role::Shim | Role::Attributes | Role::Script | Role::Policy => {
                    String::from_utf8_lossy(bytes).into_owned()
                }
            }
        };
        let (before, after) = (shown(change.before.as_deref()), shown(change.after.as_deref().map(str::as_bytes)));
        diff::unified(&self.name(&change.path), &before, &after)
    }

    fn name(&self, path: &Path) -> String {
        abbreviated(self.target.relative(path).as_deref().unwrap_or(path), self.home)
    }
}

/// The ids that a policy can skip, each with its reason.
pub fn manifest(selection: &Selection) -> String {
    let rows = columns(selection.listing().map(|(id, reason)| [printable(id), printable(reason)]));
    format!("{}\n{rows}\n", paint(STRONG, "The manifest, by id:"))
}

/// The patch as RFC 6902 JSON.
pub fn patch(plan: &Plan) -> String {
    serde_json::to_string_pretty(&plan.patch).expect("a patch is JSON")
}

fn purpose(role: Role, plan: &Plan, scope: Scope) -> String {
    match (role, scope) {
        (Role::Settings, _) => return [tally('+', &plan.added), tally('-', &plan.removed)].concat().join(", "),
        (Role::Prose, _) => "tells the agent the flow",
        (Role::Shim, Scope::Project) => "runs the guard, or stands in for it",
        (Role::Shim, _) => "stands in if the program is gone",
        (Role::Attributes, _) => "keeps the script's line endings",
        (Role::Script, _) => "one @enforced rule",
        (Role::Policy, Scope::Project) => "the repository's policy",
        (Role::Policy, _) => "your policy",
    }
    .to_owned()
}

/// "+18 deny" and the like, for each kind among `items`.
fn tally(sign: char, items: &[Item]) -> Vec<String> {
    let within = |list| items.iter().filter(|item| item.is_in(list) && **item != Item::defaults()).count();
    let hooks = items.iter().filter_map(Item::as_hook).count();
    let counts = [
        (within(List::Deny), "deny"),
        (within(List::Ask), "ask"),
        (within(List::SoftDeny), "soft_deny"),
        (hooks, if hooks == 1 { "hook" } else { "hooks" }),
    ];
    counts.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| format!("{sign}{count} {kind}")).collect()
}

/// Rows of a name and a fainter remark, lined up.
fn columns(rows: impl Iterator<Item = [String; 2]>) -> String {
    let rows: Vec<[String; 2]> = rows.collect();
    let width = rows.iter().map(|[name, _]| name.width()).max().unwrap_or(0);
    let line = |[name, remark]: &[String; 2]| format!("  {}  {}\n", padded(name, width), paint(FAINT, remark));
    rows.iter().map(line).collect()
}
