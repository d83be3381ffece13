//! The grammar on text that nobody meant, and on a great deal of it.

use std::fmt::Write;

use gitflow_hooks::directive::{Select, directives};
use gitflow_hooks::policy::PolicyFile;

use super::with_rules;
use crate::support::Decision;
use crate::support::seeded::{pick, rounds};

const MARKS: [&str; 24] = [
    "`",
    "``",
    "\"",
    "'",
    "(",
    ")",
    ",",
    ":",
    ";",
    ".",
    "—",
    "é",
    "❌",
    "*",
    "/",
    "\\",
    "|",
    "\n",
    "\n- ",
    "\n  - ",
    "\n\n## ",
    "@enforced",
    "\r",
    "\0",
];

#[test]
fn spliced_wordings_never_panic_and_give_only_valid_rules() {
    let rows = include_str!("../../cases/wordings.txt").replace('⏎', "\n");
    let words: Vec<&str> =
        rows.split('‖').filter(|cell| cell.contains('\n')).flat_map(|cell| cell.split(' ')).collect();
    let mut compiled = 0;
    for (seed, mut rng) in rounds(3000) {
        let mut markdown = "# A @enforced\n\n".to_owned();
        for _ in 0..rng.usize(1..6) {
            let start = rng.usize(..words.len());
            for word in words[start..].iter().take(rng.usize(1..12)) {
                markdown.extend([*word, if rng.u8(..12) == 0 { pick(&mut rng, &MARKS) } else { " " }]);
            }
        }
        let found = std::panic::catch_unwind(|| directives(&markdown, Select::Tagged));
        for directive in found.unwrap_or_else(|_| panic!("seed {seed}: {markdown:?}")) {
            assert!(!directive.rules.is_empty() || directive.miss.is_some(), "seed {seed}: {markdown:?}");
            for rule in directive.rules {
                let written = PolicyFile::parse("policy.toml".as_ref(), &rule.to_toml());
                assert!(written.is_ok(), "seed {seed}: {markdown:?}: {written:?}");
                compiled += 1;
            }
        }
    }
    assert!(compiled > 0);
}

/// The guard refuses a call at its deadline, so one that passes was not slowed by backtracking.
#[test]
fn long_and_deep_text_stays_within_the_guards_deadline() {
    let sandbox = with_rules("");
    let repeats = [
        "never ",
        "never edit ",
        "a, ",
        "`a`, ",
        "(",
        "files in ",
        "generated files in ",
        "the a (",
        "a such as ",
        "edit or ",
        "use `a` not ",
        "before ",
        "do ",
        "it: ",
        "no `a`. ",
        "`a` (or ",
        "`a/` is fine. ",
        "\"",
        "> ",
        "@enforced ",
        "unless ",
        "edit `a` in `b/` or ",
    ];
    for words in repeats {
        for count in [60, 700] {
            let markdown = format!(
                "- Never run `wget` @enforced\n\n# A @enforced\n\nNever {}\n\nNever edit {0}\n",
                words.repeat(count)
            );
            sandbox.write("plain/CLAUDE.md", markdown);
            assert_eq!(sandbox.ask("plain", "wget").decision, Decision::Deny, "{count} of {words:?}");
        }
    }
}

#[test]
fn the_last_of_500_rules_in_500_kb_holds() {
    let mut markdown = String::new();
    for number in 0..500 {
        let prose = "The service reads from `queue.rs`, and hands each job to a worker. ".repeat(15);
        write!(markdown, "# Notes\n{prose}\n# Rules @enforced\n- Never edit `gen{number}/`\n").unwrap();
    }
    assert!(markdown.len() > 500_000);
    let sandbox = with_rules(&markdown);
    assert!(sandbox.ask("plain", "touch gen499/a").reason.contains("CLAUDE.md:2000"));
}
