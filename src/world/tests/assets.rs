use super::*;
use crate::content::{Snapshot, Store};

const GOOD: &str = "<svg xmlns='http://www.w3.org/2000/svg'/>";
const SPARE: &str = "assets/spare.svg";

#[test]
fn a_broken_file_that_the_world_uses_is_refused() {
    for path in ["assets/wisp.svg", "assets/creatures/shade.svg", "assets/marks/water.svg"] {
        let said = refusal(&[(path, "\n<svg/>")]);
        assert!(said.starts_with(&format!("{path}:2:1: browsers won't show")), "{said}");
    }
    let imp = creature("", "self:cell():sound('hum.wav')");
    let said = refusal(&[(IMP, &imp), ("assets/hum.wav", "hum")]);
    assert!(said.starts_with("assets/hum.wav: this is not a WAV, Ogg or MP3 sound"), "{said}");
    let said = refusal(&[(IMP, "return { sprite = 'imp.bmp' }"), ("assets/imp.bmp", "BM")]);
    assert!(said.contains("`assets/imp.bmp` is neither a picture nor a sound"), "{said}");
}

#[test]
fn an_unused_broken_file_warns_until_it_is_mended_gone_or_used() {
    let world = World::base().with(&[(SPARE, "<svg"), ("assets/notes.txt", "<svg")]);
    let world = world.with(&[(IMP, &creature("", ""))]);
    assert_eq!(world.warnings().iter().map(|it| &*it.file).collect::<Vec<_>>(), [SPARE]);
    assert_eq!(world.with(&[(SPARE, GOOD)]).warnings(), []);
    assert_eq!(world.with(&[(SPARE, "")]).warnings(), []);
    let problems = world.try_with(&[(IMP, "return { sprite = 'spare.svg' }")]).err().unwrap();
    assert!(problems[0].is_error() && problems[0].file == SPARE, "{problems:?}");
}

#[test]
fn only_the_assets_that_changed_are_read() {
    let files = crate::embedded::world_files().map(|(path, bytes)| (path.into(), bytes.into()));
    let (full, sparse) = (Store::memory(), Store::memory());
    let snapshot = Snapshot::empty().with_files(&full, files).unwrap();
    let old = World::load(&snapshot, &full, None).unwrap();
    let snapshot = snapshot.with_files(&sparse, [("assets/wisp.svg".into(), GOOD.into())]).unwrap();
    for (_, object) in snapshot.files("world") {
        sparse.put(full.get(object.hash).unwrap().unwrap()).unwrap();
    }
    // Reading any other asset from this store would fail.
    assert_eq!(World::load(&snapshot, &sparse, Some(&old)).unwrap().warnings(), []);
}

#[test]
fn a_missing_sound_is_reported_where_it_is_named_and_no_picture_is_suggested() {
    let library = ("world/rules/lib/voice.luau", "\nreturn { cry = 'sounds/toad.wav' }");
    let imp = creature("local voice = require('../lib/voice')", "self:cell():sound(voice.cry)");
    let said = refusal(&[library, (IMP, &imp)]);
    assert!(said.starts_with("world/rules/lib/voice.luau:2:"), "{said}");
    assert!(said.ends_with("add that file, or name another under `assets/`"), "{said}");
}

#[test]
fn a_missing_picture_is_taken_for_a_typo_only_if_it_looks_like_one() {
    const BAT: &str = "world/rules/creatures/bat.luau";
    for (files, help) in [
        (&[(BAT, "return {}")][..], "add that file, or set `sprite` to another picture"),
        (&[("world/rules/runes/nor.luau", "return {}")], "add that file, or set `icon` to"),
        (&[(BAT, "return { sprite = 'creatures/bat.svg' }")], "add that file, or name another"),
        (&[(BAT, "return { sprite = 'toad.svg' }")], "did you mean `creatures/toad.svg`?"),
        (&[(BAT, "return {}"), ("assets/bat.svg", GOOD)], "set `sprite = \"bat.svg\"`"),
    ] {
        let said = refusal(files);
        assert!(said.contains(help), "{said}");
    }
}

const SPIN: &str = "assets/spin.anim.toml";
const SPINNER: (&str, &str) = (IMP, "return { sprite = 'spin.anim.toml' }");

#[test]
fn an_animation_is_refused_at_the_line_of_its_mistake() {
    for (text, start) in [
        ("fps = 4", "1:1: `pictures` is missing"),
        ("pictures = []", "1:12: `pictures` must be a picture, or a list of 1 to 64"),
        ("pictures = [\n'wisp.svg',\n'whisp.svg']", "3:1: there is no file `assets/whisp.svg`"),
        ("pictures = 'spin.anim.toml'", "1:12: a frame must come from"),
        ("pictures = 'sounds/gem.wav'", "1:12: a frame must come from"),
        ("pictures = 'wisp.svg'\nfps = 0", "2:7: `fps` must be a whole number from 1 to 60"),
        ("pictures = 'wisp.svg'\nrows = 2\nframes = 3", "3:10: `frames` must be"),
        ("pictures = 'wisp.svg'\nrows = 9\ncolumns = 9", "1:12: this makes 81 frames"),
        ("pictures = 'wisp.svg'\ncolums = 2", "2:1: "),
    ] {
        let said = refusal(&[SPINNER, (SPIN, text)]);
        assert!(said.starts_with(&format!("{SPIN}:{start}")), "{said}");
    }
}

#[test]
fn an_animation_needs_its_pictures_only_while_it_is_used() {
    let world = World::base().with(&[(SPIN, "pictures = 'assets/spare.svg'\ncolumns = 3")]);
    assert_eq!(world.warnings().iter().map(|it| &*it.file).collect::<Vec<_>>(), [SPIN]);
    let world = world.with(&[SPINNER, (SPARE, GOOD)]);
    assert_eq!(world.warnings(), []);
    let animations = serde_json::to_value(world.survey.animations()).unwrap();
    assert_eq!(
        animations["spin.anim.toml"],
        serde_json::json!({"pictures": ["spare.svg"], "columns": 3, "rows": 1, "frames": 3, "fps": 8})
    );
    for (text, file) in [("<svg", SPARE), ("", SPIN)] {
        let problems = world.try_with(&[(SPARE, text)]).err().unwrap();
        assert!(problems[0].is_error() && problems[0].file == file, "{problems:?}");
    }
}
