use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;

use super::*;
use crate::{
    model::{self, Cell, Dropped, Facing, FlawKind, Outcome, PlacementId, Tile},
    protocol::{Actor, ActorId, CellChange, Ending, Memory, Move, PortId},
    world::{World, arbitrary::Arbitrary},
};

/// What a client makes of the steps that it is sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::room) struct Mirror {
    pub step: u64,
    actors: BTreeMap<ActorId, Actor>,
    cells: BTreeMap<Cell, CellChange>,
    ports: BTreeMap<PortId, String>,
    lit: BTreeSet<PortId>,
    pub memories: Vec<Memory>,
    flaws: Vec<model::Flaw>,
    status: Vec<String>,
    ending: Option<Ending>,
}

impl Mirror {
    pub fn apply(&mut self, step: Step) {
        if step.reset {
            *self = Self::default();
        }
        self.step = step.step;
        step.gone.iter().for_each(|id| drop(self.actors.remove(id).unwrap()));
        self.actors.extend(step.actors.into_iter().map(|actor| (actor.id, actor)));
        for Move(id, column, row, facing) in step.moves {
            let actor = self.actors.get_mut(&id).unwrap();
            (actor.at, actor.facing) = (Cell(column, row), Facing::ALL[usize::from(facing)]);
        }
        self.cells.extend(step.cells.into_iter().map(|cell| (cell.at, cell)));
        self.cells.retain(|_, cell| cell.tile.is_some() || !cell.marks.is_empty());
        self.ports.extend(step.ports.into_iter().map(|port| (port.0, port.1.to_string())));
        self.lit = &self.lit ^ &step.flips.into_iter().collect();
        self.memories = step.memories.unwrap_or(self.memories.clone());
        step.held.into_iter().for_each(|(number, held)| self.memories[number as usize].2 = held);
        self.flaws = step.flaws.unwrap_or(self.flaws.clone());
        self.status = step.status.unwrap_or(self.status.clone());
        self.ending = step.ending.or(self.ending.take());
    }

    pub fn places(&self, kind: &str) -> Vec<Cell> {
        self.actors.values().filter(|actor| &*actor.kind == kind).map(|actor| actor.at).collect()
    }

    pub fn is_lit(&self, rune: &str) -> bool {
        self.lit.iter().any(|id| self.ports[id] == rune)
    }
}

const LEVEL: &str = "world/levels/test.toml";

struct Table {
    world: Arc<World>,
    design: Design,
    overlay: Overlay,
    run: Run,
    mirror: Mirror,
    notices: Vec<String>,
}

fn stage(world: &Arc<World>) -> Stage {
    Stage::new(world.clone(), &"test".parse().unwrap()).unwrap()
}

impl Table {
    fn new(level: &str, runes: &str) -> Self {
        Self::with_design(level, World::base().read_design(runes))
    }

    fn with_design(level: &str, design: Design) -> Self {
        let (world, overlay) = (World::base().with(&[(LEVEL, level)]), Overlay::default());
        let run = Run::new(stage(&world), &design, &overlay, 1);
        let mut table =
            Self { world, design, overlay, run, mirror: Mirror::default(), notices: Vec::new() };
        table.show(table.run.view());
        table
    }

    /// Also checks that a client that has followed, one that joins now, and the state all agree.
    fn show(&mut self, step: Step) {
        for event in &step.events {
            if let Event::Notice { text } = event {
                self.notices.push(text.clone());
            }
        }
        self.mirror.apply(step);
        let mut joined = Mirror::default();
        joined.apply(self.run.view());
        assert_eq!(self.mirror, joined);
        if !self.run.is_over() {
            let (state, board) = (&self.run.state, &self.run.runner.program().board);
            let mut real: Vec<_> = state
                .actors
                .iter()
                .filter(|it| it.is_on_the_map())
                .map(|it| (it.at, it.facing))
                .collect();
            let mut shown: Vec<_> = joined.actors.values().map(|it| (it.at, it.facing)).collect();
            real.sort();
            shown.sort();
            assert_eq!(shown, real);
            let shows =
                |it: &&sim::Patch| it.marks != 0 || it.ground.kind != board.cell(it.at).ground.kind;
            assert!(state.patches.iter().filter(shows).map(|it| &it.at).eq(joined.cells.keys()));
        }
    }

    fn step(&mut self, steps: usize) -> &Mirror {
        for _ in 0..steps {
            let step = self.run.step().unwrap();
            self.show(step);
        }
        &self.mirror
    }

    fn edit(&mut self, ops: &[Op]) -> &Mirror {
        model::apply(ops, &mut self.design, &mut self.overlay).unwrap();
        let step = self.run.update(stage(&self.world), &self.design, &self.overlay, ops);
        step.into_iter().for_each(|step| self.show(step));
        &self.mirror
    }

