//! What a name is, going by its look and by the noun beside it.

use std::path::Path;

use super::vocabulary::{Class, is};
use crate::policy::custom::{CommandPattern, Name, PathPattern, TextPattern, Texts};

/// What a sentence calls a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noun {
    File,
    Folder,
    /// Something that files are in.
    Place,
    /// A file or folder at the project's root alone.
    AtRoot,
    /// What file names end in.
    Ending,
    Branch,
    Command,
    Tool,
    McpServer,
    Flag,
    Library,
    Code,
    Text,
}

/// A name as it was typed.
#[derive(Debug, Clone, Copy)]
pub struct Literal<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
    pub noun: Option<Noun>,
    pub is_plural: bool,
}

impl Literal<'_> {
    /// Whether it is plainly a name, even without quotes.
    pub fn is_evident(&self) -> bool {
        let text = self.text;
        let is_listed = [Class::Tool, Class::PlainFolder].iter().any(|class| is(text, *class))
            || is(text, Class::Branch) && matches!(self.noun, None | Some(Noun::Branch))
            || is(text, Class::Library) && self.noun != Some(Noun::File);
        let is_dotted = text.contains('.') && !text.ends_with('.') && text.contains(char::is_alphabetic);
        let is_file_name = is(text, Class::FileName) && text.starts_with(char::is_uppercase);
        // "Text/markdown" is two words.
        let is_prose = text.split_once('/').is_some_and(|(first, rest)| is(first, Class::WordNoun) && !rest.is_empty())
            && !is_dotted;
        is_listed
            || is_file_name
            || is(self.first_word(), Class::Program)
            || is_dotted && (text.starts_with(char::is_lowercase) || self.extension() != Some("js"))
            || text.len() > 1 && !is_prose && (text.contains(['/', '*', '(', '_']) || text.starts_with(['-', '@', '<']))
            || text.starts_with(char::is_lowercase) && text.contains(char::is_uppercase) && text.len() > "macOS".len()
            || self.noun.is_some() && self.tool().is_some()
            || self.noun == Some(Noun::Code) && is(text, Class::Keyword)
    }

    fn first_word(&self) -> &str {
        self.text.trim_start_matches("$ ").split(' ').next().unwrap_or_default()
    }

    fn is_one_word(&self) -> bool {
        !self.text.is_empty() && !self.text.contains(char::is_whitespace)
    }

    fn has_extension(&self) -> bool {
        let is_code = self.text.split_once('.').is_some_and(|(receiver, member)| {
            is(receiver, Class::Receiver) && matches!(member, "log" | "env" | "map" | "config" | "key" | "meta" | "*")
        });
        !is_code && self.extension().is_some_and(|extension| is(extension, Class::Extension))
    }

    fn extension(&self) -> Option<&str> {
        self.text.rsplit_once('.').map(|(_, extension)| extension)
    }

    /// Whether it can only be a path.
    pub fn looks_like_path(&self) -> bool {
        let text = self.text;
        let is_foreign = text.contains("://") || text.starts_with(['@', '-', '<', '#']) || text.starts_with("//");
        let is_call = text.ends_with(')') && !text.contains('/');
        let is_glob = text.contains('*')
            && !is(text.split('.').next().unwrap_or_default(), Class::Receiver)
            && !text.starts_with("mcp__");
        let is_shaped = text.contains(['/', '\\']) || text.starts_with(['.', '~']) || is_glob || self.has_extension();
        self.is_one_word() && !is_foreign && !is_call && (is_shaped || is(text, Class::FileName))
    }

    /// The files that it names.
    pub fn paths(&self) -> Option<Vec<PathPattern>> {
        let is_called_one = match self.noun {
            Some(Noun::File | Noun::Folder | Noun::Place | Noun::AtRoot | Noun::Ending) => {
                self.is_one_word() || self.text.contains('/') || self.has_extension()
            }
            None => false,
            Some(Noun::Library | Noun::Code) if self.text.contains('/') => false,
            Some(_) => return None,
        };
        let is_folder = is(self.text, Class::FolderName);
        if !(is_called_one || is_folder || self.looks_like_path()) || self.text.contains("://") {
            return None;
        }
        let mut glob = without_placeholders(&self.text.replace('\\', "/")).replace("$HOME/", "~/").replace("/...", "/");
        let is_ending = match glob.strip_prefix('.').map(|rest| rest.split_once('.').unwrap_or(("", rest))) {
            Some(("", extension)) => {
                is(extension, Class::Extension) && !matches!(extension, "env" | "config" | "local")
            }
            Some((infix, extension)) => is(infix, Class::Infix) && is(extension, Class::Extension),
            None => false,
        };
        if (is_ending && self.noun != Some(Noun::Folder) || self.noun == Some(Noun::Ending)) && !glob.starts_with('*') {
            glob.insert(0, '*');
        }
        if (is_folder || self.noun == Some(Noun::Folder)) && !glob.ends_with(['/', '*']) {
            glob.push('/');
        }
        if self.noun == Some(Noun::AtRoot) && PathPattern::from(glob.as_str()).is_floating() {
            glob.insert_str(0, "./");
        }
        let glob = if matches!(glob.as_str(), "." | "*" | "**") { "./" } else { &glob };
        Some(PathPattern::alternatives(glob))
    }

    /// The branches that it names, where a branch is expected.
    pub fn branches(&self) -> Option<Vec<Name>> {
        let name = self.text.trim_start_matches("origin/").trim_start_matches("refs/heads/");
        let could_be = self.is_one_word() && !self.has_extension() && !name.starts_with(['.', '-', '~', '/']);
        if !could_be || !matches!(self.noun, None | Some(Noun::Branch)) || name.ends_with('/') && self.noun.is_none() {
            return None;
        }
        let name = if self.is_quoted { without_placeholders(name) } else { name.to_lowercase() };
        let family = (self.is_plural && name == "release" || name.ends_with('/'))
            .then(|| format!("{}/*", name.trim_end_matches('/')));
        Some(
            [name]
                .into_iter()
                .filter(|name| !name.ends_with('/'))
                .chain(family)
                .map(|name| name.as_str().into())
                .collect(),
        )
    }

    /// Whether it is a branch, wherever it stands.
    pub fn is_branch(&self) -> bool {
        let family = self.text.strip_suffix("/*").filter(|prefix| matches!(*prefix, "release" | "hotfix" | "feature"));
        self.noun == Some(Noun::Branch)
            || self.noun.is_none() && (family.is_some() || is(self.text.trim_start_matches("origin/"), Class::Branch))
    }

    /// The tools that it names.
    pub fn tool(&self) -> Option<Name> {
        let text = self.text;
        let is_capitalised = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        if text.starts_with("mcp__") {
            let is_server = text.trim_end_matches('_').matches("__").count() == 1 && !text.ends_with('*');
            return Some(if is_server {
                format!("{}__*", text.trim_end_matches('_')).as_str().into()
            } else {
                text.into()
            });
        }
        if self.noun == Some(Noun::McpServer) && self.is_one_word() {
            return Some(format!("mcp__*{}*", tool_case(text)).as_str().into());
        }
        let is_tool = is(text, Class::Tool)
            || self.noun == Some(Noun::Tool) && is_capitalised && self.is_one_word() && !is(text, Class::Determiner)
            || is(text, Class::PlainTool) && is_capitalised && self.is_quoted;
        is_tool.then(|| if is_capitalised { text.into() } else { tool_case(text).as_str().into() })
    }

    pub fn is_flag(&self) -> bool {
        self.text.strip_prefix('-').is_some_and(|rest| rest.trim_start_matches('-').starts_with(char::is_alphanumeric))
    }

    /// Whether it is a statement of SQL that changes a database.
    pub fn is_sql(&self) -> bool {
        is(self.first_word(), Class::Sql) && !self.first_word().contains(char::is_lowercase)
    }

    /// Whether it is a command even where the verb does not say so.
    pub fn looks_like_command(&self) -> bool {
        let first = self.first_word();
        let is_local = first.starts_with("./") && !first.ends_with('/');
        let is_shell_script = first.rsplit('.').next() == Some("sh") && (is_local || !first.starts_with(['.', '*']));
        let is_script = is_shell_script || is_local && !self.has_extension();
        let is_wordy = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_./".contains(&byte))
        };
        let has_arguments = !self.is_one_word()
            && is_wordy(first)
            && !is(first, Class::CodeOpener)
            && self
                .text
                .split(' ')
                .skip(1)
                .any(|word| word.starts_with('-') || word.split(':').any(|part| is(part, Class::Subcommand)));
        match self.noun {
            Some(Noun::Command) => true,
            Some(Noun::Code | Noun::Text | Noun::Library | Noun::Folder | Noun::Place) => false,
            Some(_) | None => is(first, Class::Program) || is_script || has_arguments,
        }
    }

    /// The commands that it names, where a command is expected.
    pub fn commands(&self) -> Option<Vec<CommandPattern>> {
        let text = self.text.trim_start_matches("$ ").split(" #").next().unwrap_or_default().replace('|', " | ");
        let text = if self.is_quoted { text } else { lower_program(&text) };
        let first = self.first_word();
        if first.ends_with(['/', '*']) || first.contains(['(', '<', '$', '{']) || first.starts_with(['@', '#']) {
            return None;
        }
        let mut words: Vec<String> = Vec::new();
        for word in text.split_whitespace().filter(|word| !matches!(*word, "..." | "…") && !word.starts_with('[')) {
            words.push(match word {
                // Without a dot it would also be any subcommand.
                "<file>" | "<script>" if words.len() == 1 => "*.*".to_owned(),
                "*" if text == "git add *" => ".".to_owned(),
                _ if word.starts_with('$') && word != "$HOME" || word == "URL" => "*".to_owned(),
                _ if !words.is_empty() && is(word, Class::Placeholder) => "*".to_owned(),
                _ if word.ends_with(']') && word.contains("/[") => {
                    format!("{}*", word.split('[').next().unwrap_or_default())
                }
                _ => without_placeholders(word).replace("$HOME", "~").replace("...", "*"),
            });
        }
        // `python manage.py` is `manage.py`, however that is started.
        if let [interpreter, script, ..] = words.as_slice()
            && interpreter.starts_with("python")
            && !script.contains('*')
            && Path::new(script).extension().is_some_and(|extension| extension == "py")
        {
            words.remove(0);
        }
        let text = words.join(" ");
        let spellings = match text.rsplit_once(" | ") {
            Some((feeder, "sh" | "bash")) => {
                let program = feeder.split(' ').next().unwrap_or_default();
                ["sh", "bash", "zsh"].map(|shell| format!("{program} | {shell}")).to_vec()
            }
            Some(_) | None => vec![text],
        };
        spellings.into_iter().map(CommandPattern::try_from).collect::<Result<_, _>>().ok()
    }

    /// Whether it is a plain lower-case name, which a program and a library may both have.
    pub fn is_plain_name(&self) -> bool {
        let name = self.text.trim_start_matches('@');
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|byte| {
                byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-' || byte == b'/' && name != self.text
            })
            && (name == self.text || name.contains('/'))
            && !is(name, Class::Keyword)
            && !matches!(self.noun, Some(Noun::Code | Noun::Text))
    }

    pub fn is_library(&self) -> bool {
        self.is_one_word() && (self.noun == Some(Noun::Library) || is(self.text, Class::Library))
    }

    pub fn import(&self) -> Option<Texts> {
        let name = if self.is_quoted { self.text.to_owned() } else { self.text.to_lowercase() };
        let module = name.trim_end_matches(['*', '/']);
        let module = module.strip_suffix(".js").filter(|name| is(name, Class::Library)).unwrap_or(module);
        (self.is_one_word() && !module.is_empty())
            .then(|| Texts { any: vec![TextPattern::Import(module.to_owned())], code_only: true })
    }

    /// The text that it stands for in a file.
    pub fn texts(&self) -> Option<Texts> {
        let text = self.text.trim_end_matches(';');
        if let Some(start) = text.strip_suffix('*').filter(|start| start.ends_with(char::is_alphabetic)) {
            return Some(Texts {
                any: vec![TextPattern::Regex(format!(r"\b{}", regex_lite::escape(start)))],
                code_only: true,
            });
        }
        // `f()` and `f(...)` are any call, `<b>` is any such element, and `console.*` is any member.
        let open = ["()", "(...)", "(…)"].iter().find_map(|call| Some(format!("{}(", text.strip_suffix(call)?)));
        let element =
            text.strip_suffix('>').filter(|tag| tag.starts_with('<')).map(|tag| tag.trim_end_matches([' ', '/']));
        let member = text.strip_suffix('*').filter(|rest| rest.ends_with('.'));
        let text = open.as_deref().or(element).or(member).unwrap_or(text);
        let text = text
            .strip_prefix("from x ")
            .or(text.strip_prefix("from module "))
            .or(text.strip_prefix("from ... "))
            .unwrap_or(text);
        let is_comment = text.starts_with(['/', '@']) || text.starts_with('#') && !text.starts_with("#[");
        let is_prose = !text.contains(['(', '.', '_', '!', '<', ':', '=', '['])
            && !is(self.first_word(), Class::CodeOpener)
            && (text.contains(['-', ' ']) || !text.contains(char::is_lowercase));
        let code_only = !is_comment && !is_prose && self.noun != Some(Noun::Text) && !is_address(text);
        let is_too_short = text.len() < 2 || text.contains("...");
        (!is_too_short).then(|| Texts { any: vec![TextPattern::Literal(text.to_owned())], code_only })
    }
}

