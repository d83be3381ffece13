//! What a rule checks, in a line of words.

use std::fmt::Display;

use super::{CustomRule, Example, FileUse, PathPattern, PathSet, Prerequisite, Target};

/// More patterns than this are counted instead of listed.
const MOST_LISTED: usize = 4;

impl CustomRule {
    /// What the rule stops.
    pub fn checks(&self) -> String {
        let target = match &self.target {
            Target::Commands(commands) => {
                // That a dry run passes goes without saying.
                let except: Vec<_> =
                    commands.except.iter().filter(|command| !command.as_str().ends_with(" --dry-run")).collect();
                format!("run {}{}", quoted(&commands.any), clause("except", &except))
            }
            Target::Tools(tools) => format!("use the tool {}{}", quoted(&tools.any), clause("except", &tools.except)),
            Target::Files { paths, uses } => format!("{} {}", file_uses(uses), places(paths)),
            Target::Branches { names, uses, by } => {
                let (uses, except) = (listed(uses), clause("except", &names.except));
                format!("{uses} to {}{except}{}", quoted(&names.any), clause("by", by))
            }
            Target::Content { texts, paths } => {
                format!(
                    "add {}{} to {}",
                    quoted(&texts.any),
                    if texts.code_only { " as code" } else { "" },
                    places(paths)
                )
            }
        };
        match &self.after {
            Some(after) => {
                format!("{target} before {after}{}", if after.fresh { " (since the last edit)" } else { "" })
            }
            None => target,
        }
    }
}

impl Display for Prerequisite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ways = [clause("using", &self.tool), clause("running", &self.run), clause("reading", &self.read)];
        let ways: Vec<&str> = ways.iter().filter_map(|way| way.strip_prefix(' ')).collect();
        f.write_str(&ways.join(", or "))
    }
}

impl Display for Example {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Command(command) => write!(f, "`{command}`"),
            Self::Read { read } => write!(f, "a read of {read}"),
            Self::Write { write, .. } => write!(f, "a write to {write}"),
            Self::Tool { tool } => write!(f, "the {tool} tool"),
        }
    }
}

fn file_uses(uses: &[FileUse]) -> String {
    let writes = FileUse::WRITE.iter().all(|used| uses.contains(used));
    let words = uses.iter().filter_map(|used| match used {
        FileUse::Create if writes => Some("write".to_owned()),
        FileUse::Edit | FileUse::Delete if writes => None,
        FileUse::Read | FileUse::Create | FileUse::Edit | FileUse::Delete | FileUse::Commit => Some(used.to_string()),
    });
    listed(&words.collect::<Vec<_>>())
}

fn places(paths: &PathSet) -> String {
    let place = |pattern: &PathPattern| match pattern.as_str() {
        "./" => "any file of the project".to_owned(),
        "./*" => "a file at the project's root".to_owned(),
        "../" => "a file outside the project".to_owned(),
        glob => format!("`{glob}`"),
    };
    let any = if paths.any.is_empty() {
        "any file".to_owned()
    } else {
        listed(&paths.any.iter().map(place).collect::<Vec<_>>())
    };
    format!("{any}{}{}", clause("within", &paths.within), clause("except", &paths.except))
}

fn clause(word: &str, patterns: &[impl Display]) -> String {
    if patterns.is_empty() { String::new() } else { format!(" {word} {}", quoted(patterns)) }
}

fn quoted(patterns: &[impl Display]) -> String {
    listed(&patterns.iter().map(|pattern| format!("`{pattern}`")).collect::<Vec<_>>())
}

fn listed(items: &[impl Display]) -> String {
    let mut items: Vec<String> = items.iter().map(ToString::to_string).collect();
    if items.len() > MOST_LISTED {
        let others = items.split_off(MOST_LISTED - 1).len();
        items.push(format!("{others} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        Some(_) | None => items.concat(),
    }
}
