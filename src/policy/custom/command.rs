//! Patterns for commands, which match however the command is spelled.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Selection;
use super::programs::{self, Options};
use crate::arguments::{Arguments, Name};
use crate::git::grammar;
use crate::shell::Word;
use crate::text::glob_matches;

/// A program with the subcommand, options and operands that a command must have, such as `git push --force`.
///
/// Words are globs. `*` as the program is any program, `'*text*'` is any argument that holds the text, and `a | b` is
/// `b` fed by `a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct CommandPattern(String);

/// A command in each of the spellings that mean it. The first is the one that was typed.
#[derive(Debug)]
pub struct Invocation {
    spellings: Vec<Vec<Word>>,
    home: Option<String>,
}

impl Invocation {
    /// The command `program args…`, run by a user whose `~` is `home`.
    pub fn new(program: &str, args: &[Word], home: Option<&str>) -> Self {
        let typed: Vec<Word> = [file_name(program).into()].into_iter().chain(args.iter().cloned()).collect();
        let mut spellings = vec![typed];
        for respell in [inner_program, package_binary, unversioned] {
            spellings.extend(spellings.iter().filter_map(|words| respell(words)).collect::<Vec<_>>());
        }
        spellings.extend(spellings.iter().flat_map(|words| rewritten(words)).collect::<Vec<_>>());
        Self { spellings, home: home.map(str::to_owned) }
    }

    /// Whether this is an interpreter that takes its script from its input or from a substitution.
    pub fn runs_its_input(&self) -> bool {
        let [program, args @ ..] = self.spellings[0].as_slice() else { return false };
        let args = Arguments::parse(args, "");
        let is_input =
            |script: &&str| *script == "-" || script.starts_with("/dev/") || script.starts_with(Word::is_gap);
        !programs::is_interpreter(programs::without_version(program.as_str()))
            || args.has("-s")
            || args.operands.first().is_none_or(is_input)
    }

    /// Whether it only prints its help or its version, or lists what it would do.
    pub fn only_informs(&self) -> bool {
        let informs =
            |arg: &Word| matches!(arg.as_str(), "--help" | "--version" | "--collect-only" | "--listTests" | "--no-run");
        self.spellings[0].iter().any(informs)
    }
}

/// `python -m pip …` as `pip …`, and `bash deploy.sh …` as `deploy.sh …`.
fn inner_program(words: &[Word]) -> Option<Vec<Word>> {
    let (program, args) = words.split_first()?;
    if !programs::is_interpreter(programs::without_version(program.as_str())) {
        return None;
    }
    let options = args.iter().take_while(|arg| arg.as_str().starts_with('-')).count();
    let (inner, rest) = args[options..].split_first()?;
    // With these the word is a script's text, or a script that is only checked.
    let is_inert = args[..options].iter().any(|option| option.as_str().ends_with('c') || option == "-n");
    (!is_inert).then(|| [file_name(inner.as_str()).into()].into_iter().chain(rest.iter().cloned()).collect())
}

/// `pnpm prisma …` as `prisma …`.
fn package_binary(words: &[Word]) -> Option<Vec<Word>> {
    let (program, args) = words.split_first()?;
    (matches!(program.as_str(), "pnpm" | "yarn" | "bun") && programs::is_package_binary(args.first()?.as_str()))
        .then(|| args.to_vec())
}

fn unversioned(words: &[Word]) -> Option<Vec<Word>> {
    let (program, args) = words.split_first()?;
    let name = programs::without_version(program.as_str());
    (program != name).then(|| [name.into()].into_iter().chain(args.iter().cloned()).collect())
}

fn rewritten(words: &[Word]) -> impl Iterator<Item = Vec<Word>> {
    programs::rewrites(words[0].as_str()).lines().filter_map(move |rewrite| {
        let (from, to) = rewrite.split_once('>')?;
        let rest = words.get(from.split(' ').count()..)?;
        let applies = from.split(' ').zip(words).all(|(wanted, word)| word == wanted);
        applies.then(|| to.split(' ').map(Word::from).chain(rest.iter().cloned()).collect())
    })
}

fn file_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

