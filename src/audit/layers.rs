//! What the settings of one scope do to the hooks of another.

use std::collections::HashMap;

use serde_json::Value;

use super::hooks::{self, Handler};
use super::silencers::SILENCERS;
use super::{Kind, Scope, Weakening, schema};

/// Something that keeps hooks from working.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// The position, among the layers, of the file that does it. The weakening's spot is in that file.
    pub layer: usize,
    pub weakening: Weakening,
}

impl Conflict {
    /// Whether our own protection suffers, and not only another tool's hook.
    pub fn affects_ours(&self) -> bool {
        self.weakening.kind == Kind::Silenced
    }
}

/// What silences or disarms hooks when the client reads `layers` together, given from the weakest to the strongest.
pub fn conflicts(layers: &[(Scope, &Value)]) -> Vec<Conflict> {
    let numbered = layers.iter().enumerate().map(|(number, &(scope, settings))| Layer { number, scope, settings });
    let loaded: Vec<Layer<'_>> = numbered.filter(|layer| schema::fault(layer.settings).is_none()).collect();
    let mut found = silenced(&loaded);
    found.extend(disarmed(&loaded));
    found
}

struct Layer<'a> {
    number: usize,
    scope: Scope,
    settings: &'a Value,
}

fn silenced(layers: &[Layer<'_>]) -> Vec<Conflict> {
    let found = SILENCERS.iter().filter(|silencer| silencer.is_certain()).filter_map(|silencer| {
        let strongest = layers.iter().rfind(|layer| silencer.value(layer.settings, layer.scope).is_some())?;
        silencer.active(strongest.settings, strongest.scope)?;
        Some(Conflict { layer: strongest.number, weakening: silencer.weakening() })
    });
    found.collect()
}

fn disarmed(layers: &[Layer<'_>]) -> Vec<Conflict> {
    let mut found = Vec::new();
    let mut weaker: HashMap<String, Vec<Handler<'_>>> = HashMap::new();
    for layer in layers {
        let own = Handler::all(layer.settings);
        found.extend(own.iter().filter_map(|copy| {
            let weakening = weaker.get(&copy.identity)?.iter().find_map(|original| hooks::disarming(original, copy))?;
            Some(Conflict { layer: layer.number, weakening })
        }));
        for handler in own {
            weaker.entry(handler.identity.clone()).or_default().push(handler);
        }
    }
    found
}
