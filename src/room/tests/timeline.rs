//! Going back in a run, for the room and for one spectator.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{
    model::{Cell, Design, Overlay, diff},
    protocol::{Held, Span},
    room::{
        playback::{
            FRAME,
            timeline::{CHAPTER_STEPS, MAX_CHAPTERS},
        },
        run::tests::Mirror,
    },
    world::arbitrary::Arbitrary,
};

const LEVEL_FILE: &str = "world/levels/first-light.toml";
pub const WALK: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n";

/// An editor in a room, with what a client would make of all that they are sent.
pub struct Desk {
    pub rig: Rig,
    pub ash: PeerId,
    pub mirror: Mirror,
    /// What was last shown of each step, other than by going back to it.
    shown: BTreeMap<u64, Mirror>,
    edits: u32,
}

impl Desk {
    pub fn new(level: &str, runes: &str) -> Self {
        Self::on(World::base().with(&[(LEVEL_FILE, level)]), &World::base().read_design(runes))
    }

    pub fn on(world: Arc<World>, design: &Design) -> Self {
        let mut rig = Rig::on(world);
        let ash = rig.join(Role::Editor);
        let mut desk = Self { rig, ash, mirror: Mirror::default(), shown: [].into(), edits: 0 };
        desk.mirror.apply(desk.rig.room.playback.view());
        desk.say(json!({ "type": "pause" }));
        desk.redesign(design);
        desk.say(json!({ "type": "restart", "seed": 1 }));
        desk
    }

    pub fn wait(&mut self, time: Duration) -> Vec<Step> {
        self.rig.wait(time);
        let steps = self.rig.steps(self.ash);
        for step in &steps {
            self.mirror.apply(step.clone());
            if !step.jump {
                self.shown.insert(step.step, self.mirror.clone());
            }
        }
        steps
    }

    pub fn say(&mut self, message: Value) -> Vec<Step> {
        self.rig.say(self.ash, message);
        self.wait(FRAME)
    }

    pub fn edit(&mut self, ops: Value) {
        self.edits += 1;
        self.rig.say(self.ash, edit("s", self.edits, ops));
        self.rig.settle();
        self.wait(FRAME);
    }

    pub fn redesign(&mut self, design: &Design) {
        let (now, bare) = (self.rig.room.document().work().design(), Overlay::default());
        self.edit(json!(diff((now, &bare), (design, &bare))));
    }

    pub fn step(&mut self, count: u64) -> Vec<Step> {
        let step = |_| self.say(json!({ "type": "step" }));
        (0..count).flat_map(step).collect()
    }

    pub fn play(&mut self, speed: u32, time: Duration) {
        self.say(json!({ "type": "speed", "speed": speed }));
        self.say(json!({ "type": "play" }));
        self.wait(time);
        self.say(json!({ "type": "pause" }));
    }

    pub fn seek(&mut self, step: u64) {
        self.say(json!({ "type": "seek", "step": step }));
    }

    pub fn status(&self) -> RunStatus {
        self.rig.room.playback.status()
    }

    fn wisp(&self) -> Cell {
        self.mirror.places("wisp")[0]
    }
}

fn pasts(rig: &mut Rig, peer: PeerId) -> Vec<Vec<Step>> {
    let past = |it| if let ServerMessage::Past { steps } = it { Some(steps) } else { None };
    rig.take(peer).into_iter().filter_map(past).collect()
}

/// A random level and design, with another design to change to. Every other level is a sandbox.
fn any_desk(seed: u64) -> (Desk, Design) {
    let base = World::base();
    let mut any = Arbitrary::new(base.catalogue(), seed, 7, 3);
    let world = base.with(&[(LEVEL_FILE, &any.level(6, seed.is_multiple_of(2)))]);
    (Desk::on(world, &any.design(14)), any.design(14))
}

