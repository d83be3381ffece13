//! Stream editors, which write only when asked to.

use super::touches::Touches;
use crate::arguments::Arguments;
use crate::shell::Word;
use crate::trace::Change;

pub fn tee(args: &[Word], stdin: Option<&Word>, touches: &mut Touches) {
    let args = Arguments::parse(args, "");
    let text = stdin.cloned();
    let change = match text {
        _ if args.has("-a --append") => Change::Append(text.unwrap_or_else(|| Word::unknown("stdin"))),
        Some(text) => Change::Replace(text),
        None => Change::Opaque,
    };
    args.operands.iter().for_each(|path| touches.write(path, change.clone(), false));
}

pub fn sed(args: &[Word], touches: &mut Touches) {
    const SCRIPT: &str = "-e -f --expression --file";
    let args = without_backup_suffix(args, "nErsuz");
    let mut args = Arguments::parse(&args, "-e -f -l --expression --file");
    // BSD sed takes the suffix as a word of its own: `-i ''` or `-i .bak`.
    let is_suffix = |word: &&str| matches!(*word, "" | ".bak" | ".orig");
    if args.has("-i") && args.operands.first().is_some_and(is_suffix) {
        args.operands.remove(0);
    }
    args.values("-f --file").for_each(|script| touches.read(script, false));
    let files = args.operands.iter().skip(usize::from(!args.has(SCRIPT)));
    edit(files, args.has("-i -I --in-place"), touches);
}

/// `perl` and `ruby`, as in `perl -pi -e '…' file`.
pub fn one_liner(args: &[Word], touches: &mut Touches) {
    let args = without_backup_suffix(args, "pnlaw07");
    let args = Arguments::parse(&args, "-e -E -I -M -m -r -F");
    if args.has("-i -n -p") {
        edit(args.operands.iter().skip(usize::from(!args.has("-e -E"))), args.has("-i"), touches);
    }
}

pub fn awk(args: &[Word], touches: &mut Touches) {
    let args = Arguments::parse(args, "-f -F -v -i -e --file --include --source --assign --field-separator");
    let operands = args.operands.iter().skip(usize::from(!args.has("-f -e --file --source")));
    let in_place = args.values("-i --include").any(|library| library == "inplace");
    edit(operands.filter(|operand| !operand.contains('=')), in_place, touches);
}

fn edit<'a>(files: impl Iterator<Item = &'a &'a str>, in_place: bool, touches: &mut Touches) {
    for path in files {
        if in_place {
            touches.write(path, Change::Opaque, false);
        } else {
            touches.read(path, false);
        }
    }
}

/// `args` with `-i.bak` cut to `-i`, also after any of the option letters `before`.
fn without_backup_suffix(args: &[Word], before: &str) -> Vec<Word> {
    let cut = |arg: &Word| {
        let rest = arg.as_str().strip_prefix('-')?.trim_start_matches(|letter| before.contains(letter));
        let suffix = rest.strip_prefix('i')?;
        arg.as_str().strip_suffix(suffix).map(Word::from)
    };
    args.iter().map(|arg| cut(arg).unwrap_or_else(|| arg.clone())).collect()
}
