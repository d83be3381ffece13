//! A rule as it is written in TOML.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::{allow_strings, one_or_many};
use super::{
    BranchUse, CommandPattern, CustomRule, Example, FileUse, Name, PathPattern, PathSet, Prerequisite, Selection,
    Target, TextPattern, Texts,
};
use crate::policy::Level;

/// A rule of your own. It names one of `run`, `tool`, `paths` and `branches`, or `text`, `regex` or `import`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(transform = allow_strings)]
pub struct RuleTable {
    /// What refusals and the log call the rule. Its type, by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// The rule in your own words, which a refusal quotes.
    message: String,
    /// What happens when it is broken; `deny` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Level>,
    /// Commands, such as `rm -rf`. Options match in any order and spelling. With `branches`, the commands that count.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    run: Vec<CommandPattern>,
    /// Tools, by name or glob, such as `mcp__github__*`.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    tool: Vec<Name>,
    /// Branches, by name or glob.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    branches: Vec<Name>,
    /// Text that a call may not add to a file.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    text: Vec<String>,
    /// Regular expressions that no added line may match.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    regex: Vec<String>,
    /// Modules that a call may not add an import of.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    import: Vec<String>,
    /// Whether `text`, `regex` and `import` pass inside comments and strings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    code_only: bool,
    /// Files and folders, written as in .gitignore. With `text` or `regex`, where they are banned.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    paths: Vec<PathPattern>,
    /// Narrows `paths` to those that also match one of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    within: Vec<PathPattern>,
    /// What may not be done to `paths` (`write` by default) or to `branches` (`commit` and `push` by default).
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    on: Vec<Use>,
    /// The commands, tools, branches or paths that the rule leaves alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    except: Vec<String>,
    /// Allows the call once this has been done.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Prerequisite>,
    /// Calls that the rule must stop, which `check` tries.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    stops: Vec<Example>,
    /// Calls that the rule must pass, which `check` tries.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    passes: Vec<Example>,
}

/// Something that is done to a file or a branch.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Use {
    Read,
    /// Creating, editing or deleting.
    Write,
    Create,
    Edit,
    Delete,
    Commit,
    Push,
}

impl TryFrom<RuleTable> for CustomRule {
    type Error = String;

    fn try_from(mut table: RuleTable) -> Result<Self, String> {
        let target = table.take_target()?;
        if let Some(key) = table.leftover() {
            return Err(format!("`{key}` does not go with the rule's other keys; write a second [[rule]] for it"));
        }
        let is_empty = |after: &Prerequisite| after.run.is_empty() && after.tool.is_empty() && after.read.is_empty();
        if table.after.as_ref().is_some_and(is_empty) {
            return Err("`after` needs one of `run`, `tool` and `read`".to_owned());
        }
        let RuleTable { name, message, level, after, stops, passes, .. } = table;
        Ok(Self { name, message, level: level.unwrap_or(Level::Deny), target, after, stops, passes })
    }
}

impl RuleTable {
    /// Takes out the keys that make up the target.
    fn take_target(&mut self) -> Result<Target, String> {
        use std::mem::take;
        Ok(if !self.text.is_empty() || !self.regex.is_empty() || !self.import.is_empty() {
            let texts = take(&mut self.text).into_iter().map(TextPattern::literal);
            let regexes = take(&mut self.regex).into_iter().map(TextPattern::regex);
            let imports = take(&mut self.import).into_iter().map(TextPattern::import);
            let any = texts.chain(regexes).chain(imports).collect::<Result<_, _>>()?;
            Target::Content { texts: Texts { any, code_only: take(&mut self.code_only) }, paths: self.take_paths() }
        } else if !self.branches.is_empty() {
            let names = Selection { any: take(&mut self.branches), except: self.exceptions() };
            Target::Branches { names, uses: branch_uses(&take(&mut self.on))?, by: take(&mut self.run) }
        } else if !self.paths.is_empty() {
            Target::Files { paths: self.take_paths(), uses: file_uses(&take(&mut self.on))? }
        } else if !self.tool.is_empty() {
            Target::Tools(Selection { any: take(&mut self.tool), except: self.exceptions() })
        } else if !self.run.is_empty() {
            let except = self.except.iter().cloned().map(CommandPattern::try_from).collect::<Result<_, _>>()?;
            Target::Commands(Selection { any: take(&mut self.run), except })
        } else {
            return Err(
                "a rule needs one of `run`, `tool`, `paths`, `branches`, `text`, `regex` and `import`".to_owned()
            );
        })
    }

    fn take_paths(&mut self) -> PathSet {
        PathSet {
            any: std::mem::take(&mut self.paths),
            within: std::mem::take(&mut self.within),
            except: self.exceptions(),
        }
    }

    fn exceptions<T: for<'a> From<&'a str>>(&self) -> Vec<T> {
        self.except.iter().map(|text| text.as_str().into()).collect()
    }

