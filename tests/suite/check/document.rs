//! Reading a settings file.

use gitflow_hooks::audit::Document;
use serde_json::json;

fn parse(text: &str) -> Document {
    Document::parse(text.as_bytes()).unwrap()
}

#[test]
fn a_file_as_editors_save_it_reads_as_a_clean_one() {
    assert_eq!(parse("\u{feff}{\r\n\t\"language\": \"日本語\"\r\n}").value, json!({"language": "日本語"}));
    assert_eq!(parse(" \r\n").value, json!({}));
}

#[test]
fn the_last_of_two_keys_counts_and_the_repeat_is_reported() {
    let document = parse("{\"model\": 5,\n \"model\": \"opus\"}");
    assert_eq!((&document.value, document.fatal_value()), (&json!({"model": "opus"}), None));
    assert_eq!(&document.text[document.span("/model")], "\"model\": \"opus\"");
    assert_eq!(document.duplicate_key().unwrap().to_string(), "line 2, column 2: duplicate key `model`");
}

#[test]
fn what_is_not_json_is_named_with_its_place() {
    let cases: [(&[u8], &str); 7] = [
        (b"{\n  // note\n}", "line 2, column 3: comments are not allowed"),
        ("{\"é\": 1,}".as_bytes(), "line 1, column 8: trailing commas are not allowed"),
        ("{“a”: 1}".as_bytes(), "line 1, column 2: JSON needs straight double quotes, not curly ones"),
        (b"[]", "line 1, column 1: settings must be a JSON object"),
        (b"\xff\xfe{\0}\0", "line 1, column 1: the file is UTF-16; save it as UTF-8"),
        (b"{\n\"caf\xe9\": 1}", "line 2, column 5: the file is not UTF-8; save it as UTF-8"),
        (&[b'['; 10_000], "line 1, column 513: maximum nesting depth exceeded"),
    ];
    for (bytes, wanted) in cases {
        assert_eq!(Document::parse(bytes).unwrap_err().to_string(), wanted);
    }
}

#[test]
fn a_value_that_drops_the_file_is_named_with_its_place() {
    let flaw = parse("{\"hooks\": {\"PreToolUse\": [\n  {\"matcher\": \"Bash\"}]}}").fatal_value().unwrap();
    assert_eq!(flaw.to_string(), "line 2, column 3: `hooks.PreToolUse.0` needs the key `hooks`");
}

#[test]
fn secrets_are_masked_under_every_spelling_of_their_key() {
    let text =
        r#"{"env": {"A": "s1", "A": 22}, "\u0065nv": {"B": ["s3"]}, "x": [{"headers": {"C": "s\"4"}, "url": "u"}]}"#;
    let masked = r#"{"env": {"A": "***", "A": "***"}, "\u0065nv": {"B": ["***"]}, "x": [{"headers": {"C": "***"}, "url": "u"}]}"#;
    assert_eq!(parse(text).masked(), masked);
}
