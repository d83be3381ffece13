//! A settings file's text, read as the client reads it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use crate::text;

/// JSON and nothing more.
const STRICT_JSON: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The keys whose values hold tokens.
const SECRET_KEYS: [&str; 2] = ["env", "headers"];
const MASK: &str = "\"***\"";

/// A settings file that is valid JSON.
#[derive(Debug, Clone)]
pub struct Document {
    /// The text without its byte order mark. Spans point into this.
    pub text: String,
    /// An object. Of two equal keys the last one counts, and an empty file is an empty object.
    pub value: Value,
    spans: HashMap<String, Range<usize>>,
    /// Each value that is not to be shown, with the JSON to show in its place.
    secrets: Vec<(Range<usize>, String)>,
    duplicate: Option<Flaw>,
}

/// Something wrong at a place in a file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct Flaw {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

/// Why bytes are no [`Document`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    /// It is not UTF-8. The client may read it all the same.
    #[error(transparent)]
    Encoding(Flaw),
    /// It is not a JSON object, so the client ignores it.
    #[error(transparent)]
    Syntax(Flaw),
}

/// The outcome of [`Document::parse`].
pub type Parsed = Result<Document, DocumentError>;

impl Flaw {
    fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { line: text::line_at(text, offset), column, cause: cause.into() }
    }
}

impl Document {
    /// Reads the bytes of a settings file.
    pub fn parse(bytes: &[u8]) -> Parsed {
        let text = str::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
            let found = if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes { "UTF-16" } else { "not UTF-8" };
            DocumentError::Encoding(Flaw::at(&valid, valid.len(), format!("the file is {found}; save it as UTF-8")))
        })?;
        Self::parse_text(text::without_bom(text)).map_err(DocumentError::Syntax)
    }

    /// Where the value at a JSON pointer stands, with its key. For one that is missing, where its nearest parent does.
    pub fn span(&self, mut pointer: &str) -> Range<usize> {
        loop {
            match (self.spans.get(pointer), pointer.rsplit_once('/')) {
                (Some(span), _) => return span.clone(),
                (None, Some((parent, _))) => pointer = parent,
                (None, None) => return 0..0,
            }
        }
    }

    /// The first key that stands twice in one object.
    pub fn duplicate_key(&self) -> Option<&Flaw> {
        self.duplicate.as_ref()
    }

    /// The first value that makes the client ignore the whole file.
    pub fn fatal_value(&self) -> Option<Flaw> {
        super::schema::fault(&self.value).map(|fault| self.flaw_at(&fault.pointer, fault.cause))
    }

    /// A flaw in the value at a JSON pointer.
    pub fn flaw_at(&self, pointer: &str, cause: impl Into<String>) -> Flaw {
        Flaw::at(&self.text, self.span(pointer).start, cause)
    }

    /// The text, fit to show: `env`, `headers` and the credentials in URLs are masked. Every line keeps its number.
    pub fn masked(&self) -> String {
        let mut masked = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (secret, stand_in) in &self.secrets {
            masked.extend([&self.text[copied..secret.start], stand_in]);
            copied = secret.end;
        }
        masked + &self.text[copied..]
    }

    fn parse_text(text: &str) -> Result<Self, Flaw> {
        let mut document = Self {
            text: text.to_owned(),
            value: Value::Object(serde_json::Map::new()),
            spans: HashMap::new(),
            secrets: Vec::new(),
            duplicate: None,
        };
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &STRICT_JSON).map_err(|error| {
            let offset = error.range().start;
            let cause = usual_slip(text, offset).map_or_else(|| lower_first(&error.kind().to_string()), str::to_owned);
            Flaw::at(text, offset, cause)
        })?;
        let Some(root) = parsed.value else { return Ok(document) };
        // The tree's parser lets through more than JSON does, such as a line break inside a string.
        document.value = serde_json::from_str(text).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned();
            // Its column counts bytes.
            let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
            Flaw::at(text, offset, usual_slip(text, offset).map_or(cause, str::to_owned))
        })?;
        if !document.value.is_object() {
            return Err(Flaw::at(text, root.start(), "settings must be a JSON object"));
        }
        document.record(&root, String::new(), root.start(), false);
        Ok(document)
    }

    /// Notes where `node` and everything in it stands. Its entry, key included, begins at `start`.
    fn record(&mut self, node: &ast::Value<'_>, pointer: String, start: usize, secret: bool) {
        match node {
            ast::Value::Object(object) => {
                let mut seen = HashSet::new();
                for property in &object.properties {
                    let (key, start) = (property.name.as_str(), property.name.start());
                    if !seen.insert(key) && self.duplicate.is_none() {
                        self.duplicate = Some(Flaw::at(&self.text, start, format!("duplicate key `{key}`")));
                    }
                    self.record(&property.value, child(&pointer, key), start, secret || SECRET_KEYS.contains(&key));
                }
            }
            ast::Value::Array(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    self.record(element, format!("{pointer}/{index}"), element.start(), secret);
                }
            }
            ast::Value::StringLit(_) | ast::Value::NumberLit(_) if secret => {
                self.secrets.push((node.start()..node.end(), MASK.to_owned()));
            }
            ast::Value::StringLit(url) if pointer.ends_with("/url") && url.value.contains(['@', '?']) => {
                self.secrets.push((node.start()..node.end(), Value::from(without_credentials(&url.value)).to_string()));
            }
            ast::Value::StringLit(_)
            | ast::Value::NumberLit(_)
            | ast::Value::BooleanLit(_)
            | ast::Value::NullKeyword(_) => {}
        }
        self.spans.insert(pointer, start..node.end());
    }
}

/// The JSON pointer to `key` in the object at `pointer`.
pub fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A JSON pointer as people write it: `permissions.deny`.
pub fn dotted(pointer: &str) -> String {
    pointer.trim_start_matches('/').replace('/', ".").replace("~1", "/").replace("~0", "~")
}

/// The elements of the list at `pointer`, if there is one.
pub fn list<'a>(settings: &'a Value, pointer: &str) -> &'a [Value] {
    settings.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// `url` with its login and its query masked.
pub fn without_credentials(url: &str) -> String {
    let (address, query) = url.split_once('?').map_or((url, ""), |(address, _)| (address, "?***"));
    match address.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, place)) => format!("{scheme}://***@{place}{query}"),
        None => format!("{address}{query}"),
    }
}

/// The cause of a syntax error at `offset`, where it is one that an editor does not show or a parser does not name.
fn usual_slip(text: &str, offset: usize) -> Option<&'static str> {
    let rest = text.get(offset..)?;
    Some(match rest.chars().next()? {
        '“' | '”' | '‘' | '’' => "JSON needs straight double quotes, not curly ones",
        '\0' => "the file holds NUL characters, as UTF-16 does; save it as UTF-8",
        '\u{a0}' | '\u{202f}' | '\u{3000}' => "JSON needs a plain space here, not a no-break or wide one",
        '\u{200b}' | '\u{feff}' => "there is an invisible character here; delete it",
        '<' if rest.starts_with("<<<<<<<") => "a merge conflict has not been resolved",
        '\\' if !rest.starts_with("\\u") => "a backslash must be doubled, as in \"C:\\\\Users\"",
        _ => return None,
    })
}

fn lower_first(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
