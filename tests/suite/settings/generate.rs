//! Seeded settings files, in every layout that JSON allows.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Map, Value, json};

const RULES: [&str; 9] = [
    "Bash(git push --force *)",
    "Bash(git push:*)",
    "Bash(git *)",
    "Bash(gh repo delete *)",
    "Bash(git reset --hard:*)",
    "Bash",
    "Read(./.env)",
    "Bash(echo \"é\\n\" *)",
    "mcp__store",
];
const WORDS: [&str; 8] = ["", "a", "-", "0", "a/b~c", "日本 語", "\"],\n{\\", "😀"];

/// Settings that the client loads, with every container that we add to absent, empty or in use.
pub fn settings(rng: &mut Rng) -> Value {
    let mut rules = || some(rng, &RULES.map(Value::from));
    let permissions = [("deny", rules()), ("ask", rules()), ("allow", rules())];
    let soft_deny = some(rng, &[json!("$defaults"), json!("Deploying: never on a Friday.")]);
    let handler = json!({"type": "command", "command": "./hooks/check.sh"});
    let groups = [json!({"matcher": "*", "hooks": [handler]}), json!({"hooks": []}), json!({"hooks": [handler]})];
    let hooks = ["PreToolUse", "SessionStart", "Stop"].map(|event| (event, some(rng, &groups)));
    let keys = [
        ("permissions", some_keys(rng, permissions)),
        ("autoMode", some_keys(rng, [("soft_deny", soft_deny)])),
        ("hooks", some_keys(rng, hooks)),
        ("env", json!({"TOKEN": "secret"})),
        ("unknown", value(rng, 3)),
    ];
    some_keys(rng, keys)
}

/// Any JSON value, at most `depth` containers deep.
pub fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 4 } else { 10 }) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 => json!(f64::from(rng.i16(..)) / 4.0),
        3 => json!(word(rng)),
        4..7 => (0..rng.u8(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4)).map(|_| (word(rng), value(rng, depth - 1))).collect(),
    }
}

pub fn word(rng: &mut Rng) -> &'static str {
    rng.choice(WORDS).unwrap()
}

/// `value` as a file: minified, indented or spaced at random, with or without a BOM, CRLF and escapes.
pub fn text(rng: &mut Rng, value: &Value) -> String {
    let mut writer = Writer {
        newline: rng.choice(["\n", "\r\n"]).unwrap(),
        indent: rng.choice(["  ", "    ", "\t", ""]).unwrap(),
        style: rng.choice([Style::Minified, Style::Indented, Style::Indented, Style::Wild]).unwrap(),
        text: rng.choice(["", "", "\u{feff}", "\n "]).unwrap().to_owned(),
        rng: rng.fork(),
    };
    writer.value(value, 0, false);
    writer.text + rng.choice(["", writer.newline, " \n\n"]).unwrap()
}

fn some(rng: &mut Rng, choices: &[Value]) -> Value {
    (0..rng.u8(..3)).map(|_| rng.choice(choices).unwrap().clone()).collect()
}

fn some_keys<const N: usize>(rng: &mut Rng, mut members: [(&str, Value); N]) -> Value {
    rng.shuffle(&mut members);
    let kept = members.into_iter().filter(|_| rng.u8(..3) > 0);
    Value::Object(kept.map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>())
}

#[derive(Clone, Copy)]
enum Style {
    Minified,
    Indented,
    Wild,
}

struct Writer {
    rng: Rng,
    newline: &'static str,
    indent: &'static str,
    style: Style,
    text: String,
}

impl Writer {
    fn value(&mut self, value: &Value, depth: usize, inline: bool) {
        let (brackets, members): (_, Vec<(Option<&String>, &Value)>) = match value {
            Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Value::Object(map) => (['{', '}'], map.iter().map(|(key, item)| (Some(key), item)).collect()),
            Value::String(text) => return self.string(text),
            Value::Null | Value::Bool(_) | Value::Number(_) => return self.text.push_str(&value.to_string()),
        };
        let inline = inline || self.rng.u8(..4) == 0;
        self.text.push(brackets[0]);
        for (index, (key, member)) in members.iter().enumerate() {
            if index > 0 {
                self.gap("");
                self.text.push(',');
            }
            self.line(depth + 1, inline);
            if let Some(key) = key {
                self.string(key);
                self.gap("");
                self.text.push(':');
                self.gap(" ");
            }
            self.value(member, depth + 1, inline);
        }
        if !members.is_empty() || self.rng.bool() {
            self.line(depth, inline);
        }
        self.text.push(brackets[1]);
    }

    fn string(&mut self, text: &str) {
        if self.rng.u8(..8) > 0 {
            return self.text.push_str(&json!(text).to_string());
        }
        self.text.push('"');
        text.encode_utf16().for_each(|unit| write!(self.text, "\\u{unit:04x}").unwrap());
        self.text.push('"');
    }

    fn line(&mut self, depth: usize, inline: bool) {
        self.gap(&if inline { " ".to_owned() } else { self.newline.to_owned() + &self.indent.repeat(depth) });
    }

    fn gap(&mut self, tidy: &str) {
        self.text.push_str(match self.style {
            Style::Minified => "",
            Style::Indented => tidy,
            Style::Wild => self.rng.choice(["", " ", "\t", "\n", "\r\n  ", "\n\n\t ", "\r"]).unwrap(),
        });
    }
}
