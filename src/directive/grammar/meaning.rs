//! What a verb done to an object comes to in tool calls.

use super::literal::{Literal, Noun};
use super::miss::Miss;
use super::object::{Age, Object, What};
use super::verb::Verb;
use super::vocabulary::{self, Class, Span, Thing, builtin};
use crate::policy::custom::{
    BranchUse, CommandPattern, FileUse, Name, PathPattern, PathSet, Selection, Target, TextPattern, Texts,
};

/// The calls in which `verb` is done to `object`. `earlier` is the command named just before it, if any.
pub fn targets(verb: Verb, object: &Object, earlier: Option<&CommandPattern>) -> Result<Vec<Target>, Miss> {
    let found = match object.what {
        What::Literal(literal) => {
            return of_literal(verb, object, &literal, earlier).ok_or_else(|| Miss::Unclear(literal.text.to_owned()));
        }
        What::Named(thing) => of_thing(verb, object, thing),
        What::Language(_) if matches!(verb, Verb::Use | Verb::Write | Verb::Implied) => on_files(Verb::Create, object),
        What::Anything
            if matches!(verb, Verb::Commit | Verb::Push | Verb::Implied | Verb::Use) && object.age != Age::New =>
        {
            None
        }
        What::Language(_) | What::Anything => on_files(verb, object),
        What::Unknown => None,
    };
    found.ok_or_else(|| Miss::Object(object.text.to_owned()))
}

fn list<T: for<'a> From<&'a str>>(span: Span) -> Vec<T> {
    span.items().map(T::from).collect()
}

pub fn commands_of(thing: &Thing) -> Selection<CommandPattern> {
    let patterns = |span: Span| span.items().map(CommandPattern::trusted).collect();
    Selection { any: patterns(thing.run), except: patterns(thing.except) }
}

fn paths_of(thing: &Thing) -> PathSet {
    PathSet { any: list(thing.files), within: Vec::new(), except: list(thing.except) }
}

