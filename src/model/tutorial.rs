//! A level's tutorial. The server only checks it; each player's page goes through it alone.

use serde::Serialize;

use super::{Cell, Name, Settings};

pub const MAX_LESSONS: usize = 40;
/// In characters.
pub const MAX_LESSON: usize = 300;

/// One thing that a tutorial says, with its arrow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lesson {
    pub say: String,
    pub point: Option<Landmark>,
    /// Where to drag from `point`.
    pub to: Option<Landmark>,
    pub until: Cue,
}

/// Something on the screen. A rune on the loom is named by its kind.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Landmark {
    Part {
        part: PagePart,
    },
    Palette {
        kind: Name,
    },
    Rune {
        kind: Name,
    },
    Port(KindPort),
    Setting {
        kind: Name,
        setting: Name,
    },
    Cell {
        at: Cell,
    },
    /// In hundredths of the loom's view.
    Loom {
        across: u8,
        down: u8,
    },
    /// The first element that a CSS selector matches.
    Selector {
        selector: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KindPort {
    pub kind: Name,
    pub port: Name,
    pub is_output: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PagePart {
    Palette,
    Loom,
    Map,
    Goal,
    Hint,
    Verdict,
    ShowMe,
    Play,
    Step,
    Restart,
    Timeline,
    NextLevel,
    Levels,
    Invite,
}

/// What a lesson waits for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Cue {
    /// The lesson's own button.
    Read,
    /// A click on what it points at.
    Clicked,
    Stepped,
    Won,
    Lost,
    Gold,
    /// The design has `count` runes of this kind with these settings.
    Rune {
        kind: Name,
        count: u8,
        settings: Settings,
    },
    Thread {
        from: KindPort,
        to: KindPort,
    },
}
