//! Reads a subcommand's arguments as git's own option parser does.

use crate::shell::Word;

/// A subcommand's options, separated by white space.
///
/// Each is `long`, `long|s` or `|s`, followed by `=` if it needs a value or `?` if one may be attached.
/// Every long option can be negated with `no-`, and shortened while that is unambiguous.
#[derive(Debug, Clone, Copy)]
pub struct Grammar(pub &'static str);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Arity {
    Flag,
    Optional,
    Required,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Definition {
    /// The long name without `no-`, or else the letter.
    name: &'static str,
    short: &'static str,
    /// Whether the option is listed in its `no-` form, which is then what its letter means.
    negated: bool,
    arity: Arity,
}

/// One option as it was given.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Given {
    name: &'static str,
    negated: bool,
    value: Option<Word>,
    /// Its letter, if it was given by that.
    letter: Option<Definition>,
    /// Which of the written words it is in.
    at: usize,
}

/// A subcommand's arguments, sorted into options and operands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arguments {
    written: Vec<Word>,
    options: Vec<Given>,
    /// Options that the grammar does not have.
    strangers: Vec<Word>,
    pub operands: Vec<Word>,
    /// How many operands came before `--`, if there was one.
    pub separator: Option<usize>,
}

impl Grammar {
    fn definitions(self) -> impl Iterator<Item = Definition> + Clone {
        self.0.split_ascii_whitespace().map(|entry| {
            let arity = if entry.ends_with('=') {
                Arity::Required
            } else if entry.ends_with('?') {
                Arity::Optional
            } else {
                Arity::Flag
            };
            let names = entry.trim_end_matches(['=', '?']);
            let (long, short) = names.split_once('|').unwrap_or((names, ""));
            let positive = long.strip_prefix("no-");
            Definition {
                name: if long.is_empty() { short } else { positive.unwrap_or(long) },
                short,
                negated: positive.is_some(),
                arity,
            }
        })
    }

    /// The option that `--written` means, and whether it is negated.
    fn long(self, written: &str) -> Option<(Definition, bool)> {
        let readings = [Some((written, false)), written.strip_prefix("no-").map(|rest| (rest, true))];
        let mut candidates = readings.into_iter().flatten().flat_map(|(start, negated)| {
            let matching =
                self.definitions().filter(move |found| found.name.len() > 1 && found.name.starts_with(start));
            matching.map(move |found| (found, negated, found.name == start))
        });
        let exact = candidates.clone().find(|(.., is_exact)| *is_exact);
        exact
            .or_else(|| candidates.next().filter(|_| candidates.next().is_none()))
            .map(|(found, negated, _)| (found, negated))
    }

    pub fn parse(self, words: &[Word]) -> Arguments {
        let mut parsed = Arguments { written: words.to_vec(), ..Arguments::default() };
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let (text, at) = (word.as_str(), parsed.written.len() - words.len() - 1);
            if text == "--" || text == "--end-of-options" {
                parsed.separator = (text == "--").then_some(parsed.operands.len());
                parsed.operands.extend(words.by_ref().cloned());
            } else if let Some(long) = text.strip_prefix("--") {
                let (name, attached) =
                    long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value.into())));
                let Some((found, negated)) = self.long(name) else {
                    parsed.strangers.push(word.clone());
                    continue;
                };
                let value =
                    attached.or_else(|| (found.arity == Arity::Required && !negated).then(|| words.next().cloned())?);
                parsed.options.push(Given { name: found.name, negated, value, letter: None, at });
            } else if let Some(letters) = text.strip_prefix('-').filter(|letters| !letters.is_empty()) {
                self.cluster(letters, &mut words, &mut parsed);
            } else {
                parsed.operands.push(word.clone());
            }
        }
        parsed
    }

    fn cluster(self, letters: &str, words: &mut std::slice::Iter<'_, Word>, parsed: &mut Arguments) {
        let at = parsed.written.len() - words.len() - 1;
        for (start, letter) in letters.char_indices() {
            let (letter, rest) = letters[start..].split_at(letter.len_utf8());
            let Some(found) = self.definitions().find(|found| found.short == letter) else {
                parsed.strangers.push(format!("-{letter}").into());
                continue;
            };
            let value = match found.arity {
                Arity::Flag => None,
                Arity::Required if rest.is_empty() => words.next().cloned(),
                Arity::Required | Arity::Optional => Some(Word::from(rest)).filter(|_| !rest.is_empty()),
            };
            parsed.options.push(Given { name: found.name, negated: found.negated, value, letter: Some(found), at });
            if found.arity != Arity::Flag {
                break;
            }
        }
    }
}

