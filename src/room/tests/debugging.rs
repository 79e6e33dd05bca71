//! Breakpoints, repeated runs, and where runes look.

use super::{
    timeline::{Desk, WALK},
    *,
};
use crate::{
    model::Cell,
    protocol::{Area, Gaze, Tally},
};

const COIN: &str = "map = '''\n@ . X\n~ ~ ~'''";
/// Wins only if it doesn't turn in either of its two steps.
const TOSS: &str = "toss = { kind = 'chance' }\nturn = { kind = 'right', in = 'toss' }";

fn breakpoints(runes: Value, on: bool) -> Value {
    json!({ "type": "breakpoints", "runes": runes, "on": on })
}

#[test]
fn a_breakpoint_stops_on_the_very_step_at_any_speed() {
    let runes = "beat = { kind = 'clock', every = 77 }\nturn = { kind = 'left', in = 'beat' }";
    for (speed, rune) in [(100, "beat"), (10_000, "beat"), (10_000, "turn")] {
        let mut desk = Desk::new("map = '@ . X'", runes);
        desk.say(breakpoints(json!([rune]), true));
        for beat in 1..3 {
            desk.play(speed, ms(1_000));
            assert_eq!((desk.mirror.step, desk.mirror.is_lit(rune)), (77 * beat, true));
            assert_eq!(json!(desk.rig.look().run.stopped_by), json!([rune]));
        }
        desk.say(breakpoints(json!([rune]), false));
        desk.play(1_000, ms(100));
        assert!(desk.mirror.step > 77 * 3 && desk.status().stopped_by.is_empty());
    }
}

#[test]
fn a_rune_that_stays_lit_stops_the_run_once() {
    let mut desk = Desk::new("map = '@ . . . X'", WALK);
    desk.say(breakpoints(json!(["on", "go"]), true));
    desk.play(100, ms(100));
    assert_eq!((desk.mirror.step, json!(desk.status().stopped_by)), (1, json!(["go", "on"])));
    desk.play(100, ms(100));
    assert_eq!(desk.mirror.step, 4);
}

#[test]
fn breakpoints_are_on_real_runes_and_few() {
    let mut desk = Desk::new("map = '@ . X'", "");
    let ids: Vec<_> = (0..65).map(|rune| format!("r{rune}")).collect();
    desk.edit(ids.iter().map(|id| add(id, "spark")).collect());
    desk.say(breakpoints(json!(ids[..64]), true));
    for (rune, why) in [("nobody", "no rune `nobody`"), ("r64", "at most 64")] {
        desk.rig.say(desk.ash, breakpoints(json!([rune]), true));
        assert!(desk.rig.refusals(desk.ash)[0].contains(why));
    }
    desk.edit(json!([{ "op": "remove-rune", "id": "r0" }]));
    desk.say(breakpoints(json!(["r64"]), true));
    assert_eq!(desk.status().breakpoints.len(), 64);
    assert!(desk.status().breakpoints.iter().any(|it| &**it == "r64"));
}

fn repeating(level: &str, runes: &str, speed: u32) -> Desk {
    let mut desk = Desk::new(level, runes);
    desk.say(json!({ "type": "speed", "speed": speed }));
    desk.rig.say(desk.ash, json!({ "type": "repeat", "on": true }));
    desk
}

#[test]
fn the_tally_counts_each_fresh_run_that_was_shown() {
    let mut desk = repeating(COIN, &format!("{WALK}{TOSS}"), 10_000);
    let steps = desk.wait(ms(1_000));
    // The first run's seed was chosen.
    let endings: Vec<_> = steps.iter().filter_map(|it| it.ending.as_ref()).skip(1).collect();
    let Tally { won, lost, unfinished, winning_steps, failed_seed } = desk.status().tally;
    let wins = endings.iter().filter(|it| it.outcome == crate::model::Outcome::Won).count() as u64;
    assert_eq!((won, won + lost, unfinished), (wins, endings.len() as u64, 0));
    assert_eq!(winning_steps, 2 * won);
    assert!(won + lost > 900 && (0.2..0.3).contains(&(won as f64 / (won + lost) as f64)));

    // The seed of a loss loses again, and neither that nor a second look at an ending counts.
    desk.say(json!({ "type": "pause" }));
    let tally = desk.status().tally;
    desk.say(json!({ "type": "restart", "seed": failed_seed }));
    let ending = desk.step(2).pop().unwrap().ending.unwrap();
    assert_eq!((ending.outcome, desk.status().tally), (crate::model::Outcome::Lost, tally));
}

#[test]
fn an_ending_rests_at_a_low_speed_and_is_counted_once() {
    let mut desk = repeating("map = '@ . X'", WALK, 4);
    desk.wait(ms(2_400));
    assert_eq!((desk.mirror.step, desk.status().playing, desk.status().seed), (2, true, 1));
    desk.wait(ms(200));
    assert!(desk.mirror.step == 0 && desk.status().seed != 1);
    desk.wait(ms(600));
    desk.say(json!({ "type": "step-back" }));
    desk.step(1);
    assert_eq!((desk.mirror.step, desk.status().tally.won), (2, 1));
    desk.say(json!({ "type": "repeat", "on": false }));
    desk.say(json!({ "type": "play" }));
    desk.wait(ms(5_000));
    assert_eq!((desk.status().playing, desk.status().tally.won), (false, 1));
}

