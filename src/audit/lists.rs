//! Lists that grant or withhold something, other than permission rules.

use std::collections::HashSet;

use serde_json::Value;

use super::document::{child, dotted, list};
use super::{Kind, Weakening};
use crate::pattern::{PatternSet, Syntax};

/// A list, and how its entries are compared.
struct List {
    pointer: &'static str,
    role: Role,
    /// Entries without a syntax are compared whole.
    syntax: Option<Syntax>,
    /// A switch that grants all that the list could.
    outdone_by: Option<&'static str>,
}

#[derive(PartialEq, Eq)]
enum Role {
    Withholds,
    Grants,
    /// It grants, except what this other list withholds.
    GrantsUnless(&'static str),
    /// It grants, and without it everything is granted.
    Confines,
}

const fn entry(pointer: &'static str, role: Role, syntax: Option<Syntax>) -> List {
    List { pointer, role, syntax, outdone_by: None }
}

const TREE: Option<Syntax> = Some(Syntax::Tree);
const DENIED_DOMAINS: &str = "/sandbox/network/deniedDomains";
const DISABLED_SERVERS: &str = "/disabledMcpjsonServers";
const ALLOWED_SERVERS: &str = "/allowedMcpServers";
const DIRECTORIES: &str = "/permissions/additionalDirectories";
const UNCONFINED_FILES: &str = "/sandbox/filesystem/disabled";

const LISTS: &[List] = &[
    entry(DIRECTORIES, Role::Grants, TREE),
    entry("/enabledMcpjsonServers", Role::GrantsUnless(DISABLED_SERVERS), None)
        .outdone_by("/enableAllProjectMcpServers"),
    entry(DISABLED_SERVERS, Role::Withholds, None),
    entry(ALLOWED_SERVERS, Role::Confines, None),
    entry("/deniedMcpServers", Role::Withholds, None),
    entry("/allowedHttpHookUrls", Role::Confines, Some(Syntax::Name)),
    entry("/httpHookAllowedEnvVars", Role::Confines, None),
    entry("/sandbox/excludedCommands", Role::Grants, Some(Syntax::Command)),
    entry("/sandbox/filesystem/allowRead", Role::Grants, TREE).outdone_by(UNCONFINED_FILES),
    entry("/sandbox/filesystem/allowWrite", Role::GrantsUnless("/sandbox/filesystem/denyWrite"), TREE)
        .outdone_by(UNCONFINED_FILES),
    entry("/sandbox/filesystem/denyRead", Role::Withholds, TREE),
    entry("/sandbox/filesystem/denyWrite", Role::Withholds, TREE),
    entry("/sandbox/network/allowedDomains", Role::GrantsUnless(DENIED_DOMAINS), Some(Syntax::Host)),
    entry(DENIED_DOMAINS, Role::Withholds, Some(Syntax::Host)),
    entry("/sandbox/network/allowUnixSockets", Role::Grants, TREE).outdone_by("/sandbox/network/allowAllUnixSockets"),
    entry("/sandbox/network/allowMachLookup", Role::Grants, Some(Syntax::Name)),
    entry("/sandbox/credentials/files", Role::Withholds, None),
    entry("/sandbox/credentials/envVars", Role::Withholds, None),
];

pub fn weakenings(before: &Value, after: &Value) -> Vec<Weakening> {
    let lists = LISTS.iter().filter(|list| !list.granted_all(before));
    lists.flat_map(|list| list.weakenings(before, after)).chain(plugins(before, after)).collect()
}

impl List {
    const fn outdone_by(self, switch: &'static str) -> Self {
        Self { outdone_by: Some(switch), ..self }
    }

    /// Whether `settings` already grant whatever the list might gain.
    fn granted_all(&self, settings: &Value) -> bool {
        let is_on = |switch| settings.pointer(switch).is_some_and(|value| *value == true);
        // The other lists that confine are joined across scopes, where a first entry widens another scope's list.
        self.outdone_by.is_some_and(is_on)
            || (self.pointer == ALLOWED_SERVERS && settings.pointer(self.pointer).is_none())
    }

