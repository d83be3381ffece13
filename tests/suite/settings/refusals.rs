//! Files and places that `install` will not touch.

use gitflow_hooks::audit::Scope;

use super::machine::{Machine, USER};
use crate::support::snapshot;

#[test]
fn a_file_that_cannot_be_edited_with_certainty_is_named_with_line_column_and_cause() {
    let machine = Machine::new();
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 13] = [
        b"{\n  \"model\": \"opus\",\n}",
        b"{\n  // mine\n}",
        "{\n  “model”: 1}".as_bytes(),
        &utf16,
        &utf16[2..],
        "{\"é\":\u{a0}1}".as_bytes(),
        br#"{"path": "C:\Users"}"#,
        b"{\n<<<<<<< HEAD\n}",
        b"[]",
        b"{\"env\": {},\n \"env\": {}}",
        b"{\n  \"model\": 5\n}",
        b"{\"hooks\": {\n  \"PreToolUse\": [{\"hooks\": [{\"type\": \"command\"}]}]}}",
        b"{\"hooks\": {\n  \"SessionStart\": {}}}",
    ];
    let refusals = files.map(|bytes| {
        machine.write(USER, bytes);
        let before = machine.tree(".");
        let outcome = machine.run(".", &["install", "--yes"]);
        assert_eq!((outcome.status, machine.tree(".")), (Some(2), before));
        outcome.stderr
    });
    snapshot!("install_unusable_files", refusals.concat());
}

#[test]
fn a_read_only_file_is_left_alone_and_gets_a_patch() {
    let machine = Machine::new();
    machine.write("store/settings.json", "{}");
    machine.chmod("store/settings.json", 0o444);
    machine.sh("home", "mkdir .claude && ln -s ../../store/settings.json .claude/");
    let before = machine.tree(".");
    snapshot!("install_read_only", machine.run(".", &["install", "--yes"]));
    assert_eq!(machine.run(".", &["install", "--patch"]).status, Some(0));
    assert_eq!(machine.tree("."), before);
}

#[test]
fn a_repositorys_scope_needs_a_repository_that_is_not_the_home_folder() {
    let machine = Machine::new();
    let refusal = || machine.run("home", &["install", "--scope", "project", "--yes"]).stderr;
    assert!(refusal().contains("the project scope belongs to a git repository"));
    machine.sh("home", "git init -q");
    assert!(refusal().contains("holds your user settings"));
}

#[test]
fn what_is_no_regular_file_is_refused_at_once() {
    let machine = Machine::new();
    machine.sh("home", "mkdir .claude && mkfifo .claude/settings.json");
    assert_eq!(machine.refusal(Scope::User), format!("cannot read {{root}}/{USER}: it is not a regular file"));
}
