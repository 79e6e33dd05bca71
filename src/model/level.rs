//! A level, as its file describes it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Cell, Design, Facing, Lesson, MechanicKind, Name, PlacementId, Settings};

pub const MAX_MAP_SIDE: u16 = 256;
pub const MAX_WISPS: u8 = 32;
/// The most wisps in a level that is not a sandbox.
pub const MAX_PUZZLE_WISPS: u8 = 4;
/// The most creatures on a map at once.
pub const MAX_CREATURES: usize = 2_000;
/// The most placements in a level, and in all of its variants together.
pub const MAX_PLACEMENTS: usize = 10_000;
pub const MAX_LIMIT: u32 = 12_000;
pub const MAX_VARIANTS: usize = 1_000;
pub const DEFAULT_ORDER: i32 = 1_000;
pub const MAX_ORDER: i32 = 1_000_000;
/// In characters, as are the next two.
pub const MAX_LEVEL_NAME: usize = 80;
pub const MAX_GOAL: usize = 500;
pub const MAX_CHAPTER: usize = 40;
pub const MAX_HINTS: usize = 8;
/// In characters.
pub const MAX_HINT: usize = 300;
/// The most placements in a small picture of a level.
const MAX_SAMPLED: usize = 64;
/// The `kind` that places a wisp, and the tag that every wisp has.
pub const WISP: &str = "wisp";

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub name: String,
    /// What to do, in a sentence or two.
    pub goal: String,
    /// Levels are listed by this, then by id.
    pub order: i32,
    /// Levels with a chapter make the campaign. The others are always open.
    pub chapter: Option<String>,
    /// Revealed one at a time.
    pub hints: Vec<String>,
    pub tutorial: Vec<Lesson>,
    pub par: Par,
    /// The kinds of rune that a winning design may have. Nothing means all.
    pub allow: Option<BTreeSet<Name>>,
    /// The most runes that a winning design may have.
    pub max_runes: Option<u32>,
    /// Steps allowed for a gold star.
    pub limit: Option<u32>,
    /// It never ends: a wisp that is lost or leaves starts again.
    pub sandbox: bool,
    /// False if it is too crowded to prove, and is judged by sampled runs.
    pub murphy: bool,
    /// The tile of each cell. Rows may differ in length.
    pub rows: Vec<Vec<Name>>,
    /// Wisps, creatures and tiles put down when a run starts, each drawn on its own.
    pub placements: Vec<Placement>,
    /// One of these is drawn, and its placements follow the others.
    pub variants: Vec<Vec<Placement>>,
    /// Mechanics that the level turns on, with their settings, or off.
    pub mechanics: BTreeMap<Name, Option<Settings>>,
    /// What is on the loom when a room first comes here.
    pub design: Design,
}

/// What a good gold design achieves. Each may be met by a different design.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Par {
    pub runes: Option<u32>,
    /// Judged on the proof's mean.
    pub steps: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    /// The same for as long as the placement reads the same, wherever it stands in the file.
    pub id: PlacementId,
    /// A tile, a creature or [`WISP`].
    pub kind: Name,
    /// One of these is drawn. Never empty.
    pub at: Vec<Cell>,
    /// One of these is drawn. Never empty.
    pub facing: Vec<Facing>,
    pub settings: Settings,
}

impl Level {
    pub fn width(&self) -> u16 {
        self.rows.iter().map(Vec::len).max().unwrap_or(0) as u16
    }

    pub fn height(&self) -> u16 {
        self.rows.len() as u16
    }

    /// What the level sets of a mechanic, or nothing if the mechanic is off.
    pub fn settings_of(&self, mechanic: &MechanicKind) -> Option<&Settings> {
        static DEFAULTS: Settings = Settings::new();
        let usual = (!mechanic.optional).then_some(&DEFAULTS);
        self.mechanics.get(&mechanic.kind.id).map_or(usual, Option::as_ref)
    }

    /// What is placed in one of the ways that a run may start, wisps first, for a small picture.
    pub fn sample_deal(&self) -> Vec<(Name, Cell)> {
        let variant = self.variants.iter().take(1).flatten();
        let mut placed: Vec<_> = self.placements.iter().chain(variant).collect();
        placed.sort_by_key(|it| &*it.kind != WISP);
        let mut deal: Vec<(Name, Cell)> = Vec::new();
        for Placement { kind, at, .. } in placed.into_iter().take(MAX_SAMPLED) {
            let free = at.iter().find(|cell| deal.iter().all(|(_, taken)| taken != *cell));
            deal.push((kind.clone(), *free.unwrap_or(&at[0])));
        }
        deal
    }

    pub fn allows(&self, kind: &Name) -> bool {
        self.allow.as_ref().is_none_or(|kinds| kinds.contains(kind))
    }

    /// Why a design earns nothing here, however well it does. It may still be built and run.
    pub fn objection_to(&self, design: &Design) -> Option<String> {
        if let Some(rune) = design.runes_in_play().find(|rune| !self.allows(&rune.kind)) {
            return Some(format!("this level does not allow the rune `{}`", rune.kind));
        }
        let (count, cap) = (design.runes_in_play().count(), self.max_runes?);
        (count > cap as usize)
            .then(|| format!("the design has {count} runes, and this level allows {cap}"))
    }

    pub fn max_wisps(&self) -> u8 {
        if self.sandbox { MAX_WISPS } else { MAX_PUZZLE_WISPS }
    }
}

impl PlacementId {
    pub fn of_wisp(number: u8) -> Self {
        format!("{WISP}-{number}").parse().expect("a word and a number make an id")
    }

    /// The number of the wisp that this places, if it places one.
    pub fn wisp(&self) -> Option<u8> {
        let number = self.strip_prefix(WISP)?.strip_prefix('-')?.parse().ok()?;
        ((1..=MAX_WISPS).contains(&number) && *self == Self::of_wisp(number)).then_some(number)
    }
}

/// How a run, or one wisp's part in it, ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Won,
    Lost,
}
