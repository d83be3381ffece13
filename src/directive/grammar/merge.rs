//! Joins the targets of one clause, so that a list in a sentence is one rule.

use crate::policy::custom::{Target, TextPattern};

/// `targets`, with those of one kind joined.
pub fn merged(targets: &[Target]) -> Vec<Target> {
    let mut merged: Vec<Target> = Vec::new();
    for target in targets {
        if !merged.iter_mut().any(|earlier| absorb(earlier, target)) {
            merged.push(target.clone());
        }
    }
    merged
}

/// Adds `other` to `target` if they differ in one list only.
fn absorb(target: &mut Target, other: &Target) -> bool {
    fn add<T: Clone + PartialEq>(list: &mut Vec<T>, more: &[T]) -> bool {
        let new: Vec<T> = more.iter().filter(|item| !list.contains(item)).cloned().collect();
        list.extend(new);
        true
    }
    match (target, other) {
        (Target::Commands(one), Target::Commands(other)) if one.except == other.except => add(&mut one.any, &other.any),
        (Target::Tools(one), Target::Tools(other)) if one.except == other.except => add(&mut one.any, &other.any),
        (Target::Files { paths, uses }, Target::Files { paths: other, uses: more }) if paths == other => {
            add(uses, more);
            uses.sort();
            true
        }
        (Target::Files { paths, uses }, Target::Files { paths: other, uses: more }) => {
            uses == more
                && paths.within == other.within
                && paths.except == other.except
                && add(&mut paths.any, &other.any)
        }
        (Target::Branches { names, uses, by }, Target::Branches { names: other, uses: more, by: other_by })
            if by == other_by =>
        {
            names == other && add(uses, more)
                || uses == more && names.except == other.except && add(&mut names.any, &other.any)
        }
        (Target::Content { texts, paths }, Target::Content { texts: more, paths: other }) => {
            let is_added = paths == other && texts.code_only == more.code_only && add(&mut texts.any, &more.any);
            // The order of the exact form, so that a rule equals its own script.
            texts
                .any
                .sort_by_key(|text| (matches!(text, TextPattern::Import(_)), matches!(text, TextPattern::Regex(_))));
            is_added
        }
        _ => false,
    }
}
