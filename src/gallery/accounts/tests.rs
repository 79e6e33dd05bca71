use super::*;
use crate::{
    identity::Secret,
    protocol::{Feat, GallerySearch, Standing},
};

fn player() -> PlayerId {
    PlayerId::of(&Secret::random()).unwrap()
}

fn feat(level: &str, figures: Option<(u32, f64)>) -> Feat {
    let (runes, steps) = figures.unzip();
    let standing = Standing { won: true, gold: figures.is_some(), runes, steps };
    Feat { world: "base".parse().unwrap(), level: level.parse().unwrap(), standing }
}

async fn sign_in(store: &Store, player: PlayerId, subject: &str) {
    try_sign_in(store, player, subject).await.unwrap();
}

async fn try_sign_in(store: &Store, player: PlayerId, subject: &str) -> Result<(), LinkRefused> {
    store.sign_in(player, Owner::of_account("issuer", subject), subject.into()).await.unwrap()
}

#[tokio::test]
async fn linked_keys_keep_the_best_of_both_and_sign_in_together() {
    let (store, [desk, phone, tablet]) = (Store::in_memory(), [(); 3].map(|()| player()));
    assert_eq!(store.link(phone, desk).await.unwrap(), Err(LinkRefused::Unknown));
    store.credit(vec![desk], feat("a", Some((3, 9.5)))).await.unwrap();
    store.credit(vec![desk, phone], feat("a", None)).await.unwrap();
    store.credit(vec![phone], feat("a", Some((5, 7.0)))).await.unwrap();
    store.credit(vec![phone], feat("b", None)).await.unwrap();
    let both = [feat("a", Some((3, 7.0))), feat("b", None)];
    for _ in 0..2 {
        assert_eq!(store.link(phone, desk).await.unwrap(), Ok(()));
        assert_eq!(store.feats(desk).await.unwrap(), both);
    }
    store.sign_out(phone, true).await.unwrap();
    assert_eq!(store.feats(phone).await.unwrap(), both, "it was not signed in");

    sign_in(&store, phone, "ash").await;
    sign_in(&store, tablet, "ash").await;
    for device in [desk, phone, tablet] {
        assert_eq!(store.feats(device).await.unwrap(), both);
    }
}

#[tokio::test]
async fn one_account_never_takes_from_another() {
    let (store, [desk, phone]) = (Store::in_memory(), [(); 2].map(|()| player()));
    store.credit(vec![desk], feat("a", None)).await.unwrap();
    sign_in(&store, desk, "ash").await;
    sign_in(&store, phone, "birch").await;
    assert_eq!(store.link(desk, phone).await.unwrap(), Err(LinkRefused::SignedIn));
    sign_in(&store, desk, "birch").await;
    assert_eq!(store.feats(desk).await.unwrap(), []);
    sign_in(&store, phone, "ash").await;
    assert_eq!(store.feats(phone).await.unwrap(), [feat("a", None)]);
    assert_ne!(Owner::of_account("ab", "c"), Owner::of_account("a", "bc"));
}

#[tokio::test]
async fn a_key_that_signs_out_keeps_nothing_not_even_the_rooms_that_it_made() {
    let (store, devices) = (Store::in_memory(), [(); 3].map(|()| player()));
    let room = || "glade".parse().unwrap();
    let hosts = async || {
        let asked = devices.map(|device| store.hosts(device, room()));
        futures_util::future::try_join_all(asked).await.unwrap()
    };
    assert_eq!(hosts().await, [None; 3]);
    store.note_hosted(room(), devices[0], "Glade".into()).await.unwrap();
    assert_eq!(hosts().await, [true, false, false].map(Some));
    for device in devices {
        sign_in(&store, device, "ash").await;
    }
    store.sign_out(devices[0], false).await.unwrap();
    store.note_hosted(room(), devices[0], "Dell".into()).await.unwrap();
    assert_eq!(hosts().await, [false, true, true].map(Some));
    assert_eq!(store.hosted_rooms(devices[1]).await.unwrap()[0].name, "Dell");
    store.sign_out(devices[1], true).await.unwrap();
    assert_eq!(hosts().await, [Some(false); 3]);
    assert_eq!(store.account_name(devices[2]).await.unwrap(), None);
}