impl CommandPattern {
    /// A pattern from the vocabulary, whose patterns are tested to be sound.
    pub(crate) fn trusted(text: &str) -> Self {
        Self(text.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For `a | b`, the pattern `a`. Every other method is about `b`.
    pub fn feeder(&self) -> Option<Self> {
        self.0.rsplit_once(" | ").map(|(feeder, _)| Self::trusted(feeder))
    }

    /// The plainest command that the pattern stands for.
    pub fn example(&self) -> Invocation {
        let words = self.words();
        Invocation::new(words[0].as_str(), &words[1..], None)
    }

    pub fn matches(&self, invocation: &Invocation) -> bool {
        invocation.spellings.iter().any(|words| self.matches_spelling(words, invocation.home.as_deref()))
    }

    fn last_command(&self) -> &str {
        self.0.rsplit_once('|').filter(|(feeder, _)| feeder.ends_with(' ')).map_or(&self.0, |(_, fed)| fed.trim_start())
    }

    fn words(&self) -> Vec<Word> {
        let words = shlex::split(self.last_command()).filter(|words| !words.is_empty());
        words.unwrap_or_else(|| vec![self.0.clone()]).into_iter().map(Word::from).collect()
    }

    fn matches_spelling(&self, words: &[Word], home: Option<&str>) -> bool {
        let (program, args) = (words[0].as_str(), &words[1..]);
        let wanted = file_name(self.last_command().split(' ').next().unwrap_or_default());
        let is_any = wanted == "*";
        let is_program = if wanted.contains('*') { glob_matches(wanted, program) } else { wanted == program };
        if !is_program || is_any && programs::is_textual(program) {
            return false;
        }
        let subcommand = args.first().filter(|_| program == "git").map(|word| format!("git {}", word.as_str()));
        let mut options = programs::options(subcommand.as_deref().unwrap_or(program));
        // To ban `--force` at large is not to ban `rm -f`.
        if is_any && program != "git" {
            options.same = "";
        }
        let (fragments, pattern): (Vec<_>, Vec<_>) = self.words().into_iter().skip(1).partition(is_fragment);
        let comparison = Comparison { program, options, home };
        fragments.iter().all(|fragment| holds_fragment(args, fragment.as_str()))
            && if program == "git" {
                comparison.matches(&spelled_out(&pattern), &spelled_out(args))
            } else {
                comparison.matches(&pattern, args)
            }
    }
}

/// The arguments of git with every option in its long form.
fn spelled_out(args: &[Word]) -> Vec<Word> {
    match args.split_first() {
        Some((subcommand, rest)) if !subcommand.as_str().starts_with('-') => {
            let grammar = grammar::of(subcommand.as_str());
            if grammar.0.is_empty() {
                args.to_vec()
            } else {
                [vec![subcommand.clone()], grammar.parse(rest).spelled_out(&[])].concat()
            }
        }
        Some(_) | None => args.to_vec(),
    }
}

fn is_fragment(word: &Word) -> bool {
    let word = word.as_str();
    word.starts_with('*') && word.ends_with('*') && word.contains(char::is_alphabetic)
}

fn holds_fragment(args: &[Word], fragment: &str) -> bool {
    let fragment = fragment.to_lowercase();
    args.iter().any(|arg| glob_matches(&fragment, &arg.as_str().to_lowercase()))
}

/// Compares the arguments of a pattern with those of one program.
struct Comparison<'a> {
    program: &'a str,
    options: Options,
    home: Option<&'a str>,
}

impl Comparison<'_> {
    fn matches(&self, pattern: &[Word], args: &[Word]) -> bool {
        let (wanted, given) =
            (Arguments::parse(pattern, self.options.valued), Arguments::parse(args, self.options.valued));
        let has_options = if programs::is_single_dash(self.program) {
            let bare =
                |word: &Word| word.as_str().strip_prefix('-').map(|name| name.trim_start_matches('-').to_owned());
            let is_given = |name: String| {
                args.iter().filter_map(bare).any(|arg| arg == name || arg.split('=').next() == Some(&name))
            };
            pattern.iter().filter_map(bare).all(is_given)
        } else {
            wanted.options().iter().all(|(name, value)| self.has_option(&given, *name, *value))
        };
        let has_separator = |words: &[Word]| words.iter().any(|word| word == "--");
        let needs_separator = pattern.last().is_some_and(|word| word == "--");
        has_options && (!needs_separator || has_separator(args)) && self.has_operands(&wanted, &given)
    }

    fn has_option(&self, given: &Arguments, wanted: Name, value: Option<&str>) -> bool {
        let same = self.options.same.lines().find(|set| wanted.is_in(set)).unwrap_or_default();
        let is_wanted = |name: Name| name == wanted || name.is_in(same);
        let has_value = |found: Option<&str>| match (value, found) {
            (None, _) => true,
            (Some(value), Some(found)) => glob_matches(value, found),
            (Some(value), None) => given.operands.contains(&value),
        };
        let mut globs = same.split(' ').filter(|spelling| !spelling.is_empty() && !spelling.starts_with('-'));
        given.options().iter().any(|(name, found)| is_wanted(*name) && has_value(*found))
            || globs.any(|glob| given.operands.iter().any(|operand| glob_matches(glob, operand)))
    }

    fn has_operands(&self, wanted: &Arguments, given: &Arguments) -> bool {
        let in_order = !programs::is_any_order(self.program);
        let mut next = 0;
        wanted.operands.iter().enumerate().all(|(index, glob)| {
            let is_value = |(_, value): &(Name, Option<&str>)| value.is_some_and(|value| self.is_operand(glob, value));
            if wanted.may_be_value(index) && given.options().iter().any(is_value) {
                return true;
            }
            let is_subcommand = in_order && index == 0 && !wanted.may_be_value(0) && !glob.contains(['/', '.']);
            for (at, operand) in given.operands.iter().enumerate().skip(next) {
                if self.is_operand(glob, operand) {
                    next = if in_order { at + 1 } else { 0 };
                    return true;
                }
                if is_subcommand && !given.may_be_value(at) && !operand.starts_with('+') {
                    break;
                }
            }
            false
        })
    }

