//! git and gh, by whichever name they are reached.

use std::path::Path;

use super::state::{Flow, State};
use super::tracer::{Context, Disturbance, Traced, Tracer};
use super::{Action, Command, Door, ForgeAction, GitAction};
use crate::environment::PROGRAM;
use crate::git::{self, Exit, Failure, Operation, Printed, Reach, Remote, Selection, Surroundings, View, grammar};
use crate::shell::Word;
use crate::{forge, paths};

impl Tracer {
    /// Runs `command` if it is git or gh, or a wrapper of ours for one of them.
    pub(super) fn version_control(
        &mut self,
        command: &Command,
        state: &State,
        context: &Context,
    ) -> Traced<Option<Flow>> {
        let (name, args) = (command.name(), command.args.as_slice());
        let flow = match name {
            // A file system that ignores letter case finds git by any spelling.
            _ if name.eq_ignore_ascii_case("git") || name == "hub" => self.git(args, state, context)?,
            "gh" => self.gh(args, state, context)?,
            PROGRAM => return self.through_wrapper(args, state, context),
            _ if name.contains(Word::is_gap) && self.looks_like_git(args, state, context)? => {
                self.git(args, state, &context.through(Door::Guessed))?
            }
            _ => match name.strip_prefix("git-").filter(|subcommand| grammar::is_guarded(subcommand)) {
                Some(subcommand) => self.git(&with_subcommand(subcommand, args), state, context)?,
                None => return Ok(None),
            },
        };
        Ok(Some(flow))
    }

    /// Runs our own program if `args` make it a wrapper for git or gh.
    fn through_wrapper(&mut self, args: &[Word], state: &State, context: &Context) -> Traced<Option<Flow>> {
        let globals = match args.first().map_or("", Word::as_str) {
            "--color" => 2,
            first => usize::from(first.starts_with("--color=")),
        };
        let Some([subcommand, args @ ..]) = args.get(globals..) else { return Ok(None) };
        match subcommand.as_str() {
            "git" => self.git(args, state, &context.through(Door::Wrapper)).map(Some),
            "gh" => self.gh(args, state, &context.through(Door::Wrapper)).map(Some),
            "commit" => match git::CommitRequest::parse(args) {
                Ok(request) if !request.only_checks => {
                    let args = with_subcommand("commit", request.rewritten.as_deref().unwrap_or(args));
                    self.git(&args, state, &context.through(Door::Commit)).map(Some)
                }
                Ok(_) | Err(_) => Ok(None),
            },
            _ => Ok(None),
        }
    }

    fn git(&mut self, args: &[Word], state: &State, context: &Context) -> Traced {
        let surroundings = Surroundings {
            folder: &state.folder,
            world: &state.world,
            repositories: &self.repositories,
            variable: &|name| state.exported(name),
            exists: &|path| self.exists(path),
            contents: &|path| self.contents(path),
            stdin: context.stdin.as_deref(),
            disturbed: self.disturbance == Disturbance::Anything,
        };
        let reading = git::read(args, &surroundings)?;
        self.disturb(match reading.operation.subcommand.as_str() {
            "" | "status" | "log" | "diff" | "show" | "add" | "commit" | "push" | "fetch" | "branch" | "tag"
            | "rev-parse" | "config" => Disturbance::Nothing,
            // Removing or moving a work tree frees its branch, which we do not follow.
            "worktree" if reading.operation.arguments.operands.first().is_none_or(|verb| verb != "add") => {
                Disturbance::Anything
            }
            name if grammar::is_built_in(name) => Disturbance::Files,
            _ => Disturbance::Anything,
        });
        let there = State { folder: reading.folder.into(), ..state.clone() };
        let first_step = self.steps.len();
        self.emit_run(&Command { program: "git".into(), args: reading.words }, &there, context)?;
        self.emit(
            Action::Git(Box::new(GitAction { operation: reading.operation, door: context.door })),
            &there,
            &context.source,
        );
        let steps = first_step..self.steps.len();
        let mut after = State { world: reading.world, ..state.clone() };
        let mut flow = if reading.nested.is_empty() {
            if context.is_read {
                after.print(reading.printed.unwrap_or_else(|| Printed::Text(Word::unknown(&context.source))));
            }
            Flow::of(after, if self.hindsight { Exit::Either } else { reading.exit })
        } else {
            self.run_wrapped(&reading.nested, &after, context)?
        };
        match reading.failure {
            Failure::Ordinary => {}
            Failure::Rare => flow.failed.iter_mut().for_each(|state| state.is_doubtful = true),
            Failure::Refusal => flow.failed.push(state.clone()),
            Failure::RareRefusal => {
                flow.failed.extend(context.is_tested.then(|| State { is_doubtful: true, ..state.clone() }));
            }
        }
        flow.prove(&steps, &context.source);
        Ok(flow)
    }

