//! Published levels: putting them up and taking them down.

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::{
    Exhibit, Owner, Refusal, Score, Store, StoreError, Terms, exhibit,
    packed::{from_json, json, parsed, unpacked},
    scores,
};
use crate::{
    model::{Design, Overlay, WorldId},
    protocol::GalleryId,
};

const MAX_LEVELS: u32 = 10_000;
const MAX_LEVELS_PER_OWNER: u32 = 100;

/// `reviewed` is the stamp under which its scores were last marked stale or not. The large columns
/// come last, so that a search reads past none of them.
pub const SCHEMA: &str = "
    CREATE TABLE levels (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner BLOB NOT NULL,
        published INTEGER NOT NULL DEFAULT (unixepoch()),
        plays INTEGER NOT NULL DEFAULT 0,
        revision INTEGER NOT NULL DEFAULT 1,
        remix_of INTEGER REFERENCES levels ON DELETE SET NULL,
        world TEXT NOT NULL,
        author TEXT NOT NULL,
        name TEXT NOT NULL,
        goal TEXT NOT NULL,
        words TEXT NOT NULL,
        step_limit INTEGER,
        slowest_runes INTEGER NOT NULL,
        hash TEXT NOT NULL,
        reviewed TEXT,
        usage TEXT NOT NULL,
        thumbnail BLOB NOT NULL,
        overlay BLOB NOT NULL,
        design BLOB NOT NULL
    ) STRICT;
    CREATE INDEX levels_by_hash ON levels (hash);
    CREATE INDEX levels_by_source ON levels (remix_of);
    CREATE INDEX levels_by_owner ON levels (owner);";

/// A level as it is needed to play or to prove.
pub struct Playable {
    pub world: WorldId,
    pub revision: u32,
    pub terms: Terms,
    pub overlay: Overlay,
}

pub(super) fn terms(row: &Row) -> Result<Terms> {
    Ok(Terms { hash: parsed(row, "hash")?, usage: from_json(row, "usage")? })
}

/// Why `owner` may not change the level, or with none, add one.
fn objection(
    database: &Connection,
    id: Option<GalleryId>,
    owner: Owner,
) -> Result<Option<Refusal>> {
    let Some(id) = id else {
        let sql = "SELECT count(*), count(*) FILTER (WHERE owner = ?1) FROM levels";
        let (all, own): (u32, u32) = database.query_row(sql, [owner], |row| row.try_into())?;
        return Ok(match () {
            () if all >= MAX_LEVELS => Some(Refusal::Full(MAX_LEVELS, "levels")),
            () if own >= MAX_LEVELS_PER_OWNER => {
                Some(Refusal::Full(MAX_LEVELS_PER_OWNER, "levels by one author"))
            }
            () => None,
        });
    };
    let sql = "SELECT owner = ?2 FROM levels WHERE id = ?1";
    Ok(match database.query_row(sql, params![id, owner], |row| row.get(0)).optional()? {
        Some(true) => None,
        Some(false) => Some(Refusal::NotYours),
        None => Some(Refusal::NoLevel(id)),
    })
}

/// What a search looks through.
fn words(name: &str, goal: &str, author: &str) -> String {
    format!("{name}\n{goal}\n{author}").to_lowercase()
}

/// Puts `author` on all of the owner's levels and scores.
pub(super) fn sign_anew(database: &Connection, owner: Owner, author: &str) -> Result<()> {
    let mut own = database.prepare("SELECT id, name, goal FROM levels WHERE owner = ?1")?;
    let own: Vec<(GalleryId, String, String)> =
        own.query_map([owner], |row| row.try_into())?.collect::<Result<_>>()?;
    for (id, name, goal) in own {
        let sql = "UPDATE levels SET author = ?2, words = ?3 WHERE id = ?1";
        database.execute(sql, params![id, author, words(&name, &goal, author)])?;
    }
    database
        .execute("UPDATE scores SET name = ?2 WHERE owner = ?1", params![owner, author])
        .map(drop)
}

impl Store {
    /// What [`Self::publish`] would refuse, for asking before a proof is spent on it.
    pub async fn may_publish(&self, id: Option<GalleryId>, owner: Owner) -> Result<(), Refusal> {
        self.read(move |database| objection(database, id, owner)).await?.map_or(Ok(()), Err)
    }

