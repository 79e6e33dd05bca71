//! A network of runes. It names kinds, ports and settings without knowing whether the rules have
//! them, so that a change of rules can never damage it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Name, NoteId, RuneId, Settings};

pub const MAX_RUNES: usize = 20_000;
pub const MAX_THREADS: usize = 60_000;
pub const MAX_NOTES: usize = 500;
/// In characters.
pub const MAX_LABEL: usize = 40;
pub const MAX_NOTE: usize = 1_000;
/// The most settings that one rune, tile or creature may have.
pub const MAX_SETTINGS: usize = 16;
/// How far from the loom's origin a rune may lie, along each axis.
pub const LOOM_REACH: i32 = 1_000_000;

/// Every thread joins two runes of the design.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Design {
    pub runes: BTreeMap<RuneId, Rune>,
    pub threads: BTreeSet<Thread>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<NoteId, Note>,
}

impl Design {
    /// The runes that count towards a cap, a par or a score: all but the muted.
    pub fn runes_in_play(&self) -> impl Iterator<Item = &Rune> {
        self.runes.values().filter(|rune| !rune.muted)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rune {
    pub kind: Name,
    pub at: Point,
    #[serde(default)]
    pub settings: Settings,
    /// It takes no part, and its outputs are dark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub label: Option<String>,
}

#[cfg(test)]
impl Rune {
    pub fn new(kind: Name, at: Point, settings: Settings) -> Self {
        Self { kind, at, settings, muted: false, label: None }
    }
}

/// Words on the loom, which the run never sees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Note {
    pub at: Point,
    pub text: String,
}

/// Whether a character could steer a terminal, break a line, or reorder the text around it.
pub fn is_unruly(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn is_label(text: &str) -> bool {
    (1..=MAX_LABEL).contains(&text.chars().count()) && !text.contains(is_unruly)
}

pub fn is_note(text: &str) -> bool {
    text.chars().count() <= MAX_NOTE && !text.contains(|it| it != '\n' && is_unruly(it))
}

/// `[x, y]` of a stone's centre on the loom. A stone is about 64 across, and `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point(pub i32, pub i32);

impl Point {
    pub fn is_on_the_loom(self) -> bool {
        [self.0, self.1].iter().all(|axis| (-LOOM_REACH..=LOOM_REACH).contains(axis))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Thread {
    pub from: RuneId,
    pub output: Name,
    pub to: RuneId,
    pub input: Name,
}

/// Why a rune takes no part in the run. It stays in the design, and its outputs are dark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Flaw {
    pub rune: RuneId,
    pub kind: FlawKind,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FlawKind {
    /// The rules or the level don't have its kind, or a port, setting or wisp that it uses.
    Dormant,
    /// It is part of a loop of threads with no memory rune in it.
    Loop,
    /// An editor has switched it off.
    Muted,
}
