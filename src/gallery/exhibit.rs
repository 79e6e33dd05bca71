//! A level or a design, made ready to be stored.

use super::packed::pack;
use crate::{
    content::Hash,
    model::{Cell, Design, Level, Overlay, Placement, Point, WorldId},
    protocol::{GalleryId, Thumbnail},
    world::{Usage, World},
};

/// Deflated.
const MAX_LEVEL_BYTES: usize = 256 << 10;
const MAX_DESIGN_BYTES: usize = 16 << 10;
const MAX_AUTHORS_DESIGN_BYTES: usize = 64 << 10;
/// For the slowest win, on a level with no cap of its own.
const USUAL_RUNE_CAP: u32 = 16;
const THUMBNAIL_SIDE: u16 = 48;

/// What a level's scores depend on, besides the rules.
#[derive(Clone)]
pub struct Terms {
    /// Of all but its words. It is the same in every build.
    pub hash: Hash,
    pub usage: Usage,
}

/// What a score was proved on.
#[derive(Clone, Copy)]
pub struct Basis {
    /// The score stands for as long as this is the same.
    pub(super) hash: Hash,
    pub(super) stamp: Hash,
}

impl Terms {
    pub fn basis(&self, world: &World, design: &Usage) -> Basis {
        let hash = self.with(world.hash_of_rules(&self.usage, design));
        Basis { hash, stamp: self.stamp(world) }
    }

    /// Of the level and of all the rules. It is quick to work out, and no basis changes without it.
    pub(super) fn stamp(&self, world: &World) -> Hash {
        self.with(world.hash_of_all_rules())
    }

    fn with(&self, rules: Hash) -> Hash {
        Hash::of(format!("{} {rules}", self.hash).as_bytes())
    }
}

pub struct Exhibit {
    pub world: WorldId,
    pub level: Level,
    pub terms: Terms,
    pub(super) thumbnail: Vec<u8>,
    pub(super) packed: Vec<u8>,
    /// The author's, with its layout and notes, to be given back to them.
    pub(super) design: Vec<u8>,
    pub(super) remix_of: Option<GalleryId>,
}

impl Exhibit {
    /// Fails with why the gallery can't take it.
    pub fn new(
        world: &World,
        overlay: &Overlay,
        design: &Design,
        remix_of: Option<GalleryId>,
    ) -> Result<Self, String> {
        let level = overlay.to_level(world.catalogue())?;
        if level.sandbox {
            return Err("a sandbox can't be won, so it can't be published".into());
        }
        if overlay.plan.name.trim().is_empty() {
            return Err("give the level a name".into());
        }
        let design = pack(&design.clone().checked().map_err(|error| error.to_string())?);
        if design.len() > MAX_AUTHORS_DESIGN_BYTES {
            let most = MAX_AUTHORS_DESIGN_BYTES >> 10;
            return Err(format!("with its notes, a design is at most {most} KiB, compressed"));
        }
        let (packed, thumbnail) = (pack(overlay), pack(&thumbnail(&level)));
        if packed.len() > MAX_LEVEL_BYTES {
            let most = MAX_LEVEL_BYTES >> 10;
            return Err(format!("the gallery takes a level of at most {most} KiB, compressed"));
        }
        let terms = Terms { hash: hash_of(&level), usage: Usage::of_level(&level) };
        Ok(Self { world: world.id().clone(), level, terms, thumbnail, packed, design, remix_of })
    }
}

pub(super) fn slowest_runes(level: &Level) -> u32 {
    level.max_runes.unwrap_or(USUAL_RUNE_CAP)
}

fn hash_of(level: &Level) -> Hash {
    let Level { limit, murphy, rows, placements, variants, mechanics, allow, max_runes, .. } =
        level;
    let placed = [placements].into_iter().chain(variants).map(|group| {
        let facts = |it: &Placement| serde_json::json!([it.kind, it.at, it.facing, it.settings]);
        group.iter().map(|it| (it.id.wisp(), facts(it))).collect::<Vec<_>>()
    });
    let facts = (limit, murphy, rows, placed.collect::<Vec<_>>(), mechanics, allow, max_runes);
    Hash::of(super::packed::json(&facts).as_bytes())
}

fn thumbnail(level: &Level) -> Thumbnail {
    let stride = level.width().max(level.height()).div_ceil(THUMBNAIL_SIDE).max(1);
    let mut small = Thumbnail::default();
    for row in level.rows.iter().step_by(stride.into()) {
        let cells = row.iter().step_by(stride.into()).map(|tile| {
            let known = small.tiles.iter().position(|it| it == tile);
            small.tiles.extend(known.is_none().then(|| tile.clone()));
            known.unwrap_or(small.tiles.len() - 1) as u16
        });
        small.rows.push(cells.collect());
    }
    let shrunk = |(kind, Cell(x, y))| (kind, Cell(x / stride, y / stride));
    small.placed = level.sample_deal().into_iter().map(shrunk).collect();
    small
}

/// A design with nothing that the prover doesn't need, since it is kept only to be proved again.
pub struct Entry {
    pub design: Design,
    pub usage: Usage,
    pub(super) packed: Vec<u8>,
}

impl Entry {
    /// Fails with why the gallery can't take it.
    pub fn new(design: Design) -> Result<Self, String> {
        let mut design = design.checked().map_err(|error| error.to_string())?;
        design.notes.clear();
        design.runes.values_mut().for_each(|rune| (rune.at, rune.label) = (Point(0, 0), None));
        let packed = pack(&design);
        if packed.len() > MAX_DESIGN_BYTES {
            let most = MAX_DESIGN_BYTES >> 10;
            return Err(format!("the gallery takes a design of at most {most} KiB, compressed"));
        }
        Ok(Self { usage: Usage::of_design(&design), design, packed })
    }
}
