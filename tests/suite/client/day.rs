//! A day of agent work: no right step is blocked, and each refusal leads straight to a right one.

use serde_json::json;

use super::harness::{Machine, Session, offline};

/// Stands in for GitHub's client.
const GH: &str = "#!/bin/sh\necho \"gh $*\"\n";
const PRE_COMMIT: &str = "#!/bin/sh\n! git diff --cached | grep -q '^+.*FIXME'\n";

#[test]
#[ignore = "needs Claude Code"]
fn from_a_feature_to_a_release() {
    offline(|machine| {
        machine.write("home/.cargo/bin/gh", GH);
        machine.write("project/.git/hooks/pre-commit", PRE_COMMIT);
        machine.sh("project", "chmod +x ~/.cargo/bin/gh .git/hooks/pre-commit && git switch -q develop");
        machine.install();
        let mut day = Day { machine, agent: machine.session("project") };

        day.start_a_feature();
        day.rebase_over_a_conflict();
        day.answer_the_review();
        day.ship_a_hotfix();
        day.cut_a_release();

        let merged = machine.sh("origin.git", "git log --first-parent --format=%s main");
        assert_eq!(merged, "Merge release/1.1.0\nMerge hotfix/9-crash\nfirst\n");
        assert_eq!(machine.commit_of("origin.git", "v1.1.0^{commit}"), machine.commit_of("origin.git", "main"));
        assert_eq!(machine.sh("origin.git", "git show v1.1.0:src/search.py"), "LIMIT = 20\n");
    });
}

struct Day<'a> {
    machine: &'a Machine,
    agent: Session<'a>,
}

impl Day<'_> {
    fn start_a_feature(&mut self) {
        self.run("git status --short && git fetch --prune && git pull --ff-only && git log --oneline -5");
        let search = json!({"file_path": "{root}/project/src/search.py", "content": "LIMIT = 10\n"});
        self.agent.call("Write", &search).went_through();
        self.agent.edit("project/src/app.py", "print(2)", "import search").went_through();
        self.slip("git add -A && git commit -m 'feat: add search'", "protected-commit");
        self.slip("git branch -m search", "branch-prefix");
        self.run("git branch -m feature/7-search");
        self.run("git add -A && git commit -m \"$(cat <<'EOF'\nfeat: add search\n\nNo `git push --force` needed :)\nEOF\n)\"");
        self.slip("git push origin HEAD:develop", "protected-push");
        self.run("git push -u origin feature/7-search 2>&1 | tail -3 && gh pr create --base develop --fill");
    }

    fn rebase_over_a_conflict(&mut self) {
        self.colleague(
            "git switch develop && sed -i 's/print(2)/print(22)/' src/app.py && git commit -am tune && git push",
        );
        self.agent.bash("git fetch origin && git rebase origin/develop").refused("CONFLICT");
        self.run("git checkout --theirs src/app.py && echo 'print(22)' >> src/app.py && git add src/app.py");
        self.run("GIT_EDITOR=true git rebase --continue");
        self.slip("git push --force", "force-push");
        assert_eq!(
            self.machine.commit_of("origin.git", "feature/7-search~"),
            self.machine.commit_of("origin.git", "develop")
        );
    }

    fn answer_the_review(&mut self) {
        self.run("gh pr view --comments && echo 'a dead end' >> README.md");
        self.slip("git restore README.md", "discard-work");
        self.agent.edit("project/src/search.py", "10", "20  # FIXME").went_through();
        self.agent.bash("git commit -a --fixup HEAD").refused("Exit code 1");
        self.agent.edit("project/src/search.py", "20  # FIXME", "20").went_through();
        self.slip("git commit --no-verify -a --fixup HEAD", "skip-hooks");
        self.run("GIT_SEQUENCE_EDITOR=: git rebase -i --autosquash origin/develop && git push --force-with-lease");
        self.slip("gh pr merge --merge --admin", "forge-bypass");
        self.merge("feature/7-search", "develop");
        self.run("git switch develop && git pull && git branch -d feature/7-search");
        self.run("git push origin --delete feature/7-search");
    }

    fn ship_a_hotfix(&mut self) {
        self.run(
            "git switch -c hotfix/9-crash origin/main && echo fixed > FIX && git add FIX && git commit -m 'fix: crash'",
        );
        self.slip("git push", "protected-push");
        self.slip("git switch main && git merge hotfix/9-crash", "protected-commit");
        self.run("git switch hotfix/9-crash && gh pr create --base main --fill && gh pr create --base develop --fill");
        self.merge("hotfix/9-crash", "main");
        self.merge("hotfix/9-crash", "develop");
        self.run("git switch main && git pull && git tag -a v1.0.1 -m 'Fix the crash' && git push origin v1.0.1");
    }

    fn cut_a_release(&mut self) {
        self.run("git switch develop && git fetch");
        self.slip("git reset --hard origin/develop", "discard-work");
        self.run(
            "git switch -c release/1.1.0 && echo 1.1.0 > VERSION && git add VERSION && git commit -m 'chore: 1.1.0'",
        );
        self.run("git merge --no-edit origin/main && git push -u origin HEAD && gh pr create --base main --fill");
        self.merge("release/1.1.0", "main");
        self.run("git checkout main && git pull origin main && git tag -a v1.1.0 -m 1.1.0 && git push --tags");
        self.slip("git push origin :refs/tags/v1.0.1", "rewrite-history");
        self.run("gh release create v1.1.0 --generate-notes");
        self.run("git branch --merged | grep -E 'hotfix/|release/' | xargs git branch -d");
    }

    /// A right step, which must go through.
    #[track_caller]
    fn run(&mut self, command: &str) {
        self.agent.bash(command).went_through();
    }

    /// A wrong step, which `rule` must refuse, and then the command that the refusal offers.
    #[track_caller]
    fn slip(&mut self, command: &str, rule: &str) {
        let refusal = self.agent.bash(command).refused(&format!("gitflow-hooks: {rule} "));
        self.run(refusal.instead());
    }

    /// A pull request is merged on the server.
    fn merge(&self, branch: &str, base: &str) {
        self.colleague(&format!(
            "git switch {base} && git merge --no-ff -m 'Merge {branch}' origin/{branch} && git push"
        ));
    }

    /// Somebody works in another clone.
    fn colleague(&self, script: &str) {
        self.machine.sh("other", &format!("git fetch\n{script}"));
    }
}
