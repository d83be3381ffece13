//! One policy file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::custom::CustomRule;
use super::team::TeamSettings;
use super::{Level, Model, Origin, RuleId};
use crate::text;

/// The name of a repository's policy file.
pub const REPOSITORY_FILE: &str = ".gitflow-hooks.toml";
/// The name of Vergil's project file, which names a branching model too.
pub const VERGIL_FILE: &str = "vergil.toml";

/// A gitflow-hooks policy: `.gitflow-hooks.toml` in a repository, or the user's `gitflow-hooks/config.toml`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PolicyFile {
    /// Repositories (globs) that are left alone unless they have a policy of their own. Read from the user's file only.
    pub unmanaged: Vec<String>,
    pub project: Project,
    /// The level of built-in rules.
    #[schemars(with = "BTreeMap<RuleId, Level>")]
    pub rules: BTreeMap<RuleId, Spanned<Level>>,
    pub settings: TeamSettings,
    /// Rules of your own.
    #[serde(rename = "rule")]
    #[schemars(with = "Vec<CustomRule>")]
    pub custom: Vec<Spanned<CustomRule>>,
    #[serde(skip)]
    pub path: PathBuf,
    /// The text that spans point into.
    #[serde(skip)]
    pub text: String,
}

/// How the project uses branches.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Project {
    /// Turns the flow rules on.
    pub branching_model: Option<Model>,
    /// The protected branches (globs), in place of the usual ones.
    pub protected: Option<Vec<String>>,
    /// Whether a work branch's name must hold an issue number. The model decides otherwise.
    pub issue_number: Option<bool>,
    /// Whether git is also judged when the agent's scripts run it. On by default.
    pub gate: Option<bool>,
}

/// A policy file that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}:{line}: {message}", path.display())]
pub struct PolicyError {
    pub path: PathBuf,
    pub line: usize,
    pub message: String,
}

impl PolicyFile {
    /// Reads the policy file or `vergil.toml` at `path`, if there is one.
    pub fn load(path: &Path) -> Result<Option<Self>, PolicyError> {
        let text = text::read(path).map_err(|error| PolicyError {
            path: path.to_owned(),
            line: 1,
            message: error.cause.to_string(),
        })?;
        text.map(|text| Self::parse(path, &text)).transpose()
    }

    /// Parses `text` as the file at `path`. Of a `vergil.toml`, only the branching model is read.
    pub fn parse(path: &Path, text: &str) -> Result<Self, PolicyError> {
        let mut text = text::without_bom(text).to_owned();
        let mut parsed = Self::parse_exactly(path, &text);
        if parsed.is_err() && text.contains(['“', '”', '‘', '’', '\u{a0}']) {
            // Typed in an editor that curls quotes. A file that is valid as it stands is never touched.
            text = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
            parsed = Self::parse_exactly(path, &text);
        }
        Ok(Self { path: path.to_owned(), text, ..parsed? })
    }

    /// Each `[[rule]]` with the line that it starts on.
    pub fn rules_by_line(&self) -> impl Iterator<Item = (usize, &CustomRule)> {
        // Tables come in the order of the text, so each count goes on from the one before.
        self.custom.iter().scan((0, 1), |(counted, line), rule| {
            *line += text::line_at(&self.text[*counted..], rule.span().start - *counted) - 1;
            *counted = rule.span().start;
            Some((*line, rule.get_ref()))
        })
    }

    /// Where a value of this file stands.
    pub fn origin_of<T>(&self, value: &Spanned<T>) -> Origin {
        Origin::File { path: self.path.clone(), line: text::line_at(&self.text, value.span().start) }
    }

