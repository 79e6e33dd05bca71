//! The best that each owner has done on each level.

use super::{Store, StoreError, accounts::owner_of};
use crate::{
    identity::PlayerId,
    protocol::{Feat, Standing},
};

/// Past this many rows, only those who have one already get more.
pub(super) const MAX_FEATS: u32 = 10_000_000;

/// A row is a win. The rows are counted as they come and go, since counting them all is slow.
pub(super) const SCHEMA: &str = "
    CREATE TABLE feats (
        owner BLOB NOT NULL, world TEXT NOT NULL, level TEXT NOT NULL,
        gold INTEGER NOT NULL, runes INTEGER, steps REAL,
        PRIMARY KEY (owner, world, level)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE feat_count (count INTEGER NOT NULL) STRICT;
    INSERT INTO feat_count VALUES (0);
    CREATE TRIGGER feat_came AFTER INSERT ON feats
        BEGIN UPDATE feat_count SET count = count + 1; END;
    CREATE TRIGGER feat_went AFTER DELETE ON feats
        BEGIN UPDATE feat_count SET count = count - 1; END;";

/// SQLite's `min` of a null is null, hence each `coalesce`.
macro_rules! keeping_the_best {
    ($rows:literal) => {
        concat!(
            "INSERT INTO feats ",
            $rows,
            " ON CONFLICT DO UPDATE SET gold = max(gold, excluded.gold),
                runes = coalesce(min(runes, excluded.runes), runes, excluded.runes),
                steps = coalesce(min(steps, excluded.steps), steps, excluded.steps)"
        )
    };
}

pub(super) const HAND_OVER: &[&str] = &[
    keeping_the_best!("SELECT ?2, world, level, gold, runes, steps FROM feats WHERE owner = ?1"),
    "DELETE FROM feats WHERE owner = ?1",
];

impl Store {
    /// Gives whether there was space for everyone.
    pub async fn credit(&self, players: Vec<PlayerId>, feat: Feat) -> Result<bool, StoreError> {
        self.write(move |database| {
            let Feat { world, level, standing: Standing { gold, runes, steps, .. } } = feat;
            let mut keep = database.prepare(keeping_the_best!(
                "SELECT ?1, ?2, ?3, ?4, ?5, ?6 FROM feat_count
                WHERE count < ?7 OR EXISTS (SELECT 1 FROM feats WHERE owner = ?1)"
            ))?;
            players.into_iter().try_fold(true, |all_fit, player| {
                let owner = owner_of(database, player)?;
                let row = (owner, &*world, &*level, gold, runes, steps, MAX_FEATS);
                Ok(keep.execute(row)? > 0 && all_fit)
            })
        })
        .await
    }

    pub async fn feats(&self, player: PlayerId) -> Result<Vec<Feat>, StoreError> {
        self.read(move |database| {
            let query = "SELECT world, level, gold, runes, steps FROM feats WHERE owner = ?1";
            let mut query = database.prepare(query)?;
            let rows = query.query_map([owner_of(database, player)?], |row| {
                let (world, level, gold, runes, steps): (String, String, _, _, _) =
                    row.try_into()?;
                let standing = Standing { won: true, gold, runes, steps };
                let ids = world.parse().ok().zip(level.parse().ok());
                Ok(ids.map(|(world, level)| Feat { world, level, standing }))
            })?;
            rows.filter_map(Result::transpose).collect()
        })
        .await
    }
}
