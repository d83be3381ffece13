//! Commands that make, move and delete refs.

use super::checkout::Creation;
use super::{Done, Simulation};
use crate::git::options::Arguments;
use crate::git::view::Upstream;
use crate::git::{Branch, Deletion, Effect, Exit, Hazard, Head, Printed, Remote};
use crate::shell::Word;

impl Simulation<'_> {
    pub(super) fn branch(&mut self, args: &Arguments) -> Done {
        let current = self.view.head()?.branch();
        let forced = args.has_any(&["force", "D", "M", "C"]);
        let lists = ["list", "remotes", "all", "points-at", "edit-description", "format", "verbose"];
        if args.has("show-current") {
            self.printed =
                Some(Printed::Text(current.map(|branch| format!("{}\n", branch.as_str())).unwrap_or_default().into()));
        } else if args.has_any(&["delete", "D"]) && !args.has("remotes") {
            for name in &args.operands {
                let earlier = self.view.earlier_head(name.as_str())?.and_then(Head::branch);
                self.delete_branch(
                    earlier.unwrap_or_else(|| Branch::new(name.clone())),
                    if forced { Deletion::Forced } else { Deletion::IfMerged },
                );
            }
        } else if args.has_any(&["move", "M", "copy", "C"]) {
            let (old, new) = match args.operands.as_slice() {
                [new] => (current, new),
                [old, new] => (Some(Branch::new(old.clone())), new),
                _ => return Ok(()),
            };
            old.map_or(Ok(()), |old| {
                self.rename_branch(&old, Branch::new(new.clone()), args.has_any(&["move", "M"]), forced)
            })?;
        } else if args.has_any(&["set-upstream-to", "unset-upstream"]) {
            let target = args.value("set-upstream-to").map(|target| {
                let local = Upstream { remote: Remote::new("."), branch: Branch::named(target.as_str()) };
                self.view.remote_branch(target.as_str()).map(|remote| remote.unwrap_or(local))
            });
            if let Some(branch) = args.operands.first().map(|name| Branch::new(name.clone())).or(current) {
                self.view.set_upstream(&branch, target.transpose()?.as_ref());
            }
        } else if let Some((name, start)) = args.operands.split_first()
            && (forced || !args.has_any(&lists) && args.state("contains").or(args.state("merged")).is_none())
        {
            let how = if forced { Creation::Reset } else { Creation::New };
            if self.create_branch(args, name, how, start.first())?.is_none() {
                self.exit = Exit::Fails;
            }
        }
        Ok(())
    }

    pub(super) fn tag(&mut self, args: &Arguments) -> Done {
        if args.has("delete") {
            args.operands.iter().for_each(|name| self.view.set_ref(format!("refs/tags/{}", name.as_str()), false));
        } else if let Some((name, target)) = args.operands.split_first()
            && !args.has_any(&["list", "n", "verify", "contains", "merged", "points-at"])
        {
            self.view.set_ref(format!("refs/tags/{}", name.as_str()), true);
            self.view.keep(target.first().map_or("HEAD", Word::as_str))?;
        }
        Ok(())
    }

    pub(super) fn update_ref(&mut self, args: &Arguments) -> Done {
        if !args.has("stdin") {
            let Some((name, values)) = args.operands.split_first() else { return Ok(()) };
            return self.set_ref_directly(
                args,
                name.as_str(),
                values.first().map(Word::as_str).filter(|_| !args.has("d")),
            );
        }
        let Some(input) =
            self.around.stdin.map(Printed::text).filter(|input| input.known().is_some() && !args.has("z"))
        else {
            self.effects.push(Effect::Unknown(Hazard::Anything));
            return Ok(());
        };
        for line in input.as_str().lines() {
            match line.split(' ').collect::<Vec<_>>().as_slice() {
                ["update" | "create", name, value, ..] => self.set_ref_directly(args, name, Some(value))?,
                ["delete", name, ..] => self.set_ref_directly(args, name, None)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn symbolic_ref(&mut self, args: &Arguments) -> Done {
        let shown = |full: String, short: &str| if args.has("short") { short.to_owned() } else { full };
        match args.operands.iter().map(Word::as_str).collect::<Vec<_>>().as_slice() {
            ["HEAD", target] => self.view.check_out(Head::On(Branch::named(target)))?,
            [name, target] => {
                Branch::of_ref(name).map_or(Ok(()), |branch| self.advance(&branch, &[(*target).into()]))?;
            }
            ["HEAD"] => match self.view.head()? {
                Head::On(branch) => {
                    self.print_line(&shown(branch.full(), branch.as_str()));
                    self.exit = Exit::Succeeds;
                }
                Head::Detached => (self.printed, self.exit) = (Some(Printed::Text(Word::default())), Exit::Fails),
            },
            [name @ "refs/remotes/origin/HEAD"] if self.view.has_ref(name)? => {
                let branch = self.view.default_branch()?;
                self.print_line(&shown(Remote::origin().tracking(&branch), &format!("origin/{}", branch.as_str())));
            }
            _ => {}
        }
        Ok(())
    }

    /// Points the ref `name` at `value`, or deletes it.
    fn set_ref_directly(&mut self, args: &Arguments, name: &str, value: Option<&str>) -> Done {
        let value = value.filter(|value| !value.bytes().all(|byte| byte == b'0'));
        let branch = match name {
            "HEAD" if args.refuses("deref") => return self.view.check_out(Head::Detached),
            "HEAD" => self.view.head()?.branch(),
            "refs/stash" => {
                self.effects.extend(value.is_none().then_some(Effect::DropStash));
                None
            }
            name if name.starts_with(Word::is_gap) => Some(Branch::new(name)),
            name => name.strip_prefix("refs/heads/").map(Branch::new),
        };
        match (branch, value) {
            (Some(branch), Some(value)) => {
                self.advance(&branch, &[value.into()])?;
                if branch.word().known().is_some() {
                    self.view.set_ref(branch.full(), true);
                }
            }
            (Some(branch), None) => self.delete_branch(branch, Deletion::Forced),
            (None, _) => {}
        }
        Ok(())
    }

    fn delete_branch(&mut self, branch: Branch, how: Deletion) {
        self.view.set_ref(branch.full(), false);
        self.effects.push(Effect::Delete { branch, how });
    }

    fn rename_branch(&mut self, old: &Branch, new: Branch, removes_old: bool, forced: bool) -> Done {
        if *old == new {
            return Ok(());
        }
        if !forced && self.view.has_branch(&new)? {
            self.exit = Exit::Fails;
            return Ok(());
        }
        if !self.view.is_unborn(old)? {
            // Without force, a name that cannot be known is at least a new one.
            let moved = Effect::Move { branch: new.clone(), source: Some(old.word().clone()) };
            self.effects.extend((forced || new.word().known().is_some()).then_some(moved));
            self.view.set_ref(new.full(), true);
            if removes_old {
                self.delete_branch(old.clone(), Deletion::Renamed);
            }
        }
        self.view.set_upstream(&new, self.view.upstream(old)?.as_ref());
        self.view.keep(old.as_str())?;
        if removes_old {
            if self.view.head()?.branch().as_ref() == Some(old) {
                self.view.tree_mut().head = Some(Head::On(new.clone()));
            }
            self.effects.push(Effect::Name(new));
            self.exit = Exit::Succeeds;
        }
        Ok(())
    }
}
