//! What the guard sees in a command, for a person or as JSON.

use std::path::Path;
use std::rc::Rc;

use serde::Serialize;

use super::style::{BAD, CAUTION, FAINT, GOOD, HINT, STRONG, paint};
use crate::deny_entries::DenyEntry;
use crate::forge;
use crate::git::{Discard, Effect, PlaceKind, View};
use crate::guard::Verdict;
use crate::paths;
use crate::policy::{LayerError, Level};
use crate::rules::{Finding, Governed, RuleName};
use crate::shell::Word;
use crate::text::printable;
use crate::trace::{Access, Action, Step};

/// A verdict with its reasons.
#[derive(Debug, Serialize)]
pub struct Explanation {
    #[serde(serialize_with = "level_or_pass")]
    verdict: Option<Level>,
    /// Why the rules apply here, or that they do not.
    policy: String,
    actions: Vec<ExplainedAction>,
    /// Deny entries of Claude Code's settings that match, whatever the verdict.
    deny_entries: Vec<DenyEntry>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
struct ExplainedAction {
    command: String,
    does: Vec<String>,
    repository: Option<String>,
    branch: Option<String>,
    findings: Vec<ExplainedFinding>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
struct ExplainedFinding {
    rule: String,
    level: Level,
    origin: String,
    /// Whether an override lifts it.
    lifted: bool,
    fact: String,
    reason: Option<String>,
    instead: Option<String>,
}

impl Explanation {
    pub fn new(
        verdict: &Verdict,
        here: &Result<Option<Rc<Governed>>, LayerError>,
        deny_entries: Vec<DenyEntry>,
        home: Option<&Path>,
    ) -> Self {
        Self {
            verdict: Some(verdict.level()).filter(|level| *level != Level::Off),
            policy: policy_text(here, home),
            actions: actions(verdict, home),
            deny_entries,
        }
    }

    pub fn text(&self) -> String {
        let mut lines: Vec<String> = self.actions.iter().flat_map(ExplainedAction::lines).collect();
        let verdict = self.verdict.map_or_else(|| paint(GOOD, "pass"), painted);
        lines.push(format!("\nVerdict: {verdict}\nPolicy:  {}", self.policy));
        let lead = if self.verdict == Some(Level::Deny) {
            "Claude Code also refuses it"
        } else {
            "But Claude Code refuses it"
        };
        lines.extend(
            self.deny_entries
                .iter()
                .map(|DenyEntry { entry, file }| format!("{lead}, by the deny entry {} in {file}.", printable(entry))),
        );
        lines.join("\n").trim_start().to_owned()
    }
}

/// What the call does. The steps of one command in one repository make one action.
fn actions(verdict: &Verdict, home: Option<&Path>) -> Vec<ExplainedAction> {
    let mut actions: Vec<ExplainedAction> = Vec::new();
    for action in (0..verdict.trace.steps.len()).filter_map(|index| ExplainedAction::of(verdict, index, home)) {
        match actions.last_mut() {
            Some(last) if *last == action => {}
            Some(last)
                if last.command == action.command && (last.repository.is_none() || action.repository.is_none()) =>
            {
                last.extend(action);
            }
            Some(_) | None => actions.push(action),
        }
    }
    actions
}

fn policy_text(here: &Result<Option<Rc<Governed>>, LayerError>, home: Option<&Path>) -> String {
    match here {
        Ok(Some(governed)) => {
            let policy = &governed.policy;
            let rules = policy.model.map_or("base".to_owned(), |model| format!("base and {model}"));
            format!(
                "the {rules} rules apply to this repository, because {}",
                super::policy::reason(&policy.reason, home)
            )
        }
        Ok(None) => "not managed: that takes a policy file in the repository, \
                     or a remote and a user policy that does not list it as unmanaged"
            .to_owned(),
        Err(error) => format!("broken: {}", printable(&error.to_string())),
    }
}

fn painted(level: Level) -> String {
    paint(if level == Level::Deny { BAD } else { CAUTION }, level)
}

#[expect(clippy::ref_option, clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn level_or_pass<S: serde::Serializer>(verdict: &Option<Level>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&verdict.map_or("pass".to_owned(), |level| level.to_string()))
}

impl ExplainedAction {
    /// Step `index` of the verdict's trace, unless it breaks no rule and the steps after it say more.
    fn of(verdict: &Verdict, index: usize, home: Option<&Path>) -> Option<Self> {
        let steps = &verdict.trace.steps;
        let step = &steps[index];
        let standing = verdict.findings.iter().map(|finding| (finding, false));
        let lifted = verdict.lifted.iter().map(|finding| (finding, true));
        let own = standing.chain(lifted).filter(|(finding, _)| finding.step == index);
        let findings: Vec<_> = own.map(|(finding, lifted)| explained(finding, lifted, home)).collect();

        let next = steps.get(index + 1).map(|next| &next.action);
        let is_prelude = matches!(
            (&step.action, next),
            (Action::Tool(_), _) | (Action::Run(_), Some(Action::Git(_) | Action::Forge(_)))
        );
        if is_prelude && findings.is_empty() {
            return None;
        }
        let view = match &step.action {
            Action::Git(git) => Some(&git.operation.view),
            Action::Forge(forge) => Some(&forge.view),
            Action::Tool(_) | Action::Run(_) | Action::File(_) | Action::Unreadable(_) => None,
        };
        let view = view.filter(|view| view.place.kind != PlaceKind::Outside);
        Some(Self {
            command: printable(&step.source),
            does: does(step, home),
            repository: view.map(|view| shown_path(&view.place.root, home)),
            branch: view.map(branch_of),
            findings,
        })
    }

