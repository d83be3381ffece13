//! Whether one set of rules still stops what another rule stopped.

use std::path::Path;

use super::{CommandPattern, CustomRule, Located, Name, PathPattern, PathSet, Prerequisite, Selection, Target};
use crate::policy::Level;

/// A pattern that can tell when it matches all that another does. In doubt, it does not.
trait Covers {
    fn covers(&self, other: &Self) -> bool;
}

impl CustomRule {
    /// Whether `rules` stop everything that this rule stops, at least as strictly.
    pub fn is_kept_by(&self, rules: &[&Self]) -> bool {
        if self.level == Level::Off {
            return true;
        }
        let as_strict = rules.iter().filter(|rule| rule.level >= self.level && rule.asks_as_much_as(self));
        let targets: Vec<&Target> = as_strict.map(|rule| &rule.target).collect();
        targets.contains(&&self.target)
            || parts(&self.target).iter().all(|part| targets.iter().any(|target| target_covers(target, part)))
    }

    fn asks_as_much_as(&self, earlier: &Self) -> bool {
        match (&self.after, &earlier.after) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(now), Some(Prerequisite { run, tool, read, fresh })) => {
                covers_all(run, &now.run)
                    && covers_all(tool, &now.tool)
                    && covers_all(read, &now.read)
                    && now.fresh >= *fresh
            }
        }
    }
}

/// `target` as targets of one pattern and one use each, since a rule may have been split in two.
fn parts(target: &Target) -> Vec<Target> {
    fn each<T: Clone>(selection: &Selection<T>) -> impl Iterator<Item = Selection<T>> {
        selection.any.iter().map(|one| Selection { any: vec![one.clone()], except: selection.except.clone() })
    }
    let each_path = |paths: &PathSet| {
        let one = |any: &[PathPattern]| PathSet { any: any.to_vec(), ..paths.clone() };
        if paths.any.is_empty() { vec![paths.clone()] } else { paths.any.chunks(1).map(one).collect() }
    };
    let mut parts = Vec::new();
    match target {
        Target::Commands(commands) => parts.extend(each(commands).map(Target::Commands)),
        Target::Tools(tools) => parts.extend(each(tools).map(Target::Tools)),
        Target::Files { paths, uses } => {
            for used in uses {
                parts.extend(each_path(paths).into_iter().map(|paths| Target::Files { paths, uses: vec![*used] }));
            }
        }
        Target::Branches { names, uses, by } => {
            for used in uses {
                parts.extend(each(names).map(|names| Target::Branches { names, uses: vec![*used], by: by.clone() }));
            }
        }
        Target::Content { texts, paths } => {
            for text in &texts.any {
                let texts = super::Texts { any: vec![text.clone()], code_only: texts.code_only };
                parts.extend(each_path(paths).into_iter().map(|paths| Target::Content { texts: texts.clone(), paths }));
            }
        }
    }
    parts
}

fn target_covers(wide: &Target, narrow: &Target) -> bool {
    fn holds<T: PartialEq>(wide: &[T], narrow: &[T]) -> bool {
        narrow.iter().all(|item| wide.contains(item))
    }
    match (wide, narrow) {
        (Target::Commands(wide), Target::Commands(narrow)) => wide.covers(narrow),
        (Target::Tools(wide), Target::Tools(narrow)) => wide.covers(narrow),
        (Target::Files { paths, uses }, Target::Files { paths: narrow, uses: used }) => {
            holds(uses, used) && paths.covers(narrow)
        }
        (Target::Branches { names, uses, by }, Target::Branches { names: narrow, uses: used, by: narrow_by }) => {
            holds(uses, used) && names.covers(narrow) && limits_no_more(by, narrow_by)
        }
        (Target::Content { texts, paths }, Target::Content { texts: banned, paths: narrow }) => {
            holds(&texts.any, &banned.any) && texts.code_only <= banned.code_only && paths.covers(narrow)
        }
        (
            Target::Commands(_)
            | Target::Tools(_)
            | Target::Files { .. }
            | Target::Branches { .. }
            | Target::Content { .. },
            _,
        ) => false,
    }
}

fn covers_all<T: Covers>(wide: &[T], narrow: &[T]) -> bool {
    narrow.iter().all(|pattern| wide.iter().any(|other| other.covers(pattern)))
}

