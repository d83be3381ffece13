//! Simple commands, with their assignments and redirections.

use std::borrow::Cow;

use shuck_ast::{AssignmentValue, BuiltinCommand, DeclClause, DeclOperand, RedirectKind, SimpleCommand, Word};

use super::Lowering;
use super::lexer::Quoting;
use super::outline::Heredoc;
use crate::limits::Exceeded;
use crate::shell::tree::{Assignment, Redirect, Simple, Template, Value};
use crate::shell::word::shown_command;

impl<'a> Lowering<'a> {
    pub(super) fn simple(self, command: &SimpleCommand) -> Result<Simple, Exceeded> {
        let words = [&command.name]
            .into_iter()
            .chain(&command.args)
            .map(|word| word.span)
            .filter(|span| !self.text(*span).is_empty());
        let assigned = command.assignments.iter().map(|assignment| self.text(assignment.span));
        Ok(Simple {
            source: shown_command(assigned.chain(words.clone().map(|span| self.text(span)))).into(),
            assignments: self.assignments(&command.assignments)?,
            words: self.words(words)?,
            ..Simple::default()
        })
    }

    pub(super) fn builtin(self, builtin: &BuiltinCommand) -> Result<Simple, Exceeded> {
        let (name, first, rest, assignments) = match builtin {
            BuiltinCommand::Break(it) => ("break", &it.depth, &it.extra_args, &it.assignments),
            BuiltinCommand::Continue(it) => ("continue", &it.depth, &it.extra_args, &it.assignments),
            BuiltinCommand::Return(it) => ("return", &it.code, &it.extra_args, &it.assignments),
            BuiltinCommand::Exit(it) => ("exit", &it.code, &it.extra_args, &it.assignments),
        };
        let words = [Template::literal(name)]
            .into_iter()
            .chain(self.words(first.iter().chain(rest).map(|word| word.span))?)
            .collect();
        Ok(Simple { assignments: self.assignments(assignments)?, words, source: name.into(), ..Simple::default() })
    }

    pub(super) fn declaration(self, clause: &DeclClause) -> Result<Simple, Exceeded> {
        let name = clause.variant.as_str();
        let mut simple =
            Simple { assignments: self.assignments(&clause.assignments)?, source: name.into(), ..Simple::default() };
        simple.words.push(Template::literal(name));
        for operand in &clause.operands {
            match operand {
                DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => simple.words.extend(self.words([word.span])?),
                DeclOperand::Name(variable) => simple.words.push(Template::literal(variable.name.as_str())),
                DeclOperand::Assignment(assignment) => simple.declared.push(self.assignment(assignment)?),
            }
        }
        Ok(simple)
    }

    pub(super) fn with_redirects(
        self,
        mut simple: Simple,
        redirects: &[shuck_ast::Redirect],
    ) -> Result<Simple, Exceeded> {
        simple.redirects = self.redirects(redirects)?;
        let files = redirects.iter().filter_map(|redirect| {
            let operator = match redirect.kind {
                RedirectKind::Output | RedirectKind::Clobber | RedirectKind::OutputBoth => ">",
                RedirectKind::Append => ">>",
                RedirectKind::Input => "<",
                RedirectKind::ReadWrite => "<>",
                RedirectKind::HereDoc
                | RedirectKind::HereDocStrip
                | RedirectKind::HereString
                | RedirectKind::DupOutput
                | RedirectKind::DupInput => return None,
            };
            let path = self.text(redirect.word_target().filter(|word| self.heredoc(word).is_none())?.span);
            (path != "/dev/null").then(|| format!(" {operator} {}", shown_command([path])))
        });
        let files: String = files.collect();
        if !files.is_empty() {
            simple.source = format!("{}{files}", simple.source).trim_start().into();
        }
        Ok(simple)
    }

    pub(super) fn redirects(self, redirects: &[shuck_ast::Redirect]) -> Result<Vec<Redirect>, Exceeded> {
        redirects.iter().filter_map(|redirect| self.redirect(redirect).transpose()).collect()
    }

    fn redirect(self, redirect: &shuck_ast::Redirect) -> Result<Option<Redirect>, Exceeded> {
        let is = |descriptor| redirect.fd.is_none_or(|fd| fd == descriptor) && redirect.fd_var.is_none();
        let (is_stdin, is_stdout) = (is(0), is(1));
        // The outline has no heredocs, so the parser finds none.
        let Some(word) = redirect.word_target() else { return Ok(None) };
        if let Some(Heredoc { body, expands, strips_tabs, .. }) = self.heredoc(word) {
            let mut body = Cow::Borrowed(&self.source[body.clone()]);
            if *strips_tabs {
                body = body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect();
            }
            let text = if *expands { self.template(&body, Quoting::Heredoc)? } else { Template::literal(body) };
            return Ok(Some(Redirect::Text { text, is_stdin }));
        }
        let is_descriptor = self.text(word.span).bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let write = |appends| Ok(Some(Redirect::Write { path: self.word(word.span)?, appends, is_stdout }));
        match redirect.kind {
            RedirectKind::DupOutput if is_descriptor => Ok(is_stdout.then_some(Redirect::Silence)),
            RedirectKind::DupInput if is_descriptor => Ok(None),
            RedirectKind::Output | RedirectKind::Clobber | RedirectKind::OutputBoth | RedirectKind::DupOutput => {
                write(false)
            }
            RedirectKind::Append => write(true),
            RedirectKind::ReadWrite => {
                Ok(Some(Redirect::Write { path: self.word(word.span)?, appends: true, is_stdout: false }))
            }
            RedirectKind::Input | RedirectKind::DupInput => {
                Ok(Some(Redirect::Read { path: self.word(word.span)?, is_stdin }))
            }
            RedirectKind::HereString | RedirectKind::HereDoc | RedirectKind::HereDocStrip => {
                let mut text = self.word(word.span)?;
                text.0.extend(Template::literal("\n").0);
                Ok(Some(Redirect::Text { text, is_stdin }))
            }
        }
    }

    /// The heredoc whose delimiter `word` is.
    fn heredoc(self, word: &Word) -> Option<&'a Heredoc> {
        let (heredocs, at) = (&self.outline.heredocs, self.outline.in_source(word.span.start.offset()));
        heredocs.binary_search_by_key(&at, |heredoc| heredoc.at).ok().map(|found| &heredocs[found])
    }

    fn assignments(self, assignments: &[shuck_ast::Assignment]) -> Result<Vec<Assignment>, Exceeded> {
        assignments.iter().map(|assignment| self.assignment(assignment)).collect()
    }

    fn assignment(self, assignment: &shuck_ast::Assignment) -> Result<Assignment, Exceeded> {
        let written = self.text(assignment.span);
        let value = match &assignment.value {
            // One element changes, so the variable as a whole is no longer known.
            _ if assignment.target.subscript.is_some() => {
                Value::Scalar(Template::opaque(self.template(written, Quoting::None)?, written))
            }
            AssignmentValue::Scalar(_) => {
                Value::Scalar(self.template(written.split_once('=').unwrap_or_default().1, Quoting::None)?)
            }
            AssignmentValue::Compound(array) => {
                Value::Array(self.words(array.elements.iter().map(|element| element.value().word.span))?)
            }
        };
        Ok(Assignment { name: assignment.target.name.as_str().to_owned(), value, appends: assignment.append })
    }
}