    fn save(&mut self, path: &str, text: &str) -> &Mirror {
        self.world = self.world.with(&[(path, text)]);
        self.edit(&[])
    }
}

const WALK: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n";

fn paint(column: u16, row: u16, kind: &str) -> Op {
    let tile = Tile { kind: kind.parse().unwrap(), settings: Default::default() };
    Op::Paint { at: Cell(column, row), tile: Some(tile) }
}

#[test]
fn a_saved_level_keeps_gathered_gems_and_surviving_creatures() {
    let level =
        |places: &str| format!("map = '''\n@ * . . * . X\n. . . . . . .'''\nplace = [{places}]");
    let (sentry, shade) = ("{ kind = 'sentry', at = [0, 1] }", "{ kind = 'shade', at = [6, 1] }");
    let mut table = Table::new(&level(sentry), WALK);
    table.step(2);
    let shown = table.save(LEVEL, &level(&format!("{shade}, {sentry}")));
    assert_eq!((shown.step, shown.places("wisp")), (2, vec![Cell(2, 0)]));
    assert_eq!(
        (shown.places("sentry"), shown.places("shade")),
        (vec![Cell(2, 1)], vec![Cell(6, 1)])
    );
    assert_eq!(shown.cells[&Cell(1, 0)].tile.as_deref(), Some("floor"));
    assert_eq!(table.save(LEVEL, &level("")).actors.len(), 1);
    assert_eq!(table.step(4).ending.as_ref().unwrap().outcome, Outcome::Won);
    assert!(table.run.changed());
}

#[test]
fn a_mechanic_that_is_turned_off_takes_its_marks_with_it() {
    let mut table = Table::new("map = '@ :'\nmechanics.tide = { low = 1 }", "");
    assert_eq!(&*table.step(1).cells[&Cell(1, 0)].marks[0], "water");
    assert_eq!(table.save(LEVEL, "map = '@ :'").cells.len(), 0);
}

#[test]
fn a_repainted_cell_starts_afresh() {
    let mut table = Table::new("map = '@ * . .'", WALK);
    assert_eq!(table.step(2).cells.len(), 1);
    assert_eq!(table.edit(&[paint(1, 0, "gem")]).cells.len(), 0);
}

#[test]
fn a_wall_on_the_wisp_restarts_a_puzzle_and_says_why() {
    for (sandbox, steps) in [(false, 0), (true, 2)] {
        let mut table = Table::new(&format!("sandbox = {sandbox}\nmap = '@ . . .'"), WALK);
        table.step(2);
        let shown = table.edit(&[paint(2, 0, "wall")]);
        assert_eq!((shown.step, shown.places("wisp")), (steps, vec![Cell(0, 0)]));
        assert_eq!(table.notices, ["Wisp 1 starts again, because its cell is now closed to it."]);
    }
}

#[test]
fn runes_keep_their_memory_through_edits_and_new_rules() {
    let mut table = Table::new(
        "map = '@'",
        "on = { kind = 'spark' }\ncount = { kind = 'counter', to = 5, up = 'on' }",
    );
    table.step(2);
    let value = Some(model::Value::Number(4));
    table.edit(&[Op::SetRune {
        id: "count".parse().unwrap(),
        setting: "to".parse().unwrap(),
        value,
    }]);
    table.save("world/rules/runes/aaa.luau", "return { icon = 'wisp.svg', family = 'sense' }");
    assert!(!table.step(2).is_lit("count"));
    assert!(table.step(1).is_lit("count"));
}

#[test]
fn a_rune_without_its_file_lies_dormant_and_wakes() {
    let mut table = Table::new("map = '@ . . . .'", WALK);
    assert!(table.step(1).is_lit("on"));
    let shown = table.save("world/rules/runes/spark.luau", "");
    assert_eq!(
        (&*shown.flaws[0].rune, shown.flaws[0].kind, shown.is_lit("on")),
        ("on", FlawKind::Dormant, false)
    );
    assert_eq!(table.step(1).places("wisp"), [Cell(1, 0)]);
    assert_eq!(
        table
            .save(
                "world/rules/runes/spark.luau",
                include_str!("../../../world/rules/runes/spark.luau")
            )
            .flaws,
        []
    );
    assert_eq!(table.step(1).places("wisp"), [Cell(2, 0)]);
}