    /// Adds a level, or puts it in the place of `id`, together with its author's score.
    pub async fn publish(
        &self,
        id: Option<GalleryId>,
        (owner, author): (Owner, String),
        exhibit: Exhibit,
        score: Option<Score>,
    ) -> Result<GalleryId, Refusal> {
        let Exhibit { world, level, terms, thumbnail, packed, design, remix_of } = exhibit;
        let put = move |database: &Connection| {
            if let Some(refusal) = objection(database, id, owner)? {
                return Ok(Err(refusal));
            }
            let sql = "SELECT id, name, author FROM levels
                WHERE hash = ?1 AND world = ?2 AND owner != ?3 ORDER BY id";
            let sought = params![terms.hash.to_string(), &*world, owner];
            let twin = database.query_row(sql, sought, |row| row.try_into()).optional()?;
            if let Some((id, name, author)) = twin {
                return Ok(Err(Refusal::Twin { id, name, author }));
            }
            let sql = "
                INSERT INTO levels (id, owner, world, author, name, goal, words, step_limit,
                    slowest_runes, hash, usage, thumbnail, overlay, design, remix_of)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14,
                    (SELECT id FROM levels WHERE id = ?15 AND owner != ?2))
                ON CONFLICT DO UPDATE SET revision = revision + (hash != ?10 OR world != ?3),
                    (world, author, name, goal, words, step_limit, slowest_runes, hash, usage,
                        thumbnail, overlay, design)
                    = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14),
                    remix_of = coalesce(excluded.remix_of, remix_of)
                RETURNING id";
            let values = params![
                id,
                owner,
                &*world,
                author,
                level.name,
                level.goal,
                words(&level.name, &level.goal, &author),
                level.limit,
                exhibit::slowest_runes(&level),
                terms.hash.to_string(),
                json(&terms.usage),
                thumbnail,
                packed,
                design,
                remix_of,
            ];
            let id = database.query_row(sql, values, |row| row.get(0))?;
            if let Some(score) = score {
                // Full boards cost the author a place, and not the level.
                let _ = scores::enter(database, id, owner, &author, score)?;
            }
            Ok(Ok(id))
        };
        self.write(put).await?
    }

    /// Takes a level down with its scores. With no `owner`, it is the operator who asks.
    pub async fn remove_level(&self, id: GalleryId, owner: Option<Owner>) -> Result<(), Refusal> {
        let remove = move |database: &Connection| {
            if let Some(owner) = owner
                && let Some(refusal) = objection(database, Some(id), owner)?
            {
                return Ok(Err(refusal));
            }
            let removed = database.execute("DELETE FROM levels WHERE id = ?1", [id])?;
            Ok(if removed == 0 { Err(Refusal::NoLevel(id)) } else { Ok(()) })
        };
        self.write(remove).await?
    }

    pub async fn playable(&self, id: GalleryId) -> Result<Playable, Refusal> {
        let sql = "SELECT world, revision, hash, usage, overlay FROM levels WHERE id = ?1";
        let read = |row: &Row| {
            Ok(Playable {
                world: parsed(row, "world")?,
                revision: row.get("revision")?,
                terms: terms(row)?,
                overlay: unpacked(row, "overlay")?,
            })
        };
        let found = self.read(move |database| database.query_row(sql, [id], read).optional());
        found.await?.ok_or(Refusal::NoLevel(id))
    }

    /// The design that the level was published with, if `owner` is its author.
    pub async fn own_design(
        &self,
        id: GalleryId,
        owner: Owner,
    ) -> Result<Option<Design>, StoreError> {
        let sql = "SELECT design FROM levels WHERE id = ?1 AND owner = ?2";
        let read = |row: &Row| unpacked(row, "design");
        self.read(move |database| database.query_row(sql, params![id, owner], read).optional())
            .await
    }

    pub async fn count_play(&self, id: GalleryId) -> Result<(), StoreError> {
        let sql = "UPDATE levels SET plays = min(plays + 1, 4294967295) WHERE id = ?1";
        self.write(move |database| database.execute(sql, [id]).map(drop)).await
    }

    pub async fn levels_of(&self, world: WorldId) -> Result<Vec<GalleryId>, StoreError> {
        self.read(move |database| {
            let mut ids = database.prepare("SELECT id FROM levels WHERE world = ?1 ORDER BY id")?;
            ids.query_map([&*world], |row| row.get(0))?.collect()
        })
        .await
    }
}
