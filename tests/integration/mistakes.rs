//! What an author's mistakes and an editor's habits cost a served world: nothing.

use std::fs;

use serde_json::{Value, json};

use crate::{
    client::Client,
    reload::{LEVEL, RULE, next_root, playing},
    server::Server,
    support::Folder,
};

const SPRITE: &str = "fen/assets/creatures/shade.svg";

#[test]
fn each_mistake_is_placed_and_the_last_good_world_runs_on_across_a_restart() {
    let (folder, mut server, mut client) = playing();
    let (rule, sprite) = (folder.read(RULE) + "-- saved\n", folder.read(SPRITE));
    folder.write(RULE, &rule);
    let first = client.snapshot["root"].clone();
    let root = next_root(&mut client, &first);
    let (link, hook) = (client.watch_link(), "if self:open(");
    let in_hook = |code: &str| rule.replacen(hook, &format!("{code} {hook}"), 1);
    let line_of = |word| rule.lines().position(|line| line.contains(word)).unwrap() + 1;
    let hog = "local t = {} for i = 1, 1e9 do t[i] = table.create(1000, i) end";
    let half = &sprite[..sprite.len() / 2];
    for (path, text, line, cause) in [
        (RULE, in_hook("local = 1"), line_of(hook), "Expected identifier"),
        (RULE, in_hook("while true do end"), line_of(hook), "runs too long"),
        (RULE, in_hook(hog), line_of(hook), "uses more than 4 MiB"),
        (RULE, rule.replace("shade.svg", "gone.svg"), line_of("sprite"), "there is no file"),
        (SPRITE, half.into(), half.split('\n').count(), ""),
    ] {
        let is_told = |problems: &Value| {
            let problem = &problems[0];
            problem["file"] == path["fen/".len()..]
                && problem["place"]["line"] == line
                && problem["message"].as_str().unwrap().contains(cause)
        };
        let good = folder.read(path);
        folder.write(path, text);
        let problems = client.expect("problems")["problems"].clone();
        assert!(is_told(&problems), "{problems}");
        assert_eq!(client.expect("frame")["root"], root);

        assert_eq!(server.stop("TERM"), Some(0));
        server = Server::start(&folder, &["serve", "fen"]);
        client = Client::join(&server, &server.new_room("fen", "first-light"));
        assert!(is_told(&client.snapshot["problems"]), "{}", client.snapshot);
        assert_eq!(Client::join(&server, &link).snapshot["root"], root);
        let file = server.find(root.as_str().unwrap(), &path["fen/".len()..]).unwrap();
        assert_eq!(server.object(&file).text(), good);
        client.send(json!({ "type": "play" }));
        client.until("frame", |frame| frame["steps"][0]["step"] == 1);

        folder.write(path, good);
        assert_eq!(client.expect("problems")["problems"], json!([]));
    }
}

#[test]
fn a_rule_that_fails_on_a_rare_path_pauses_the_run_and_the_fix_resumes_it() {
    const WEAR: &str = "fen/world/rules/mechanics/wear.luau";
    let rule = r#"local function wear(age)
        if age:is(37) then error("worn out") end
        age:add(1)
    end
    return { name = "Wear", help = "Ages.", memory = { age = { max = 5000 } },
        settle = function(self) wear(self.memory.age) end,
    }"#;
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    folder.write(WEAR, rule.replace("age:is(37)", "age:get() == 37"));
    folder.write(LEVEL, folder.read(LEVEL).replace("limit = 20", "limit = 9000"));
    let server = Server::start(&folder, &["serve", "fen"]);
    let mut client = Client::join(&server, &server.new_room("fen", "first-light"));
    client.send(json!({ "type": "speed", "speed": 500 }));
    client.send(json!({ "type": "play" }));
    let fault = client.until("run", |run| !run["fault"].is_null())["fault"].clone();
    assert_eq!((&fault["message"], &fault["place"]["line"]), (&json!("worn out"), &json!(2)));
    assert!(fault["help"].as_str().unwrap().contains("wear.luau:6"), "{fault}");
    assert_eq!(Client::join(&server, &client.watch_link()).snapshot["view"]["step"], 37);

    folder.write(WEAR, rule.replace(r#"error("worn out")"#, ""));
    assert_eq!(client.expect("frame")["steps"][0]["step"], 37);
    assert_eq!(client.expect("run")["fault"], json!(null));
    assert!(client.expect("frame")["steps"][0]["step"].as_u64() > Some(37));
}

#[test]
fn a_world_plays_the_same_however_its_files_were_saved() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let design = "fen/world/solutions/crossing.toml";
    let outcome = || folder.runeloom(["prove", "crossing", design, "--world", "fen"]).succeeds();
    let verdict = |said: String| said.lines().next().unwrap().to_owned();
    let expected = verdict(outcome());
    let files = [RULE, "fen/world/rules/api.luau", "fen/world/levels/crossing.toml", design];
    let texts = files.map(|path| folder.read(path));
    let habits: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', " \t\r\n")).into(),
        |text| {
            let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
        |text| {
            let names = ["shade", "ahead", "left", "monster", "solid", "south-east"];
            let quoted = names.map(|name| format!("\"{name}\""));
            quoted
                .iter()
                .fold(text.to_owned(), |all, it| all.replace(it, &it.to_uppercase()))
                .into()
        },
    ];
    for habit in habits {
        for (path, text) in files.iter().zip(&texts) {
            fs::write(folder.path().join(path), habit(text)).unwrap();
        }
        assert_eq!(verdict(outcome()), expected);
    }
}
