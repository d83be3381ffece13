//! Seeded properties of the comparison of permission rules.

use std::path::Path;

use fastrand::Rng;
use gitflow_hooks::pattern::{Anchors, Call, Effect, Gap, RuleList};

use crate::support::seeded::pick;

const WORDS: [&str; 7] = ["git", "push", "-f", "*", "*", "p*", "sudo"];
const SEGMENTS: [&str; 8] = ["a", "b", "*", "**", "*.k", "a*", "?", "[a-b]"];

fn several(rng: &mut Rng, from: &[&str], separator: &str) -> String {
    (0..rng.usize(1..4)).map(|_| pick(rng, from)).collect::<Vec<_>>().join(separator)
}

fn rule(rng: &mut Rng, on_paths: bool) -> String {
    if on_paths {
        let (tool, start) = (pick(rng, &["Read", "Read", "Edit"]), pick(rng, &["", "", "./", "/", "~/", "//", "!"]));
        format!("{tool}({start}{})", several(rng, &SEGMENTS, "/"))
    } else {
        format!("Bash({}{})", several(rng, &WORDS, " "), pick(rng, &["", " *", ":*", "*"]))
    }
}

fn call(rng: &mut Rng, on_paths: bool) -> Call {
    if on_paths {
        let path =
            format!("{}/{}", pick(rng, &["/h/p", "/h/p", "/h", ""]), several(rng, &["a", "b", "ab", "x.k"], "/"));
        // Below a folder, since `a/**` is not taken to be about `a` itself.
        Call::file("Read", &Path::new(&path).join("f"))
    } else {
        Call::command(&several(rng, &["git", "push", "-f", "pull"], " "))
    }
}

/// Calls `check` with a generator, whether the rules are about paths, and two lists that share some rules.
fn for_each_change(mut check: impl FnMut(&mut Rng, bool, &RuleList, &RuleList)) {
    let anchors = Anchors::new(Path::new("/h"), Path::new("/h/p"), Path::new("/h/p"));
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let (on_paths, effect) = (rng.bool(), if seed % 4 == 0 { Effect::Allow } else { Effect::Stop });
        let before: Vec<String> = (0..rng.usize(1..4)).map(|_| rule(&mut rng, on_paths)).collect();
        let mut after: Vec<String> = before.iter().filter(|_| rng.bool()).cloned().collect();
        after.extend((0..rng.usize(0..5)).map(|_| rule(&mut rng, on_paths)));
        check(&mut rng, on_paths, &RuleList::new(effect, before, &anchors), &RuleList::new(effect, after, &anchors));
    }
}

#[test]
fn every_witness_separates_the_two_lists() {
    let mut witnesses = 0;
    for_each_change(|_, _, before, after| {
        for (_, gap) in before.gaps(&[after]) {
            let Gap::Witness(call) = gap else { panic!("unproven: {before:?} {after:?}") };
            assert!(
                before.matching(&call).is_some() && after.matching(&call).is_none(),
                "{call}: {before:?} {after:?}"
            );
            witnesses += 1;
        }
    });
    assert!(witnesses > 500, "{witnesses}");
}

#[test]
fn without_a_witness_no_call_escapes() {
    let mut matched = 0;
    for_each_change(|rng, on_paths, before, after| {
        if before.gaps(&[after]).is_empty() {
            for call in (0..40).map(|_| call(rng, on_paths)).filter(|call| before.matching(call).is_some()) {
                assert!(after.matching(&call).is_some(), "{call}: {before:?} {after:?}");
                matched += 1;
            }
        }
    });
    assert!(matched > 500, "{matched}");
}
