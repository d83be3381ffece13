//! What holds for every settings file, shown on seeded ones.

use fastrand::Rng;
use gitflow_hooks::audit::{self, Document, Scope};
use gitflow_hooks::settings::Selection;
use gitflow_hooks::settings::edit::{self, Blanks};
use json_patch::Patch;
use json_patch::jsonptr::PointerBuf;
use serde_json::{Value, json};

use super::generate;
use super::machine::{Machine, USER};

const INSTALLS: u64 = 120;
const EDITS: u64 = 2_000;

/// Whether every character of `before` that is not white space is still in `after`, in order.
fn survives(before: &str, after: &str) -> bool {
    let mut rest = after.chars();
    before.chars().filter(|c| !c.is_ascii_whitespace()).all(|c| rest.any(|other| other == c))
}

#[test]
fn an_install_is_idempotent_weakens_nothing_and_is_undone_to_the_byte() {
    let machine = Machine::new();
    for seed in 0..INSTALLS {
        let mut rng = Rng::with_seed(seed);
        let scope = rng.choice([Scope::User, Scope::Project, Scope::Local, Scope::Managed]).unwrap();
        let (file, before) = (Machine::file(scope), generate::settings(&mut rng));
        let text = generate::text(&mut rng, &before);
        machine.write(file, &text);

        let plan = machine.install(scope);
        let after = machine.json(file);
        let mut patched = before.clone();
        json_patch::patch(&mut patched, &plan.patch).unwrap();
        assert_eq!(patched, after, "seed {seed}");
        assert!(survives(&text, &machine.read(file)), "seed {seed}");
        assert_eq!(audit::weakenings(&before, &after, scope), [], "seed {seed}");
        assert_eq!(Selection::new(scope, None).unwrap().gaps(&after), [], "seed {seed}");
        assert_eq!(machine.plan(scope).unwrap().changes, [], "seed {seed}");

        machine.uninstall(scope);
        assert_eq!(machine.read(file), text, "seed {seed}");
    }
}

#[test]
fn a_file_with_no_json_in_it_comes_back_as_it_was() {
    let machine = Machine::new();
    for text in ["", "\n", "\u{feff}", "\u{feff} \r\n\t", "{}", "{ }\n", "{\r\n\r\n}"] {
        machine.write(USER, text);
        machine.install(Scope::User);
        assert_eq!(machine.read(USER).contains("\r\n"), text.contains("\r\n"), "{text:?}");
        machine.uninstall(Scope::User);
        assert_eq!(machine.read(USER), text);
    }
}

/// The pointer of every object and array in `value`.
fn containers(value: &Value, place: &PointerBuf) -> Vec<PointerBuf> {
    let members: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, member)| (key.clone(), member)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => return Vec::new(),
    };
    let inner = members.into_iter().flat_map(|(name, member)| containers(member, &place.with_trailing_token(name)));
    inner.chain([place.clone()]).collect()
}

/// `text` after one operation, which must do to it what it does to `value`.
fn operate(text: &str, value: &mut Value, operation: &Value, blanks: &mut Blanks) -> String {
    let patch: Patch = serde_json::from_value(json!([operation])).unwrap();
    json_patch::patch(value, &patch).unwrap();
    let edited = edit::apply(text, &patch, blanks).unwrap();
    assert_eq!(Document::parse(edited.as_bytes()).unwrap().value, *value, "{operation} on {text:?}");
    edited
}

#[test]
fn the_editor_agrees_with_rfc_6902_and_its_additions_can_be_undone() {
    for seed in 0..EDITS {
        let mut rng = Rng::with_seed(seed);
        let mut value = json!({"a": generate::value(&mut rng, 3), "b": generate::value(&mut rng, 2)});
        let original = generate::text(&mut rng, &value);
        let (mut text, mut blanks, mut added) = (original.clone(), Blanks::new(), Vec::new());
        for round in 0..4 {
            let parent = rng.choice(containers(&value, &PointerBuf::root())).unwrap();
            let key = format!("{}{round}!", generate::word(&mut rng));
            let (name, place) = match value.pointer(parent.as_str()).and_then(Value::as_array) {
                Some(items) => ("-".to_owned(), items.len().to_string()),
                None => (key.clone(), key),
            };
            let add =
                json!({"op": "add", "path": parent.with_trailing_token(name), "value": generate::value(&mut rng, 2)});
            text = operate(&text, &mut value, &add, &mut blanks);
            added.push(parent.with_trailing_token(place));
        }
        for path in added.iter().rev() {
            text = operate(&text, &mut value, &json!({"op": "remove", "path": path}), &mut blanks);
        }
        assert_eq!(text, original, "seed {seed}");
        while let Some(path) = rng.choice(containers(&value, &PointerBuf::root())).filter(|path| !path.is_root()) {
            text = operate(&text, &mut value, &json!({"op": "remove", "path": path}), &mut blanks);
        }
    }
}

#[test]
fn a_damaged_file_is_refused_or_planned_for_and_never_a_crash() {
    let machine = Machine::new();
    let (mut refused, mut planned) = (0, 0);
    for seed in 0..EDITS / 4 {
        let mut rng = Rng::with_seed(seed);
        let mut value = generate::settings(&mut rng);
        if let Some(path) = rng.choice(containers(&value, &PointerBuf::root())).filter(|_| rng.bool()) {
            *value.pointer_mut(path.as_str()).unwrap() = generate::value(&mut rng, 2);
        }
        let mut bytes = generate::text(&mut rng, &value).into_bytes();
        for _ in 0..rng.u8(..2) {
            let place = rng.usize(..bytes.len());
            bytes[place] = rng.choice(*b"{}[],:\"\\/ \n0\x00\xff").unwrap();
        }
        machine.write(USER, &bytes);
        match machine.plan(Scope::User) {
            Ok(plan) => {
                let after = Document::parse(plan.changes[0].after.as_ref().unwrap().as_bytes()).unwrap();
                assert_eq!(after.fatal_value(), None, "seed {seed}");
                planned += 1;
            }
            Err(error) => {
                assert!(error.to_string().contains(", column "), "seed {seed}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 50 && planned > 50, "{refused} refused, {planned} planned");
}
