//! How the base world's rules behave. The cases are in the TOML files beside this one, each under
//! the name of its rule; [`case::Case`] says how to read them.

mod case;
mod worlds;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use case::Case;

use super::World;
use crate::sim::{Class, Scripts};

fn cases(file: &str) -> BTreeMap<String, Vec<Case>> {
    let path = format!("{}/src/world/behaviour/{file}.toml", env!("CARGO_MANIFEST_DIR"));
    toml::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn check(file: &str) {
    let mut failures = Vec::new();
    for (rule, cases) in cases(file) {
        for case in cases {
            failures.extend(case.check().err().map(|why| format!("{rule} {}:\n{why}", case.it)));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn runes() {
    check("runes");
}

#[test]
fn tiles() {
    check("tiles");
}

#[test]
fn creatures() {
    check("creatures");
}

#[test]
fn mechanics() {
    check("mechanics");
}

#[test]
fn several_wisps() {
    check("wisps");
}

#[test]
fn every_rule_has_a_case() {
    let world = World::base();
    let book = world.rules.book();
    for class in Class::ALL {
        let file = format!("{}s", class.name());
        let rules: BTreeSet<_> = book.rules(class).map(|it| book.kind(it).id.to_string()).collect();
        let tested: BTreeSet<_> = cases(&file).into_keys().collect();
        let odd: Vec<_> = rules.symmetric_difference(&tested).collect();
        assert!(odd.is_empty(), "{file}.toml and the rules differ in {odd:?}");
    }
}

#[test]
fn a_wrong_case_is_caught() {
    let check = |rest: &str| {
        toml::from_str::<Case>(&format!("it = ''\nmap = '@ ~'\n{rest}")).unwrap().check()
    };
    let fall = "trace = '''move > x\nwisp | lost'''";
    assert_eq!(check(fall), Ok(()));
    assert!(check("trace = '''move > x\nwisp | 0,0'''").is_err());
    assert!(check("trace = '''move > x x\nwisp | lost lost'''").is_err());
    assert!(check(&format!("{fall}\nreason = 'It won.'")).is_err());
    assert!(check(&format!("{fall}\ndraws = '1/2:yes'")).is_err());
}
