//! Levels go into the editor and come out as files that play the same.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};

use crate::{
    model::{Cell, Design, Level, MAX_PLACEMENTS, Overlay, Placement},
    murphy::{self, Budget, Progress},
    sim::Program,
    world::World,
};

/// What a level says, but for what the editor leaves out and what only pads its rows.
fn substance(world: &World, level: &Level) -> Level {
    let mut rows = level.rows.clone();
    rows.iter_mut()
        .for_each(|row| row.resize(level.width().into(), world.catalogue().edge.clone()));
    Level { rows, design: Design::default(), tutorial: Vec::new(), ..level.clone() }
}

fn proof(world: &World, level: &Level, design: &Design) -> Value {
    let program = Arc::new(Program::new(world.board(level, &Overlay::default()), design));
    let budget = Budget { states: 20_000, memory: 1 << 30, time: Duration::MAX / 4, threads: 1 };
    let level = Level { murphy: true, ..level.clone() };
    let report = json!(murphy::prove(&program, &level, &budget, &Progress::default()).report);
    json!(["verdict", "gold", "states", "summary", "failure"].map(|it| report.get(it).unwrap()))
}

#[test]
fn every_level_of_the_base_world_comes_back_from_the_editor_as_it_was() {
    let world = World::base();
    for (id, level) in world.levels() {
        let overlay = Overlay::of_level(level, world.catalogue());
        let (_, text) = overlay.to_file(world.catalogue()).unwrap();
        assert_eq!(world.read_level(&text), substance(&world, level), "{id}:\n{text}");
    }
}

#[test]
fn every_solution_has_the_same_proof_in_the_editor_and_on_the_exported_file() {
    let world = World::base();
    assert!(!world.solutions().is_empty());
    for solution in world.solutions() {
        let (id, file) = solution.read.as_ref().unwrap();
        let level = world.level(id).unwrap();
        let overlay = Overlay::of_level(level, world.catalogue());
        let expected = proof(&world, level, &file.design);
        let exported = overlay.to_level(world.catalogue()).unwrap();
        for copy in [overlay.as_played(world.catalogue()), exported] {
            assert_eq!(proof(&world, &copy, &file.design), expected, "{id}");
        }
    }
}

fn made(size: [u16; 2], variants: u16, tiles: Value, pieces: &[Value]) -> Overlay {
    let piece = |(piece, rank): (&Value, u32)| {
        let mut whole = json!({ "facing": ["east"], "settings": {}, "rank": rank });
        whole.as_object_mut().unwrap().extend(piece.as_object().unwrap().clone());
        (format!("p{rank}"), whole)
    };
    let pieces: serde_json::Map<_, _> = pieces.iter().zip(0..).map(piece).collect();
    let plan = json!({ "name": "A \"b\" \\ é", "size": size, "variants": variants });
    serde_json::from_value(json!({ "tiles": tiles, "actors": {}, "plan": plan, "pieces": pieces }))
        .unwrap()
}

#[test]
fn a_file_reads_as_a_person_would_write_it() {
    let tiles = json!([
        [[0, 1], { "kind": "wall" }],
        [[2, 0], { "kind": "portal", "settings": { "to": [2, 1] } }],
        [[9, 0], { "kind": "exit" }],
    ]);
    let pieces = [
        json!({ "kind": "wisp", "at": [[1, 1]], "facing": ["west"] }),
        json!({ "kind": "wisp", "at": [[0, 0]], "facing": ["west"] }),
        json!({ "kind": "exit", "at": [[1, 0], [2, 1], [3, 0]], "variant": 0 }),
    ];
    let (_, text) = made([3, 2], 2, tiles, &pieces).to_file(World::base().catalogue()).unwrap();
    let expected = r#"name = 'A "b" \ é'
facing = "west"
map = """
. . .
 # @ .
"""

[[place]]
kind = "wisp"
at = [0, 0]
facing = "west"

[[place]]
kind = "portal"
at = [2, 0]
to = [2, 1]

[[variant]]
place = [
  { kind = "exit", at = [[1, 0], [2, 1]] },
]

[[variant]]
place = [
]
"#;
    assert_eq!(text, expected);
}

