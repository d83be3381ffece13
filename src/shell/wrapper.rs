//! Programs whose job is to run another.

use super::Word;
use crate::text::is_listed;

/// What a wrapper runs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Inner {
    /// A program with its arguments.
    Program(Vec<Word>),
    /// Shell source, with `$0` and the arguments.
    Script(Word, Vec<Word>),
    /// Shell source in a file, or on standard input, with the arguments.
    ScriptFile(Option<Word>, Vec<Word>),
    /// A program that runs for items on standard input: in place of `marker`, or added to its arguments.
    ForEach { words: Vec<Word>, marker: Option<String> },
}

/// One thing that a wrapper runs, with the surroundings it sets up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wrapped {
    pub inner: Inner,
    pub folder: Option<Word>,
    /// Variables that are set, or with `None` unset.
    pub variables: Vec<(String, Option<Word>)>,
    /// Whether the wrapper's exit status is that of what it runs.
    pub reports_status: bool,
}

/// How one wrapper's arguments go. Lists of options are separated by spaces.
#[derive(Debug, Clone, Copy)]
struct Syntax {
    /// Options that take a value.
    valued: &'static str,
    /// Options whose value is the folder to run in.
    folder: &'static str,
    /// Options whose value is shell source.
    script: &'static str,
    /// Options with which nothing is run.
    idle: &'static str,
    /// Operands before the program.
    operands: usize,
}

const PLAIN: Syntax = Syntax { valued: "", folder: "", script: "", idle: "--help --version", operands: 0 };

const fn valued(valued: &'static str) -> Syntax {
    Syntax { valued, ..PLAIN }
}

const UV: Syntax = Syntax {
    valued: "--with --with-editable --with-requirements -p --python --project --package --extra --group --no-group \
             --only-group --env-file --index --index-url --from -w",
    folder: "--directory",
    ..PLAIN
};
const NPX: Syntax = Syntax {
    valued: "-p --package -w --workspace -F --filter --prefix --scope --ignore --concurrency",
    folder: "-C --dir --cwd",
    script: "-c --call",
    ..PLAIN
};
const XARGS: Syntax = valued(
    "-a -d -E -I -J -L -n -P -R -s -S -j --arg-file --delimiter --max-args --max-procs --max-chars --jobs --process-slot-var",
);

/// The syntax of a program that does nothing but run another.
fn syntax(name: &str) -> Option<Syntax> {
    Some(match name {
        "env" => {
            Syntax { valued: "-u --unset -P -a --argv0", folder: "-C --chdir", script: "-S --split-string", ..PLAIN }
        }
        "sudo" | "doas" => Syntax {
            valued: "-u -g -h -p -C -r -t -T -U -R --user --group --host --prompt",
            folder: "-D --chdir",
            idle: "-l -e -v -V --list --edit",
            ..PLAIN
        },
        "command" => Syntax { idle: "-v -V", ..PLAIN },
        "builtin" | "nohup" | "setsid" | "unbuffer" | "chronic" | "busybox" | "noglob" | "nocorrect" | "winpty"
        | "cross-env" | "torsocks" | "proxychains" | "proxychains4" | "fakeroot" | "arch" | "ssh-agent"
        | "eatmydata" | "valgrind" | "rtk" | "entr" | "pkexec" | "unshare" | "setpriv" => PLAIN,
        "xvfb-run" => valued("-n -s -e -f -p -w"),
        "systemd-run" => valued("-u -p -E --unit --property --setenv"),
        "exec" => valued("-a"),
        "time" | "gtime" => valued("-f -o --format --output"),
        "timeout" | "gtimeout" => Syntax { operands: 1, ..valued("-s -k --signal --kill-after") },
        "nice" | "ionice" => valued("-n -c --adjustment --class --classdata"),
        "stdbuf" => valued("-i -o -e"),
        "caffeinate" => valued("-t -w"),
        "xcrun" => valued("--sdk --toolchain"),
        "sshpass" => valued("-p -f -d -P"),
        "strace" | "ltrace" => valued("-e -o -p -s -u -E -P -a -b -I"),
        "taskset" | "chrt" | "faketime" | "gosu" | "su-exec" | "repeat" => Syntax { operands: 1, ..PLAIN },
        "flock" => Syntax { operands: 1, script: "-c --command", ..valued("-w -E --timeout --wait") },
        "script" => Syntax { operands: 1, script: "-c --command", ..PLAIN },
        "su" => Syntax { operands: usize::MAX, script: "-c --command", ..valued("-s -g --shell") },
        "runuser" => Syntax { script: "-c --command", ..valued("-u -g -s") },
        "nix-shell" => Syntax { operands: usize::MAX, script: "--run --command", ..PLAIN },
        "dotenv" => valued("-e -f -v -c"),
        "watch" => valued("-n --interval"),
        "xargs" | "parallel" => XARGS,
        "npx" | "bunx" | "pnpx" => NPX,
        "uvx" => UV,
        _ => return None,
    })
}

