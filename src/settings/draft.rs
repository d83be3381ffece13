//! Building an RFC 6902 patch, beside the value that it leads to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use json_patch::jsonptr::{Pointer, PointerBuf};
use json_patch::{AddOperation, PatchOperation, RemoveOperation, TestOperation};
use serde_json::{Value, json};

use super::edit::{Blanks, Misfit};
use super::item::Item;

/// The depth of `/hooks/Event/0/hooks/0`, the deepest place that holds an item.
const HANDLER_DEPTH: usize = 5;

/// Settings, and the operations that have been applied to them.
#[derive(Debug, Clone)]
pub struct Draft {
    pub value: Value,
    pub patch: Vec<PatchOperation>,
}

impl Draft {
    pub fn new(value: Value) -> Self {
        Self { value, patch: Vec::new() }
    }

    /// Appends `items` to their arrays, making the containers that are missing. One of another type is a misfit.
    pub fn append(&mut self, items: &[Item]) -> Result<(), Misfit> {
        let mut arrays: Vec<(PointerBuf, Vec<Value>)> = Vec::new();
        for item in items {
            let array = item.array();
            match arrays.iter_mut().find(|(known, _)| *known == array) {
                Some((_, members)) => members.push(item.member()),
                None => arrays.push((array, vec![item.member()])),
            }
        }
        for (array, members) in arrays {
            if let Some(found) = self.at(&array) {
                if !found.is_array() {
                    return Err(Misfit(array));
                }
                for value in members {
                    self.push(PatchOperation::Add(AddOperation { path: array.with_trailing_token("-"), value }))?;
                }
                continue;
            }
            let (mut path, mut value) = (&*array, Value::Array(members));
            while let Some((parent, key)) = path.split_back().filter(|(parent, _)| self.at(parent).is_none()) {
                (path, value) = (parent, json!({key.decoded(): value}));
            }
            if let Some(parent) = path.parent().filter(|parent| !self.at(parent).is_some_and(Value::is_object)) {
                return Err(Misfit(parent.to_buf()));
            }
            self.push(PatchOperation::Add(AddOperation { path: path.to_buf(), value }))?;
        }
        Ok(())
    }

    /// Removes what is at `places`, and the containers that this empties unless they are among `blanks`.
    pub fn remove(&mut self, mut places: Vec<PointerBuf>, blanks: &Blanks) -> Result<(), Misfit> {
        let mut removals = Vec::new();
        for depth in (1..=HANDLER_DEPTH).rev() {
            let mut by_parent: BTreeMap<PointerBuf, Vec<PointerBuf>> = BTreeMap::new();
            for place in places.extract_if(.., |place| place.count() == depth) {
                by_parent.entry(place.parent().unwrap_or(Pointer::root()).to_buf()).or_default().push(place);
            }
            for (parent, mut children) in by_parent {
                if !parent.is_root() && !blanks.contains_key(&parent) && self.size(&parent) == children.len() {
                    places.push(parent);
                } else {
                    // From the back, so that no removal moves the next.
                    children.sort_by_cached_key(|child| Reverse((child.len(), child.clone())));
                    removals.extend(children);
                }
            }
        }
        for path in removals {
            // Whoever applies the printed patch to a file that has since changed must not lose something else.
            let value = self.at(&path).ok_or_else(|| Misfit(path.clone()))?.clone();
            self.push(PatchOperation::Test(TestOperation { path: path.clone(), value }))?;
            self.push(PatchOperation::Remove(RemoveOperation { path }))?;
        }
        Ok(())
    }

    /// How many members of a container are worth keeping it for. A group's matcher is nothing without its hooks.
    fn size(&self, container: &Pointer) -> usize {
        match self.at(container) {
            Some(Value::Object(members)) => {
                members.len() - usize::from(container.count() == HANDLER_DEPTH - 2 && members.contains_key("matcher"))
            }
            Some(Value::Array(members)) => members.len(),
            Some(Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_)) | None => 0,
        }
    }

    fn at(&self, pointer: &Pointer) -> Option<&Value> {
        self.value.pointer(pointer.as_str())
    }

    fn push(&mut self, operation: PatchOperation) -> Result<(), Misfit> {
        json_patch::patch_unsafe(&mut self.value, std::slice::from_ref(&operation))
            .map_err(|error| Misfit(error.path))?;
        self.patch.push(operation);
        Ok(())
    }
}
