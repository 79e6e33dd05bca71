use super::*;
use crate::{
    protocol::{Checkpoint, Seen},
    room::{
        history::INTERVAL,
        shelf::{MAX_AUTOMATIC, MAX_BYTES, MAX_NAMED},
    },
};

fn add_all(count: usize) -> Value {
    (0..count).map(|index| add(&format!("r{index}"), "spark")).collect()
}

fn remove_all(count: usize) -> Value {
    (0..count).map(|index| json!({ "op": "remove-rune", "id": format!("r{index}") })).collect()
}

fn checkpoints(rig: &mut Rig) -> Vec<Checkpoint> {
    rig.settle();
    let list = rig.disk.shelf().list();
    assert!(list.iter().rev().map(|it| &it.id).eq(rig.bodies.keys()), "a body is lost or left");
    list
}

fn sizes(rig: &mut Rig) -> Vec<u32> {
    checkpoints(rig).iter().map(|checkpoint| checkpoint.runes).collect()
}

#[test]
fn changes_are_kept_after_a_while_and_when_the_last_editor_leaves_but_never_twice() {
    let mut rig = Rig::new();
    let [ash, birch, _] = [Role::Host, Role::Editor, Role::Spectator].map(|role| rig.join(role));
    rig.say(ash, edit("s", 1, add_all(1)));
    rig.wait(INTERVAL - ms(1_000));
    assert_eq!(sizes(&mut rig), [0; 0]);
    rig.wait(ms(1_000));
    assert_eq!(sizes(&mut rig), [1]);
    rig.say(ash, edit("s", 2, add_all(1)));
    rig.wait(INTERVAL);
    rig.say(ash, edit("s", 3, add_all(2)));
    rig.leave(ash);
    assert_eq!(sizes(&mut rig), [1]);
    rig.leave(birch);
    assert_eq!(sizes(&mut rig), [2, 1]);
}

#[test]
fn what_a_large_removal_takes_is_kept_in_the_same_save() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, add_all(30)));
    rig.say(ash, edit("s", 2, remove_all(2)));
    assert_eq!(sizes(&mut rig), [0; 0]);
    rig.say(ash, edit("s", 3, remove_all(12)));
    assert!(matches!(rig.saving.as_deref(), Some([Change::Keep(_), Change::Edit(_)])));
    assert_eq!(sizes(&mut rig), [28]);
}

#[test]
fn old_checkpoints_thin_out_and_a_burst_pushes_out_neither_them_nor_the_named() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "checkpoint", "name": "Start" }));
    for seq in 1..=120 {
        rig.say(ash, edit("s", seq, json!([add(&format!("x{seq}"), "spark")])));
        rig.wait(INTERVAL);
        rig.settle();
    }
    let times: Vec<_> = checkpoints(&mut rig).iter().map(|it| it.time).collect();
    assert_eq!(times.len(), MAX_AUTOMATIC + 1);
    assert!(4 * (times[0] - times[8]) < times[30] - times[38], "{times:?}");

    for seq in (1..=100).map(|round| 2 * round) {
        let mut ops = add_all(10);
        ops[0]["rune"]["at"][0] = json!(seq);
        rig.say(ash, edit("vandal", seq, ops));
        rig.say(ash, edit("vandal", seq + 1, remove_all(10)));
    }
    let list = checkpoints(&mut rig);
    assert!(list.iter().filter(|it| it.runes <= 120).count() > MAX_AUTOMATIC - 5);
    assert_eq!(list[MAX_AUTOMATIC].name.as_deref(), Some("Start"));
}

