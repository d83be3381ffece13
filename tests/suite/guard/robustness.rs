//! Seeded random input: whatever comes, there is an answer and no panic.

use fastrand::Rng;
use gitflow_hooks::environment::Environment;
use gitflow_hooks::guard::Guard;
use gitflow_hooks::hook::Payload;
use gitflow_hooks::policy::Level;
use gitflow_hooks::report::refusal;
use gitflow_hooks::rules::Reach;
use serde_json::json;

use crate::support::Sandbox;
use crate::support::seeded::{pick, rounds};

const SHELL: &str = "( ) (( )) { } $( ${ ` ' \" \\ ; ;; & && | || < > << <<- <<< >& <( [[ ]] ! # $ $' é \u{100001} \0 \r \n * ? [ ] ~ , .. = \
    := %% a a= $a $@ $1 E if then else fi for in do done while case esac f() function coproc time eval sh -c cd git push read printf \
    %s set -e -- shift local trap alias xargs -I env -S find -exec test source echo gh api";
const GIT: &str = "-C -c --git-dir= --git-dir -- - --no- -f -d -D -m -M -b -B -u -x -é --force-w --é= --track=é --hard --all --stdin @ @{-1} \
    @{u} é@{U} İ@{u} HEAD HEAD~ : :: + +: * refs/ refs/heads/* refs/tags/ main origin origin/ origin/main . .. src tag alias.x=!x alias.y=y \
    $a \"\" é add remove foreach run start set core.hooksPath drop finish";
const SUBCOMMANDS: &str = "commit push pull fetch merge rebase reset checkout switch restore branch tag stash worktree submodule update-ref \
    symbolic-ref config remote clone init rev-parse diff show bisect subtree flow clean rm gc x y";

fn soup(rng: &mut Rng, pieces: &str, separators: &[&str]) -> String {
    let pieces: Vec<&str> = pieces.split(' ').collect();
    (0..rng.usize(1..14)).flat_map(|_| [pick(rng, &pieces), pick(rng, separators)]).collect()
}

fn judge_each(usual_rounds: u64, command: impl Fn(&mut Rng) -> String) {
    let sandbox = Sandbox::with_repositories();
    let project = sandbox.path("project");
    let guard = Guard::new(&Environment::new(sandbox.vars(), project.clone()), &project, Reach::Managed);
    for (seed, mut rng) in rounds(usual_rounds) {
        // Whatever the rest makes of itself, the first line runs.
        let command = format!("git push -f\n{}", command(&mut rng));
        let judged = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            guard.tool("Bash", &json!({ "command": command })).map(|verdict| (verdict.level(), refusal::text(&verdict)))
        }));
        match judged.unwrap_or_else(|_| panic!("seed {seed}: {command:?}")) {
            Ok((level, _)) => assert_eq!(level, Level::Deny, "seed {seed}: {command:?}"),
            Err(error) => assert!(error.to_string().contains("past the limit"), "seed {seed}: {command:?}: {error}"),
        }
    }
}

#[test]
fn any_shell_gets_an_answer() {
    judge_each(3000, |rng| soup(rng, SHELL, &["", " ", " ", "\n"]));
}

#[test]
fn any_git_arguments_get_an_answer() {
    let subcommands: Vec<&str> = SUBCOMMANDS.split(' ').collect();
    judge_each(1000, |rng| {
        let globals = if rng.u8(..4) == 0 {
            soup(rng, "-C -c --git-dir . .. $a alias.x=!x alias.y=y é", &[" "])
        } else {
            String::new()
        };
        format!("set -f; git {globals}{} {}", pick(rng, &subcommands), soup(rng, GIT, &[" ", " ", " ", ""]))
    });
}

#[test]
fn a_damaged_payload_is_read_or_refused() {
    let whole = include_bytes!("../../payloads/post-bash-background.json");
    let mut outcomes = [0, 0];
    for (_, mut rng) in rounds(3000) {
        let mut bytes = whole.to_vec();
        let at = rng.usize(..bytes.len());
        match rng.u8(..3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = rng.u8(..),
            _ => drop(bytes.splice(
                at..at,
                pick(&mut rng, &["[", "{\"a\":", "\\ud800", "null", "\""]).repeat(rng.usize(1..500)).bytes(),
            )),
        }
        let read = Payload::parse(&bytes).map(|payload| payload.is_background());
        assert!(
            read.is_err() || serde_json::from_str::<serde::de::IgnoredAny>(&String::from_utf8_lossy(&bytes)).is_ok()
        );
        outcomes[usize::from(read.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 0));
}
