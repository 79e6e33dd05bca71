use super::*;
use crate::room::ledger::{GROUP, MAX_BACKLOG, RETRY};

#[test]
fn an_edit_is_saved_at_once_and_shown_to_nobody_until_it_is_durable() {
    let mut rig = Rig::new();
    let (ash, fern) = (rig.join(Role::Host), rig.join(Role::Spectator));
    rig.say(ash, edit("s", 1, walk()));
    assert!(rig.saving.is_some());
    rig.wait(ms(500));
    assert_eq!((rig.take(ash), rig.take(fern)), (vec![], vec![]));
    assert!(rig.look().design.runes.is_empty());
    rig.take(ash);
    rig.take(fern);

    rig.sync();
    assert_eq!(rig.kinds(ash)[..2], ["edits", "frame"]);
    assert_eq!(rig.kinds(fern)[..2], ["edits", "frame"]);
    assert_eq!(rig.look().design.runes.len(), 2);
}

#[test]
fn a_stream_of_edits_is_saved_in_groups_and_makes_few_frames() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    for seq in 1..=1_000 {
        rig.say(ash, edit("s", seq, json!([add(&format!("r{}", seq % 9), "spark")])));
        rig.wait(ms(1));
        rig.sync();
    }
    assert_eq!(rig.saves, 100 + 1);
    assert_eq!(rig.disk.revision(), 1_000);
    assert!((20..=21).contains(&rig.frames(ash).len()));
}

#[test]
fn a_resent_edit_is_applied_once_and_not_confirmed_before_the_original() {
    let mut rig = Rig::new();
    let (tab, other_tab) = (rig.join(Role::Editor), rig.join(Role::Editor));
    rig.say(tab, edit("s", 1, walk()));
    rig.say(other_tab, edit("s", 1, walk()));
    assert_eq!(rig.take(other_tab), []);
    rig.sync();
    assert_eq!(rig.kinds(other_tab)[..2], ["edits", "duplicate"]);

    rig.crash(World::base());
    let back = rig.enter(Role::Editor, &["s", "unknown"]);
    let ServerMessage::Snapshot(snapshot) = &rig.take(back)[1] else { panic!() };
    assert_eq!(json!(snapshot.applied), json!({ "s": 1 }));
    rig.say(back, edit("s", 1, walk()));
    assert_eq!(rig.kinds(back), ["duplicate"]);
    assert_eq!((rig.saves, rig.disk.revision()), (1, 1));
}

#[test]
fn a_rejected_edit_stays_rejected_when_it_would_fit_later() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    let mut early = edit("s", 1, walk());
    early["level"] = json!("crossing");
    rig.say(ash, early.clone());
    rig.sync();
    let [ServerMessage::Rejected { reason, .. }] = &rig.take(ash)[..] else { panic!() };
    assert_eq!(reason, "this room has never been to the level `crossing`");

    rig.say(ash, json!({ "type": "visit", "level": "crossing" }));
    rig.say(ash, early);
    rig.wait(GROUP);
    rig.sync();
    assert_eq!(rig.kinds(ash), ["snapshot", "duplicate"]);
    assert_eq!(rig.disk.revision(), 0);
}

#[test]
fn a_failing_disk_acknowledges_nothing_and_loses_nothing() {
    let mut rig = Rig::new();
    let (ash, fern) = (rig.join(Role::Editor), rig.join(Role::Spectator));
    rig.say(ash, edit("s", 1, json!([add("a", "spark")])));
    rig.say(ash, json!({ "type": "speed", "speed": 9 }));
    rig.fail();
    rig.say(ash, edit("s", 2, json!([add("b", "spark")])));
    rig.wait(RETRY);
    rig.fail();
    assert_eq!(rig.kinds(ash), ["saving", "run"]);
    assert_eq!(rig.kinds(fern), ["run"]);
    let late = rig.enter(Role::Editor, &[]);
    let ServerMessage::Snapshot(snapshot) = &rig.take(late)[1] else { panic!() };
    assert_eq!(snapshot.trouble.as_deref(), Some("the disk is full"));
    assert_eq!(rig.look().trouble, None);

    rig.wait(RETRY);
    rig.take(ash);
    rig.sync();
    let mail = rig.take(ash);
    assert_eq!(mail[0], ServerMessage::Saving { trouble: None });
    assert!(
        matches!(&mail[1], ServerMessage::Edits { revision: 2, edits, .. } if edits.len() == 2)
    );
}

#[test]
fn edits_do_not_pile_up_behind_a_stuck_disk() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    let Ok(ClientMessage::Edit(mut large)) = serde_json::from_value(edit("s", 0, json!([]))) else {
        panic!()
    };
    large.ops = vec![crate::model::Op::ClearOverlay; MAX_BACKLOG / 2];
    for seq in 1..=3 {
        assert_eq!(rig.closed, []);
        large.id.seq = seq;
        rig.handle(Event::Message(ash, ClientMessage::Edit(large.clone())));
    }
    assert_eq!(rig.closed, [(ash, CloseCode::Busy)]);
}

#[test]
fn each_level_keeps_its_own_design() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "visit", "level": "crossing" }));
    // Made before its author heard of the visit.
    rig.say(ash, edit("s", 1, walk()));
    for (level, runes, next) in [("crossing", 0, LEVEL), (LEVEL, 2, "nowhere")] {
        for _ in 0..2 {
            rig.wait(GROUP);
            rig.sync();
        }
        let seen = rig.look();
        assert_eq!((&*seen.level, seen.design.runes.len()), (level, runes));
        rig.take(ash);
        rig.say(ash, json!({ "type": "visit", "level": next }));
    }
    let reason = "this world has no level `nowhere`".into();
    assert_eq!(rig.take(ash), [ServerMessage::Refused { reason }]);
}

#[test]
fn a_spectator_changes_nothing_and_never_sees_the_edit_token() {
    let mut rig = Rig::new();
    let fern = rig.enter(Role::Spectator, &[]);
    let token = json!(rig.disk.access.edit).to_string();
    assert!(!json!(rig.take(fern)).to_string().contains(&token));
    let before = rig.look();
    rig.say(fern, edit("s", 1, walk()));
    assert_eq!(rig.kinds(fern), ["rejected"]);
    for kind in ["visit", "play", "pause", "step", "restart", "speed"] {
        rig.say(fern, json!({ "type": kind, "level": "crossing", "speed": 9 }));
        assert_eq!(rig.kinds(fern), ["refused"], "{kind}");
    }
    rig.wait(ms(1_000));
    assert_eq!((rig.look(), &rig.saving), (before, &None));
}

#[test]
fn names_are_tidied_and_arrivals_are_announced_together() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Host);
    for (given, shown) in [(" \u{1b}[2J<b>\u{202e}\n", "[2J<b>"), ("\t", "Guest")] {
        rig.say(ash, json!({ "type": "rename", "name": given }));
        assert_eq!(rig.look().people.editors[0].name, shown);
    }
    rig.take(ash);
    for _ in 0..100 {
        rig.enter(Role::Spectator, &[]);
    }
    rig.wait(ms(200));
    let [ServerMessage::People(people)] = &rig.take(ash)[..] else { panic!() };
    assert_eq!(people.spectators, 100);
}
