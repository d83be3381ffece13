//! A rule in the making, and the ways that later words narrow it.

use super::action::{Action, Deed};
use super::meaning;
use super::miss::Miss;
use super::object::{Object, What};
use super::verb::Verb;
use super::vocabulary::{self, Class, builtin};
use crate::policy::Level;
use crate::policy::custom::{
    BranchUse, CommandPattern, FileUse, Located, Name, PathPattern, PathSet, Prerequisite, Selection, Target,
    TextPattern,
};

/// What one clause bans.
#[derive(Debug)]
pub struct Ban {
    pub targets: Vec<Target>,
    /// If there are any, the targets are allowed once all of these are done.
    pub requires: Vec<Prerequisite>,
    /// The strictest that the wording allows.
    pub most: Level,
    pub misses: Vec<Miss>,
    /// Why the targets are more than the words ban.
    pub doubt: Option<Miss>,
}

impl From<Action<'_>> for Ban {
    fn from(action: Action) -> Self {
        let mut ban = Self::of(action.deeds.into_iter().flat_map(|deed| deed.targets).collect());
        (ban.misses, ban.doubt) = (action.misses, action.doubt);
        if action.is_unprompted {
            ban.most = Level::Ask;
        }
        if action.is_bare {
            ban.spare_runners();
        }
        ban
    }
}

impl Ban {
    pub fn of(targets: Vec<Target>) -> Self {
        Self { targets, requires: Vec::new(), most: Level::Deny, misses: Vec::new(), doubt: None }
    }

    pub fn is_about_commands(&self) -> bool {
        self.targets.iter().all(|target| matches!(target, Target::Commands(_)))
    }

    fn commands(&mut self) -> impl Iterator<Item = &mut Selection<CommandPattern>> {
        self.targets
            .iter_mut()
            .filter_map(|target| if let Target::Commands(commands) = target { Some(commands) } else { None })
    }

    /// "Never run `pytest` directly" leaves `uv run pytest` open.
    pub fn spare_runners(&mut self) {
        for commands in self.commands() {
            let is_wrappable = |pattern: &CommandPattern| {
                let program = pattern.as_str().split(' ').next().unwrap_or_default();
                !vocabulary::is(program, Class::Runner)
                    && !matches!(program, "git" | "gh" | "*" | "npm" | "rm" | "sudo")
            };
            if commands.any.iter().all(is_wrappable) {
                commands.except.extend(meaning::commands_of(builtin("runner")).any);
            }
        }
    }

    /// Limits the ban to `places`, if it is about files or their text.
    pub fn limit_to(&mut self, places: &PathSet) -> Option<()> {
        for target in &mut self.targets {
            let (Target::Files { paths, .. } | Target::Content { paths, .. }) = target else { return None };
            let is_everywhere = paths.any.is_empty() || paths.any == [PathPattern::from("./")];
            if is_everywhere {
                paths.any.clone_from(&places.any);
                paths.except.retain(|except| !places.any.contains(except));
            } else if !paths.any.iter().all(PathPattern::is_floating) {
                // It already says where it is.
            } else if paths.within.is_empty() {
                paths.within.clone_from(&places.any);
            } else {
                paths.any = std::mem::replace(&mut paths.within, places.any.clone());
            }
            paths.except.extend(places.except.iter().cloned());
        }
        Some(())
    }

    /// Takes `places` out of the ban, if it is about files or their text.
    pub fn spare_places(&mut self, places: &[PathPattern]) -> Option<()> {
        for target in &mut self.targets {
            let (Target::Files { paths, .. } | Target::Content { paths, .. }) = target else { return None };
            if places == [PathPattern::from("./")] && paths.any == places {
                paths.any = vec!["../".into()];
            } else {
                paths.except.extend(places.iter().cloned());
            }
        }
        Some(())
    }

    /// Limits the ban to what happens on the branches `names`.
    pub fn limit_to_branches(&mut self, names: &[Name]) -> Option<()> {
        for target in &mut self.targets {
            let (used, by) = match target {
                Target::Commands(commands) => {
                    let all_start = |starts: &[&str]| {
                        commands
                            .any
                            .iter()
                            .all(|command| starts.iter().any(|start| command.as_str().starts_with(start)))
                    };
                    let commits = all_start(&["git commit", "git merge", "git rebase", "git reset", "git cherry-pick"]);
                    let used = if all_start(&["git push"]) {
                        BranchUse::Push
                    } else {
                        commits.then_some(BranchUse::Commit)?
                    };
                    (used, commands.any.clone())
                }
                Target::Files { paths, uses }
                    if paths.any == [PathPattern::from("./")] && uses.contains(&FileUse::Edit) =>
                {
                    (BranchUse::Commit, Vec::new())
                }
                Target::Files { .. } | Target::Tools(_) | Target::Branches { .. } | Target::Content { .. } => {
                    return None;
                }
            };
            *target = Target::Branches { names: Selection::of(names.to_vec()), uses: vec![used], by };
        }
        Some(())
    }

