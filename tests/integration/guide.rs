//! Follows `docs/rules.md` as a reader would. A block that begins with a path in a comment is saved
//! there. In a `console` block, each line of output stands for a line that contains it.

use std::{fs, path::PathBuf, process::Command};

use crate::support::{BINARY, Folder, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Gives how many commands it ran.
fn follow(page: &str) -> Result<usize, String> {
    let (folder, mut here, mut commands) = (Folder::empty(), PathBuf::new(), 0);
    for (language, text) in blocks(page) {
        if language != "console" {
            let (_, path) = text.lines().next().unwrap().split_once(' ').unwrap();
            folder.write(here.join(path).to_str().unwrap(), text);
            continue;
        }
        for exchange in text.split("$ ").skip(1) {
            let (command, stated) = exchange.split_once('\n').unwrap();
            if let Some(inside) = command.strip_prefix("cd ") {
                here.push(inside);
                continue;
            }
            let output = Command::new(BINARY)
                .args(command.strip_prefix("runeloom ").unwrap().split(' '))
                .current_dir(folder.path().join(&here))
                .env_remove("RUST_LOG")
                .output()
                .unwrap();
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            // Exactly once, which is what the guide promises of `print`.
            let is_said = |line| said.lines().filter(|it| it.contains(line)).count() == 1;
            let is_a_mistake = stated.starts_with('×');
            if !stated.lines().all(is_said) || output.status.success() == is_a_mistake {
                return Err(format!("`{command}` should say\n{stated}and it said\n{said}"));
            }
            commands += 1;
        }
    }
    Ok(commands)
}

#[test]
fn the_guide_to_rules_does_what_it_says() {
    let guide = page("rules.md");
    let commands = follow(&guide).unwrap_or_else(|problem| panic!("{problem}"));
    assert_eq!(commands, guide.matches("\n$ runeloom ").count());
    let (_, last) = blocks(&guide).last().unwrap();
    assert!(last.starts_with("$ runeloom check\nThe world"), "it must leave a sound world");
}

#[test]
fn a_guide_that_is_wrong_is_caught() {
    assert!(follow("```console\n$ runeloom init grove\nMade the world `copse`\n```").is_err());
}

#[test]
fn the_examples_of_the_file_formats_can_be_played() {
    let (folder, page) = (Folder::empty(), page("levels.md"));
    let [level, variants, design] = blocks(&page).map(|it| it.1).collect::<Vec<_>>()[..] else {
        panic!("the page has other examples now")
    };
    folder.write("level.toml", [level, variants].concat());
    folder.write("design.toml", design);
    folder.runeloom(["run", "level.toml", "design.toml"]).succeeds();
}

#[test]
fn the_example_of_a_tutorial_has_no_mistake() {
    let (folder, page) = (Folder::empty(), page("tutorial.md"));
    folder.runeloom(["init", "."]).succeeds();
    for part in ["world/levels", "world/solutions"] {
        fs::remove_dir_all(folder.path().join(part)).unwrap();
    }
    folder.write("world/levels/example.toml", blocks(&page).next().unwrap().1);
    let checked = folder.runeloom(["check"]);
    assert_eq!((checked.status, &*checked.stderr), (Some(0), ""));
}