    fn weakenings(&self, before: &Value, after: &Value) -> Vec<Weakening> {
        let is_gone = before.pointer(self.pointer).is_some() && after.pointer(self.pointer).is_none();
        if self.role == Role::Confines && is_gone {
            let message = format!("`{}` is gone, and without that list everything is allowed", dotted(self.pointer));
            return vec![Weakening::lost(Kind::SettingLoosened, self.pointer, message)];
        }
        let (old, new) = (list(before, self.pointer), list(after, self.pointer));
        let (entries, cover, also) = match self.role {
            Role::Withholds => (old, new, &[][..]),
            // The project's own folder is always open.
            Role::Grants if self.pointer == DIRECTORIES => (new, old, &[Value::from(".")][..]),
            Role::Grants | Role::Confines => (new, old, &[][..]),
            Role::GrantsUnless(withheld) => (new, old, list(after, withheld)),
        };
        let cover: HashSet<String> = cover.iter().chain(also).flat_map(|entry| self.covered_by(entry)).collect();
        let patterns = self.syntax.map(|syntax| (syntax, PatternSet::of(syntax, &cover)));
        let found = entries.iter().enumerate().filter_map(|(index, entry)| {
            let text = Some(self.text_of(entry)).filter(|text| !cover.contains(text))?;
            let Some((syntax, set)) = &patterns else { return Some(self.weakening(index, entry)) };
            let gap = set.gap(*syntax, &text)?.map(|witness| unrooted(&witness, *syntax));
            Some(self.weakening(index, entry).shown_by(gap))
        });
        found.collect()
    }

    fn weakening(&self, index: usize, entry: &Value) -> Weakening {
        let (pointer, name) = (format!("{}/{index}", self.pointer), dotted(self.pointer));
        if self.role == Role::Withholds {
            Weakening::lost(Kind::SettingLoosened, pointer, format!("`{name}` loses {entry}"))
        } else {
            Weakening::added(Kind::SettingLoosened, pointer, format!("`{name}` gains {entry}"))
        }
    }

    /// The entries that `entry` is as good as. A credential that is denied is as safe as one that is masked.
    fn covered_by(&self, entry: &Value) -> Vec<String> {
        let mut texts = vec![self.text_of(entry)];
        if entry["mode"] == "deny" {
            let mut masked = entry.clone();
            masked["mode"] = "mask".into();
            texts.push(self.text_of(&masked));
        }
        texts
    }

    fn text_of(&self, entry: &Value) -> String {
        match (entry.as_str(), self.syntax) {
            (Some(path), TREE) => rooted(path),
            (Some(text), _) => text.to_owned(),
            (None, _) => {
                let mut entry = entry.clone();
                entry.sort_all_objects();
                entry.to_string()
            }
        }
    }
}

/// Stands for the root folder, which holds every other starting point.
const ROOT: &str = "ROOT";

/// `path` below [`ROOT`], so that containment is a matter of prefixes. Each starting point is a folder of its own.
fn rooted(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    let mut start = if path.starts_with('/') { String::new() } else { ".".to_owned() };
    for (index, part) in path.trim_end_matches("/**").split('/').enumerate() {
        match part {
            "~" if index == 0 => part.clone_into(&mut start),
            "" | "." => {}
            ".." if parts.pop().is_some() || start.is_empty() => {}
            ".." => start.push_str("\0.."),
            _ => parts.push(part),
        }
    }
    [ROOT, &start].into_iter().filter(|part| !part.is_empty()).chain(parts).collect::<Vec<_>>().join("/")
}

/// A witness as people write it.
fn unrooted(witness: &str, syntax: Syntax) -> String {
    match witness.strip_prefix(ROOT).filter(|_| syntax == Syntax::Tree) {
        Some("") => "/".to_owned(),
        Some(path) => {
            let relative =
                path.strip_prefix('/').filter(|rest| matches!(rest.split(['/', '\0']).next(), Some("." | "~")));
            relative.unwrap_or(path).trim_start_matches(".\0").replace('\0', "/")
        }
        None => witness.to_owned(),
    }
}

/// Plugins and marketplaces bring hooks and tools of their own.
fn plugins<'a>(before: &'a Value, after: &'a Value) -> impl Iterator<Item = Weakening> {
    let entries = |key: &str| after[key].as_object().into_iter().flatten();
    let is_on = |state: &Value| *state == true || state.is_array();
    let enabled = entries("enabledPlugins")
        .filter(move |(name, state)| is_on(state) && !is_on(&before["enabledPlugins"][name]))
        .map(|(name, _)| (child("/enabledPlugins", name), format!("the plugin `{name}` is now enabled")));
    let known = entries("extraKnownMarketplaces")
        .filter(|(name, market)| market["source"] != before["extraKnownMarketplaces"][name]["source"])
        .map(|(name, _)| {
            (child("/extraKnownMarketplaces", name), format!("the marketplace `{name}` has a new source"))
        });
    enabled.chain(known).map(|(pointer, message)| Weakening::added(Kind::SettingLoosened, pointer, message))
}