/// The syntax of a program's subcommand `verb`, if that runs another program.
fn subcommand_syntax(name: &str, verb: &str) -> Option<Syntax> {
    Some(match (name, verb) {
        ("uv", "run") => UV,
        ("poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "pipx" | "devbox", "run") => {
            Syntax { folder: "-C --directory", ..valued("-e --environment --spec -p --project -c --config") }
        }
        ("op" | "doppler" | "dotenvx" | "infisical" | "volta", "run") => {
            valued("-e --env -f --env-file -p --project -c --config --node")
        }
        ("fnm", "exec") => valued("--using"),
        ("conda" | "mamba" | "micromamba", "run") => Syntax { folder: "--cwd", ..valued("-n -p --name --prefix") },
        ("npm", "exec" | "x") | ("pnpm" | "yarn" | "lerna", "exec" | "dlx") | ("bun", "x") => NPX,
        ("bundle" | "rbenv" | "pyenv" | "asdf", "exec") | ("rtk", "proxy") => PLAIN,
        ("direnv" | "aws-vault", "exec") => Syntax { operands: 1, ..PLAIN },
        ("mise", "exec" | "x") => Syntax { operands: usize::MAX, script: "-c --command", ..PLAIN },
        (_, _) => return None,
    })
}

/// What the program `name` runs when it is given `args`.
pub fn unwrap(name: &str, args: &[Word]) -> Vec<Wrapped> {
    match name {
        "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "mksh" | "fish" => {
            shell(args).map(Wrapped::plain).into_iter().collect()
        }
        "find" => found_commands(args),
        "nix" => after_option(args, &["-c", "--command"])
            .map(|words| Wrapped::plain(Inner::Program(words.to_vec())))
            .into_iter()
            .collect(),
        "fd" | "fdfind" => {
            let words = after_option(args, &["-x", "--exec", "-X", "--exec-batch"]);
            let each = |words: &[Word]| Inner::ForEach { words: words.to_vec(), marker: marker_in(words) };
            words.map(|words| Wrapped { reports_status: false, ..Wrapped::plain(each(words)) }).into_iter().collect()
        }
        _ => by_subcommand(name, args).or_else(|| by_syntax(name, syntax(name)?, args)).into_iter().collect(),
    }
}

/// Reads `uv run …`, also with options or a group before the verb: `pnpm -r exec …`, `uv tool run …`.
fn by_subcommand(name: &str, args: &[Word]) -> Option<Wrapped> {
    let first = args.first()?.as_str();
    let (has_options, is_group) = (first.starts_with('-'), matches!(first, "tool" | "workspace" | "workspaces"));
    let verbs = args.iter().take(if has_options || is_group { args.len() } else { 1 });
    let (at, syntax) = verbs.enumerate().find_map(|(at, verb)| Some((at, subcommand_syntax(name, verb.as_str())?)))?;
    let options = if has_options { &args[..at] } else { &[] };
    by_syntax(name, syntax, &[options, &args[at + 1..]].concat())
}

impl Wrapped {
    /// `inner`, run as it is.
    pub fn plain(inner: Inner) -> Self {
        Self { inner, folder: None, variables: Vec::new(), reports_status: true }
    }
}

fn by_syntax(name: &str, syntax: Syntax, mut args: &[Word]) -> Option<Wrapped> {
    let takes_value =
        |option: &str| [syntax.valued, syntax.folder, syntax.script].iter().any(|list| is_listed(list, option));
    let (mut folder, mut variables, mut marker, mut operands) = (None, Vec::new(), None, syntax.operands);
    while let Some((first, rest)) = args.split_first() {
        let text = first.as_str();
        if text == "--" {
            args = rest.get(if operands == usize::MAX { 0 } else { operands }..)?;
            break;
        } else if text.starts_with('-') {
            let (option, attached) = split_option(text, takes_value);
            if is_listed(syntax.idle, &option) {
                return None;
            }
            let detached = attached.is_none() && takes_value(&option);
            let value = if detached { rest.first().cloned() } else { attached.map(Word::from) };
            args = rest.get(usize::from(detached)..)?;
            match option.as_str() {
                option if is_listed(syntax.script, option) => {
                    let words = value.into_iter().chain(args.iter().filter(|_| name == "env").map(Word::quoted));
                    return Some(Wrapped {
                        folder,
                        variables,
                        ..Wrapped::plain(Inner::Script(Word::joined(words, " "), Vec::new()))
                    });
                }
                option if is_listed(syntax.folder, option) => folder = value,
                "-u" | "--unset" if name == "env" => {
                    variables.extend(value.map(|name| (name.as_str().to_owned(), None)));
                }
                "-I" | "-J" | "-i" | "--replace" => {
                    marker = Some(value.map_or("{}".to_owned(), |marker| marker.as_str().to_owned()));
                }
                _ => {}
            }
            continue;
        } else if let Some((variable, value)) = first.as_assignment() {
            variables.push((variable.to_owned(), Some(value)));
        } else if operands == 0 {
            break;
        } else if operands != usize::MAX {
            operands -= 1;
        }
        args = rest;
    }
    args.first()?;
    let inner = match name {
        "watch" => Inner::Script(Word::joined(args.iter().cloned(), " "), Vec::new()),
        "xargs" => Inner::ForEach { words: args.to_vec(), marker },
        "parallel" => return Some(parallel(args)),
        _ => Inner::Program(args.to_vec()),
    };
    Some(Wrapped { inner, folder, variables, reports_status: !matches!(name, "setsid" | "watch" | "script") })
}

