//! Programs that take sources and a destination.

use std::path::{Path, PathBuf};

use super::touches::Touches;
use crate::arguments::Arguments;
use crate::shell::Word;
use crate::trace::Change;

const TARGET: &str = "-t --target-directory";
const VALUED: &str = "-t -S --target-directory --suffix";

pub fn cp(args: &[Word], touches: &mut Touches) {
    let args = Arguments::parse(args, VALUED);
    copy(&args, args.has("-r -R -a --recursive --archive"), touches);
}

pub fn mv(args: &[Word], touches: &mut Touches) {
    for (source, destination) in pairs(&Arguments::parse(args, VALUED), touches) {
        let source = touches.absolute(source);
        let recursive = source.is_dir();
        touches.write(destination, Change::CopyOf(source.clone()), recursive);
        touches.delete(source, recursive);
    }
}

pub fn ln(args: &[Word], touches: &mut Touches) {
    let mut args = Arguments::parse(args, VALUED);
    if args.operands.len() == 1 && !args.has(TARGET) {
        args.operands.push(".");
    }
    for (_, link) in pairs(&args, touches) {
        touches.write(link, Change::Opaque, false);
    }
}

pub fn install(args: &[Word], touches: &mut Touches) {
    let args = Arguments::parse(args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group");
    if args.has("-d --directory") {
        args.operands.iter().for_each(|path| touches.make_folder(path));
    } else {
        copy(&args, false, touches);
    }
}

/// `rsync` and `scp`, where `host:path` is no file of ours.
pub fn remote_copy(args: &[Word], touches: &mut Touches) {
    let args = Arguments::parse(args, "-e -f -F --rsh --exclude --include --filter --exclude-from");
    let is_local = |path: &str| path.split('/').next().is_none_or(|first| !first.contains(':'));
    let Some((destination, sources)) = args.operands.split_last() else { return };
    if args.has("-n --dry-run") {
        return;
    }
    let recursive = args.has("-r -a --recursive --archive");
    for source in sources {
        if is_local(source) {
            touches.read(source, recursive);
        }
        if is_local(destination) {
            let into_folder = !source.ends_with('/') && is_folder(destination, touches);
            let change = if is_local(source) { Change::CopyOf(touches.absolute(source)) } else { Change::Opaque };
            let landed = landing(source, destination, into_folder);
            touches.write(&landed, change, recursive);
            // It deletes whatever the source lacks.
            if args
                .has("--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded")
            {
                touches.write(landed, Change::Opaque, true);
            }
        }
    }
}

pub fn dd(args: &[Word], touches: &mut Touches) {
    for arg in args {
        if let Some(path) = arg.as_str().strip_prefix("if=") {
            touches.read(path, false);
        } else if let Some(path) = arg.as_str().strip_prefix("of=") {
            touches.write(path, Change::Opaque, false);
        }
    }
}

pub fn tar(args: &[Word], touches: &mut Touches) {
    let mut args = args.to_vec();
    // The first word holds options even without a dash.
    if let Some(first) = args.first_mut().filter(|first| !first.as_str().starts_with('-')) {
        *first = format!("-{}", first.as_str()).into();
    }
    let args = Arguments::parse(&args, "-f -C -T -X --file --directory --exclude");
    let folder = args.values("-C --directory").last();
    if args.has("-c -r -u --create --append --update") {
        args.values("-f --file").for_each(|archive| touches.write(archive, Change::Opaque, false));
        args.operands.iter().for_each(|path| touches.read(Path::new(folder.unwrap_or("")).join(path), true));
    } else {
        args.values("-f --file").for_each(|archive| touches.read(archive, false));
        if let Some(folder) = folder.filter(|_| args.has("-x --extract")) {
            touches.write(folder, Change::Opaque, false);
        }
    }
}

fn copy(args: &Arguments, recursive: bool, touches: &mut Touches) {
    for (source, destination) in pairs(args, touches) {
        touches.read(source, recursive);
        touches.write(destination, Change::CopyOf(touches.absolute(source)), recursive);
    }
}

/// Each source, with the path that it ends up at.
fn pairs<'a>(args: &Arguments<'a>, touches: &Touches) -> Vec<(&'a str, PathBuf)> {
    let (destination, sources, into_folder) = match (args.values(TARGET).last(), args.operands.split_last()) {
        (Some(folder), _) => (folder, args.operands.as_slice(), true),
        (None, Some((last, sources))) => {
            let into_folder = sources.len() > 1 || is_folder(last, touches);
            (*last, sources, into_folder && !args.has("-T --no-target-directory"))
        }
        (None, None) => return Vec::new(),
    };
    sources.iter().map(|source| (*source, landing(source, destination, into_folder))).collect()
}

fn is_folder(path: &str, touches: &Touches) -> bool {
    path.ends_with('/') || touches.absolute(path).is_dir()
}

fn landing(source: &str, destination: &str, into_folder: bool) -> PathBuf {
    match Path::new(source).file_name() {
        // `a/.` stands for what is in `a`.
        Some(name) if into_folder && !source.ends_with("/.") => Path::new(destination).join(name),
        Some(_) | None => destination.into(),
    }
}
