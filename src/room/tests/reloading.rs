use bytes::Bytes;

use super::*;
use crate::content::{Snapshot as Files, Store};

/// The built-in world without the files whose paths hold `without`, and with one more asset.
fn variant(without: Option<&str>, note: &'static str) -> Arc<World> {
    let store = Store::memory();
    let files = crate::embedded::world_files()
        .filter(|(path, _)| without.is_none_or(|part| !path.contains(part)))
        .map(|(path, bytes)| (path.to_owned(), Bytes::from(bytes)))
        .chain([("assets/note.txt".into(), note.into())]);
    let files = Files::empty().with_files(&store, files).unwrap();
    Arc::new(World::load(&files, &store, None).unwrap())
}

#[test]
fn a_new_root_is_announced_at_once_and_the_run_goes_on() {
    let (mut rig, world) = (Rig::new(), variant(None, "new"));
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "play" }));
    rig.wait(ms(501));
    rig.take(ash);
    rig.handle(Event::Edition(edition(world.clone())));
    let frames = rig.frames(ash);
    assert_eq!((frames.len(), frames[0].root, frames[0].steps[0].step), (1, world.root(), 3));
    rig.wait(ms(250));
    assert_eq!(rig.steps(ash)[0].step, 4);
}

#[test]
fn an_empty_room_takes_the_latest_root_when_someone_comes() {
    let (mut rig, world) = (Rig::new(), variant(None, "new"));
    rig.handle(Event::Edition(edition(world.clone())));
    assert_eq!(rig.room.deadline(), None);
    assert_eq!(rig.look().root, world.root());
}

#[test]
fn problems_are_told_once_and_cleared() {
    let mut rig = Rig::new();
    let fern = rig.join(Role::Spectator);
    let typo = vec![Diagnostic::error("world/rules/runes/eye.luau", "a typo")];
    for problems in [typo, vec![]] {
        for _ in 0..2 {
            let edition = Edition { world: World::base(), problems: problems.clone().into() };
            rig.handle(Event::Edition(edition));
        }
        assert_eq!(rig.take(fern), [ServerMessage::Problems { problems: problems.clone() }]);
        assert_eq!(rig.look().problems, problems);
        rig.wait(ms(100));
        rig.take(fern);
    }
}

#[test]
fn a_room_plays_on_when_its_level_is_deleted_and_follows_it_when_it_returns() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "play" }));
    rig.handle(Event::Edition(edition(variant(Some(LEVEL), "gone"))));
    rig.wait(ms(1_000));
    let seen = rig.look();
    assert_eq!((seen.root, seen.view.step), (World::base().root(), 5));
    assert_eq!(seen.problems[0].file, "world/levels/first-light.toml");

    let back = variant(None, "back");
    rig.handle(Event::Edition(edition(back.clone())));
    let seen = rig.look();
    assert_eq!((seen.root, seen.view.step, seen.problems), (back.root(), 5, vec![]));
}

#[test]
fn a_room_that_opens_without_its_level_keeps_its_design() {
    let (mut rig, world) = (Rig::new(), variant(Some(LEVEL), "gone"));
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, walk()));
    rig.sync();
    rig.crash(world.clone());
    assert_eq!(rig.look().level, *world.first_level());
    rig.sync();

    rig.crash(World::base());
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "visit", "level": LEVEL }));
    rig.sync();
    assert_eq!(rig.look().design.runes.len(), 2);
}
