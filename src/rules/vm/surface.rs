//! Pins all that a rule can name: globals, the fields that it declares, and the API's types, which
//! another test holds to the real methods.

use mlua::{Table, Value};

use super::Vm;
use crate::world::World;

fn names(table: &Table) -> Vec<(String, Value)> {
    let mut names: Vec<(String, Value)> = table.pairs().map(Result::unwrap).collect();
    names.sort_by(|one, other| one.0.cmp(&other.0));
    names
}

fn globals() -> Vec<String> {
    let vm = Vm::new().unwrap();
    let globals: Table = vm.shared.environment.get().unwrap().get("__index").unwrap();
    let line = |(name, value): (String, Value)| match value.as_table().map(names) {
        Some(members) => {
            format!("{name}: {}", Vec::from_iter(members.into_iter().map(|it| it.0)).join(" "))
        }
        None => name,
    };
    names(&globals).into_iter().map(line).collect()
}

/// As the reader lists them to a rule that has a field like none of them.
fn fields() -> Vec<String> {
    let places = [
        ("runes", "qqqqqq = 1"),
        ("tiles", "qqqqqq = 1"),
        ("creatures", "qqqqqq = 1"),
        ("mechanics", "qqqqqq = 1"),
        ("mechanics", "settings = { { qqqqqq = 1 } }"),
        ("mechanics", "memory = { it = { qqqqqq = 1 } }"),
        ("mechanics", "marks = { it = { qqqqqq = 1 } }"),
    ];
    let line = |(class, field): (&str, &str)| {
        let (path, rule) =
            (format!("world/rules/{class}/odd.luau"), format!("return {{ {field} }}"));
        let problems = World::base().try_with(&[(&path, &rule)]).err().unwrap();
        let known = problems[0].help.as_ref().unwrap().strip_prefix("choose from ").unwrap();
        format!("{class} {{ {} }}: {known}", field.replace("qqqqqq = 1", "…"))
    };
    places.map(line).into()
}

#[test]
fn the_luau_api_is_as_promised() {
    let types = include_str!("../../../world/rules/api.luau").lines();
    let types = types.filter(|line| !line.is_empty() && !line.trim().starts_with("--"));
    let parts = [globals(), fields(), types.map(String::from).collect()];
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises");
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("luau-api", parts.map(|part| part.join("\n")).join("\n\n"));
    });
}
