//! Claude Code's tools.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::state::{Flow, State};
use super::tracer::{Context, TraceError, Traced, Tracer};
use super::{Access, Action, Change, Door, FileAction, ForgeAction, TextEdit, Trace, Unreadable, powershell};
use crate::forge;
use crate::git::Exit;
use crate::shell::{Word, shown_command};

impl Tracer {
    /// Traces a call of `tool` with `input`, made in `folder`.
    pub fn tool(mut self, tool: &str, input: &Value, folder: &Path) -> Result<Trace, TraceError> {
        let text = |key: &str| input.get(key).and_then(Value::as_str);
        let path = text("file_path").or(text("notebook_path")).or(text("path").filter(|_| tool == "Grep"));
        let source: Rc<str> = path.map_or_else(|| tool.into(), |path| format!("{tool} {path}").into());
        let mut state = State::new(folder);
        self.emit(Action::Tool(tool.to_owned()), &state, &source);
        if let Some(access) = access_of(tool, input).filter(|_| path.is_some() || tool == "Grep") {
            let written = path.unwrap_or_default();
            let below_home =
                written.strip_prefix("~/").zip(self.repositories.env.home()).map(|(rest, home)| home.join(rest));
            let file = FileAction {
                path: below_home.unwrap_or_else(|| folder.join(written)),
                access,
                recursive: tool == "Grep",
            };
            self.emit(Action::File(file), &state, &source);
        }
        if let Some(change) = forge::read_mcp(tool, input) {
            let forge =
                ForgeAction { view: self.view(&state)?, args: Vec::new(), change: Some(change), door: Door::Wrapper };
            self.emit(Action::Forge(Box::new(forge)), &state, &source);
        }
        let own_steps = 0..self.steps.len();
        let mut flow = match (tool, text("command")) {
            ("Bash" | "Monitor", Some(command)) => self.command_line(command, state)?,
            ("PowerShell", Some(command)) => self.powershell(command, &mut state)?,
            // Monitor can also watch a socket, and then has no command.
            ("Monitor", None) if input.get("command").is_none() => Flow::of(state, Exit::Succeeds),
            ("Bash" | "Monitor" | "PowerShell", None) => return Err(TraceError::NoCommand { tool: tool.to_owned() }),
            (_, _) => Flow::of(state, Exit::Succeeds),
        };
        flow.prove(&own_steps, &source);
        Ok(self.finish(&flow))
    }

    fn powershell(&mut self, command: &str, state: &mut State) -> Traced {
        if let Some(words) = powershell::plain_words(command) {
            let context = Context::top(shown_command(words.iter().map(Word::as_str)).into(), Door::Raw);
            return self.run_program(&words, state.clone(), &context);
        }
        if powershell::names_git(command) {
            let reason = "PowerShell is read only as one plain command, with no variable, pipe or `;`".to_owned();
            self.emit(Action::Unreadable(Unreadable { reason }), state, &"PowerShell that names git or gh".into());
        }
        Ok(Flow::of(state.clone(), Exit::Either))
    }
}

/// How a file tool uses its file.
fn access_of(tool: &str, input: &Value) -> Option<Access> {
    let text = |value: &Value, key: &str| value.get(key).and_then(Value::as_str).map(str::to_owned);
    let edit = |value: &Value| {
        let every = value.get("replace_all").and_then(Value::as_bool).unwrap_or(false);
        Some(TextEdit { old: text(value, "old_string")?, new: text(value, "new_string")?, every })
    };
    let change = match tool {
        "Read" | "NotebookRead" | "Grep" => return Some(Access::Read),
        "Write" => text(input, "content").map(|content| Change::Replace(content.into())),
        "Edit" => edit(input).map(|edit| Change::Edit(vec![edit])),
        "MultiEdit" => input
            .get("edits")
            .and_then(Value::as_array)
            .and_then(|edits| edits.iter().map(edit).collect())
            .map(Change::Edit),
        "NotebookEdit" => text(input, "new_source").map(|source| Change::Append(source.into())),
        _ => return None,
    };
    Some(Access::Write(change.unwrap_or(Change::Opaque)))
}
