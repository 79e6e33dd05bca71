//! `run` and `check`, as a world's author uses them.

use std::process::Command;

use crate::support::{BINARY, Folder};

const WALK: &str = "[runes]\non = { kind = \"spark\" }\ngo = { kind = \"move\", in = \"on\" }\n";

#[test]
fn run_takes_a_level_by_name_or_by_file() {
    let folder = Folder::empty();
    folder.write("walk.toml", WALK);
    folder.write("drop.toml", "map = '@ . ~'");
    let run = |level| folder.runeloom(["run", level, "walk.toml", "--seed", "7"]).succeeds();
    assert_eq!(
        run("First-Light"),
        "won after 5 steps, with seed 7. The wisp found its way home.\n"
    );
    assert_eq!(run("drop.toml"), "lost after 2 steps, with seed 7. The wisp fell into a pit.\n");
}

#[test]
fn run_says_what_is_wrong_with_its_input() {
    let folder = Folder::empty();
    folder.write("walk.toml", WALK);
    folder.write("loop.toml", format!("{WALK}knot = {{ kind = \"not\", in = \"knot\" }}"));
    folder.write("second.toml", WALK.replace("in =", "wisp = 2, in ="));
    let run = |args: &[&str]| folder.runeloom([&["run"], args].concat());
    run(&["first-lihgt", "walk.toml"]).fails_with(&["did you mean `first-light`?"]);
    run(&["first-light", "gone.toml"]).fails_with(&["can't read `gone.toml`"]);
    run(&["first-light", "."]).fails_with(&["can't read `.`"]);
    run(&["first-light", "loop.toml"])
        .fails_with(&["loop.toml:4:1", "a loop of threads with no memory rune"]);
    run(&["first-light", "second.toml"]).fails_with(&["second.toml:3:1", "there is no wisp 2"]);
    run(&["first-light", "walk.toml", "--world", "nowhere"])
        .fails_with(&["holds no `world/` folder"]);
    assert_eq!(run(&["first-light"]).status, Some(2));
}

#[test]
fn check_passes_a_new_world_and_points_at_each_mistake() {
    let folder = Folder::empty();
    folder.runeloom(["init", "."]).succeeds();
    assert!(folder.runeloom(["check"]).succeeds().contains("is sound"));
    for (path, from, to, said) in [
        ("world/rules/creatures/shade.luau", "self:move", "self:mvoe", "did you mean `move`?"),
        ("world/levels/crossing.toml", "\"shade\"", "\"shaed\"", "did you mean `shade`?"),
        ("world/solutions/crossing.toml", "\"scent\"", "\"secnt\"", "did you mean `scent`?"),
    ] {
        let good = folder.read(path);
        let line = good.lines().position(|line| line.contains(from)).unwrap() + 1;
        folder.write(path, good.replace(from, to));
        folder.runeloom(["check", "."]).fails_with(&[&format!("{path}:{line}:"), said]);
        folder.write(path, good);
    }
}

#[test]
fn commands_find_the_world_around_the_current_folder_or_the_level() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    folder.write("fen/world/rules/mechanics/hunger.luau", "return { optional = true }");
    let level = "map = '@ X'\nmechanics = { hunger = true }";
    folder.write("fen/world/levels/lean.toml", level);
    folder.write("lean.toml", level);
    folder.write("walk.toml", WALK);
    let inside = |args: &[&str]| {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(folder.path().join("fen/world/rules")).output().unwrap()
    };
    for command in ["run", "prove"] {
        folder.runeloom([command, "fen/world/levels/lean.toml", "walk.toml"]).succeeds();
        assert!(inside(&[command, "lean", "../../../walk.toml"]).status.success());
        for level in ["lean.toml", "lean"] {
            folder.runeloom([command, level, "walk.toml"]).fails_with(&["unknown", "--world"]);
        }
    }
    folder.write("fen/assets/wisp.svg", "");
    let said = String::from_utf8(inside(&["check"]).stderr).unwrap();
    assert!(said.contains("assets/wisp.svg") && said.contains("this file is empty"), "{said}");
}

#[test]
fn a_misspelt_command_is_bad_usage() {
    let ran = Folder::empty().runeloom(["chekc", "."]);
    assert_eq!(ran.status, Some(2));
    assert!(ran.stderr.contains("did you mean `check`?"), "{ran:?}");
}

#[test]
fn a_typo_in_a_rune_stops_only_the_designs_that_use_it() {
    const NOT: &str = "fen/world/rules/runes/not.luau";
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    folder.write(NOT, folder.read(NOT).replace("self:lit", "self:lti"));
    folder.write("walk.toml", WALK);
    folder.write("idle.toml", format!("{WALK}idle = {{ kind = \"not\" }}"));
    let prove = |design| folder.runeloom(["prove", "first-light", design, "--world", "fen"]);
    assert!(prove("walk.toml").succeeds().starts_with("certain"));
    prove("idle.toml").fails_with(&["runes/not.luau:", "did you mean `lit`?"]);
    folder.runeloom(["check", "fen"]).fails_with(&["runes/not.luau:"]);
}
