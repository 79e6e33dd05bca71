//! The best that each owner has done on each level.

use super::{Store, StoreError, accounts::owner_of};
use crate::{
    identity::PlayerId,
    protocol::{Feat, Standing},
};

/// A row is a win.
pub(super) const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS feats (
        owner BLOB NOT NULL, world TEXT NOT NULL, level TEXT NOT NULL,
        gold INTEGER NOT NULL, runes INTEGER, steps REAL,
        PRIMARY KEY (owner, world, level)
    ) WITHOUT ROWID;";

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
    pub async fn credit(&self, players: Vec<PlayerId>, feat: Feat) -> Result<(), StoreError> {
        self.write(move |database| {
            let Feat { world, level, standing: Standing { gold, runes, steps, .. } } = feat;
            let mut keep = database.prepare(keeping_the_best!("VALUES (?, ?, ?, ?, ?, ?)"))?;
            for player in players {
                keep.execute((owner_of(database, player)?, &*world, &*level, gold, runes, steps))?;
            }
            Ok(())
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
