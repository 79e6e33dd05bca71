//! Finding published levels, and the cards that show them.

use rusqlite::{Connection, OptionalExtension, Result, named_params, params};

use super::{
    Owner, Store, StoreError,
    packed::{json, parsed, unpacked},
};
use crate::{
    model::WorldId,
    protocol::{GalleryCard, GalleryId, GalleryOrder, GalleryPage, GallerySearch, Original},
};

const PAGE: u32 = 12;
const MAX_WORDS: usize = 8;
const SOLVERS: &str = "(SELECT count(DISTINCT owner) FROM scores
    WHERE level = levels.id AND steps IS NOT NULL AND NOT is_stale)";

pub(super) fn card(
    database: &Connection,
    id: GalleryId,
    visitor: Option<Owner>,
) -> Result<GalleryCard> {
    let sql = format!(
        "SELECT revision, world, name, goal, author, published, plays, thumbnail, remix_of,
             owner IS ?2 AS is_mine, {SOLVERS} AS solvers
         FROM levels WHERE id = ?1"
    );
    database.prepare_cached(&sql)?.query_row(params![id, visitor], |row| {
        let source = "SELECT id, name, author FROM levels WHERE id = ?1";
        let source_id: Option<GalleryId> = row.get("remix_of")?;
        let original = database.query_row(source, [source_id], |row| row.try_into()).optional()?;
        Ok(GalleryCard {
            remix_of: original.map(|(id, name, author)| Original { id, name, author }),
            id,
            revision: row.get("revision")?,
            world: parsed(row, "world")?,
            name: row.get("name")?,
            goal: row.get("goal")?,
            author: row.get("author")?,
            published: row.get("published")?,
            plays: row.get("plays")?,
            solvers: row.get("solvers")?,
            is_mine: row.get("is_mine")?,
            thumbnail: unpacked(row, "thumbnail")?,
        })
    })
}

impl Store {
    /// With no `worlds`, it searches all.
    pub async fn search(
        &self,
        search: GallerySearch,
        worlds: Option<Vec<WorldId>>,
        visitor: Option<Owner>,
    ) -> Result<GalleryPage, StoreError> {
        let GallerySearch { text, order, page, only_mine, .. } = search;
        let order = match order {
            GalleryOrder::Newest => "id DESC".into(),
            GalleryOrder::MostPlayed => "plays DESC".into(),
            GalleryOrder::MostSolved => format!("{SOLVERS} DESC"),
            GalleryOrder::LeastSolved => format!("{SOLVERS}, plays DESC"),
            GalleryOrder::Name => "words".into(),
        };
        let sql = format!(
            "SELECT id FROM levels
             WHERE (:worlds IS NULL OR world IN (SELECT value FROM json_each(:worlds)))
                 AND (NOT :only_mine OR owner IS :visitor)
                 AND NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE instr(words, value) = 0)
             ORDER BY {order}, id DESC"
        );
        self.read(move |database| {
            let text = text.to_lowercase();
            let words: Vec<_> = text.split_whitespace().take(MAX_WORDS).collect();
            let values = named_params! {
                ":worlds": worlds.as_ref().map(json),
                ":only_mine": only_mine,
                ":visitor": visitor,
                ":words": json(&words),
            };
            let mut matching = database.prepare_cached(&sql)?;
            let ids: Vec<GalleryId> =
                matching.query_map(values, |row| row.get(0))?.collect::<Result<_>>()?;
            let found = ids.len() as u32;
            let pages = found.div_ceil(PAGE).max(1);
            let page = page.min(pages - 1);
            let shown = ids.into_iter().skip((page * PAGE) as usize).take(PAGE as usize);
            let levels = shown.map(|id| card(database, id, visitor)).collect::<Result<_>>()?;
            Ok(GalleryPage { levels, found, page, pages })
        })
        .await
    }
}
