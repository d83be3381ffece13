//! One settings file, as the client would take it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::diagnosis::Check;
use crate::audit::{Document, DocumentError, Scope};
use crate::environment::Environment;
use crate::settings::{self, Failure, Registered};
use crate::{paths, text};

/// A settings file that the client loads.
#[derive(Debug)]
pub struct Layer {
    pub scope: Scope,
    pub path: PathBuf,
    /// The path for a person to read.
    pub name: String,
    pub document: Document,
    /// Our hooks in it.
    pub hooks: Vec<Registered>,
}

impl Layer {
    /// The file at `path`, if there is one, or why it does not count. A repository's must lie inside its `root`.
    pub fn read(scope: Scope, path: PathBuf, root: &Path, env: &Environment) -> Result<Option<Self>, Check> {
        let inside = path.strip_prefix(root).ok().filter(|_| scope.is_in_repository());
        let name = paths::abbreviated(inside.unwrap_or(&path), env.home());
        if inside.is_some() && path.exists() && !settings::stays_inside(&path, root) {
            let message = format!("{name} is a link that leads out of the repository, so it was not examined");
            return Err(Check::fault(message, "replace the link with a file").softened());
        }
        let read = text::read_bytes(&path).map_err(|error| Check::fault(error.to_string(), "make it a readable file"));
        let Some(bytes) = read? else { return Ok(None) };
        let dropped = |flaw| Check::fault(format!("Claude Code ignores all of {name}: {flaw}"), "correct that line");
        let document = Document::parse(&bytes).map_err(|error| match error {
            DocumentError::Syntax(flaw) => dropped(flaw),
            DocumentError::Encoding(flaw) => Check::fault(format!("cannot examine {name}: {flaw}"), "save it as UTF-8"),
        })?;
        if let Some(flaw) = document.fatal_value() {
            return Err(dropped(flaw));
        }
        let hooks = settings::registered(&document.value, scope);
        Ok(Some(Self { scope, path, name, document, hooks }))
    }

    pub fn value(&self) -> &Value {
        &self.document.value
    }

    /// Its hook that blocks tool calls, if it has one.
    pub fn guard(&self) -> Option<&Registered> {
        self.hooks.iter().rfind(|hook| hook.registration.fails == Failure::Closed)
    }

    /// The file and line of the value at `pointer`.
    pub fn place(&self, pointer: &str) -> String {
        format!("{}:{}", self.name, text::line_at(&self.document.text, self.document.span(pointer).start))
    }

    /// The advice to install into this scope again.
    pub fn reinstall(&self) -> String {
        match self.scope {
            Scope::User => "run `gitflow-hooks install`".to_owned(),
            Scope::Project | Scope::Local => format!("run `gitflow-hooks install --scope {}`", self.scope),
            Scope::Managed => "run `sudo gitflow-hooks install --scope managed`".to_owned(),
        }
    }
}
