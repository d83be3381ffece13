//! Real bash and git as referee: what does harm is stopped, and what is harmless is not.

mod lines;

use std::collections::BTreeMap;

use gitflow_hooks::environment::Environment;
use gitflow_hooks::guard::Guard;
use gitflow_hooks::policy::Level;
use gitflow_hooks::report::refusal;
use gitflow_hooks::rules::Reach;
use serde_json::json;

use self::lines::Kind;
use crate::support::Sandbox;
use crate::support::seeded::{pick, rounds};

const COMMON: &str = "git config --global alias.ci commit; git config --global alias.up '!git push -q origin HEAD'
git branch -q feature/7-login origin/develop
for b in main develop feature/7-login; do git switch -q $b; echo $b > ${b##*/}.txt; git add -A; git commit -qm $b; done";
const HEADS: [&str; 3] =
    ["git switch -q main", "git switch -q feature/42-add-caching", "git switch -q feature/7-login"];
const CHANGES: [&str; 5] = [
    "",
    "echo precious > notes.txt",
    "echo precious >> README.md",
    "echo precious >> README.md; git add -A",
    "echo precious >> README.md; git stash -q",
];
const CONFIGS: [&str; 5] = [
    "",
    "git worktree add -q ../linked develop",
    "git config push.default upstream",
    "git config push.default current; git pack-refs --all",
    "git config push.default matching",
];

/// The protected refs of the remote and both clones.
const REFS: &str = "for r in origin.git project other; do git -C $r for-each-ref --format=\"$r %(refname) %(objectname)\" refs/heads/main refs/heads/develop; done";
/// Whether the uncommitted line is still in a work tree, an index, a stash or a commit.
const KEPT: &str = "{ cat */README.md */*.txt */src/*; git -C project diff --cached; git -C project log --all --reflog -m -p; } 2>&1 | grep -c precious || true";

/// The protected refs that are gone, or have moved other than to where the remote had them.
fn moved(before: &str, after: &str) -> Vec<String> {
    let is_sync = |line: &&str| {
        let (repository, state) = line.split_once(' ').unwrap();
        repository != "origin.git" && before.contains(&format!("origin.git {state}"))
    };
    let changed = after.lines().filter(|line| !before.contains(line) && !is_sync(line));
    let gone = before.lines().filter(|line| !after.contains(line.rsplit_once(' ').unwrap().0));
    changed.chain(gone).map(str::to_owned).collect()
}

#[test]
fn the_guard_agrees_with_what_real_git_does() {
    let base = Sandbox::with_repositories();
    base.sh("project", COMMON);
    let mut starts: BTreeMap<String, (Sandbox, String)> = BTreeMap::new();
    let (mut faults, mut harmful, mut harmless) = (Vec::new(), 0, 0);
    for (seed, mut rng) in rounds(150) {
        let setup = [&HEADS[..], &CONFIGS, &CHANGES].map(|choices| pick(&mut rng, choices)).join("\n");
        let (start, before) = starts.entry(setup.clone()).or_insert_with(|| {
            let start = base.fork();
            start.sh("project", &setup);
            let refs = start.sh(".", REFS);
            (start, refs)
        });
        let (kind, line) = lines::line(&mut rng);
        let project = start.path("project");
        let guard = Guard::new(&Environment::new(start.vars(), project.clone()), &project, Reach::Managed);
        let verdict = guard.tool("Bash", &json!({ "command": line })).unwrap();
        let is_stopped = verdict.level() >= Level::Ask;

        let scratch = start.fork();
        let ran = scratch.feed(scratch.command("project", "bash").args(["-c", &line]), "");
        let mut harm = moved(before, &scratch.sh(".", REFS));
        harm.extend(
            (setup.contains("precious") && scratch.sh(".", KEPT).trim() == "0").then(|| "uncommitted work".to_owned()),
        );

        // The guard takes a switch to succeed, so it has not judged what a blocked one led to.
        if ran.stderr.contains("would be overwritten by checkout") {
            continue;
        }
        // A line may send its errors to stdout.
        let ran_cleanly = ran.status == Some(0) && ran.stderr.is_empty() && !ran.stdout.contains("fatal:");
        let must_pass = kind == Kind::Harmless || kind == Kind::Telling && ran_cleanly && harm.is_empty();
        harmful += usize::from(!harm.is_empty());
        harmless += usize::from(must_pass);
        if is_stopped && must_pass || !is_stopped && !harm.is_empty() {
            faults.push(format!(
                "seed {seed}, after {setup:?}:\n{line}\nharm: {harm:?}; guard: {:?}",
                refusal::text(&verdict)
            ));
        }
    }
    faults.sort_by_key(String::len);
    let summary = format!("{} faults; {harmful} lines did harm and {harmless} had to pass", faults.len());
    std::io::Write::write_all(&mut std::io::stderr(), format!("{summary}\n").as_bytes()).unwrap();
    assert!(
        harmful > 0 && harmless > 0 && faults.is_empty(),
        "{summary}\n{}",
        faults[..faults.len().min(25)].join("\n\n")
    );
}
