//! A level that is made in a room is an overlay over nothing. This turns each into the other.

use std::{collections::BTreeMap, iter::repeat};

use super::*;

const OWN: &str = "own-";
const GALLERY: &str = "gallery-";
/// Starts the id of a placement that stands for paint.
pub(super) const PAINT_ID: &str = "cell-";
const FIRST_SIZE: (u16, u16) = (11, 7);
/// Without one, a random walk earns gold on most maps.
const FIRST_LIMIT: u32 = 60;

impl LevelId {
    pub fn own(number: usize) -> Self {
        format!("{OWN}{number}").parse().expect("a word and a number make an id")
    }

    /// Whether its room's editors may change all of it.
    pub fn is_own(&self) -> bool {
        self.starts_with(OWN)
    }

    /// Whether it has no file, and is all in its room's overlay.
    pub fn is_made(&self) -> bool {
        self.is_own() || self.starts_with(GALLERY)
    }
}

fn piece_id(rank: u32) -> PlacementId {
    format!("piece-{rank}").parse().expect("a word and a number make an id")
}

impl Overlay {
    /// A walled field with a wisp and, if the world has one, an exit.
    pub fn first_draft(catalogue: &Catalogue) -> Self {
        let (columns, rows) = FIRST_SIZE;
        let mut overlay = Self::default();
        overlay.plan.size = FIRST_SIZE;
        overlay.plan.limit = Some(FIRST_LIMIT);
        let mut paint = |at, kind: &Name| {
            overlay.tiles.insert(at, Tile { kind: kind.clone(), settings: Settings::new() })
        };
        for at in (0..rows).flat_map(|row| (0..columns).map(move |column| Cell(column, row))) {
            if [0, columns - 1].contains(&at.0) || [0, rows - 1].contains(&at.1) {
                paint(at, &catalogue.edge);
            }
        }
        if let Some(exit) = catalogue.tile("exit") {
            paint(Cell(columns - 3, rows / 2), &catalogue.tiles[exit].kind.id);
        }
        let (kind, at) = (WISP.parse().expect("it is a name"), Cell(2, rows / 2));
        let wisp =
            Dropped { kind, at, facing: Facing::East, settings: Settings::new(), claim: None };
        overlay.add_piece(&wisp.placement(&PlacementId::of_wisp(1)), None);
        overlay
    }

    /// All of a level but its starter design and its tutorial.
    pub fn of_level(level: &Level, catalogue: &Catalogue) -> Self {
        let plan = Plan {
            name: level.name.clone(),
            goal: level.goal.clone(),
            hints: level.hints.clone(),
            chapter: level.chapter.clone(),
            order: level.order,
            par: level.par,
            allow: level.allow.clone(),
            max_runes: level.max_runes,
            limit: level.limit,
            size: (level.width(), level.height()),
            variants: level.variants.len() as u16,
            mechanics: level.mechanics.clone(),
            sandbox: level.sandbox,
            murphy: level.murphy,
        };
        let mut overlay = Self { plan, ..Self::default() };
        for (kinds, row) in level.rows.iter().zip(0..) {
            let tile = |kind: &Name| Tile { kind: kind.clone(), settings: Settings::new() };
            let cells = kinds.iter().chain(repeat(&catalogue.edge)).zip(0..overlay.plan.size.0);
            let painted = cells.filter(|(kind, _)| **kind != catalogue.ground);
            overlay.tiles.extend(painted.map(|(kind, column)| (Cell(column, row), tile(kind))));
        }
        level.placements.iter().for_each(|placement| overlay.add_piece(placement, None));
        for (placements, variant) in level.variants.iter().zip(0..) {
            placements.iter().for_each(|placement| overlay.add_piece(placement, Some(variant)));
        }
        overlay
    }

    /// A made level that plays as `level` does under this overlay.
    pub fn over(&self, level: &Level, catalogue: &Catalogue) -> Self {
        let mut made = Self::of_level(level, catalogue);
        let own = level.placements.iter().chain(level.variants.iter().flatten());
        for (_, rank) in own.zip(0..).filter(|(it, _)| self.actors.contains_key(&it.id)) {
            made.pieces.remove(&piece_id(rank));
        }
        made.tiles.extend(self.tiles.clone());
        let dropped = self.actors.iter().filter_map(|(id, it)| Some(it.as_ref()?.placement(id)));
        let mut dropped: Vec<Placement> = dropped.collect();
        dropped.sort_by_key(|placement| placement.id.wisp());
        let first = made.pieces.values().map(|piece| piece.rank + 1).max().unwrap_or(0);
        for (placement, rank) in dropped.iter().zip(first..) {
            made.put_piece(placement, None, rank);
        }
        made
    }