#[test]
fn a_run_that_goes_nowhere_is_given_up_but_not_in_a_sandbox() {
    let mut desk = repeating("limit = 20\nmap = '@ . X'", "", 1_000);
    assert_eq!(desk.wait(ms(500)).iter().map(|it| it.step).max(), Some(40));
    assert_eq!(desk.status().tally.unfinished, 9);
    let mut desk = repeating("sandbox = true\nmap = '@ . X'", "", 10_000);
    desk.wait(ms(300));
    assert!(desk.mirror.step > 2_000);
}

#[test]
fn the_tally_starts_over_when_design_level_or_rules_change_and_not_for_looks() {
    let mut desk = repeating("map = '@ . X'", WALK, 1_000);
    let save = |desk: &mut Desk, path, text| {
        let world = desk.rig.room.world().with(&[(path, text)]);
        desk.rig.handle(Event::Edition(edition(world)));
    };
    let spark = "return { icon = 'runes/spark.svg', family = 'sense',
        show = function() return true end }";
    for change in 0..5 {
        desk.play(1_000, ms(100));
        match change {
            0 => desk.edit(json!([{ "op": "move-rune", "id": "on", "at": [48, 48] }])),
            1 => save(&mut desk, "assets/note.txt", "new"),
            2 => desk.edit(json!([add("idle", "not")])),
            3 => save(&mut desk, "world/levels/first-light.toml", "map = '@ . . X'"),
            _ => save(&mut desk, "world/rules/runes/spark.luau", spark),
        }
        assert_eq!(desk.status().tally == Tally::default(), change >= 2, "change {change}");
    }
}

fn gazes(desk: &mut Desk) -> Vec<Vec<Gaze>> {
    let gazes = |it| if let ServerMessage::Gazes { gazes } = it { Some(gazes) } else { None };
    desk.rig.take(desk.ash).into_iter().filter_map(gazes).collect()
}

fn gaze(desk: &mut Desk, rune: &str) -> Option<Gaze> {
    desk.rig.say(desk.ash, json!({ "type": "gaze", "runes": [rune] }));
    gazes(desk).remove(0).pop()
}

fn line(columns: std::ops::RangeInclusive<i32>) -> Vec<Area> {
    columns.map(|column| Area(column, 0, 0)).collect()
}

#[test]
fn a_sense_tells_where_it_looks_as_the_wisp_moves() {
    let runes = "eye = { kind = 'eye', for = 'gem', range = 5 }
        nose = { kind = 'scent', for = 'gem', range = 4 }";
    let mut desk = Desk::new("map = '@ . # . * X'", &format!("{WALK}{runes}"));
    let nose = gaze(&mut desk, "nose").unwrap();
    assert_eq!((nose.asked, nose.found), (vec![Area(0, 0, 4)], Some(Cell(4, 0))));
    assert_eq!((gaze(&mut desk, "on"), gaze(&mut desk, "go")), (None, None));
    assert_eq!(gaze(&mut desk, "nobody"), None);
    let eye = gaze(&mut desk, "eye").unwrap();
    assert_eq!((eye.asked, eye.reach, eye.found), (line(1..=2), line(1..=5), None));

    // It moves once, and then stands at the wall.
    desk.rig.say(desk.ash, json!({ "type": "play" }));
    desk.rig.wait(ms(1_000));
    let news = gazes(&mut desk);
    assert_eq!((news.len(), &news[0][0].asked), (1, &line(2..=2)));

    desk.rig.say(desk.ash, json!({ "type": "gaze", "runes": vec!["eye"; 9] }));
    assert!(desk.rig.refusals(desk.ash)[0].contains("at most 8"));
}

#[test]
fn so_does_one_that_an_author_writes_even_if_it_fails_on_another_map() {
    // Loading a world tries only the ends of a setting's range, so it misses this fault.
    let rune = "return { icon = 'runes/eye.svg', family = 'sense', wisp = true, inputs = { 'in' },
        settings = { { id = 'mood', min = 0, max = 9, default = 0 } },
        show = function(self)
            if not self:lit('in') then return false end
            if self.wisp:cell('behind'):has('gem') then return true end
            if self.settings.mood == 5 then error('no gem') end
            return false
        end }";
    let level = ("world/levels/first-light.toml", "map = '* @ . X'");
    let world = World::base().with(&[("world/rules/runes/glance.luau", rune), level]);
    let runes = "on = { kind = 'spark' }\nit = { kind = 'glance', in = 'on', mood = 5 }";
    let design = world.read_design(runes);
    let mut desk = Desk::on(world, &design);
    let dark = gaze(&mut desk, "it").unwrap();
    assert_eq!((dark.asked, dark.reach), (vec![], line(0..=0)));
    desk.step(1);
    let lit = gaze(&mut desk, "it").unwrap();
    assert_eq!((lit.asked, lit.found), (line(0..=0), Some(Cell(0, 0))));
    assert_eq!(desk.status().fault, None);
}
