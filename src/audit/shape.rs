//! The shape that a JSON value must have.

use serde_json::Value;

use super::document::{child, dotted};
use crate::text::is_listed;

/// Names of keys, parted by white space, with the shape of their values.
pub type Fields = &'static [(&'static str, Shape)];

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Any,
    Switch,
    Text,
    Url,
    Number,
    Positive,
    /// A whole number above zero.
    Count,
    /// A number from zero to one.
    Fraction,
    /// One of these words, parted by white space.
    Word(&'static str),
    List(&'static Shape),
    Map(&'static Shape),
    /// An object with these keys, parted by white space, and these fields. Other keys may be there too.
    Object(&'static str, Fields),
    /// A switch, or else this.
    SwitchOr(&'static Shape),
    /// A list of strings, or else one string.
    Texts,
}

/// A value of the wrong shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub pointer: String,
    /// Names the key and never the value, which may be a secret.
    pub cause: String,
}

impl Fault {
    pub fn new(pointer: &str, complaint: &str) -> Self {
        Self { pointer: pointer.to_owned(), cause: format!("`{}` {complaint}", dotted(pointer)) }
    }
}

impl Shape {
    /// Checks `value`, which stands at `pointer`.
    pub fn check(self, value: &Value, pointer: &str) -> Result<(), Fault> {
        if !self.admits(value) {
            return Err(Fault::new(pointer, &format!("must be {}", self.described())));
        }
        match (self, value) {
            (Self::List(Self::Any) | Self::Map(Self::Any), _) | (Self::SwitchOr(_), Value::Bool(_)) => Ok(()),
            (Self::SwitchOr(other), _) => other.check(value, pointer),
            (Self::List(shape), Value::Array(items)) => {
                items.iter().enumerate().try_for_each(|(index, item)| shape.check(item, &format!("{pointer}/{index}")))
            }
            (Self::Map(shape), Value::Object(map)) => {
                map.iter().try_for_each(|(key, item)| shape.check(item, &child(pointer, key)))
            }
            (Self::Object(required, fields), Value::Object(map)) => {
                if let Some(key) = required.split_ascii_whitespace().find(|&key| !map.contains_key(key)) {
                    return Err(Fault::new(pointer, &format!("needs the key `{key}`")));
                }
                map.iter().try_for_each(|(key, item)| match fields.iter().find(|(names, _)| is_listed(names, key)) {
                    Some((_, shape)) => shape.check(item, &child(pointer, key)),
                    None => Ok(()),
                })
            }
            // The other shapes hold no further values.
            (_, _) => Ok(()),
        }
    }

    /// Whether `value` itself fits, whatever is in it.
    fn admits(self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Switch => value.is_boolean(),
            Self::Text => value.is_string(),
            Self::Url => value.as_str().is_some_and(|url| url.contains(':')),
            Self::Number => value.is_number(),
            Self::Positive => value.as_f64().is_some_and(|number| number > 0.0),
            Self::Count => value.as_f64().is_some_and(|number| number > 0.0 && number.fract() == 0.0),
            Self::Fraction => value.as_f64().is_some_and(|number| (0.0..=1.0).contains(&number)),
            Self::Word(words) => value.as_str().is_some_and(|word| is_listed(words, word)),
            Self::List(_) => value.is_array(),
            Self::Map(_) | Self::Object(..) => value.is_object(),
            Self::SwitchOr(other) => value.is_boolean() || other.admits(value),
            Self::Texts => value.is_string() || value.as_array().is_some_and(|all| all.iter().all(Value::is_string)),
        }
    }

    fn described(self) -> String {
        match self {
            Self::Any => "a value",
            Self::Switch => "true or false",
            Self::Text => "a string",
            Self::Url => "a URL",
            Self::Number => "a number",
            Self::Positive => "a number above 0",
            Self::Count => "a whole number above 0",
            Self::Fraction => "a number from 0 to 1",
            Self::Word(words) => return format!("\"{}\"", words.replace(' ', "\" or \"")),
            Self::List(_) => "a list",
            Self::Map(_) | Self::Object(..) => "an object",
            Self::SwitchOr(other) => return format!("true, false or {}", other.described()),
            Self::Texts => "a string or a list of strings",
        }
        .to_owned()
    }
}
