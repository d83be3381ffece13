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

/// The modes that can be locked away, each with the keys that do so.
const LOCKS: [(&str, &[&str]); 2] = [
    ("bypass", &["/permissions/disableBypassPermissionsMode"]),
    ("auto", &["/permissions/disableAutoMode", "/disableAutoMode"]),
];

const MODE: &str = "/permissions/defaultMode";

pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    let mut found: Vec<Weakening> = SWITCHES.iter().filter_map(|switch| switch.flipped(before, after)).collect();
    for (mode, pointers) in LOCKS {
        let lock = |settings: &Value| pointers.iter().find(|pointer| settings.pointer(pointer).is_some());
        if let (Some(&pointer), None) = (lock(before), lock(after)) {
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

/// How much the default mode does without a question.
fn freedom(settings: &Value, scope: Scope) -> u8 {
    match settings.pointer(MODE).and_then(Value::as_str) {
        Some("bypassPermissions") if !scope.is_in_repository() => 3,
        Some("auto") => 2,
        Some("acceptEdits") => 1,
        Some(_) | None => 0,
    }
}
