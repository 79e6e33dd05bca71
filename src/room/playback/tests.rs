//! Runs that keep their beat, and runs that are bookmarked and come back in another process.

use std::sync::Arc;

use serde_json::{Value, json};

use super::*;
use crate::{
    fuzz,
    identity::{Access, PlayerId, Secret},
    model::{Cell, Design, Outcome},
    room::{Change, Document},
    world::arbitrary::Arbitrary,
};

const LEVEL: &str = "world/levels/test.toml";
const WALK: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n";
const NEST: &str =
    "return { sprite = 'wisp.svg', memory = { age = { max = 3 } }, act = function(self)
    if self.memory.age:is(3) then return self:remove() end
    self.memory.age:add(1)
    if self:chance(1, 3) then self:cell('ahead'):spawn('nest', 'left') end
end }";

struct Table {
    playback: Playback,
    work: Work,
}

impl Table {
    fn new(world: &Arc<World>, design: &Design, seed: u64) -> Self {
        let level: LevelId = "test".parse().unwrap();
        let other = Stage::new(world.clone(), world.levels().find(|it| *it.0 != level).unwrap().0);
        let access = Access::new(PlayerId::of(&Secret::random()).unwrap());
        let mut document = Document::new("Glade".into(), &other.unwrap(), access);
        document
            .apply(&Change::Begin {
                level: level.clone(),
                design: design.clone(),
                overlay: Box::default(),
            })
            .unwrap();
        let (stage, work) = (Stage::new(world.clone(), &level).unwrap(), document.work().clone());
        Self { playback: Playback::new(stage, &work, seed, Instant::now()), work }
    }

    fn walking(level: &str) -> Self {
        Self::new(&World::base().with(&[(LEVEL, level)]), &World::base().read_design(WALK), 1)
    }

    fn step(&mut self, steps: usize) -> &mut Self {
        (0..steps).for_each(|_| drop(self.playback.run.step()));
        self
    }

    fn saved(&self) -> Vec<u8> {
        rmp_serde::to_vec_named(&self.playback.bookmark()).unwrap()
    }

    /// Gives what players are told.
    fn resume(&mut self, saved: &[u8]) -> String {
        let now = Instant::now();
        self.playback.resume(rmp_serde::from_slice(saved).unwrap(), &self.work, now);
        let events = self.playback.advance(&self.work, now).into_iter().flat_map(|it| it.events);
        events
            .filter_map(|it| if let Event::Notice { text } = it { Some(text) } else { None })
            .collect()
    }

    /// All that a joiner is shown, but for the numbers under which actors are sent.
    fn shown(&self) -> (RunStatus, Step, Vec<String>) {
        let mut view = self.playback.view();
        let actors = mem::take(&mut view.actors).into_iter();
        let actors = actors.map(|it| format!("{} {:?} {:?}", it.kind, it.at, it.facing));
        // A run that is not played again from its start has no earlier past.
        let status = RunStatus { timeline: Default::default(), ..self.playback.status() };
        (status, view, actors.collect())
    }

    fn wisp(&self) -> Cell {
        self.playback.view().actors[0].at
    }
}

fn forged(saved: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let bookmark: Bookmark = rmp_serde::from_slice(saved).unwrap();
    let mut fields = serde_json::to_value(bookmark).unwrap();
    change(&mut fields);
    rmp_serde::to_vec_named(&serde_json::from_value::<Bookmark>(fields).unwrap()).unwrap()
}

fn busy_world(seed: u64) -> (Arc<World>, Design) {
    let base = World::base().with(&[("world/rules/creatures/nest.luau", NEST)]);
    let mut any = Arbitrary::new(base.catalogue(), seed, 7, 3);
    (base.with(&[(LEVEL, &any.level(8, !seed.is_multiple_of(3)))]), any.design(16))
}

