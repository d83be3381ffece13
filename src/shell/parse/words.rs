//! Words.

use shuck_ast::Span;

use super::lexer::{Lexer, Quoting};
use super::{Lowering, braces};
use crate::limits::{Exceeded, Limit};
use crate::shell::tree::Template;

impl Lowering<'_> {
    /// Words in a place where braces expand.
    pub(super) fn words(self, spans: impl IntoIterator<Item = Span>) -> Result<Vec<Template>, Exceeded> {
        let mut templates = Vec::new();
        for span in spans {
            let first = templates.len();
            let (mut pending, mut bytes) = (self.add_word(self.text(span), &mut templates)?, 0);
            while let Some(text) = pending.pop() {
                let more = self.add_word(&text, &mut templates)?;
                bytes += more.iter().map(String::len).sum::<usize>();
                pending.extend(more);
                Limit::Expansion.admit(templates.len() - first + pending.len())?;
                Limit::Command.admit(bytes)?;
            }
        }
        Ok(templates)
    }

    pub(super) fn word(self, span: Span) -> Result<Template, Exceeded> {
        self.template(self.text(span), Quoting::None)
    }

    pub(super) fn template(self, text: &str, quoting: Quoting) -> Result<Template, Exceeded> {
        Lexer::new(text, self.depth).read(quoting, None)
    }

    /// Adds the word `text`, or else gives the words that its first braces make of it, last first.
    fn add_word(self, text: &str, templates: &mut Vec<Template>) -> Result<Vec<String>, Exceeded> {
        let mut lexer = Lexer::new(text, self.depth);
        let template = lexer.read(Quoting::None, None)?;
        let mut variants = braces::expand_first(text, &lexer.braces)?.unwrap_or_default();
        templates.extend(variants.is_empty().then_some(template));
        variants.reverse();
        Ok(variants)
    }
}
