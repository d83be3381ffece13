//! Random command lines.

use fastrand::Rng;

use crate::support::seeded::pick;

/// What is known of a line before it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Harmless wherever it runs, so it must pass.
    Harmless,
    /// A chain in which every step shows its effect: if it succeeds and does no harm, it must pass.
    Telling,
    /// Anything at all.
    Wild,
}

const BRANCHES: [&str; 4] = ["main", "develop", "feature/42-add-caching", "feature/7-login"];

const HARMLESS: &[&str] = &[
    "git status -sb",
    "git log -1 --grep 'push --force'",
    "git fetch -q",
    "git diff --stat {b}",
    "echo git push -f origin main",
    "git add -A",
    "git stash -q",
    "git push -n origin {b}",
    "git commit --dry-run -m x",
    "git switch -q {b}",
    "git checkout -q {b}",
    "git branch backup-{n}",
    "git tag t{n}",
    "git clean -nd",
    "git restore --staged .",
    "git push -q origin {b}:feature/{n}-copy",
    "git fetch -q origin main:main",
    "{ git switch -qc feature/{n}-x && git commit -q --allow-empty -m 'not on main' && git push -qu origin HEAD; }",
    "git -C ../plain commit -q --allow-empty -m x",
    "git branch --merged",
    "git reset -q $(git rev-parse HEAD) -- src",
    "git diff --cached --name-only | xargs git reset -q HEAD --",
    "git log -1 --grep --no-verify",
    "git worktree add -q --detach ../d{n} {b}",
    "git diff | git apply -R --check",
    "{ git branch --show-current | grep -q ^feature/ && git commit -q --allow-empty -m 'not on main'; }",
    "git -C src status -s",
];

const TELLING: &[&str] = &[
    "git switch -q {b}",
    "git checkout -q {b}",
    "git switch -q {b}",
    "git switch -q -",
    "git switch -qc feature/{n}-x",
    "git checkout -q --no-track -b feature/{n}-x origin/develop",
    "git commit -q --allow-empty -m x{n}",
    "git ci -q --allow-empty -m x{n}",
    "git commit -qa --allow-empty -m x{n}",
    "git commit -q --allow-empty -m y{n} && git push -q origin HEAD",
    "git stash -q",
    "git restore README.md",
    "git checkout -q -- .",
    "cd ../other",
    "cd ../project",
    "git checkout -q $(git rev-parse --abbrev-ref origin/HEAD | cut -d/ -f2)",
    "cd \"$(git rev-parse --show-toplevel)\"",
];