#[test]
fn a_resumed_run_goes_on_exactly_as_an_unbroken_one() {
    for seed in 0..12 {
        let (world, design) = busy_world(seed);
        let mut unbroken = Table::new(&world, &design, seed);
        unbroken.playback.control(Control::Speed(7), Instant::now());
        for leg in 1..6 {
            unbroken.playback.playing &= !unbroken.playback.run.is_over();
            let mut resumed = Table::new(&world, &design, 99);
            assert_eq!(resumed.resume(&unbroken.saved()), "");
            for _ in 0..leg * leg {
                assert_eq!(resumed.shown(), unbroken.shown(), "seed {seed}");
                assert_eq!(resumed.step(1).saved(), unbroken.step(1).saved(), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_sandbox_comes_back_after_any_time_without_a_replay() {
    let level = "sandbox = true\nmap = '@ . . . .'";
    let saved = forged(&Table::walking(level).step(2).saved(), |it| {
        it["place"]["steps"] = json!(1_u64 << 40)
    });
    let mut table = Table::walking(level);
    table.resume(&saved);
    assert_eq!((table.playback.view().step, table.wisp()), (1 << 40, Cell(2, 0)));
    assert!(table.playback.is_playing() && !table.playback.status().changed);
}

#[test]
fn under_other_rules_and_another_map_it_carries_on_by_name_as_a_changed_run() {
    let level = "map = '''\n@ * . . X\n. . . . .'''\nplace = [{ kind = 'sentry', at = [0, 1] }]";
    let saved = Table::walking(level).step(2).saved();
    // A kind that sorts first moves every other's index.
    let files = [
        (LEVEL, &*level.replace("X", ". X")),
        ("world/rules/creatures/a.luau", &NEST.replace("nest", "a")),
    ];
    let mut table = Table::new(&World::base().with(&files), &World::base().read_design(WALK), 2);
    assert_eq!(table.resume(&saved), "");
    let (status, view, actors) = table.shown();
    assert_eq!(actors, ["wisp Cell(2, 0) East", "sentry Cell(2, 1) East"]);
    assert_eq!(
        (status.changed, view.step, view.cells[0].tile.as_deref()),
        (true, 2, Some("floor"))
    );

    // It stays changed, and its end is kept.
    let (status, view, _) = table.step(3).shown();
    assert_eq!(view.ending.as_ref().unwrap().outcome, Outcome::Won);
    let saved = table.saved();
    table.playback.run.restart(5);
    table.resume(&saved);
    assert_eq!(
        (table.shown().0, table.playback.view()),
        (status, Step { actors: table.playback.view().actors, ..view })
    );
}

#[test]
fn a_run_that_can_not_go_on_starts_again_and_says_why() {
    let mut old = Table::walking("map = '@ . . X'");
    let (midway, won) = (old.step(2).saved(), old.step(1).saved());
    let elsewhere = forged(&midway, |it| it["level"] = json!("meadow"));
    for (saved, why) in
        [(midway, "closed to it"), (won, "since it ended"), (elsewhere, "another level")]
    {
        let mut table = Table::walking("map = '@ . # X'");
        assert!(table.resume(&saved).contains(why));
        assert_eq!((table.playback.view().step, table.wisp()), (0, Cell(0, 0)));
    }
}

#[test]
fn an_edit_that_had_not_reached_the_run_makes_it_a_changed_one() {
    let mut table = Table::walking("map = '@ . . X'");
    let ops = [Op::RemoveRune { id: "go".parse().unwrap() }];
    table.step(1).playback.edited(&ops);
    let world = table.playback.run.stage().world();
    let mut edited = Table::new(world, &world.read_design("on = { kind = 'spark' }"), 2);
    edited.resume(&table.saved());
    assert_eq!((edited.playback.status().changed, edited.wisp()), (true, Cell(1, 0)));
}

#[test]
fn a_forged_bookmark_wins_no_puzzle_as_an_unchanged_run() {
    let level = "map = '@ . # . X'";
    for steps in [1_u64, 1 << 40] {
        let saved = forged(&Table::walking(level).step(1).saved(), |it| {
            it["place"]["portrait"]["actors"][0]["at"] = json!([3, 0]);
            it["place"]["steps"] = json!(steps);
        });
        let mut table = Table::walking(level);
        table.resume(&saved);
        let has_won = table.step(1).playback.run.is_over();
        assert_eq!((has_won, table.playback.status().changed), (steps > 1, steps > 1));
    }
}

#[test]
fn no_bytes_in_a_bookmark_panic() {
    for seed in [1, 2, 3] {
        let (world, design) = busy_world(seed);
        let mut table = Table::new(&world, &design, seed);
        let saved = forged(&table.step(3).saved(), |it| it["place"]["changed"] = json!(true));
        fuzz::check(&[saved], 1_500, |bytes| {
            let Ok(bookmark) = crate::saves::unpack(bytes) else { return false };
            table.playback.resume(bookmark, &table.work, Instant::now());
            table.step(2).saved();
            true
        });
    }
}

#[test]
fn steps_keep_their_beat_on_the_grid_whenever_play_and_edits_come() {
    let millis = Duration::from_millis;
    for start in [3, 24, 47] {
        let Table { mut playback, work } = Table::walking("sandbox = true\nmap = '@ . .'");
        let (opened, mut times) = (playback.opened, Vec::new());
        playback.control(Control::Speed(20), opened + millis(start));
        let edit = [Op::MuteRune { id: "on".parse().unwrap(), muted: false }];
        for time in start..1_000 {
            if time > 200 && time % 137 == 0 {
                playback.edited(&edit);
            }
            let before = playback.run.steps();
            playback.advance(&work, opened + millis(time));
            times.extend((before..playback.run.steps()).map(|_| time));
        }
        assert_eq!(times[0], start.next_multiple_of(10));
        assert!(times.len() >= 19 && times.windows(2).all(|it| it[1] - it[0] == 50), "{times:?}");
    }
}
