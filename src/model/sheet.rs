//! Levels and animations as clients read them, from the files under `derived/`.

use serde::Serialize;

use super::{Cell, Lesson, LevelId, Name, Par};

/// An entry of `derived/levels.json`, which lists a world's levels in order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LevelEntry {
    pub id: LevelId,
    pub name: String,
    pub goal: String,
    pub sandbox: bool,
    /// Levels with a chapter make the campaign. The others are always open.
    pub chapter: Option<String>,
    pub par: Par,
}

/// `derived/levels/<id>.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LevelSheet {
    #[serde(flatten)]
    pub entry: LevelEntry,
    pub limit: Option<u32>,
    pub hints: Vec<String>,
    pub tutorial: Vec<Lesson>,
    /// The kinds of rune that a winning design may have. Null means all.
    pub allow: Option<Vec<Name>>,
    pub max_runes: Option<u32>,
    pub width: u16,
    pub height: u16,
    /// A tile's glyph for each cell, one code point each. A row may be shorter than `width`.
    pub rows: Vec<String>,
    /// Wisps, creatures and placed tiles, in one of the ways that a run may start.
    pub placed: Vec<(Name, Cell)>,
    /// The most wisps that it can hold.
    pub max_wisps: u8,
    /// Paths under `assets/` to have at hand before showing it, the palette's icons included.
    pub assets: Vec<String>,
}

/// A value in `derived/animations.json`, whose keys are paths under `assets/`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Animation {
    /// Paths under `assets/`. Each is cut into a grid, whose cells are frames in reading order.
    pub pictures: Vec<String>,
    pub columns: u8,
    pub rows: u8,
    /// How many of the cells are shown.
    pub frames: u8,
    pub fps: u8,
}
