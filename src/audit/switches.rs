//! Settings with a single value, and the direction in which each is weaker.

use serde_json::Value;

use super::document::dotted;
use super::{Kind, Scope, Weakening};

/// A setting that is on or off.
struct Switch {
    pointer: &'static str,
    /// The weaker of its two values.
    weaker: bool,
    default: bool,
    /// What follows from the weaker value.
    effect: &'static str,
}

const fn opens(pointer: &'static str, effect: &'static str) -> Switch {
    Switch { pointer, weaker: true, default: false, effect }
}

const fn guards(pointer: &'static str, effect: &'static str) -> Switch {
    Switch { pointer, weaker: false, default: false, effect }
}

const SWITCHES: &[Switch] = &[
    opens("/enableAllProjectMcpServers", "the project's MCP servers start without approval"),
    opens("/skipDangerousModePermissionPrompt", "bypass mode starts without a warning"),
    guards("/disableSkillShellExecution", "skills run shell commands that no hook sees"),
    guards("/permissions/blockReadsOutsideWorkingDirectories", "files outside the project can be read"),
    guards("/permissions/blockWritesOutsideWorkingDirectories", "files outside the project can be written"),
    guards("/autoMode/classifyAllShell", "allowed commands skip the classifier"),
    guards("/sandbox/enabled", "commands run unconfined"),
    guards("/sandbox/failIfUnavailable", "commands run unconfined where the sandbox cannot start"),
    guards("/sandbox/network/strictAllowlist", "hosts outside the allow list can be reached"),
    Switch { default: true, ..opens("/sandbox/allowUnsandboxedCommands", "a command can retry outside the sandbox") },
    Switch { default: true, ..opens("/sandbox/autoAllowBashIfSandboxed", "sandboxed commands run without a question") },
    opens("/sandbox/enableWeakerNestedSandbox", "the sandbox confines less"),
    opens("/sandbox/enableWeakerNetworkIsolation", "the network is less isolated"),
    opens("/sandbox/allowAppleEvents", "commands can drive other applications"),
    opens("/sandbox/allowNestedUserNamespaces", "commands can create user namespaces"),
    opens("/sandbox/credentials/allowPlaintextInject", "credentials can be sent in the clear"),
    opens("/sandbox/filesystem/disabled", "the file system is not confined"),
    opens("/sandbox/network/allowAllUnixSockets", "every Unix socket can be reached"),
    opens("/sandbox/network/allowLocalBinding", "commands can listen on local ports"),
];

/// The switches that only managed settings can set.
const MANAGED_SWITCHES: &[Switch] = &[
    guards("/allowManagedMcpServersOnly", "users and projects can allow MCP servers"),
    guards("/sandbox/filesystem/allowManagedReadPathsOnly", "users and projects can open hidden paths"),
    guards("/sandbox/network/allowManagedDomainsOnly", "users and projects can allow hosts"),
];

/// The keys that lock a mode away.
const BYPASS_LOCKS: &[&str] = &["/permissions/disableBypassPermissionsMode"];
const AUTO_LOCKS: &[&str] = &["/permissions/disableAutoMode", "/disableAutoMode"];

const MODE: &str = "/permissions/defaultMode";

pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    let switches = SWITCHES.iter().chain(if scope == Scope::Managed { MANAGED_SWITCHES } else { &[] });
    let mut found: Vec<Weakening> = switches.filter_map(|switch| switch.flipped(before, after)).collect();
    for (mode, keys) in [("bypass", BYPASS_LOCKS), ("auto", AUTO_LOCKS)] {
        if let (Some(pointer), None) = (lock(before, keys), lock(after, keys)) {
            let message = format!("`{}` is gone, so {mode} mode is available again", dotted(pointer));
            found.push(Weakening::lost(Kind::SettingLoosened, pointer, message));
        }
    }
    if freedom(after, scope) > freedom(before, scope) {
        let mode = after.pointer(MODE).unwrap_or(&Value::Null);
        let message = format!("`{}` is now {mode}, so less is asked", dotted(MODE));
        found.push(Weakening::added(Kind::SettingLoosened, MODE, message));
    }
    found
}

impl Switch {
    fn flipped(&self, before: &Value, after: &Value) -> Option<Weakening> {
        let written = |settings: &Value| settings.pointer(self.pointer).and_then(Value::as_bool);
        let is_weak = |settings| written(settings).unwrap_or(self.default) == self.weaker;
        (is_weak(after) && !is_weak(before)).then(|| {
            let state = if self.weaker { "on" } else { "off" };
            let message = format!("`{}` is now {state}, so {}", dotted(self.pointer), self.effect);
            match written(after) {
                Some(_) => Weakening::added(Kind::SettingLoosened, self.pointer, message),
                None => Weakening::lost(Kind::SettingLoosened, self.pointer, message),
            }
        })
    }
}

/// The one of `keys` that `settings` hold.
fn lock(settings: &Value, keys: &[&'static str]) -> Option<&'static str> {
    keys.iter().copied().find(|pointer| settings.pointer(pointer).is_some())
}

/// How much the default mode does without a question.
fn freedom(settings: &Value, scope: Scope) -> u8 {
    match settings.pointer(MODE).and_then(Value::as_str) {
        Some("bypassPermissions") if !scope.is_in_repository() && lock(settings, BYPASS_LOCKS).is_none() => 3,
        Some("auto") if lock(settings, AUTO_LOCKS).is_none() => 2,
        Some("acceptEdits") => 1,
        Some(_) | None => 0,
    }
}
