//! Commands that make repositories or change their configuration.

use std::rc::Rc;

use super::{Done, Simulation, verb};
use crate::git::options::Arguments;
use crate::git::{Branch, Config, Effect, Exit, Hazard, Head, Place, PlaceKind, Remote, Skip};
use crate::paths;
use crate::shell::Word;

const HOOKS_PATH: &str = "core.hookspath";

impl Simulation<'_> {
    pub(super) fn config(&mut self, args: &Arguments) -> Done {
        let (verb, operands) = match verb(args) {
            (verb @ ("set" | "unset" | "get" | "list" | "edit" | "remove-section" | "rename-section"), rest) => {
                (verb, rest)
            }
            (_, _) => ("", args.operands.as_slice()),
        };
        let is = |name: &str| verb == name || args.has(name);
        let Some((key, values)) = operands.split_first() else { return Ok(()) };
        let is_elsewhere = args.value("file").is_some_and(|file| !file.as_str().ends_with("config"));
        if is_elsewhere
            || is("get")
            || args.has_any(&["get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool"])
        {
            return Ok(());
        }
        if is("remove-section") || is("rename-section") {
            if key.as_str().eq_ignore_ascii_case("core") && self.view.config(HOOKS_PATH)?.is_some() {
                self.effects.push(Effect::SkipHooks(Skip::HooksPathRemoved));
            }
            return Ok(());
        }
        let key = Config::canonical(key.as_str());
        let values = match values.first() {
            _ if is("unset") || args.has("unset-all") => Vec::new(),
            Some(value) if args.has_any(&["add", "append"]) => {
                self.view.config_values(&key)?.into_iter().chain([value.clone()]).collect()
            }
            Some(value) => vec![value.clone()],
            None => return Ok(()),
        };
        let is_nowhere =
            |path: &Word| matches!(path.as_str(), "" | "NUL" | "nul") || self.path(path).starts_with("/dev/null");
        if key == HOOKS_PATH && values.last().is_none_or(is_nowhere) {
            self.effects.push(Effect::SkipHooks(Skip::HooksPathRemoved));
        } else if key == HOOKS_PATH && values.last().is_some_and(|path| path.could_be("/dev/null")) {
            self.effects.push(Effect::Unknown(Hazard::NoHooks));
        }
        if args.has_any(&["global", "system"]) {
            Rc::make_mut(&mut self.view.world).global_config.insert(key, values);
        } else {
            self.view.set_config(key, values);
        }
        Ok(())
    }

    pub(super) fn remote(&mut self, args: &Arguments) -> Done {
        match verb(args) {
            ("add", [name, address]) => {
                let remote = Remote::new(name.clone());
                self.view.add_remote(&remote, address.clone());
                if args.has("mirror") && args.value("mirror").is_none_or(|mode| mode == "push") {
                    self.view.set_config(remote.key("mirror"), vec!["true".into()]);
                }
                self.view.state_mut().fetched |= args.has("fetch");
            }
            ("rename", [old, new]) => {
                let address = self.view.config(&Remote::new(old.clone()).key("url"))?;
                self.view.add_remote(&Remote::new(new.clone()), address.unwrap_or_default());
                self.view.state_mut().fetched = true;
            }
            ("update", _) => self.view.state_mut().fetched = true,
            (_, _) => {}
        }
        Ok(())
    }

    pub(super) fn clone_repository(&mut self, args: &Arguments) -> Done {
        let Some((address, folder)) = args.operands.split_first() else { return Ok(()) };
        let root =
            folder.first().map_or_else(|| self.folder.join(clone_folder(address.as_str())), |folder| self.path(folder));
        let mut branch = args.value("branch").cloned().map(Branch::new);
        if branch.is_none() && address.known().is_some() && (self.around.exists)(&self.path(address)) {
            branch = self.view.elsewhere(&self.path(address))?.head()?.branch();
        }
        let remote = Remote::new(args.value("origin").cloned().unwrap_or("origin".into()));
        self.view.add_clone(&root, &remote, branch);
        if args.has("mirror") {
            let mut clone = self.view.elsewhere(&root)?;
            clone.set_config(remote.key("mirror"), vec!["true".into()]);
            self.view.world = clone.world;
        }
        Ok(())
    }

    pub(super) fn init(&mut self, args: &Arguments) -> Done {
        let root = paths::resolved(&args.operands.first().map_or(self.folder.to_owned(), |folder| self.path(folder)));
        let there = self.view.elsewhere(&root)?.place;
        self.exit = Exit::Succeeds;
        if there.root == root && !matches!(there.kind, PlaceKind::Outside | PlaceKind::Unknown) {
            return Ok(());
        }
        let name = args
            .value("initial-branch")
            .cloned()
            .map_or_else(|| self.view.config("init.defaultbranch"), |name| Ok(Some(name)))?;
        let mut made = self.view.add_place(Place::without_disk(PlaceKind::Initialised, root));
        made.tree_mut().head = Some(Head::On(Branch::new(name.unwrap_or("master".into()))));
        self.view.world = made.world;
        Ok(())
    }

    pub(super) fn flow(&mut self, args: &Arguments) -> Done {
        let says = |verb: &str| args.operands.iter().take(2).any(|word| word == verb);
        if says("finish") {
            self.effects.push(Effect::FinishFlow);
            let develop = self.view.config("gitflow.branch.develop")?;
            self.view.check_out_or_make(Branch::new(develop.unwrap_or("develop".into())))?;
        } else if says("start") || says("track") || says("checkout") {
            self.view.check_out_work_branch("git flow start")?;
            self.exit = Exit::Succeeds;
        }
        Ok(())
    }
}

/// The folder that cloning `address` makes.
pub fn clone_folder(address: &str) -> &str {
    let name = address.trim_end_matches('/').trim_end_matches("/.git").rsplit(['/', ':']).next().unwrap_or_default();
    name.strip_suffix(".git").unwrap_or(name)
}
