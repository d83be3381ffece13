//! `install.sh`, against a release in a local folder.

use std::process::Command;
use std::{env, fs};

use crate::support::{Outcome, Sandbox};

const SCRIPT: &str = include_str!("../../install.sh");
const LINUX: &str = "x86_64-unknown-linux-musl";
const ARCHIVE: &str = "dist/gitflow-hooks-x86_64-unknown-linux-musl.tar.gz";
const PROGRAM: &str = "home/.cargo/bin/gitflow-hooks";
/// A program that is quick to pack, and that tells how it was run.
const ECHO: &str = r#"[ "$1" = --version ] && echo 'gitflow-hooks 9.9.9' || echo "$0 $*""#;

#[test]
fn the_real_program_is_installed_and_its_hook_denies() {
    let sandbox = Sandbox::with_repositories();
    pretend_to_be(&sandbox, "Linux", "x86_64");
    pack(&sandbox, env!("CARGO_BIN_EXE_gitflow-hooks"), LINUX);

    let outcome = pipe(&sandbox, &["--from", "dist", "--", "--yes"]);
    assert_eq!(outcome.status, Some(0), "{outcome}");

    let settings: serde_json::Value = serde_json::from_str(&sandbox.read("home/.claude/settings.json")).unwrap();
    let hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(hook.starts_with("p=$HOME/.cargo/bin/gitflow-hooks;"), "{hook}");
    let push = sandbox.payload("project", "PreToolUse", "Bash", &serde_json::json!({"command": "git push -f"}));
    let answer = sandbox.feed(command(&sandbox, "sh").args(["-c", hook]), push.to_string()).answer();
    assert!(answer.reason.starts_with("gitflow-hooks: force-push denies"), "{answer:?}");
}

#[test]
fn each_platform_gets_an_archive_that_the_release_workflow_builds() {
    let workflow = include_str!("../../.github/workflows/release.yml");
    for (system, processor, target) in [
        ("Linux", "x86_64", LINUX),
        ("Linux", "aarch64", "aarch64-unknown-linux-musl"),
        ("Darwin", "x86_64", "x86_64-apple-darwin"),
        ("Darwin", "arm64", "aarch64-apple-darwin"),
    ] {
        let sandbox = release(ECHO, target);
        pretend_to_be(&sandbox, system, processor);
        assert_eq!(pipe(&sandbox, &["--from", "dist"]).stdout, format!("{{root}}/{PROGRAM} install\n"));
        assert!(workflow.contains(&format!("target: {target},")), "{target}");
    }
}

#[test]
fn the_program_goes_where_hooks_look_for_it() {
    let sandbox = release(ECHO, LINUX);
    let outcome = pipe(&sandbox, &["--from=dist/", "--no-setup"]);
    let said = "Put gitflow-hooks 9.9.9 in {root}/home/.cargo/bin.\n\
        warning: {root}/home/.cargo/bin is not on your PATH. Add it in your shell's profile.\n";
    assert_eq!(outcome, Outcome { status: Some(0), stdout: String::new(), stderr: said.to_owned() });

    let with_local_bin = || {
        let script = r#"PATH=$HOME/.local/bin:$PATH sh -s -- --from dist -- --scope "a b""#;
        sandbox.feed(command(&sandbox, "sh").args(["-c", script]), SCRIPT).stdout
    };
    assert_eq!(with_local_bin(), format!("{{root}}/{PROGRAM} install --scope a b\n"), "an earlier copy is replaced");
    fs::remove_file(sandbox.path(PROGRAM)).unwrap();
    assert_eq!(with_local_bin(), "{root}/home/.local/bin/gitflow-hooks install --scope a b\n");

    let outcome = pipe(&sandbox, &["--from", "dist", "--to", "my $(tools)"]);
    assert_eq!(outcome.stdout, "{root}/my $(tools)/gitflow-hooks install\n");
}

#[test]
fn a_bad_release_leaves_the_installed_program_alone() {
    for (program, damage, cause) in [
        (ECHO, format!("echo >> {ARCHIVE}"), "does not match its checksum"),
        (ECHO, format!(": > {ARCHIVE}.sha256"), "does not match its checksum"),
        (ECHO, format!("rm {ARCHIVE}.sha256"), "cannot fetch dist/"),
        (ECHO, format!("rm {ARCHIVE}"), "cannot fetch dist/"),
        ("exit 126", String::new(), "does not run on this machine"),
    ] {
        let sandbox = release(program, LINUX);
        sandbox.write(PROGRAM, "the old program");
        sandbox.sh(".", &damage);

        assert_fails(&pipe(&sandbox, &["--from", "dist"]), cause);
        assert_eq!(sandbox.read(PROGRAM), "the old program");
        assert_eq!(sandbox.sh(".", "ls -A home/.cargo/bin"), "gitflow-hooks\n");
    }
}