#[test]
fn going_back_and_playing_on_gives_the_straight_run() {
    let mut longest = 0;
    for seed in 0..8 {
        let (mut desk, mut rng) = (any_desk(seed).0, Xoshiro256PlusPlus::seed_from_u64(seed));
        desk.play(1_000, ms(550));
        let (straight, last) = (desk.shown.clone(), desk.mirror.step);
        longest = longest.max(last);
        for _ in 0..4 {
            let step = rng.random_range(0..last);
            desk.seek(step);
            assert_eq!(desk.mirror, straight[&step], "seed {seed}");
            assert_eq!(desk.status().timeline, Span { first: 0, ahead: Some(last) });
            desk.step((last - step).min(20));
            assert!(desk.shown == straight && !desk.status().changed, "seed {seed}");
        }
    }
    assert!(longest > 2 * CHAPTER_STEPS);
}

#[test]
fn the_timeline_keeps_what_was_shown_across_edits_and_reloads() {
    let mut changed_runs = 0;
    for seed in 0..8 {
        let (mut desk, other) = any_desk(seed);
        desk.step(3);
        desk.redesign(&other);
        desk.step(4);
        let not = "return { icon = 'runes/not.svg', family = 'logic', inputs = { 'in' },
            show = function() return true end }";
        let world = desk.rig.room.world().with(&[("world/rules/runes/not.luau", not)]);
        desk.rig.handle(Event::Edition(edition(world)));
        desk.play(1_000, ms(200));
        changed_runs += u32::from(desk.status().changed);
        let (shown, last) = (desk.shown.clone(), desk.mirror.step);

        let fern = desk.rig.join(Role::Spectator);
        let mut next = 0;
        while next <= last {
            desk.rig.say(fern, json!({ "type": "recall", "step": next }));
            desk.rig.wait(FRAME);
            let mut mirror = Mirror::default();
            for step in pasts(&mut desk.rig, fern).remove(0) {
                mirror.apply(step);
                assert_eq!(mirror, shown[&next], "seed {seed}");
                next += 1;
            }
        }
        assert_eq!(desk.wait(FRAME), [], "a spectator moves nothing");
        for step in (0..=last.min(9)).rev().chain([last]) {
            desk.seek(step);
            assert_eq!(desk.mirror, shown[&step], "seed {seed}");
        }
    }
    assert!(changed_runs >= 4);
}

#[test]
fn from_before_an_edit_the_run_goes_on_under_the_present_design() {
    let mut desk = Desk::new("map = '@ . . . . . . X'", WALK);
    desk.step(3);
    desk.edit(json!([{ "op": "remove-rune", "id": "on" }]));
    desk.step(2);
    desk.seek(1);
    assert_eq!((desk.wisp(), desk.mirror.is_lit("on")), (Cell(1, 0), true));
    assert_eq!((desk.status().timeline.ahead, desk.status().changed), (Some(5), false));
    desk.step(1);
    assert_eq!((desk.wisp(), desk.mirror.step), (Cell(1, 0), 2));
    assert_eq!((desk.status().timeline.ahead, desk.status().changed), (None, true));

    // From its very start it is a whole run of the present design, and counts.
    desk.seek(0);
    desk.step(1);
    assert_eq!((desk.wisp(), desk.status().changed), (Cell(0, 0), false));
}

#[test]
fn steps_back_add_up_within_a_frame_and_undo_an_ending() {
    let mut desk = Desk::new("map = '@ . . . X'", WALK);
    desk.step(4);
    assert!(desk.rig.room.playback.run().is_over());
    for kind in ["step-back", "step-back", "step", "step-back", "step-back"] {
        desk.rig.say(desk.ash, json!({ "type": kind }));
    }
    desk.wait(FRAME);
    assert_eq!(desk.wisp(), Cell(1, 0));
    desk.seek(u64::MAX);
    desk.rig.say(desk.ash, json!({ "type": "seek", "step": 3 }));
    desk.rig.say(desk.ash, json!({ "type": "seek", "step": 2 }));
    desk.play(4, ms(1_000));
    assert_eq!((desk.mirror.step, desk.status().seed), (4, 1));
    desk.seek(0);
    assert_eq!(desk.say(json!({ "type": "step-back" })), []);
}

