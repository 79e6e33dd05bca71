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
