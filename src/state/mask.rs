//! Hides the credentials in a command.

const MASK: &str = "***";
/// Parts of a name that mark its value as secret.
const SECRET_NAMES: [&str; 12] = [
    "token",
    "secret",
    "pass",
    "pwd",
    "auth",
    "key",
    "credential",
    "cookie",
    "header",
    "signature",
    "content",
    "session",
];
/// How well-known tokens start.
const TOKEN_STARTS: [&str; 12] =
    ["ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "sk-", "xoxb-", "xoxp-", "AKIA", "npm_"];

/// `command` with the secrets in its URLs, headers, assignments and options masked.
pub fn masked(command: &str) -> String {
    let mut hides_next = false;
    let mut takes_login = false;
    let mut is_leading = true;
    let words = words(command).map(|word| {
        let variable = word.split_once('=').filter(|(name, _)| is_variable_name(name) && is_leading);
        is_leading &= variable.is_some() || matches!(word, "env" | "export" | "sudo");
        if let Some((name, _)) = variable.filter(|(_, value)| !is_switch(value)) {
            return format!("{name}={MASK}");
        }
        if word.len() > 2 && word.starts_with("-H") && word.contains(':') {
            return format!("-H{MASK}");
        }
        // `-u` is a login for curl and the upstream for git: only a login has a colon.
        if let Some((user, _)) = word.split_once(':').filter(|_| takes_login && !word.contains("://")) {
            takes_login = false;
            return format!("{user}:{MASK}");
        }
        takes_login = word == "-u";
        if std::mem::take(&mut hides_next) {
            return MASK.to_owned();
        }
        let names_option = word.starts_with("--") && !word.contains('=') && is_secret(word);
        let names_setting =
            word.contains('.') && !word.contains(['=', '/']) && word.rsplit('.').next().is_some_and(is_secret);
        hides_next = names_option || names_setting || word == "-H" || word == "--user";
        masked_word(word)
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Splits at the spaces that are not quoted.
fn words(command: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut is_escaped) = (None, false);
    command.split(move |character| {
        match (std::mem::take(&mut is_escaped), quote, character) {
            (false, None, ' ') => return true,
            (false, None | Some('"'), '\\') => is_escaped = true,
            (false, None, '"' | '\'') => quote = Some(character),
            (false, Some(open), _) if open == character => quote = None,
            (..) => {}
        }
        false
    })
}

fn masked_word(word: &str) -> String {
    let word = without_user_info(word);
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    for (at, separator) in word.match_indices(['=', ':']) {
        let (before, value) = (&word[..at], &word[at + 1..]);
        let name = before.rsplit(|c| !is_name(c)).next().unwrap_or_default();
        let is_variable = separator == "="
            && name.len() > 1
            && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        let is_login = separator == ":" && before.starts_with("-u");
        let is_header = separator == ":"
            && (value.starts_with(' ') || name.contains('-') || name.eq_ignore_ascii_case("authorization"));
        let is_query = separator == "=" && before.split_once("://").is_some_and(|(_, address)| address.contains('?'));
        if is_variable && !is_switch(value)
            || is_query
            || is_login
            || is_secret(name) && (separator == "=" || is_header && !before.contains('/'))
        {
            return format!("{before}{separator}{MASK}");
        }
    }
    let starts_token = |at: &usize| !word[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()) && word.len() - at > 16;
    match TOKEN_STARTS.iter().filter_map(|start| word.find(start).filter(starts_token)).min() {
        Some(at) => format!("{}{MASK}", &word[..at]),
        None => word,
    }
}

fn without_user_info(word: &str) -> String {
    // A login in git's short form, `user:password@host:path`. A refspec such as `x:y@{u}` has no second colon.
    if let Some((_, place)) = word
        .rsplit_once('@')
        .filter(|(login, place)| login.contains(':') && !login.contains(['/', '=', ' ']) && place.contains(':'))
    {
        return format!("{MASK}@{place}");
    }
    let mut pieces = word.split("://");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| match piece.split(' ').next().and_then(|address| address.rfind('@')) {
        Some(at) => format!("{done}://{MASK}{}", &piece[at..]),
        None => format!("{done}://{piece}"),
    })
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a value only turns something on or off, as in `HUSKY=0`.
fn is_switch(value: &str) -> bool {
    matches!(value, "0" | "1")
}

fn is_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_NAMES.iter().any(|part| name.contains(part)) && !name.ends_with("author")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_wherever_they_stand() {
        for (command, shown) in [
            ("git push https://me:hunter2@example.com/r.git main", "git push https://***@example.com/r.git main"),
            (
                "git push 'https://example.com/r?access_token=abc' main",
                "git push 'https://example.com/r?access_token=*** main",
            ),
            ("GH_TOKEN=abc HUSKY=0 X_Y='a b' git push", "GH_TOKEN=*** HUSKY=0 X_Y=*** git push"),
            ("git -c http.extraHeader='Authorization: Basic abc' push -f", "git -c http.extraHeader=*** push -f"),
            ("gh api -H 'X-Thing: abc' -f content=aGk= --token abc x", "gh api -H *** -f content=*** --token *** x"),
            ("curl -u me:hunter2 '-HAuthorization: Bearer abc'", "curl -u me:*** '-HAuthorization:***"),
            ("x=abc env db_url='a b' git push -o a=b", "x=*** env db_url=*** git push -o a=b"),
            ("gh api -H'X-Thing: abc' x", "gh api -H*** x"),
            ("git push https://example.com/r?sig=abc&b=c", "git push https://example.com/r?sig=***"),
            ("git push me:hunter2@example.com:r.git", "git push ***@example.com:r.git"),
            ("git config github.token abc", "git config github.token ***"),
            ("deploy ghp_0123456789abcdefghij", "deploy ***"),
        ] {
            assert_eq!(masked(command), shown);
        }
    }

    #[test]
    fn an_ordinary_command_is_kept_whole() {
        for command in [
            "git push -u origin feature/7-auth-key:main",
            "git push git@example.com:r.git @:main",
            "git commit --author Me -m 'fix: a b'",
        ] {
            assert_eq!(masked(command), command);
        }
    }
}
