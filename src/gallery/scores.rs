//! The designs on each level's boards. One whose basis has changed is stale: it is off the boards
//! until it has been proved again, or the change is taken back.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::{
    Basis, Entry, Figures, Owner, Refusal, Store, StoreError, Terms,
    boards::{self, Contender},
    levels,
    packed::{from_json, json, parsed, unpacked},
    search,
};
use crate::{
    model::{Design, WorldId},
    protocol::{GalleryId, GalleryLevel},
    world::World,
};

const MAX_SCORES: u32 = 200_000;
const MAX_SCORES_PER_LEVEL: u32 = 10_000;
/// Of one player on one level: designs that are on no board today, and may be under other rules.
const MAX_UNRANKED: u32 = 6;

pub const SCHEMA: &str = "
    CREATE TABLE scores (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        level INTEGER NOT NULL REFERENCES levels ON DELETE CASCADE,
        owner BLOB NOT NULL,
        name TEXT NOT NULL,
        steps REAL,
        runes INTEGER,
        slowest INTEGER,
        is_stale INTEGER NOT NULL DEFAULT FALSE,
        basis TEXT NOT NULL,
        usage TEXT NOT NULL,
        design BLOB NOT NULL
    ) STRICT;
    CREATE INDEX scores_by_level ON scores (level, owner, is_stale, steps);
    CREATE INDEX scores_by_owner ON scores (owner);";

pub struct Score {
    pub entry: Entry,
    pub figures: Figures,
    pub basis: Basis,
    pub world: Arc<World>,
}

pub struct StaleScore {
    pub id: i64,
    pub design: Design,
}

/// Those on the boards, earliest first.
fn contenders(database: &Connection, level: GalleryId) -> Result<Vec<Contender>> {
    let sql = "SELECT id, owner, name, steps, runes, slowest FROM scores
        WHERE level = ?1 AND NOT is_stale AND coalesce(steps, runes, slowest) NOTNULL ORDER BY id";
    let read = |row: &Row| {
        let (id, owner, name, steps, runes, slowest) = row.try_into()?;
        Ok(Contender { id, owner, name, figures: Figures { steps, runes, slowest } })
    };
    database.prepare_cached(sql)?.query_map([level], read)?.collect()
}

pub(super) fn enter(
    database: &Connection,
    level: GalleryId,
    owner: Owner,
    name: &str,
    Score { entry, figures, basis, world }: Score,
) -> Result<Result<(), Refusal>> {
    let sql = "SELECT EXISTS (SELECT 1 FROM levels WHERE id = ?1),
        EXISTS (SELECT 1 FROM scores WHERE level = ?1 AND owner = ?2),
        (SELECT count(*) FROM scores WHERE level = ?1), (SELECT count(*) FROM scores)";
    match database.query_row(sql, params![level, owner], |row| row.try_into())? {
        (false, _, _, _) => return Ok(Err(Refusal::NoLevel(level))),
        (_, false, MAX_SCORES_PER_LEVEL.., _) => {
            return Ok(Err(Refusal::Full(MAX_SCORES_PER_LEVEL, "scores for one level")));
        }
        (_, false, _, MAX_SCORES..) => return Ok(Err(Refusal::Full(MAX_SCORES, "scores"))),
        _ => {}
    }
    let Figures { steps, runes, slowest } = figures;
    doubt_review(database, level, basis)?;
    let (basis, usage) = (basis.hash.to_string(), json(&entry.usage));
    database.execute(
        "INSERT INTO scores (level, owner, name, steps, runes, slowest, basis, usage, design)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        params![level, owner, name, steps, runes, slowest, basis, usage, entry.packed],
    )?;
    let sql = "UPDATE scores SET name = ?3 WHERE level = ?1 AND owner = ?2";
    database.execute(sql, params![level, owner, name])?;
    review(database, level, &world)?;
    prune(database, level, owner).map(Ok)
}

/// Forgets a player's designs that their others beat or equal on every board. Scores must have been
/// reviewed, so that none is measured against one that was proved on another basis.
fn prune(database: &Connection, level: GalleryId, owner: Owner) -> Result<()> {
    let mut own = contenders(database, level)?;
    own.retain(|it| it.owner == owner);
    for beaten in boards::beaten(&own) {
        database.execute("DELETE FROM scores WHERE id = ?1", [beaten])?;
    }
    let sql = "DELETE FROM scores WHERE id IN (SELECT id FROM scores
        WHERE level = ?1 AND owner = ?2 AND (is_stale OR coalesce(steps, runes, slowest) ISNULL)
        ORDER BY id DESC LIMIT -1 OFFSET ?3)";
    database.execute(sql, params![level, owner, MAX_UNRANKED]).map(drop)
}

