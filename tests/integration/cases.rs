//! The base world against `tests/cases/`, whose figures come from an independent model.

use serde_json::Value;

use crate::support::{Folder, repository};

fn on_case(command: &str, case: &str, flags: &[&str]) -> Value {
    let file =
        |name: &str| repository().join("tests/cases").join(case).join(name).display().to_string();
    let (level, design) = (file("level.toml"), file("design.toml"));
    let args = [&[command, &level, &design, "--json"], flags].concat();
    serde_json::from_str(&Folder::empty().runeloom(args).succeeds()).unwrap()
}

#[test]
fn every_case_gives_its_expected_figures() {
    let entries = std::fs::read_dir(repository().join("tests/cases")).unwrap();
    let cases: Vec<_> = entries.map(|it| it.unwrap().path()).filter(|it| it.is_dir()).collect();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let expected = std::fs::read(case.join("expected.json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let found = on_case("prove", case.file_name().unwrap().to_str().unwrap(), &[]);
        for (field, expected) in expected.as_object().unwrap() {
            let context = format!("{case:?}: {field} is {}, not {expected}", found[field]);
            let Some((expected, found)) = expected.as_f64().zip(found[field].as_f64()) else {
                assert_eq!(found.get(field), Some(expected), "{context}");
                continue;
            };
            let allowed = if field == "mean_steps" { 1e-8 * expected } else { 1e-9 };
            assert!((found - expected).abs() <= allowed, "{context}");
        }
        for (field, bounds) in found["bounds"].as_object().unwrap() {
            let Some((least, most)) = bounds[0].as_f64().zip(bounds[1].as_f64()) else { continue };
            // The expected figures have twelve digits.
            let exact = expected[field].as_f64().unwrap();
            assert!(least - 1e-12 <= exact && exact <= most + 1e-12, "{case:?}: {field} {bounds}");
            assert!(most - least <= 1e-9, "{case:?}: {field} {bounds}");
        }
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    let runs = |case| {
        ["1", "2", "3", "4"].map(|seed| {
            let run = on_case("run", case, &["--seed", seed]);
            format!("{} {}", run["outcome"].as_str().unwrap(), run["steps"])
        })
    };
    assert_eq!(runs("crossing-wait"), ["won 15", "won 23", "won 40", "won 19"]);
    assert_eq!(runs("arena"), ["lost 14", "lost 5", "lost 11", "lost 14"]);
}

#[test]
fn runs_that_outlast_the_step_limit_are_unfinished() {
    for case in ["circles", "slowest", "streak"] {
        let run = on_case("run", case, &["--seed", "1"]);
        assert_eq!(
            (run["outcome"].as_str(), run["steps"].as_u64()),
            (Some("unfinished"), Some(10_000))
        );
    }
}
