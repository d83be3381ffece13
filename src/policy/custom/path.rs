//! Patterns for paths, close to those of `.gitignore`.

use std::fmt;
use std::path::Path;

use gix_glob::wildmatch::Mode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::platform::NAMES_IGNORE_CASE;

/// Endings of folders that people think of as files.
const BUNDLES: [&str; 6] = [".xcodeproj", ".xcworkspace", ".xcassets", ".lproj", ".framework", ".egg-info"];

/// A file, or a folder with all that is in it.
///
/// A name or glob without a slash matches at any depth. One with a slash inside starts at the rule's folder. `~/` is
/// the home folder, `./` the rule's folder and `../` everything outside it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct PathPattern(String);

/// The paths that match one of `any`, one of `within` and none of `except`. An empty `any` or `within` is no limit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PathSet {
    pub any: Vec<PathPattern>,
    pub within: Vec<PathPattern>,
    pub except: Vec<PathPattern>,
}

/// A path as one rule sees it.
#[derive(Debug, Clone, Copy)]
pub struct Located<'a> {
    pub absolute: &'a Path,
    /// The path from the rule's folder, if it is inside.
    pub relative: Option<&'a Path>,
    pub home: Option<&'a Path>,
    /// Whether a bare name matches outside the rule's folder too.
    pub names_match_outside: bool,
}

impl<'a> Located<'a> {
    /// A path inside the rule's folder, whose place on disk does not matter.
    pub fn inside(relative: &'a Path) -> Self {
        Self { absolute: Path::new(""), relative: Some(relative), home: None, names_match_outside: false }
    }
}

impl PathPattern {
    /// The patterns of `glob`, in which `*.{a,b}` is `*.a` and `*.b`.
    pub fn alternatives(glob: &str) -> Vec<Self> {
        match glob.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?))) {
            Some((before, (choices, after))) => {
                choices.split(',').map(|choice| Self([before, choice, after].concat())).collect()
            }
            None => vec![glob.into()],
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it matches at any depth.
    pub fn is_floating(&self) -> bool {
        !self.0.trim_end_matches('/').contains('/')
            && !matches!(self.0.as_str(), "./" | "../" | "~/" | "/" | "**" | "*")
    }

    /// Pieces of names that every path that it matches holds.
    pub fn fixed_pieces(&self) -> impl Iterator<Item = &str> {
        let plain_start = self.0.split(['[', '\\']).next().unwrap_or_default();
        plain_start.split(['/', '*', '?']).filter(|piece| !matches!(*piece, "" | "." | ".." | "~"))
    }

    /// A path that it matches, from the rule's folder.
    pub fn example(&self) -> String {
        let path =
            self.0.strip_prefix("./").unwrap_or(&self.0).replace("**/", "").replace("**", "*").replace(['*', '?'], "x");
        if path.is_empty() || path.ends_with('/') { path + "example" } else { path }
    }

    pub fn matches(&self, path: &Located) -> bool {
        let glob = self.0.as_str();
        let from = |start: Option<&Path>, glob| start.is_some_and(|path| matches_from_start(glob, path));
        if glob == "../" {
            path.relative.is_none() && !path.absolute.starts_with("/dev")
        } else if let Some(glob) = glob.strip_prefix("~/") {
            from(path.home.and_then(|home| path.absolute.strip_prefix(home).ok()), glob)
        } else if let Some(glob) = glob.strip_prefix('/') {
            // People write both `/etc` and `/src/generated`.
            let from_top = |path: &Path| from(path.strip_prefix("/").ok(), glob);
            // A project that lies in `/tmp` does not mean its own files by `/tmp`.
            let above_folder =
                path.relative.and_then(|inside| path.absolute.ancestors().nth(inside.iter().count() + 1));
            let is_own = !path.names_match_outside && above_folder.is_some_and(from_top);
            from_top(path.absolute) && !is_own || from(path.relative, glob)
        } else if glob == "./*" {
            path.relative.is_some_and(|path| path.components().count() == 1)
        } else if self.is_floating() {
            match path.relative {
                Some(relative) => matches_a_name(glob, relative),
                None => path.names_match_outside && matches_outside(glob, path.absolute),
            }
        } else {
            from(path.relative, glob.strip_prefix("./").unwrap_or(glob))
        }
    }
}

