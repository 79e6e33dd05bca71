//! What a client fetches over HTTP: the lobby, and a level's tiles by hash.

use std::io::Read;

use serde::{Deserialize, de::DeserializeOwned};
use ureq::Agent;

use super::{
    Error,
    link::{Origin, Pass},
};
use crate::{
    content::{self, Hash, MAX_LISTING_BYTES},
    model::{Cell, LevelId, MAX_MAP_SIDE, Name, Plan},
    protocol::Lobby,
};

/// Of anything that is fetched.
const MAX_BYTES: u64 = MAX_LISTING_BYTES;

/// As much of a kind of tile or creature as it takes to show it in letters.
#[derive(Deserialize)]
pub struct Kind {
    pub id: Name,
    pub name: String,
    pub glyph: Option<char>,
    pub tags: Vec<Name>,
}

#[derive(Deserialize)]
pub struct Kinds {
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

/// Its methods block.
#[derive(Clone)]
pub struct Atlas {
    agent: Agent,
    base: String,
}

impl Atlas {
    pub fn new(origin: &Origin) -> Self {
        let base = origin.to_string();
        Self { agent: content::web_agent(&base), base }
    }

    /// The way into the first sandbox that the lobby shows.
    pub fn showcase(&self) -> Result<Pass, Error> {
        let lobby = self.get("api/lobby").and_then(|bytes| json::<Lobby>(&bytes));
        let what = format!("the lobby of {}", self.base);
        let worlds = lobby.map_err(|cause| Error::Fetch { what, cause })?.worlds;
        let sandbox = worlds.into_iter().find_map(|it| it.sandbox).ok_or(Error::NoSandbox)?;
        Ok(Pass { room: sandbox.room, token: sandbox.token })
    }

    pub fn chart(&self, root: Hash, level: LevelId) -> Result<Chart, Error> {
        let kinds = self.file(root, "derived/catalogue.json")?;
        let path = format!("derived/levels/{level}.json");
        let Sheet { name, width, rows } =
            if level.is_made() { Sheet::default() } else { self.file(root, &path)? };
        let side = usize::from(MAX_MAP_SIDE);
        let rows: Vec<_> = rows.iter().take(side).map(|row| row.chars().collect()).collect();
        let height = rows.len() as u16;
        Ok(Chart { root, level, name, width, height, kinds, rows })
    }

    fn file<T: DeserializeOwned>(&self, root: Hash, path: &str) -> Result<T, Error> {
        let hash = path.split_inclusive('/').try_fold(root, |folder, name| {
            let found = content::look_up(folder, &self.object(folder)?, name);
            found.map_err(|it| it.to_string())?.ok_or_else(|| "the world lacks it".to_owned())
        });
        let file = hash.and_then(|hash| json(&self.object(hash)?));
        file.map_err(|cause| Error::Fetch { what: format!("`{path}`"), cause })
    }

    fn object(&self, hash: Hash) -> Result<Vec<u8>, String> {
        let hex = hash.to_string();
        let bytes = self.get(&format!("content/objects/{}/{}", &hex[..2], &hex[2..]))?;
        if Hash::of(&bytes) == hash { Ok(bytes) } else { Err("it came damaged".into()) }
    }

    fn get(&self, path: &str) -> Result<Vec<u8>, String> {
        // The socket goes by no proxy either.
        let request = self.agent.get(format!("{}{path}", self.base)).config().proxy(None).build();
        let answer = request.call().map_err(|it| it.to_string())?;
        if answer.status() != 200 {
            return Err(format!("the server said {}", answer.status()));
        }
        let mut bytes = Vec::new();
        let read = answer.into_body().into_reader().take(MAX_BYTES).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|it| it.to_string())
    }
}

fn json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes).map_err(|it| format!("it is not what Runeloom serves: {it}"))
}
