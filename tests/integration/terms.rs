//! Allowed runes, the rune cap and par, as the commands hold a design to them.

use serde_json::Value;

use crate::support::Folder;

const LEVEL: &str = "world/levels/lane.toml";
const SOLUTION: &str = "world/solutions/lane.toml";
/// Wins in two steps, with two runes in play.
const WALK: &str = "[runes]\non = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n\
                    idle = { kind = 'not', muted = true }\n";

/// A world whose only level is `LEVEL`.
fn world() -> Folder {
    let folder = Folder::empty();
    folder.runeloom(["init", "."]).succeeds();
    for part in ["world/levels", "world/solutions"] {
        std::fs::remove_dir_all(folder.path().join(part)).unwrap();
    }
    folder.write(SOLUTION, WALK);
    folder
}

#[test]
fn a_design_that_breaks_the_terms_is_no_solution_and_earns_no_gold() {
    let folder = world();
    for (terms, objection) in [
        ("allow = ['spark', 'move']\nmax_runes = 2", None),
        ("allow = ['spark', 'not']", Some("does not allow the rune `move`")),
        ("max_runes = 1", Some("has 2 runes, and this level allows 1")),
    ] {
        folder.write(LEVEL, format!("{terms}\nmap = '@ . X'"));
        let proved = folder.runeloom(["prove", "lane", SOLUTION, "--json"]);
        let report: Value = serde_json::from_str(&proved.stdout).unwrap();
        assert_eq!(report["verdict"], "certain");
        assert_eq!(report["gold"], objection.is_none());
        match objection {
            Some(objection) => {
                assert!(proved.stderr.contains(objection), "{proved:?}");
                folder.runeloom(["check"]).fails_with(&[SOLUTION, objection]);
            }
            None => assert!(folder.runeloom(["check"]).succeeds().contains("is sound")),
        }
    }
}

#[test]
fn check_warns_of_a_par_that_no_solution_meets() {
    let folder = world();
    for (par, warning) in [
        ("runes = 2, steps = 2", None),
        ("runes = 1, steps = 2", Some("`runes = 1` (the best has 2)")),
        ("steps = 1", Some("`steps = 1` (the best has 2)")),
    ] {
        folder.write(LEVEL, format!("par = {{ {par} }}\nmap = '@ . X'"));
        let checked = folder.runeloom(["check"]);
        assert_eq!(checked.status, Some(0), "{checked:?}");
        assert!(
            warning.map_or(checked.stderr.is_empty(), |it| checked.stderr.contains(it)),
            "{checked:?}"
        );
    }
}
