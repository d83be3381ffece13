//! The tools of GitHub's MCP server.

use serde_json::Value;

use super::Change;
use crate::git::Branch;

/// What the tool `name` changes, if it is one of a GitHub server's.
pub fn read(name: &str, input: &Value) -> Option<Change> {
    let (server, tool) = name.strip_prefix("mcp__")?.rsplit_once("__")?;
    // A gateway serves GitHub's tools under its own name, and only their input tells.
    let names_repository = input.get("owner").is_some() && input.get("repo").is_some();
    let is_github = server.to_ascii_lowercase().contains("github") || server == "gh" || names_repository;
    if !is_github || ["get_", "list_", "search_"].iter().any(|verb| tool.starts_with(verb)) || tool.ends_with("_read") {
        return None;
    }
    let named = |keys: &[&str]| {
        keys.iter().find_map(|key| input.get(key)?.as_str()).filter(|name| !name.is_empty()).map(Branch::named)
    };
    match tool {
        "push_files" | "create_or_update_file" | "delete_file" | "create_file" | "update_file" => {
            Some(Change::Branch(named(&["branch"])))
        }
        "create_branch" | "delete_branch" | "update_branch" | "update_ref" | "delete_ref" => {
            named(&["branch", "ref"]).map(|branch| Change::Branch(Some(branch)))
        }
        "merge_branch" => Some(Change::Branch(named(&["base"]))),
        "delete_repository" => Some(Change::DeleteRepository),
        tool => (tool.contains("protection") || tool.contains("ruleset")).then_some(Change::Protection),
    }
}