#[test]
fn named_checkpoints_are_bounded_in_number_and_in_bytes() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Host);
    let name = json!({ "type": "checkpoint", "name": "Again" });
    (0..=MAX_NAMED).for_each(|_| rig.say(ash, name.clone()));
    assert_eq!(
        rig.refusals(ash),
        ["a room keeps at most 100 named checkpoints; its host can forget some"]
    );
    rig.say(ash, json!({ "type": "forget-checkpoint", "checkpoint": 5 }));
    rig.say(ash, name);
    let list = checkpoints(&mut rig);
    assert_eq!((list.len(), list[0].id, rig.refusals(ash)), (MAX_NAMED, CheckpointId(101), vec![]));

    let mut shelf = shelf::Shelf::default();
    let mut label = shelf.label(&rig.bodies[&list[0].id], Some("Large".into()), None, 0);
    label.bytes = MAX_BYTES / 2 + 1;
    assert_eq!(shelf.objection_to_naming(&label), None);
    shelf.add(label.clone());
    assert!(shelf.objection_to_naming(&label).unwrap().contains("64 MiB"));
}

#[test]
fn a_restore_asked_for_twice_lands_once_over_what_came_while_it_was_read() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, json!({ "type": "checkpoint", "name": "Walks" }));
    rig.settle();
    let restore = json!({ "type": "restore", "checkpoint": 1, "stream": "back" });
    rig.say(ash, restore.clone());
    rig.say(ash, restore);
    rig.say(ash, edit("s", 2, add_all(3)));
    rig.take(ash);
    assert_eq!(sizes(&mut rig), [5, 2]);
    assert_eq!(*rig.disk.work().design(), rig.bodies[&CheckpointId(1)].design);
    assert_eq!(rig.disk.revision(), 3);
    assert!(rig.kinds(ash).contains(&"duplicate".into()));
}

#[test]
fn one_client_cannot_ask_for_large_answers_without_end() {
    let mut rig = Rig::new();
    let (ash, birch) = (rig.join(Role::Editor), rig.join(Role::Editor));
    rig.say(ash, json!({ "type": "checkpoint", "name": "Start" }));
    rig.settle();
    let preview = json!({ "type": "preview", "checkpoint": 1 });
    (0..1_000).for_each(|_| rig.say(ash, preview.clone()));
    assert!((200..300).contains(&rig.readings.len()));
    rig.take(ash);
    for kind in ["history", "visit", "checkpoint", "restore"] {
        let asked = json!({ "type": kind, "level": "crossing", "name": "n", "checkpoint": 1, "stream": "s" });
        rig.say(ash, asked);
        assert_eq!(rig.refusals(ash), ["that is too much to ask at once; try again in 1 s"]);
    }
    rig.say(birch, preview.clone());
    rig.wait(ms(1_000));
    rig.say(ash, preview);
    assert!(rig.refusals(ash).is_empty() && rig.refusals(birch).is_empty());
}

#[test]
fn a_room_that_lost_edits_says_so_even_when_it_has_counted_past_them() {
    let mut rig = Rig::new();
    let edit_once = |rig: &mut Rig, seq| {
        let ash = rig.join(Role::Editor);
        rig.say(ash, edit("s", seq, json!([])));
        rig.settle();
        let Snapshot { era, revision, .. } = rig.look();
        Seen { era, revision }
    };
    let Snapshot { era, revision, .. } = rig.look();
    let (fresh, kept) = (Seen { era, revision }, edit_once(&mut rig, 1));
    let backup = rig.disk.clone();
    let lost = edit_once(&mut rig, 2);
    rig.crash(World::base());
    let lost_era = edit_once(&mut rig, 3);
    let rewound = |rig: &mut Rig| {
        [&fresh, &kept, &lost, &lost_era].map(|seen| {
            let hello = Hello { seen: Some(seen.clone()), ..rig.hello(Role::Spectator, &[]) };
            let (peer, _) = rig.room.join(&hello, None, rig.now).unwrap();
            rig.deliver();
            json!(rig.take(peer)[0])["rewound"] == true
        })
    };
    assert_eq!(rewound(&mut rig), [false; 4]);

    rig.disk = backup;
    rig.crash(World::base());
    assert_eq!(rewound(&mut rig), [false, false, true, true]);
    (4..8).for_each(|seq| _ = edit_once(&mut rig, seq));
    assert_eq!(rewound(&mut rig), [false, false, true, true]);
}
