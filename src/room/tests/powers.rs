use super::*;
use crate::room::ledger::RETRY;

#[test]
fn nobody_is_told_of_a_hosts_change_until_it_is_durable_and_the_removed_can_do_no_more() {
    let mut rig = Rig::new();
    let hello = rig.hello(Role::Editor, &[]);
    let (vandal, _) = rig.room.join(&hello, None, rig.now).unwrap();
    let (ash, fern) = (rig.join(Role::Host), rig.join(Role::Spectator));
    let old_link = rig.hello(Role::Editor, &[]);
    rig.say(ash, json!({ "type": "remove-person", "person": vandal, "renew": true }));
    rig.say(ash, json!({ "type": "rename-room", "name": "Dell" }));
    rig.say(vandal, edit("v", 1, walk()));
    rig.fail();
    assert_eq!((rig.kinds(ash), rig.kinds(fern)), (vec!["saving".into()], vec![]));
    let knock = |rig: &mut Rig, hello| rig.room.join(hello, None, rig.now).unwrap_err().code;
    assert_eq!([&hello, &old_link].map(|it| knock(&mut rig, it)), [CloseCode::Busy; 2]);
    assert_eq!(rig.closed, []);

    rig.wait(RETRY);
    rig.take(vandal);
    rig.sync();
    assert_eq!(rig.kinds(ash)[..3], ["saving", "room", "room"]);
    assert_eq!(rig.closed, [(vandal, CloseCode::Removed)]);
    assert!(!rig.kinds(vandal).contains(&"room".into()));
    let codes = [&hello, &old_link].map(|it| knock(&mut rig, it));
    assert_eq!((codes, rig.disk.revision()), ([CloseCode::Removed, CloseCode::Token], 0));
}

#[test]
fn the_removed_can_be_let_back_in_and_a_host_is_told_what_waits_for_a_failing_disk() {
    let mut rig = Rig::new();
    let hello = rig.hello(Role::Editor, &[]);
    let (birch, _) = rig.room.join(&hello, None, rig.now).unwrap();
    let ash = rig.join(Role::Host);
    rig.say(ash, json!({ "type": "remove-person", "person": birch }));
    rig.fail();
    rig.take(ash);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, json!({ "type": "readmit" }));
    assert_eq!(rig.kinds(ash), ["notice"]);
    rig.wait(RETRY);
    rig.settle();
    assert_eq!(rig.closed, [(birch, CloseCode::Removed)]);
    assert_eq!(rig.room.join(&hello, None, rig.now).unwrap().1, Role::Editor);
}

#[test]
fn whoever_falls_behind_is_told_the_links_and_the_history_that_they_missed() {
    let mut rig = Rig::new();
    let [ash, birch, fern] = [Role::Host, Role::Editor, Role::Spectator].map(|role| rig.join(role));
    rig.say(birch, json!({ "type": "history" }));
    rig.say(ash, json!({ "type": "renew-link", "link": "edit" }));
    rig.say(ash, json!({ "type": "checkpoint", "name": "Missed" }));
    rig.settle();
    let token = json!(rig.disk.access.edit).to_string();
    let told = [birch, fern].map(|peer| {
        rig.take(peer);
        rig.handle(Event::CaughtUp(peer));
        let mail = json!(rig.take(peer)).to_string();
        [mail.contains(&token), mail.contains("Missed")]
    });
    assert_eq!(told, [[true; 2], [false; 2]]);
}

#[test]
fn a_deletion_waits_for_the_save_under_way_and_if_it_fails_the_room_goes_on() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Host);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, json!({ "type": "delete-room" }));
    rig.say(ash, edit("s", 2, json!([])));
    rig.sync();
    rig.wait(ms(100));
    assert!(mem::take(&mut rig.is_deleting));
    rig.handle(Event::DeletionFailed("the disk is gone".into()));
    assert_eq!(rig.refusals(ash), ["the room could not be deleted: the disk is gone"]);
    rig.settle();
    assert_eq!(rig.disk.revision(), 2);
}

#[test]
fn each_editor_hears_the_rooms_notice_once() {
    let mut rig = Rig::new();
    rig.room.post_notice("A record was damaged.".into());
    let heard = [Role::Host, Role::Spectator, Role::Editor, Role::Host].map(|role| {
        let peer = rig.enter(role, &[]);
        rig.kinds(peer).contains(&"notice".into())
    });
    assert_eq!(heard, [true, false, true, false]);
}