#[test]
fn a_loop_without_memory_is_dark_and_the_rest_runs_on() {
    let runes = format!(
        "{WALK}a = {{ kind = 'not', in = 'b' }}\nb = {{ kind = 'not', in = 'a' }}\nc = {{ kind = 'not', in = 'b' }}"
    );
    let mut table = Table::new("map = '@ . .'", &runes);
    let shown = table.step(1);
    let looped: BTreeSet<_> =
        shown.flaws.iter().filter(|it| it.kind == FlawKind::Loop).map(|it| &*it.rune).collect();
    assert_eq!(looped, ["a", "b"].into());
    assert_eq!(["a", "b", "c"].map(|rune| shown.is_lit(rune)), [false, false, true]);
    assert_eq!(shown.places("wisp"), [Cell(1, 0)]);
}

#[test]
fn a_failing_rule_holds_the_run_where_it_was_until_it_is_mended() {
    let rule = |bad: u16| {
        format!(
            "return {{ memory = {{ age = {{ max = 99 }} }}, settle = function(self)
            assert(self.memory.age:get() ~= {bad}, 'worn out') self.memory.age:add(1) end }}"
        )
    };
    let mut table = Table::new(&format!("map = '@{}'", " .".repeat(20)), WALK);
    table.save("world/rules/mechanics/wear.luau", &rule(9));
    table.step(9);
    assert_eq!((table.run.step(), &*table.run.fault().unwrap().message), (None, "worn out"));
    assert_eq!(
        table.save("world/rules/mechanics/wear.luau", &rule(50)).places("wisp"),
        [Cell(9, 0)]
    );
    assert_eq!(table.step(1).places("wisp"), [Cell(10, 0)]);
}

#[test]
fn a_new_picture_or_a_moved_stone_is_no_change() {
    let mut table = Table::new("map = '@ . . .'", WALK);
    table.step(1);
    table.save("assets/wisp.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    table.edit(&[Op::MoveRune { id: "go".parse().unwrap(), at: model::Point(9, 9) }]);
    assert!(!table.run.changed());
}

#[test]
fn a_step_says_only_what_changed() {
    let mut table = Table::new("map = '@ . #'", WALK);
    table.step(1);
    let events = vec![Event::Bump { wisp: 1, toward: Facing::East }];
    assert_eq!(table.run.step().unwrap(), Step { step: 2, events, ..Step::default() });
}

const NEST: &str =
    "return { sprite = 'wisp.svg', memory = { age = { max = 3 } }, act = function(self)
    if self.memory.age:is(3) then return self:remove() end
    self.memory.age:add(1)
    if self:chance(1, 3) then self:cell('ahead'):spawn('nest', 'left') end
end }";

#[test]
fn clients_stay_in_step_through_any_changes() {
    let base = World::base();
    let catalogue = base.catalogue();
    for seed in 0..12 {
        let mut any = Arbitrary::new(catalogue, seed, 7, 3);
        let mut table = Table::with_design(&any.level(4, seed % 3 != 0), any.design(12));
        for _ in 0..80 {
            let id: PlacementId = any.one(&["wisp-2", "wisp-4", "a", "b"]).parse().unwrap();
            let rune = any.one(&table.design.runes.keys().cloned().collect::<Vec<_>>()).clone();
            match any.random.random_range(0..24) {
                0 => {
                    any.side = any.random.random_range(5..9);
                    table.save(LEVEL, &any.level(4, seed % 3 != 0))
                }
                1 if seed % 2 == 0 => table
                    .save("world/rules/creatures/nest.luau", any.one::<&str>(&[NEST, NEST, ""])),
                2 => table.edit(&[paint(
                    any.cell().0,
                    any.cell().1,
                    &any.one(&catalogue.tiles).kind.id,
                )]),
                3 | 4 => {
                    let kind = if id.wisp().is_some() {
                        "wisp"
                    } else {
                        *any.one(&["nest", "toad", "wall"])
                    };
                    let (kind, settings) = (kind.parse().unwrap(), Default::default());
                    table.edit(&[Op::DropActor {
                        id,
                        actor: Dropped {
                            kind,
                            at: any.cell(),
                            facing: Facing::West,
                            settings,
                            claim: None,
                        },
                    }])
                }
                5 => table.edit(&[Op::RemoveActor { id }]),
                6 => table.edit(&[Op::RemoveRune { id: rune }]),
                7 if any.random.random_ratio(1, 4) => table.edit(&[Op::ClearOverlay]),
                _ if table.run.is_over() => {
                    let step = table.run.restart(any.random.random());
                    table.show(step);
                    continue;
                }
                _ => table.step(1),
            };
        }
    }
}

#[test]
fn a_wisp_that_walks_into_a_wall_is_seen_to_bump() {
    let mut table = Table::new("map = '@ . # X'", WALK);
    let mut events = || table.run.step().unwrap().events;
    assert_eq!(events(), []);
    assert_eq!(events(), [Event::Bump { wisp: 1, toward: Facing::ALL[0] }]);
}
