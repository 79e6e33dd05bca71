//! Starter designs, the overlay's limits, and inspectors.

use super::*;
use crate::room::watches::MAX_WATCHED;

const FILE: &str = "world/levels/first-light.toml";
const BEETLE: &str = r#"return require("../api").creature({
    name = "Beetle", help = "Counts.", sprite = "wisp.svg", tags = { "monster" },
    settings = { { id = "by", min = 1, max = 9, default = 1, help = "Its stride." } },
    memory = { count = { max = 99 }, trail = { max = 9, capacity = 2 } },
    act = function(self)
        self.memory.count:add(self.settings.by)
        self.memory.trail:push(7)
    end,
})"#;

fn pen(runes: &str) -> String {
    format!(
        "name = 'Pen'\nsandbox = true\nmap = '@ . . .'\n\
         place = [{{ kind = 'beetle', at = [3, 0], by = 3 }}]\n\
         [mechanics]\ntide = {{ low = 9 }}\n[runes]\n{runes}"
    )
}

fn world(file: &str, runes: &str) -> Arc<World> {
    World::base().with(&[("world/rules/creatures/beetle.luau", BEETLE), (file, &pen(runes))])
}

fn runes(rig: &mut Rig) -> Vec<String> {
    rig.look().design.runes.keys().map(ToString::to_string).collect()
}

fn inspections(rig: &mut Rig, peer: PeerId) -> Vec<Value> {
    let mail = rig.take(peer).into_iter().map(|message| json!(message));
    mail.filter(|message| message["type"] == "inspection").collect()
}

#[test]
fn a_starter_design_is_copied_at_the_first_visit_and_never_again() {
    let with = |runes| world("world/levels/pen.toml", runes);
    let mut rig = Rig::on(with("a = { kind = 'spark' }\nb = { kind = 'spark' }"));
    let host = rig.join(Role::Host);
    let mut removal = edit("s", 1, json!([{ "op": "remove-rune", "id": "a" }]));
    removal["level"] = json!("pen");
    let visit = |level| json!({ "type": "visit", "level": level });
    for message in [visit("pen"), removal, visit(LEVEL), visit("pen")] {
        rig.say(host, message);
        rig.wait(ms(100));
        rig.sync();
        rig.handle(Event::Edition(edition(with("c = { kind = 'spark' }"))));
    }
    assert_eq!(runes(&mut rig), ["b"]);
    rig.crash(with("d = { kind = 'spark' }"));
    assert_eq!(runes(&mut rig), ["b"]);
}

#[test]
fn a_room_whose_level_is_gone_keeps_the_starter_of_the_level_that_it_moves_to() {
    let with = |runes| {
        let first = format!("order = -9\n{}", pen(runes));
        world(FILE, "").with(&[(FILE, ""), ("world/levels/pen.toml", &first)])
    };
    let mut rig = Rig::new();
    rig.crash(with("a = { kind = 'spark' }"));
    rig.join(Role::Host);
    rig.sync();
    rig.crash(with("b = { kind = 'spark' }"));
    assert_eq!(runes(&mut rig), ["a"]);
}

#[test]
fn only_a_sandbox_takes_paint_and_drops() {
    let actor = json!({ "kind": "shade", "at": [1, 0], "facing": "east" });
    for op in [
        json!({ "op": "paint", "at": [1, 0], "tile": { "kind": "wall" } }),
        json!({ "op": "drop-actor", "id": "x", "actor": actor }),
        json!({ "op": "remove-actor", "id": "wisp-1" }),
    ] {
        for (world, answer) in [(World::base(), "rejected"), (world(FILE, ""), "edits")] {
            let mut rig = Rig::on(world);
            let host = rig.join(Role::Host);
            rig.say(host, edit("s", 1, json!([add("a", "spark"), op])));
            rig.sync();
            let first = json!(rig.take(host)[0]);
            assert_eq!(first["type"], answer);
            assert!(answer == "edits" || first["reason"].as_str().unwrap().contains("a puzzle"));
            assert_eq!(runes(&mut rig).len(), usize::from(answer == "edits"));
        }
    }
}

