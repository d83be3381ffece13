//! PowerShell, of which only one plain command can be read.

use crate::shell::Word;

/// Programs that take a command as text.
const EVALUATORS: [&str; 8] =
    ["pwsh", "powershell", "cmd", "iex", "invoke-expression", "invoke-command", "start-process", "wsl"];

/// The words of `source`, if it is one command with nothing to expand.
pub fn plain_words(source: &str) -> Option<Vec<Word>> {
    let source = source.trim();
    let mut characters = source.strip_prefix("& ").unwrap_or(source).chars().peekable();
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if character == open && characters.next_if_eq(&open).is_none() => quote = None,
            (None | Some('"'), '$' | '`')
            | (None, ';' | '|' | '&' | '(' | ')' | '{' | '}' | '<' | '>' | '\n' | '#' | ',') => return None,
            (None, '"' | '\'') => (quote, word) = (Some(character), Some(word.unwrap_or_default())),
            (None, ' ' | '\t') => words.extend(word.take()),
            (_, _) => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    let program = words.first_mut().filter(|_| quote.is_none())?;
    program.make_ascii_lowercase();
    let is_plain = !EVALUATORS.contains(&program.trim_end_matches(".exe"));
    is_plain.then(|| words.into_iter().map(Word::from).collect())
}

/// Whether `source` has the word git or gh.
pub fn names_git(source: &str) -> bool {
    let mut words = source.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    words.any(|word| matches!(word.to_ascii_lowercase().trim_end_matches(".exe"), "git" | "gh"))
}
