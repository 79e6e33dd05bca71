use super::*;
use crate::room::{shelf::MAX_NAMED, tabs::MAX_DESIGNS};

fn ask(kind: &str, design: &str, name: &str) -> Value {
    json!({ "type": format!("{kind}-design"), "level": LEVEL, "design": design, "name": name })
}

fn with(mut message: Value, field: &str, value: Value) -> Value {
    message[field] = value;
    message
}

/// The tabs' names, the open design and its runes, as a newcomer sees them once all is saved.
fn seen(rig: &mut Rig) -> Value {
    rig.settle();
    let Snapshot { tabs, design_id, design, .. } = rig.look();
    let names: Vec<_> = tabs.iter().map(|tab| &tab.name).collect();
    json!([names, design_id, design.runes.keys().collect::<Vec<_>>()])
}

#[test]
fn designs_are_made_copied_named_and_opened_and_outlast_a_crash() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, ask("new", "b", " Bare\n"));
    assert_eq!(rig.look().design_id.to_string(), "main", "nothing shows before it is saved");
    assert_eq!(seen(&mut rig), json!([["Design 1", "Bare"], "b", []]));
    rig.say(ash, with(ask("new", "c", "Copy"), "copy", json!("main")));
    rig.say(ash, with(edit("s", 2, json!([add("x", "not")])), "design", json!("c")));
    rig.say(ash, ask("rename", "main", "First"));
    let names = json!(["First", "Bare", "Copy"]);
    assert_eq!(seen(&mut rig), json!([names, "c", ["go", "on", "x"]]));
    rig.say(ash, ask("open", "main", ""));
    rig.settle();
    rig.crash(World::base());
    assert_eq!(seen(&mut rig), json!([names, "main", ["go", "on"]]));
}

#[test]
fn only_the_open_design_runs_and_a_late_edit_lands_in_its_own() {
    let mut rig = Rig::new();
    let [ash, birch] = [Role::Editor; 2].map(|role| rig.join(role));
    rig.say(ash, ask("new", "b", "B"));
    rig.say(ash, json!({ "type": "step" }));
    rig.settle();
    rig.wait(ms(100));
    rig.say(birch, edit("s", 1, walk()));
    assert_eq!(seen(&mut rig), json!([["Design 1", "B"], "b", []]));
    rig.wait(ms(100));
    assert!(!rig.look().run.changed);

    rig.say(ash, ask("open", "main", ""));
    rig.say(ash, json!({ "type": "play" }));
    rig.settle();
    rig.wait(ms(10_000));
    assert!(json!(rig.look().view).to_string().contains("\"won\""));
}

#[test]
fn a_deleted_design_is_kept_turns_late_edits_away_and_comes_back() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, ask("new", "b", "B"));
    rig.say(ash, ask("open", "main", ""));
    rig.settle();
    rig.say(ash, ask("delete", "main", ""));
    assert!(matches!(rig.saving.as_deref(), Some([Change::Keep(_), ..])));
    rig.say(ash, edit("s", 2, json!([add("late", "not")])));
    assert_eq!(seen(&mut rig), json!([["B"], "b", []]));
    assert!(rig.refusals(ash)[0].contains("its design has been deleted"));
    let kept = rig.disk.shelf().list().remove(0);
    assert_eq!(kept.name.as_deref(), Some("Deleted: Design 1"));

    let mut fork = rig.disk.fork(rig.disk.access.clone());
    fork.start_from((*rig.bodies[&kept.id]).clone());
    assert_eq!((fork.work().tabs().len(), fork.work().design().runes.len()), (2, 2));
    rig.say(ash, json!({ "type": "restore", "checkpoint": kept.id, "stream": "back" }));
    assert_eq!(seen(&mut rig), json!([["B", "Design 1"], "main", ["go", "on"]]));
}

#[test]
fn a_deleted_design_is_kept_even_when_no_more_checkpoints_can_be_named() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    for _ in 0..MAX_NAMED {
        rig.say(ash, json!({ "type": "checkpoint", "name": "Again" }));
    }
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, ask("new", "b", "B"));
    rig.say(ash, ask("delete", "main", ""));
    rig.settle();
    assert_eq!(rig.disk.shelf().list()[0].runes, 2);
}

#[test]
fn a_checkpoint_is_restored_to_its_own_design() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "checkpoint", "name": "Bare" }));
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, with(ask("new", "b", "B"), "copy", json!("main")));
    rig.settle();
    rig.say(ash, json!({ "type": "restore", "checkpoint": 1, "stream": "back" }));
    assert_eq!(seen(&mut rig), json!([["Design 1", "B"], "main", []]));
    rig.say(ash, ask("open", "b", ""));
    assert_eq!(seen(&mut rig), json!([["Design 1", "B"], "b", ["go", "on"]]));
}

#[test]
fn paint_lands_though_its_design_is_gone() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    let there = |message| with(message, "level", json!("meadow"));
    rig.say(ash, json!({ "type": "visit", "level": "meadow" }));
    rig.say(ash, there(ask("new", "b", "B")));
    rig.say(ash, there(ask("delete", "main", "")));
    let paint = json!([{ "op": "paint", "at": [1, 1], "tile": { "kind": "pit" } }]);
    rig.say(ash, there(edit("s", 1, paint)));
    rig.settle();
    assert_eq!((rig.refusals(ash).len(), rig.look().overlay.tiles.len()), (0, 1));
}

#[test]
fn what_does_not_fit_is_refused_with_its_reason() {
    let mut rig = Rig::new();
    rig.room.limits.runes = 1;
    let ash = rig.join(Role::Editor);
    let mut refusal = |message| {
        rig.say(ash, message);
        rig.settle();
        rig.refusals(ash).concat()
    };
    let holding =
        |runes| with(ask("new", "b", "B"), "content", json!({ "runes": runes, "threads": [] }));
    let rune = |x| json!({ "kind": "not", "at": [x, 0] });
    for (message, reason) in [
        (ask("delete", "main", ""), "at least one design"),
        (ask("new", "main", "Again"), "already"),
        (ask("new", "b", " \u{1b} "), "needs a name"),
        (ask("open", "b", ""), "has been deleted"),
        (with(ask("new", "b", "B"), "copy", json!("c")), "has been deleted"),
        (with(ask("rename", "main", "B"), "level", json!("crossing")), "another level"),
        (holding(json!({ "a": rune(0), "b": rune(0) })), "more than 1 runes"),
        (holding(json!({ "a": rune(i32::MAX) })), "must lie within"),
    ] {
        let given = refusal(message);
        assert!(given.contains(reason), "{given} for {reason}");
    }
    for index in 1..MAX_DESIGNS {
        assert_eq!(refusal(ask("new", &format!("d{index}"), "Twin")), "");
    }
    assert!(refusal(ask("new", "b", "B")).contains("at most 16 designs"));
}