#[tokio::test]
async fn a_full_store_still_serves_the_players_that_it_knows() {
    let (store, [ash, birch]) = (Store::in_memory(), [(); 2].map(|()| player()));
    let fill = "UPDATE feat_count SET count = ?1";
    store.write(move |it| it.execute(fill, [progress::MAX_FEATS - 1])).await.unwrap();
    assert!(!store.credit(vec![ash, birch], feat("a", None)).await.unwrap());
    assert!(store.credit(vec![ash], feat("b", None)).await.unwrap());
    assert_eq!(store.feats(ash).await.unwrap().len(), 2);
    assert_eq!(store.feats(birch).await.unwrap(), []);
}

#[tokio::test]
async fn every_table_with_an_owner_is_handed_over() {
    let store = Store::in_memory();
    let owned = store.read(|database| {
        let mut query = database.prepare(
            "SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS it
            WHERE it.name = 'owner' AND tables.type = 'table' AND tables.name != 'accounts'
            ORDER BY 1",
        )?;
        query.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()
    });
    let mut listed: Vec<_> = BELONGINGS.iter().map(|(table, _)| *table).collect();
    listed.sort_unstable();
    assert_eq!(owned.await.unwrap(), listed);
}

/// Adds rows until the table has `count`.
async fn fill(store: &Store, table: &str, count: u32) {
    let second = if table == "keys" { "BLOB" } else { "TEXT" };
    let sql = format!(
        "WITH RECURSIVE rows (n) AS (
            SELECT count(*) + 1 FROM {table} UNION ALL SELECT n + 1 FROM rows WHERE n < ?1
        ) INSERT INTO {table} SELECT CAST(n AS BLOB), CAST(n AS {second}) FROM rows"
    );
    store.write(move |database| database.execute(&sql, [count])).await.unwrap();
}

#[tokio::test]
async fn full_tables_refuse_new_keys_and_accounts_and_serve_the_old() {
    let (store, [desk, phone, tablet]) = (Store::in_memory(), [(); 3].map(|()| player()));
    store.credit(vec![tablet], feat("a", None)).await.unwrap();
    sign_in(&store, desk, "birch").await;
    fill(&store, "accounts", MAX_ACCOUNTS - 1).await;
    sign_in(&store, desk, "ash").await;
    let no_account = LinkRefused::Full(MAX_ACCOUNTS, "accounts");
    assert_eq!(try_sign_in(&store, tablet, "cedar").await, Err(no_account));

    fill(&store, "keys", MAX_KEYS - 1).await;
    sign_in(&store, phone, "ash").await;
    let no_key = Err(LinkRefused::Full(MAX_KEYS, "keys that are linked or signed in"));
    assert_eq!(try_sign_in(&store, tablet, "ash").await, no_key);
    assert_eq!(store.link(tablet, desk).await.unwrap(), no_key);
    assert_eq!(store.feats(tablet).await.unwrap(), [feat("a", None)]);
    sign_in(&store, phone, "birch").await;
}

#[tokio::test]
async fn levels_and_scores_follow_a_sign_in_and_take_the_name_of_their_account() {
    let (store, [desk, phone, other]) = (Store::in_memory(), [(); 3].map(|()| player()));
    for author in [desk, other] {
        let owner = store.owner_of(author).await.unwrap();
        let publish = move |database: &Connection| {
            let level = "INSERT INTO levels (owner, world, author, name, goal, words,
                    slowest_runes, hash, usage, thumbnail, overlay, design)
                VALUES (?1, 'base', 'Old', 'Hall', '', 'hall old', 1, '', '', ?2, x'', x'')";
            let thumbnail = crate::gallery::packed::pack(&crate::protocol::Thumbnail::default());
            database.execute(level, (owner, thumbnail))?;
            let score = "INSERT INTO scores (level, owner, name, basis, usage, design)
                VALUES (1, ?1, 'Old', '', '', x'')";
            database.execute(score, [owner])
        };
        store.write(publish).await.unwrap();
    }
    sign_in(&store, desk, "ash").await;
    sign_in(&store, phone, "ash").await;
    store.rename_account(phone, "Élan".into()).await.unwrap();
    store.rename_account(other, "Élan".into()).await.unwrap();

    let search = GallerySearch { text: "élan hall".into(), ..GallerySearch::default() };
    let visitor = store.owner_of(phone).await.ok();
    let found = store.search(search, None, visitor).await.unwrap().levels;
    let found: Vec<_> = found.iter().map(|it| (it.id, &*it.author, it.is_mine)).collect();
    assert_eq!(found, [(1, "Élan", true)]);
    assert_eq!(store.remove_scores("Élan".into()).await.unwrap(), 1);
}
