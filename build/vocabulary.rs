//! Compiles `manifests/vocabulary/`, so that no call has to parse it.
//!
//! Phrases go into one string with offsets into it. A table of `&str` would be relocated at every start of the
//! program, whether or not it reads a directive.

use std::collections::{BTreeMap, HashMap};

use toml::{Table, Value};

use crate::manifest::{camel_case, list, load, strings, table, write};

include!("../src/directive/grammar/bucket.rs");

const THING_FIELDS: [&str; 9] = ["run", "tool", "files", "write", "branches", "code", "text", "regex", "except"];

pub fn generate() {
    write("vocabulary.rs", &vocabulary(&load("vocabulary/words.toml"), &load("vocabulary/things.toml")));
    write("programs.rs", &programs(&load("vocabulary/programs.toml")));
}

/// The one string that all phrases and patterns are cut from.
#[derive(Default)]
struct Text {
    all: String,
    offsets: HashMap<String, usize>,
}

impl Text {
    /// The Rust for the `Span` of `piece`.
    fn span(&mut self, piece: &str) -> String {
        let start = *self.offsets.entry(piece.to_owned()).or_insert_with(|| {
            self.all.push_str(piece);
            self.all.len() - piece.len()
        });
        format!("Span({start}, {})", piece.len())
    }
}

/// Every word, with the phrases that it starts: the rest of each, and the Rust for its class, form and thing.
struct Phrases<'a> {
    by_first_word: BTreeMap<String, Vec<(String, String)>>,
    inflection: &'a Table,
}

impl Phrases<'_> {
    fn add(&mut self, phrase: &str, class: &str, form: &str, thing: usize) {
        let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
        for word in rest.split(['[', ']', '|', ' ']).filter(|word| !word.is_empty()) {
            self.by_first_word.entry(word.to_owned()).or_default();
        }
        for word in first.split('|') {
            let meaning = format!("class: Class::{class}, form: Form::{form}, thing: {thing}");
            self.by_first_word.entry(word.to_owned()).or_default().push((rest.to_owned(), meaning));
        }
    }

    /// Adds each form of a verb phrase, whose verb is its first word or the one marked `*`.
    fn add_verb(&mut self, phrase: &str, class: &str, thing: usize) {
        let slots: Vec<&str> = phrase.split(' ').collect();
        let verb = slots.iter().position(|slot| slot.starts_with('*')).unwrap_or(0);
        for form in ["Base", "Third", "Gerund", "Participle"] {
            let words = slots[verb].trim_start_matches('*').split('|').map(|word| self.inflect(word, form));
            let inflected = words.collect::<Vec<_>>().join("|");
            self.add(&[&slots[..verb], &[&inflected], &slots[verb + 1..]].concat().join(" "), class, form, thing);
        }
    }

    fn inflect(&self, word: &str, form: &str) -> String {
        let is_doubled = strings(self.inflection.get("doubled")).contains(&word);
        let stem = if is_doubled {
            format!("{word}{}", &word[word.len() - 1..])
        } else {
            word.trim_end_matches('e').to_owned()
        };
        let before_y = word.strip_suffix('y').filter(|rest| !rest.ends_with(['a', 'e', 'o']));
        let irregular = self.inflection["participles"].get(word).and_then(Value::as_str);
        match (form, before_y) {
            ("Third", Some(rest)) => format!("{rest}ies"),
            ("Third", None) if word.ends_with(['s', 'h', 'x', 'o']) => format!("{word}es"),
            ("Third", None) => format!("{word}s"),
            ("Gerund", _) => format!("{stem}ing"),
            ("Participle", Some(rest)) => format!("{rest}ied"),
            ("Participle", None) => irregular.map_or(format!("{stem}ed"), str::to_owned),
            _ => word.to_owned(),
        }
    }
}

/// The rows of the generated tables. Each table's rows point into the next by `Span`.
#[derive(Default)]
struct Tables {
    words: Vec<String>,
    phrases: Vec<String>,
    slots: Vec<String>,
    /// The words that fill slots, by index.
    fillers: Vec<String>,
}

impl Tables {
    fn of(words: &BTreeMap<String, Vec<(String, String)>>, text: &mut Text) -> Self {
        let indices: HashMap<&str, usize> = words.keys().map(String::as_str).zip(0..).collect();
        let (mut tables, mut slots_of) = (Self::default(), HashMap::new());
        for (word, phrases) in words {
            let (word, start) = (text.span(word), tables.phrases.len());
            tables.words.push(format!("Word {{ text: {word}, phrases: Span({start}, {}) }}", phrases.len()));
            for (rest, meaning) in phrases {
                let slots = slots_of.entry(rest).or_insert_with(|| tables.add_slots(rest, &indices));
                tables.phrases.push(format!("Phrase {{ slots: {slots}, {meaning} }}"));
            }
        }
        tables
    }

    /// Adds the slots of `rest`, and gives the Rust for their `Span`.
    fn add_slots(&mut self, rest: &str, indices: &HashMap<&str, usize>) -> String {
        let start = self.slots.len();
        for slot in rest.split_terminator(' ') {
            let (first, is_optional) = (self.fillers.len(), slot.starts_with('['));
            self.fillers.extend(slot.trim_matches(['[', ']']).split('|').map(|word| indices[word].to_string()));
            let count = self.fillers.len() - first;
            self.slots.push(format!("Slot {{ fillers: Span({first}, {count}), is_optional: {is_optional} }}"));
        }
        format!("Span({start}, {})", self.slots.len() - start)
    }
}

