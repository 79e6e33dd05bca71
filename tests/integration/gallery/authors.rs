//! What stays an author's: their design, their level and the credit for it.

use super::*;

const PHONE: Player = ("cccccccccccccccccccccccccccccccc", "Ash");

/// Those on the loom of a room that the player makes of level 1.
fn runes_in_room(server: &Server, (key, _): Player, remix: bool) -> Value {
    let made = done(server.on_level(1, "rooms", json!({ "key": key, "remix": remix })));
    let [room, token] = ["room", "token"].map(|field| made[field].as_str().unwrap().into());
    Client::join(server, &Link { room, token }).snapshot["design"]["runes"].clone()
}

#[test]
fn only_the_author_gets_their_design_back_and_only_to_edit() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(ASH, corridor("Hall", 4), DAWDLE)));
    let mut again = publication(ASH, corridor("Hall", 4), WALK);
    again["design"]["runes"]["my-move"]["at"] = json!([200, 40]);
    done(server.on_level(1, "edit", again));

    let runes = runes_in_room(&server, ASH, true);
    assert_eq!((runes.as_object().unwrap().len(), &runes["my-move"]["at"]), (2, &json!([200, 40])));
    assert_eq!(runes_in_room(&server, ASH, false), json!({}));
    assert_eq!(runes_in_room(&server, (BRYN.0, "Ash"), true), json!({}));
}

#[test]
fn a_remix_must_play_differently_and_names_its_source() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(ASH, corridor("Hall", 4), WALK)));
    let remix = |player, length| {
        let mut body = publication(player, corridor("All mine", length), WALK);
        body["remix_of"] = json!(1);
        body
    };
    refused(server.publish(remix(BRYN, 4)), 409, "by Ash (no. 1)");
    let source = json!({ "id": 1, "name": "Hall", "author": "Ash" });
    assert_eq!(done(server.publish(remix(BRYN, 5)))["card"]["remix_of"], source);
    refused(server.on_level(2, "edit", remix(BRYN, 4)), 409, "plays just like");
    let edited = done(server.on_level(2, "edit", publication(BRYN, corridor("Mine", 6), WALK)));
    assert_eq!(edited["card"]["remix_of"], source);
    assert_eq!(done(server.publish(remix(ASH, 4)))["card"]["remix_of"], Value::Null);

    done(server.on_level(1, "withdraw", json!({ "key": ASH.0 })));
    assert_eq!(done(server.view(2))["card"]["remix_of"], Value::Null);
}

#[test]
fn a_level_and_a_score_follow_a_key_that_is_linked() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    done(server.publish(publication(PHONE, corridor("Hall", 4), WALK)));
    done(server.publish(publication(ASH, corridor("Lane", 2), WALK)));
    let is_own = |(key, _): Player| {
        let level = done(server.on_level(1, "view", json!({ "key": key })));
        [&level["card"], &level["boards"][0]["places"][0]].map(|it| it["is_mine"] == true)
    };
    assert_eq!(is_own(ASH), [false; 2]);
    let change = json!({ "type": "link", "other": ASH.0 });
    done(server.post("/api/account/change", json!({ "key": PHONE.0, "change": change })));
    assert_eq!([ASH, PHONE, BRYN].map(is_own), [[true; 2], [true; 2], [false; 2]]);
    done(server.on_level(1, "edit", publication(ASH, corridor("Long hall", 6), WALK)));
}
