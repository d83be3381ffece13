//! What `doctor` found.

use super::style::{BAD, CAUTION, GOOD, HINT, paint};
use crate::doctor::{Check, Diagnosis, Health};
use crate::text::printable;

/// A line for each check, and under each problem its fix.
pub fn checks(diagnosis: &Diagnosis) -> String {
    diagnosis.checks.iter().map(lines).collect()
}

/// The checks, and what they come to.
pub fn full(diagnosis: &Diagnosis) -> String {
    let conclusion = match diagnosis.health() {
        Health::Good => paint(GOOD, "Protection is in force."),
        Health::Caution => paint(CAUTION, "Protection is in force, apart from what is marked above."),
        Health::Fault => paint(BAD, "Protection is not fully in force."),
    };
    format!("{}\n{conclusion}", checks(diagnosis))
}

fn lines(check: &Check) -> String {
    let mark = match check.health {
        Health::Good => paint(GOOD, "✓"),
        Health::Caution => paint(CAUTION, "!"),
        Health::Fault => paint(BAD, "✗"),
    };
    let fix = check.fix.as_ref().map(|fix| format!("  {} {}\n", paint(HINT, "fix:"), printable(fix)));
    format!("{mark} {}\n{}", printable(&check.message), fix.unwrap_or_default())
}