    fn add_piece(&mut self, placement: &Placement, variant: Option<u16>) {
        self.put_piece(placement, variant, self.pieces.len() as u32);
    }

    fn put_piece(&mut self, placement: &Placement, variant: Option<u16>, rank: u32) {
        let Placement { kind, at, facing, settings, .. } = placement.clone();
        self.pieces.insert(piece_id(rank), Piece { kind, at, facing, settings, rank, variant });
    }

    /// The level as it stands, which may be unfit for a file. Its overlay must have come by edits.
    pub fn as_written(&self, catalogue: &Catalogue) -> Level {
        let Plan { size: (columns, height), .. } = self.plan;
        let holds = |at: &Cell| at.0 < columns && at.1 < height;
        let mut rows = vec![vec![catalogue.ground.clone(); columns.into()]; height.into()];
        // What no glyph can say is placed. One too many is enough to be told of.
        let mut painted = Vec::new();
        for (at, Tile { kind, settings }) in self.tiles.iter().filter(|(at, _)| holds(at)) {
            let glyph = catalogue.tile(kind).and_then(|tile| catalogue.tiles[tile].glyph);
            if settings.is_empty() && (glyph.is_some() || *kind == catalogue.ground) {
                rows[usize::from(at.1)][usize::from(at.0)] = kind.clone();
            } else if painted.len() <= MAX_PLACEMENTS {
                let id = format!("{PAINT_ID}{}-{}", at.0, at.1).parse().expect("they make an id");
                let (kind, settings, facing) = (kind.clone(), settings.clone(), vec![Facing::East]);
                painted.push(Placement { id, kind, at: vec![*at], facing, settings });
            }
        }

        let mut pieces: Vec<_> = self.pieces.iter().collect();
        pieces.sort_by_key(|(_, piece)| piece.rank);
        let mut lists = BTreeMap::<Option<u16>, Vec<Placement>>::new();
        for (id, piece) in pieces {
            let Piece { kind, mut at, facing, settings, variant, .. } = piece.clone();
            at.retain(holds);
            if !at.is_empty() {
                let placement = Placement { id: id.clone(), kind, at, facing, settings };
                lists.entry(variant).or_default().push(placement);
            }
        }
        let mut placements = lists.remove(&None).unwrap_or_default();
        let first_wisps = placements.iter().take_while(|it| is_wisp(it)).count();
        placements.splice(first_wisps..first_wisps, painted);
        let variant = |variant| lists.remove(&Some(variant)).unwrap_or_default();
        let variants = (0..self.plan.variants).map(variant).collect();

        let Plan { goal, hints, chapter, order, par, allow, mechanics, .. } = self.plan.clone();
        let Plan { max_runes, limit, sandbox, murphy, .. } = self.plan;
        let name = self.plan.title().into();
        #[rustfmt::skip]
        let level = Level {
            name, goal, order, chapter, hints, par, allow, max_runes, limit, sandbox, murphy, rows,
            placements, variants, mechanics, design: Design::default(), tutorial: Vec::new(),
        };
        level
    }

    /// The level as it stands, less the wisps that not every run has room for, so that it can be run.
    pub fn as_played(&self, catalogue: &Catalogue) -> Level {
        let mut level = self.as_written(catalogue);
        let wisps = |list: &Vec<Placement>| list.iter().filter(|it| is_wisp(it)).count();
        let most = usize::from(level.max_wisps());
        let own = wisps(&level.placements).min(most);
        let all = most.min(own + level.variants.iter().map(wisps).min().unwrap_or(0));
        number_wisps(&mut level.placements, 0..own);
        level.variants.iter_mut().for_each(|variant| number_wisps(variant, own..all));
        level
    }
}

fn is_wisp(placement: &Placement) -> bool {
    &*placement.kind == WISP
}

/// Those for whom there is no index are left out.
fn number_wisps(placements: &mut Vec<Placement>, mut indices: std::ops::Range<usize>) {
    placements.retain_mut(|placement| {
        let number = |index| placement.id = PlacementId::of_wisp(index as u8 + 1);
        &*placement.kind != WISP || indices.next().map(number).is_some()
    });
}

impl Level {
    pub fn has_a_wisp(&self) -> bool {
        self.placements.iter().chain(self.variants.iter().flatten()).any(is_wisp)
    }
}
