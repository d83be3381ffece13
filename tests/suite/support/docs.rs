//! Holds the manual to the program.

use std::path::Path;

use regex_lite::Regex;

use super::Sandbox;

/// The fenced blocks of `page` in `language`. There must be one.
#[track_caller]
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    let found: Vec<_> = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect();
    assert!(!found.is_empty(), "the page has no {language} block");
    found
}

/// Runs the `$ ` lines of the page's `console` blocks in `project/`, in order, and compares what both streams show.
#[track_caller]
pub fn assert_transcripts(sandbox: &Sandbox, page: &str) {
    let time = Regex::new(r"\d{4}-\d\d-\d\dT[\d:]{8}Z").unwrap();
    for block in blocks(page, "console") {
        let mut transcript = String::new();
        for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let output = sandbox.sh("project", &format!("{{ {command}\n}} 2>&1 || true"));
            transcript.extend(["$ ", command, "\n", &output.replace("{root}", "~")]);
        }
        let (shown, real) = (time.replace_all(block, "TIME"), time.replace_all(&transcript, "TIME"));
        assert!(shown == real, "the page shows\n{block}\nbut the program gives\n{transcript}");
    }
}

/// Compares the committed file at `path` with `text`. Like a snapshot, it is written anew under `INSTA_UPDATE=always`.
#[track_caller]
pub fn assert_generated(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&file, text).unwrap();
    }
    let committed = std::fs::read_to_string(file).unwrap();
    let diff = similar::TextDiff::from_lines(committed.as_str(), text).unified_diff().to_string();
    assert!(diff.is_empty(), "{path} is out of date; run the tests with INSTA_UPDATE=always\n{diff}");
}
