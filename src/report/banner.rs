//! The session banner: a box for the person, plain text for the model, and a line for a status bar.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::{BAD, CAUTION, FAINT, GOOD, HINT, STRONG, paint};
use crate::environment::PROGRAM;
use crate::overview::{Overview, RepositoryFacts, Standing};
use crate::text::{printable, shortened};

/// The model's text stays under 600 characters.
const LONGEST_CONTEXT: usize = 599;
const NARROWEST: usize = 24;
const LABEL_WIDTH: usize = 10;
const MOST_PROBLEMS: usize = 3;

/// The box, at most `width` columns wide.
pub fn boxed(overview: &Overview, width: usize) -> String {
    let rows = rows(overview);
    let title = format!("{PROGRAM} · {}", printable(&overview.name));
    let widest =
        rows.iter().map(|(_, _, text)| LABEL_WIDTH + text.width()).chain([title.width() + 2]).max().unwrap_or(0);
    let inner = widest.min(width.max(NARROWEST) - 4);
    let title = wrapped(&title, inner - 2).swap_remove(0);
    let edge = |text: &str| paint(FAINT, text);
    let mut lines = vec![format!(
        "{} {} {}",
        edge("╭─"),
        paint(STRONG, &title),
        edge(&format!("{}╮", "─".repeat(inner - 1 - title.width())))
    )];
    for (label, style, text) in rows {
        for (at, piece) in wrapped(&text, inner - LABEL_WIDTH).into_iter().enumerate() {
            let label = paint(FAINT, format_args!("{:LABEL_WIDTH$}", if at == 0 { label } else { "" }));
            let padding = " ".repeat((inner - LABEL_WIDTH).saturating_sub(piece.width()));
            lines.push(format!("{} {label}{}{padding} {}", edge("│"), paint(style, piece), edge("│")));
        }
    }
    lines.push(edge(&format!("╰{}╯", "─".repeat(inner + 2))));
    lines.join("\n")
}

/// The same facts for the model.
pub fn context(overview: &Overview) -> String {
    let short = |text: &str, most| shortened(&printable(text), most).into_owned();
    let mut sentences =
        vec![format!("{PROGRAM} guards {} with {}.", short(&overview.name, 40), counted(overview.rules))];
    if let Some(facts) = &overview.repository {
        sentences.push(format!("Branch: {} ({}).", short(&branch_name(facts), 80), standing(facts)));
        sentences.extend(facts.model.map(|model| format!("Model: {model}.")));
        sentences.push(format!("Protected, changed only by pull request: {}.", short(&facts.protected.join(", "), 90)));
        sentences.push(format!("Next: {}", short(&facts.next, 140)));
        sentences.extend(facts.wants_wrappers.then(|| format!("\nRun git and gh as `{PROGRAM} git|gh|commit`.")));
    }
    let notes = rows(overview).into_iter().filter(|(label, ..)| matches!(*label, "lowered" | "lifted" | "problem"));
    sentences.extend(notes.map(|(label, _, text)| format!("\n{label}: {}", short(&text, 120))));
    shortened(&sentences.join(" ").replace(" \n", "\n"), LONGEST_CONTEXT).into_owned()
}

/// One line for a status bar.
pub fn line(overview: &Overview) -> String {
    let mut parts = Vec::new();
    if let Some(facts) = &overview.repository {
        parts.push(paint(STRONG, shortened(&branch_name(facts), 40)));
        parts.push(paint(style_of(facts.standing), standing(facts)));
    }
    parts.push(counted(overview.rules));
    parts.extend(overview.overrides.iter().map(|(rule, _)| paint(CAUTION, format_args!("{} lifted", printable(rule)))));
    parts.extend((!overview.problems.is_empty()).then(|| paint(BAD, format_args!("see `{PROGRAM} banner`"))));
    parts.join(" · ")
}

fn rows(overview: &Overview) -> Vec<(&'static str, Style, String)> {
    let plain = Style::new();
    let mut rows = Vec::new();
    if let Some(facts) = &overview.repository {
        rows.push(("branch", style_of(facts.standing), format!("{} · {}", branch_name(facts), standing(facts))));
        rows.push(("model", plain, facts.model.map_or("none (base rules only)".to_owned(), |model| model.to_string())));
        rows.push((
            "protected",
            plain,
            if facts.protected.is_empty() {
                "none".to_owned()
            } else {
                shortened(&facts.protected.join(", "), 160).into_owned()
            },
        ));
    }
    rows.push(("rules", plain, format!("{} in force", overview.rules)));
    let lowered: Vec<String> = overview.lowered.iter().map(|(rule, level)| format!("{rule} to {level}")).collect();
    rows.extend((!lowered.is_empty()).then(|| ("lowered", CAUTION, lowered.join(", "))));
    let lifted =
        overview.overrides.iter().map(|(rule, left)| format!("{rule} for {} more min", left.as_secs().div_ceil(60)));
    rows.extend(lifted.map(|text| ("lifted", CAUTION, text)));
    rows.extend(
        overview
            .problems
            .iter()
            .take(MOST_PROBLEMS)
            .map(|problem| ("problem", BAD, shortened(problem, 200).into_owned())),
    );
    let unnamed = overview.problems.len().saturating_sub(MOST_PROBLEMS);
    rows.extend((unnamed > 0).then(|| ("problem", BAD, format!("{unnamed} more: see `{PROGRAM} scan`"))));
    rows.extend(overview.repository.iter().map(|facts| ("next", HINT, facts.next.clone())));
    rows.into_iter().map(|(label, style, text)| (label, style, printable(&text))).collect()
}

fn branch_name(facts: &RepositoryFacts) -> String {
    facts.branch.as_ref().map_or("HEAD".to_owned(), |branch| printable(branch.as_str()))
}

fn standing(facts: &RepositoryFacts) -> String {
    let (ahead, behind) = facts.ahead_behind;
    let distances = [(ahead, "ahead"), (behind, "behind")].into_iter().filter(|(count, _)| *count > 0);
    [facts.standing.to_string()]
        .into_iter()
        .chain(distances.map(|(count, way)| format!("{count} {way}")))
        .collect::<Vec<_>>()
        .join(", ")
}

fn style_of(standing: Standing) -> Style {
    if standing == Standing::Ready { GOOD } else { CAUTION }
}

fn counted(rules: usize) -> String {
    format!("{rules} rule{}", if rules == 1 { "" } else { "s" })
}

/// `text` in lines of at most `width` columns, broken at spaces where there are any.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for character in text.chars() {
        if line.width() + character.width().unwrap_or(0) > width {
            let cut = line.rfind(' ').filter(|_| character != ' ').map_or(line.len(), |space| space + 1);
            let rest = line.split_off(cut);
            lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
        }
        line.extend((character != ' ' || !line.is_empty()).then_some(character));
    }
    lines.push(line);
    lines
}
