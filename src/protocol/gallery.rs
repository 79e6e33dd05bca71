//! The gallery's JSON. A request carries a level or a design, and never a figure: the server works
//! out every score itself, and refuses a field that it doesn't know. No answer carries a design.

use serde::{Deserialize, Serialize};

use crate::{
    identity::Secret,
    model::{Cell, Design, Name, Overlay, WorldId},
};

/// A published level. A number is never used twice.
pub type GalleryId = u32;

/// `POST /api/gallery/search`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct GallerySearch {
    /// Each word must be in a level's name or goal, or in its author's name.
    pub text: String,
    pub order: GalleryOrder,
    /// From 0. Past the end, it is the last.
    pub page: u32,
    pub only_mine: bool,
    #[cfg_attr(test, ts(type = "string | null"))]
    pub key: Option<Secret>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum GalleryOrder {
    #[default]
    Newest,
    MostPlayed,
    MostSolved,
    LeastSolved,
    Name,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GalleryPage {
    pub levels: Vec<GalleryCard>,
    /// On all pages.
    pub found: u32,
    pub page: u32,
    pub pages: u32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GalleryCard {
    pub id: GalleryId,
    /// From 1. It grows when the author changes how the level plays.
    pub revision: u32,
    pub world: WorldId,
    pub name: String,
    pub goal: String,
    pub author: String,
    /// Another player's level that it started as, while that is up.
    pub remix_of: Option<Original>,
    /// In seconds since 1970.
    pub published: i64,
    /// How many rooms have been made to play it.
    pub plays: u32,
    /// How many players have a gold design on its boards.
    pub solvers: u32,
    pub is_mine: bool,
    pub thumbnail: Thumbnail,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Original {
    pub id: GalleryId,
    pub name: String,
    pub author: String,
}

/// A map in small. A large one is sampled.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Thumbnail {
    pub tiles: Vec<Name>,
    /// Each cell is a place in `tiles`.
    pub rows: Vec<Vec<u16>>,
    /// Wisps, creatures and placed tiles, in one of the ways that a run may start.
    pub placed: Vec<(Name, Cell)>,
}

/// The body of `view` and `withdraw`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct GalleryVisitor {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GalleryLevel {
    pub card: GalleryCard,
    pub limit: Option<u32>,
    /// The most runes that a design on the `slowest` board may have.
    pub slowest_runes: u32,
    pub boards: Vec<LeaderBoard>,
    /// How many designs are off the boards until they are proved again.
    pub proving: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Contest {
    /// The fewest steps on average, with gold.
    Steps,
    /// The fewest runes, with gold.
    Runes,
    /// The most steps at worst, of a win that is certain and bounded.
    Slowest,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LeaderBoard {
    pub contest: Contest,
    pub players: u32,
    /// The leaders, and then the visitor if they come later.
    pub places: Vec<BoardPlace>,
    /// Of each player's best.
    pub histogram: Histogram,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardPlace {
    /// From 1. Equal scores share one.
    pub rank: u32,
    pub name: String,
    pub score: f64,
    pub is_mine: bool,
}

/// Bar `n` counts the scores from `from + n * width` up to the next bar's.
#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Histogram {
    pub from: f64,
    pub width: f64,
    pub counts: Vec<u32>,
}

/// `POST /api/gallery/levels`, and `edit`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Publication {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    /// The author's.
    pub name: String,
    pub world: WorldId,
    pub overlay: Overlay,
    pub design: Design,
    /// Of a run that the design wins, which will do in place of gold.
    pub seed: Option<u32>,
    /// The published level that it started as.
    pub remix_of: Option<GalleryId>,
}

/// The body of `scores`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Submission {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    pub name: String,
    pub design: Design,
}

/// The body of `rooms`.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct GalleryRoom {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    /// The room gets a copy that can be edited. The author's also gets their design.
    #[serde(default)]
    pub remix: bool,
}