/// The level or the rules may have changed while a score was being proved.
fn doubt_review(database: &Connection, level: GalleryId, basis: Basis) -> Result<()> {
    let sql = "UPDATE levels SET reviewed = NULL WHERE id = ?1 AND reviewed != ?2";
    database.execute(sql, params![level, basis.stamp.to_string()]).map(drop)
}

/// Marks the level's scores stale or not under `world`, and gives how many are.
fn review(database: &Connection, level: GalleryId, world: &World) -> Result<u32> {
    let sql = "SELECT hash, usage FROM levels WHERE id = ?1";
    let Some(terms) = database.query_row(sql, [level], levels::terms).optional()? else {
        return Ok(0);
    };
    let sql = "UPDATE levels SET reviewed = ?2 WHERE id = ?1 AND reviewed IS NOT ?2";
    if database.execute(sql, params![level, terms.stamp(world).to_string()])? > 0 {
        mark(database, level, &terms, world)?;
    }
    let sql = "SELECT count(*) FROM scores WHERE level = ?1 AND is_stale";
    database.query_row(sql, [level], |row| row.get(0))
}

fn mark(database: &Connection, level: GalleryId, terms: &Terms, world: &World) -> Result<()> {
    let sql = "SELECT usage, json_group_array(id) AS ids FROM scores WHERE level = ?1 GROUP BY 1";
    let read = |row: &Row| Ok((from_json(row, "usage")?, row.get("ids")?));
    let groups: Vec<(_, String)> =
        database.prepare_cached(sql)?.query_map([level], read)?.collect::<Result<_>>()?;
    let sql = "UPDATE scores SET is_stale = NOT is_stale
        WHERE id IN (SELECT value FROM json_each(?1)) AND is_stale != (basis != ?2)";
    for (usage, ids) in groups {
        database
            .prepare_cached(sql)?
            .execute([ids, terms.basis(world, &usage).hash.to_string()])?;
    }
    Ok(())
}

impl Store {
    pub async fn world_of_level(&self, level: GalleryId) -> Result<WorldId, Refusal> {
        let sql = "SELECT world FROM levels WHERE id = ?1";
        let found = self.read(move |database| {
            database.query_row(sql, [level], |row| parsed(row, "world")).optional()
        });
        found.await?.ok_or(Refusal::NoLevel(level))
    }

    pub async fn enter_score(
        &self,
        level: GalleryId,
        (owner, name): (Owner, String),
        score: Score,
    ) -> Result<(), Refusal> {
        self.write(move |database| enter(database, level, owner, &name, score)).await?
    }

    /// The level with its boards as they stand under `world`.
    pub async fn view(
        &self,
        level: GalleryId,
        world: Arc<World>,
        visitor: Owner,
    ) -> Result<GalleryLevel, Refusal> {
        let view = move |database: &Connection| {
            let sql = "SELECT step_limit, slowest_runes FROM levels WHERE id = ?1";
            let found = database.query_row(sql, [level], |row| row.try_into()).optional()?;
            let Some((limit, slowest_runes)) = found else { return Ok(None) };
            let proving = review(database, level, &world)?;
            let boards = boards::all(&contenders(database, level)?, visitor);
            let card = search::card(database, level, Some(visitor))?;
            Ok(Some(GalleryLevel { card, limit, slowest_runes, boards, proving }))
        };
        self.write(view).await?.ok_or(Refusal::NoLevel(level))
    }

    /// Gives how many of the level's scores are stale under `world`.
    pub async fn review(&self, level: GalleryId, world: Arc<World>) -> Result<u32, StoreError> {
        self.write(move |database| review(database, level, &world)).await
    }

    /// The level's first stale score after the one with that id.
    pub async fn next_stale(
        &self,
        level: GalleryId,
        after: i64,
    ) -> Result<Option<StaleScore>, StoreError> {
        let sql = "SELECT id, design FROM scores WHERE level = ?1 AND id > ?2 AND is_stale
            ORDER BY id LIMIT 1";
        let read = |row: &Row| Ok(StaleScore { id: row.get(0)?, design: unpacked(row, "design")? });
        self.read(move |database| database.query_row(sql, params![level, after], read).optional())
            .await
    }

    pub async fn rescore(
        &self,
        level: GalleryId,
        id: i64,
        figures: Figures,
        basis: Basis,
    ) -> Result<(), StoreError> {
        let Figures { steps, runes, slowest } = figures;
        let sql = "UPDATE scores SET (steps, runes, slowest, basis, is_stale) = (?2, ?3, ?4, ?5, 0)
            WHERE id = ?1";
        self.write(move |database| {
            doubt_review(database, level, basis)?;
            database
                .execute(sql, params![id, steps, runes, slowest, basis.hash.to_string()])
                .map(drop)
        })
        .await
    }

    /// For the operator. Gives how many designs there were under that name.
    pub async fn remove_scores(&self, name: String) -> Result<usize, StoreError> {
        self.write(move |database| database.execute("DELETE FROM scores WHERE name = ?1", [name]))
            .await
    }
}
