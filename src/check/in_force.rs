//! Whether one scope holds the manifest, and nothing keeps it from working.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::source::Source;
use super::tree::{self, WorkTree};
use super::{CheckError, Finding, Problem, Report, pair, written};
use crate::audit::{self, Conflict, Document, DocumentError, Parsed, Scope, Spot};
use crate::environment::{Environment, PROGRAM};
use crate::policy::{PolicyError, PolicyFile, REPOSITORY_FILE};
use crate::settings::{self, Selection, Target};
use crate::{platform, text};

/// A settings file. A missing one is empty.
struct Layer {
    scope: Scope,
    path: PathBuf,
    parsed: Parsed,
}

/// One scope, with the files that the client reads beside it.
struct Installation<'a> {
    own: Layer,
    /// From the weakest to the strongest.
    others: Vec<Layer>,
    root: Option<&'a Path>,
    env: &'a Environment,
}

/// Checks a scope that has no base: the user's, the local or the managed one.
pub fn check_scope(env: &Environment, scope: Scope) -> Result<Report, CheckError> {
    let target = Target::locate(env, scope, None)?;
    let managed = Path::new(platform::MANAGED_SETTINGS_DIR);
    let others = settings::managed_files(managed).map_err(|error| CheckError::unreadable(managed, error))?;
    // Managed settings can drop the hooks of other scopes, but not their own.
    let others = others.into_iter().filter(|_| scope != Scope::Managed).map(|(scope, path)| Layer::read(scope, path));
    let installation = Installation {
        own: Layer::read(scope, target.file.clone())?,
        others: others.collect::<Result<_, _>>()?,
        root: target.root(),
        env,
    };
    let policy = match target.root() {
        Some(root) => PolicyFile::load(&tree::inside(root, &root.join(REPOSITORY_FILE))?),
        None => PolicyFile::of_user(env),
    };
    Ok(Report { findings: installation.findings(policy)?, ..Report::default() })
}

/// Checks a project's settings under its `policy` file.
pub(super) fn in_project(
    env: &Environment,
    files: &WorkTree<'_>,
    policy: Result<Option<PolicyFile>, PolicyError>,
) -> Result<Vec<Finding>, CheckError> {
    let mut layers = tree::settings_files(files.root, env).map(|(scope, path)| {
        let bytes = files.shared_settings(scope, &path)?.unwrap_or_default();
        Ok::<_, CheckError>(Layer { scope, parsed: Document::parse(&bytes), path })
    });
    let Some(own) = layers.next().transpose()? else { return Ok(Vec::new()) };
    Installation { own, others: layers.collect::<Result<_, _>>()?, root: Some(files.root), env }.findings(policy)
}

impl Layer {
    fn read(scope: Scope, path: PathBuf) -> Result<Self, CheckError> {
        Ok(Self { scope, parsed: Document::parse(&text::read_bytes(&path)?.unwrap_or_default()), path })
    }

    fn source(&self) -> Source {
        Source::settings(&self.path, &self.parsed)
    }
}

impl Installation<'_> {
    fn findings(&self, policy: Result<Option<PolicyFile>, PolicyError>) -> Result<Vec<Finding>, CheckError> {
        let mut findings = Vec::new();
        let selection = policy.and_then(|policy| {
            findings.extend(policy.iter().flat_map(|policy| written::failed_examples(policy, self.root, self.env)));
            Selection::new(self.own.scope, policy.as_ref())
        });
        let selection = selection.map_err(|error| findings.push(invalid_policy(error)));
        match (pair::invalid_settings(&self.own.path, &self.own.parsed), &self.own.parsed) {
            (Some(invalid), _) => findings.push(invalid),
            (None, Ok(document)) => {
                findings.extend(selection.iter().flat_map(|selection| self.gaps(selection, &document.value)));
                findings.extend(self.shim_faults(&document.value)?);
                findings.extend(self.conflicts());
            }
            (None, Err(DocumentError::Encoding(flaw) | DocumentError::Syntax(flaw))) => {
                return Err(CheckError::unreadable(&self.own.path, flaw));
            }
        }
        Ok(findings)
    }

    /// A finding that installing again repairs.
    fn lacking(&self, file: &Path, message: String) -> Finding {
        Finding::problem(Problem::NotInForce, file, message)
            .repaired_by(format!("{PROGRAM} install --scope {}", self.own.scope))
    }

    fn gaps(&self, selection: &Selection, settings: &Value) -> Vec<Finding> {
        let gaps = selection.gaps(settings);
        if gaps.is_empty() {
            return Vec::new();
        }
        let scope = self.own.scope;
        if gaps.len() == selection.gaps(&Value::Null).len() && settings::registered(settings, scope).is_empty() {
            return vec![self.lacking(&self.own.path, format!("{PROGRAM} is not installed in the {scope} scope"))];
        }
        let source = self.own.source();
        let from_manifest: Vec<&str> = selection.listing().map(|(id, _)| id).collect();
        let found = gaps.into_iter().map(|gap| {
            let finding = self.lacking(&self.own.path, format!("{} (manifest entry `{}`)", gap.message, gap.id));
            let is_skippable = gap.pointer.starts_with("/permissions/") && from_manifest.contains(&gap.id.as_str());
            let skipping = || format!("add \"{}\" to `skip` under [settings] in the policy file", gap.id);
            let if_intended = is_skippable.then(skipping);
            Finding { excerpt: None, if_intended, ..source.place(finding, &Spot::Pointer(gap.pointer)) }
        });
        found.collect()
    }

    fn shim_faults(&self, settings: &Value) -> Result<Vec<Finding>, CheckError> {
        let registered = settings::registered(settings, self.own.scope);
        let mut shims: Vec<PathBuf> =
            registered.iter().filter_map(|it| it.launcher.shim(self.env.home(), self.root)).collect();
        shims.sort();
        shims.dedup();
        let mut findings = Vec::new();
        for shim in shims {
            let leads_out =
                self.own.scope == Scope::Project && self.root.is_some_and(|root| !settings::stays_inside(&shim, root));
            let fault = if leads_out {
                Some("is a link that leads out of the repository".to_owned())
            } else {
                settings::shim_fault(&shim)?.map(|fault| fault.to_string())
            };
            findings.extend(fault.map(|fault| self.lacking(&shim, format!("the shim {fault}"))));
        }
        Ok(findings)
    }

    fn conflicts(&self) -> Vec<Finding> {
        let layers = std::iter::once(&self.own).chain(&self.others);
        let (layers, values): (Vec<&Layer>, Vec<(Scope, &Value)>) =
            layers.filter_map(|layer| Some((layer, (layer.scope, &layer.parsed.as_ref().ok()?.value)))).unzip();
        let found = audit::conflicts(&values).into_iter().filter(Conflict::affects_ours).map(|conflict| {
            let layer = layers[conflict.layer];
            let finding = Finding::problem(Problem::NotInForce, &layer.path, conflict.weakening.message);
            layer.source().place(finding.repaired_by("remove this entry"), &conflict.weakening.spot)
        });
        found.collect()
    }
}

fn invalid_policy(error: PolicyError) -> Finding {
    let finding = Finding::problem(Problem::InvalidPolicy, &error.path, error.message);
    Source::read(&error.path).place(finding.repaired_by("correct the file at this line"), &Spot::Line(error.line))
}
