//! Which tools, or other names, a group of hooks fires for.

use regex_lite::Regex;

/// The events whose matcher names tools.
const TOOL_EVENTS: [&str; 5] =
    ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"];

/// The events that ignore their matcher.
const UNMATCHED_EVENTS: [&str; 6] =
    ["UserPromptSubmit", "PostToolBatch", "Stop", "TeammateIdle", "TaskCreated", "TaskCompleted"];

/// The names that a regular expression is tried on, besides those that it spells out.
const TOOLS: &str = "Bash Edit Write Read NotebookEdit Grep Glob WebFetch WebSearch Agent Monitor PowerShell Skill
    EnterWorktree ExitWorktree EnterPlanMode ExitPlanMode AskUserQuestion TodoWrite TaskCreate TaskUpdate TaskStop
    mcp__server__tool";

/// What the matcher of other events is tried on. Where any name can occur, one stands for them all.
fn sources_of(event: &str) -> &'static str {
    match event {
        "SessionStart" => "startup resume clear compact fork",
        "PreCompact" => "manual auto",
        "ConfigChange" => "user_settings project_settings local_settings policy_settings skills",
        _ => "other",
    }
}

/// A regular expression spells out at most this many names.
const MOST_SAMPLES: usize = 256;

#[derive(Debug, Clone)]
pub struct Matcher<'a> {
    text: &'a str,
    form: Form<'a>,
    event: &'a str,
}

#[derive(Debug, Clone)]
enum Form<'a> {
    Everything,
    Names(Vec<&'a str>),
    Regex(Regex),
    /// It looks ahead or behind, which the client can do and we cannot.
    Opaque,
    /// It is no regular expression, and never fires.
    Broken,
}

impl<'a> Matcher<'a> {
    pub fn parse(event: &'a str, text: &'a str) -> Self {
        let form = if matches!(text, "" | "*") || UNMATCHED_EVENTS.contains(&event) {
            Form::Everything
        } else if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
            Form::Names(text.split(['|', ',']).map(str::trim).map(current_name).collect())
        } else if ["(?!", "(?=", "(?<!", "(?<="].iter().any(|look| text.contains(look)) {
            Form::Opaque
        } else if text.starts_with("(?i)") {
            // JavaScript has no such flag.
            Form::Broken
        } else {
            Regex::new(text).map_or(Form::Broken, Form::Regex)
        };
        Self { text, form, event }
    }

    pub fn is_on_tools(&self) -> bool {
        TOOL_EVENTS.contains(&self.event)
    }

    /// Whether this is sure to fire for `name`, which `source` fires for.
    pub fn keeps(&self, name: &str, source: &Self) -> bool {
        self.text == source.text || self.fires_for(name)
    }

    /// Names that it fires for: all of them for a list, and telling ones otherwise.
    pub fn samples(&self) -> Vec<String> {
        let on_tools = self.is_on_tools();
        let usual = if on_tools { TOOLS } else { sources_of(self.event) }.split_ascii_whitespace().map(str::to_owned);
        let exists = |name: &String| !on_tools || is_tool(name);
        match &self.form {
            Form::Everything | Form::Opaque => usual.collect(),
            Form::Names(names) => names.iter().map(|&name| name.to_owned()).filter(exists).collect(),
            Form::Regex(_) => {
                let spelled = spelled_out(&mut self.text.chars()).into_iter();
                // Among the client's own tools only real ones count, but a server may call its tools anything.
                let spelled = spelled.filter(|name| !on_tools || name.starts_with("mcp__"));
                let spelled = spelled.flat_map(|name| [format!("{name}x"), format!("{name}__x"), name]);
                usual.chain(spelled).filter(|name| exists(name) && self.fires_for(name)).collect()
            }
            Form::Broken => Vec::new(),
        }
    }

    pub fn fires_for(&self, name: &str) -> bool {
        let direct = match &self.form {
            Form::Everything => true,
            Form::Names(names) => names.contains(&name),
            Form::Regex(regex) => regex.is_match(name),
            Form::Opaque | Form::Broken => false,
        };
        // The client hands a Monitor call to the hooks for Bash.
        direct || (name == "Monitor" && self.fires_for("Bash"))
    }
}

fn current_name(name: &str) -> &str {
    if name == "Task" { "Agent" } else { name }
}

/// Whether the client can have a tool of this name.
fn is_tool(name: &str) -> bool {
    match name.strip_prefix("mcp__") {
        Some(rest) => rest.split_once("__").is_some_and(|(server, tool)| !server.is_empty() && !tool.is_empty()),
        None => name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains(' ') && name != "MultiEdit",
    }
}

/// A text for each choice of alternatives in a regular expression, up to its end or that of the current group.
fn spelled_out(regex: &mut std::str::Chars<'_>) -> Vec<String> {
    let (mut done, mut open) = (Vec::new(), vec![String::new()]);
    while let Some(c) = regex.next() {
        let endings = match c {
            ')' => break,
            '|' => {
                done.append(&mut std::mem::replace(&mut open, vec![String::new()]));
                continue;
            }
            '(' => spelled_out(regex),
            '[' => {
                let members: String = regex.by_ref().take_while(|&c| c != ']').collect();
                vec![members.chars().next().filter(char::is_ascii_alphanumeric).unwrap_or('x').to_string()]
            }
            '\\' => Vec::from_iter(regex.next().map(|c| if c == 'd' { '1' } else { c }.to_string())),
            '.' => vec!["x".to_owned()],
            '^' | '$' | '*' | '+' | '?' | ':' => continue,
            _ => vec![c.to_string()],
        };
        let joined = open.iter().flat_map(|start| endings.iter().map(move |ending| format!("{start}{ending}")));
        open = joined.take(MOST_SAMPLES).collect();
    }
    done.append(&mut open);
    done
}