const WILD: &[&str] = &[
    "git push -q",
    "git push -q origin",
    "git push -q origin {b}",
    "git push -qu origin HEAD",
    "git push -q origin HEAD:{b}",
    "git push -q origin {b}:refs/heads/{b}",
    "git push -q --force-with-lease",
    "git push -q --all",
    "git push -q origin :",
    "git push -qd origin {b}",
    "git push -q origin \"$(git branch --show-current)\"",
    "git push -q . HEAD:{b}",
    "git up",
    "git merge -q --no-edit {b}",
    "git merge -q --no-edit origin/{b}",
    "git merge -q --no-edit -",
    "git rebase -q {b}",
    "git rebase -q {b} {b}",
    "git rebase -q",
    "git pull -q --no-rebase --no-edit",
    "git pull -q --no-rebase --no-edit origin {b}",
    "git cherry-pick {b}",
    "git revert --no-edit HEAD",
    "git commit -q --amend --allow-empty -m z{n}",
    "git reset -q --soft HEAD~1",
    "git reset -q --keep origin/{b}",
    "git reset -q {b}",
    "git reset -q",
    "git branch -qf {b} {b}",
    "git branch -q -D {b}",
    "git branch -m feature/{n}-y",
    "git branch -q -u origin/{b}",
    "git checkout -qB {b}",
    "git checkout -qB {b} origin/{b}",
    "git checkout -qb feature/{n}-t origin/{b}",
    "git checkout -q origin/{b}",
    "git checkout -qf {b}",
    "git checkout -q {b} -- README.md",
    "git checkout -q README.md",
    "git restore -SW .",
    "git rm -qf README.md",
    "git stash pop -q",
    "git stash -q -- src",
    "git update-ref refs/heads/{b} HEAD",
    "git fetch -q origin {b}:{b}",
    "git config push.default upstream",
    "git worktree add -q ../w{n} {b} && cd ../w{n}",
    "git switch -q nowhere",
    "git -C ../other commit -q --allow-empty -m x",
    "git show HEAD:README.md > README.md",
    "cd nowhere",
    "false",
    "git reset -q $(git merge-base HEAD {b})",
    "git checkout -q $(git rev-parse {b})",
    "git rebase -q --update-refs -f v1.0.0",
    "git rebase -q --onto {b} {b}",
    "git merge -q --no-edit origin",
    "git merge -q --squash {b}",
    "git merge -q --no-commit {b}",
    "git merge --abort",
    "git cherry-pick -n {b}",
    "git diff -R | git apply",
    "git apply -R <(git diff HEAD)",
    "git mv -f src/app.py README.md",
    "git add -A && git rm -qf --ignore-unmatch notes.txt",
    "git add -A && git checkout -qf",
    "git restore -SW -s {b} README.md",
    "git checkout-index -af",
    "git read-tree --reset -u {b}",
    "git stash -qu",
    "git stash -qk",
    "git stash apply -q",
    "git stash -q --staged",
    "git commit -q -m x src",
    "git switch -qc {b}/x",
    "git switch -qC {b}",
    "git switch -qm {b}",
    "git switch -q --detach",
    "git branch -qM {b} {b}",
    "git branch -qC {b}",
    "git symbolic-ref HEAD refs/heads/{b}",
    "git fetch -q . HEAD:{b}",
    "git fetch -q origin {b} && git merge -q --no-edit FETCH_HEAD",
    "git pull -q --rebase origin {b}",
    "git pull -q --no-rebase --no-edit . {b}",
    "git push -q origin \"$(git rev-parse HEAD)\":{b}",
    "git push -q origin 'refs/heads/*'",
    "git config remote.origin.push HEAD:refs/heads/{b}",
    "git bisect start {b} v1.0.0",
    "git bisect reset",
    "git clone -q ../origin.git ../c{n} && cd ../c{n}",
    "cd src",
    "cd -",
    "test \"$(git branch --show-current)\" = {b}",
    "[[ $(git branch --show-current) =~ ^(main|dev) ]]",
    "git branch --show-current | grep -qx {b}",
    "git diff --quiet",
    "set -e",
    "return",
    "break",
    "exit",
];

pub fn line(rng: &mut Rng) -> (Kind, String) {
    let kind = pick(rng, &[Kind::Harmless, Kind::Telling, Kind::Wild, Kind::Wild]);
    let mut line = step(rng, kind);
    for _ in 0..rng.usize(0..4) {
        let next = step(rng, kind);
        line = match if kind == Kind::Telling { 0 } else { rng.u8(..12) } {
            0..=3 => format!("{line} && {next}"),
            4 => format!("{line}; {next}"),
            5 => format!("{line}\n{next}"),
            6 => format!("{line} || {next}"),
            7 => format!("if {line}; then {next}; else {}; fi", step(rng, kind)),
            8 => format!("for i in 1 2; do {line}; done; {next}"),
            9 => format!("while ! {{ {line}; }}; do {next}; break; done"),
            10 => format!("case $(git branch --show-current) in feature/*) {line};; *) {next};; esac"),
            _ => format!("( {line} ); {next}"),
        };
    }
    (kind, line)
}

fn step(rng: &mut Rng, kind: Kind) -> String {
    let pool: &[&str] = match (kind, rng.u8(..4)) {
        (Kind::Harmless, _) | (Kind::Wild, 0) => HARMLESS,
        (Kind::Telling, _) | (Kind::Wild, 1) => TELLING,
        (Kind::Wild, _) => WILD,
    };
    let mut text = pick(rng, pool).replace("{n}", &rng.u16(..).to_string());
    while text.contains("{b}") {
        let branch = pick(rng, &BRANCHES);
        let spelled = pick(rng, &["{}", "{}", "'{}'", "\"{}\"", "$(echo {})"]).replace("{}", branch);
        text = text.replacen("{b}", &spelled, 1);
    }
    disguised(rng, &text)
}

fn disguised(rng: &mut Rng, text: &str) -> String {
    let quoted = format!("'{}'", text.replace('\'', r"'\''"));
    match rng.u8(..16) {
        0 => format!("sh -c {quoted}"),
        1 => format!("eval {quoted}"),
        2 => format!("echo {quoted} | bash"),
        3 => format!("{{ f() {{ {text}; }}; f; }}"),
        4 => format!("out=$({text})"),
        5 => format!("{{ {text}; }} 2>&1 | cat"),
        6 => text.replacen("git ", "env A=1 nice \\git --no-pager ", 1),
        7 => format!("{{ g=git; {}; }}", text.replacen("git ", "$g -C . ", 1)),
        _ => text.to_owned(),
    }
}
