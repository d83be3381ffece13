//! What released versions stored still opens. The samples in `tests/stored/` are never edited, only added to.

use crate::support::{Decision, Sandbox};

const STATE: &str = "home/.local/state/gitflow-hooks";

#[test]
fn a_version_1_log_is_listed_whole() {
    let sandbox = Sandbox::empty();
    let log = include_str!("../stored/log-1.jsonl");
    sandbox.write(&format!("{STATE}/log.jsonl"), sandbox.expand(log));
    assert_eq!(sandbox.run(".", &["log", "--json"]).stdout, log);
}

#[test]
fn a_version_1_override_still_lifts_its_rule() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(&format!("{STATE}/overrides.json"), sandbox.expand(include_str!("../stored/overrides-1.json")));
    let decisions =
        ["project", "other"].map(|folder| sandbox.ask(folder, "git push -f origin HEAD:feature/1-x").decision);
    assert_eq!(decisions, [Decision::Pass, Decision::Deny]);
}

#[test]
fn a_version_1_receipt_gives_back_the_original_settings() {
    const SETTINGS: &str = "home/.claude/settings.json";
    let sandbox = Sandbox::empty();
    sandbox.write(SETTINGS, include_str!("../stored/receipt-1-settings.json"));
    // A receipt is named by the first 12 digits of the SHA-256 of its settings file's path from the home folder.
    let digest = sandbox.sh(".", "printf %s .claude/settings.json | (sha256sum || shasum -a 256)");
    let receipt = format!("{STATE}/receipts/{}.json", &digest[..12]);
    sandbox.write(&receipt, sandbox.expand(include_str!("../stored/receipt-1.json")));
    sandbox.sh(".", "gitflow-hooks uninstall --yes");
    assert_eq!(sandbox.read(SETTINGS), "{\n  \"theme\": \"dark\",\n  \"permissions\": { \"deny\": [] }\n}\n");
}

#[test]
fn a_policy_with_every_key_of_version_1_still_holds() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("home/.config/gitflow-hooks/config.toml", include_str!("../stored/policy-1.toml"));
    let commands = ["git reset --hard", "kubectl delete pod web", "git push origin HEAD:release/1"];
    let decisions = commands.map(|command| sandbox.ask("project", command).decision);
    assert_eq!(decisions, [Decision::Ask, Decision::Warn, Decision::Deny]);
    assert!(sandbox.sh(".", "gitflow-hooks install --patch").contains("terraform destroy"));
}
