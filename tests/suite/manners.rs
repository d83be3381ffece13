//! How the program behaves as a command-line citizen.

use std::process::Stdio;

use crate::support::Sandbox;

const ESCAPE: char = '\u{1b}';

#[test]
fn the_version_and_the_help_go_to_stdout_and_a_slip_to_stderr() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.run(".", &["--version"]).stdout, format!("gitflow-hooks {}\n", env!("CARGO_PKG_VERSION")));
    for args in [&["--help"][..], &["commit", "--help"], &["guard", "--help"]] {
        let help = sandbox.run(".", args);
        assert!(help.status == Some(0) && help.stdout.contains("Usage:") && help.stderr.is_empty(), "{help}");
    }
    let slip = sandbox.run(".", &["instal"]);
    assert!(slip.status == Some(2) && slip.stdout.is_empty() && slip.stderr.contains("'install'"), "{slip}");
}

#[test]
fn colour_follows_the_option_then_the_environment() {
    let sandbox = Sandbox::with_repositories();
    let is_coloured = |line: &str| sandbox.sh("project", line).contains(ESCAPE);
    for command in ["banner", "--help", "explain 'git push -f'", "install --dry-run"] {
        assert!(!is_coloured(&format!("gitflow-hooks {command}")), "{command}");
        assert!(is_coloured(&format!("NO_COLOR=1 gitflow-hooks --color always {command}")), "{command}");
        assert!(is_coloured(&format!("CLICOLOR_FORCE=1 gitflow-hooks {command}")), "{command}");
        assert!(!is_coloured(&format!("CLICOLOR_FORCE=1 NO_COLOR=1 gitflow-hooks {command}")), "{command}");
        assert!(!is_coloured(&format!("CLICOLOR_FORCE=1 gitflow-hooks --color=never {command}")), "{command}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let sandbox = Sandbox::with_repositories();
    for args in [&["man"][..], &["completions", "zsh"], &["--help"], &["banner"], &["install", "--patch"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.program("project").args(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr)), (Some(0), "".into()), "{args:?}");
    }
}

#[test]
fn bash_completes_commands_and_their_values() {
    let complete = |words: &str| {
        let script = format!(
            r#"eval "$(gitflow-hooks completions bash)"; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $(complete -p gitflow-hooks | sed 's/.*-F \([^ ]*\).*/\1/') gitflow-hooks "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"
            echo "${{COMPREPLY[*]}}""#
        );
        Sandbox::empty().sh(".", &script)
    };
    assert_eq!(complete("gitflow-hooks unin"), "uninstall\n");
    assert_eq!(complete("gitflow-hooks install --scope pro"), "project\n");
}

#[test]
fn the_manual_page_has_a_section_for_each_command() {
    let page = Sandbox::empty().run(".", &["man"]).stdout;
    for heading in [".TH gitflow-hooks 1", ".SH INSTALL", ".SH CHECK", ".SH GUARD", "Exit status:"] {
        assert!(page.contains(heading), "{heading}");
    }
}
