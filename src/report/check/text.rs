//! Findings for people.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::audit::Side;
use crate::check::{Excerpt, Finding, Report, Standing};
use crate::report::style::{BAD, GOOD, paint};
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let renderer = Renderer::styled();
    let shown = report.findings.iter().map(|finding| renderer.render(&[group(finding)]) + "\n\n");
    shown.collect::<String>() + &paint(if report.is_clean() { GOOD } else { BAD }, super::summary(report))
}

fn group(finding: &Finding) -> Group<'_> {
    let level = match finding.standing {
        Standing::Error => Level::ERROR,
        Standing::Warning => Level::WARNING,
        Standing::Accepted(_) => Level::NOTE.with_name("accepted"),
    };
    let group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.code.name()));
    let group = match &finding.excerpt {
        Some(excerpt) => group.element(snippet(excerpt)),
        None => group.element(place(finding)),
    };
    let reason = if let Standing::Accepted(reason) = &finding.standing { Some(reason) } else { None };
    let notes = [
        ("witness", finding.witness.as_ref()),
        ("reason", reason),
        ("fix", finding.repair.as_ref()),
        ("if intended", finding.if_intended.as_ref()),
    ];
    group.elements(
        notes.into_iter().filter_map(|(name, text)| Some(Level::HELP.with_name(name).message(printable(text?)))),
    )
}

fn snippet(excerpt: &Excerpt) -> Snippet<'_, Annotation<'_>> {
    let label = (excerpt.side == Side::Before).then_some("as it was before");
    let marked = AnnotationKind::Primary.span(excerpt.marked.clone()).label(label);
    let lines = Snippet::source(&excerpt.text).line_start(excerpt.line).fold(false);
    lines.path(printable(&excerpt.path.to_string_lossy())).annotation(marked)
}

fn place(finding: &Finding) -> Origin<'_> {
    let file = Origin::path(printable(&finding.file.to_string_lossy()));
    // A finding about a whole file is put on its first line.
    if finding.line > 1 { file.line(finding.line) } else { file }
}
