//! Repositories and files of each size.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[derive(Debug, Clone, Copy)]
pub enum Size {
    Usual,
    Tenth,
    Large,
}

impl Size {
    pub fn of(self, large: usize, usual: usize) -> usize {
        match self {
            Self::Usual => usual,
            Self::Tenth => large / 10,
            Self::Large => large,
        }
    }
}

/// A CLAUDE.md of about `bytes` with so many tagged `rules`.
pub fn claude_md(bytes: usize, rules: usize) -> String {
    const WORDINGS: [&str; 5] = [
        "Never modify files in `generated{n}/`",
        "Do not run `deploy{n} --force`",
        "Never push to `stable{n}`",
        "Don't read `secrets{n}.json`",
        "Never use `legacyCall{n}(` in src/",
    ];
    const PROSE: &str = "## Architecture\n\nThe **service** reads from `queue.rs`, and hands each [job](docs/jobs.md) to a worker.\n\n\
        - Workers share nothing\n- Results are kept for a day\n\n```sh\ncargo run -- --verbose\n```\n\n";
    let listed = (0..rules).map(|n| match n {
        0 => "- Always run `cargo test` before pushing\n".to_owned(),
        n => format!("- {}\n", WORDINGS[n % WORDINGS.len()].replace("{n}", &n.to_string())),
    });
    let section = if rules == 0 {
        String::new()
    } else {
        format!("## Rules @enforced\n\n{}\n", listed.collect::<Vec<_>>().concat())
    };
    let prose = PROSE.repeat(bytes.saturating_sub(section.len()) / PROSE.len() / 2);
    format!("# Project\n\n{prose}{section}{prose}")
}

/// A copy of `base` whose project has everything at `size`, installed and committed, with one settings change on top.
pub fn sized(base: &Sandbox, size: Size) -> Sandbox {
    let sandbox = base.fork();
    let rules = |list: &str| {
        (0..size.of(2_500, 15)).map(|n| json!(format!("Bash({list}-tool{n} run --mode={n} *)"))).collect::<Vec<Value>>()
    };
    let settings = format!("{:#}\n", json!({"permissions": {"deny": rules("risky"), "allow": rules("safe")}}));
    sandbox.write("project/.claude/settings.json", &settings);
    sandbox.write("project/.claude/settings.local.json", &settings);
    sandbox.write("project/CLAUDE.md", claude_md(size.of(500_000, 5_000), size.of(500, 10)));
    for n in 0..size.of(100_000, 200) {
        sandbox.write(&format!("project/files/{}/{n}.txt", n / 200), "");
    }
    let (refs, branches, entries) = (size.of(50_000, 10), size.of(2_000, 5), size.of(6_000, 20));
    let script = format!(
        r#"gitflow-hooks install --scope project --yes
        git add -A; git commit -qm sized; git push -q origin HEAD:main HEAD
        sed -i.old 's/risky-tool3 run/risky-tool3/' .claude/settings.json; rm .claude/settings.json.old
        git pack-refs --all; head=$(git rev-parse HEAD)
        {{ seq {refs} | sed "s|.*|$head refs/tags/build-&|"; seq {branches} | sed "s|.*|$head refs/heads/feature/&-x|"; grep -v '^#' .git/packed-refs; }} > ../refs
        {{ head -1 .git/packed-refs; LC_ALL=C sort -k2 ../refs; }} > ../packed; mv ../packed .git/packed-refs
        seq {branches} | sed 's|.*|[branch "feature/&-x"]\n\tremote = origin\n\tmerge = refs/heads/feature/&-x|' >> .git/config
        gitflow-hooks git push -f || true
        log=$XDG_STATE_HOME/gitflow-hooks/log.jsonl; line=$(tail -1 "$log"); yes "$line" | head -{entries} > "$log"
        sleep 1; git status"#
    );
    sandbox.sh("project", &script);
    sandbox
}
