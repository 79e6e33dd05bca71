//! Levels that a room makes for itself.

use super::*;
use crate::{model::Overlay, murphy::Verdict, room::making::MAX_MADE_LEVELS};

fn set(key: &str, value: Value) -> Value {
    json!({ "op": "set-level", "to": { "key": key, "value": value } })
}

fn wisp(cells: Value) -> Value {
    let piece =
        json!({ "kind": "wisp", "at": cells, "facing": ["east"], "settings": {}, "rank": 0 });
    json!({ "op": "place", "id": "piece-0", "piece": piece })
}

impl Rig {
    fn make(&mut self, peer: PeerId, remix: bool) {
        self.say(peer, json!({ "type": "make-level", "remix": remix }));
        self.settle();
    }

    fn draft(&mut self, peer: PeerId, ops: Value) {
        let seq = self.disk.last_of(&"s".parse().unwrap()).unwrap_or(0) + 1;
        let mut message = edit("s", seq, ops);
        message["level"] = json!(self.disk.level());
        self.say(peer, message);
        self.settle();
        self.wait(ms(50));
    }
}

#[test]
fn the_verdict_follows_the_level_as_it_is_edited() {
    let mut rig = Rig::new();
    let peer = rig.join(Role::Editor);
    rig.make(peer, false);
    rig.draft(peer, walk());
    assert!(rig.prove().gold);

    rig.draft(peer, json!([set("name", json!("Lane")), set("max_runes", json!(9))]));
    rig.wait(ms(500));
    assert!(rig.proof.is_none(), "words need no new proof");
    rig.draft(peer, json!([set("limit", json!(5))]));
    let slow = rig.prove();
    assert_eq!((slow.verdict, slow.gold), (Verdict::Certain, false));
    rig.draft(peer, json!([wisp(json!([[4, 3], [2, 2]]))]));
    assert_eq!(rig.prove().verdict, Verdict::Risky);
    // The exit is cut off, and comes back.
    rig.draft(peer, json!([set("size", json!([7, 7]))]));
    assert_eq!(rig.prove().verdict, Verdict::Hopeless);
    rig.draft(peer, json!([set("size", json!([11, 3])), set("size", json!([11, 7]))]));
    assert_eq!(rig.prove().verdict, Verdict::Risky);

    rig.draft(peer, json!([{ "op": "place", "id": "piece-0", "piece": null }]));
    rig.say(peer, json!({ "type": "play" }));
    rig.wait(ms(500));
    assert!(rig.proof.is_none() && rig.look().verdict.is_none(), "no wisp, no verdict");
}

#[test]
fn an_edit_to_the_level_starts_the_run_again() {
    let mut rig = Rig::new();
    let peer = rig.join(Role::Editor);
    rig.make(peer, false);
    rig.say(peer, json!({ "type": "step" }));
    rig.draft(peer, json!([set("goal", json!("Go."))]));
    assert_eq!(rig.look().view.step, 1);
    rig.draft(peer, json!([{ "op": "paint", "at": [1, 1], "tile": { "kind": "wall" } }]));
    assert_eq!(rig.look().view.step, 0);
}

#[test]
fn a_remix_has_the_level_and_the_design_and_outlives_a_crash() {
    let mut rig = Rig::new();
    let peer = rig.join(Role::Editor);
    rig.draft(peer, walk());
    let before = rig.prove();
    rig.make(peer, true);
    assert_eq!(rig.prove().summary, before.summary);

    rig.crash(World::base());
    let Snapshot { level, made, overlay, .. } = rig.look();
    assert_eq!((&*level, &made[&level]), ("own-1", &World::base().level(LEVEL).unwrap().name));
    assert_eq!(overlay.plan.chapter, None);
}

#[test]
fn only_a_rooms_own_level_takes_pieces_and_properties() {
    let mut rig = Rig::new();
    let peer = rig.join(Role::Editor);
    let refusal = |rig: &mut Rig, op: Value| {
        rig.draft(peer, json!([op]));
        rig.refusals(peer).concat()
    };
    assert!(refusal(&mut rig, set("limit", json!(999))).contains("it has a file"));
    rig.say(peer, json!({ "type": "visit", "level": "gallery-1" }));
    assert_eq!(rig.refusals(peer), ["this room has no level `gallery-1`"]);

    rig.make(peer, false);
    assert_eq!(refusal(&mut rig, set("limit", json!(0))), "the limit is from 1 to 12000");
    assert!(refusal(&mut rig, wisp(json!([]))).contains("at least one cell"));
    assert!(refusal(&mut rig, set("name", json!("a\u{1b}b"))).contains("no control characters"));
    assert!(refusal(&mut rig, json!({ "op": "remove-actor", "id": "wisp-1" })).contains("`place`"));
    rig.room.limits.map_side = 20;
    assert!(refusal(&mut rig, set("size", json!([21, 3]))).contains("at most 20 columns"));

    let stage = Stage::new(World::base(), &"gallery-1".parse().unwrap()).unwrap();
    let (overlay, access) =
        (Overlay::first_draft(World::base().catalogue()), rig.disk.access.clone());
    rig.disk = Document::starting_with(&Default::default(), overlay, "G".into(), &stage, access);
    rig.crash(World::base());
    let peer = rig.join(Role::Editor);
    rig.draft(peer, json!([{ "op": "clear-overlay" }]));
    assert!(rig.refusals(peer).concat().contains("it is from the gallery"));
    rig.draft(peer, walk());
    assert!(rig.prove().gold);
}

#[test]
fn a_room_makes_only_so_many_levels() {
    let mut rig = Rig::new();
    let peer = rig.join(Role::Editor);
    (0..=MAX_MADE_LEVELS).for_each(|_| rig.make(peer, false));
    assert_eq!(rig.refusals(peer), ["a room makes at most 32 levels"]);
    assert_eq!(rig.look().made.len(), MAX_MADE_LEVELS);
}
