//! What is in force in a folder, and how its branch stands.

use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use strum::IntoEnumIterator;

use crate::directive::Scan;
use crate::environment::Environment;
use crate::git::{self, Branch, GitError, Head, Repository, View};
use crate::guard::{Guard, GuardError};
use crate::policy::{LayerError, Level, Model, RuleId};
use crate::rules::custom::Rulebook;
use crate::rules::{Finding, Governed, Reach, RuleName, custom};
use crate::state::overrides;
use crate::trace::Door;

/// The facts that the banner shows.
#[derive(Debug, Default)]
pub struct Overview {
    /// The name of the repository's folder.
    pub name: String,
    pub repository: Option<RepositoryFacts>,
    /// How many rules are in force.
    pub rules: usize,
    /// The rules that the repository holds below their default.
    pub lowered: Vec<(RuleId, Level)>,
    /// The rules that are lifted, each with the time it has left.
    pub overrides: Vec<(String, Duration)>,
    /// Tagged rules that were not understood, and files that cannot be read.
    pub problems: Vec<String>,
    gated: Option<Rc<Repository>>,
}

/// The facts about a managed repository.
#[derive(Debug)]
pub struct RepositoryFacts {
    pub model: Option<Model>,
    pub branch: Option<Branch>,
    pub standing: Standing,
    /// Commits that only the branch has, and only its upstream.
    pub ahead_behind: (usize, usize),
    pub protected: Vec<String>,
    /// The command to run next.
    pub next: String,
    /// Whether git and gh must go through our wrappers.
    pub wants_wrappers: bool,
}

/// Whether a commit could be made here, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Standing {
    #[strum(to_string = "ready for work")]
    Ready,
    #[strum(to_string = "protected")]
    Protected,
    #[strum(to_string = "badly named")]
    BadlyNamed,
    #[strum(to_string = "detached")]
    Detached,
    #[strum(to_string = "wrong worktree")]
    WrongWorktree,
    #[strum(to_string = "being rebased")]
    Rebasing,
}

impl Overview {
    /// The overview of `folder`, or `None` if no rule is in force there.
    pub fn of(folder: &Path, env: &Environment) -> Option<Self> {
        let guard = Guard::new(env, folder, Reach::Managed);
        let repository = guard.jurisdiction().repositories.around(folder).unwrap_or_default();
        let root = repository.as_ref().map_or(folder, |repository| repository.home());
        let mut overview = Self {
            name: root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned(),
            ..Self::default()
        };
        let inside = format!("{}/", root.display());
        let added = match (guard.jurisdiction().here(), repository) {
            (Ok(Some(governed)), Some(repository)) => overview.add_repository(&guard, &governed, repository),
            (Ok(_), _) => Ok(()),
            (Err(error), _) => Err(error.into()),
        };
        let faults = [added, overview.add_written_rules(&guard)].into_iter().filter_map(Result::err);
        overview.problems.extend(faults.map(|error| error.to_string()));
        overview.problems = overview.problems.iter().map(|problem| problem.replace(&inside, "")).collect();
        (overview.rules > 0 || overview.repository.is_some() || !overview.problems.is_empty()).then_some(overview)
    }

    /// The repository, if the run-time gate is on for it.
    pub fn gated_repository(&self) -> Option<Rc<Repository>> {
        self.gated.clone()
    }

    fn add_written_rules(&mut self, guard: &Guard) -> Result<(), GuardError> {
        let jurisdiction = guard.jurisdiction();
        self.rules += Rulebook::around(jurisdiction)?.iter().filter(|placed| placed.rule.level != Level::Off).count();
        let scan = Scan::of(&jurisdiction.repositories.env, &jurisdiction.cwd).map_err(custom::Error::from)?;
        // Most of a tagged section is guidance that no hook can decide, which `scan` lists.
        let missed = scan.not_understood().into_iter().filter(|missed| missed.tagged_itself);
        self.problems
            .extend(missed.map(|missed| format!("{} is tagged but not understood: {}", missed.origin, missed.text)));
        Ok(())
    }

