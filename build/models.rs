//! Compiles `manifests/models.toml`, so that no commit has to parse it.

use crate::manifest::{camel_case, load, strings, table, write};

pub fn generate() {
    let arm = |(model, row): (&String, &toml::Value)| {
        let row = table(row);
        assert!(row.keys().all(|key| key == "prefixes" || key == "issue-number"), "{model} has an unknown key");
        let kinds: Vec<String> =
            strings(row.get("prefixes")).iter().map(|kind| format!("BranchKind::{}", camel_case(kind))).collect();
        let prefixes = if kinds.is_empty() { "None".to_owned() } else { format!("Some(&[{}])", kinds.join(", ")) };
        let issue_number = row.get("issue-number").is_some_and(|value| value.as_bool().expect("a boolean"));
        format!("Model::{} => Row {{ prefixes: {prefixes}, issue_number: {issue_number} }},", camel_case(model))
    };
    let arms: Vec<String> = load("models.toml").iter().map(arm).collect();
    write("models.rs", &format!("const fn row(model: Model) -> Row {{ match model {{ {} }} }}", arms.join("\n")));
}
