//! What a room's editors have changed on a level. It lies over the level's file, so the author's
//! saves keep arriving underneath. A level that is made in a room has no file, and is all overlay.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cell, Facing, Name, Piece, Placement, PlacementId, Plan, Settings, WISP};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overlay {
    /// Painted cells, as `[cell, tile]` pairs.
    #[serde(with = "pairs")]
    #[cfg_attr(test, ts(as = "Vec<(Cell, Tile)>"))]
    pub tiles: BTreeMap<Cell, Tile>,
    /// Wisps and creatures dropped on the map. Null takes away the level's own of that id.
    pub actors: BTreeMap<PlacementId, Option<Dropped>>,
    /// Of a made level, as are `pieces`.
    #[serde(default, skip_serializing_if = "Plan::is_default")]
    #[cfg_attr(test, ts(as = "Option<Plan>", optional))]
    pub plan: Plan,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<BTreeMap<PlacementId, Piece>>", optional))]
    pub pieces: BTreeMap<PlacementId, Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile {
    pub kind: Name,
    #[serde(default)]
    pub settings: Settings,
}

/// Where a wisp or a creature starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Dropped {
    /// A creature, or `wisp` under an id of the form `wisp-N`.
    pub kind: Name,
    pub at: Cell,
    pub facing: Facing,
    #[serde(default)]
    pub settings: Settings,
    /// Of the `add-wisp` that put it there, by which its author finds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub claim: Option<Name>,
}

impl Overlay {
    /// The wisps that editors have put down.
    pub fn wisps(&self) -> impl Iterator<Item = (&PlacementId, &Dropped)> {
        let dropped = self.actors.iter().filter_map(|(id, actor)| Some((id, actor.as_ref()?)));
        dropped.filter(|(_, actor)| &*actor.kind == WISP)
    }
}

impl Dropped {
    pub fn placement(&self, id: &PlacementId) -> Placement {
        let Self { kind, at, facing, settings, .. } = self.clone();
        Placement { id: id.clone(), kind, at: vec![at], facing: vec![facing], settings }
    }
}

/// A map as a list of pairs, since neither JSON nor JavaScript has lists as keys.
mod pairs {
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(map: &BTreeMap<Cell, Tile>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<Cell, Tile>, D::Error> {
        Vec::<(Cell, Tile)>::deserialize(from).map(BTreeMap::from_iter)
    }
}