    fn gh(&mut self, args: &[Word], state: &State, context: &Context) -> Traced {
        let view = self.view(state)?;
        let mut after = view.clone();
        let contents = |file: &str| match file {
            "-" => context.stdin_text(),
            file => self.written_text(&paths::joined(&state.folder, file)),
        };
        let change = forge::read_gh(args, &state.folder, &contents, &mut after)?;
        let first_step = self.steps.len();
        self.emit_run(&Command { program: "gh".into(), args: args.to_vec() }, state, context)?;
        let switches = !after.world.has_heads_of(&view.world);
        self.emit(
            Action::Forge(Box::new(ForgeAction { view, args: args.to_vec(), change, door: context.door })),
            state,
            &context.source,
        );
        self.disturb(Disturbance::Anything);
        let mut after = State { world: after.world, ..state.clone() };
        if context.is_read {
            after.print(Printed::Text(Word::unknown(&context.source)));
        }
        let mut flow = Flow::of(
            after,
            if switches && args.iter().any(|arg| arg == "checkout") { Exit::Succeeds } else { Exit::Either },
        );
        flow.prove(&(first_step..self.steps.len()), &context.source);
        Ok(flow)
    }

    /// Whether a program that cannot be known is given arguments that only git would be.
    fn looks_like_git(&self, args: &[Word], state: &State, context: &Context) -> Traced<bool> {
        let written = context.source.split(' ').next().unwrap_or_default().to_ascii_lowercase();
        let variable = written.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
        let is_named_so =
            ["git", "git_bin", "git_cmd", "git_exe", "git_path"].iter().any(|name| variable.ends_with(name));
        let Some((subcommand, rest)) = args.split_first() else { return Ok(false) };
        let operand = rest.iter().find(|arg| !arg.as_str().starts_with('-'));
        Ok(is_named_so
            || match (subcommand.as_str(), operand) {
                ("push" | "pull", Some(remote)) => self.view(state)?.remotes()?.contains(&Remote::new(remote.clone())),
                ("push", None) => !rest.is_empty(),
                ("clean", _) => rest.iter().any(|arg| arg.as_str().starts_with("-f")),
                ("commit", _) => rest.iter().any(|arg| arg.as_str().starts_with('-')),
                (name, _) => matches!(
                    name,
                    "reset" | "checkout" | "rebase" | "cherry-pick" | "stash" | "filter-branch" | "reflog"
                ),
            })
    }

    /// Records `git show REV:f > f`, which is `git restore f` by another road.
    pub(super) fn revert_by_copy(
        &mut self,
        printed: Option<&Printed>,
        target: &Path,
        state: &State,
        context: &Context,
    ) -> Traced<()> {
        match printed {
            Some(Printed::Blob(path)) if paths::resolved(path) == paths::resolved(target) => {
                let file = paths::resolved(target);
                let folder =
                    if file.starts_with(&state.folder) { &state.folder } else { file.parent().unwrap_or(&file) };
                let paths = vec![paths::word(file.strip_prefix(folder).unwrap_or(&file))];
                let view = View::around(file.parent().unwrap_or(&file), &state.world, &self.repositories)?;
                self.revert(view, Selection { folder: folder.to_owned(), paths }, Reach::Tracked, state, context);
                Ok(())
            }
            Some(Printed::Blob(_) | Printed::Patch(_) | Printed::Text(_)) | None => Ok(()),
        }
    }

    /// Records `git diff | patch -R`.
    pub(super) fn revert_by_patch(&mut self, command: &Command, state: &State, context: &Context) -> Traced<()> {
        let has = |short, long: &str| {
            command
                .args
                .iter()
                .map(Word::as_str)
                .any(|arg| arg == long || !arg.starts_with("--") && arg.starts_with('-') && arg.contains(short))
        };
        match context.stdin.as_deref() {
            Some(Printed::Patch(patch))
                if command.name() == "patch"
                    && has('R', "--reverse") != patch.is_reversed
                    && !has('C', "--dry-run") =>
            {
                let view = View::around(&patch.selection.folder, &state.world, &self.repositories)?;
                self.revert(view, patch.selection.clone(), patch.reach, state, context);
                Ok(())
            }
            Some(Printed::Blob(_) | Printed::Patch(_) | Printed::Text(_)) | None => Ok(()),
        }
    }

    fn revert(&mut self, view: View, selection: Selection, reach: Reach, state: &State, context: &Context) {
        let operation = Operation::overwriting(view, selection, reach);
        self.emit(Action::Git(Box::new(GitAction { operation, door: Door::Wrapper })), state, &context.source);
    }

    pub(super) fn view(&self, state: &State) -> Traced<View> {
        Ok(View::around(&state.folder, &state.world, &self.repositories)?)
    }
}

fn with_subcommand(subcommand: &str, args: &[Word]) -> Vec<Word> {
    [&[subcommand.into()], args].concat()
}
