//! `check` proves the built-in campaign. What must *not* win it is in `src/world/tests/campaign.rs`.

use std::fs;

use crate::support::{Folder, repository};

#[test]
fn check_proves_every_solution_gold_at_par_and_in_few_states() {
    let ran = Folder::empty().runeloom(["check".as_ref(), repository().as_os_str()]);
    assert_eq!(ran.stderr, "", "a par that no solution meets is a warning");
    let said = ran.succeeds();
    let states_of = |solution: &str| -> u32 {
        let line = said.lines().find(|line| line.starts_with(solution)).expect(solution);
        assert!(line.contains("certain, gold"), "{line}");
        line.rsplit_once("(states: ").unwrap().1.trim_end_matches(')').parse().unwrap()
    };
    let solutions = fs::read_dir(repository().join("world/solutions")).unwrap();
    let mut states: Vec<_> =
        solutions.map(|file| states_of(file.unwrap().file_name().to_str().unwrap())).collect();
    states.sort_unstable();
    assert!(states.len() >= 24, "{said}");
    assert!(states[states.len() / 2] < 20_000, "{said}");
    assert!(states[states.len() - 1] < 2_000_000, "{said}");
}
