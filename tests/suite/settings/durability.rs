//! The write itself: links, modes, backups, rivals, kills and a full disk.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Instant;

use gitflow_hooks::audit::Scope;
use gitflow_hooks::settings::Applied;

use super::machine::{Machine, STATE, USER};

/// Longer than the receipt and the shim, so that a disk can fill up at each file in turn.
fn original() -> String {
    format!("{{\n  \"notes\": \"{}\"\n}}\n", "x".repeat(8_000))
}

fn start_install(machine: &Machine) -> Child {
    machine.program(".").args(["install", "--yes"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// The settings after an undisturbed install, which is then undone.
fn installed(machine: &Machine) -> String {
    machine.write(USER, original());
    start_install(machine).wait().unwrap();
    let text = machine.read(USER);
    machine.uninstall(Scope::User);
    text
}

#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    let (machine, real) = (Machine::new(), "my dotfiles/settings.json");
    machine.write(real, "{}");
    machine.chmod(real, 0o640);
    machine.sh("home", "mkdir .claude && ln -s '../../my dotfiles/settings.json' .claude/");
    machine.install(Scope::User);
    assert!(machine.path(USER).is_symlink() && machine.read(real).contains("PreToolUse"));
    assert_eq!(machine.mode(real), 0o640);
    machine.uninstall(Scope::User);
    assert_eq!((machine.path(USER).is_symlink(), machine.read(real)), (true, "{}".to_owned()));
}

#[test]
fn settings_that_moved_into_dotfiles_are_still_ours_to_undo() {
    let machine = Machine::with(Scope::User);
    machine.sh("home", "mv .claude/settings.json dot.json && ln -s ../dot.json .claude/settings.json");
    machine.uninstall(Scope::User);
    assert_eq!(machine.read(USER), "{}\n");
}

#[test]
fn the_backup_and_the_receipt_are_private_and_the_backups_are_bounded() {
    let machine = Machine::new();
    machine.write(USER, "{ }");
    let Applied::Done { backup: Some(backup) } = machine.plan(Scope::User).unwrap().apply(&machine.env()).unwrap()
    else {
        panic!("no backup was made");
    };
    assert_eq!(fs::read_to_string(backup.join("settings.json")).unwrap(), "{ }");
    for (path, bytes) in machine.tree(STATE) {
        assert_eq!(machine.mode(&path), if bytes.is_some() { 0o600 } else { 0o700 }, "{}", path.display());
    }
    for year in 1990..2020 {
        fs::create_dir(backup.with_file_name(year.to_string())).unwrap();
    }
    machine.uninstall(Scope::User);
    assert!(backup.exists());
    assert_eq!(fs::read_dir(backup.parent().unwrap()).unwrap().count(), 20);
}

#[test]
fn a_plan_for_a_file_that_has_since_changed_is_not_carried_out() {
    let machine = Machine::new();
    let plan = machine.plan(Scope::User).unwrap();
    machine.write(USER, r#"{"model": "opus"}"#);
    let before = machine.tree(".");
    assert_eq!(plan.apply(&machine.env()).unwrap(), Applied::Stale);
    assert_eq!(machine.tree("."), before);
}

#[test]
fn twenty_installs_at_once_do_the_work_of_one() {
    let machine = Machine::new();
    let expected = installed(&machine);
    let rivals: Vec<Child> = (0..20).map(|_| start_install(&machine)).collect();
    let statuses: Vec<_> = rivals.into_iter().map(|mut rival| rival.wait().unwrap().code()).collect();
    assert_eq!((machine.read(USER), statuses), (expected, vec![Some(0); 20]));
    machine.uninstall(Scope::User);
    assert_eq!(machine.read(USER), original());
}

#[test]
fn a_killed_install_leaves_the_old_file_or_the_new_and_can_be_finished_and_undone() {
    let machine = Machine::new();
    let (expected, before) = (installed(&machine), machine.tree("home"));
    let started = Instant::now();
    machine.run(".", &["install", "--dry-run"]);
    let planning = started.elapsed();
    for step in 0..30 {
        let mut victim = start_install(&machine);
        std::thread::sleep(planning * step / 10);
        victim.kill().unwrap();
        victim.wait().unwrap();
        assert!([original(), expected.clone()].contains(&machine.read(USER)), "step {step}");
        machine.install(Scope::User);
        machine.uninstall(Scope::User);
        assert_eq!(machine.tree("home"), before, "step {step}");
    }
}

#[test]
fn a_disk_that_fills_up_at_any_point_changes_no_file() {
    let machine = Machine::new();
    let expected = installed(&machine);
    let files = || machine.tree("home").into_iter().filter(|(_, bytes)| bytes.is_some()).collect::<Vec<_>>();
    let before = files();
    let limited = |kilobytes: &u32| {
        // With the signal ignored, a write past the limit fails as it does on a full disk.
        let script = format!("trap '' XFSZ; ulimit -f {kilobytes}; gitflow-hooks install --yes");
        let outcome = machine.feed(machine.command(".", "bash").args(["-c", &script]), "");
        let failed = outcome.status == Some(2);
        assert!(!failed || outcome.stderr.contains("cannot write") && files() == before, "{outcome}");
        failed
    };
    assert!((0..40).take_while(limited).count() > 8);
    assert_eq!(machine.read(USER), expected);
}