#[test]
fn a_checksum_written_on_windows_is_understood() {
    let sandbox = release(ECHO, LINUX);
    let file = format!("{ARCHIVE}.sha256");
    sandbox.write(&file, sandbox.read(&file)[..64].to_uppercase() + "\r\n");

    assert_eq!(pipe(&sandbox, &["--from", "dist"]).status, Some(0));
}

#[test]
fn what_cannot_be_done_is_named() {
    let sandbox = release(ECHO, LINUX);
    assert_fails(&pipe(&sandbox, &[]), "say where the files are with --from URL");
    assert_fails(&pipe(&sandbox, &["--from"]), "--from needs a value");
    assert_fails(&pipe(&sandbox, &["--yes"]), "go after --");
    assert_fails(&pipe(&sandbox, &["--from", "dist", "--to", ARCHIVE]), "cannot write to");
    sandbox.write("tools/curl", "#!/bin/sh\necho downloading\n");
    sandbox.sh(".", "chmod +x tools/curl");
    assert_fails(&pipe(&sandbox, &["--from", "http://releases.invalid"]), "is not an https URL");
    pretend_to_be(&sandbox, "FreeBSD", "riscv64");
    assert_fails(&pipe(&sandbox, &["--from", "dist"]), "no released binary for FreeBSD on riscv64");
    assert!(!sandbox.path(PROGRAM).exists());
}

#[test]
fn a_script_that_is_cut_short_does_nothing() {
    let sandbox = release(ECHO, LINUX);
    let released = SCRIPT.replace("\nrelease=''\n", "\nrelease='dist'\n");
    let end = released.trim_end().len();
    for length in released.trim_end().rfind('\n').unwrap()..end {
        sandbox.feed(&mut command(&sandbox, "sh"), &released[..length]);
        assert!(!sandbox.path(PROGRAM).exists(), "{}", &released[end - 20..length]);
    }
    assert_eq!(sandbox.feed(&mut command(&sandbox, "sh"), &released).status, Some(0));
}

#[test]
fn a_url_is_fetched_with_curl() {
    let sandbox = release(ECHO, LINUX);
    if has(&sandbox, "curl") {
        let outcome = pipe(&sandbox, &["--from", &sandbox.expand("file://{root}/dist")]);
        assert_eq!(outcome.stdout, format!("{{root}}/{PROGRAM} install\n"), "{outcome}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn piped_into_sh_it_can_still_ask() {
    let sandbox = release(r#"[ "$1" = --version ] || { [ -t 0 ] && read -r answer && echo "heard $answer"; }"#, LINUX);
    if has(&sandbox, "script") {
        sandbox.write("install.sh", SCRIPT);
        let piped = "cat install.sh | sh -s -- --from dist";
        let outcome = sandbox.feed(command(&sandbox, "script").args(["-qec", piped, "/dev/null"]), "yes\n");
        assert!(outcome.stdout.contains("heard yes"), "{outcome}");
    }
}

/// A Linux machine whose `dist/` holds a release for `target`, with the shell `script` as its program.
fn release(script: &str, target: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    pretend_to_be(&sandbox, "Linux", "x86_64");
    sandbox.write("program", format!("#!/bin/sh\n{script}\n"));
    pack(&sandbox, "program", target);
    sandbox
}

fn pack(sandbox: &Sandbox, program: &str, target: &str) {
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/archive");
    assert!(sandbox.command(".", "sh").args([archive, program, target, "dist"]).status().unwrap().success());
}

fn pretend_to_be(sandbox: &Sandbox, system: &str, processor: &str) {
    let uname = format!("#!/bin/sh\n[ \"$1\" = -s ] && echo {system} || echo {processor}\n");
    // A shell writes it: a file that this process holds open cannot be run while another test forks.
    sandbox.sh(".", &format!("mkdir -p tools && echo '{uname}' > tools/uname && chmod +x tools/uname"));
}

/// `program`, with the sandbox's `tools/` in place of the built program on its PATH.
fn command(sandbox: &Sandbox, program: &str) -> Command {
    let inherited = env::var_os("PATH").unwrap();
    let path = env::join_paths([sandbox.path("tools")].into_iter().chain(env::split_paths(&inherited))).unwrap();
    let mut command = sandbox.command(".", program);
    command.env("PATH", path);
    command
}

/// Pipes the script into sh.
fn pipe(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.feed(command(sandbox, "sh").args(["-s", "--"]).args(args), SCRIPT)
}

#[expect(clippy::print_stderr, reason = "a skipped test says so")]
fn has(sandbox: &Sandbox, tool: &str) -> bool {
    let is_there = !sandbox.sh(".", &format!("command -v {tool} || true")).is_empty();
    if !is_there {
        eprintln!("skipped: {tool} is not installed");
    }
    is_there
}

#[track_caller]
fn assert_fails(outcome: &Outcome, cause: &str) {
    assert!(outcome.status == Some(2) && outcome.stdout.is_empty() && outcome.stderr.contains(cause), "{outcome}");
}
