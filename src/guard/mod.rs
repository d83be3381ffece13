//! From a call to a verdict. The hook, the wrappers, the gate and `explain` are all doors to this.

pub mod gate;
mod verdict;
pub mod wrapper;

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::time::SystemTime;

use serde_json::{Value, json};
use strum::IntoEnumIterator;

pub use self::verdict::Verdict;
use crate::environment::Environment;
use crate::git::{Repositories, Repository};
use crate::policy::custom::Placed;
use crate::policy::{LayerError, Level, RuleId};
use crate::rules::custom::{self, Call, Ending, Rulebook};
use crate::rules::self_protect::{self, PermissionMode};
use crate::rules::{self, Finding, Jurisdiction, Reach};
use crate::shell::Word;
use crate::state::{log, overrides};
use crate::trace::{Action, Door, Trace, TraceError, Tracer};

/// A call cannot be judged, and so must not run.
#[derive(Debug, thiserror::Error)]
pub enum GuardError {
    #[error(transparent)]
    Trace(#[from] TraceError),
    #[error(transparent)]
    Policy(#[from] LayerError),
    #[error(transparent)]
    Custom(#[from] custom::Error),
}

/// Judges calls that start in one folder.
#[derive(Debug)]
pub struct Guard {
    jurisdiction: Jurisdiction,
    session: Option<String>,
    mode: PermissionMode,
    /// The one rule to judge by, in place of all that are in force.
    only: Option<Placed>,
}

impl Guard {
    pub fn new(env: &Environment, cwd: &Path, reach: Reach) -> Self {
        Self {
            jurisdiction: Jurisdiction::new(Rc::new(Repositories::new(env)), cwd, reach),
            session: None,
            mode: PermissionMode::default(),
            only: None,
        }
    }

    /// For calls of the Claude Code session `id`.
    #[must_use]
    pub fn in_session(self, id: Option<&str>, mode: PermissionMode) -> Self {
        Self { session: id.map(str::to_owned), mode, ..self }
    }

    /// For a per-rule script, which judges by its `rule` alone.
    #[must_use]
    pub fn by_only(self, rule: Option<Placed>) -> Self {
        Self { only: rule, ..self }
    }

    pub fn jurisdiction(&self) -> &Jurisdiction {
        &self.jurisdiction
    }

    /// Whether any rule is in force where calls start. If none is, even input that cannot be read passes.
    pub fn has_rules(&self) -> bool {
        self.only.is_some()
            || !matches!(self.jurisdiction.here(), Ok(None))
            || !Rulebook::around(&self.jurisdiction).is_ok_and(|rules| rules.is_empty())
    }

    /// Judges a tool call by every rule.
    pub fn tool(&self, tool: &str, input: &Value) -> Result<Verdict, GuardError> {
        let trace = match self.tracer().tool(tool, input, &self.jurisdiction.cwd) {
            Err(_) if !self.has_rules() => return Ok(Verdict::default()),
            traced => traced?,
        };
        let rulebook = self.rulebook();
        let mut findings = self.findings(&trace, &rulebook)?;
        self_protect::deny_lost_questions(&mut findings, &trace, self.mode, self.env());
        Ok(self.verdict(trace, findings, &rulebook))
    }

    /// Notes a finished tool call, for the rules that want one thing done before another.
    pub fn record(&self, tool: &str, input: &Value, ending: Ending) -> Result<(), GuardError> {
        let trace = self.tracer().in_hindsight().tool(tool, input, &self.jurisdiction.cwd)?;
        Ok(self.rulebook().record(&self.call(&trace), ending)?)
    }

    /// Judges a program that is about to start, by the built-in rules that `applies` picks.
    pub fn program(
        &self,
        words: &[Word],
        door: Door,
        applies: impl Fn(&Finding) -> bool,
    ) -> Result<Verdict, GuardError> {
        let trace = match self.tracer().program(words, &self.jurisdiction.cwd, door) {
            Err(_) if !self.has_rules() => return Ok(Verdict::default()),
            traced => traced?,
        };
        let findings = rules::built_in(&trace, &self.jurisdiction)?.into_iter().filter(applies).collect();
        Ok(self.verdict(trace, findings, &self.rulebook()))
    }

    /// The names of the rules that a person can lift here.
    pub fn rule_names(&self) -> Result<Vec<String>, GuardError> {
        let written: BTreeSet<String> =
            Rulebook::around(&self.jurisdiction)?.iter().map(|placed| placed.rule.label()).collect();
        Ok(RuleId::iter().map(|rule| rule.to_string()).chain(written).collect())
    }

    /// Writes what `verdict` says to the log. A log that cannot be written changes nothing.
    pub fn log(&self, verdict: &Verdict) {
        let decided = verdict.decisive().map(|finding| (log::Outcome::from(finding.level), finding));
        let lifted = verdict.lifted.iter().map(|finding| (log::Outcome::Override, finding));
        let entries = decided.chain(lifted).map(|(outcome, finding)| {
            let repository = self.repository_of(&verdict.trace, finding);
            let place = repository.as_deref().map_or(&*self.jurisdiction.cwd, Repository::home);
            log::Entry::new(outcome, place, &finding.rule.to_string(), &verdict.trace.steps[finding.step].source)
        });
        let _ = log::append(self.env(), &entries.collect::<Vec<_>>());
    }

    fn env(&self) -> &Environment {
        &self.jurisdiction.repositories.env
    }

    fn tracer(&self) -> Tracer {
        Tracer::new(&self.jurisdiction.repositories)
    }

    fn rulebook(&self) -> Rulebook<'_> {
        Rulebook::new(&self.jurisdiction, self.only.clone())
    }

    fn findings(&self, trace: &Trace, rulebook: &Rulebook) -> Result<Vec<Finding>, GuardError> {
        if self.only.is_some() {
            return Ok(rulebook.judge(&self.call(trace))?);
        }
        let mut findings = rules::built_in(trace, &self.jurisdiction)?;
        findings.append(&mut rulebook.judge(&self.call(trace))?);
        findings.append(&mut self_protect::check(trace, self.env()));
        Ok(findings)
    }

    fn call<'a>(&'a self, trace: &'a Trace) -> Call<'a> {
        Call { env: self.env(), cwd: &self.jurisdiction.cwd, session: self.session.as_deref(), trace }
    }

    fn verdict(&self, trace: Trace, mut findings: Vec<Finding>, rulebook: &Rulebook) -> Verdict {
        let mut lifted = Vec::new();
        if !findings.is_empty() {
            // Overrides that cannot be read lift nothing.
            let overrides = overrides::active(self.env(), SystemTime::now()).unwrap_or_default();
            let is_lifted = |finding: &mut Finding| {
                let lifts = |found: &overrides::Override| {
                    found.rule == finding.rule.to_string()
                        && self.repository_of(&trace, finding).is_some_and(|repository| found.is_for(&repository))
                };
                overrides.iter().any(lifts)
            };
            lifted = findings.extract_if(.., is_lifted).collect();
        }
        let mut verdict = Verdict::new(trace, findings, lifted);
        for finding in verdict.decisive_mut() {
            // The line as a whole is refused, so a replacement has to pass from where the line starts.
            finding.instead.take_if(|command| !self.passes(command, rulebook));
        }
        verdict
    }

    fn passes(&self, command: &str, rulebook: &Rulebook) -> bool {
        let traced = self.tracer().tool("Bash", &json!({ "command": command }), &self.jurisdiction.cwd);
        traced.is_ok_and(|trace| {
            self.findings(&trace, rulebook)
                .is_ok_and(|findings| findings.iter().all(|finding| finding.level < Level::Ask))
        })
    }

    fn repository_of(&self, trace: &Trace, finding: &Finding) -> Option<Rc<Repository>> {
        let acted_on = match &trace.steps[finding.step].action {
            Action::Git(git) => git.operation.view.place.disk.clone(),
            Action::Tool(_) | Action::Run(_) | Action::File(_) | Action::Forge(_) | Action::Unreadable(_) => None,
        };
        acted_on.or_else(|| self.jurisdiction.repositories.around(&self.jurisdiction.cwd).unwrap_or_default())
    }
}
