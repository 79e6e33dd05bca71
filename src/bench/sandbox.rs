//! A room's whole step in a large sandbox, with the decision trees and with Luau every time.

use std::{
    collections::BTreeSet,
    fmt::Write,
    time::{Duration, Instant},
};

use bytes::Bytes;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::stage::stage;
use crate::{
    model::Overlay,
    protocol::{Frame, Packet, People, RunStatus, ServerMessage, Snapshot, Step},
    room::Run,
};

const SIDE: usize = 128;
const WISPS: usize = 16;
const CREATURES: usize = 500;
const RUNES: usize = 2_000;
const STEPS: usize = 5_000;
const STEPS_IN_LUAU: usize = 100;
const SEED: u32 = 1;

/// Glyphs of the built-in world, with how many cells in a hundred have each.
const TILES: [(char, u32); 8] =
    [('.', 76), ('#', 8), (',', 4), ('-', 4), ('*', 3), (':', 3), ('~', 1), ('g', 1)];
const SENSES: [&str; 8] = [
    r#""eye", for = "solid""#,
    r#""eye", for = "deadly""#,
    r#""eye", for = "monster", range = 3"#,
    r#""eye", for = "gem", range = 4"#,
    r#""bearing", for = "gem", range = 4"#,
    r#""bearing", for = "monster", range = 3"#,
    r#""scent""#,
    r#""find""#,
];
const THINKERS: [(&str, &[&str]); 9] = [
    ("and", &["a", "b"]),
    ("or", &["a", "b"]),
    ("xor", &["a", "b"]),
    ("not", &["in"]),
    ("latch", &["set", "reset"]),
    ("counter", &["up", "reset"]),
    ("echo", &["in"]),
    ("toggle", &["in"]),
    ("chance", &[]),
];

/// Prints the figures of `docs/performance.md`.
pub fn sandbox() {
    let stage = stage(level());
    let start = || Run::new(stage.clone(), &stage.definition().design, &Overlay::default(), SEED);
    let mut run = start();
    let view = run.view();
    assert_eq!(view.actors.len(), WISPS + CREATURES);
    assert_eq!((stage.definition().design.runes.len(), view.flaws), (RUNES, Some(Vec::new())));

    let (times, frames) = play(&mut run, STEPS);
    let (luau_times, luau_frames) = play(&mut start().without_cache(), STEPS_IN_LUAU);
    assert!(frames.starts_with(&luau_frames), "the cache changed the run");

    println!("{SIDE}x{SIDE} cells, {WISPS} wisps, {CREATURES} creatures, {RUNES} runes");
    println!("a step, simulated, diffed and encoded, from a cold cache:");
    let (cached, luau) = (report("decision trees", times), report("Luau every time", luau_times));
    println!("  ratio of the means: {:.0}", luau.div_duration_f64(cached));
    let frame = frames.iter().map(Bytes::len).sum::<usize>() / frames.len();
    let (view, whole) = (encode(&run, run.view()).len(), snapshot(&run).len());
    println!("bytes: a frame {frame}, the whole run {view}, a snapshot with the design {whole}");
}

/// How long each step took, and the frame that it made.
fn play(run: &mut Run, steps: usize) -> (Vec<Duration>, Vec<Bytes>) {
    let step = |_| {
        let began = Instant::now();
        let step = run.step().expect("a sandbox goes on");
        let frame = encode(run, step);
        (began.elapsed(), frame)
    };
    (0..steps).map(step).unzip()
}

fn encode(run: &Run, step: Step) -> Bytes {
    let frame = Frame { root: run.stage().world().root(), revision: 0, steps: vec![step] };
    Packet::new(&[ServerMessage::Frame(frame)]).bytes
}

fn snapshot(run: &Run) -> Bytes {
    let snapshot = Snapshot {
        era: crate::protocol::Era("new".into()),
        trouble: None,
        root: run.stage().world().root(),
        revision: 0,
        level: run.stage().level().clone(),
        tabs: Vec::new(),
        design_id: "main".parse().expect("a valid id"),
        made: Default::default(),
        design: run.stage().definition().design.clone(),
        overlay: Overlay::default(),
        applied: Default::default(),
        run: RunStatus { playing: true, speed: 4, seed: SEED, ..RunStatus::default() },
        verdict: None,
        proving: None,
        view: run.view(),
        people: People::default(),
        problems: Vec::new(),
    };
    Packet::new(&[ServerMessage::Snapshot(Box::new(snapshot))]).bytes
}

/// Gives the mean.
fn report(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [median, high, most] = [50, 99, 100].map(|rank| times[(times.len() - 1) * rank / 100]);
    let steps = times.len();
    println!(
        "  {name}, {steps} steps: mean {mean:.0?}, median {median:.0?}, p99 {high:.0?}, most {most:.0?}"
    );
    mean
}

fn level() -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(SEED.into());
    let mut glyph = |_| TILES.choose_weighted(&mut rng, |tile| tile.1).expect("some weigh").0;
    let rows: Vec<String> = (0..SIDE).map(|_| (0..SIDE).map(&mut glyph).collect()).collect();
    let mut text =
        format!("name = \"Wilds\"\nsandbox = true\nmap = '''\n{}\n'''\n", rows.join("\n"));
    let mut taken = BTreeSet::new();
    let creatures = ["shade", "sentry", "toad", "hunter"].into_iter().cycle().take(CREATURES);
    for kind in ["wisp"; WISPS].into_iter().chain(creatures) {
        let [column, row] = loop {
            let at = [rng.random_range(0..SIDE), rng.random_range(0..SIDE)];
            if rows[at[1]].as_bytes()[at[0]] == b'.' && taken.insert(at) {
                break at;
            }
        };
        let _ = writeln!(text, "[[place]]\nkind = \"{kind}\"\nat = [{column}, {row}]");
    }
    text += "[mechanics]\ntide = { low = 40, high = 12 }\nregrowth = { every = 120 }\n[runes]\n";
    (1..=WISPS).for_each(|wisp| weave(&mut text, wisp, &mut rng));
    text
}

/// One wisp's share of the runes: a fifth are senses, and random logic leads from them to its turns.
fn weave(text: &mut String, wisp: usize, rng: &mut Xoshiro256PlusPlus) {
    let (share, mut outputs) = (RUNES / WISPS, Vec::new());
    let mut add = |index: usize, rune: String| {
        let _ = writeln!(text, "w{wisp}-{index} = {{ kind = {rune} }}");
        let port = if rune.contains("bearing") { ".ahead" } else { "" };
        format!("\"w{wisp}-{index}{port}\"")
    };
    for (index, sense) in SENSES.iter().cycle().take(share / 5).enumerate() {
        outputs.push(add(index, format!("{sense}, wisp = {wisp}")));
    }
    while outputs.len() < share - 4 {
        let (kind, inputs) = THINKERS[rng.random_range(0..THINKERS.len())];
        let mut rune = format!("\"{kind}\"");
        for input in inputs {
            let _ = write!(rune, ", {input} = {}", outputs[rng.random_range(0..outputs.len())]);
        }
        outputs.push(add(outputs.len(), rune));
    }
    let (wall, whim, other) = (&outputs[0], &outputs[share - 5], &outputs[share - 6]);
    let clear = add(share - 4, format!("\"not\", in = {wall}"));
    add(share - 3, format!("\"move\", wisp = {wisp}, in = {clear}"));
    add(share - 2, format!("\"left\", wisp = {wisp}, in = [{wall}, {whim}]"));
    add(share - 1, format!("\"right\", wisp = {wisp}, in = {other}"));
}