/// For lists in which being empty means no limit.
fn limits_no_more<T: Covers>(wide: &[T], narrow: &[T]) -> bool {
    wide.is_empty() || !narrow.is_empty() && covers_all(wide, narrow)
}

impl<T: Covers> Covers for Selection<T> {
    fn covers(&self, other: &Self) -> bool {
        covers_all(&self.any, &other.any) && covers_all(&other.except, &self.except)
    }
}

impl Covers for PathSet {
    fn covers(&self, other: &Self) -> bool {
        // An exception elsewhere takes nothing from one named file.
        let is_beside = |exception: &PathPattern| {
            let is_one_file =
                |path: &PathPattern| !path.as_str().contains(['*', '?', '[']) && !path.as_str().ends_with('/');
            !other.any.is_empty()
                && is_one_file(exception)
                && other.any.iter().all(|path| is_one_file(path) && !path.covers(exception) && !exception.covers(path))
        };
        let is_old = |exception: &PathPattern| other.except.iter().any(|old| old.covers(exception));
        limits_no_more(&self.any, &other.any)
            && limits_no_more(&self.within, &other.within)
            && self.except.iter().all(|exception| is_old(exception) || is_beside(exception))
    }
}

impl Covers for Name {
    fn covers(&self, other: &Self) -> bool {
        self == other || !self.as_str().contains(['?', '[']) && self.matches(other.as_str())
    }
}

impl Covers for CommandPattern {
    fn covers(&self, other: &Self) -> bool {
        self == other || self.feeder().is_none() && self.matches(&other.example())
    }
}

impl Covers for PathPattern {
    fn covers(&self, other: &Self) -> bool {
        // The other's wildcards stand for themselves here, so only a wildcard of ours can match them.
        let glob = other.as_str().trim_start_matches("./").replace("**", "*/*");
        let path = if glob.ends_with('/') { glob + "*" } else { glob };
        let is_inside = !path.starts_with(['/', '~']) && !path.starts_with("../");
        let matches = |path: &str| self.matches(&Located::inside(Path::new(path)));
        self == other || is_inside && matches(&path) && (!other.is_floating() || matches(&format!("*/*/{path}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_kept(before: &str, after: &str) -> bool {
        let rule =
            |keys: &str| toml::from_str::<CustomRule>(&format!("message = ''\n{}", keys.replace("; ", "\n"))).unwrap();
        let after: Vec<_> = after.split(" + ").map(rule).collect();
        rule(before).is_kept_by(&after.iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_rule_is_kept_by_a_respelling_a_split_or_a_wider_rule() {
        for (before, after) in [
            ("run = ['rm -rf']", "run = ['rm -f -r']"),
            ("run = ['npm publish', 'sudo']", "run = ['sudo'] + run = ['npm']"),
            ("run = ['a']; level = 'ask'", "run = ['a']"),
            ("paths = ['src/gen/a.ts']", "paths = ['src/']; on = ['read', 'write']"),
            ("paths = ['.env']", "paths = ['.env*']; except = ['.env.example']"),
            ("branches = ['release/1']; on = ['push']", "branches = ['release/*']"),
            ("run = ['a']; after.run = ['b', 'c']", "run = ['a']; after.run = ['b']"),
            ("text = ['a']; paths = ['src/']", "text = ['a']"),
        ] {
            assert!(is_kept(before, after), "{before} by {after}");
        }
    }

    #[test]
    fn a_rule_is_not_kept_by_a_narrower_or_softer_one() {
        for (before, after) in [
            ("run = ['rm -r']", "run = ['rm -rf']"),
            ("run = ['a']", "run = ['a']; level = 'warn'"),
            ("run = ['a']", "run = ['a']; except = ['a b']"),
            ("run = ['a']", "run = ['a']; after.run = ['b']"),
            ("run = ['a']; after = { run = ['b'], fresh = true }", "run = ['a']; after.run = ['b']"),
            ("paths = ['.env']", "paths = ['./.env']"),
            ("paths = ['src/']", "paths = ['src/*.ts']"),
            ("paths = ['.env*']", "paths = ['.env*']; except = ['.env.local']"),
            ("paths = ['a']", "paths = ['a']; on = ['delete']"),
            ("text = ['a']", "text = ['a']; paths = ['src/']"),
            ("tool = ['mcp__*']", "tool = ['mcp__a__*']"),
        ] {
            assert!(!is_kept(before, after), "{before} by {after}");
        }
    }
}