    fn lines(&self) -> Vec<String> {
        let place = self
            .repository
            .as_ref()
            .zip(self.branch.as_ref())
            .map(|(repository, branch)| format!("  in {repository} on {branch}"));
        let mut lines = vec![format!("{}{}", paint(STRONG, &self.command), paint(FAINT, place.unwrap_or_default()))];
        lines.extend(self.does.iter().map(|what| format!("  {what}")));
        for ExplainedFinding { rule, level, origin, lifted, fact, reason, instead } in &self.findings {
            let level = if *lifted { paint(HINT, "lifted") } else { painted(*level) };
            lines.push(format!("  {level} {rule} {}\n    {fact}", paint(FAINT, format_args!("({origin})"))));
            lines.extend(reason.iter().map(|reason| format!("    Why: {reason}")));
            lines.extend(instead.iter().map(|command| format!("    Instead: {}", paint(HINT, command))));
        }
        lines
    }

    fn extend(&mut self, more: Self) {
        self.does.extend(more.does);
        self.does.dedup();
        self.findings.extend(more.findings);
        self.repository = self.repository.take().or(more.repository);
        self.branch = self.branch.take().or(more.branch);
    }
}

fn explained(finding: &Finding, lifted: bool, home: Option<&Path>) -> ExplainedFinding {
    let reason = match &finding.rule {
        RuleName::BuiltIn(rule) => Some(rule.reason()),
        RuleName::Custom(_) => finding.quote.as_deref().map(|quote| format!("\"{}\"", printable(quote))),
    };
    ExplainedFinding {
        rule: printable(&finding.rule.to_string()),
        level: finding.level,
        origin: paths::abbreviated(Path::new(&finding.origin.to_string()), home),
        lifted,
        fact: printable(&finding.fact),
        reason,
        instead: finding.instead.as_deref().map(printable),
    }
}

fn branch_of(view: &View) -> String {
    match view.branch() {
        Ok(Some(branch)) => printable(&branch.to_string()),
        Ok(None) => "a detached HEAD".to_owned(),
        Err(_) => "a branch that cannot be read".to_owned(),
    }
}

fn shown_path(path: &Path, home: Option<&Path>) -> String {
    Word::from(paths::abbreviated(&paths::normalized(path), home)).to_string()
}

fn does(step: &Step, home: Option<&Path>) -> Vec<String> {
    let one = match &step.action {
        Action::Tool(tool) => format!("uses the {tool} tool"),
        Action::Run(command) => format!("runs {}", Word::from(command.name())),
        Action::File(file) => {
            let verb = match file.access {
                Access::Read => "reads",
                Access::Write(_) => "writes",
                Access::Delete => "deletes",
            };
            format!("{verb} {}", shown_path(&file.path, home))
        }
        Action::Git(git) if git.operation.effects.is_empty() => {
            format!("runs git {}", git.operation.subcommand)
        }
        Action::Git(git) => {
            return git.operation.effects.iter().map(|effect| printable(&effect_text(effect))).collect();
        }
        Action::Forge(forge) => match &forge.change {
            None => "calls GitHub".to_owned(),
            Some(forge::Change::Branch(Some(branch))) => format!("writes to {branch} on GitHub"),
            Some(_) => "changes the repository on GitHub".to_owned(),
        },
        Action::Unreadable(unreadable) => format!("cannot be read: {}", unreadable.reason),
    };
    vec![printable(&one)]
}

fn effect_text(effect: &Effect) -> String {
    match effect {
        Effect::Commit => "commits".to_owned(),
        Effect::Move { branch, .. } => format!("moves the branch {branch}"),
        Effect::Delete { branch, .. } => format!("removes the branch {branch}"),
        Effect::Name(branch) => format!("starts work on {branch}"),
        Effect::Push(push) if push.deletes => format!("deletes {} on the remote", push.branch),
        Effect::Push(push) => format!("pushes to {} on the remote", push.branch),
        Effect::Force(_) => "forces the push".to_owned(),
        Effect::SkipHooks(_) => "skips git hooks".to_owned(),
        Effect::Discard(Discard::Clean) => "deletes untracked files".to_owned(),
        Effect::Discard(Discard::HardReset | Discard::Overwrite(_)) => "overwrites files in the work tree".to_owned(),
        Effect::DropStash => "drops stashed changes".to_owned(),
        Effect::Rewrite(_) => "rewrites history".to_owned(),
        Effect::FinishFlow => "merges into the long-lived branches".to_owned(),
        Effect::Unknown(_) => "does something that cannot be known".to_owned(),
    }
}