/// Addresses and lint pragmas stand in strings and comments.
fn is_address(text: &str) -> bool {
    text.contains("://")
        || text.starts_with(|c: char| c.is_ascii_digit())
        || ["localhost", "noqa", "type:", "nolint", "use client"].iter().any(|start| text.starts_with(start))
}

/// "Docker" as a sentence writes it is `docker`.
fn lower_program(text: &str) -> String {
    if is(text.split(' ').next().unwrap_or_default(), Class::Program) && !text.contains(" -") {
        text.to_lowercase()
    } else {
        text.to_owned()
    }
}

/// `name` in the letter case that tools have: a built-in tool's own, and lower case for an MCP server.
fn tool_case(name: &str) -> String {
    let known = ["WebSearch", "WebFetch", "NotebookEdit", "MultiEdit", "TodoWrite"];
    known
        .iter()
        .find(|tool| tool.eq_ignore_ascii_case(name))
        .map_or_else(|| name.to_lowercase(), |tool| (*tool).to_owned())
}

/// `text` with `*` for each `<name>` or `{name}`.
fn without_placeholders(text: &str) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(['<', '{'])
        && let Some((name, after)) = inside.split_once(['>', '}'])
        && !name.contains(',')
    {
        result.extend([before.trim_end_matches('$'), "*"]);
        rest = after;
    }
    result + rest
}
