//! The values that make the client ignore a whole settings file, as seen with Claude Code 2.1.328.
//!
//! This is not the published schema: the client forgives much that the schema forbids. A key that is not listed here
//! is unknown to the client, or skipped alone when it is wrong.

use serde_json::Value;

use super::document::child;
use super::shape::Shape::{
    Any, Count, Fraction, List, Map, Number, Object, Positive, Switch, SwitchOr, Text, Texts, Url, Word,
};
use super::shape::{Fault, Fields, Shape};

/// The events whose hooks decide permissions. The client drops the file sooner than run without one of them.
const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

const TEXTS: Shape = List(&Text);

const SETTINGS: Fields = &[
    (
        "$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
         gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
         prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion",
        Text,
    ),
    (
        "agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly allowManagedMcpServersOnly
         allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled autoScrollEnabled
         awaySummaryEnabled axScreenReader channelsEnabled disableAgentView disableAllHooks disableArtifact
         disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSideloadFlags
         disableSkillShellExecution disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact
         enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh
         includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled prefersReducedMotion
         remoteControlAtStartup respectGitignore respondToBashCommands showClearContextOnPlanAccept
         showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt skipWebFetchPreflight
         spinnerTipsEnabled syntaxHighlightingDisabled terminalProgressBarEnabled useAutoModeDuringPlan verbose
         voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
        Switch,
    ),
    (
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
         enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars pluginSuggestionMarketplaces",
        TEXTS,
    ),
    ("allowedChannelPlugins blockedMarketplaces sshConfigs strictKnownMarketplaces", List(&Any)),
    ("env pluginConfigs", Map(&Any)),
    ("voice", Object("", &[("enabled autoSubmit", Switch)])),
    ("cleanupPeriodDays skillListingMaxDescChars", Count),
    ("feedbackSurveyRate skillListingBudgetFraction", Fraction),
    ("disableAutoMode disableDeepLinkRegistration", Word("disable")),
    ("autoUpdatesChannel", Word("latest stable rc")),
    ("defaultShell", Word("bash powershell")),
    ("parentSettingsBehavior", Word("first-wins merge")),
    ("tui", Word("default fullscreen")),
    ("workflowSizeGuideline", Word("unrestricted small medium large")),
    ("forceLoginOrgUUID", Texts),
    ("modelOverrides", Map(&Text)),
    ("skillOverrides", Map(&Word("on name-only user-invocable-only off"))),
    ("enabledPlugins", Map(&SwitchOr(&TEXTS))),
    ("attribution", SwitchOr(&Object("", &[("commit pr", Text)]))),
    (
        "fileSuggestion statusLine",
        Object("type command", &[("type", Word("command")), ("command", Text), ("padding", Number)]),
    ),
    ("spinnerVerbs", Object("verbs", &[("verbs", TEXTS), ("mode", Word("append replace"))])),
    ("worktree", Object("", &[("baseRef", Word("fresh head")), ("sparsePaths symlinkDirectories", TEXTS)])),
    ("autoMode", Object("", &[("allow environment hard_deny soft_deny", TEXTS), ("classifyAllShell", Switch)])),
    ("permissions", Object("", PERMISSIONS)),
    ("sandbox", Object("", SANDBOX)),
];

const PERMISSIONS: Fields = &[
    ("allow ask deny", List(&Any)),
    ("additionalDirectories", TEXTS),
    ("defaultMode", Word("default manual plan dontAsk acceptEdits auto bypassPermissions")),
    ("disableAutoMode disableBypassPermissionsMode", Word("disable")),
    ("blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories", Switch),
];

const SANDBOX: Fields = &[
    (
        "allowAppleEvents allowNestedUserNamespaces allowUnsandboxedCommands autoAllowBashIfSandboxed enabled
         enableWeakerNestedSandbox enableWeakerNetworkIsolation failIfUnavailable",
        Switch,
    ),
    ("excludedCommands", TEXTS),
    ("ignoreViolations", Map(&TEXTS)),
    ("ripgrep", Object("command", &[("command", Text), ("args", TEXTS)])),
    ("network", Object("", NETWORK)),
    (
        "filesystem",
        Object(
            "",
            &[("allowRead allowWrite denyRead denyWrite", TEXTS), ("allowManagedReadPathsOnly disabled", Switch)],
        ),
    ),
    ("credentials", Object("", CREDENTIALS)),
];

const NETWORK: Fields = &[
    ("allowedDomains allowMachLookup allowUnixSockets deniedDomains", TEXTS),
    ("allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist", Switch),
    ("httpProxyPort socksProxyPort", Number),
    ("tlsTerminate", Object("", &[("caCertPath caKeyPath", Text)])),
];

