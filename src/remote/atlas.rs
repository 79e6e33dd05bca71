//! A level's tiles and the kinds of things, read from a world's derived files.

use serde::Deserialize;

use super::{Error, Web, link::Pass};
use crate::{
    content::Hash,
    model::{Cell, LevelId, MAX_MAP_SIDE, Name, Plan},
};

/// As much of a kind of rune, tile or creature as it takes to show it in letters.
#[derive(Deserialize)]
pub struct Kind {
    pub id: Name,
    pub name: String,
    pub glyph: Option<char>,
    #[serde(default)]
    pub tags: Vec<Name>,
}

#[derive(Deserialize)]
pub struct Kinds {
    pub runes: Vec<Kind>,
    pub tiles: Vec<Kind>,
    pub creatures: Vec<Kind>,
    pub ground: Name,
    pub edge: Name,
}

#[derive(Default, Deserialize)]
struct Sheet {
    name: String,
    width: u16,
    rows: Vec<String>,
}

/// One level under one root.
pub struct Chart {
    pub root: Hash,
    pub level: LevelId,
    name: String,
    width: u16,
    height: u16,
    pub kinds: Kinds,
    rows: Vec<Vec<char>>,
}

impl Chart {
    /// A made level has its name, and its size, in its `plan`.
    pub fn name<'a>(&'a self, plan: &'a Plan) -> &'a str {
        if self.level.is_made() { plan.title() } else { &self.name }
    }

    /// Columns and rows.
    pub fn size(&self, plan: &Plan) -> (u16, u16) {
        let (columns, rows) =
            if self.level.is_made() { plan.size } else { (self.width, self.height) };
        (columns.min(MAX_MAP_SIDE), rows.min(MAX_MAP_SIDE))
    }

    pub fn tile(&self, id: &str) -> Option<&Kind> {
        self.kinds.tiles.iter().find(|tile| &*tile.id == id)
    }

    /// The level's own, before any paint or play.
    pub fn tile_at(&self, Cell(column, row): Cell) -> Option<&Kind> {
        match self.rows.get(usize::from(row)).and_then(|row| row.get(usize::from(column))) {
            Some(glyph) => self.kinds.tiles.iter().find(|tile| tile.glyph == Some(*glyph)),
            None if self.level.is_made() => self.tile(&self.kinds.ground),
            None => self.tile(&self.kinds.edge),
        }
    }
}

impl Web {
    /// The way into the first sandbox that the lobby shows.
    pub fn showcase(&self) -> Result<Pass, Error> {
        let worlds = self.lobby()?.worlds;
        let sandbox = worlds.into_iter().find_map(|it| it.sandbox).ok_or(Error::NoSandbox)?;
        Ok(Pass { room: sandbox.room, token: sandbox.token })
    }

    /// A kind of rune that the world has.
    pub fn any_rune(&self, root: Hash) -> Result<Name, Error> {
        let first = self.kinds(root)?.runes.into_iter().next();
        first.map(|kind| kind.id).ok_or_else(|| Error::Refused("its world has no runes".into()))
    }

    fn kinds(&self, root: Hash) -> Result<Kinds, Error> {
        self.file(root, "derived/catalogue.json")
    }

    pub fn chart(&self, root: Hash, level: LevelId) -> Result<Chart, Error> {
        let kinds = self.kinds(root)?;
        let path = format!("derived/levels/{level}.json");
        let Sheet { name, width, rows } =
            if level.is_made() { Sheet::default() } else { self.file(root, &path)? };
        let side = usize::from(MAX_MAP_SIDE);
        let rows: Vec<_> = rows.iter().take(side).map(|row| row.chars().collect()).collect();
        let height = rows.len() as u16;
        Ok(Chart { root, level, name, width, height, kinds, rows })
    }
}
