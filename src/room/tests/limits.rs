use super::*;
use crate::{
    model::{self, Name, Point, Rune},
    room::objections::MAX_ROOM_BYTES,
};

#[test]
fn a_design_over_a_lowered_limit_opens_and_shrinks_but_does_not_grow() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, json!(["a", "b", "c", "d"].map(|id| add(id, "spark")))));
    rig.settle();
    rig.room.limits.runes = 2;
    rig.crash(World::base());
    let ash = rig.join(Role::Editor);
    let remove = |id| json!({ "op": "remove-rune", "id": id });
    let tries = [
        (json!([add("e", "spark")]), false),
        (json!([add("e", "spark"), remove("a")]), true),
        (json!([remove("b"), remove("c"), remove("d")]), true),
        (json!([add("f", "spark"), add("f", "spark")]), true),
        (json!([add("g", "spark")]), false),
    ];
    for (seq, (ops, fits)) in (2..).zip(tries) {
        rig.say(ash, edit("s", seq, ops));
        rig.settle();
        let expected: &[&str] = if fits { &[] } else { &["that would make more than 2 runes"] };
        assert_eq!(rig.refusals(ash), expected, "edit {seq}");
    }
}

#[test]
fn a_full_room_turns_people_away_but_keeps_one_seat_for_its_host() {
    let mut rig = Rig::new();
    (rig.room.limits.editors, rig.room.limits.spectators) = (1, 1);
    for role in [Role::Editor, Role::Spectator, Role::Host] {
        rig.join(role);
        let refusal = rig.room.join(&rig.hello(role, &[]), None, rig.now).unwrap_err();
        assert!(refusal.code == CloseCode::Busy && refusal.reason().ends_with("which is 1"));
    }
}

#[test]
fn all_levels_together_are_bounded_in_bytes() {
    let long = |index: usize| format!("{index:0>64}").parse::<Name>().unwrap();
    let settings = (0..16).map(|index| (long(index), model::Value::Name(long(0)))).collect();
    let rune = Rune::new(long(0), Point(0, 0), settings);
    let count = MAX_ROOM_BYTES * 3 / 5 / size::bytes_of(&rune);
    let heavy = |seq: u32, level: &str| {
        let Ok(ClientMessage::Edit(mut heavy)) = serde_json::from_value(edit("s", seq, json!([])))
        else {
            panic!()
        };
        let ids = (0..count).map(|index| format!("r{index}").parse().unwrap());
        heavy.ops = ids.map(|id| model::Op::AddRune { id, rune: rune.clone() }).collect();
        model::Edit { level: level.parse().unwrap(), ..heavy }
    };
    let mut rig = Rig::new();
    let stage = Stage::new(World::base(), &"crossing".parse().unwrap()).unwrap();
    let way = rig.room.ledger.head().way_to(&stage);
    rig.room.ledger.visit(stage, way);
    assert_eq!(rig.room.objection_to(&heavy(1, LEVEL)), None);
    rig.room.ledger.edit(PeerId(1), heavy(1, LEVEL), None);
    let objection = rig.room.objection_to(&heavy(2, "crossing"));
    assert_eq!(objection.unwrap(), "a room holds at most 32 MiB, on all its levels together");
    assert_eq!(rig.room.objection_to(&heavy(2, LEVEL)), None, "it adds nothing new");
}

#[test]
fn nothing_is_put_past_the_side_of_a_map_but_it_can_be_wiped_from_there() {
    let mut rig = Rig::new();
    rig.room.limits.map_side = 8;
    let world = World::base();
    let (sandbox, _) = world.levels().find(|(_, level)| level.sandbox).unwrap();
    assert!(rig.room.stage_of(sandbox).err().unwrap().contains("at most 8 cells a side"));
    let wall = json!({ "kind": "wall" });
    let objections = [(7, &wall), (8, &wall), (8, &Value::Null)].map(|(row, tile)| {
        let mut paint = edit("s", 1, json!([{ "op": "paint", "at": [0, row], "tile": tile }]));
        paint["level"] = json!(sandbox);
        rig.room.objection_to(&serde_json::from_value(paint).unwrap())
    });
    assert_eq!(objections, [None, Some("a map has at most 8 columns and rows".into()), None]);
}