#[test]
fn a_long_run_loses_its_oldest_steps() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Editor);
    rig.say(ash, json!({ "type": "speed", "speed": 10_000 }));
    rig.say(ash, json!({ "type": "play" }));
    rig.wait(ms(7_000));
    let kept = CHAPTER_STEPS * MAX_CHAPTERS as u64;
    let (last, first) = (rig.look().view.step, rig.look().run.timeline.first);
    assert!((kept - CHAPTER_STEPS..kept).contains(&(last - first)), "{first} to {last}");
    rig.say(ash, json!({ "type": "seek", "step": 0 }));
    rig.wait(FRAME);
    assert_eq!(rig.look().view.step, first);
}

#[test]
fn old_maps_count_towards_the_timelines_memory() {
    let rows = vec![". ".repeat(256); 255].join("\n");
    let mut desk = Desk::new(&format!("sandbox = true\nmap = '''\n@\n{rows}'''"), "");
    for column in 0..36 {
        desk.edit(json!([{ "op": "paint", "at": [column, 5], "tile": { "kind": "wall" } }]));
        desk.step(1);
    }
    assert!((1..20).contains(&desk.status().timeline.first));
}

#[test]
fn a_crowd_is_served_a_chapter_at_a_time_and_in_turn() {
    let mut desk = Desk::new("map = '@ . X'", "");
    desk.play(10_000, ms(100));
    let rig = &mut desk.rig;
    let crowd: Vec<_> = (0..30).map(|_| rig.enter(Role::Spectator, &[])).collect();
    for (&peer, index) in crowd.iter().zip(0..) {
        rig.say(peer, json!({ "type": "recall", "step": index % 3 * CHAPTER_STEPS + index }));
    }
    let mut served = Vec::new();
    for _ in 0..4 {
        // The first asks again and again, for a chapter that nobody else wants.
        rig.say(crowd[0], json!({ "type": "recall", "step": 3 * CHAPTER_STEPS }));
        let firsts: Vec<_> = crowd.iter().flat_map(|&peer| pasts(rig, peer)).collect();
        assert!(firsts.iter().all(|steps| *steps == firsts[0]));
        served.push((firsts[0][0].step / CHAPTER_STEPS, firsts.len()));
        rig.wait(FRAME);
    }
    assert_eq!(served, [(0, 1), (1, 10), (2, 10), (0, 9)]);
}

#[test]
fn memory_runes_tell_what_they_hold_and_action_runes_when_they_are_lit() {
    let runes = "count = { kind = 'counter', up = 'on', to = 3 }
        pile = { kind = 'stack', value = 'count', push = 'on', size = 4 }
        turn = { kind = 'left', in = 'count' }";
    let mut desk = Desk::new("map = '@ . . . . . . X'", &format!("{WALK}{runes}"));
    let held = |desk: &Desk| desk.mirror.memories.iter().map(|it| it.2.clone()).collect::<Vec<_>>();
    desk.step(2);
    assert_eq!(held(&desk), [Held::Register(2), Held::List(vec![0, 0])]);
    assert!(desk.mirror.is_lit("go") && !desk.mirror.is_lit("turn"));
    desk.step(2);
    assert_eq!(held(&desk), [Held::Register(3), Held::List(vec![0, 0, 0, 1])]);
    assert!(desk.mirror.is_lit("turn"));
    assert_eq!(desk.step(1)[0].held, []);
    desk.edit(json!([{ "op": "remove-rune", "id": "count" }]));
    assert_eq!(held(&desk), [Held::List(vec![0, 0, 0, 1])]);
}

#[test]
fn a_room_that_opens_again_has_its_past_its_breakpoints_and_its_repeating() {
    let mut desk = Desk::new("map = '@ . . . . . . X'", WALK);
    desk.say(json!({ "type": "repeat", "on": true }));
    desk.say(json!({ "type": "breakpoints", "runes": ["go"], "on": true }));
    desk.step(3);
    let (status, bookmark) = (desk.status(), desk.rig.room.bookmark());
    desk.rig.crash(desk.rig.room.edition.world.clone());
    desk.rig.room.resume(bookmark, desk.rig.now);
    assert_eq!(desk.status(), status);
    desk.ash = desk.rig.join(Role::Editor);
    desk.seek(1);
    assert_eq!(desk.wisp(), Cell(1, 0));
}
