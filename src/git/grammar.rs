//! The options of the git subcommands that we model, and the names of all the others.

use super::options::Grammar;
use crate::text::is_listed;

macro_rules! commit_options {
    () => {
        "message|m= all|a quiet|q verbose|v file|F= author= date= reedit-message|c= reuse-message|C= fixup= squash= \
             reset-author trailer= signoff|s template|t= edit|e cleanup= status gpg-sign|S? include|i interactive patch|p only|o \
             no-verify|n dry-run short branch ahead-behind porcelain long null|z amend no-post-rewrite untracked-files|u? \
             pathspec-from-file= pathspec-file-nul allow-empty allow-empty-message"
    };
}

/// The options of `gitflow-hooks commit`.
pub const OUR_COMMIT: Grammar = Grammar(concat!("type= scope= body= color= check ", commit_options!()));

/// Subcommands with their options. All are listed, since each one bears on how the others may be shortened.
const OPTIONS: &[(&str, &str)] = &[
    ("commit", commit_options!()),
    (
        "push send-pack",
        "set-upstream|u verbose|v quiet|q repo= all branches mirror delete|d tags dry-run|n porcelain force|f \
         force-with-lease? force-if-includes recurse-submodules= thin receive-pack= exec= progress prune no-verify \
         follow-tags signed? atomic push-option|o= ipv4|4 ipv6|6",
    ),
    (
        "merge",
        "no-stat|n summary log? squash commit edit|e cleanup= ff ff-only rerere-autoupdate verify-signatures strategy|s= \
         strategy-option|X= message|m= file|F= into-name= verbose|v quiet|q abort quit continue allow-unrelated-histories \
         progress gpg-sign|S? autostash overwrite-ignore signoff no-verify",
    ),
    (
        "pull",
        "verbose|v quiet|q progress recurse-submodules? rebase|r? no-stat|n summary log? signoff squash commit edit \
         cleanup= ff ff-only verify verify-signatures autostash strategy|s= strategy-option|X= gpg-sign|S? \
         allow-unrelated-histories all append|a upload-pack= force|f tags|t prune|p jobs|j? dry-run keep|k depth= \
         shallow-since= shallow-exclude= deepen= unshallow update-shallow refmap= server-option|o= ipv4|4 ipv6|6 \
         negotiation-tip= show-forced-updates set-upstream",
    ),
    (
        "fetch",
        "verbose|v quiet|q all set-upstream append|a atomic upload-pack= force|f multiple|m tags|t |n jobs|j= prefetch \
         prune|p prune-tags|P recurse-submodules? dry-run porcelain write-fetch-head keep|k update-head-ok|u progress depth= \
         shallow-since= shallow-exclude= deepen= unshallow refetch update-shallow refmap= server-option|o= ipv4|4 ipv6|6 \
         negotiation-tip= negotiate-only filter= auto-maintenance auto-gc show-forced-updates write-commit-graph stdin",
    ),
    (
        "rebase",
        "onto= keep-base no-verify quiet|q verbose|v no-stat|n signoff committer-date-is-author-date reset-author-date \
         ignore-date |C= ignore-whitespace whitespace= force-rebase|f no-ff continue skip abort quit edit-todo \
         show-current-patch apply merge|m interactive|i rerere-autoupdate empty= keep-empty|k autosquash update-refs \
         gpg-sign|S? autostash exec|x= allow-empty-message rebase-merges|r? fork-point strategy|s= strategy-option|X= root \
         reschedule-failed-exec reapply-cherry-picks",
    ),
    (
        "cherry-pick revert",
        "quit continue abort skip cleanup= no-commit|n edit|e signoff|s mainline|m= rerere-autoupdate \
         strategy= strategy-option|X= gpg-sign|S? |x ff allow-empty allow-empty-message keep-redundant-commits empty= \
         reference no-verify",
    ),
    (
        "am",
        "interactive|i no-verify|n 3way|3 quiet|q signoff|s utf8|u keep|k keep-non-patch message-id|m keep-cr scissors|c \
         quoted-cr= whitespace= ignore-space-change ignore-whitespace directory= exclude= include= |C= |p= patch-format= \
         reject resolvemsg= continue resolved|r skip abort quit show-current-patch? retry allow-empty \
         committer-date-is-author-date ignore-date rerere-autoupdate gpg-sign|S? empty=",
    ),
    (
        "reset",
        "quiet|q no-refresh mixed soft hard merge keep recurse-submodules? patch|p intent-to-add|N pathspec-from-file= \
         pathspec-file-nul",
    ),
    (
        "checkout",
        "|b= |B= |l guess overlay quiet|q recurse-submodules? progress merge|m conflict= detach|d track|t? force|f \
         orphan= overwrite-ignore ignore-other-worktrees ours|2 theirs|3 patch|p ignore-skip-worktree-bits \
         pathspec-from-file= pathspec-file-nul",
    ),
    (
        "switch",
        "create|c= force-create|C= guess discard-changes quiet|q recurse-submodules? progress merge|m conflict= detach|d \
         track|t? force|f orphan= overwrite-ignore ignore-other-worktrees",
    ),
    (
        "restore",
        "source|s= staged|S worktree|W ignore-unmerged overlay quiet|q recurse-submodules? progress merge|m conflict= \
         ours|2 theirs|3 patch|p ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul",
    ),
    (
        "branch",
        "verbose|v quiet|q track|t? set-upstream-to|u= unset-upstream color? remotes|r contains? abbrev? all|a delete|d \
         |D move|m |M omit-empty copy|c |C list|l show-current create-reflog edit-description force|f merged? column? sort= \
         points-at= ignore-case|i recurse-submodules format=",
    ),
    (
        "tag",
        "list|l |n? delete|d verify|v annotate|a message|m= file|F= trailer= edit|e sign|s cleanup= local-user|u= force|f \
         create-reflog column? contains? merged? omit-empty sort= points-at? format= color? ignore-case|i",
    ),
    ("clean", "quiet|q dry-run|n force|f interactive|i |d exclude|e= |x |X"),
    ("rm", "dry-run|n quiet|q cached force|f |r ignore-unmatch sparse pathspec-from-file= pathspec-file-nul"),
    (
        "add stage",
        "dry-run|n verbose|v interactive|i patch|p edit|e force|f update|u renormalize intent-to-add|N all|A \
         ignore-removal refresh ignore-errors ignore-missing sparse chmod= pathspec-from-file= pathspec-file-nul",
    ),
    (
        "stash",
        "keep-index|k staged|S patch|p quiet|q include-untracked|u all|a message|m= pathspec-from-file= pathspec-file-nul index",
    ),
    (
        "worktree",
        "force|f |b= |B= orphan detach|d checkout lock reason= quiet|q track guess-remote dry-run|n verbose|v expire=",
    ),
    (
        "submodule",
        "quiet|q init remote no-fetch|N force|f checkout merge rebase recursive all cached reference= depth= jobs|j= \
         branch|b= name=",
    ),
    ("update-ref", "|m= |d no-deref |z stdin create-reflog"),
    ("symbolic-ref", "quiet|q delete|d short recurse |m="),
    ("gc", "quiet|q prune? cruft max-cruft-size= aggressive auto detach force keep-largest-pack"),
    ("prune", "dry-run|n verbose|v progress expire= exclude-promisor-objects"),
    ("reflog", "dry-run|n rewrite updateref verbose expire= expire-unreachable= stale-fix all single-worktree"),
    ("filter-repo", "dry-run analyze version"),
    (
        "config",
        "global system local worktree file|f= blob= get get-all get-regexp get-urlmatch replace-all add append unset \
         unset-all rename-section remove-section list|l fixed-value edit|e get-color get-colorbool type|t= bool int \
         bool-or-int path expiry-date null|z name-only includes show-origin show-scope default= comment= all regexp value=",
    ),
    ("remote", "verbose|v fetch|f tags track|t= master|m= mirror? auto|a delete|d"),
    (
        "clone",
        "verbose|v quiet|q progress reject-shallow no-checkout|n bare mirror local|l no-hardlinks shared|s \
         recurse-submodules? recursive jobs|j= template= reference= reference-if-able= dissociate origin|o= branch|b= \
         revision= upload-pack|u= depth= shallow-since= shallow-exclude= single-branch no-tags shallow-submodules \
         separate-git-dir= ref-format= config|c= server-option= filter= sparse bundle-uri=",
    ),
    ("init", "template= bare shared? quiet|q separate-git-dir= initial-branch|b= object-format= ref-format="),
    (
        "checkout-index",
        "all|a ignore-skip-worktree-bits force|f quiet|q no-create|n index|u |z stdin temp prefix= stage=",
    ),
    (
        "read-tree",
        "index-output= empty verbose|v |m trivial aggressive reset prefix= |u exclude-per-directory= |i dry-run|n \
         no-sparse-checkout recurse-submodules? quiet|q",
    ),
    (
        "apply",
        "exclude= include= |p= no-add stat numstat summary check index intent-to-add|N cached unsafe-paths apply 3way|3 \
         |C= whitespace= ignore-space-change ignore-whitespace reverse|R unidiff-zero reject verbose|v quiet|q recount directory=",
    ),
    ("diff", "cached staged name-only name-status stat? |R no-index unified|U? output="),
    ("log rev-list shortlog grep notes", "no-verify |e= |S= |G= grep= message|m= format= pretty? oneline"),
    ("mv", "verbose|v dry-run|n force|f |k sparse"),
    ("for-each-repo", "config= keep-going"),
    ("subtree", "prefix|P= message|m= branch|b= annotate= onto= squash rejoin quiet|q debug|d"),
    (
        "rev-parse",
        "abbrev-ref? show-toplevel show-cdup verify quiet|q symbolic-full-name git-dir absolute-git-dir git-common-dir short?",
    ),
    ("show-ref", "verify quiet|q heads branches tags exists"),
];