fn is_match(glob: &str, text: &Path) -> bool {
    let text = text.as_os_str().as_encoded_bytes();
    let case = if NAMES_IGNORE_CASE { Mode::IGNORE_CASE } else { Mode::empty() };
    // The first test is for names such as `[id].tsx`.
    glob.as_bytes() == text || gix_glob::wildmatch(glob.into(), text.into(), Mode::NO_MATCH_SLASH_LITERAL | case)
}

/// Whether the glob ends in a name like `*.js`, which is meant for files and not for a folder such as `next.js`.
fn is_for_files(glob: &str) -> bool {
    let is_bundle = |name: &str| BUNDLES.iter().any(|ending| name.ends_with(ending));
    glob.rsplit('/').next().is_some_and(|name| name.contains('*') && name.contains('.') && !is_bundle(name))
}

fn matches_from_start(glob: &str, path: &Path) -> bool {
    if is_for_files(glob) {
        return is_match(glob, path);
    }
    let folder = glob.trim_end_matches("/**").trim_end_matches('/');
    folder.is_empty() || path.ancestors().any(|start| is_match(folder, start))
}

fn matches_a_name(glob: &str, path: &Path) -> bool {
    let depth = if is_for_files(glob) { 1 } else { usize::MAX };
    path.iter().rev().take(depth).any(|name| is_match(glob.trim_end_matches('/'), Path::new(name)))
}

/// Outside its folder `tmp/` must not match all of `/tmp`, so only the last name counts, and hidden folders.
fn matches_outside(glob: &str, path: &Path) -> bool {
    matches_a_name(glob, if glob.starts_with('.') { path } else { Path::new(path.file_name().unwrap_or_default()) })
}

impl PathSet {
    pub fn of(any: Vec<PathPattern>) -> Self {
        Self { any, ..Self::default() }
    }

    pub fn contains(&self, path: &Located) -> bool {
        let is_in = |patterns: &[PathPattern]| patterns.iter().any(|pattern| pattern.matches(path));
        (if self.any.is_empty() { path.relative.is_some() } else { is_in(&self.any) })
            && (self.within.is_empty() || is_in(&self.within))
            && !is_in(&self.except)
    }
}

impl From<&str> for PathPattern {
    fn from(glob: &str) -> Self {
        Self(glob.to_owned())
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, path: &str) -> bool {
        let absolute = Path::new("/home/u/p").join(path);
        let relative = absolute.strip_prefix("/home/u/p").ok();
        let path =
            Located { absolute: &absolute, relative, home: Some(Path::new("/home/u")), names_match_outside: true };
        PathPattern::from(pattern).matches(&path)
    }

    #[test]
    fn a_pattern_matches_whole_names() {
        let table: &[(&str, &[&str], &[&str])] = &[
            ("vendor/", &["vendor", "vendor/a/b", "x/vendor/a"], &["vendor_utils.py", "/vendor/a"]),
            ("*.js", &["a.js", "src/a.js"], &["a.json", "next.js/a.ts"]),
            (".env", &["api/.env", "/other/.env"], &[".envrc"]),
            ("db/schema.rb", &["db/schema.rb"], &["x/db/schema.rb"]),
            ("src/**/*.css", &["src/a.css", "src/a/b.css"], &["a.css"]),
            ("dist/**", &["dist", "dist/a/b"], &["distant"]),
            ("dist/*", &["dist/a/b"], &["a"]),
            ("**/gen/", &["gen/a", "a/gen/b"], &["a/general"]),
            ("/etc", &["/etc/hosts", "etc/a"], &["a/etc"]),
            ("~/.ssh", &["/home/u/.ssh/id"], &[".ssh/id"]),
            ("./", &["a", "a/b"], &["/tmp/a"]),
            ("./*", &["a"], &["a/b"]),
            ("../", &["/tmp/a"], &["a", "/dev/null"]),
            ("app/[id].tsx", &["app/[id].tsx"], &["app/x.tsx"]),
        ];
        for (pattern, inside, outside) in table {
            assert_eq!(inside.iter().find(|path| !matches(pattern, path)), None, "{pattern}");
            assert_eq!(outside.iter().find(|path| matches(pattern, path)), None, "{pattern}");
        }
    }
}
