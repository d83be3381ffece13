//! `discard-work`.

use super::check::{Check, Checked};
use crate::git::{Discard, Loss, Operation, Overwrite, Reach};
use crate::paths;
use crate::policy::RuleId;
use crate::shell::Word;

/// How many files a refusal names.
const MOST_NAMED: usize = 3;

impl Check<'_> {
    pub fn discard(&mut self, discard: &Discard, operation: &Operation) -> Checked {
        let (fact, remedy) = match discard {
            Discard::HardReset if operation.arguments.operands.iter().all(|commit| commit == "HEAD") => (
                HARD_RESET.to_owned(),
                self.remedy(
                    "Set the changes aside instead. To move a branch, use `git reset --keep`.",
                    ["stash", "push"],
                ),
            ),
            Discard::HardReset => {
                let advice = "This moves the branch too, and stops if it would lose a change.";
                (HARD_RESET.to_owned(), self.remedy(advice, Self::reworded(operation, &["hard"], &["--keep"])))
            }
            Discard::Clean => {
                let remedy = self.remedy(
                    "List the files, then remove by name those that you made.",
                    Self::reworded(operation, &["force", "interactive", "dry-run"], &["--dry-run"]),
                );
                ("It deletes untracked files, of which git has no copy.".to_owned(), remedy)
            }
            Discard::Overwrite(overwrite) if self.is_on(RuleId::DiscardWork) => return self.overwrite(overwrite),
            Discard::Overwrite(_) => return Ok(()),
        };
        self.report(RuleId::DiscardWork, fact, remedy);
        Ok(())
    }

    fn overwrite(&mut self, overwrite: &Overwrite) -> Checked {
        let files = match overwrite.loss()? {
            Loss::Nothing => return Ok(()),
            Loss::Unknown => {
                self.unresolved(RuleId::DiscardWork, "which files this overwrites");
                return Ok(());
            }
            Loss::Files(files) => files,
        };
        let more =
            if files.len() > MOST_NAMED { format!(" and {} more", files.len() - MOST_NAMED) } else { String::new() };
        let fact = format!(
            "It would lose the uncommitted changes in {}{more}.",
            files[..files.len().min(MOST_NAMED)].join(", ")
        );
        let selection = &overwrite.selection;
        let mut words: Vec<Word> = Vec::new();
        if *selection.folder != *self.step.folder {
            words.extend(["-C".into(), paths::word(&selection.folder)]);
        }
        words.extend(["stash", "push"].map(Word::from));
        words.extend((overwrite.reach == Reach::Everything).then(|| "--include-untracked".into()));
        words.extend(
            (!selection.paths.is_empty()).then(|| "--".into()).into_iter().chain(selection.paths.iter().cloned()),
        );
        let remedy = self.remedy("Set them aside instead, where they can be recovered.", words);
        self.report(RuleId::DiscardWork, fact, remedy);
        Ok(())
    }
}

const HARD_RESET: &str = "`reset --hard` throws away uncommitted changes.";
