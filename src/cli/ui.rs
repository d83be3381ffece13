//! The terminal: results on stdout, messages on stderr, questions to a person.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;

use super::error::{CommandError, Status};
use crate::platform;
use crate::report::style::{BAD, HINT, paint};
use crate::text::printable;

/// The one place that commands write through. Text may carry styles; they are dropped where colour is off.
#[derive(Debug)]
pub struct Ui {
    color: anstream::ColorChoice,
}

impl Ui {
    pub fn new(color: clap::ColorChoice) -> Self {
        let color = match color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Self { color }
    }

    /// Writes a result to stdout, ending its line. A reader that has gone away is no error.
    pub fn result(&self, text: impl Display) -> Result<(), CommandError> {
        match AutoStream::new(io::stdout().lock(), self.color).write_all(terminated(text).as_bytes()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(CommandError::new(format!("cannot write the output: {error}")))
            }
            Ok(()) | Err(_) => Ok(()),
        }
    }

    /// Writes a message to stderr, ending its line.
    pub fn message(&self, text: impl Display) {
        // With stderr gone there is nowhere left to say so.
        let _ = AutoStream::new(io::stderr().lock(), self.color).write_all(terminated(text).as_bytes());
    }

    /// Reports an error and gives the status to exit with.
    pub fn fail(&self, error: &CommandError) -> Status {
        let lines: Vec<String> = error.message.lines().map(printable).collect();
        self.message(format_args!("{} {}", paint(BAD, "error:"), lines.join("\n")));
        for hint in &error.hints {
            self.message(format_args!("{} {}", paint(HINT, "hint:"), printable(hint)));
        }
        Status::Failed
    }

    /// Whether a person is there to answer questions.
    pub fn is_interactive() -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// Asks a yes-or-no question, where no answer means no.
    pub fn confirm(question: &str) -> Result<bool, CommandError> {
        platform::restore_cursor_on_interrupt();
        Ok(dialoguer::Confirm::new().with_prompt(question).default(false).interact_opt()?.unwrap_or(false))
    }

    /// Asks which of `items` to keep, and gives those. All start out picked, and no answer means none.
    pub fn pick<T>(question: &str, items: Vec<T>, label: impl Fn(&T) -> String) -> Result<Vec<T>, CommandError> {
        platform::restore_cursor_on_interrupt();
        let prompt = dialoguer::MultiSelect::new().with_prompt(format!("{question} (space picks, enter goes on)"));
        let prompt = prompt.items_checked(items.iter().map(|item| (label(item), true))).report(false);
        let picked = prompt.interact_opt()?.unwrap_or_default();
        Ok(items.into_iter().enumerate().filter(|(index, _)| picked.contains(index)).map(|(_, item)| item).collect())
    }

    /// The terminal's width in columns, if stdout is one.
    pub fn width() -> Option<usize> {
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0))
    }
}

fn terminated(text: impl Display) -> String {
    let mut text = text.to_string();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