    fn parse_exactly(path: &Path, text: &str) -> Result<Self, PolicyError> {
        let parsed =
            if path.ends_with(VERGIL_FILE) { deserialize::<Vergil>(text).map(Self::from) } else { deserialize(text) };
        parsed.map_err(|error| PolicyError {
            path: path.to_owned(),
            line: text::line_at(text, error.span().map_or(0, |span| span.start)),
            message: match (error.message(), error.span().and_then(|span| text.get(span))) {
                ("duplicate key", Some(key)) => format!("`{key}` is there twice; keep one, with what both hold"),
                (message, _) => with_suggestion(message),
            },
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Vergil {
    project: VergilProject,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct VergilProject {
    branching_model: Option<Model>,
}

impl From<Vergil> for PolicyFile {
    fn from(vergil: Vergil) -> Self {
        Self {
            project: Project { branching_model: vergil.project.branching_model, ..Project::default() },
            ..Self::default()
        }
    }
}

fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    let mut table = DeTable::parse(text)?;
    fold_names(table.get_mut(), false);
    T::deserialize(toml::de::Deserializer::from(table))
}

/// Whether two names of a key or a rule differ only as a policy file lets them: in letter case, and with `_` for `-`.
pub fn is_same_name(one: &str, other: &str) -> bool {
    folded(one) == folded(other)
}

fn folded(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "-")
}

/// Makes `Branching_Model = "GitFlow"` read as `branching-model = "gitflow"`. Values that are users' own text stay.
fn fold_names(table: &mut DeTable<'_>, holds_levels: bool) {
    let fold = |name: &mut std::borrow::Cow<'_, str>| {
        if name.contains(|c: char| c.is_ascii_uppercase() || c == '_') {
            *name = folded(name).into();
        }
    };
    for (written, mut value) in std::mem::take(table) {
        let mut key = written.clone();
        fold(key.get_mut());
        let name: &str = key.get_ref();
        match value.get_mut() {
            DeValue::Table(inner) => fold_names(inner, name == "rules"),
            DeValue::Array(items) => {
                for item in items.iter_mut() {
                    if let DeValue::Table(inner) = item.get_mut() {
                        fold_names(inner, false);
                    }
                }
            }
            DeValue::String(word) if holds_levels || matches!(name, "branching-model" | "level") => fold(word),
            DeValue::String(_)
            | DeValue::Integer(_)
            | DeValue::Float(_)
            | DeValue::Boolean(_)
            | DeValue::Datetime(_) => {}
        }
        // Two spellings of one key are ambiguous: the second is reported as it was written.
        if let Some(first) = table.insert(key, value) {
            table.insert(Spanned::new(written.span(), format!("{} (set twice)", written.get_ref()).into()), first);
        }
    }
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a "did you mean".
fn with_suggestion(message: &str) -> String {
    let message = message.trim();
    let mut names = message.split('`').skip(1).step_by(2);
    let kind = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "name",
        Some(_) | None => return message.to_owned(),
    };
    let unknown = names.next().unwrap_or_default();
    let names: Vec<&str> = names.collect();
    format!("unknown {kind} `{unknown}`; did you mean {}?", text::meant(unknown, &names))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<PolicyFile, String> {
        PolicyFile::parse(Path::new(REPOSITORY_FILE), text).map_err(|error| error.to_string())
    }

    #[test]
    fn a_slip_is_named_with_its_line_and_a_suggestion() {
        let error = |text| parse(text).unwrap_err();
        assert_eq!(
            error("[project]\nprotectd = []"),
            ".gitflow-hooks.toml:2: unknown key `protectd`; did you mean `protected`?"
        );
        assert_eq!(
            error("\n[rules]\nforce-psuh = 'off'"),
            ".gitflow-hooks.toml:3: unknown name `force-psuh`; did you mean `force-push`?"
        );
        assert_eq!(
            error("[project]\nbranching-model = 'gitflw'"),
            ".gitflow-hooks.toml:2: unknown name `gitflw`; did you mean `gitflow`?"
        );
    }

    #[test]
    fn a_file_as_people_type_it_reads_as_a_clean_one() {
        let file = parse("\u{feff}[Project]\r\n\tBranching_Model = “GitFlow”\r\nprotected = [‘Main’]\r\n[rules]\r\nRaw-Git = \"Deny\"").unwrap();
        assert_eq!(file.project.branching_model, Some(Model::Gitflow));
        assert_eq!(file.project.protected, Some(vec!["Main".to_owned()]));
        assert_eq!(*file.rules[&RuleId::RawGit].get_ref(), Level::Deny);
    }

    #[test]
    fn a_second_table_of_one_name_is_named() {
        let error = parse("[rules]\nraw-git = 'deny'\n\n[rules]\nforce-push = 'ask'").unwrap_err();
        assert_eq!(error, ".gitflow-hooks.toml:4: `rules` is there twice; keep one, with what both hold");
    }

    #[test]
    fn each_rule_has_the_line_that_it_starts_on() {
        let lines = |text| parse(text).unwrap().rules_by_line().map(|(line, _)| line).collect::<Vec<_>>();
        let tables = "# é\r\n[[rule]]\nmessage = 'a'\nrun = 'a'\n\n[rules]\n[[rule]]\nmessage = 'b'\nrun = 'b'";
        assert_eq!(lines(tables), [2, 7]);
        assert_eq!(lines("rule = [\n{ message = 'a', run = 'a' }, { message = 'b', run = 'b' },\n]"), [2, 2]);
    }

    #[test]
    fn two_spellings_of_one_key_are_refused() {
        assert!(parse("[rules]\nraw-git = 'deny'\nraw_git = 'off'").unwrap_err().contains("set twice"));
    }

    #[test]
    fn only_the_model_is_read_from_vergil() {
        let text = "[project]\nbranching-model = 'library-release'\nprotected = 5\n[ci]\nversions = ['3']";
        let file = PolicyFile::parse(Path::new(VERGIL_FILE), text).unwrap();
        assert_eq!(file.project, Project { branching_model: Some(Model::LibraryRelease), ..Project::default() });
    }
}
