//! Reading `manifests/`, and writing the Rust that is made of it.

use std::path::Path;
use std::{env, fs};

use toml::{Table, Value};

pub fn load(name: &str) -> Table {
    let path = format!("manifests/{name}");
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    text.parse().unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn write(name: &str, code: &str) {
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join(name), code).expect("OUT_DIR is writable");
}

pub fn strings(value: Option<&Value>) -> Vec<&str> {
    list(value).iter().map(|item| item.as_str().expect("a string")).collect()
}

pub fn list(value: Option<&Value>) -> &[Value] {
    value.map_or(&[], |value| value.as_array().expect("a list"))
}

pub fn table(value: &Value) -> &Table {
    value.as_table().expect("a table")
}

pub fn camel_case(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
