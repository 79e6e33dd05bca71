//! `prove`, its replays and exports, and the proofs of `check`.

use serde_json::{Value, json};

use crate::support::{Folder, repository};

fn with_case(case: &str) -> Folder {
    let folder = Folder::empty();
    for file in ["level.toml", "design.toml"] {
        folder.write(
            file,
            std::fs::read(repository().join("tests/cases").join(case).join(file)).unwrap(),
        );
    }
    folder
}

fn prove(folder: &Folder, flags: &[&str]) -> String {
    folder.runeloom([&["prove", "level.toml", "design.toml"], flags].concat()).succeeds()
}

#[test]
fn a_replay_needs_nothing_else_and_ends_as_the_proof_said() {
    for (case, ending) in [
        ("one-in-a-million", "lost after 2 steps. The wisp fell into a pit.\n"),
        ("crossing-hasty", "lost after 3 steps. "),
        ("circles", "unfinished after "),
    ] {
        let folder = with_case(case);
        prove(&folder, &["--replay", "run.json"]);
        // A world here whose pits are harmless must make no difference.
        let elsewhere = Folder::empty();
        elsewhere.runeloom(["init", "."]).succeeds();
        elsewhere
            .write("world/rules/tiles/pit.luau", "return { glyph = '~', tags = { 'deadly' } }");
        elsewhere.write("run.json", folder.read("run.json"));
        let played = elsewhere.runeloom(["run", "--replay", "run.json"]).succeeds();
        assert!(played.starts_with(ending), "{case}: {played}");
    }
}

#[test]
fn a_damaged_replay_is_refused() {
    let folder = with_case("one-in-a-million");
    prove(&folder, &["--replay", "run.json"]);
    let good: Value = serde_json::from_str(&folder.read("run.json")).unwrap();
    assert_eq!(good["draws"][2], json!([1, 1]));
    for (pointer, value, said) in [
        ("/draws/2", json!([1, 0]), "the run doesn't end as it says"),
        ("/draws/2", json!([1]), "the draws of step 2 don't fit"),
        ("/draws/2", json!([1, 7]), "the draws of step 2 don't fit"),
        ("/design/runes", json!({}), "the draws of step 1 don't fit"),
        ("/draws", json!("none"), "not a whole replay"),
        ("/rules", json!({}), "`id` is missing"),
        ("/runeloom_replay", json!(2), "a newer Runeloom"),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = value;
        folder.write("bad.json", bad.to_string());
        folder.runeloom(["run", "--replay", "bad.json"]).fails_with(&[said]);
    }
}

#[test]
fn a_proof_reads_well_and_never_rounds_a_risk_away() {
    assert_eq!(
        prove(&with_case("one-in-a-million"), &[]),
        "risky: Fails 1 run in 1,000,000.\n  won          0.999999\n  lost         1.000e-6\n  \
         endless      0\n  failing run  lost in step 2\n  worst cell   [3, 2]\n  states       4\n"
    );
}

#[test]
fn a_spent_budget_is_a_job_done_and_a_sandbox_is_not() {
    let folder = with_case("crossing-wait");
    let said = prove(&folder, &["--max-states", "5"]);
    assert!(
        said.starts_with("unknown: Not proved: the budget of states ran out")
            && said.contains("sampled runs"),
        "{said}"
    );
    folder.runeloom(["prove", "meadow", "design.toml"]).fails_with(&["is a sandbox"]);
}

