use super::*;
use crate::{
    identity::Secret,
    protocol::{Feat, Standing},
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
    store.sign_in(player, Owner::of_account("issuer", subject), subject.into()).await.unwrap();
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