/// The options of `subcommand`. Of one that we do not model, two matter.
pub fn of(subcommand: &str) -> Grammar {
    Grammar(
        OPTIONS
            .iter()
            .find(|(names, _)| is_listed(names, subcommand))
            .map_or("no-verify dry-run", |(_, options)| options),
    )
}

/// The commands that come with git, which an alias cannot replace.
const BUILT_IN: &str = "status log diff add commit push pull fetch switch checkout branch show stash rebase merge reset restore \
    rev-parse am annotate apply archive bisect blame bugreport bundle cat-file check-attr check-ignore check-mailmap \
    check-ref-format checkout-index cherry cherry-pick clean clone column commit-graph commit-tree config count-objects \
    credential describe diff-files diff-index diff-tree difftool fast-export fast-import filter-branch for-each-ref \
    for-each-repo format-patch fsck gc grep hash-object help hook init interpret-trailers ls-files ls-remote ls-tree \
    maintenance merge-base merge-file merge-tree mergetool mktag mktree mv name-rev notes pack-refs patch-id prune range-diff \
    read-tree reflog remote repack replace request-pull rerere rev-list revert rm send-pack shortlog show-branch show-ref \
    sparse-checkout stage submodule symbolic-ref tag update-index update-ref var verify-commit verify-tag version \
    whatchanged worktree write-tree";

/// The subcommands that some rule may stop.
const GUARDED: &str = "commit push pull merge rebase cherry-pick revert am reset checkout switch restore clean rm branch stash \
    update-ref worktree submodule config filter-branch filter-repo reflog gc prune flow";

pub fn is_built_in(subcommand: &str) -> bool {
    is_listed(BUILT_IN, subcommand)
}

/// Whether `subcommand` is sure to move, delete and push no branch, whatever its arguments.
pub fn leaves_refs_alone(subcommand: &str) -> bool {
    is_built_in(subcommand)
        && !is_guarded(subcommand)
        && !matches!(subcommand, "fetch" | "send-pack" | "symbolic-ref" | "bisect" | "for-each-repo")
}

pub fn is_guarded(subcommand: &str) -> bool {
    is_listed(GUARDED, subcommand)
}
