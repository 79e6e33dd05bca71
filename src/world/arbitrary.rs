//! Random levels and designs for property tests, drawn from every kind in a catalogue.

use std::fmt::Write;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::model::*;

pub struct Arbitrary<'a> {
    catalogue: &'a Catalogue,
    pub random: Xoshiro256PlusPlus,
    pub side: u16,
    pub wisps: u8,
}

impl<'a> Arbitrary<'a> {
    pub fn new(catalogue: &'a Catalogue, seed: u64, side: u16, wisps: u8) -> Self {
        Self { catalogue, random: Xoshiro256PlusPlus::seed_from_u64(seed), side, wisps }
    }

    pub fn one<'b, T>(&mut self, of: &'b [T]) -> &'b T {
        of.choose(&mut self.random).unwrap()
    }

    pub fn cell(&mut self) -> Cell {
        Cell(self.random.random_range(0..self.side), self.random.random_range(0..self.side))
    }

    /// Numbers stay small, and so do the chains that they make.
    pub fn settings(&mut self, kind: &Kind) -> Settings {
        let mut value = |domain: &Domain| match domain {
            Domain::Flag => Value::Flag(self.random.random()),
            Domain::Number { min, max } => {
                Value::Number(self.random.random_range(*min..=*max.min(&(min + 3))))
            }
            Domain::Choice { options } => Value::Name(self.one(options).clone()),
            Domain::Tag => Value::Name(self.one(&self.catalogue.tags).clone()),
            Domain::Odds { .. } => Value::Pair(self.random.random_range(0..=4), 4),
            Domain::Cell => Value::Pair(self.cell().0.into(), self.cell().1.into()),
            Domain::Wisp => Value::Number(self.random.random_range(1..=self.wisps).into()),
        };
        kind.settings.iter().map(|setting| (setting.id.clone(), value(&setting.domain))).collect()
    }

    fn toml(&mut self, kind: &Kind) -> String {
        self.settings(kind).iter().map(|(id, value)| format!("{id} = {value}\n")).collect()
    }

    /// The text of a level. The wisps start in the top row, and creatures below it.
    pub fn level(&mut self, creatures: usize, sandbox: bool) -> String {
        let catalogue = self.catalogue;
        let mut glyphs: Vec<char> = catalogue.tiles.iter().filter_map(|tile| tile.glyph).collect();
        glyphs.extend("..........XX~".chars());
        let mut text = format!(
            "sandbox = {sandbox}\nlimit = 12\nfacing = [\"east\", \"south-east\"]\nmap = \"\"\"\n"
        );
        for cell in 0..self.side * self.side {
            text.push(if cell < self.wisps.into() { '@' } else { *self.one(&glyphs) });
            text.push(if (cell + 1) % self.side == 0 { '\n' } else { ' ' });
        }
        text += "\"\"\"\n";
        let kinds =
            (0..creatures).map(|_| &self.one(&catalogue.creatures).kind).collect::<Vec<_>>();
        for kind in kinds.into_iter().chain([&self.one(&catalogue.tiles).kind]) {
            let [a, b] =
                [self.cell(), self.cell()].map(|Cell(column, row)| Cell(column, row.max(1)));
            let (facing, settings) = (self.one(&Facing::NAMES), self.toml(kind));
            writeln!(
                text,
                "[[place]]\nkind = \"{}\"\nat = [{a}, {b}]\nfacing = \"{facing}\"\n{settings}",
                kind.id
            )
            .unwrap();
        }
        for mechanic in catalogue.mechanics.iter().filter(|mechanic| mechanic.optional) {
            if self.random.random_ratio(1, 4) {
                writeln!(text, "[mechanics.{}]\n{}", mechanic.kind.id, self.toml(&mechanic.kind))
                    .unwrap();
            }
        }
        text
    }

    /// `runes` of any kind and some to walk with, joined so that every loop has a memory in it.
    pub fn design(&mut self, runes: usize) -> Design {
        let catalogue = self.catalogue;
        let named = |id: &str| catalogue.runes.iter().find(|it| &*it.kind.id == id).unwrap();
        let mut kinds = vec![named("chance"), named("spark")];
        kinds.extend((0..runes).map(|_| self.one(&catalogue.runes)));
        kinds.extend((0..self.wisps).flat_map(|_| ["move", "right"].map(named)));
        let id = |index: usize| -> RuneId { format!("r{index}").parse().unwrap() };
        let mut design = Design::default();
        for (index, kind) in kinds.iter().enumerate() {
            let settings = self.settings(&kind.kind);
            design.runes.insert(id(index), Rune::new(kind.kind.id.clone(), Point(0, 0), settings));
            for input in kind.inputs.iter().flat_map(|input| [input, input]) {
                let from =
                    self.random.random_range(0..if kind.delayed { kinds.len() } else { index });
                if let Some(output) = kinds[from].outputs.choose(&mut self.random) {
                    let (output, input) = (output.clone(), input.clone());
                    design.threads.insert(Thread { from: id(from), output, to: id(index), input });
                }
            }
        }
        design
    }
}