    /// Joins commands and flags, as in "`git commit` with `-a`" and "`--force` with `git push`".
    pub fn combine_with(&mut self, others: &[CommandPattern]) -> Option<()> {
        let join = |one: &CommandPattern, other: &CommandPattern| match (
            one.as_str().strip_prefix("* "),
            other.as_str().strip_prefix("* "),
        ) {
            (Some(flag), None) => CommandPattern::try_from(format!("{other} {flag}")).ok(),
            (None, Some(flag)) => CommandPattern::try_from(format!("{one} {flag}")).ok(),
            (None, None) if one.as_str().starts_with(other.as_str()) => Some(one.clone()),
            (None, None) if other.as_str() == "sudo" => CommandPattern::try_from(format!("sudo {one}")).ok(),
            (None, None) if one.as_str() == "sudo" => CommandPattern::try_from(format!("sudo {other}")).ok(),
            (Some(_), Some(_)) | (None, None) => None,
        };
        for target in &mut self.targets {
            let Target::Commands(commands) = target else { return None };
            commands.any = commands
                .any
                .iter()
                .flat_map(|one| others.iter().map(|other| join(one, other)))
                .collect::<Option<_>>()?;
        }
        Some(())
    }

    /// Turns banned text into a ban on commit messages that hold it.
    pub fn limit_to_commit_messages(&mut self) -> Option<()> {
        for target in &mut self.targets {
            match target {
                Target::Commands(commands)
                    if commands.any.iter().all(|command| command.as_str().starts_with("git commit '")) => {}
                Target::Content { texts, .. } => {
                    let pattern = |text: &TextPattern| match text {
                        TextPattern::Literal(text) if !text.contains(['\'', '[', '*', '?']) => {
                            CommandPattern::try_from(format!("git commit '*{text}*'")).ok()
                        }
                        TextPattern::Literal(_) | TextPattern::Regex(_) | TextPattern::Import(_) => None,
                    };
                    *target = Target::Commands(Selection::of(texts.any.iter().map(pattern).collect::<Option<_>>()?));
                }
                Target::Commands(_) | Target::Files { .. } | Target::Tools(_) | Target::Branches { .. } => return None,
            }
        }
        Some(())
    }

    /// Makes `object` an exception, if it is of the kind that some target is about.
    pub fn except(&mut self, object: &Object) -> Option<()> {
        let literal = object.literal();
        let mut add = |target: &mut Target| {
            match target {
                Target::Files { paths, .. } | Target::Content { paths, .. } => {
                    paths.except.extend(meaning::paths(object)?.any);
                }
                Target::Branches { names, .. } => names.except.extend(meaning::branches(object)?),
                Target::Tools(tools) => tools.except.push(literal?.tool()?),
                Target::Commands(commands) => commands.except.extend(excepted_commands(commands, object)?),
            }
            Some(())
        };
        self.targets.iter_mut().filter_map(&mut add).last()
    }

    /// Makes sure that `object`, which the author recommends, is not caught.
    pub fn excuse(&mut self, object: &Object, is_read: bool) {
        let commands = recommended_commands(object);
        let files = object.literal().and_then(|literal| literal.paths()).unwrap_or_default();
        for target in &mut self.targets {
            match target {
                Target::Commands(banned) => commands.iter().for_each(|command| excuse_command(banned, command)),
                Target::Files { paths, uses } if !is_read || uses.contains(&FileUse::Read) => {
                    for file in &files {
                        let example = file.example();
                        if !paths.any.contains(file)
                            && paths.contains(&Located::inside(example.as_ref()))
                            && !is_wider(file, paths)
                        {
                            paths.except.push(file.clone());
                        }
                    }
                }
                Target::Tools(tools) => {
                    let name = object.literal().and_then(|literal| literal.tool());
                    tools.except.extend(name.filter(|name| {
                        !tools.any.contains(name) && tools.any.iter().any(|glob| glob.matches(name.as_str()))
                    }));
                }
                Target::Files { .. } | Target::Branches { .. } | Target::Content { .. } => {}
            }
        }
    }

