//! A running client, to which the test sends tool calls one at a time.

use std::fs::File;
use std::process::Child;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Machine;
use super::api::{self, Turn};

/// How long the client may take over one step on a busy machine.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(100);
/// The user has allowed these, so whatever stops a call is a hook or a deny entry.
const ALLOWED_TOOLS: &str = "Bash,Monitor,Read,Edit,Write,Agent";

pub struct Session<'a> {
    machine: &'a Machine,
    client: Child,
    turns: Receiver<Turn>,
    /// The request that the client is waiting on.
    waiting: Option<Turn>,
    /// The files that the client writes to.
    output: String,
    debug_log: String,
}

/// What the model is told of a tool call.
#[derive(Debug)]
pub struct ToolResult {
    call: String,
    pub text: String,
    pub is_error: bool,
}

impl<'a> Session<'a> {
    pub(super) fn start(machine: &'a Machine, cwd: &str) -> Self {
        let (url, turns) = api::serve();
        let (output, debug_log) = (api::fresh_id("tmp/output"), api::fresh_id("tmp/debug"));
        let streams = File::create(machine.path(&output)).unwrap();
        let client = machine
            .client(cwd)
            .args(["--print", "Get to work.", "--permission-mode", "default", "--allowedTools", ALLOWED_TOOLS])
            .args(["--output-format", "stream-json", "--verbose", "--include-hook-events", "--debug-file"])
            .arg(machine.path(&debug_log))
            .env("ANTHROPIC_BASE_URL", url)
            .stderr(streams.try_clone().unwrap())
            .stdout(streams)
            .spawn()
            .unwrap();
        let mut session = Self { machine, client, turns, waiting: None, output, debug_log };
        session.await_turn();
        session
    }

    /// The text of the conversation so far, as the model is given it.
    pub fn context(&self) -> String {
        text_in(&self.request()["messages"])
    }

    /// What the hooks have printed for `event`, leaving out the silent ones.
    pub fn hook_replies(&self, event: &str) -> Vec<Value> {
        let output = self.machine.read(&self.output);
        // Warnings are plain text, and the last line may be half written.
        let records = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        records
            .filter(|record| record["subtype"] == "hook_response" && record["hook_event"] == event)
            .filter(|record| record["stdout"] != "")
            .map(|record| serde_json::from_str(record["stdout"].as_str().unwrap()).unwrap())
            .collect()
    }

    /// The client's debug log, the only place where it tells of settings that it did not load.
    pub fn debug_log(&self) -> String {
        self.machine.read(&self.debug_log)
    }

    /// Calls `tool`, with each `{root}` in `input` spelled out, and waits for the result.
    #[track_caller]
    pub fn call(&mut self, tool: &str, input: &Value) -> ToolResult {
        let id = self.send(tool, input);
        let messages = self.request()["messages"].as_array().unwrap();
        let mut blocks = messages.iter().filter_map(|message| message["content"].as_array()).flatten();
        let result = blocks.find(|block| block["tool_use_id"] == id).expect("the next request should hold the result");
        ToolResult { call: format!("{tool} {input}"), text: text_in(result), is_error: result["is_error"] == true }
    }

    #[track_caller]
    pub fn bash(&mut self, command: &str) -> ToolResult {
        self.call("Bash", &json!({"command": command}))
    }

    /// Reads the sandbox's `file`, as the client demands, and then replaces `old` in it.
    #[track_caller]
    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> ToolResult {
        let path = self.machine.path(file);
        self.call("Read", &json!({"file_path": path}));
        self.call("Edit", &json!({"file_path": path, "old_string": old, "new_string": new}))
    }

    /// Starts a subagent. From here on the test plays that.
    pub fn become_subagent(&mut self) {
        let prompt = "Work as a subagent.";
        self.send("Agent", &json!({"description": "Help", "prompt": prompt, "run_in_background": false}));
        // The parent's requests are left unanswered.
        while !text_in(&self.request()["messages"][0]).contains(prompt) {
            self.await_turn();
        }
    }

    #[track_caller]
    fn send(&mut self, tool: &str, input: &Value) -> String {
        let id = api::fresh_id("toolu");
        let input = serde_json::from_str(&self.machine.expand(&input.to_string())).unwrap();
        self.waiting.take().unwrap().call(&id, tool, &input).unwrap();
        self.await_turn();
        id
    }

    fn request(&self) -> &Value {
        &self.waiting.as_ref().unwrap().request
    }

    #[track_caller]
    fn await_turn(&mut self) {
        let started = Instant::now();
        while started.elapsed() < PATIENCE && self.client.try_wait().unwrap().is_none() {
            if let Ok(turn) = self.turns.recv_timeout(POLL) {
                self.waiting = Some(turn);
                return;
            }
        }
        panic!("the client sent no further request:\n{}", self.machine.read(&self.output));
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.client.kill().unwrap();
        self.client.wait().unwrap();
    }
}

impl ToolResult {
    #[track_caller]
    pub fn went_through(self) -> Self {
        assert!(!self.is_error, "{} failed:\n{}", self.call, self.text);
        self
    }

    /// Asserts that the call failed, and that the model was told `reason`.
    #[track_caller]
    pub fn refused(self, reason: &str) -> Self {
        assert!(
            self.is_error && self.text.contains(reason),
            "{} was not refused with {reason:?}:\n{}",
            self.call,
            self.text
        );
        self
    }

    /// The command that the refusal offers.
    #[track_caller]
    pub fn instead(&self) -> &str {
        let offer = self.text.lines().find_map(|line| line.strip_prefix("Instead: "));
        offer.unwrap_or_else(|| panic!("{} offers no way on:\n{}", self.call, self.text))
    }
}

/// The text of a message, a content block, or a list of either.
fn text_in(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_in).collect(),
        Value::Object(_) => text_in(&value["text"]) + &text_in(&value["content"]),
        Value::Null | Value::Bool(_) | Value::Number(_) => String::new(),
    }
}
