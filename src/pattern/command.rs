//! The ways in which the client reads a command before it tries a deny or ask rule.

/// Programs that the client looks through, each with whether it does so past options too.
const WRAPPERS: [(&str, bool); 12] = [
    ("builtin", true),
    ("command", true),
    ("env", true),
    ("exec", true),
    ("nice", true),
    ("noglob", true),
    ("nohup", true),
    ("stdbuf", true),
    ("sudo", true),
    ("time", true),
    ("timeout", true),
    ("xargs", false),
];

/// Each text that rules are tried on for `line`, besides the line itself.
pub fn spellings(line: &str) -> Vec<String> {
    let mut words = shlex::split(line).unwrap_or_default();
    words.retain(|word| !word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['>', '<']));
    unwrapped(&words)
}

/// A simple command without its quotes, and again without each leading assignment, wrapper and folder.
fn unwrapped(mut words: &[String]) -> Vec<String> {
    let mut spellings = Vec::new();
    while let [first, rest @ ..] = words {
        let text = words.join(" ");
        let folder = first.rfind('/').map_or(0, |slash| slash + 1);
        if is_assignment(first) {
            words = rest;
            continue;
        }
        spellings.extend((folder > 0).then(|| text[folder..].to_owned()));
        spellings.push(text);
        let is_option = |word: &&String| word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        words = match WRAPPERS.iter().find(|(name, _)| *name == &first[folder..]) {
            Some((_, true)) => &rest[rest.iter().take_while(is_option).count()..],
            Some((_, false)) => rest,
            None => &[],
        };
    }
    spellings
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}
