use super::*;
use crate::{model::Outcome, room::ledger::GROUP};

/// With nothing on the loom the wisp stands still, and the run never ends.
fn playing(speed: u32) -> (Rig, PeerId) {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "speed", "speed": speed }));
    rig.say(ash, json!({ "type": "play" }));
    rig.take(ash);
    (rig, ash)
}

#[test]
fn steps_keep_to_the_speed_and_frames_to_twenty_a_second() {
    for speed in [1, 4, 20, 30, 1_000, 10_000] {
        let (mut rig, ash) = playing(speed);
        rig.wait(ms(2_000));
        let frames = rig.frames(ash);
        assert_eq!(frames.len() as u32, 2 * speed.min(20), "at {speed}");
        let counts = frames.iter().flat_map(|frame| &frame.steps).map(|step| step.step);
        assert!(counts.eq(2..=1 + 2 * u64::from(speed)), "at {speed}");
    }
}

#[test]
fn a_speed_out_of_range_is_refused() {
    let (mut rig, ash) = playing(4);
    for speed in [0, 10_001] {
        rig.say(ash, json!({ "type": "speed", "speed": speed }));
        assert_eq!(rig.kinds(ash), ["refused"]);
    }
}

#[test]
fn a_late_tick_makes_up_only_a_little() {
    let (mut rig, ash) = playing(1_000);
    rig.now += Duration::from_secs(60);
    rig.handle(Event::Time);
    assert_eq!(rig.steps(ash).len(), 251);
}

#[test]
fn a_large_design_takes_fewer_steps_in_a_frame() {
    let (mut rig, ash) = playing(10_000);
    let runes: Vec<_> = (0..1_000).map(|rune| add(&format!("r{rune}"), "spark")).collect();
    rig.say(ash, edit("s", 1, json!(runes)));
    rig.sync();
    rig.wait(ms(200));
    let sizes: Vec<_> = rig.frames(ash).iter().map(|frame| frame.steps.len()).collect();
    assert!(sizes.len() == 4 && sizes.iter().all(|size| (40..=60).contains(size)), "{sizes:?}");
}

#[test]
fn an_empty_room_sleeps_and_carries_on_where_it_was() {
    let (mut rig, ash) = playing(4);
    rig.wait(ms(1_000));
    rig.leave(ash);
    assert_eq!(rig.room.deadline(), None);
    rig.now += Duration::from_secs(3_600);
    assert_eq!(rig.look().view.step, 5);
    let fern = rig.enter(Role::Spectator, &[]);
    rig.wait(ms(500));
    assert_eq!(rig.steps(fern).iter().map(|step| step.step).collect::<Vec<_>>(), [6, 7]);
}

#[test]
fn play_waits_for_the_edit_before_it_and_starts_again_after_the_end() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, edit("s", 1, walk()));
    rig.say(ash, json!({ "type": "play" }));
    rig.wait(GROUP);
    rig.sync();
    let mut seeds = Vec::new();
    for _ in 0..2 {
        rig.wait(ms(10_000));
        let steps = rig.steps(ash);
        assert_eq!(steps.last().unwrap().ending.as_ref().unwrap().outcome, Outcome::Won);
        assert_eq!(rig.room.playback.deadline(), None);
        let run = rig.look().run;
        assert!(!run.playing && !run.changed);
        seeds.push(run.seed);
        rig.say(ash, json!({ "type": "play" }));
    }
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn single_steps_pause_the_run_and_a_restart_takes_its_seed() {
    let (mut rig, ash) = playing(4);
    (0..3).for_each(|_| rig.say(ash, json!({ "type": "step" })));
    rig.wait(ms(1_000));
    let seen = rig.look();
    assert_eq!((seen.view.step, seen.run.playing), (4, false));
    rig.say(ash, json!({ "type": "restart", "seed": 77 }));
    let seen = rig.look();
    assert_eq!((seen.view.step, seen.run.seed), (0, 77));
}

#[test]
fn moving_a_stone_does_not_change_the_run_and_rewiring_does() {
    let (mut rig, ash) = playing(4);
    let moved = json!([{ "op": "move-rune", "id": "a", "at": [5, 5] }]);
    for (seq, ops, changed) in [(1, moved, false), (2, json!([add("a", "spark")]), true)] {
        rig.say(ash, edit("s", seq, ops));
        rig.sync();
        rig.wait(ms(1_000));
        let seen = rig.look();
        assert_eq!((seen.run.changed, seen.view.step), (changed, 1 + 4 * u64::from(seq)));
    }
}
