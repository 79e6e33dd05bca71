//! What editors are doing just now. It is never stored, and any of it may be lost.

use serde::{Deserialize, Serialize};

use super::PeerId;
use crate::model::{Cell, Name, Point, RuneId};

/// News of one editor. Each part replaces the last of its kind, and one that is absent is unchanged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Presence {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hand: Option<Hand>,
    /// The selected runes and notes. Of a large selection, only the first are passed on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Vec<RuneId>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub views: Option<Views>,
    /// It is told to those who are there, and not to those who come later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointing: Option<Pointing>,
}

/// The pointer, and the gesture that it is making.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Hand {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loom: Option<Point>,
    /// A cell is 112 wide, and rows are 96 apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<Point>,
    /// Where one of the selection has been dragged to. The others keep their distance from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drag: Option<(RuneId, Point)>,
    /// A thread that is being drawn, from its output's end to its input's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<(Point, Point)>,
    /// A rune of this kind, on its way from the palette.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stone: Option<(Name, Point)>,
}

/// The top left and bottom right corners of what someone sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Views {
    pub loom: (Point, Point),
    pub map: (Point, Point),
    /// Whose views they keep to. The corners are then out of date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<PeerId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pointing {
    /// Differs from the last, since the same news may be heard twice.
    pub nth: u32,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Spot {
    Cell { at: Cell },
    Rune { id: RuneId },
    Loom { at: Point },
}