fn vocabulary(words: &Table, things: &Table) -> String {
    let mut phrases = Phrases { by_first_word: BTreeMap::new(), inflection: table(&words["inflection"]) };
    let mut text = Text::default();
    let mut classes = Vec::new();
    for (name, value) in table(&words["words"]) {
        classes.push(camel_case(name));
        for phrase in strings(Some(value)) {
            phrases.add(phrase, &camel_case(name), "Base", 0);
        }
    }
    for (name, value) in table(&words["verbs"]) {
        classes.push(camel_case(name));
        for phrase in strings(Some(value)) {
            phrases.add_verb(phrase, &camel_case(name), 0);
        }
    }
    let mut rows = Vec::new();
    for (name, group) in things {
        let class = camel_case(name);
        for thing in list(Some(group)) {
            for phrase in strings(thing.get("say")) {
                if name == "activity" {
                    phrases.add_verb(phrase, &class, rows.len());
                } else {
                    phrases.add(phrase, &class, "Base", rows.len());
                }
            }
            let unknown = table(thing).keys().find(|key| *key != "say" && !THING_FIELDS.contains(&key.as_str()));
            assert_eq!(unknown, None, "unknown key in things.toml");
            let fields =
                THING_FIELDS.map(|field| format!("{field}: {}", text.span(&strings(thing.get(field)).join("\n"))));
            rows.push(format!("Thing {{ {} }}", fields.join(", ")));
        }
        classes.push(class);
    }
    let tables = Tables::of(&phrases.by_first_word, &mut text);
    let array = |name: &str, kind: &str, items: &[String]| {
        format!("static {name}: [{kind}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
    };
    [
        format!("/// A set of phrases in the vocabulary.\n#[derive(Debug, Clone, Copy, PartialEq, Eq)]\npub enum Class {{ {} }}\n", classes.join(", ")),
        array("WORDS", "Word", &tables.words),
        array("BUCKETS", "u16", &buckets(phrases.by_first_word.keys())),
        array("PHRASES", "Phrase", &tables.phrases),
        array("SLOTS", "Slot", &tables.slots),
        array("FILLERS", "u16", &tables.fillers),
        array("THINGS", "Thing", &rows),
        format!("const TEXT: &str = {:?};\n", text.all),
    ]
    .concat()
}

/// A hash table of `words`, with each one's index in the first free bucket from its own on.
fn buckets<'a>(words: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut buckets = vec![None; BUCKET_COUNT];
    for (index, word) in words.enumerate() {
        let mut tried = (0..BUCKET_COUNT).map(|step| (bucket_of(word.as_bytes()) + step) % BUCKET_COUNT);
        let free = tried.find(|bucket| buckets[*bucket].is_none()).expect("BUCKET_COUNT is above the number of words");
        buckets[free] = Some(index);
    }
    buckets.iter().map(|index| index.map_or("u16::MAX".to_owned(), |index| index.to_string())).collect()
}

fn programs(data: &Table) -> String {
    let tests = [
        ("any-order", "any_order"),
        ("single-dash", "single_dash"),
        ("textual", "textual"),
        ("interpreters", "interpreter"),
        ("package-binaries", "package_binary"),
    ];
    let tests = tests.map(|(key, name)| {
        let names: Vec<String> = strings(data.get(key)).iter().map(|name| format!("{name:?}")).collect();
        format!("pub fn is_{name}(program: &str) -> bool {{ matches!(program, {}) }}\n", names.join(" | "))
    });
    let options = table(&data["options"]).iter().map(|(program, known)| {
        let valued = known.get("valued").and_then(Value::as_str).unwrap_or_default();
        (
            format!("Options {{ valued: {valued:?}, same: {:?} }}", strings(known.get("same")).join("\n")),
            program.as_str(),
        )
    });
    let same = list(data.get("same")).iter().map(|group| strings(Some(group)));
    let same = same
        .flat_map(|group| group.iter().flat_map(|from| group.iter().map(move |to| (*from, *to))).collect::<Vec<_>>());
    let counts_as = table(&data["counts-as"]).iter().map(|(from, to)| (from.as_str(), to.as_str().expect("a string")));
    let mut rewrites: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (from, to) in same.chain(counts_as).filter(|(from, to)| from != to) {
        rewrites.entry(from.split(' ').next().unwrap_or(from)).or_default().push(format!("{from}>{to}"));
    }
    let rewrites = rewrites.iter().map(|(program, lines)| (format!("{:?}", lines.join("\n")), *program));
    [
        tests.concat(),
        lookup("options", "Options", "Options::default()", options),
        lookup("rewrites", "&'static str", "\"\"", rewrites),
    ]
    .concat()
}

/// A function from a program's name to the Rust of its value.
fn lookup<'a>(name: &str, kind: &str, default: &str, values: impl Iterator<Item = (String, &'a str)>) -> String {
    let mut by_value: BTreeMap<String, Vec<String>> = BTreeMap::new();
    values.for_each(|(value, program)| by_value.entry(value).or_default().push(format!("{program:?}")));
    let arms: Vec<String> =
        by_value.iter().map(|(value, programs)| format!("{} => {value},", programs.join(" | "))).collect();
    format!(
        "pub fn {name}(program: &str) -> {kind} {{\nmatch program {{\n{}\n_ => {default},\n}}\n}}\n",
        arms.join("\n")
    )
}
