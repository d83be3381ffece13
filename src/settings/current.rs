//! A settings file as it stands: what in it is ours, and its text after a change.

use std::collections::HashSet;

use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::{Value, json};

use super::draft::Draft;
use super::edit::{self, Misfit};
use super::item::{Item, List};
use super::plan::{Change, Plan, Role};
use super::receipt::{self, Receipt, Void};
use super::{SettingsError, Target};
use crate::audit::{self, DEFAULTS, Document, DocumentError, Flaw, Scope};
use crate::environment::Environment;
use crate::platform::Mode;
use crate::{paths, text};

/// A rule or hook in the file.
#[derive(Debug, Clone)]
pub struct Found {
    pub place: PointerBuf,
    pub item: Item,
    /// Whether the receipt says that we added it. Of two copies, that is the first.
    pub recorded: bool,
}

#[derive(Debug)]
pub struct Current<'a> {
    pub target: &'a Target,
    env: &'a Environment,
    pub document: Document,
    pub items: Vec<Found>,
    /// The stored receipt, less what is no longer true of the file.
    pub receipt: Receipt,
    stored_receipt: Option<Receipt>,
    bytes: Option<Vec<u8>>,
}

impl<'a> Current<'a> {
    /// Reads the target, refusing a file that cannot be edited with certainty.
    pub fn read(env: &'a Environment, target: &'a Target) -> Result<Self, SettingsError> {
        let stored_receipt = Receipt::load(&Receipt::path(env, &target.file)?)?;
        let bytes = target.read()?;
        let unusable = |flaw| SettingsError::Unusable { path: target.file.clone(), flaw };
        let document = Document::parse(bytes.as_deref().unwrap_or_default())
            .map_err(|(DocumentError::Encoding(flaw) | DocumentError::Syntax(flaw))| unusable(flaw))?;
        if let Some(flaw) = document.duplicate_key() {
            return Err(unusable(flaw.clone()));
        }
        let empty = || Receipt::empty(receipt::portable(env, &target.file), target.scope);
        let mut receipt = stored_receipt.clone().unwrap_or_else(empty);
        let mut unclaimed: HashSet<Item> = receipt.items.drain(..).collect();
        let items: Vec<Found> = Item::all_in(&document.value)
            .map(|(place, item)| Found { place, recorded: unclaimed.remove(&item), item })
            .collect();
        receipt.items = items.iter().filter(|found| found.recorded).map(|found| found.item.clone()).collect();
        if receipt.items.is_empty() {
            // The file has been replaced, so what it once was says nothing about it.
            receipt.void = None;
            receipt.blanks.clear();
        }
        receipt.blanks.retain(|place, _| document.value.pointer(place.as_str()).is_some());
        Ok(Self { target, env, document, items, receipt, stored_receipt, bytes })
    }

    /// Whether this machine has a record of an install that has not been undone.
    pub fn has_record(&self) -> bool {
        self.stored_receipt.as_ref().is_some_and(|stored| !stored.items.is_empty())
    }

    /// `"$defaults"`, if it is all that `soft_deny` holds once `leaving` are gone. Beside any other entry it must stay.
    pub fn idle_defaults(&self, leaving: &[&Found]) -> Option<&Found> {
        let is_soft = |found: &Found| matches!(&found.item, Item::Rule(List::SoftDeny, text) if text != DEFAULTS);
        let going = leaving.iter().filter(|found| is_soft(found)).count();
        let is_alone = List::SoftDeny.members(&self.document.value).len() == going + 1;
        self.items.iter().find(|found| is_alone && found.item == Item::defaults())
    }

    /// The settings once `leaving` are gone.
    pub fn without(&self, leaving: &[&Found]) -> Result<Value, SettingsError> {
        Ok(self.drafted(&[], leaving)?.value)
    }

    /// The plan that adds `added` to the settings and takes `leaving` out, and the settings that it leads to.
    pub fn revise(&self, added: Vec<Item>, leaving: &[&Found]) -> Result<(Plan, Value), SettingsError> {
        let draft = self.drafted(&added, leaving)?;
        let removed: Vec<Item> = leaving.iter().map(|found| found.item.clone()).collect();
        let mut receipt = self.receipt.clone();
        let gone: HashSet<&Item> = removed.iter().collect();
        receipt.items.retain(|item| !gone.contains(item));
        receipt.items.extend(added.iter().cloned());
        let mut changes = Vec::new();
        if !draft.patch.is_empty() {
            let after = self.text_after(&draft, &mut receipt)?;
            receipt.written = Some(receipt::fingerprint(after.as_deref().map(str::as_bytes)));
            // A user's own settings come to hold tokens.
            let mode =
                if matches!(self.target.scope, Scope::User | Scope::Local) { Mode::Private } else { Mode::Shared };
            let (path, before) = (self.target.file.clone(), self.bytes.clone());
            changes.push(Change { path, role: Role::Settings, before, after, mode });
        }
        let plan = Plan {
            settings: self.target.file.clone(),
            patch: draft.patch,
            added,
            removed,
            changes,
            notes: Vec::new(),
            old_receipt: self.stored_receipt.clone(),
            new_receipt: receipt,
        };
        Ok((plan, draft.value))
    }

    /// An error about the settings file.
    pub fn unusable(&self, flaw: Flaw) -> SettingsError {
        SettingsError::Unusable { path: self.target.file.clone(), flaw }
    }

    fn drafted(&self, added: &[Item], leaving: &[&Found]) -> Result<Draft, SettingsError> {
        let mut draft = Draft::new(self.document.value.clone());
        // Appending moves nothing, and keeps a list that is being refilled from being pruned.
        draft.append(added).map_err(|Misfit(place)| {
            let kind = if place.count() == 1 { "an object" } else { "a list" };
            let cause = format!("`{}` must be {kind}", audit::dotted(place.as_str()));
            self.unusable(self.document.flaw_at(place.as_str(), cause))
        })?;
        draft.remove(leaving.iter().map(|found| found.place.clone()).collect(), &self.receipt.blanks)?;
        Ok(draft)
    }

    /// The file's text after `draft`, or `None` for no file. `receipt` learns what it takes to get back.
    fn text_after(&self, draft: &Draft, receipt: &mut Receipt) -> Result<Option<String>, SettingsError> {
        let place = receipt::portable(self.env, &paths::resolved(&self.target.file));
        let mut text = String::from_utf8_lossy(self.bytes.as_deref().unwrap_or_default()).into_owned();
        if self.document.text.trim().is_empty() {
            let bom = &text[..text.len() - text::without_bom(&text).len()];
            let seed = [bom, "{}", if text.contains("\r\n") { "\r\n" } else { "\n" }].concat();
            let blank = std::mem::replace(&mut text, seed);
            receipt.void = Some(if self.bytes.is_some() { Void::Blank(blank) } else { Void::Absent(place.clone()) });
        }
        let text = edit::apply(&text, &draft.patch, &mut receipt.blanks)?;
        // The patch has been applied twice, to the value and to the text. Only if they agree is either trusted.
        if !Document::parse(text.as_bytes()).is_ok_and(|written| written.value == draft.value) {
            return Err(Misfit(Pointer::root().to_buf()).into());
        }
        Ok(match receipt.void.take_if(|_| draft.value == json!({})) {
            Some(Void::Absent(made)) if made == place => None,
            Some(Void::Blank(blank)) => Some(blank),
            Some(Void::Absent(_)) | None => Some(text),
        })
    }
}
