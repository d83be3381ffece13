//! Holds each step of a call to each rule.

use super::scene::{InForce, Scene};
use super::{Error, branches, commands, content, files, prior};
use crate::paths;
use crate::policy::Level;
use crate::policy::custom::{Base, Placed, Target};
use crate::rules::{Finding, RuleName};
use crate::trace::Action;

/// For each of `rules`, the first step that breaks it.
pub fn findings(scene: &Scene, rules: &[InForce]) -> Result<Vec<Finding>, Error> {
    let mut findings = Vec::new();
    for rule in rules.iter().filter(|rule| rule.placed.rule.level != Level::Off) {
        for step in 0..scene.steps().len() {
            if let Some(finding) = finding(scene, rule, step)? {
                findings.push(finding);
                break;
            }
        }
    }
    Ok(findings)
}

fn finding(scene: &Scene, in_force: &InForce, step: usize) -> Result<Option<Finding>, Error> {
    let Placed { rule, origin, base } = &in_force.placed;
    // A project's "test before committing" is not about a commit in some other repository.
    let is_local = in_force.is_nested || rule.after.is_some() && !paths::has_gap(&scene.steps()[step].folder);
    if is_local && matches!(base, Base::Folder(folder) if !scene.is_within(step, folder)) {
        return Ok(None);
    }
    let Some(mut fact) = offence(scene, &rule.target, base, step)? else { return Ok(None) };
    let mut advice = None;
    if let Some(prerequisite) = &rule.after {
        let Some(unmet) = prior::unmet(scene, prerequisite, base, step) else { return Ok(None) };
        (fact, advice) = (unmet.fact, Some(unmet.advice));
    }
    Ok(Some(Finding {
        step,
        rule: RuleName::Custom(rule.label()),
        level: rule.level,
        origin: origin.clone(),
        quote: Some(rule.message.clone()),
        fact,
        advice,
        instead: None,
    }))
}

/// What makes `step` one of the calls of `target`, as a sentence.
fn offence(scene: &Scene, target: &Target, base: &Base, step: usize) -> Result<Option<String>, Error> {
    Ok(match target {
        Target::Commands(patterns) => {
            commands::matching(scene, patterns, step).map(|pattern| format!("It runs `{pattern}`."))
        }
        Target::Tools(names) => {
            let Action::Tool(tool) = &scene.steps()[step].action else { return Ok(None) };
            // The client presents Monitor as Bash to some hooks, and it runs commands all the same.
            (names.contains(tool) || tool == "Monitor" && names.contains("Bash"))
                .then(|| format!("It uses the {tool} tool."))
        }
        Target::Files { paths, uses } => files::offence(scene, paths, uses, base, step)?,
        Target::Branches { names, uses, by } => branches::offence(scene, names, uses, by, base, step)?,
        Target::Content { texts, paths } => content::offence(scene, texts, paths, base, step)?,
    })
}
