//! Who is credited with what.

use super::{
    proving::{STUMBLE, WALK, world},
    *,
};
use crate::{model::Outcome, protocol::Standing};

const WON: Standing = Standing { won: true, gold: false, runes: None, steps: None };
const GOLD: Standing = Standing { won: true, gold: true, runes: Some(2), steps: Some(4.0) };

impl Rig {
    fn take_credits(&mut self) -> Vec<(Standing, Vec<PeerId>)> {
        let peers = |credit: &Credit| credit.editors.iter().map(|(peer, _)| *peer).collect();
        self.credits.drain(..).map(|credit| (credit.feat.standing, peers(&credit))).collect()
    }

    fn play_to_a_win(&mut self, peer: PeerId) {
        self.say(peer, json!({ "type": "play" }));
        self.wait(ms(3_000));
        assert_eq!(self.room.playback.run().outcome(), Some(Outcome::Won));
    }
}

#[test]
fn editors_share_a_win_and_a_proof_once_and_spectators_get_nothing() {
    let mut rig = Rig::on(world("", WALK));
    let [ash, birch, _] = [Role::Host, Role::Editor, Role::Spectator].map(|role| rig.join(role));
    rig.play_to_a_win(ash);
    assert_eq!(rig.take_credits(), [(WON, vec![ash, birch])]);
    rig.say(ash, json!({ "type": "restart" }));
    rig.play_to_a_win(ash);
    assert_eq!(rig.take_credits(), []);
    assert!(rig.prove().gold);
    assert_eq!(rig.take_credits(), [(GOLD, vec![ash, birch])]);
    let late = rig.join(Role::Editor);
    assert_eq!(rig.take_credits(), [(GOLD, vec![late])]);

    rig.change(ash, 1, json!({ "op": "remove-rune", "id": "on" }));
    rig.join(Role::Editor);
    assert_eq!(rig.take_credits(), [], "the gold verdict is stale");
}

#[test]
fn a_lucky_win_is_not_gold() {
    let mut rig = Rig::on(world("", STUMBLE));
    let ash = rig.join(Role::Editor);
    assert!(!rig.prove().gold);
    assert_eq!(rig.take_credits(), []);
    rig.play_to_a_win(ash);
    assert_eq!(rig.take_credits(), [(WON, vec![ash])]);
}

#[test]
fn a_run_that_was_changed_on_its_way_wins_nothing() {
    let mut rig = Rig::on(world("", WALK));
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "step" }));
    rig.wait(ms(100));
    rig.change(ash, 1, add("idle", "not"));
    rig.play_to_a_win(ash);
    assert_eq!(rig.take_credits(), []);
}

#[test]
fn a_failing_run_on_show_wins_nothing_though_it_reaches_the_exit() {
    let mut rig = Rig::on(world("limit = 2", WALK));
    let ash = rig.join(Role::Editor);
    assert!(!rig.prove().gold);
    rig.say(ash, json!({ "type": "show-failure", "everyone": true }));
    rig.wait(ms(3_000));
    rig.play_to_a_win(ash);
    assert_eq!(rig.take_credits(), []);
}

#[test]
fn a_painted_map_or_a_barred_design_earns_nothing_even_if_it_is_mended_after_the_win() {
    let paint = json!({ "op": "paint", "at": [2, 1], "tile": { "kind": "floor" } });
    let remove = json!({ "op": "remove-rune", "id": "idle" });
    for (keys, spoil, mend) in [
        ("", paint, json!({ "op": "clear-overlay" })),
        ("max_runes = 2", add("idle", "not"), remove.clone()),
        ("allow = ['spark', 'move']", add("idle", "not"), remove),
    ] {
        // A puzzle's paint can only be left over from when it was a sandbox.
        let mut rig = Rig::on(world("sandbox = true", WALK));
        let ash = rig.join(Role::Editor);
        rig.change(ash, 1, spoil);
        rig.handle(Event::Edition(edition(world(keys, WALK))));
        rig.say(ash, json!({ "type": "restart" }));
        rig.prove();
        rig.play_to_a_win(ash);
        rig.change(ash, 2, mend);
        rig.wait(ms(100));
        assert_eq!(rig.take_credits(), [], "{keys}");
        rig.prove();
        assert_eq!(rig.take_credits(), [(GOLD, vec![ash])], "{keys}");
    }
}

#[test]
fn editors_hear_of_a_feat_only_once_it_is_stored_and_a_failure_is_told_and_tried_again() {
    let mut rig = Rig::on(world("", WALK));
    let ash = rig.join(Role::Editor);
    let is_feat = |message: &ServerMessage| matches!(message, ServerMessage::Feat(_));
    rig.play_to_a_win(ash);
    assert!(!rig.take(ash).iter().any(is_feat));
    let credit = rig.credits.pop().unwrap();
    rig.handle(Event::Credited(credit, Err("the disk is full".into())));
    let mail = rig.take(ash);
    assert!(matches!(&mail[..], [ServerMessage::Notice { text, .. }] if text.contains("is full")));

    rig.say(ash, json!({ "type": "restart" }));
    rig.play_to_a_win(ash);
    let credit = rig.credits.pop().unwrap();
    rig.handle(Event::Credited(credit, Ok(())));
    assert!(rig.take(ash).iter().any(is_feat));
}