/// The calls that an activity, or a thing that is used, stands for.
pub fn doing(thing: &Thing) -> Vec<Target> {
    let literals = thing.code.items().chain(thing.text.items()).map(|text| TextPattern::Literal(text.to_owned()));
    let any = literals.chain(thing.regex.items().map(|source| TextPattern::Regex(source.to_owned()))).collect();
    let is_prose = !thing.text.is_empty() || thing.regex.items().any(|source| source.starts_with(r"[\x"));
    [
        (!thing.tool.is_empty()).then(|| Target::Tools(Selection::of(list(thing.tool)))),
        (!thing.run.is_empty()).then(|| Target::Commands(commands_of(thing))),
        (!thing.write.is_empty())
            .then(|| Target::Files { paths: PathSet::of(list(thing.write)), uses: FileUse::WRITE.to_vec() }),
        thing
            .has_text()
            .then(|| Target::Content { texts: Texts { any, code_only: !is_prose }, paths: paths_of(thing) }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The files that `object` names.
pub fn paths(object: &Object) -> Option<PathSet> {
    match object.what {
        What::Literal(literal) => literal.paths().map(PathSet::of),
        What::Named(thing) if thing.has_text() || thing.files.is_empty() => None,
        What::Named(thing) | What::Language(thing) => Some(paths_of(thing)),
        What::Anything => Some(PathSet::of(vec!["./".into()])),
        What::Unknown => None,
    }
}

/// The branches that `object` names.
pub fn branches(object: &Object) -> Option<Vec<Name>> {
    match object.what {
        What::Literal(literal) => literal.branches(),
        What::Named(thing) => (!thing.branches.is_empty()).then(|| list(thing.branches)),
        What::Language(_) | What::Anything | What::Unknown => None,
    }
}

/// The calls in which `verb` is done to, or into, the branches `names`.
pub fn on_branches(verb: Verb, names: Vec<Name>) -> Option<Vec<Target>> {
    let patterns = |commands: &[&str]| commands.iter().map(|command| CommandPattern::trusted(command)).collect();
    let (uses, by) = match verb {
        Verb::Commit | Verb::Work => (vec![BranchUse::Commit], Vec::new()),
        Verb::Push => (vec![BranchUse::Push], Vec::new()),
        Verb::ForcePush => (vec![BranchUse::Push], commands_of(builtin("force-push")).any),
        Verb::Merge => (vec![BranchUse::Commit], patterns(&["git merge"])),
        Verb::Rebase => (vec![BranchUse::Commit], patterns(&["git rebase"])),
        Verb::Edit | Verb::Access | Verb::Implied => (vec![BranchUse::Commit, BranchUse::Push], Vec::new()),
        Verb::Delete => {
            let ways = |name: &Name| {
                [
                    format!("git branch -d {name}"),
                    format!("git branch -D {name}"),
                    format!("git push --delete {name}"),
                    format!("git push :{name}"),
                ]
            };
            let any = names.iter().flat_map(ways).map(CommandPattern::try_from).collect::<Result<_, _>>().ok()?;
            return Some(vec![Target::Commands(Selection::of(any))]);
        }
        _ => return None,
    };
    Some(vec![Target::Branches { names: Selection::of(names), uses, by }])
}

fn on_files(verb: Verb, object: &Object) -> Option<Vec<Target>> {
    let paths = paths(object)?;
    let is_kind = |path: &PathPattern| path.as_str().contains("*.") || path.as_str() == "./*";
    let mut uses = match verb {
        Verb::Edit
            if matches!(object.what, What::Named(thing) if thing.files.items().eq(["./*"])) && !object.is_place =>
        {
            return None;
        }
        Verb::Edit | Verb::Write => FileUse::WRITE.to_vec(),
        Verb::Read | Verb::Consult => vec![FileUse::Read],
        Verb::Access => [&[FileUse::Read][..], &FileUse::WRITE].concat(),
        Verb::Delete => vec![FileUse::Delete],
        Verb::Create | Verb::Insert => vec![FileUse::Create],
        Verb::Stage | Verb::Commit | Verb::Push => vec![FileUse::Commit],
        Verb::Implied | Verb::Use if object.age == Age::New || paths.any.iter().all(is_kind) => vec![FileUse::Create],
        Verb::Implied if object.literal().is_some() => FileUse::WRITE.to_vec(),
        _ => return None,
    };
    match object.age {
        Age::Existing if uses != [FileUse::Create] => uses.retain(|used| *used != FileUse::Create),
        Age::New if verb == Verb::Write => uses = vec![FileUse::Create],
        Age::Existing | Age::New | Age::Any => {}
    }
    Some(vec![Target::Files { paths, uses }])
}

fn of_thing(verb: Verb, object: &Object, thing: &Thing) -> Option<Vec<Target>> {
    let is_files = !thing.files.is_empty() && !thing.has_text();
    match verb {
        _ if !thing.branches.is_empty() => on_branches(verb, list(thing.branches)),
        Verb::Run if thing.has_text() && thing.regex.is_empty() => None,
        Verb::Run | Verb::Call => Some(doing(thing)).filter(|targets| !targets.is_empty()),
        _ if is_files => on_files(verb, object),
        Verb::Use | Verb::Implied => Some(doing(thing)),
        Verb::Insert | Verb::Write | Verb::Create
            if thing.has_text() || thing.run.items().all(|run| run.starts_with("git commit ")) =>
        {
            Some(doing(thing))
        }
        _ => None,
    }
}

fn of_literal(verb: Verb, object: &Object, literal: &Literal, earlier: Option<&CommandPattern>) -> Option<Vec<Target>> {
    let tool = || literal.tool().map(|name| vec![Target::Tools(Selection::of(vec![name]))]);
    let is_path = object.is_place || matches!(literal.noun, Some(Noun::File | Noun::Folder | Noun::Ending));
    if literal.is_branch() && !is_path && !matches!(verb, Verb::Run | Verb::Call | Verb::Use) {
        return on_branches(verb, literal.branches()?);
    }
    match verb {
        // What is off limits need not be a file.
        Verb::Access if literal.paths().is_none() => {
            tool().or_else(|| run(literal, earlier).filter(|_| literal.looks_like_command()))
        }
        Verb::Consult | Verb::Read
            if literal.looks_like_command() && (verb == Verb::Consult || literal.paths().is_none()) =>
        {
            run(literal, earlier)
        }
        Verb::Edit
        | Verb::Read
        | Verb::Consult
        | Verb::Access
        | Verb::Delete
        | Verb::Create
        | Verb::Stage
        | Verb::Commit
        | Verb::Push => on_files(verb, object),
        Verb::Insert | Verb::Write
            if is_path || literal.looks_like_path() && !literal.text.ends_with('(') && literal.text != ".only" =>
        {
            on_files(verb, object)
        }
        Verb::Insert if literal.is_library() && object.text.contains("import") => import(literal),
        Verb::Insert if literal.is_library() => Some([install(literal)?, import(literal)?].concat()),
        Verb::Insert | Verb::Write if literal.is_flag() => run(literal, earlier),
        Verb::Insert | Verb::Write => text(literal),
        Verb::Import => import(literal),
        Verb::Install => install(literal),
        Verb::Run if object.is_place || literal.text.ends_with(')') => None,
        Verb::Run => tool().or_else(|| run(literal, earlier)),
        Verb::Call if !literal.looks_like_command() && !literal.text.contains('/') => tool().or_else(|| text(literal)),
        Verb::Use | Verb::Call | Verb::Implied => tool().or_else(|| by_look(verb, object, literal, earlier)),
        Verb::ForcePush | Verb::Merge | Verb::Rebase | Verb::Work => None,
    }
}

/// For the verbs that go with anything.
fn by_look(verb: Verb, object: &Object, literal: &Literal, earlier: Option<&CommandPattern>) -> Option<Vec<Target>> {
    let is_subcommand = earlier.is_some() && vocabulary::is(literal.text, Class::Subcommand);
    let is_member = literal.text.starts_with('.')
        && literal.paths().is_some_and(|paths| !paths[0].as_str().starts_with('*'))
        && matches!(literal.text, ".only" | ".skip" | ".then" | ".unwrap" | ".forEach");
    if literal.is_flag() || literal.looks_like_command() || is_subcommand {
        run(literal, earlier)
    } else if literal.is_sql() {
        Some([run(literal, None)?, text(literal)?].concat())
    } else if literal.is_library() {
        import(literal)
    } else if (literal.looks_like_path() || object.is_place || literal.noun == Some(Noun::Folder)) && !is_member {
        on_files(verb, object)
    } else if literal.is_branch() || literal.text.contains('=') && literal.text.starts_with(char::is_uppercase) {
        None
    } else if literal.is_plain_name() {
        // It is a program or a library, and banning both takes nothing from whoever meant the other.
        Some([run(literal, None).unwrap_or_default(), import(literal)?].concat())
    } else {
        text(literal)
    }
}

fn run(literal: &Literal, earlier: Option<&CommandPattern>) -> Option<Vec<Target>> {
    let commands = commands(literal, earlier)?;
    Some(vec![as_push(&commands).unwrap_or(Target::Commands(Selection::of(commands)))])
}

/// The commands that `literal` names. A flag or a subcommand on its own belongs to the `earlier` command.
pub fn commands(literal: &Literal, earlier: Option<&CommandPattern>) -> Option<Vec<CommandPattern>> {
    let words = || {
        earlier.into_iter().flat_map(|command| command.as_str().split(' ')).take_while(|word| !word.starts_with('-'))
    };
    let patterns = |texts: Vec<String>| texts.into_iter().map(CommandPattern::try_from).collect::<Result<_, _>>().ok();
    let text = literal.text;
    if literal.is_sql() {
        let statement = text.trim_end_matches(';').to_lowercase();
        return patterns(builtin("sql").run.items().map(|client| format!("{client} '*{statement}*'")).collect());
    }
    if literal.is_flag() {
        let has_owner = !text.starts_with("--no-") && earlier.is_some_and(|command| command.as_str().contains(" -"));
        let owner = if has_owner { words().collect::<Vec<_>>().join(" ") } else { "*".to_owned() };
        return patterns(vec![format!("{owner} {text}")]);
    }
    let first = text.split(' ').next().unwrap_or_default();
    match words().next() {
        Some(program) if vocabulary::is(first, Class::Subcommand) && !vocabulary::is(first, Class::Program) => {
            patterns(vec![format!("{program} {text}")])
        }
        Some(_) | None => literal.commands(),
    }
}

/// `git push origin main` is about the branch, however the push gets there.
fn as_push(commands: &[CommandPattern]) -> Option<Target> {
    let [command] = commands else { return None };
    let (flags, operands): (Vec<&str>, Vec<&str>) = command.as_str().split(' ').partition(|word| word.starts_with('-'));
    let ["git", "push", "origin", branch] = operands.as_slice() else { return None };
    let by = (!flags.is_empty()).then(|| CommandPattern::trusted(&format!("git push {}", flags.join(" "))));
    let names = Selection::of(vec![(*branch).into()]);
    vocabulary::is(branch, Class::Branch).then(|| Target::Branches {
        names,
        uses: vec![BranchUse::Push],
        by: by.into_iter().collect(),
    })
}

fn text(literal: &Literal) -> Option<Vec<Target>> {
    let texts = literal.texts()?;
    // Documentation may speak of what code may not hold, unless the rule is about words.
    let spares_docs = !texts.code_only && literal.noun != Some(Noun::Text);
    let paths = PathSet { except: spares_docs.then(|| "*.md".into()).into_iter().collect(), ..PathSet::default() };
    Some(vec![Target::Content { texts, paths }])
}

fn import(literal: &Literal) -> Option<Vec<Target>> {
    Some(vec![Target::Content { texts: literal.import()?, paths: PathSet::default() }])
}

fn install(literal: &Literal) -> Option<Vec<Target>> {
    let package = Some(literal.text).filter(|name| !name.contains(' '))?;
    let ways =
        builtin("install").run.items().flat_map(|way| [format!("{way} {package}"), format!("{way} {package}[@=]*")]);
    Some(vec![Target::Commands(Selection::of(ways.map(CommandPattern::try_from).collect::<Result<_, _>>().ok()?))])
}