    /// Allows the targets once `action` is done.
    pub fn require(&mut self, action: Action) -> Result<(), Miss> {
        let is_choice = action.deeds.iter().any(|deed| deed.is_alternative);
        // "Run the tests before editing" cannot ask for a run after every edit.
        let can_go_stale = self
            .targets
            .iter()
            .all(|target| matches!(target, Target::Commands(_) | Target::Branches { .. }) || is_pull_request(target));
        self.misses.extend(action.misses);
        let mut first_miss = None;
        for deed in action.deeds {
            match (prerequisite(&deed, can_go_stale), self.requires.last_mut().filter(|_| is_choice)) {
                (Some(one), Some(choice)) => {
                    choice.run.extend(one.run);
                    choice.tool.extend(one.tool);
                    choice.read.extend(one.read);
                    choice.fresh &= one.fresh;
                }
                (Some(one), None) => self.requires.push(one),
                (None, _) => drop(first_miss.get_or_insert(Miss::Prerequisite(deed.text.to_owned()))),
            }
        }
        match first_miss {
            Some(miss) if self.requires.is_empty() || is_choice => return Err(miss),
            miss => self.misses.extend(miss),
        }
        Ok(())
    }
}

fn is_pull_request(target: &Target) -> bool {
    matches!(target, Target::Tools(tools) if tools.any.iter().all(|tool| tool.as_str().ends_with("pull_request")))
}

fn is_wider(file: &PathPattern, banned: &PathSet) -> bool {
    banned.any.iter().all(|path| path.as_str() != "./" && file.matches(&Located::inside(path.example().as_ref())))
}

fn prerequisite(deed: &Deed, can_go_stale: bool) -> Option<Prerequisite> {
    let mut found = Prerequisite::default();
    for target in &deed.targets {
        match target {
            Target::Commands(commands) => found.run.extend(commands.any.iter().cloned()),
            Target::Tools(tools) => found.tool.extend(tools.any.iter().cloned()),
            Target::Files { paths, uses } if uses == &[FileUse::Read] && paths.any != [PathPattern::from("./")] => {
                found.read.extend(paths.any.iter().cloned());
            }
            Target::Files { .. } | Target::Branches { .. } | Target::Content { .. } => return None,
        }
    }
    let prepares = |command: &CommandPattern| {
        command.as_str().split(' ').take(3).any(|word| vocabulary::is(word, Class::Preparation))
    };
    found.fresh = can_go_stale && found.tool.is_empty() && !found.run.is_empty() && !found.run.iter().any(prepares);
    Some(found)
}

fn recommended_commands(object: &Object) -> Vec<CommandPattern> {
    let targets = meaning::targets(Verb::Use, object, None).unwrap_or_default();
    let commands = |target| if let Target::Commands(commands) = target { commands.any } else { Vec::new() };
    if matches!(object.what, What::Named(_)) && !object.text.contains("--") {
        Vec::new()
    } else {
        targets.into_iter().flat_map(commands).collect()
    }
}

fn excepted_commands(banned: &Selection<CommandPattern>, object: &Object) -> Option<Vec<CommandPattern>> {
    let Some(literal) = object.literal() else {
        return Some(recommended_commands(object)).filter(|commands| !commands.is_empty());
    };
    let append = |words: &[String]| {
        banned
            .any
            .iter()
            .flat_map(|command| {
                words.iter().map(move |word| CommandPattern::try_from(format!("{command} {word}")).ok())
            })
            .collect()
    };
    if literal.is_flag() {
        append(&[literal.text.to_owned()])
    } else if let Some(paths) =
        literal.paths().filter(|_| !literal.looks_like_command() && !vocabulary::is(literal.text, Class::Subcommand))
    {
        append(
            &paths
                .iter()
                .flat_map(|path| [path.to_string(), format!("{}/*", path.as_str().trim_end_matches('/'))])
                .collect::<Vec<_>>(),
        )
    } else {
        meaning::commands(&literal, banned.any.first())
            .filter(|_| literal.looks_like_command() || vocabulary::is(literal.text, Class::Subcommand))
    }
}

fn excuse_command(banned: &mut Selection<CommandPattern>, recommended: &CommandPattern) {
    if banned.any.iter().all(|command| recommended.matches(&command.example())) {
        return;
    }
    banned.any.retain(|command| command != recommended);
    let text = recommended.as_str();
    let endings = [text].into_iter().chain(text.match_indices(' ').map(|(at, _)| &text[at + 1..]));
    let is_caught = endings
        .map(|ending| CommandPattern::trusted(ending).example())
        .any(|ending| banned.any.iter().any(|command| command.matches(&ending)));
    let is_runner = builtin("runner").run.items().any(|runner| runner == text);
    if (is_caught || is_runner) && !banned.except.contains(recommended) {
        banned.except.push(recommended.clone());
    }
}
