//! A passage as words, literals and punctuation.

use super::vocabulary::{self, Class, Phrase, WordId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A code span, or text in quotes.
    Literal,
    Comma,
    Colon,
    /// A semicolon, dash or arrow.
    Break,
    /// The end of a sentence.
    Stop,
    Open,
    Close,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'a str,
    /// Where it starts in the passage, quotes included.
    pub start: usize,
    pub word: Option<WordId>,
    /// The phrases of the vocabulary that may start here.
    pub phrases: &'static [Phrase],
}

impl<'a> Token<'a> {
    fn new(kind: Kind, text: &'a str, start: usize) -> Self {
        let word = matches!(kind, Kind::Word | Kind::Literal).then(|| WordId::of(text)).flatten();
        Self { kind, text, start, word, phrases: word.map_or(&[], WordId::phrases) }
    }
}

/// First halves of words such as "force-push", which are the same with a space.
const LOOSE_PREFIXES: [&str; 9] = ["auto", "force", "hard", "read", "off", "hand", "hands", "cherry", "squash"];
const ABBREVIATIONS: [&str; 4] = ["e.g.", "i.e.", "etc.", "vs."];

struct Lexer<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

/// The tokens of `text`, in which code spans stand in backticks and quotes are straight.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { text, tokens: Vec::with_capacity(text.len() / 4) };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let after = at + c.len_utf8();
        at = match c {
            '`' | '"' | '\'' => lexer.literal(at, c).unwrap_or(after),
            '(' => lexer.push(Kind::Open, at, after),
            '—' | '–' | '→' | '⇒' => lexer.push(Kind::Break, at, after),
            '\n' if lexer.starts_sentence(after) => lexer.push(Kind::Stop, at, after),
            _ if c.is_whitespace() => after,
            _ if is_symbol(c) && vocabulary::starting_with(&text[at..after]).is_empty() => after,
            _ if is_symbol(c) => lexer.push(Kind::Word, at, after),
            _ => lexer.chunk(at),
        };
    }
    lexer.tokens
}

/// Emoji and their like.
fn is_symbol(c: char) -> bool {
    !c.is_ascii() && !c.is_alphanumeric()
}

impl Lexer<'_> {
    /// Adds a token and gives its end.
    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        let text = &self.text[start..end];
        self.tokens.push(Token::new(kind, text, start));
        end
    }

    fn literal(&mut self, start: usize, quote: char) -> Option<usize> {
        let rest = &self.text[start + 1..];
        let length = rest.find(quote)?;
        // An apostrophe, as in "`npm`'s", opens nothing.
        let is_apostrophe = quote == '\''
            && (self.text[..start].ends_with(['`', '"']) || rest[length + 1..].starts_with(char::is_alphanumeric));
        if is_apostrophe {
            return None;
        }
        let text = rest[..length].trim();
        let text = if quote == '`' { text } else { text.trim_matches('`').trim_end_matches(',') };
        self.tokens.push(Token::new(Kind::Literal, text, start));
        // The "s" of "`TODO`s" is no word.
        let after = &rest[length + 1..];
        let is_plural = after.strip_prefix('s').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        Some(start + length + 2 + usize::from(is_plural))
    }

    /// Whether the line at `start` is a sentence of its own, though the line before has no full stop.
    fn starts_sentence(&self, start: usize) -> bool {
        let word = self.text[start..].split([' ', '\n']).next().unwrap_or_default();
        let is_any =
            |phrases: &[Phrase], classes: &[Class]| phrases.iter().any(|phrase| classes.contains(&phrase.class));
        let openings = [Class::Never, Class::No, Class::Always, Class::Avoid, Class::Use, Class::Run, Class::Only];
        let is_unfinished = self.tokens.last().is_some_and(|last| {
            last.kind == Kind::Word && is_any(last.phrases, &[Class::Subject, Class::Always, Class::And, Class::Or])
        });
        let ends_in_name = self.tokens.last().is_some_and(|last| {
            last.kind == Kind::Literal || is_any(last.phrases, &[Class::Files, Class::FolderNoun, Class::Branch])
        });
        let is_capitalised = word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        word.starts_with(is_symbol)
            || is_capitalised && ends_in_name
            || word.starts_with(char::is_uppercase)
                && is_any(vocabulary::starting_with(word), &openings)
                && !is_unfinished
    }

    /// Takes the text up to the next space as a word with the punctuation that follows it.
    fn chunk(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let chunk = rest.split(|c: char| c.is_whitespace() || c == '`' || is_symbol(c)).next().unwrap_or(rest);
        let end = start + chunk.len();
        if matches!(chunk, "-" | "--" | "->" | "=>" | "=") {
            return self.push(Kind::Break, start, end);
        }
        let mut word = chunk;
        // A dot after a space is the folder, as in `git add .`.
        let is_whole = |word: &str| {
            word == "." && self.text[..start].ends_with("add ")
                || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        while !is_whole(word)
            && let Some(shorter) = word.strip_suffix(['.', ',', ';', ':', '!', '?', '"', ')'])
            && !(word.ends_with(')') && shorter.contains('(') && !shorter.contains(')'))
        {
            word = shorter;
        }
        self.word(start, word);
        for (offset, mark) in chunk.char_indices().skip_while(|(offset, _)| *offset < word.len()) {
            let kind = match mark {
                ',' => Kind::Comma,
                ':' => Kind::Colon,
                ';' => Kind::Break,
                ')' => Kind::Close,
                '"' => continue,
                _ => Kind::Stop,
            };
            self.push(kind, start + offset, start + offset + 1);
        }
        end
    }

    fn word(&mut self, start: usize, word: &str) {
        let end = start + word.len();
        let is_loose = |(first, second): &(&str, &str)| {
            LOOSE_PREFIXES.iter().any(|known| known.eq_ignore_ascii_case(first))
                && !second.is_empty()
                && second.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        if let Some((first, _)) = word.split_once('-').filter(is_loose) {
            self.push(Kind::Word, start, start + first.len());
            self.push(Kind::Word, start + first.len() + 1, end);
        } else if are_alternatives(word) {
            let mut at = start;
            for part in word.split('/') {
                if at > start {
                    at = self.push(Kind::Word, at, at + 1);
                }
                at = self.push(Kind::Word, at, at + part.len());
            }
        } else if !word.is_empty() {
            self.push(Kind::Word, start, end);
        }
    }
}

/// Whether `word` is words of one kind between slashes, as in "npm/yarn", and not a path.
fn are_alternatives(word: &str) -> bool {
    use Class::{Branch, Commit, Create, Delete, Edit, Keyword, Merge, PlainTool, Program, Push, Read, Tool, Write};
    let kinds: [&[Class]; 5] = [
        &[Program],
        &[Branch],
        &[Keyword],
        &[Tool, PlainTool],
        &[Edit, Read, Write, Delete, Create, Commit, Push, Merge],
    ];
    let are_all = |kind: &[Class]| word.split('/').all(|part| kind.iter().any(|class| vocabulary::is(part, *class)));
    word.contains('/') && kinds.into_iter().any(are_all)
}
