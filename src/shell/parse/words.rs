//! Words, and the commands inside them.

use shuck_ast::{Span, StmtSeq, Word, WordPart, WordPartNode};
use shuck_parser::parser::Parser;

use super::{Lowering, parse};
use crate::limits::{Exceeded, Limit};
use crate::shell::braces;
use crate::shell::lexer::{Commands, Lexer, Quoting};
use crate::shell::tree::{Node, Template, Unreadable};

/// A word's text, with the substitutions that the parser has already found in it.
struct Inside<'a> {
    text: &'a str,
    /// The whole source, where `text` starts in it, and the parser's parts.
    parsed: Option<(&'a str, usize, &'a [WordPartNode])>,
}

impl Lowering<'_> {
    /// Words in a place where braces expand.
    pub(super) fn words<'w>(self, words: impl IntoIterator<Item = &'w Word>) -> Result<Vec<Template>, Exceeded> {
        let mut templates = Vec::new();
        for word in words {
            let (template, mut pending) = self.lex(&self.inside(word), Quoting::None)?;
            templates.extend(pending.is_empty().then_some(template));
            let (first, mut bytes) = (templates.len(), 0);
            while let Some(text) = pending.pop() {
                let (template, more) = self.lex(&Inside { text: &text, parsed: None }, Quoting::None)?;
                templates.extend(more.is_empty().then_some(template));
                bytes += more.iter().map(String::len).sum::<usize>();
                pending.extend(more);
                Limit::Expansion.admit(templates.len() - first + pending.len())?;
                Limit::Command.admit(bytes)?;
            }
        }
        Ok(templates)
    }

    pub(super) fn word(self, word: &Word) -> Result<Template, Exceeded> {
        let inside = self.inside(word);
        Lexer::new(inside.text, self.depth, &inside).read(Quoting::None, None)
    }

    pub(super) fn template(self, text: &str, quoting: Quoting) -> Result<Template, Exceeded> {
        Lexer::new(text, self.depth, &Inside { text, parsed: None }).read(quoting, None)
    }

    fn inside<'w>(self, word: &'w Word) -> Inside<'w>
    where
        Self: 'w,
    {
        Inside { text: self.text(word.span), parsed: Some((self.source, word.span.start.offset(), &word.parts)) }
    }

    /// The word, and the words that its first braces give, last first.
    fn lex(self, inside: &Inside<'_>, quoting: Quoting) -> Result<(Template, Vec<String>), Exceeded> {
        let mut lexer = Lexer::new(inside.text, self.depth, inside);
        let template = lexer.read(quoting, None)?;
        let mut variants = braces::expand_first(inside.text, &lexer.braces).unwrap_or_default();
        variants.reverse();
        Ok((template, variants))
    }
}

impl Commands for Inside<'_> {
    fn parenthesised(&self, at: usize, depth: usize) -> Result<(Node, usize), Exceeded> {
        Limit::Nesting.admit(depth)?;
        let rest = &self.text[at..];
        let fits = |span: Span| {
            let length = span.end.offset() - span.start.offset();
            rest.get(..length).filter(|whole| whole.len() > 2 && whole.ends_with(')')).map(|_| length)
        };
        if let Some((source, start, parts)) = self.parsed
            && let Some((body, span)) = substitution_at(parts, start + at)
            && let Some(length) = fits(span)
            // The parser gives an empty body for one that it cannot parse.
            && !body.is_empty()
        {
            return Ok((Lowering { source, depth }.sequence(body)?, length));
        }
        let plain_end = rest[2..].find([')', '(', '\'', '"', '`', '\\', '#', '<', '\n']).map(|end| end + 3);
        let length =
            plain_end.filter(|&end| rest[..end].ends_with(')') && !rest[..end].contains("case")).or_else(|| {
                let word = Parser::parse_word_string(&format!("${}", &rest[1..]));
                substitution_at(&word.parts, 0).and_then(|(_, span)| fits(span))
            });
        match length {
            Some(length) => Ok((parse(&rest[2..length - 1], depth)?, length)),
            None => Ok((
                Node::Unreadable(Unreadable { source: rest.into(), reason: "a `$(` is not closed".to_owned() }),
                rest.len(),
            )),
        }
    }

    fn script(&self, source: &str, depth: usize) -> Result<Node, Exceeded> {
        parse(source, depth)
    }
}

fn substitution_at(parts: &[WordPartNode], offset: usize) -> Option<(&StmtSeq, Span)> {
    let after = parts.partition_point(|part| part.span.start.offset() <= offset);
    let part = parts[..after].last()?;
    if let WordPart::DoubleQuoted { parts, .. } = &part.kind {
        return substitution_at(parts, offset);
    }
    let (WordPart::CommandSubstitution { body, .. } | WordPart::ProcessSubstitution { body, .. }) = &part.kind else {
        return None;
    };
    (part.span.start.offset() == offset).then_some((body, part.span))
}
