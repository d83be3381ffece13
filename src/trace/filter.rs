//! What `grep`, `sed` and `cut` make of a short text, such as a branch's name.

use regex_lite::Regex;

use super::{Command, TextEdit};
use crate::arguments::Arguments;
use crate::git::Exit;
use crate::shell::{Gap, Word};

/// A longer text or pattern is not worth the time: it names no branch or folder.
const LONGEST: usize = 1024;

/// What `command` prints for `input` and how it ends, if we can tell.
pub fn run(command: &Command, input: &Word) -> Option<(Word, Exit)> {
    let is_short = |word: &Word| word.known().is_some_and(|text| text.len() <= LONGEST);
    if !matches!(command.name(), "grep" | "sed" | "cut") || !command.args.iter().all(is_short) {
        return None;
    }
    let letters: String = command.args.iter().filter_map(|arg| arg.as_str().strip_prefix('-')).collect();
    let has_only = |allowed: &str| letters.chars().all(|letter| allowed.contains(letter));
    let (args, lines) = (Arguments::parse(&command.args, "-d -f"), input.as_str().lines());
    let kept: Vec<String> = match (command.name(), args.operands.as_slice()) {
        ("grep", [pattern]) if has_only("eEFiqvx") && is_short(input) => grep(&args, pattern, lines)?,
        // Some of the commits or files are still commits or files.
        ("grep", [pattern]) if has_only("eEFivx") => {
            let some = Word::unknown_as(Gap::at_start(input.as_str())?, &format!("{}{pattern}", input.as_str()));
            return (lines.count() == 1).then_some((some, Exit::Either));
        }
        ("sed", [script]) if has_only("eEr") && is_short(input) => sed(&args, script, lines)?,
        ("cut", []) if is_short(input) => cut(&args, lines)?,
        (_, _) => return None,
    };
    let exit = Exit::from(command.name() != "grep" || !kept.is_empty());
    let shown = kept.iter().filter(|_| !args.has("-q")).flat_map(|line| [line, "\n"]);
    Some((shown.collect::<String>().into(), exit))
}

/// Whether the extended regular expression `pattern` is found in `text`, if we can tell.
pub fn search(pattern: &str, text: &str) -> Option<bool> {
    Some(compiled(pattern).filter(|_| text.len() <= LONGEST)?.is_match(text))
}

fn compiled(pattern: &str) -> Option<Regex> {
    // Only escaped punctuation outside brackets means the same in every dialect.
    let is_special = |after: &str| after.starts_with(|c: char| c.is_alphanumeric() || "<>".contains(c));
    let is_dialect = pattern.split('\\').skip(1).any(|after| is_special(after) || pattern.contains('['));
    (pattern.len() <= LONGEST && !pattern.contains('\n') && !is_dialect).then(|| Regex::new(pattern).ok())?
}

/// The extended form of `pattern`. In a basic one, these operators need a backslash and stand for themselves without.
fn extended(pattern: &str, args: &Arguments) -> String {
    const OPERATORS: &str = "(){}|+?";
    if args.has("-E -r") {
        return pattern.to_owned();
    }
    let mut result = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        let meant = escaped.unwrap_or(character);
        result.extend((escaped.is_some() != OPERATORS.contains(meant)).then_some('\\'));
        result.push(meant);
    }
    result
}

fn grep(args: &Arguments, pattern: &str, lines: std::str::Lines<'_>) -> Option<Vec<String>> {
    let pattern = if args.has("-F") { regex_lite::escape(pattern) } else { extended(pattern, args) };
    let pattern = if args.has("-x") { format!("^(?:{pattern})$") } else { pattern };
    let regex = compiled(&if args.has("-i") { format!("(?i){pattern}") } else { pattern })?;
    Some(lines.filter(|line| regex.is_match(line) != args.has("-v")).map(str::to_owned).collect())
}

/// The edit of a sed script that is one `s` command whose replacement is plain text. `old` is its pattern.
pub fn sed_substitution(script: &str) -> Option<TextEdit> {
    let script = script.strip_prefix('s')?;
    let delimiter = script.chars().next()?;
    let mut is_escaped = false;
    let pieces = script.split(|character| {
        let ends_piece = character == delimiter && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        ends_piece
    });
    let ["", pattern, replacement, flags @ ("" | "g")] = pieces.collect::<Vec<_>>()[..] else { return None };
    let is_plain = !replacement.contains(['\\', '&']);
    is_plain.then(|| TextEdit { old: pattern.to_owned(), new: replacement.to_owned(), every: flags == "g" })
}

fn sed(args: &Arguments, script: &str, lines: std::str::Lines<'_>) -> Option<Vec<String>> {
    let TextEdit { old, new, every } = sed_substitution(script)?;
    let (regex, most) = (compiled(&extended(&old, args))?, usize::from(!every));
    Some(lines.map(|line| regex.replacen(line, most, regex_lite::NoExpand(&new)).into_owned()).collect())
}

/// Takes one field, or with `-f2-` all from it on.
fn cut(args: &Arguments, lines: std::str::Lines<'_>) -> Option<Vec<String>> {
    let (delimiter, fields) = (args.values("-d").last()?, args.values("-f").last()?);
    let first = fields.trim_end_matches('-').parse::<usize>().ok()?.checked_sub(1)?;
    let count = if fields.ends_with('-') { usize::MAX } else { 1 };
    let taken = |line: &str| line.split(delimiter).skip(first).take(count).collect::<Vec<_>>().join(delimiter);
    let is_plain = !args.has("-s --only-delimited --complement");
    is_plain.then(|| lines.map(|line| if line.contains(delimiter) { taken(line) } else { line.to_owned() }).collect())
}
