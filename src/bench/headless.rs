//! Steps with nobody watching, as `runeloom run` takes them, and how their cost grows.

use std::{
    fmt::Write,
    sync::Arc,
    time::{Duration, Instant},
};

use super::stage::stage;
use crate::{
    model::{Outcome, Overlay},
    sim::{Program, Runner, Seeded, State},
};

const STEPS: u32 = 2_000_000;
const STEPS_IN_LUAU: u32 = 2_000;
const STEPS_FOR_GROWTH: u32 = 300_000;
const ROUNDS: usize = 5;
/// A run that has not ended by then is given up, and another begins.
const LONGEST_RUN: u32 = 1_000;
const SEED: u64 = 1;

const MAP: [&str; 12] = [
    ". . . . . . # . . . . . . . . .",
    ". . . . . . # . . . * . . ~ . .",
    ". . , . * . . . . . . . . . . .",
    ". . . . . . . . # # . . . . . .",
    "# # . . . . . . . . . . , . * .",
    ". . . . ~ . . . . . . . . . . .",
    ". . . . . . . * . . # . . . . .",
    ". * . . # . . . . . # . . . # #",
    ". . . . # . . , . . . . . . . .",
    ". . . . . . . . . . . ~ . . . .",
    ". . , . . . * . . . . . . . X .",
    ". . . . . . . . # . . . . . . .",
];
const ACTORS: [(&str, [u16; 2]); 4] =
    [("wisp", [1, 1]), ("shade", [12, 2]), ("shade", [3, 9]), ("toad", [9, 8])];

/// A forager: it makes for gems, keeps off pits and monsters, and changes hands when stuck or bored.
/// `$` stands for the number of the copy. All copies heed the first one's chance runes, so that they
/// agree and the wisp walks as it does with one.
const DESIGN: &str = r#"
wall$       = { kind = "eye", for = "solid" }
pit$        = { kind = "eye", for = "deadly" }
foe$        = { kind = "eye", for = "monster", range = 3 }
hedge$      = { kind = "eye", look = "ahead-left", for = "solid" }
home$       = { kind = "eye", for = "exit", range = 4 }
near$       = { kind = "scent", for = "monster", range = 2 }
gem$        = { kind = "bearing", for = "gem", range = 4 }
found$      = { kind = "find" }
coin$       = { kind = "chance", odds = [1, 2] }
whim$       = { kind = "chance", odds = [1, 8] }
wary$       = { kind = "latch", set = "foe$", reset = "calm$" }
stuck$      = { kind = "counter", to = 4, up = "blocked$", reset = "clear$" }
bored$      = { kind = "clock", every = 12, reset = ["found$", "home$"] }
shaken$     = { kind = "echo", in = "blocked$" }
hand$       = { kind = "toggle", in = "rethink$" }
blocked$    = { kind = "or", a = ["wall$", "pit$"], b = "foe$" }
clear$      = { kind = "not", in = "blocked$" }
calm$       = { kind = "not", in = "near$" }
rethink$    = { kind = "and", a = "coin0", b = ["bored$", "stuck$"] }
leftward$   = { kind = "xor", a = "hand$", b = "hedge$" }
rightward$  = { kind = "not", in = "leftward$" }
veer$       = { kind = "or", a = "blocked$", b = "whim0" }
veer-left$  = { kind = "and", a = "veer$", b = "leftward$" }
veer-right$ = { kind = "and", a = "veer$", b = "rightward$" }
free$       = { kind = "not", in = ["wary$", "blocked$", "shaken$"] }
seek-left$  = { kind = "and", a = "free$", b = "gem$.left" }
seek-right$ = { kind = "and", a = "free$", b = ["gem$.right", "gem$.behind"] }
go$         = { kind = "move", in = "clear$" }
left$       = { kind = "left", in = ["veer-left$", "seek-left$"] }
right$      = { kind = "right", in = ["veer-right$", "seek-right$"] }
"#;

/// What came of some steps.
#[derive(Debug, Default, PartialEq)]
struct Tally {
    runs: u32,
    won: u32,
    lost: u32,
    moves: u32,
    last: State,
}

