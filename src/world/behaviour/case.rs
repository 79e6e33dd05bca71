//! A small map, a design and what is to happen, step by step.

use std::{collections::VecDeque, sync::Arc, sync::LazyLock};

use serde::Deserialize;

use crate::{
    model::{Cell, Outcome},
    sim::*,
    world::World,
};

/// Plays back an input row of a trace.
const TAPE: &str = r#"return {
    icon = "runes/spark.svg",
    settings = { { id = "bits", max = 65535 } },
    memory = { step = { max = 16 } },
    show = function(self) return bit32.btest(self.settings.bits, 2 ^ self.memory.step:get()) end,
    take = function(self) self.memory.step:add(1) end,
}"#;

static WORLD: LazyLock<Arc<World>> =
    LazyLock::new(|| World::base().with(&[("world/rules/runes/tape.luau", TAPE)]));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What it shows, as the rest of a sentence about the rule.
    pub it: String,
    /// `@` if none is given.
    map: Option<String>,
    /// The rest of the level's file.
    level: Option<String>,
    runes: Option<String>,
    /// Rows with a column for each step. `a > x . x` is a rune `a` that is lit in steps 1 and 3.
    /// One named `move`, `left` or `right`, with a wisp's number if not 1, steers that wisp.
    /// `name | ...` is what [`Run::probe`] is to find after each step.
    trace: String,
    /// Every draw, in order, with its odds and its result: `3/4:yes 1/2:no`.
    #[serde(default)]
    draws: String,
    /// Why the last wisp to leave the map did.
    reason: Option<String>,
    edit: Option<Edit>,
}

/// Replaces parts of the case while it runs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    after: usize,
    map: Option<String>,
    level: Option<String>,
    runes: Option<String>,
}

impl Case {
    fn rows(&self, sign: char) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let rows = self.trace.lines().filter_map(move |line| line.split_once(sign));
        rows.map(|(name, steps)| (name.trim(), steps.split_whitespace().collect()))
    }

    fn program(&self, edit: Option<&Edit>) -> Arc<Program> {
        let part = |own: &Option<String>, edited: fn(&Edit) -> &Option<String>| {
            edit.and_then(|edit| edited(edit).clone()).or(own.clone())
        };
        let map = part(&self.map, |it| &it.map).unwrap_or("@".into());
        let level = part(&self.level, |it| &it.level).unwrap_or_default();
        let mut runes = part(&self.runes, |it| &it.runes).unwrap_or_default();
        for (name, steps) in self.rows('>') {
            let bits = steps.iter().rfold(0, |bits, &it| bits << 1 | u16::from(it == "x"));
            runes += &format!("\n{name} = {{ kind = 'tape', bits = {bits} }}");
            if let (kind @ ("move" | "left" | "right"), wisp) = numbered(name) {
                runes +=
                    &format!("\ndo-{name} = {{ kind = '{kind}', wisp = {wisp}, in = '{name}' }}");
            }
        }
        let program = WORLD.program(&format!("map = '''\n{map}'''\n{level}"), &runes);
        assert!(program.flaws.is_empty(), "{}: {:?}", self.it, program.flaws);
        program
    }

    pub fn check(&self) -> Result<(), String> {
        let expected: Vec<_> = self.rows('|').collect();
        let mut found = vec![Vec::new(); expected.len()];
        let mut dice = Rigged(self.draws.split_whitespace().collect());
        let mut run = Run::begin(self.program(None), &mut dice);
        for step in 0..expected[0].1.len() {
            if let Some(edit) = self.edit.as_ref().filter(|edit| edit.after == step) {
                run.change(self.program(Some(edit)), &mut dice);
            }
            if run.state.outcome.is_none() {
                run.step(&mut dice);
                (found.iter_mut().zip(&expected)).for_each(|(row, it)| row.push(run.probe(it.0)));
            }
        }
        let mut report = String::new();
        for ((name, expected), found) in expected.iter().zip(found).filter(|(a, b)| a.1 != *b) {
            report += &format!("  {name} | {}, not {}\n", found.join(" "), expected.join(" "));
        }
        if self.reason.as_ref().is_some_and(|reason| *reason != run.seen.reason) {
            report += &format!("  the reason was {:?}\n", run.seen.reason);
        }
        if !dice.0.is_empty() {
            report += &format!("  it never drew {:?}\n", dice.0);
        }
        if report.is_empty() { Ok(()) } else { Err(report) }
    }
}

/// `wisp2` is the second `wisp`, and `wisp` the first.
fn numbered(name: &str) -> (&str, usize) {
    let word = name.trim_end_matches(|it: char| it.is_ascii_digit());
    (word, name[word.len()..].parse().unwrap_or(1))
}

