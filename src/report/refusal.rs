//! What the agent is told when a rule is broken.

use crate::environment::PROGRAM;
use crate::guard::Verdict;
use crate::policy::Level;
use crate::rules::Finding;
use crate::shell::Word;
use crate::text::{printable, shortened};

/// A few plain lines for each decisive finding: the rule, the offending command, the deciding fact and a way on.
pub fn text(verdict: &Verdict) -> String {
    let mut lines = Vec::new();
    let mut offered: Vec<&String> = Vec::new();
    for finding in verdict.decisive() {
        let Finding { rule, level, origin, quote, fact, advice, instead, step } = finding;
        let verb = match level {
            Level::Deny => "denies",
            Level::Ask => "needs the user's consent for",
            Level::Warn | Level::Off => "warns about",
        };
        let speaker = if lines.is_empty() { format!("{PROGRAM}:") } else { "Also,".to_owned() };
        lines.push(format!("{speaker} {rule} {verb} `{}`.", shortened(&verdict.trace.steps[*step].source, 160)));
        lines.extend(quote.iter().map(|quote| format!("The rule at {origin} says: \"{}\"", shortened(quote, 300))));
        lines.push(
            [Some(fact), advice.as_ref()].into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" "),
        );
        if let Some(command) = instead.as_ref().filter(|command| !offered.contains(command)) {
            lines.push(format!("Instead: {command}"));
            offered.push(command);
        }
    }
    lines
        .iter()
        .map(|line| printable(&Word::from(shortened(line, 1000).as_ref()).to_string()))
        .collect::<Vec<_>>()
        .join("\n")
}