/// Prints the figures of `docs/performance.md`.
pub fn headless() {
    let program = program(1, [1, 1]);
    assert_eq!(program.effective().operations, program.operations, "a rune leads to no action");
    let (cached, luau) =
        (|| Runner::new(program.clone()), || Runner::with_cache(program.clone(), 0));
    let tally = |runner, steps| play(runner, steps).1;
    assert_eq!(
        tally(cached(), STEPS_IN_LUAU),
        tally(luau(), STEPS_IN_LUAU),
        "the cache changed it"
    );

    let Tally { runs, won, lost, moves, .. } = tally(cached(), STEPS);
    let (runes, creatures, moving) = (program.runes.len(), ACTORS.len() - 1, 100 * moves / STEPS);
    println!("{} cells, {runes} runes, {creatures} creatures", cells(&program));
    println!(
        "{STEPS} steps: {runs} runs, {won} won, {lost} lost; the wisp moves in {moving}% of steps"
    );
    println!("medians of {ROUNDS} rounds in turns, each from a cold cache:");
    let rounds = [(); ROUNDS].map(|()| [play(cached(), STEPS).0, play(luau(), STEPS_IN_LUAU).0]);
    let (cached, luau) = (nanos(&rounds, 0, STEPS), nanos(&rounds, 1, STEPS_IN_LUAU));
    for (name, nanos) in [("decision trees", cached), ("Luau every time", luau)] {
        println!("  {name}: {:.0} steps a second, {nanos:.0} ns a step", 1e9 / nanos);
    }
    println!("  ratio: {:.0}", luau / cached);
    growth();
}

fn growth() {
    let sizes = [(1, [1, 1]), (10, [1, 1]), (100, [1, 1]), (1, [5, 2]), (1, [10, 10])];
    let cases = sizes.map(|(copies, maps)| (program(copies, maps), STEPS_FOR_GROWTH / copies));
    let time =
        |(program, steps): &(Arc<Program>, u32)| play(Runner::new(program.clone()), *steps).0;
    let rounds = [(); ROUNDS].map(|()| cases.each_ref().map(time));
    println!("   runes   cells  ns a step  times the first");
    for (case, (program, steps)) in cases.iter().enumerate() {
        let (runes, cells, each) =
            (program.runes.len(), cells(program), nanos(&rounds, case, *steps));
        println!("{runes:8}{cells:8}{each:11.0}{:17.1}", each / nanos(&rounds, 0, cases[0].1));
    }
}

/// The time includes the start of each run.
fn play(mut runner: Runner, steps: u32) -> (Duration, Tally) {
    let (mut dice, mut tally, mut left) = (Seeded::new(SEED), Tally::default(), steps);
    let began = Instant::now();
    while left > 0 {
        let mut state = runner.begin(&mut dice, &mut ()).expect("the rules are sound");
        let stop = left.saturating_sub(LONGEST_RUN);
        while left > stop && state.outcome.is_none() {
            let from = state.actors[0].at;
            runner.step(&mut state, &mut dice, &mut ()).expect("the rules are sound");
            tally.moves += u32::from(state.actors[0].at != from);
            left -= 1;
        }
        tally.runs += 1;
        tally.won += u32::from(state.outcome == Some(Outcome::Won));
        tally.lost += u32::from(state.outcome == Some(Outcome::Lost));
        tally.last = state;
    }
    (began.elapsed(), tally)
}

/// For one step, in a case's median round.
fn nanos<const CASES: usize>(rounds: &[[Duration; CASES]; ROUNDS], case: usize, steps: u32) -> f64 {
    let mut times = rounds.map(|round| round[case]);
    times.sort();
    times[ROUNDS / 2].as_secs_f64() * 1e9 / f64::from(steps)
}

fn cells(program: &Program) -> usize {
    usize::from(program.board.width) * usize::from(program.board.height)
}

/// So many copies of the design, on the map laid so many times across and down.
fn program(copies: u32, [across, down]: [usize; 2]) -> Arc<Program> {
    let rows = MAP.map(|row| vec![row; across].join(" ") + "\n").concat().repeat(down);
    let mut text = format!("name = \"Glade\"\nmap = '''\n{rows}'''\n");
    for (kind, at) in ACTORS {
        let _ = writeln!(text, "[[place]]\nkind = \"{kind}\"\nat = {at:?}");
    }
    text += "[runes]\n";
    text.extend((0..copies).map(|copy| DESIGN.replace('$', &copy.to_string())));
    let stage = stage(text);
    let program = Program::new(stage.board(&Overlay::default()), &stage.definition().design);
    assert_eq!(program.flaws, []);
    Arc::new(program)
}