struct Rigged<'a>(VecDeque<&'a str>);

impl Dice for Rigged<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        panic!("a case leaves nothing to a roll, and here is one of {sides} sides")
    }

    fn chance(&mut self, wins: u32, of: u32) -> bool {
        let result = self.0.pop_front().and_then(|it| it.strip_prefix(&format!("{wins}/{of}:")));
        result.unwrap_or_else(|| panic!("drew {wins}/{of}, with {:?} to follow", self.0)) == "yes"
    }
}

#[derive(Default)]
pub struct Seen {
    lit: Vec<u16>,
    reason: String,
    /// The numbers of the wisps that left the map in the last step.
    pub gone: Vec<u8>,
}

impl Witness for Seen {
    fn shown(&mut self, rune: usize, lit: u16) {
        self.lit[rune] = lit;
    }

    fn fate(&mut self, wisp: u8, _: Cell, _: Outcome, reason: &str) {
        self.gone.push(wisp);
        self.reason = reason.into();
    }
}

pub struct Run {
    runner: Runner,
    deal: Deal,
    pub state: State,
    pub seen: Seen,
}

impl Run {
    pub fn begin(program: Arc<Program>, dice: &mut impl Dice) -> Self {
        let deal = Deal::draw(&program.board, dice);
        let (mut state, mut runner) = (deal.state(&program), Runner::new(program));
        runner.start(&mut state, |_| true, dice, &mut ()).unwrap();
        Self { runner, deal, state, seen: Seen::default() }
    }

    pub fn step(&mut self, dice: &mut impl Dice) {
        self.seen.lit = vec![0; self.runner.program().runes.len()];
        self.seen.gone.clear();
        self.runner.step(&mut self.state, dice, &mut self.seen).unwrap();
    }

    fn change(&mut self, program: Arc<Program>, dice: &mut impl Dice) {
        let before = Portrait::of(self.runner.program(), &self.deal, &self.state);
        let Carried { deal, state, .. } = carry(&before, &program, &Touched::default(), dice);
        (self.deal, self.state) = (deal, state);
        self.runner.set_program(program);
    }

    /// | name | gives |
    /// |---|---|
    /// | `wisp`, `creature` | its cell, or `won` or `lost` |
    /// | `facing`, `gaze` | a wisp's facing and a creature's, such as `SE` |
    /// | `2,0` | that cell's tile and marks, such as `floor+dust` |
    /// | `end` | `.`, or how the run ended |
    /// | `status` | the status lines, with `_` for a space |
    /// | a rune | `.` if dark, `x` if lit, or the lit ones of its several outputs |
    fn probe(&mut self, name: &str) -> String {
        let program = self.runner.program().clone();
        let (board, catalogue) = (&program.board, WORLD.catalogue());
        if let Some((column, row)) = name.split_once(',') {
            let cell = self.state.cell(board, Cell(column.parse().unwrap(), row.parse().unwrap()));
            let marks = bits(cell.marks.into()).map(|mark| &*catalogue.marks[mark].id);
            let tile = &*catalogue.tiles[usize::from(cell.ground.kind)].kind.id;
            return [tile].into_iter().chain(marks).collect::<Vec<_>>().join("+");
        }
        let (wisps, creatures) = self.state.actors.split_at(board.wisps.len());
        let place = |actor: &Actor| match actor.presence {
            Presence::Here => format!("{},{}", actor.at.0, actor.at.1),
            gone => format!("{gone:?}").to_lowercase(),
        };
        let facing = |actor: &Actor| ["E", "SE", "SW", "W", "NW", "NE"][actor.facing as usize];
        match numbered(name) {
            ("wisp", number) => place(&wisps[number - 1]),
            ("facing", number) => facing(&wisps[number - 1]).into(),
            ("creature", number) => place(&creatures[number - 1]),
            ("gaze", number) => facing(&creatures[number - 1]).into(),
            ("end", _) => {
                self.state.outcome.map_or(".".into(), |it| format!("{it:?}").to_lowercase())
            }
            ("status", _) => self.runner.status(&self.state).unwrap().join("+").replace(' ', "_"),
            _ => {
                let rune = program.runes.iter().position(|rune| &*rune.id == name).expect(name);
                let kind = &catalogue.runes[program.instances[program.runes[rune].instance].rule.1];
                let lit = bits(self.seen.lit[rune].into()).map(|output| &*kind.outputs[output]);
                match &lit.collect::<Vec<_>>()[..] {
                    [] => ".".into(),
                    ["out"] => "x".into(),
                    outputs => outputs.join("+"),
                }
            }
        }
    }
}
