//! Reads the quoting and expansions of one word from its source text.

use super::outline::{Fault, arithmetic, substitution_length};
use super::parse;
use crate::limits::{Exceeded, Limit};
use crate::shell::tree::{Index, Node, Operator, Parameter, Part, Side, Template, Unreadable};

/// What the text being read stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    None,
    Double,
    Heredoc,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The offsets of the word's own unquoted `{`, `,` and `}`.
    pub braces: Vec<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self { text, at: 0, depth, braces: Vec::new() }
    }

    /// Reads to the end of the text, or up to and over the unquoted `end`.
    pub fn read(&mut self, quoting: Quoting, end: Option<char>) -> Result<Template, Exceeded> {
        Limit::Nesting.admit(self.depth)?;
        let mut parts = Vec::new();
        let quoted = quoting != Quoting::None;
        loop {
            let rest = self.rest().as_bytes();
            let special = match quoting {
                Quoting::Heredoc => memchr::memchr3(b'\\', b'$', b'`', rest),
                Quoting::None | Quoting::Double => rest.iter().position(|byte| b"\\$`\"'{,}<>".contains(byte)),
            };
            let plain = special.unwrap_or(rest.len());
            if plain > 0 {
                push_text(&mut parts, &self.rest()[..plain], quoted);
                self.at += plain;
            }
            let start = self.at;
            match self.next() {
                None => break,
                found if found == end => break,
                Some('\\') => self.escape(&mut parts, quoting),
                Some('$') => self.dollar(&mut parts, quoting)?,
                Some('`') => parts.push(self.backticks(quoting)?),
                Some('\'') if !quoted => {
                    let text = self.rest().split('\'').next().unwrap_or_default();
                    push_text(&mut parts, text, true);
                    self.at = (self.at + text.len() + 1).min(self.text.len());
                }
                Some('"') => {
                    let inner = self.nested(Quoting::Double, '"')?.0;
                    if inner.is_empty() {
                        push_text(&mut parts, "", true);
                    }
                    parts.extend(inner);
                }
                Some('<' | '>') if !quoted && self.rest().starts_with('(') => {
                    parts.push(Part::Process(self.parenthesised(start)?));
                }
                Some(other) => {
                    if end.is_none() && !quoted && "{,}".contains(other) {
                        self.braces.push(start);
                    }
                    push_text(&mut parts, &self.text[start..self.at], quoted);
                }
            }
        }
        Ok(Template(parts))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    fn take(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, most: usize, wanted: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest().bytes().take(most).take_while(|byte| wanted(*byte)).count();
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn nested(&mut self, quoting: Quoting, end: char) -> Result<Template, Exceeded> {
        self.depth += 1;
        let inner = self.read(quoting, Some(end));
        self.depth -= 1;
        inner
    }

    fn escape(&mut self, parts: &mut Vec<Part>, quoting: Quoting) {
        let start = self.at;
        let keeps_backslash = match (self.next(), quoting) {
            (Some('\n'), _) => return,
            (Some('$' | '`' | '\\'), _) | (Some('"'), Quoting::Double) | (Some(_), Quoting::None) => false,
            (_, _) => true,
        };
        push_text(parts, &self.text[start - usize::from(keeps_backslash)..self.at], true);
    }

    fn dollar(&mut self, parts: &mut Vec<Part>, quoting: Quoting) -> Result<(), Exceeded> {
        let (start, quoted) = (self.at - 1, quoting != Quoting::None);
        if let Some(sum) = arithmetic(self.rest()) {
            self.at += sum.len() + "(())".len();
            parts.push(Part::Opaque {
                inner: Lexer::new(sum, self.depth + 1).read(Quoting::Heredoc, None)?,
                source: sum.into(),
            });
        } else if self.rest().starts_with('(') {
            let body = self.parenthesised(start)?;
            parts.push(Part::Substitution { body, source: self.text[start..self.at].into(), quoted });
        } else if self.take("{") {
            parts.push(self.braced(start, quoting)?);
        } else if !quoted && self.take("'") {
            let text = self.c_string();
            push_text(parts, &text, true);
        } else if quoted || !self.rest().starts_with('"') {
            match self.name(1) {
                "" => push_text(parts, "$", quoted),
                name => parts.push(parameter(name, None, None, quoted)),
            }
        }
        Ok(())
    }

    fn name(&mut self, most_digits: usize) -> &'a str {
        match self.rest().bytes().next() {
            Some(b'0'..=b'9') => self.take_while(most_digits, |byte| byte.is_ascii_digit()),
            Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => self.take_while(1, |_| true),
            Some(_) | None => self.take_while(usize::MAX, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
        }
    }

    /// Reads what follows `${`.
    fn braced(&mut self, start: usize, quoting: Quoting) -> Result<Part, Exceeded> {
        const OPERATORS: [(&str, Operator); 12] = [
            (":-", Operator::Default { assigns: false }),
            ("-", Operator::Default { assigns: false }),
            (":=", Operator::Default { assigns: true }),
            ("=", Operator::Default { assigns: true }),
            (":+", Operator::Alternative),
            ("+", Operator::Alternative),
            (":?", Operator::Require),
            ("?", Operator::Require),
            ("##", Operator::Trim { side: Side::Start, longest: true }),
            ("#", Operator::Trim { side: Side::Start, longest: false }),
            ("%%", Operator::Trim { side: Side::End, longest: true }),
            ("%", Operator::Trim { side: Side::End, longest: false }),
        ];
        let (name, quoted) = (self.name(usize::MAX), quoting != Quoting::None);
        let index = self.index();
        let operator = OPERATORS.into_iter().find(|(spelling, _)| self.take(spelling)).map(|(_, operator)| operator);
        let operator = operator.or_else(|| self.replacement());
        let operand_start = self.at;
        // A pattern's wildcards are live even inside double quotes.
        let is_plain = !quoted || matches!(operator, Some(Operator::Trim { .. } | Operator::Replace { .. }));
        let operand = self.nested(if is_plain { Quoting::None } else { Quoting::Double }, '}')?;
        Ok(match operator {
            Some(operator) if name != "!" => parameter(name, index, Some((operator, operand)), quoted),
            None if self.at == operand_start + 1 => parameter(name, index, None, quoted),
            Some(_) | None => Part::Opaque { inner: operand, source: self.text[start..self.at].into() },
        })
    }

    /// Reads the `/old/` or `//old/` of a parameter, unless `old` is a pattern.
    fn replacement(&mut self) -> Option<Operator> {
        let start = self.at;
        let (is_replacement, every) = (self.take("/"), self.take("/"));
        let mut old = String::new();
        loop {
            old.push_str(self.take_while(usize::MAX, |byte| byte.is_ascii_alphanumeric() || b"-_. ".contains(&byte)));
            if !self.take("\\/") {
                break;
            }
            old.push('/');
        }
        if is_replacement && !old.is_empty() && (self.take("/") || self.rest().starts_with('}')) {
            return Some(Operator::Replace { old, every });
        }
        self.at = start;
        None
    }

    fn index(&mut self) -> Option<Index> {
        let (inside, _) = self.rest().strip_prefix('[')?.split_once(']')?;
        let index = match inside {
            "@" => Index::Each,
            "*" => Index::Joined,
            number => Index::At(number.parse().ok()?),
        };
        self.at += inside.len() + 2;
        Some(index)
    }

    fn parenthesised(&mut self, start: usize) -> Result<Box<Node>, Exceeded> {
        let rest = &self.text[start..];
        let (body, length) = match substitution_length(rest, self.depth + 1) {
            Ok(length) => (parse(&rest[2..length - 1], self.depth + 1)?, length),
            Err(Fault::TooDeep) => return Err(Exceeded(Limit::Nesting)),
            Err(Fault::Open(opening)) => (Node::Unreadable(Unreadable::open(rest, opening)), rest.len()),
        };
        self.at = start + length;
        Ok(Box::new(body))
    }

    fn backticks(&mut self, quoting: Quoting) -> Result<Part, Exceeded> {
        let mut source = String::new();
        while let Some(next) = self.next().filter(|next| *next != '`') {
            let escapes = next == '\\'
                && self.rest().starts_with(|c| "$`\\".contains(c) || c == '"' && quoting == Quoting::Double);
            source.extend(if escapes { self.next() } else { Some(next) });
        }
        let body = Box::new(parse(&source, self.depth + 1)?);
        Ok(Part::Substitution { body, source: source.into(), quoted: quoting != Quoting::None })
    }

    /// Reads what follows `$'`.
    fn c_string(&mut self) -> String {
        let start = self.at;
        while let Some(next) = self.next() {
            match next {
                '\'' => return unescaped(&self.text[start..self.at - 1]),
                '\\' => drop(self.next()),
                _ => {}
            }
        }
        unescaped(&self.text[start..])
    }
}

/// `text` with C's backslash escapes worked out, as `$'…'`, `printf` and `echo -e` do.
pub fn unescaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        result.push_str(before);
        let numeric = |skip: usize, most: usize, radix: u32| {
            let digits = escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
            Some((char::from_u32(u32::from_str_radix(&escape[skip..skip + digits], radix).ok()?)?, skip + digits))
        };
        let meaning = match escape.chars().next() {
            Some('x') => numeric(1, 2, 16),
            Some('u') => numeric(1, 4, 16),
            Some('U') => numeric(1, 8, 16),
            Some('0'..='7') => numeric(0, 3, 8),
            Some(letter) => {
                "ntrabfve\\'\"?".find(letter).map(|at| (char::from(b"\n\t\r\x07\x08\x0c\x0b\x1b\\'\"?"[at]), 1))
            }
            None => None,
        };
        let (character, length) = meaning.unwrap_or(('\\', 0));
        result.push(character);
        rest = &escape[length..];
    }
    result + rest
}

fn parameter(name: &str, index: Option<Index>, operator: Option<(Operator, Template)>, quoted: bool) -> Part {
    let index = index.unwrap_or(match name {
        "@" => Index::Each,
        "*" => Index::Joined,
        _ => Index::At(0),
    });
    Part::Parameter(Box::new(Parameter { name: name.to_owned(), index, operator, quoted }))
}

fn push_text(parts: &mut Vec<Part>, more: &str, is_quoted: bool) {
    match parts.last_mut() {
        Some(Part::Text { text, quoted }) if *quoted == is_quoted => text.push_str(more),
        Some(_) | None => parts.push(Part::Text { text: more.to_owned(), quoted: is_quoted }),
    }
}
