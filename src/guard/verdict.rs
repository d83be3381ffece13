//! The answer to one call.

use std::cmp::Reverse;

use crate::policy::Level;
use crate::rules::Finding;
use crate::trace::Trace;

/// How many broken rules one answer names.
const MOST_DECISIVE: usize = 3;

/// Every broken rule of a call, so that it can explain itself.
#[derive(Debug, Default)]
pub struct Verdict {
    pub trace: Trace,
    /// The decisive findings first, then the others.
    pub findings: Vec<Finding>,
    /// Findings that an override lifts.
    pub lifted: Vec<Finding>,
    decisive: usize,
}

impl Verdict {
    pub(super) fn new(trace: Trace, mut findings: Vec<Finding>, mut lifted: Vec<Finding>) -> Self {
        findings.sort_by_key(|finding| (Reverse(finding.level), finding.step));
        lifted.dedup_by(|a, b| a.rule == b.rule);
        let level = findings.first().map(|finding| finding.level);
        let mut decisive = 0;
        for at in 0..findings.len() {
            let is_new = !findings[..decisive]
                .iter()
                .any(|named| (&named.rule, &named.origin) == (&findings[at].rule, &findings[at].origin));
            if decisive < MOST_DECISIVE && Some(findings[at].level) == level && is_new {
                findings[decisive..=at].rotate_right(1);
                decisive += 1;
            }
        }
        Self { trace, findings, lifted, decisive }
    }

    /// The strictest level of any broken rule. [`Level::Off`] lets the call pass.
    pub fn level(&self) -> Level {
        self.findings.first().map_or(Level::Off, |finding| finding.level)
    }

    /// The first finding of each rule that is broken at the strictest level.
    pub fn decisive(&self) -> impl Iterator<Item = &Finding> {
        self.findings[..self.decisive].iter()
    }

    pub(super) fn decisive_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        self.findings[..self.decisive].iter_mut()
    }
}
