//! Rooms that share a server.

use super::*;

/// Panics on the task of the room that it joins.
struct Trap;

impl Outlet for Trap {
    fn start(&self, _: &Packet) {
        panic!("a bug in a room");
    }

    fn send(&self, _: &Packet) -> bool {
        true
    }

    fn close(&self, _: &Farewell) {}
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_one_room_leaves_the_others_alone_and_its_people_come_back() {
    let rig = Rig::with(Limits { open_rooms: 2, ..Limits::default() }).await;
    let (mut ash, mut fern) =
        (rig.join().await.unwrap(), rig.neighbour().await.join().await.unwrap());
    ash.edit(1).await;
    ash.next().await.unwrap();
    let _seat = rig.host.join(rig.hello.clone(), Arc::new(Trap)).await;
    assert_eq!(ash.next().await, Err(CloseCode::Failed));

    fern.edit(1).await;
    assert!(matches!(fern.next().await, Ok(ServerMessage::Edits { revision: 1, .. })));
    assert_eq!(rig.join().await.unwrap().revision, 1);
}

#[tokio::test(start_paused = true)]
async fn on_a_full_server_only_an_empty_room_gives_way_and_it_loses_nothing() {
    let rig = Rig::with(Limits { open_rooms: 1, ..Limits::default() }).await;
    let other = rig.neighbour().await;
    let ash = rig.join().await.unwrap();
    assert_eq!(other.join().await.err(), Some(CloseCode::Busy));
    ash.edit(1).await;
    ash.seat.leave().await;
    other.join().await.unwrap().seat.leave().await;
    assert_eq!(rig.join().await.unwrap().revision, 1);
}

#[tokio::test(start_paused = true)]
async fn rooms_that_unload_at_once_still_serve_every_join() {
    let rig = Rig::with(Limits { idle: Duration::ZERO, ..Limits::default() }).await;
    for seq in 1..=50 {
        let ash = rig.join().await.unwrap();
        ash.edit(seq).await;
        ash.seat.leave().await;
        sleep(Duration::from_millis(u64::from(seq % 25))).await;
    }
    sleep(Duration::from_secs(1)).await;
    assert!(rig.host.rooms.is_empty());
    assert_eq!(rig.join().await.unwrap().revision, 50);
}