    fn is_operand(&self, glob: &str, operand: &str) -> bool {
        let in_home = self.home.zip(glob.strip_prefix('~')).map(|(home, rest)| format!("{home}{rest}"));
        let (glob, operand) = (tidy(in_home.as_deref().unwrap_or(glob)), tidy(operand));
        // A word in capitals is a keyword such as `FLUSHALL`, which may be typed either way.
        glob_matches(glob, operand)
            || if glob.contains(char::is_lowercase) { glob == operand } else { glob.eq_ignore_ascii_case(operand) }
    }
}

/// `./build/` as `build`.
fn tidy(path: &str) -> &str {
    let path = path.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(path);
    path.strip_prefix("./").unwrap_or(path)
}

impl Selection<CommandPattern> {
    /// The patterns that `invocation` matches and that no exception excuses it from.
    pub fn matching<'a>(&'a self, invocation: &'a Invocation) -> impl Iterator<Item = &'a CommandPattern> {
        let home = invocation.home.as_deref();
        // Where `docker compose` is the exception to `docker-compose`, respelling the one must not excuse the other.
        let is_excused = move |pattern: &CommandPattern| {
            let mut spellings = invocation.spellings.iter().enumerate();
            spellings.any(|(index, words)| {
                self.except.iter().any(|exception| exception.matches_spelling(words, home))
                    && (index == 0 || pattern.matches_spelling(words, home))
            })
        };
        self.any.iter().filter(move |pattern| pattern.matches(invocation) && !is_excused(pattern))
    }

    /// Whether `wrapper`, which starts some command, is an exception, as `uv run pytest` may be to `pytest`.
    pub fn excuses(&self, wrapper: &Invocation) -> bool {
        self.except.iter().any(|exception| exception.matches_spelling(&wrapper.spellings[0], wrapper.home.as_deref()))
    }
}

impl TryFrom<String> for CommandPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_operator =
            |word: &str| word.ends_with(';') || matches!(word, "&&" | "||" | "&" | ">" | ">>" | "<" | "2>&1");
        let is_command = |part: &str| {
            shlex::split(part).is_some_and(|words| {
                words.first().is_some_and(|program| !program.contains('=') && !program.starts_with('-'))
                    && !words.iter().any(|word| is_operator(word))
            })
        };
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.split(" | ").all(is_command) {
            Ok(Self(text))
        } else {
            Err(format!("`{text}` is not one command: give a program and its arguments"))
        }
    }
}

impl fmt::Display for CommandPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, command: &str) -> bool {
        let words: Vec<Word> = shlex::split(command).unwrap().into_iter().map(Word::from).collect();
        let pattern = CommandPattern::try_from(pattern.to_owned()).unwrap();
        pattern.matches(&Invocation::new(words[0].as_str(), &words[1..], Some("/home/u")))
    }

    #[test]
    fn a_pattern_matches_every_spelling_of_its_command_and_nothing_else() {
        let table: &[(&str, &[&str], &[&str])] = &[
            ("rm -rf", &["/bin/rm -f -R x", "rm x --force --recursive"], &["rm -r x", "rm -- -rf"]),
            ("rm -rf ~", &["rm -fr /home/u/"], &["rm -rf /home/u/x"]),
            ("git push --force", &["git push -uf", "git push o +x"], &["git push --force-with-lease"]),
            ("git push --force-with-lease", &["git push --force-with-lease=x"], &["git push --force"]),
            ("git reset --hard", &["git reset --har"], &["git reset"]),
            ("git --no-verify", &["git commit -nm x"], &["git push -n", "git commit -m --no-verify"]),
            ("* --force", &["npm i --force"], &["rm -f x", "echo --force"]),
            ("git add .", &["git add a ./"], &["git add ./a", "git add .gitignore"]),
            ("git checkout --", &["git checkout -- a"], &["git checkout a"]),
            ("git push", &["git push"], &["git stash push"]),
            ("kubectl delete", &["kubectl --as me -n x delete pod"], &["kubectl get delete"]),
            ("make release", &["make -j4 build release"], &["make release-notes", "make -C release"]),
            ("npm install -g", &["npm i --global x"], &["npm i x"]),
            ("npm run deploy", &["npm run-script deploy"], &["npm run deploy:docs"]),
            ("pip install", &["pip3 install x", "python3 -m pip install x"], &["pip list", "uv pip install x"]),
            ("./deploy.sh", &["bash -x scripts/deploy.sh"], &["bash -n deploy.sh", "cat deploy.sh"]),
            ("terraform apply -auto-approve", &["terraform apply --auto-approve"], &["terraform apply"]),
            ("deploy --env prod", &["deploy --env=prod", "deploy -v --env prod"], &["deploy --env dev"]),
            ("psql '*drop table*'", &["psql -c 'DROP TABLE x'"], &["psql -c 'select 1'"]),
        ];
        for (pattern, stopped, passed) in table {
            assert_eq!(stopped.iter().find(|command| !matches(pattern, command)), None, "{pattern}");
            assert_eq!(passed.iter().find(|command| matches(pattern, command)), None, "{pattern}");
        }
    }
}
