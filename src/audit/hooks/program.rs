//! What a handler runs, apart from how that is spelled.

use serde_json::Value;

const PROJECT: &str = "$CLAUDE_PROJECT_DIR/";

/// What a command line does with its program's exit status. The safest is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// `|| true`: the program cannot block by its status.
    Swallows,
    Plain,
    /// `|| exit 2`: a crash blocks too.
    FailsClosed,
}

#[derive(Debug)]
pub struct Program {
    /// Equal for two handlers that run the same thing.
    pub key: String,
    /// Fit for a message.
    pub shown: String,
    pub ending: Ending,
    /// Whether it is found from any folder of the project.
    pub anchored: bool,
}

impl Program {
    pub fn of(handler: &Value) -> Self {
        let text = |key: &str| handler[key].as_str().unwrap_or_default();
        let other = |key, shown: &str| Self { key, shown: shown.to_owned(), ending: Ending::Plain, anchored: false };
        match text("type") {
            "command" => Self::of_command(text("command"), handler),
            "http" => {
                // Credentials may stand in front of the host and in the query.
                let address = text("url").split(['?', '#']).next().and_then(|url| url.rsplit('@').next());
                other(format!("http {}", text("url")), address.unwrap_or_default())
            }
            "mcp_tool" => {
                let name = format!("mcp__{}__{}", text("server"), text("tool"));
                other(format!("{name} {}", handler["input"]), &name)
            }
            kind => other(format!("{kind} {}", text("prompt")), text("prompt")),
        }
    }

    fn of_command(command: &str, handler: &Value) -> Self {
        let command = command.trim();
        let (words, ending, shown) = if let Some(args) = handler["args"].as_array() {
            let words: Vec<&str> = std::iter::once(command).chain(args.iter().filter_map(Value::as_str)).collect();
            let shown = words.join(" ");
            // With no shell, this one placeholder is all that is expanded.
            let literal =
                |word: &&str| word.replace('$', "\\$").replace('~', "\\~").replace("\\${CLAUDE_PROJECT_DIR}/", PROJECT);
            (words.iter().map(literal).collect(), Ending::Plain, shown)
        } else {
            let (core, ending) = split_ending(command);
            (shell_words(core), ending, command.to_owned())
        };
        let anchored = words.iter().any(|word: &String| word.starts_with(PROJECT));
        let in_project = |word: &String| {
            let path = word.strip_prefix(PROJECT).or(word.strip_prefix("./"));
            path.map_or_else(
                || word.clone(),
                |path| if path.contains('/') { path.to_owned() } else { format!("./{path}") },
            )
        };
        let shell = if handler["shell"] == "powershell" { "powershell" } else { "sh" };
        Self { key: format!("{shell} {:?}", words.iter().map(in_project).collect::<Vec<_>>()), shown, ending, anchored }
    }
}

/// A command line without a last step that only sets the exit status.
fn split_ending(command: &str) -> (&str, Ending) {
    let command = command.trim_end_matches([';', ' ']);
    let last_step = |operator| {
        let (core, step) = command.rsplit_once(operator)?;
        Some((core.trim_end(), step.split_ascii_whitespace().collect::<Vec<_>>()))
    };
    let succeeds = |step: &[&str]| matches!(step, ["true" | ":"] | ["exit", "0"]);
    match (last_step("||"), last_step(";")) {
        (Some((core, step)), _) if step == ["exit", "2"] => match split_ending(core) {
            (core, Ending::Swallows) => (core, Ending::Swallows),
            (core, Ending::Plain | Ending::FailsClosed) => (core, Ending::FailsClosed),
        },
        (Some((core, step)), _) | (_, Some((core, step))) if succeeds(&step) => {
            (split_ending(core).0, Ending::Swallows)
        }
        (_, _) => (command, Ending::Plain),
    }
}

/// The words of a plain command. Anything more is one word, so that any change to it counts as another program.
fn shell_words(command: &str) -> Vec<String> {
    let quotes_decide =
        command.contains(['\'', '\\']) && command.contains('$') || command.contains("\"~") || command.contains("'~");
    let is_plain = !quotes_decide && !command.contains(['|', '&', ';', '<', '>', '(', '`', '*', '\n']);
    let Some(words) = shlex::split(command).filter(|_| is_plain) else { return vec![command.to_owned()] };
    let respelled = |word: String| {
        let word = word.replace("${CLAUDE_PROJECT_DIR}/", PROJECT).replace("${HOME}", "$HOME");
        word.strip_prefix("~/").map_or_else(|| word.clone(), |rest| format!("$HOME/{rest}"))
    };
    words.into_iter().skip_while(|word| word == "exec").map(respelled).collect()
}
