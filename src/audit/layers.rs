//! What the settings of one scope do to the hooks of another.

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
    let loaded = layers.iter().enumerate().filter(|(_, (_, settings))| schema::fault(settings).is_none());
    let loaded: Vec<(usize, Scope, &Value)> =
        loaded.map(|(layer, &(scope, settings))| (layer, scope, settings)).collect();
    let mut found = Vec::new();
    for silencer in SILENCERS.iter().filter(|silencer| silencer.is_certain()) {
        let strongest = loaded.iter().rfind(|(_, scope, settings)| silencer.value(settings, *scope).is_some());
        if let Some(&(layer, ..)) = strongest.filter(|(_, scope, settings)| silencer.active(settings, *scope).is_some())
        {
            found.push(Conflict { layer, weakening: silencer.weakening() });
        }
    }
    let mut weaker: Vec<Handler<'_>> = Vec::new();
    for (layer, _, settings) in loaded {
        let own = Handler::all(settings);
        found.extend(own.iter().filter_map(|copy| {
            let weakening = weaker.iter().find_map(|original| hooks::disarming(original, copy))?;
            Some(Conflict { layer, weakening })
        }));
        weaker.extend(own);
    }
    found
}