impl Arguments {
    /// Whether the option was last given plainly (`true`) or with `no-` (`false`).
    pub fn state(&self, name: &str) -> Option<bool> {
        self.options.iter().rev().find(|given| given.name == name).map(|given| !given.negated)
    }

    pub fn has(&self, name: &str) -> bool {
        self.state(name) == Some(true)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// Which of `names` was given last.
    pub fn last_of(&self, names: &[&str]) -> Option<&'static str> {
        self.options.iter().rev().map(|given| given.name).find(|name| names.contains(name))
    }

    /// Whether `--no-<name>` is in force.
    pub fn refuses(&self, name: &str) -> bool {
        self.state(name) == Some(false)
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Word> {
        self.options.iter().filter(move |given| given.name == name).filter_map(|given| given.value.as_ref())
    }

    pub fn value<'a>(&'a self, name: &'a str) -> Option<&'a Word> {
        self.values(name).last()
    }

    /// The operands before and after `--`.
    pub fn split(&self) -> (&[Word], &[Word]) {
        self.operands.split_at(self.separator.unwrap_or(self.operands.len()))
    }

    /// Whether git prints help and does nothing else.
    pub fn asks_for_help(&self) -> bool {
        self.strangers.iter().any(|word| word == "--help" || word == "-h")
    }

    /// Whether every option is one that the grammar has.
    pub fn is_understood(&self) -> bool {
        self.strangers.is_empty()
    }

    /// Whether an option's own name cannot be known, as in `--$mode`.
    pub fn has_unknown_option(&self) -> bool {
        self.strangers.iter().any(|word| word.known().is_none() && !word.prefix().contains('='))
    }

    /// The same arguments with every option in its long form and before the operands, less the options `dropped`.
    pub fn spelled_out(&self, dropped: &[&str]) -> Vec<Word> {
        let kept = self.options.iter().filter(|given| !dropped.contains(&given.name));
        let (before, after) = self.split();
        let separator = self.separator.map(|_| Word::from("--"));
        let others = self.strangers.iter().chain(before).chain(&separator).chain(after).cloned();
        kept.flat_map(Given::spelled_out).chain(others).collect()
    }

    /// The arguments as they were written, less the options `dropped`, none of which takes a word of its own.
    pub fn without(&self, dropped: &[&str]) -> Vec<Word> {
        let mut words: Vec<Option<Word>> = self.written.iter().cloned().map(Some).collect();
        for given in self.options.iter().filter(|given| dropped.contains(&given.name)) {
            let cluster = words[given.at].take().zip(given.letter);
            let rest = cluster.map(|(cluster, found)| cluster.as_str().replacen(found.short, "", 1));
            words[given.at] = rest.filter(|rest| rest != "-").map(Word::from);
        }
        words.into_iter().flatten().collect()
    }
}

impl Given {
    /// Its long form, or its letter if it has no other.
    fn spelled_out(&self) -> Vec<Word> {
        let name = self.name;
        match (self.letter.filter(|_| name.len() == 1), &self.value) {
            (Some(found), Some(value)) if found.arity == Arity::Optional => {
                vec![format!("-{name}{}", value.as_str()).into()]
            }
            (Some(_), value) => [format!("-{name}").into()].into_iter().chain(value.clone()).collect(),
            (None, Some(value)) => vec![format!("--{name}={}", value.as_str()).into()],
            (None, None) => vec![format!("--{}{name}", if self.negated { "no-" } else { "" }).into()],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(line: &str) -> String {
        let grammar = Grammar("all|a no-verify|n verbose message|m= untracked-files|u? force force-with-lease?");
        let words: Vec<Word> = line.split(' ').map(Word::from).collect();
        Word::joined(grammar.parse(&words).spelled_out(&[]), " ").to_string()
    }

    #[test]
    fn options_are_read_as_git_reads_them() {
        assert_eq!(spelled("-anm x"), "--all --no-verify --message=x");
        assert_eq!(spelled("-m -n -uno"), "--message=-n --untracked-files=no");
        assert_eq!(spelled("file --no-verif --force-w --force"), "--no-verify --force-with-lease --force file");
        assert_eq!(spelled("--no-ver --forc -- -n"), "--no-ver --forc -- -n");
    }

    #[test]
    fn dropping_an_option_leaves_the_rest_as_it_was_written() {
        let words = ["add", "-anmnote", "-10", "--no-verif", "--other", "value", "-n"].map(Word::from);
        let kept = Grammar("all|a no-verify|n message|m=").parse(&words).without(&["verify"]);
        assert_eq!(Word::joined(kept, " ").as_str(), "add -amnote -10 --other value");
    }
}