    fn leftover(&self) -> Option<&'static str> {
        let keys = [
            ("run", self.run.is_empty()),
            ("tool", self.tool.is_empty()),
            ("branches", self.branches.is_empty()),
            ("code-only", !self.code_only),
            ("paths", self.paths.is_empty()),
            ("within", self.within.is_empty()),
            ("on", self.on.is_empty()),
        ];
        keys.into_iter().find(|(_, is_gone)| !is_gone).map(|(key, _)| key)
    }

    fn put_paths(&mut self, paths: PathSet) {
        (self.paths, self.within, self.except) = (paths.any, paths.within, texts_of(&paths.except));
    }
}

fn file_uses(on: &[Use]) -> Result<Vec<FileUse>, String> {
    let mut uses = Vec::new();
    for written in if on.is_empty() { &[Use::Write] } else { on } {
        match written {
            Use::Read => uses.push(FileUse::Read),
            Use::Write => uses.extend(FileUse::WRITE),
            Use::Create => uses.push(FileUse::Create),
            Use::Edit => uses.push(FileUse::Edit),
            Use::Delete => uses.push(FileUse::Delete),
            Use::Commit => uses.push(FileUse::Commit),
            Use::Push => return Err("`push` is done to `branches`, not to `paths`".to_owned()),
        }
    }
    uses.sort();
    uses.dedup();
    Ok(uses)
}

fn branch_uses(on: &[Use]) -> Result<Vec<BranchUse>, String> {
    let convert = |written: &Use| match written {
        Use::Commit => Ok(BranchUse::Commit),
        Use::Push => Ok(BranchUse::Push),
        Use::Read | Use::Write | Use::Create | Use::Edit | Use::Delete => {
            Err("with `branches`, `on` takes `commit` and `push`".to_owned())
        }
    };
    if on.is_empty() { &[Use::Commit, Use::Push] } else { on }.iter().map(convert).collect()
}

fn texts_of(patterns: &[impl ToString]) -> Vec<String> {
    patterns.iter().map(ToString::to_string).collect()
}

impl From<CustomRule> for RuleTable {
    fn from(rule: CustomRule) -> Self {
        let CustomRule { name, message, level, target, after, stops, passes } = rule;
        let mut table = Self { name, message, level: Some(level), after, stops, passes, ..Self::default() };
        match target {
            Target::Commands(commands) => (table.run, table.except) = (commands.any, texts_of(&commands.except)),
            Target::Tools(tools) => (table.tool, table.except) = (tools.any, texts_of(&tools.except)),
            Target::Files { paths, uses } => {
                table.put_paths(paths);
                table.on.extend(uses.iter().map(|used| match used {
                    FileUse::Read => Use::Read,
                    FileUse::Create => Use::Create,
                    FileUse::Edit => Use::Edit,
                    FileUse::Delete => Use::Delete,
                    FileUse::Commit => Use::Commit,
                }));
            }
            Target::Branches { names, uses, by } => {
                (table.branches, table.except, table.run) = (names.any, texts_of(&names.except), by);
                table.on.extend(uses.iter().map(|used| match used {
                    BranchUse::Commit => Use::Commit,
                    BranchUse::Push => Use::Push,
                }));
            }
            Target::Content { texts, paths } => {
                table.put_paths(paths);
                table.code_only = texts.code_only;
                for pattern in texts.any {
                    match pattern {
                        TextPattern::Literal(text) => table.text.push(text),
                        TextPattern::Regex(regex) => table.regex.push(regex),
                        TextPattern::Import(module) => table.import.push(module),
                    }
                }
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use crate::policy::PolicyFile;
    use crate::policy::custom::CustomRule;

    #[test]
    fn every_type_of_rule_reads_back_from_its_own_table() {
        for keys in [
            "run = ['rm -rf']\nexcept = ['rm -rf build']\nstops = ['rm -fr x', { read = 'a' }]",
            "tool = ['mcp__*']\nlevel = 'ask'",
            "paths = ['*.js']\nwithin = ['src/']\non = ['read', 'write']",
            "branches = ['main']\non = ['push']\nrun = ['git push -f']",
            "text = ['a']\nregex = ['b+']\ncode-only = true\nexcept = ['x/']",
            "run = 'git push'\nafter.run = 'make'\nstops = 'git push'",
            "run = ['git commit']\nafter = { run = ['make'], fresh = true }",
        ] {
            let rule: CustomRule = toml::from_str(&format!("message = 'm'\n{keys}")).unwrap();
            let file = PolicyFile::parse("policy.toml".as_ref(), &rule.to_toml()).unwrap();
            assert_eq!(file.custom[0].get_ref(), &rule);
        }
    }

    #[test]
    fn a_table_that_means_nothing_or_two_things_is_refused() {
        for (keys, cause) in [
            ("", "a rule needs one of"),
            ("run = ['a']\npaths = ['b']", "`run` does not go with"),
            ("run = ['a']\non = ['read']", "`on` does not go with"),
            ("paths = ['a']\non = ['push']", "`push` is done to `branches`"),
            ("regex = ['(']", "is not a regular expression"),
            ("text = ['']", "cannot be empty"),
            ("run = ['a && b']", "is not one command"),
            ("run = ['a']\nafter = { fresh = true }", "`after` needs one of"),
        ] {
            let error = toml::from_str::<CustomRule>(&format!("message = 'm'\n{keys}")).unwrap_err();
            assert!(error.message().contains(cause), "{keys}: {error}");
        }
    }
}