#[test]
fn a_draft_that_no_file_could_hold_says_why_and_still_runs() {
    let world = World::base();
    let wisp = |variant: Value| json!({ "kind": "wisp", "at": [[0, 0]], "variant": variant });
    let other = |kind| json!({ "kind": kind, "at": [[0, 0]] });
    let always = || wisp(Value::Null);
    let cases = [
        (vec![], 0, "this level has no wisp"),
        (vec![wisp(json!(2))], 0, "this level has no wisp"),
        (vec![wisp(json!(0))], 0, "every variant must place the same number of wisps"),
        (vec![always(), wisp(json!(1))], 1, "every variant must place the same number of wisps"),
        (vec![always(); 5], 4, "too many wisps"),
        (vec![always(), other("shade")], 1, "could start at [0, 0], on wisp 1"),
        (vec![always(), other("dragon")], 1, "dragon"),
    ];
    for (pieces, wisps, reason) in cases {
        let overlay = made([2, 2], 2, json!([]), &pieces);
        let error = overlay.to_level(world.catalogue()).unwrap_err();
        assert!(error.contains(reason), "{error}");
        let level = overlay.as_played(world.catalogue());
        assert_eq!(world.board(&level, &Overlay::default()).wisps.len(), wisps, "{reason}");
        proof(&world, &level, &Design::default());
    }
    let error = made([60_000, 60_000], 0, json!([]), &[]).to_level(world.catalogue()).unwrap_err();
    assert_eq!(error, "a map's side is from 1 to 256");
}

#[test]
fn a_remix_of_a_sandbox_has_what_was_painted_dropped_and_removed() {
    let world = World::base();
    let level = world.read_level("sandbox = true\nmap = '@ . @ .'");
    let shade = json!({ "kind": "shade", "at": [3, 0], "facing": "west" });
    let tiles = json!([[[1, 0], { "kind": "wall" }]]);
    let overlay = json!({ "tiles": tiles, "actors": { "wisp-1": null, "s": shade } });
    let remix = serde_json::from_value::<Overlay>(overlay).unwrap().over(&level, world.catalogue());
    let copy = remix.to_level(world.catalogue()).unwrap();
    let placed = copy.placements.iter().map(|Placement { kind, at, .. }| (&**kind, at[0]));
    assert_eq!(Vec::from_iter(placed), [("wisp", Cell(2, 0)), ("shade", Cell(3, 0))]);
    assert_eq!(&*copy.rows[0][1], "wall");
}

#[test]
fn no_file_may_take_the_id_of_a_made_level() {
    let errors =
        World::base().try_with(&[("world/levels/own-1.toml", "map = '@ X'")]).err().unwrap();
    assert!(errors.iter().any(|it| it.message.contains("are for made levels")), "{errors:?}");
}

#[test]
fn the_wildest_draft_is_run_and_its_proof_keeps_to_its_budget() {
    let world = World::base();
    let cells = |side: u16| (0..side).flat_map(move |x| (0..side).map(move |y| [x, y]));
    let portal = json!({ "kind": "portal", "settings": { "to": [0, 0] } });
    let tiles = json!(Vec::from_iter(cells(256).map(|at| json!([at, portal]))));
    let wisp = json!({ "kind": "wisp", "at": [[0, 0]] });
    let anywhere = |kind| json!({ "kind": kind, "at": Vec::from_iter(cells(64)) });

    let overlay = made([256, 256], 0, tiles, &[wisp.clone(), anywhere("shade")]);
    assert!(overlay.to_level(world.catalogue()).unwrap_err().contains("at most 10000 placements"));
    assert!(overlay.as_played(world.catalogue()).placements.len() < 2 * MAX_PLACEMENTS);

    // Every one of the 4,096 ^ 5 deals is the same state.
    let pieces = [vec![wisp], vec![anywhere("floor"); 5]].concat();
    let level = made([64, 64], 0, json!([]), &pieces).as_played(world.catalogue());
    let program = Program::new(world.board(&level, &Overlay::default()), &Design::default());
    let time = Duration::from_millis(50);
    let budget = Budget { states: 1_000, memory: 1 << 30, time, threads: 1 };
    let proof = murphy::prove(&Arc::new(program), &level, &budget, &Progress::default());
    assert!(proof.report.stopped.is_some());
}
