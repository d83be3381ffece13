//! PowerShell, of which only one plain command can be read.

use crate::shell::Word;
use crate::text::is_listed;

/// Programs that take a command as text.
const EVALUATORS: &str = "pwsh powershell cmd iex invoke-expression icm invoke-command start saps start-process wsl";

/// Redirections that write no file.
const DISCARDS: [&str; 5] = ["2>&1", "*>&1", "2>$null", "*>$null", ">$null"];

/// The words of `source`, if it is one command with nothing to expand.
pub fn plain_words(source: &str) -> Option<Vec<Word>> {
    let source = source.trim().trim_end_matches(';');
    let mut rest = source.strip_prefix("& ").or(source.strip_prefix(". ")).unwrap_or(source).trim_start();
    let mut words = Vec::new();
    while !rest.is_empty() {
        if let Some(after) = DISCARDS.iter().find_map(|discard| rest.strip_prefix(discard)) {
            rest = after;
        } else if let Some(quoted) = rest.strip_prefix("@'") {
            let (text, after) = quoted.split_once("\n'@")?;
            words.push(text.trim().to_owned());
            rest = after;
        } else {
            words.push(word(&mut rest)?);
        }
        rest = rest.trim_start_matches([' ', '\t']);
    }
    let program = words.first_mut()?;
    program.make_ascii_lowercase();
    let is_plain = !is_listed(EVALUATORS, program.trim_end_matches(".exe"));
    is_plain.then(|| words.into_iter().map(Word::from).collect())
}

/// Takes one word off the front of `rest`.
fn word(rest: &mut &str) -> Option<String> {
    // `@name` spreads a variable.
    if rest.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic)) {
        return None;
    }
    let (mut word, mut open) = (String::new(), None);
    let mut characters = rest.chars();
    while let Some(character) = characters.next() {
        let quote = quote_of(character);
        match (open, character) {
            (Some(_), _) if quote == open && characters.clone().next().and_then(quote_of) == open => {
                word.extend(characters.next());
            }
            (Some(_), _) if quote == open => open = None,
            (Some('"'), '`') => word.push(match characters.next()? {
                'n' => '\n',
                't' => '\t',
                escaped @ ('"' | '`' | '$') => escaped,
                _ => return None,
            }),
            (None | Some('"'), '$')
            | (None, '`' | ';' | '|' | '&' | '(' | ')' | '{' | '}' | '<' | '>' | '\n' | '#' | ',') => return None,
            (None, _) if quote.is_some() => open = quote,
            (None, ' ' | '\t') => break,
            (_, _) => word.push(character),
        }
    }
    *rest = characters.as_str();
    open.is_none().then_some(word)
}

/// The straight quote that `character` is. PowerShell takes curly ones for the same.
fn quote_of(character: char) -> Option<char> {
    match character {
        '"' | '“' | '”' | '„' => Some('"'),
        '\'' | '‘' | '’' | '‚' | '‛' => Some('\''),
        _ => None,
    }
}

/// Whether `source` has the word git or gh.
pub fn names_git(source: &str) -> bool {
    let mut words = source.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    words.any(|word| matches!(word.to_ascii_lowercase().trim_end_matches(".exe"), "git" | "gh"))
}