#[test]
fn an_inspector_alone_is_told_of_state_and_only_when_it_changes() {
    let mut rig = Rig::on(world(FILE, ""));
    let (host, guest) = (rig.join(Role::Host), rig.join(Role::Spectator));
    let id = rig.look().view.actors.into_iter().find(|it| it.wisp.is_none()).unwrap().placement;
    let step = |rig: &mut Rig| {
        rig.say(host, json!({ "type": "step" }));
        rig.wait(ms(100));
    };
    rig.say(guest, json!({ "type": "inspect", "target": { "type": "placed", "id": id } }));
    step(&mut rig);
    let [before, after] = &inspections(&mut rig, guest)[..] else { panic!() };
    assert_eq!(before["actor"]["state"]["memory"], json!({ "count": 0, "trail": [] }));
    assert_eq!(after["actor"]["state"]["memory"], json!({ "count": 3, "trail": [7] }));
    assert_eq!(after["actor"]["state"]["settings"], json!({ "by": 3 }));
    assert!(after["actor"]["state"]["tags"].as_array().unwrap().contains(&json!("monster")));
    assert_eq!(after["cell"]["at"], json!([3, 0]));
    let tide = after["mechanics"].as_array().unwrap().iter().find(|it| it["kind"] == "tide");
    assert_eq!(tide.unwrap()["memory"], json!({ "age": 1 }));
    assert!(inspections(&mut rig, host).is_empty());

    rig.say(host, edit("s", 1, json!([add("a", "spark")])));
    rig.sync();
    rig.wait(ms(100));
    assert!(inspections(&mut rig, guest).is_empty());
    rig.handle(Event::CaughtUp(guest));
    assert_eq!(inspections(&mut rig, guest), std::slice::from_ref(after));

    rig.say(guest, json!({ "type": "inspect", "target": null }));
    step(&mut rig);
    assert!(inspections(&mut rig, guest).is_empty());
}

#[test]
fn an_actor_that_leaves_is_not_taken_for_the_next_with_its_number() {
    let mut rig = Rig::on(world(FILE, ""));
    let host = rig.join(Role::Host);
    rig.say(host, json!({ "type": "inspect", "target": { "type": "actor", "id": 1 } }));
    rig.say(host, json!({ "type": "restart" }));
    rig.say(host, json!({ "type": "play" }));
    rig.wait(ms(1_000));
    let found: Vec<_> =
        inspections(&mut rig, host).iter().map(|it| it["actor"].is_null()).collect();
    assert_eq!(found, [false, true]);
}

#[test]
fn targets_are_bounded_and_may_lie_off_the_map() {
    let mut rig = Rig::new();
    let mut inspect = |column: usize| {
        let peer = rig.enter(Role::Spectator, &[]);
        let target = json!({ "type": "cell", "at": [column, 9_999] });
        rig.say(peer, json!({ "type": "inspect", "target": target }));
        (peer, json!(rig.take(peer).last()))
    };
    let answers: Vec<_> = (0..=MAX_WATCHED).map(&mut inspect).collect();
    let (first, answer) = &answers[0];
    assert_eq!((&answer["type"], &answer["cell"]), (&json!("inspection"), &Value::Null));
    let (last, answer) = &answers[MAX_WATCHED];
    assert_eq!(answer["type"], "refused");
    rig.leave(*first);
    rig.say(*last, json!({ "type": "inspect", "target": { "type": "placed", "id": "wisp-1" } }));
    assert_eq!(inspections(&mut rig, *last)[0]["actor"]["shown"]["wisp"], 1);
}

#[test]
fn a_showcase_has_no_deadline_while_nobody_watches() {
    let mut rig = Rig::new();
    rig.room = Room::showcase(edition(world(FILE, "")), opening(1, rig.now)).unwrap();
    rig.disk = rig.room.document().clone();
    assert_eq!(rig.room.deadline(), None);
    let guest = rig.join(Role::Spectator);
    rig.wait(ms(1_000));
    let seen = rig.steps(guest).last().unwrap().step;
    rig.leave(guest);
    rig.handle(Event::Edition(edition(world(FILE, "a = { kind = 'spark' }"))));
    assert_eq!(rig.room.deadline(), None);
    rig.wait(ms(60_000));
    let later = rig.look();
    assert_eq!((later.view.step, later.run.playing, later.view.ports.len()), (seen, true, 1));
    assert_eq!((seen >= 4, rig.saving), (true, None));
}

#[test]
fn two_who_ask_for_a_wisp_at_once_get_one_each() {
    let mut rig = Rig::on(world(FILE, ""));
    for claim in ["ash", "elm"] {
        let peer = rig.enter(Role::Editor, &[]);
        let op = json!({
            "op": "add-wisp", "claim": claim, "numbers": [32, 31], "cells": [[1, 0], [2, 0]],
            "facing": "east",
        });
        rig.say(peer, edit(claim, 1, json!([op])));
    }
    for _ in 0..2 {
        rig.sync();
        rig.wait(ms(100));
    }
    let Snapshot { view, overlay, .. } = rig.look();
    let wisps: Vec<_> = view.actors.iter().filter_map(|it| Some((it.wisp?, it.at.0))).collect();
    assert_eq!(wisps, [(1, 0), (31, 2), (32, 1)]);
    assert_eq!(json!(overlay)["actors"]["wisp-31"]["claim"], "elm");
}
