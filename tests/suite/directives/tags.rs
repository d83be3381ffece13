//! Where a tag reaches, and how a file may be saved.

use gitflow_hooks::directive::rules_in;

/// Each rule as its line, its level and what it checks.
fn rules(markdown: &str) -> Vec<String> {
    rules_in(markdown).iter().map(|(line, rule)| format!("{line} {} {}", rule.level, rule.checks())).collect()
}

#[test]
fn the_nearest_tag_sets_the_level() {
    let markdown = "\
# A @enforced(warn)
- Never run `a`
- Never run `b` @enforced
## B @Enforced(ASK)
- Git @required(block)
  - Never run `c`
  - Never run `d` unless I ask
- Never run `e`
## C
Never run `f` unless I ask.
# D
- Never run `g`
";
    let wanted =
        ["2 warn run `a`", "3 deny run `b`", "6 deny run `c`", "7 ask run `d`", "8 ask run `e`", "10 warn run `f`"];
    assert_eq!(rules(markdown), wanted);
}

#[test]
fn a_tag_counts_only_as_a_word_of_the_text() {
    for markdown in [
        "Never run `a` `@enforced`",
        "Never run `a` <!-- @enforced -->",
        "<!--\n# A @enforced\n-->\nNever run `a`",
        "```\n# A @enforced\n```\nNever run `a`",
        "    Never run `a` @enforced",
        "# A @enforced\n~~~\nNever run `a`\n~~~",
        "Never run `a`. Write to ops@enforced.example",
        "Never run `a` @enforcedly",
        "Never run `a` @enforced(never)",
        "Never run `a`\n\nBe brief @enforced",
    ] {
        assert_eq!(rules(markdown), [""; 0], "{markdown}");
    }
}

#[test]
fn each_line_of_a_paragraph_may_have_its_own_tag() {
    let markdown = "Never run `a` @enforced(warn)\nNever run `b` [@enforced]\n";
    assert_eq!(rules(markdown), ["1 warn run `a`", "2 deny run `b`"]);
}

#[test]
fn a_file_gives_the_same_rules_however_it_was_saved() {
    let clean = "## Rules @enforced\n\n- Don't edit \"a.lock\" or\n  `gen/`\n- No force-pushes\n\nNever:\n- run `b`\n\n\
        | Path | Rule |\n|---|---|\n| `c/` | Never read |\n\n## Notes\n\n- Never run `d`\n";
    assert_eq!(rules(clean).len(), 4);
    for saved in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', " \n"),
        clean.replace("- ", "-\t").replace("\n  ", "\n\t"),
        clean.replace('\'', "’").replace("\"a.lock\"", "“a.lock”").replace("force-", "force\u{2011}"),
        clean.replace("Never r", "Never\u{a0}r").replace("Rules", "Règles 規則 🔒"),
        clean.replace("Never", "NEVER").replace("@enforced", "@ENFORCED"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(rules(&saved), rules(clean), "{saved:?}");
    }
}
