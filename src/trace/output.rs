//! What simple, harmless programs print.

use super::Command;
use super::state::State;
use super::tracer::{Context, Tracer};
use crate::git::Printed;
use crate::limits::Limit;
use crate::paths;
use crate::shell::{Word, unescaped};

impl Tracer {
    /// What `command` prints, if we can tell.
    pub(super) fn output(&mut self, command: &Command, state: &State, context: &Context) -> Option<Printed> {
        let args: Vec<&str> = command.args.iter().map(Word::as_str).collect();
        let line = |text: &str| Some(Printed::Text(format!("{text}\n").into()));
        let path = |word: &str| paths::joined(&state.folder, word);
        let is_one_line = || context.stdin_text().is_some_and(|text| text.as_str().trim_end().lines().count() == 1);
        match (command.name(), args.as_slice()) {
            ("echo", args) => Some(Printed::Text(echo(args))),
            ("printf", ["--", format, values @ ..] | [format, values @ ..]) => {
                Some(Printed::Text(printf(format, values)))
            }
            ("pwd", ["-P"]) => line(paths::word(&paths::resolved(&state.folder)).as_str()),
            ("pwd", _) => line(paths::word(&state.folder).as_str()),
            ("cat", [] | ["-"]) | ("tee", _) => context.stdin.as_deref().cloned(),
            ("cat", [file]) => self.written_text(&path(file)).map(Printed::Text),
            ("head" | "tail", [] | ["-1" | "-n1"] | ["-n", "1"]) | ("sort" | "uniq" | "xargs", []) if is_one_line() => {
                context.stdin.as_deref().cloned()
            }
            ("tr", ["-d", "\\n" | "\n"]) => {
                Some(Printed::Text(context.stdin_text()?.as_str().replace('\n', "").into()))
            }
            ("which", [name]) | ("command", ["-v", name]) | ("type", ["-p" | "-P", name]) => {
                line(&format!("/usr/bin/{name}"))
            }
            ("basename", [word]) if !word.contains(Word::is_gap) => {
                line(word.trim_end_matches('/').rsplit('/').next()?)
            }
            ("dirname", [word]) if !word.contains(Word::is_gap) => {
                line(word.trim_end_matches('/').rsplit_once('/').map_or(".", |(folder, _)| folder))
            }
            ("realpath", [word]) | ("readlink", ["-f", word]) => {
                line(paths::word(&paths::resolved(&path(word))).as_str())
            }
            ("mktemp", _) => {
                // A stand-in name: all that matters is that it is new, and in no repository.
                let made = format!("/tmp/.mktemp-{}", self.steps.len());
                self.note_folder(made.clone().into());
                line(&made)
            }
            ("mkdir" | "touch" | "rm" | "cp" | "mv" | "sleep" | "chmod", _) => Some(Printed::Text(Word::default())),
            (_, _) => None,
        }
    }
}

fn echo(args: &[&str]) -> Word {
    let is_option = |arg: &str| {
        arg.strip_prefix('-').is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "neE".contains(c)))
    };
    let (options, words) = args.split_at(args.iter().take_while(|arg| is_option(arg)).count());
    let has = |letter| options.iter().any(|option| option.contains(letter));
    let text = if has('e') { unescaped(&words.join(" ")) } else { words.join(" ") };
    if has('n') { text } else { text + "\n" }.into()
}

pub(super) fn printf(format: &str, values: &[&str]) -> Word {
    let format = unescaped(format);
    let mut values = values.iter().peekable();
    let mut text = String::new();
    loop {
        let (mut rest, mut takes_values) = (format.as_str(), false);
        while let Some((before, directive)) = rest.split_once('%') {
            text.push_str(before);
            let end =
                directive.find(|c: char| c.is_ascii_alphabetic() || c == '%').map_or(directive.len(), |at| at + 1);
            let mut value = || {
                takes_values = true;
                values.next().copied().unwrap_or_default()
            };
            match &directive[..end] {
                "%" => text.push('%'),
                "s" | "d" => text.push_str(value()),
                "b" => text.push_str(&unescaped(value())),
                "q" => text.push_str(Word::from(value()).quoted().as_str()),
                _ => text.push_str(Word::unknown(value()).as_str()),
            }
            rest = &directive[end..];
        }
        text.push_str(rest);
        if values.peek().is_none() || !takes_values || text.len() > Limit::Command.most() {
            return text.into();
        }
    }
}
