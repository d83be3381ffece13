//! A command's arguments, told apart as `getopt` does.

use crate::shell::Word;

/// Options and operands. Sets of options are written as text: `"-o --output"`.
#[derive(Debug, Default)]
pub struct Arguments<'a> {
    options: Vec<(Name<'a>, Option<&'a str>)>,
    pub operands: Vec<&'a str>,
    /// The operands, by index, that come straight after an option and so might be its value.
    after_option: Vec<usize>,
}

/// One option as it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name<'a> {
    Short(char),
    /// With its dashes.
    Long(&'a str),
}

impl Name<'_> {
    /// Whether this is one of the options in `set`.
    pub fn is_in(self, set: &str) -> bool {
        set.split(' ').any(|option| match self {
            Self::Short(letter) => option.strip_prefix('-').is_some_and(|rest| rest.chars().eq([letter])),
            Self::Long(name) => option == name,
        })
    }
}

impl<'a> Arguments<'a> {
    /// Splits `args`, where the options in `valued` take a value.
    pub fn parse(args: &'a [Word], valued: &str) -> Self {
        let mut parsed = Self::default();
        let mut words = args.iter().map(Word::as_str);
        let mut open = false;
        while let Some(word) = words.next() {
            let was_open = std::mem::take(&mut open);
            if word == "--" {
                parsed.operands.extend(words.by_ref());
            } else if word.starts_with("--") {
                let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
                let name = Name::Long(name);
                parsed.options.push((name, value.or_else(|| name.is_in(valued).then(|| words.next()).flatten())));
            } else if word.len() > 1 && word.starts_with('-') {
                for (at, letter) in word.char_indices().skip(1) {
                    let name = Name::Short(letter);
                    if name.is_in(valued) {
                        let attached = Some(&word[at + letter.len_utf8()..]).filter(|rest| !rest.is_empty());
                        parsed.options.push((name, attached.or_else(|| words.next())));
                        break;
                    }
                    parsed.options.push((name, None));
                }
            } else {
                parsed.after_option.extend(was_open.then_some(parsed.operands.len()));
                parsed.operands.push(word);
                continue;
            }
            open = parsed.options.last().is_some_and(|(_, value)| value.is_none());
        }
        parsed
    }

    /// Each option with its value, in order.
    pub fn options(&self) -> &[(Name<'a>, Option<&'a str>)] {
        &self.options
    }

    /// Whether the operand at `index` might be the value of an option that is not known to take one.
    pub fn may_be_value(&self, index: usize) -> bool {
        self.after_option.binary_search(&index).is_ok()
    }

    /// Whether any option of `set` is given.
    pub fn has(&self, set: &str) -> bool {
        self.options.iter().any(|(name, _)| name.is_in(set))
    }

    /// The values given to the options of `set`.
    pub fn values(&self, set: &str) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(name, _)| name.is_in(set)).filter_map(|(_, value)| *value)
    }
}
