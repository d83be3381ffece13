//! Programs whose use of files follows from their options and operands alone.

/// What a program does to its operands.
#[derive(Debug, Clone, Copy)]
pub enum Operands {
    Read,
    /// The first is read, and the rest are its arguments.
    First,
    /// They are read, or written if one of these options is given. With no options, they are always written.
    Rewritten(&'static str),
    Metadata,
    /// They are folders to make.
    Created,
    Deleted,
    NotFiles,
}

/// How a program is called. Each text is a set of options.
#[derive(Debug, Clone, Copy)]
pub struct Usage {
    pub operands: Operands,
    /// The options that take a value.
    pub valued: &'static str,
    /// Set if the first operand is a pattern, script or mode, unless one of these options gives it.
    pub leading: Option<&'static str>,
    pub recursive: &'static str,
    pub always_recursive: bool,
    /// The options whose value is a file to read.
    pub inputs: &'static str,
    /// The options whose value is a file to write.
    pub outputs: &'static str,
}

const fn plain(operands: Operands, valued: &'static str) -> Usage {
    Usage { operands, valued, leading: None, recursive: "", always_recursive: false, inputs: "", outputs: "" }
}

const fn searcher(valued: &'static str) -> Usage {
    Usage { leading: Some("-e -f --regexp --file"), inputs: "-f --file", ..plain(Operands::Read, valued) }
}

/// How the program `name` is called, if it is one that we know.
pub fn usage(name: &str) -> Option<Usage> {
    use Operands::{Created, Deleted, First, Metadata, NotFiles, Read, Rewritten};
    Some(match name {
        "cat" | "tac" | "less" | "more" | "most" | "rev" | "strings" | "base64" | "base32" | "cmp" | "comm"
        | "zcat" | "zless" | "bzcat" | "xzcat" | "view" | "expand" | "hexdump" | "hd" => plain(Read, ""),
        "head" | "tail" => plain(Read, "-n -c --lines --bytes"),
        "bat" | "batcat" => plain(Read, "-l -r -H --language --line-range --style --theme"),
        "nl" | "fold" | "fmt" | "pr" | "column" => plain(Read, "-b -w -s -n -c"),
        "cut" | "paste" | "join" => plain(Read, "-d -f -c -b -t --delimiter --fields"),
        "od" | "xxd" => plain(Read, "-A -t -N -j -l -c -g -s"),
        "uniq" => plain(Read, "-f -s -w"),
        "diff" | "sdiff" | "colordiff" => Usage { recursive: "-r --recursive", ..plain(Read, "-U -C -x -I --exclude") },
        "sort" | "shuf" | "iconv" => Usage { outputs: "-o --output", ..plain(Read, "-o -k -t -S -T --output") },
        "grep" | "egrep" | "fgrep" | "zgrep" | "ggrep" => Usage {
            recursive: "-r -R --recursive --dereference-recursive",
            ..searcher("-e -f -m -A -B -C -d --regexp --file --include --exclude --exclude-dir --max-count --context")
        },
        "rg" | "ag" | "ack" => Usage {
            always_recursive: true,
            ..searcher(
                "-e -f -m -A -B -C -g -t -T -r -j -M --regexp --file --glob --iglob --type --type-not --replace --max-count --max-depth --context",
            )
        },
        "jq" | "jaq" | "gojq" => Usage {
            leading: Some("-f --from-file"),
            inputs: "-f --from-file",
            ..plain(Read, "-f --from-file --indent")
        },
        "yq" => Usage { leading: Some(""), ..plain(Rewritten("-i --inplace --in-place"), "-o -p -I") },
        "source" | "." => plain(First, ""),
        "vi" | "vim" | "nvim" | "ex" | "ed" | "nano" | "emacs" | "pico" | "micro" => {
            plain(Rewritten(""), "-c -u -S --cmd")
        }
        "sponge" | "dos2unix" | "unix2dos" => plain(Rewritten(""), ""),
        "truncate" => plain(Rewritten(""), "-s -r --size --reference"),
        "prettier" | "eslint" | "stylelint" | "gofmt" | "goimports" | "shfmt" => {
            plain(Rewritten("-w --write --fix"), "-c -i --config --ignore-path --ignore-pattern --ext")
        }
        "clang-format" => plain(Rewritten("-i"), ""),
        "patch" => Usage { inputs: "-i --input", ..plain(Rewritten(""), "-i -p -d -o --input") },
        "touch" => plain(Metadata, "-d -r -t --date --reference"),
        "mkfifo" => plain(Metadata, "-m"),
        "mkdir" => plain(Created, "-m --mode"),
        // `chmod -x f` gives its mode as an option.
        "chmod" => Usage { leading: Some("-r -w -x --reference"), recursive: "-R --recursive", ..plain(Metadata, "") },
        "chown" | "chgrp" | "chattr" => {
            Usage { leading: Some("--reference"), recursive: "-R --recursive", ..plain(Metadata, "") }
        }
        "rm" | "grm" => Usage { recursive: "-r -R --recursive", ..plain(Deleted, "") },
        "rmdir" | "unlink" => plain(Deleted, ""),
        "shred" => plain(Deleted, "-n -s --iterations --size"),
        "trash" | "trash-put" | "rimraf" => Usage { always_recursive: true, ..plain(Deleted, "") },
        "curl" => Usage {
            inputs: "-T --upload-file",
            outputs: "-o --output",
            ..plain(NotFiles, "-o -T -H -d -X -u -A -F -w --output --upload-file --header --data")
        },
        "wget" => Usage { outputs: "-O --output-document", ..plain(NotFiles, "-O --output-document") },
        "unzip" => Usage { outputs: "-d", ..plain(First, "-d") },
        _ => return None,
    })
}
