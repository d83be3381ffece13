//! Brace expansion, which the shell does on a word's text before anything else.

use crate::limits::{Exceeded, Limit};

/// Longer ranges stand for one unknown word, so that a long counting loop is traced once.
const LONGEST_RANGE: u64 = 256;

/// The words that the first active braces in `text` give. `marks` are the offsets of its unquoted `{`, `,` and `}`.
pub fn expand_first(text: &str, marks: &[usize]) -> Result<Option<Vec<String>>, Exceeded> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<(usize, usize, Vec<String>)> = None;
    for &mark in marks {
        match text.as_bytes()[mark] {
            b'{' => {
                Limit::Nesting.admit(open.len())?;
                open.push(vec![mark]);
            }
            b',' => open.last_mut().into_iter().for_each(|cuts| cuts.push(mark)),
            _ => {
                let Some(mut cuts) = open.pop() else { continue };
                cuts.push(mark);
                let pieces: Vec<String> = cuts.windows(2).map(|cut| text[cut[0] + 1..cut[1]].to_owned()).collect();
                let pieces = if let [only] = pieces.as_slice() { range(only) } else { Some(pieces) };
                if let Some(pieces) = pieces.filter(|_| first.as_ref().is_none_or(|(start, ..)| cuts[0] < *start)) {
                    first = Some((cuts[0], mark, pieces));
                }
            }
        }
    }
    let Some((start, end, pieces)) = first else { return Ok(None) };
    Limit::Command.admit(pieces.len() * (text.len() - (end - start)))?;
    Ok(Some(pieces.iter().map(|piece| format!("{}{piece}{}", &text[..start], &text[end + 1..])).collect()))
}

fn range(text: &str) -> Option<Vec<String>> {
    let mut bounds = text.split("..");
    let (from, to) = (bounds.next()?, bounds.next()?);
    let step = bounds.next().map_or(Some(1), |step| step.trim_start_matches('-').parse::<usize>().ok())?.max(1);
    let (mut items, descends): (Vec<String>, bool) =
        match (from.parse::<i64>(), to.parse::<i64>(), from.as_bytes(), to.as_bytes()) {
            (Ok(a), Ok(b), ..) if a.abs_diff(b) > LONGEST_RANGE => return Some(vec!["$((range))".to_owned()]),
            (Ok(a), Ok(b), ..) => {
                let width = if from.starts_with('0') { from.len() } else { 0 };
                ((a.min(b)..=a.max(b)).map(|number| format!("{number:0width$}")).collect(), a > b)
            }
            (_, _, &[a], &[b]) if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => (
                (a.min(b)..=a.max(b))
                    .filter(u8::is_ascii_alphabetic)
                    .map(|letter| char::from(letter).to_string())
                    .collect(),
                a > b,
            ),
            _ => return None,
        };
    if descends {
        items.reverse();
    }
    Some(items.into_iter().step_by(step).collect())
}