/// Splits `--name=value`, `-nvalue` or a cluster into the option that matters and its attached value.
fn split_option(text: &str, takes_value: impl Fn(&str) -> bool) -> (String, Option<&str>) {
    if text.starts_with("--") {
        return text
            .split_once('=')
            .map_or((text.to_owned(), None), |(option, value)| (option.to_owned(), Some(value)));
    }
    let mut letters =
        text.char_indices().skip(1).map(|(at, letter)| (format!("-{letter}"), &text[at + letter.len_utf8()..]));
    match letters.clone().find(|(option, _)| takes_value(option)).or_else(|| letters.next()) {
        Some((option, rest)) => (option, Some(rest).filter(|rest| !rest.is_empty())),
        None => (text.to_owned(), None),
    }
}

fn shell(mut args: &[Word]) -> Option<Inner> {
    let (mut inline, mut from_stdin, mut options) = (false, false, Vec::new());
    while let Some((first, rest)) = args.split_first().filter(|(first, _)| first.as_str().starts_with(['-', '+'])) {
        let text = first.as_str();
        let letters = if text.starts_with("--") { "" } else { text };
        if matches!(text, "--version" | "--help") || letters.contains('n') {
            return None;
        }
        inline |= letters.contains('c');
        from_stdin |= letters.contains('s');
        let takes_value = letters.ends_with(['o', 'O']) || matches!(text, "--rcfile" | "--init-file");
        options.extend((letters.starts_with('-') && letters.contains('e')).then_some("set -e; "));
        options.extend(
            (takes_value && rest.first().is_some_and(|value| value == "pipefail")).then_some("set -o pipefail; "),
        );
        args = rest.get(usize::from(takes_value)..)?;
        if matches!(text, "-" | "--") {
            break;
        }
    }
    Some(match args.split_first() {
        Some((source, rest)) if inline => {
            Inner::Script(format!("{}{}", options.concat(), source.as_str()).into(), rest.to_vec())
        }
        Some((file, rest)) if !from_stdin => Inner::ScriptFile(Some(file.clone()), rest.to_vec()),
        Some(_) | None => Inner::ScriptFile(None, args.to_vec()),
    })
}

fn found_commands(args: &[Word]) -> Vec<Wrapped> {
    // What is found lies below the starting point, so it is never an option.
    let start = args.first().map(Word::as_str).filter(|start| !start.starts_with(['-', '(', '!'])).unwrap_or(".");
    let found = format!("{}/{}", start.trim_end_matches('/'), Word::unknown("{}").as_str());
    let mut commands = Vec::new();
    let mut rest = args;
    while let Some(at) = rest.iter().position(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir")) {
        let folder = rest[at].as_str().ends_with("dir").then(|| Word::from(found.as_str()));
        let words = rest[at + 1..].split(|word| matches!(word.as_str(), ";" | "+")).next().unwrap_or_default();
        let inner = Inner::Program(words.iter().map(|word| word.as_str().replace("{}", &found).into()).collect());
        commands.push(Wrapped { inner, folder, variables: Vec::new(), reports_status: false });
        rest = &rest[at + 1 + words.len()..];
    }
    commands
}

/// GNU parallel joins its command into shell source, and takes items after `:::` or from standard input.
fn parallel(args: &[Word]) -> Wrapped {
    let mut sections = args.split(|word| word == ":::");
    let command = Word::joined(sections.next().unwrap_or_default().iter().cloned(), " ");
    let items: Vec<Word> = sections.next().map_or_else(|| vec![Word::unknown("{}")], <[Word]>::to_vec);
    let line = |item: &Word| match (command.as_str(), item.quoted()) {
        ("", _) => item.clone(),
        (command, item) if command.contains("{}") => command.replace("{}", item.as_str()).into(),
        (command, item) => format!("{command} {}", item.as_str()).into(),
    };
    Wrapped {
        reports_status: false,
        ..Wrapped::plain(Inner::Script(Word::joined(items.iter().map(line), "\n"), Vec::new()))
    }
}

fn after_option<'a>(args: &'a [Word], options: &[&str]) -> Option<&'a [Word]> {
    args.iter().position(|word| options.contains(&word.as_str())).map(|at| &args[at + 1..])
}

fn marker_in(words: &[Word]) -> Option<String> {
    words.iter().any(|word| word.as_str().contains("{}")).then(|| "{}".to_owned())
}
