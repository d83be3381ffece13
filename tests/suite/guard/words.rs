//! Real bash as referee for the shell adapter: whatever it runs, with whatever arguments, is in the trace.

use std::rc::Rc;

use fastrand::Rng;
use gitflow_hooks::environment::Environment;
use gitflow_hooks::git::Repositories;
use gitflow_hooks::trace::{Action, Command, Tracer};
use serde_json::json;

use crate::support::Sandbox;
use crate::support::seeded::{pick, rounds};

const PLAIN: [&str; 33] = [
    "a",
    "é",
    "b\\ c",
    "\\\\",
    "\\$x",
    "\\\"",
    "\\'",
    "x\\\ny",
    "'s q'",
    "'\"'",
    "'\\'",
    "'$(p no)'",
    "''",
    "\"\"",
    "$x-",
    "${x}",
    "$y.",
    "${y%% *}",
    "${y/ /-}",
    "${y// }",
    "\"${y// /\\/$x}\"",
    "${e:-d}",
    "${x:+\"s t\"}",
    "$'a\\tb\\''",
    "{1,2}",
    "{a..c}",
    "{}",
    "a=b",
    "-",
    "$e/",
    "%",
    "a#b",
    "\"${arr[@]}\"",
];
const QUOTED: [&str; 16] =
    ["a", " ", "é", "\\\"", "\\\\", "\\$", "\\n", "'", "$x-", "${y}", "${e:-'d'}", ")", "(", "\n", "\\`", "#"];

fn word(rng: &mut Rng, depth: usize) -> String {
    let piece = |rng: &mut Rng| match rng.u8(..10) {
        0..=5 => pick(rng, &PLAIN).to_owned(),
        6..=8 => format!("\"{}\"", quoted(rng, depth)),
        _ => substitution(rng, depth),
    };
    (0..rng.usize(1..=3)).map(|_| piece(rng)).collect()
}

fn quoted(rng: &mut Rng, depth: usize) -> String {
    (0..rng.usize(1..=4))
        .map(|_| if rng.u8(..5) == 0 { substitution(rng, depth) } else { pick(rng, &QUOTED).to_owned() })
        .collect()
}

fn substitution(rng: &mut Rng, depth: usize) -> String {
    match rng.u8(..6) {
        _ if depth > 2 => "z".to_owned(),
        0 => format!("`p tick{}`", rng.u8(..)),
        1 => format!("${{e:-$( {})}}", simple(rng, depth + 1)),
        2 => format!("$(echo {})", word(rng, depth + 1)),
        _ => format!("$( {}\n)", script(rng, depth + 1)),
    }
}

fn simple(rng: &mut Rng, depth: usize) -> String {
    let words: Vec<String> = (0..rng.usize(1..=3)).map(|_| word(rng, depth)).collect();
    format!("p {}", words.join(pick(rng, &[" ", " ", "  ", "\t", " \\\n "])))
}

fn script(rng: &mut Rng, depth: usize) -> String {
    let [a, b] = [(); 2].map(|()| {
        if depth < 2 && rng.u8(..4) == 0 { format!("{{ {}\n}}", script(rng, depth + 1)) } else { simple(rng, depth) }
    });
    let (tag, line) = (format!("E{depth}"), format!("p line{} \"q r\"", rng.u8(..)));
    match rng.u8(..20) {
        0 => format!("{a} && {b}"),
        1 => format!("{a}; {b} # p 'no"),
        2 => format!("{a} | {b}"),
        3 => format!("( {a} ) && ({b})"),
        4 => format!("(({line}) && ({line}))"),
        5 => format!("if {a}; then {b}; fi"),
        6 => format!("for v in {}; do p \"$v\"; done", word(rng, depth)),
        7 => format!("case {} in no) ;; *) {a};; esac", word(rng, depth)),
        8 => format!("v={}; p \"$v\" $v", word(rng, depth)),
        9 => format!("f{depth}() {{ p \"$@\" $1; }}; f{depth} {} w", word(rng, depth)),
        10 => format!("cat <<{tag} >/dev/null\n{}\n{tag}\n{b}", quoted(rng, depth)),
        11 => format!("cat <<'{tag}' >/dev/null && {line}\n{} $(p no)\n{tag}\n{b}", pick(rng, &QUOTED)),
        12 => format!("cat <<{tag}a <<-{tag}b >/dev/null; {line}\n$(p one)\n{tag}a\n\t$(p two \"t\")\n\t{tag}b\n{b}"),
        13 => format!("cat <<{tag}a >/dev/null; cat <<{tag}b | bash\none\n{tag}a\n{line}\n{tag}b\n{b}"),
        14 => format!("bash -c 'arr=(4); {}'", simple(rng, depth).replace('\'', "'\\''")),
        15 => format!("p \"$(cat <<'{tag}'\n{} :) it's\n{tag}\n)\" {}", pick(rng, &QUOTED), word(rng, depth)),
        16 => format!("cat <<< {} >/dev/null", word(rng, depth)),
        17 => format!("[[ -n {} ]]; export v=\"{}\"; p \"$v\"", word(rng, depth), quoted(rng, depth)),
        _ => format!("{a}\n{b}"),
    }
}

#[test]
fn what_bash_runs_is_traced_with_its_arguments() {
    let sandbox = Sandbox::empty();
    let repositories = Rc::new(Repositories::new(&Environment::new(sandbox.vars(), sandbox.root.clone())));
    let (mut faults, mut compared) = (Vec::new(), 0);
    for (seed, mut rng) in rounds(300) {
        let source = format!("export x=X y='Y Z' e=; arr=(1 '2 3')\n{}", script(&mut rng, 0));
        // The probe prints nothing, as the trace has it, and each call goes to a file of its own, since pipes run at once.
        let probe = r#"p() { printf '%s\1' "$@" . > "$HOME/calls/$BASHPID.$((n += 1))"; }; export -f p"#;
        sandbox.sh(".", "rm -rf home/calls; mkdir home/calls");
        if !sandbox.feed(sandbox.command(".", "bash").args(["-c", &format!("{probe}\n{source}")]), "").stderr.is_empty()
        {
            continue;
        }
        let input = json!({ "command": format!("p() {{ probe \"$@\" . > /dev/null; }}; export -f p\n{source}") });
        let trace = Tracer::new(&repositories).tool("Bash", &input, &sandbox.root).unwrap();
        let is_probe = |command: &&Command| command.name() == "probe";
        let traced: Vec<&Command> = trace
            .steps
            .iter()
            .filter_map(|step| if let Action::Run(run) = &step.action { Some(run) } else { None })
            .filter(is_probe)
            .collect();
        for call in sandbox.path("home/calls").read_dir().unwrap() {
            let call = std::fs::read_to_string(call.unwrap().path()).unwrap();
            let args: Vec<&str> = call.split_terminator('\u{1}').collect();
            compared += 1;
            if !traced
                .iter()
                .any(|command| command.args.iter().map(gitflow_hooks::shell::Word::as_str).eq(args.iter().copied()))
            {
                faults.push((
                    source.len(),
                    format!(
                        "seed {seed}: {args:?} is not among {:?} in\n{source}",
                        traced.iter().map(|command| &command.args).collect::<Vec<_>>()
                    ),
                ));
                break;
            }
        }
    }
    faults.sort();
    assert!(compared > 0);
    assert!(
        faults.is_empty(),
        "{} wrong:\n{}",
        faults.len(),
        faults.iter().take(16).map(|(_, fault)| fault.as_str()).collect::<Vec<_>>().join("\n\n")
    );
}