const CREDENTIALS: Fields = &[
    ("files", List(&Object("path mode", &[("path mode", Text)]))),
    ("envVars", List(&Object("name mode", &[("name mode", Text)]))),
    ("allowPlaintextInject", Switch),
];

const GROUP: Shape = Object("hooks", &[("matcher", Text), ("hooks", List(&Any))]);

const HANDLER: Shape = Object(
    "type",
    &[
        ("type", Word("command http prompt agent mcp_tool")),
        ("timeout", Positive),
        ("if statusMessage", Text),
        ("once", Switch),
    ],
);

const ON_FAILURE: (&str, Shape) = ("onFailure", Word("block continue"));

const COMMAND_HANDLER: Fields = &[
    ("command", Text),
    ("args", TEXTS),
    ("async asyncRewake", Switch),
    ("shell", Word("bash powershell")),
    ON_FAILURE,
];

/// The first value that makes the client ignore all of `settings`.
pub fn fault(settings: &Value) -> Option<Fault> {
    Object("", SETTINGS)
        .check(settings, "")
        .and_then(|()| check_strict_events(&settings["hooks"]))
        .and_then(|()| check_marketplaces(&settings["extraKnownMarketplaces"]))
        .err()
        .or_else(|| misplaced_event(settings, ""))
}

/// Checks one element of an event's list, but not the handlers in it.
pub fn check_group(group: &Value, pointer: &str) -> Result<(), Fault> {
    GROUP.check(group, pointer)
}

/// Checks one handler.
pub fn check_handler(handler: &Value, pointer: &str) -> Result<(), Fault> {
    HANDLER.check(handler, pointer)?;
    let shape = match handler["type"].as_str() {
        Some("command") => Object("command", COMMAND_HANDLER),
        Some("http") => Object("url", &[("url", Url), ("headers", Map(&Text)), ("allowedEnvVars", TEXTS), ON_FAILURE]),
        Some("mcp_tool") => Object("server tool", &[("server tool", Text)]),
        Some(_) | None => Object("prompt", &[("prompt model", Text)]),
    };
    shape.check(handler, pointer)
}

fn check_strict_events(hooks: &Value) -> Result<(), Fault> {
    if hooks.as_array().is_some_and(|groups| groups.iter().any(Value::is_object)) {
        return Err(Fault::new("/hooks", "must be an object with a key for each event"));
    }
    for event in STRICT_EVENTS.into_iter().filter(|event| !hooks[event].is_null()) {
        let pointer = child("/hooks", event);
        List(&GROUP).check(&hooks[event], &pointer)?;
        for (number, group) in hooks[event].as_array().into_iter().flatten().enumerate() {
            for (index, handler) in group["hooks"].as_array().into_iter().flatten().enumerate() {
                check_handler(handler, &format!("{pointer}/{number}/hooks/{index}"))?;
            }
        }
    }
    Ok(())
}

/// A malformed marketplace is skipped alone, unless it or one of its plugins names an unknown kind of source.
fn check_marketplaces(marketplaces: &Value) -> Result<(), Fault> {
    let check = |holder: &Value, pointer: &str, kinds| match &holder["source"]["source"] {
        kind @ Value::String(_) => Word(kinds).check(kind, &format!("{pointer}/source/source")),
        _ => Ok(()),
    };
    for (name, marketplace) in marketplaces.as_object().into_iter().flatten() {
        let pointer = child("/extraKnownMarketplaces", name);
        check(marketplace, &pointer, "url github git npm file directory skills-dir hostPattern pathPattern settings")?;
        for (index, plugin) in marketplace["source"]["plugins"].as_array().into_iter().flatten().enumerate() {
            check(plugin, &format!("{pointer}/source/plugins/{index}"), "github url git-subdir npm archive command")?;
        }
    }
    Ok(())
}

/// Hooks for a strict event anywhere but directly under `hooks`.
fn misplaced_event(value: &Value, pointer: &str) -> Option<Fault> {
    let holds_more = |inner: &Value| inner.is_object() || inner.as_array().is_some_and(|items| !items.is_empty());
    match value {
        Value::Object(map) if pointer != "/env" => {
            map.iter().filter(|(_, inner)| holds_more(inner)).find_map(|(key, inner)| {
                let at = child(pointer, key);
                if pointer != "/hooks" && STRICT_EVENTS.contains(&key.as_str()) {
                    return Some(Fault::new(&at, "belongs directly under `hooks`"));
                }
                misplaced_event(inner, &at)
            })
        }
        Value::Array(items) => (items.iter().enumerate().filter(|(_, inner)| holds_more(inner)))
            .find_map(|(index, inner)| misplaced_event(inner, &format!("{pointer}/{index}"))),
        Value::Object(_) | Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => None,
    }
}
