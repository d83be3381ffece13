//! `gh api`: GitHub's REST and GraphQL interfaces.

use serde_json::Value;

use super::Change;
use crate::git::{Arguments, Branch, Grammar};
use crate::shell::Word;

const GRAMMAR: Grammar = Grammar(
    "method|X= raw-field|f= field|F= header|H= input= jq|q= template|t= preview|p= hostname= cache= include|i paginate slurp silent verbose",
);

/// What `gh api args…` changes.
pub fn read(args: &[Word], contents: &dyn Fn(&str) -> Option<Word>) -> Option<Change> {
    let args = GRAMMAR.parse(args);
    let sends_data = args.has_any(&["raw-field", "field", "input"]);
    let method = args
        .value("method")
        .map_or(if sends_data { "POST" } else { "GET" }.to_owned(), |method| method.as_str().to_ascii_uppercase());
    if matches!(method.as_str(), "GET" | "HEAD") || args.asks_for_help() {
        return None;
    }
    let address = args.operands.first()?.as_str().replace("%2F", "/").replace("%2f", "/");
    let (path, query) = address.split_once('?').unwrap_or((&address, ""));
    let request = Request { args: &args, query, contents };
    let segments =
        path.split_once("://").map_or(path, |(_, rest)| rest.split_once('/').unwrap_or_default().1).split('/');
    let segments: Vec<&str> =
        segments.filter(|segment| !segment.is_empty()).skip_while(|segment| matches!(*segment, "api" | "v3")).collect();
    match segments.as_slice() {
        ["graphql"] => request.mutation(),
        ["orgs" | "enterprises", _, "rulesets", ..] => Some(Change::Protection),
        // One unknown word can stand for both the owner and the name.
        ["repos", both, rest @ ..]
            if both.contains(Word::is_gap) && rest.first().is_none_or(|next| is_resource(next)) =>
        {
            request.in_repository(&method, rest)
        }
        ["repos", _, _, rest @ ..] | ["repositories", _, rest @ ..] => request.in_repository(&method, rest),
        [only] if only.starts_with(Word::is_gap) => Some(Change::Unknown),
        [base, rest @ ..] if base.starts_with(Word::is_gap) => match rest {
            ["repos", _, _, rest @ ..] | rest => request.in_repository(&method, rest),
        },
        _ => None,
    }
}

fn is_resource(segment: &str) -> bool {
    matches!(
        segment,
        "rulesets" | "branches" | "git" | "contents" | "merges" | "issues" | "pulls" | "actions" | "releases"
    )
}

struct Request<'a> {
    args: &'a Arguments,
    /// What follows `?` in the address.
    query: &'a str,
    contents: &'a dyn Fn(&str) -> Option<Word>,
}

impl Request<'_> {
    fn in_repository(&self, method: &str, path: &[&str]) -> Option<Change> {
        let branch = |name: &[&str]| Change::Branch(Some(Branch::new(name.join("/"))));
        match path {
            [] => (method == "DELETE").then_some(Change::DeleteRepository),
            ["rulesets", ..] => Some(Change::Protection),
            ["branches", rest @ ..] if rest.contains(&"protection") => Some(Change::Protection),
            ["branches", name @ .., "rename"] | ["git", "refs" | "ref", "heads", name @ ..] => Some(branch(name)),
            ["git", "refs" | "ref", "tags", name @ ..] => Some(Change::Tag(name.join("/").into())),
            ["git", "refs"] => {
                let name = self.field("ref")?;
                Branch::of_ref(name.as_str())
                    .or(name.prefix().is_empty().then(|| Branch::new(name)))
                    .map(|branch| Change::Branch(Some(branch)))
            }
            ["git", "refs", ..] if path.iter().any(|segment| segment.contains(Word::is_gap)) => Some(Change::Unknown),
            ["contents", ..] => Some(Change::Branch(self.field("branch").map(|name| Branch::named(name.as_str())))),
            ["merges"] => Some(Change::Branch(self.field("base").map(|name| Branch::named(name.as_str())))),
            _ => None,
        }
    }

    fn mutation(&self) -> Option<Change> {
        let query = self.field("query")?;
        let names: Vec<&str> =
            query.as_str().split(|c: char| !c.is_ascii_alphanumeric()).filter(|name| !name.is_empty()).collect();
        if !names.contains(&"mutation") {
            return None;
        }
        let value_of = |key: &str| {
            let written = query.as_str().split_once(key)?.1.trim_start_matches([':', ' ']);
            let variable =
                || self.field(written.strip_prefix('$')?.split(|c: char| !c.is_ascii_alphanumeric()).next()?);
            written.strip_prefix('"').and_then(|rest| rest.split('"').next()).map(Word::from).or_else(variable)
        };
        let branch = |key: &str| {
            value_of(key).map_or(Change::Unknown, |name| Change::Branch(Some(Branch::named(name.as_str()))))
        };
        names.iter().find_map(|name| match *name {
            "createCommitOnBranch" => Some(branch("branchName")),
            "mergeBranch" => Some(branch("base:")),
            "updateRef" | "updateRefs" | "deleteRef" => Some(Change::Unknown),
            name => {
                let subject = ["create", "update", "delete"].iter().find_map(|verb| name.strip_prefix(verb))?;
                matches!(subject, "BranchProtectionRule" | "RepositoryRuleset").then_some(Change::Protection)
            }
        })
    }

    /// A field of the request, which is unknown if it comes from a file that the line has not written.
    fn field(&self, name: &str) -> Option<Word> {
        if let Some(file) = self.args.value("input") {
            let body =
                (self.contents)(file.as_str()).and_then(|text| serde_json::from_str::<Value>(text.as_str()).ok());
            return body.map_or_else(|| Some(Word::unknown(name)), |body| body.get(name)?.as_str().map(Word::from));
        }
        let fields = self.args.values("raw-field").chain(self.args.values("field")).map(Word::as_str);
        let value = self
            .query
            .split('&')
            .chain(fields)
            .filter_map(|field| field.strip_prefix(name)?.strip_prefix('='))
            .last()?;
        Some(match value.strip_prefix('@') {
            Some(file) => (self.contents)(file).unwrap_or_else(|| Word::unknown(value)),
            None => value.into(),
        })
    }
}
