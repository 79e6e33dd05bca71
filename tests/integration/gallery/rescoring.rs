//! Scores are tied to their level and to the rules in play.

use super::*;
use crate::server::eventually;

const SPARK: &str = "fen/world/rules/runes/spark.luau";
const FIRST: [&str; 3] = ["1 Bryn 4, 2 Ash 8", "1 Bryn 2, 2 Ash 3", "1 Ash 8, 2 Bryn 4"];

/// An editable world, with a level on which Ash dawdles and Bryn walks.
fn scored() -> (Folder, Server) {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    // They would be proved again too, and count among the proofs.
    std::fs::remove_dir_all(folder.path().join("fen/world/solutions")).unwrap();
    let server = Server::start(&folder, &["serve", "fen"]);
    done(server.publish(in_the_fen(corridor("Hall", 4))));
    assert_eq!(boards(&done(server.submit(1, BRYN, WALK))), FIRST);
    (folder, server)
}

fn in_the_fen(level: Value) -> Value {
    let mut body = publication(ASH, level, DAWDLE);
    body["world"] = json!("fen");
    body
}

/// Writes a file, and waits until the server has taken it.
fn save(folder: &Folder, server: &Server, path: &str, text: &str) {
    let root = || server.get("/content/roots/fen").body;
    let before = root();
    folder.write(path, text);
    eventually("the world is reloaded", || root() != before);
}

fn settled(server: &Server) -> Vec<String> {
    eventually("the scores are proved", || done(server.view(1))["proving"] == 0);
    boards(&done(server.view(1)))
}

#[test]
fn only_a_rule_that_is_in_play_has_scores_proved_again() {
    let (folder, server) = scored();
    for (path, addition, proofs) in [
        ("assets/tiles/exit.svg", "<!-- new -->", 0),
        ("world/rules/runes/xor.luau", "-- new", 0),
        ("world/rules/creatures/toad.luau", "-- new", 0),
        ("world/world.toml", "# new", 0),
        ("world/rules/runes/toggle.luau", "-- new", 1),
        ("world/rules/tiles/exit.luau", "-- new", 2),
        ("world/rules/api.luau", "-- new", 2),
    ] {
        let (before, path) = (server.metric("proofs_total"), format!("fen/{path}"));
        save(&folder, &server, &path, &format!("{}\n{addition}\n", folder.read(&path)));
        assert_eq!(settled(&server), FIRST, "{path}");
        assert_eq!(server.metric("proofs_total") - before, f64::from(proofs), "{path}");
    }
}

#[test]
fn a_changed_rule_changes_the_boards_unasked_and_after_a_restart() {
    let (folder, server) = scored();
    let spark = folder.read(SPARK);
    let flickering = spark
        .replace("function()", "function(self: api.Rune)")
        .replace("return true", "return self:chance(1, 2)");
    let proofs = server.metric("proofs_total");
    save(&folder, &server, SPARK, &flickering);
    eventually("both are proved again", || server.metric("proofs_total") == proofs + 2.0);
    let boards = settled(&server);
    assert!(boards[0].starts_with("1 Bryn 8") && boards[2].is_empty(), "{boards:?}");

    assert_eq!(server.stop("TERM"), Some(0));
    folder.write(SPARK, spark.replace("return true", "return false"));
    let server = Server::start(&folder, &["serve", "fen"]);
    eventually("both are proved again", || server.metric("proofs_total") == 2.0);
    assert_eq!(settled(&server), ["", "", ""]);

    // Designs that lost their places were kept.
    save(&folder, &server, SPARK, &spark);
    assert_eq!(settled(&server), FIRST);
}

#[test]
fn an_edit_of_the_map_has_scores_proved_on_it_and_one_of_the_words_does_not() {
    let (_folder, server) = scored();
    let renamed = done(server.on_level(1, "edit", in_the_fen(corridor("Long hall", 4))));
    assert_eq!(boards(&renamed), FIRST);

    let longer = done(server.on_level(1, "edit", in_the_fen(corridor("Long hall", 6))));
    assert_eq!((&longer["card"]["revision"], &boards(&longer)[0][..]), (&json!(2), "1 Ash 12"));
    assert_eq!(settled(&server)[0], "1 Bryn 6, 2 Ash 12");

    let mut barred = corridor("Long hall", 6);
    barred["plan"]["max_runes"] = json!(2);
    let mut body = in_the_fen(barred);
    body["design"] = chain(WALK);
    done(server.on_level(1, "edit", body));
    assert_eq!(settled(&server)[2], "1 Bryn 6, 1 Ash 6");
}

#[test]
fn a_level_that_no_longer_fits_the_rules_keeps_its_designs_until_it_does() {
    const BOG: &str = "fen/world/rules/tiles/bog.luau";
    let (folder, server) = scored();
    let bog = "return require('../api').tile({ name = 'Bog', sprite = 'tiles/floor.svg' })";
    save(&folder, &server, BOG, bog);
    let mut level = corridor("Hall", 4);
    level["tiles"].as_array_mut().unwrap().push(json!([[2, 0], { "kind": "bog" }]));
    done(server.on_level(1, "edit", in_the_fen(level)));
    assert_eq!(settled(&server), FIRST);

    std::fs::remove_file(folder.path().join(BOG)).unwrap();
    eventually("the boards are empty", || settled(&server) == ["", "", ""]);
    refused(server.submit(1, BRYN, WALK), 422, "bog");
    save(&folder, &server, BOG, bog);
    assert_eq!(settled(&server), FIRST);
}
