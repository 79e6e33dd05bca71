//! The `[[place]]` tables of a level or of one of its variants.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    Result,
    toml::{Node, keys_of},
};
use crate::{content::Hash, model::*};

/// A variant's entries over those of its level, which all the variants share.
struct Layered<K, V> {
    below: Rc<BTreeMap<K, V>>,
    own: Rc<BTreeMap<K, V>>,
}

impl<K: Ord + Clone, V: Copy> Layered<K, V> {
    fn over(below: Rc<BTreeMap<K, V>>) -> Self {
        Self { below, own: Rc::default() }
    }

    fn get(&self, key: &K) -> Option<V> {
        self.own.get(key).or(self.below.get(key)).copied()
    }

    fn insert(&mut self, key: K, value: V) {
        Rc::make_mut(&mut self.own).insert(key, value);
    }
}

pub(super) struct Placements<'a> {
    level: &'a Level,
    catalogue: &'a Catalogue,
    placements: Vec<Placement>,
    /// The cells that each wisp so far may start on.
    wisps: Vec<Vec<Cell>>,
    /// The cells that a creature may start on, each with the `at` that says so.
    haunted: Layered<Cell, Node<'a>>,
    creatures: usize,
    /// How many placements have each digest.
    twins: Layered<String, u32>,
}

pub(super) fn facings(node: Option<Node>) -> Result<Vec<Facing>> {
    let Some(node) = node else { return Ok(vec![Facing::default()]) };
    let facing = |item: Node| Ok(Facing::ALL[item.among("facing", Facing::NAMES.into_iter())?]);
    match node.items() {
        items if items.is_empty() => node.wrong("a facing, or a list of at least one"),
        items => items.into_iter().map(facing).collect(),
    }
}

impl<'a> Placements<'a> {
    pub fn new(level: &'a Level, catalogue: &'a Catalogue) -> Self {
        let (haunted, twins) = (Layered::over(Rc::default()), Layered::over(Rc::default()));
        let (placements, wisps) = Default::default();
        Self { level, catalogue, placements, wisps, haunted, creatures: 0, twins }
    }

    /// An empty list that follows this one.
    pub fn variant(&self) -> Self {
        Self {
            placements: Vec::new(),
            wisps: self.wisps.clone(),
            haunted: Layered::over(self.haunted.own.clone()),
            twins: Layered::over(self.twins.own.clone()),
            ..*self
        }
    }

    pub fn wisps(&self) -> usize {
        self.wisps.len()
    }

    pub fn add_wisp(&mut self, node: Node, at: Vec<Cell>, facing: Vec<Facing>) -> Result<()> {
        if self.wisps.len() >= self.level.max_wisps().into() {
            return node.fail(format!(
                "too many wisps: a level has at most {MAX_PUZZLE_WISPS}, or {MAX_WISPS} with `sandbox = true`"
            ));
        }
        self.wisps.push(at.clone());
        let (id, kind) =
            (PlacementId::of_wisp(self.wisps.len() as u8), WISP.parse().expect("it is a name"));
        self.placements.push(Placement { id, kind, at, facing, settings: Settings::new() });
        Ok(())
    }

    pub fn add(&mut self, node: Node<'a>) -> Result<()> {
        let catalogue = self.catalogue;
        let tiles = catalogue.tiles.iter().map(|tile| &tile.kind);
        let kinds: Vec<&Kind> =
            tiles.chain(catalogue.creatures.iter().map(|it| &it.kind)).collect();
        let index = node.kind()?.among("kind", kinds.iter().map(|kind| &*kind.id).chain([WISP]))?;
        let fixed = ["kind", "at", "facing"];
        let keys = kinds.get(index).map_or(fixed.into(), |kind| keys_of(kind, &fixed));
        let table = node.keyed(&keys)?;
        let (at, facing) = (self.cells(table.need("at")?)?, facings(table.get("facing"))?);
        let Some(kind) = kinds.get(index) else { return self.add_wisp(node, at, facing) };

        let settings = table.settings(kind, catalogue)?;
        for setting in kind.settings.iter().filter(|setting| setting.domain == Domain::Cell) {
            table
                .get(&setting.id)
                .filter(|it| it.pair().is_some())
                .map(|it| self.cell(it))
                .transpose()?;
        }
        if index >= catalogue.tiles.len() {
            self.creatures += 1;
            let place = table.need("at")?;
            at.iter().for_each(|&cell| self.haunted.insert(cell, place));
        }
        if self.creatures > MAX_CREATURES || self.placements.len() >= MAX_PLACEMENTS {
            return node.fail(format!(
                "a level has at most {MAX_PLACEMENTS} placements, {MAX_CREATURES} of them creatures"
            ));
        }
        // The id follows from what is placed, so that a run can tell which placements a save changed.
        // Rooms store it, so how it is worked out can never change.
        let placed = serde_json::to_vec(&(&kind.id, &at, &facing, &settings));
        let digest = format!("{:.12}", Hash::of(&placed.expect("its keys are text")));
        let twin = self.twins.get(&digest).unwrap_or(0) + 1;
        let id: PlacementId = format!("p{digest}-{twin}").parse().expect("it is an id");
        self.twins.insert(digest, twin);
        self.placements.push(Placement { id, kind: kind.id.clone(), at, facing, settings });
        Ok(())
    }

    fn cells(&self, node: Node) -> Result<Vec<Cell>> {
        let items = node.items();
        let is_a_list = items.first().is_some_and(|first| first.value.get_ref().is_array());
        (if is_a_list { items } else { vec![node] }).into_iter().map(|it| self.cell(it)).collect()
    }

    fn cell(&self, node: Node) -> Result<Cell> {
        let Some((column, row)) = node.pair() else {
            return node.wrong("a cell, as [column, row], or a list of cells");
        };
        let rows = &self.level.rows;
        match usize::try_from(row).ok().and_then(|row| rows.get(row)) {
            Some(cells) if (0..cells.len() as i32).contains(&column) => {
                Ok(Cell(column as u16, row as u16))
            }
            Some(cells) => node.fail(format!(
                "[{column}, {row}] is off the map: that row has columns 0 to {}",
                cells.len() - 1
            )),
            None => node.fail(format!(
                "[{column}, {row}] is off the map, which has rows 0 to {}",
                rows.len() - 1
            )),
        }
    }

    pub fn finish(self) -> Result<Vec<Placement>> {
        for (cells, number) in self.wisps.iter().zip(1..) {
            if let Some((cell, node)) =
                cells.iter().find_map(|cell| Some((cell, self.haunted.get(cell)?)))
            {
                return node.fail(format!("this creature could start at {cell}, on wisp {number}"));
            }
        }
        Ok(self.placements)
    }
}