    fn add_repository(
        &mut self,
        guard: &Guard,
        governed: &Governed,
        repository: Rc<Repository>,
    ) -> Result<(), GuardError> {
        let policy = &governed.policy;
        self.rules += RuleId::iter().filter(|rule| policy.is_on(*rule)).count();
        self.lowered = policy.lowered();
        let now = SystemTime::now();
        let lifted = overrides::active(repository.env(), now)
            .unwrap_or_default()
            .into_iter()
            .filter(|found| found.is_for(&repository));
        self.overrides = lifted.map(|found| (found.rule.clone(), found.remaining(now))).collect();
        self.gated = Some(repository).filter(|_| policy.has_gate());
        // How the branch stands is what the guard would say to a commit.
        let commit = guard.program(&["git".into(), "commit".into()], Door::Wrapper, |_| true)?;
        let finding = commit.findings.iter().chain(&commit.lifted).find(|finding| standing_from(finding).is_some());
        self.repository = Some(facts(guard, governed, finding).map_err(LayerError::from)?);
        Ok(())
    }
}

fn facts(guard: &Guard, governed: &Governed, finding: Option<&Finding>) -> Result<RepositoryFacts, GitError> {
    let view = View::around(&guard.jurisdiction().cwd, &Rc::default(), &guard.jurisdiction().repositories)?;
    let branch = view.branch()?;
    let standing = match (view.head()?, &branch) {
        (Head::Detached, Some(_)) => Standing::Rebasing,
        (Head::Detached, None) => Standing::Detached,
        (Head::On(_), _) => finding.and_then(standing_from).unwrap_or(Standing::Ready),
    };
    let upstream = branch.as_ref().map(|branch| view.upstream(branch)).transpose()?.flatten();
    let has_own_upstream = upstream.as_ref().is_some_and(|upstream| Some(&upstream.branch) == branch.as_ref());
    let ahead_behind = match (&view.place.disk, branch.as_ref().zip(upstream)) {
        (Some(disk), Some((branch, upstream))) => {
            distance(disk, &branch.full(), &upstream.remote.tracking(&upstream.branch))?
        }
        (_, _) => (0, 0),
    };
    let wants_wrappers = governed.policy.is_on(RuleId::RawGit);
    let git = if wants_wrappers { "gitflow-hooks git" } else { "git" };
    let next = match (standing, ahead_behind) {
        (Standing::Rebasing, _) => format!("{git} rebase --continue"),
        (Standing::Protected, (0, 1..)) => format!("{git} pull --ff-only"),
        (Standing::Ready, (_, 1..)) if has_own_upstream => format!("{git} pull --rebase"),
        (Standing::Ready, (1.., _)) => format!("{git} push -u origin HEAD"),
        (Standing::Ready, _) if wants_wrappers => "gitflow-hooks commit -m \"…\"".to_owned(),
        (Standing::Ready, _) => "git commit -m \"…\"".to_owned(),
        (Standing::Protected | Standing::BadlyNamed | Standing::Detached | Standing::WrongWorktree, _) => finding
            .and_then(|finding| finding.instead.clone())
            .unwrap_or_else(|| format!("{git} switch -c feature/short-name")),
    };
    let protected = governed.protected()?.patterns().to_vec();
    Ok(RepositoryFacts {
        model: governed.policy.model,
        branch,
        standing,
        ahead_behind,
        protected,
        next,
        wants_wrappers,
    })
}

fn standing_from(finding: &Finding) -> Option<Standing> {
    match finding.rule {
        RuleName::BuiltIn(RuleId::DetachedHead) => Some(Standing::Detached),
        RuleName::BuiltIn(RuleId::ProtectedCommit) => Some(Standing::Protected),
        RuleName::BuiltIn(RuleId::BranchPrefix | RuleId::IssueNumber) => Some(Standing::BadlyNamed),
        RuleName::BuiltIn(RuleId::MainWorktree) => Some(Standing::WrongWorktree),
        RuleName::BuiltIn(_) | RuleName::Custom(_) => None,
    }
}

/// How many commits each of two refs has that the other lacks. Git is asked only if they differ.
fn distance(repository: &Repository, ours: &str, theirs: &str) -> Result<(usize, usize), GitError> {
    let (Some(here), Some(there)) = (repository.find_ref(ours)?, repository.find_ref(theirs)?) else {
        return Ok((0, 0));
    };
    if here == there {
        return Ok((0, 0));
    }
    let counts = git::query(
        repository.git_dir(),
        repository.env(),
        &["--git-dir=.", "rev-list", "--left-right", "--count", &format!("{ours}...{theirs}"), "--"],
    )?;
    let counts = String::from_utf8_lossy(&counts);
    let mut counts = counts.split_whitespace().map(|count| count.parse().unwrap_or(0));
    Ok((counts.next().unwrap_or(0), counts.next().unwrap_or(0)))
}