#[test]
fn the_exported_chain_has_its_labels_and_whole_rows() {
    let folder = Folder::empty();
    folder.write("level.toml", "map = '''\n@ X\n ~ #'''");
    folder.write(
        "design.toml",
        "[runes]\non = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n\
        slip = { kind = 'chance', odds = [1, 4] }\nturn = { kind = 'right', in = 'slip' }",
    );
    prove(&folder, &["--drn", "chain.drn"]);
    let drn =
        folder.read("chain.drn").replace("\n\taction 0 [0]\n\t\t", " -> ").replace("\n\t\t", ", ");
    assert_eq!(
        drn.split_once("@nr_states\n").unwrap().1,
        "4\n@nr_choices\n4\n@model\nstate 0 [0] init -> 1 : 1.0\nstate 1 [1] -> 2 : 0.75, 3 : 0.25\n\
         state 2 [0] won -> 2 : 1.0\nstate 3 [0] lost -> 3 : 1.0\n"
    );
}

/// Each proof that runs out of budget goes on to sample, which is slow for a whole campaign.
fn world_solved_only_at_the_crossing() -> Folder {
    let folder = Folder::empty();
    folder.runeloom(["init", "."]).succeeds();
    let path = "world/solutions/crossing.toml";
    let solution = folder.read(path);
    std::fs::remove_dir_all(folder.path().join("world/solutions")).unwrap();
    folder.write(path, solution);
    folder
}

#[test]
fn check_names_the_level_whose_solution_a_change_broke() {
    let folder = world_solved_only_at_the_crossing();
    let moss = "world/rules/creatures/shade.luau";
    folder.write(moss, folder.read(moss).replace(", \"ward\"", ""));
    folder
        .runeloom(["check"])
        .fails_with(&["world/solutions/crossing.toml: this does not solve `crossing`"]);
}

#[test]
fn an_endless_replay_must_really_loop() {
    let folder = Folder::empty();
    folder.write("level.toml", "map = '@ X'");
    // Only the memory of `wait` tells the first steps apart. That of `idle` never repeats.
    folder.write(
        "design.toml",
        "[runes]\non = { kind = 'spark' }\nidle = { kind = 'counter', to = 99, up = 'on' }\n\
        wait = { kind = 'counter', to = 3, up = 'on' }\nturn = { kind = 'right', in = 'wait' }",
    );
    prove(&folder, &["--replay", "run.json"]);
    let played = folder.runeloom(["run", "--replay", "run.json"]).succeeds();
    assert!(played.contains("back where it was"), "{played}");
    let good: Value = serde_json::from_str(&folder.read("run.json")).unwrap();
    let (draws, from) = (good["draws"].as_array().unwrap(), good["loop_from"].as_u64().unwrap());
    for (draws, from) in [
        (&draws[..], from + 1),
        (&draws[..], draws.len() as u64 - 1),
        (&draws[..], 999),
        (&draws[..draws.len() - 1], from),
        (&draws[..2], 0),
    ] {
        let mut bad = good.clone();
        (bad["draws"], bad["loop_from"]) = (json!(draws), json!(from));
        folder.write("bad.json", bad.to_string());
        folder.runeloom(["run", "--replay", "bad.json"]).fails_with(&["damaged", "come back"]);
    }
}

#[test]
fn a_partial_chain_is_marked_and_a_crowded_level_has_none() {
    let folder = with_case("crossing-wait");
    let export = ["prove", "level.toml", "design.toml", "--drn", "chain.drn"];
    assert!(!folder.runeloom(export).stderr.contains("part of the chain"));
    let partial = folder.runeloom([&export[..], &["--max-states", "5"]].concat());
    assert!(partial.stderr.contains("only part of the chain"));
    let chain = folder.read("chain.drn");
    assert!(chain.contains("] unknown\n"));
    folder.write("level.toml", format!("murphy = false\n{}", folder.read("level.toml")));
    folder.runeloom(export).fails_with(&["no chain for `--drn`"]);
    assert_eq!(folder.read("chain.drn"), chain);
}

#[test]
fn check_asks_for_more_budget_when_that_is_all_it_lacks() {
    world_solved_only_at_the_crossing().runeloom(["check", "--max-states", "5"]).fails_with(&[
        "this could not be proved to solve `crossing`",
        "raise the budget with `--max-states`",
    ]);
}
