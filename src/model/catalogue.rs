//! What a world's rules offer, without how any of it behaves. Clients read it from
//! `derived/catalogue.json`; levels and designs are checked against it.

use serde::Serialize;

use super::{Name, Setting, Settings, Value};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    pub runes: Vec<RuneKind>,
    pub tiles: Vec<TileKind>,
    pub creatures: Vec<CreatureKind>,
    pub mechanics: Vec<MechanicKind>,
    pub marks: Vec<MarkKind>,
    pub tags: Vec<Name>,
    /// The tile under a wisp's start.
    pub ground: Name,
    /// The tile of every cell off the map.
    pub edge: Name,
    /// The wisp's picture, as a path under `assets/`.
    pub wisp: String,
    /// Whether that picture stays upright and is given a face. If not, it faces east and is turned.
    pub wisp_face: bool,
}

/// What every kind has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Kind {
    /// The name of the rule's file, without `.luau`.
    pub id: Name,
    pub name: String,
    pub help: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RuneKind {
    #[serde(flatten)]
    pub kind: Kind,
    /// A path under `assets/`.
    pub icon: String,
    pub family: Family,
    pub inputs: Vec<Name>,
    pub outputs: Vec<Name>,
    /// Its outputs depend on earlier steps alone, so a loop of threads may pass through it.
    pub delayed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    Sense,
    Logic,
    Memory,
    Action,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TileKind {
    #[serde(flatten)]
    pub kind: Kind,
    /// A path under `assets/`.
    pub sprite: String,
    /// Its letter in a level's map. Without one it can only be placed or painted.
    pub glyph: Option<char>,
    pub tags: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CreatureKind {
    #[serde(flatten)]
    pub kind: Kind,
    /// A path under `assets/`, drawn facing east.
    pub sprite: String,
    pub tags: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MechanicKind {
    #[serde(flatten)]
    pub kind: Kind,
    /// Off unless a level asks for it.
    pub optional: bool,
}

/// Something that rules lay on a cell, over its tile. Its id is also a tag.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MarkKind {
    pub id: Name,
    /// A path under `assets/`.
    pub sprite: String,
}

impl Kind {
    pub fn setting(&self, id: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| &*setting.id == id)
    }

    /// A value for each setting, in the order declared, or why `chosen` doesn't fit this kind.
    pub fn resolve(&self, chosen: &Settings, tags: &[Name]) -> Result<Vec<Value>, String> {
        for (id, value) in chosen {
            let Some(setting) = self.setting(id) else {
                return Err(format!("`{}` has no setting `{id}`", self.id));
            };
            if !setting.domain.admits(value, tags) {
                return Err(format!(
                    "`{id}` is {value}, but must be {}",
                    setting.domain.describe(tags)
                ));
            }
        }
        let value = |setting: &Setting| chosen.get(&setting.id).unwrap_or(&setting.default).clone();
        Ok(self.settings.iter().map(value).collect())
    }
}

impl Catalogue {
    pub fn tile(&self, id: &str) -> Option<usize> {
        self.tiles.iter().position(|tile| &*tile.kind.id == id)
    }

    pub fn creature(&self, id: &str) -> Option<usize> {
        self.creatures.iter().position(|creature| &*creature.kind.id == id)
    }
}
