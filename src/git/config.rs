//! A repository's git configuration, from all of its files.

use std::path::{Path, PathBuf};

use gix_config::file::{Metadata, includes, init};
use gix_config::{File, Source};

use super::{Branch, GitError};
use crate::environment::Environment;
use crate::text;

/// Every setting, weakest first. Keys are spelled as [`Config::canonical`] spells them.
#[derive(Debug, Clone, Default)]
pub struct Config(Vec<(String, String)>);

impl Config {
    /// Reads the system's, the user's and the repository's own files, with their includes.
    pub(super) fn load(
        env: &Environment,
        git_dir: &Path,
        common_dir: &Path,
        branch: impl FnOnce() -> Option<Branch>,
    ) -> Result<Self, GitError> {
        let mut files = Vec::new();
        for (path, source) in outer_files(env).into_iter().chain([(common_dir.join("config"), Source::Local)]) {
            files.extend(parse(&path, source)?);
        }
        let mut config = Self::flatten(&files);
        if config.get("extensions.worktreeconfig").is_some_and(Self::is_true) {
            files.extend(parse(&git_dir.join("config.worktree"), Source::Worktree)?);
            config = Self::flatten(&files);
        }
        if !config.0.iter().any(|(key, _)| key.starts_with("include")) {
            return Ok(config);
        }
        // Resolved once over all the files, because `includeIf hasconfig:` looks across them.
        let broken = |error: &dyn std::fmt::Display| GitError::unreadable(&common_dir.join("config"), error);
        let mut all = File::new(Metadata::api());
        for file in files {
            all.append(file).map_err(|error| broken(&error))?;
        }
        let branch = branch().and_then(|branch| gix_ref::FullName::try_from(branch.full()).ok());
        let conditional =
            includes::conditional::Context { git_dir: Some(git_dir), branch_name: branch.as_ref().map(AsRef::as_ref) };
        let interpolate = gix_config::path::interpolate::Context { home_dir: env.home(), ..Default::default() };
        let options = init::Options {
            includes: includes::Options::follow(interpolate, conditional),
            lossy: true,
            ..Default::default()
        };
        all.resolve_includes(options).map_err(|_| broken(&"a file that it includes is not valid git config"))?;
        Ok(Self::flatten(&[all]))
    }

    /// The configuration outside any repository.
    pub(super) fn outside(env: &Environment) -> Result<Self, GitError> {
        let nowhere = Path::new("/dev/null");
        Self::load(env, nowhere, nowhere, || None)
    }

    /// Reads one file in git's config format, without its includes.
    pub(super) fn of_file(path: &Path) -> Result<Self, GitError> {
        Ok(Self::flatten(parse(path, Source::Local)?.as_slice()))
    }

    /// `key` with its section and name in lower case. A subsection keeps its case.
    pub fn canonical(key: &str) -> String {
        let mut key = key.to_owned();
        let (first, last) = (key.find('.').unwrap_or(0), key.rfind('.').unwrap_or(0));
        key[..first].make_ascii_lowercase();
        key[last..].make_ascii_lowercase();
        key
    }

    /// Whether git reads `value` as true.
    pub fn is_true(value: &str) -> bool {
        !["false", "no", "off", "0", ""].iter().any(|no| value.eq_ignore_ascii_case(no))
    }

    /// The value in force for `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries().rev().find(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// Every value of `key`, weakest first.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.entries().filter(move |(found, _)| *found == key).map(|(_, value)| value)
    }

    /// Every key with its value.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The remote whose address `key` sets, if it is such a key.
    pub fn remote_of(key: &str) -> Option<&str> {
        key.strip_prefix("remote.")?.strip_suffix(".url")
    }

    /// Whether `git flow init` has been run.
    pub fn has_gitflow(&self) -> bool {
        self.entries().any(|(key, _)| {
            ["gitflow.branch.", "gitflow.prefix.", "gitflow.initialized"].iter().any(|start| key.starts_with(start))
        })
    }

    /// The production and development branches that `git flow init` recorded, in any edition's keys.
    pub fn gitflow_bases(&self) -> impl Iterator<Item = &str> {
        self.entries().filter_map(|(key, value)| match key.strip_prefix("gitflow.branch.")? {
            "master" | "main" | "develop" | "production" | "development" => Some(value),
            rest => rest.strip_suffix(".type").filter(|_| value == "base"),
        })
    }

    /// The prefix that `git flow init` recorded for a kind of branch, such as `feature`.
    pub fn gitflow_prefix(&self, kind: &str) -> Option<&str> {
        self.get(&format!("gitflow.prefix.{kind}")).or_else(|| self.get(&format!("gitflow.branch.{kind}.prefix")))
    }

    fn flatten(files: &[File]) -> Self {
        let mut entries = Vec::new();
        for section in files.iter().flat_map(File::sections) {
            let (header, body) = (section.header(), section.body());
            let mut prefix = String::from_utf8_lossy(header.name()).to_ascii_lowercase();
            if let Some(subsection) = header.subsection_name() {
                prefix = format!("{prefix}.{subsection}");
            }
            let mut names: Vec<String> = body.value_names().map(|name| name.to_ascii_lowercase()).collect();
            names.sort_unstable();
            names.dedup();
            for name in names {
                let mut values: Vec<String> = body.values(&name).iter().map(ToString::to_string).collect();
                if values.last().is_none_or(String::is_empty) && body.value_implicit(&name) == Some(None) {
                    values = vec!["true".to_owned()];
                }
                entries.extend(values.into_iter().map(|value| (format!("{prefix}.{name}"), value)));
            }
        }
        Self(entries)
    }
}

fn outer_files(env: &Environment) -> Vec<(PathBuf, Source)> {
    let mut files = Vec::with_capacity(4);
    if !env.var("GIT_CONFIG_NOSYSTEM").is_some_and(|value| Config::is_true(&value.to_string_lossy())) {
        files.push((env.var("GIT_CONFIG_SYSTEM").map_or("/etc/gitconfig".into(), PathBuf::from), Source::System));
    }
    if let Some(global) = env.var("GIT_CONFIG_GLOBAL") {
        files.push((global.into(), Source::User));
    } else {
        files.extend(env.config_home().map(|folder| (folder.join("git/config"), Source::Git)));
        files.extend(env.home().map(|home| (home.join(".gitconfig"), Source::User)));
    }
    files.retain(|(path, _)| path != Path::new("/dev/null"));
    files
}

fn parse(path: &Path, source: Source) -> Result<Option<File>, GitError> {
    let Some(bytes) = text::read_bytes(path)? else { return Ok(None) };
    let options = init::Options { lossy: true, ..Default::default() };
    // The parser's own message would quote the file, which may hold tokens.
    let file = File::from_bytes_no_includes(&bytes, Metadata::from(source).at(path), options);
    file.map(Some).map_err(|_| GitError::unreadable(path, "it is not valid git config"))
}
