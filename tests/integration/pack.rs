//! What a page is told about the pack and about a static server.

use crate::{
    server::Server,
    support::{Folder, repository},
};

fn told(server: &Server, name: &str) -> Option<String> {
    let page = server.get("/play");
    let (_, rest) = page.text().split_once(&format!(r#"name="runeloom-{name}" content=""#))?;
    rest.split('"').next().map(Into::into)
}

#[test]
fn the_pack_holds_what_a_browser_needs_of_the_built_in_world_and_no_more() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let offer = told(&server, "pack").unwrap();
    let (hash, hints) = offer.split_once(' ').unwrap();
    let pack = server.get(&format!("/content/packs/{hash}"));
    assert!(pack.header("cache-control").contains("immutable"));
    assert_eq!(blake3::hash(&pack.body).to_hex().as_str(), hash);
    assert_eq!(server.get(&format!("/content/packs/{}", "0".repeat(64))).status, 404);

    let mut rest = pack.body.strip_prefix(b"runeloom-pack 1\n").unwrap();
    let mut members = Vec::new();
    while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
        let size = str::from_utf8(&rest[..end]).unwrap().parse().unwrap();
        let (object, after) = rest[end + 1..].split_at(size);
        members.push(blake3::hash(object).to_string());
        rest = after;
    }
    assert!(members.iter().map(|member| &member[..8]).eq(hints.split(' ')));
    assert!(members.iter().all(|member| server.object(member).status == 200));
    let root = server.get("/content/roots/base").text().trim().to_owned();
    let is_packed = |path| members.contains(&server.find(&root, path).unwrap());
    assert!(members.contains(&root) && is_packed("derived/catalogue.json"));
    assert!(is_packed("assets/tiles/") && is_packed("assets/sounds/gem.wav"));
    assert!(!is_packed("world/world.toml"));
}

#[test]
fn a_world_with_little_in_common_is_offered_no_pack() {
    let (folder, crates) = (Folder::empty(), repository().join("examples/crates"));
    let server = Server::start(&folder, &["serve", crates.to_str().unwrap()]);
    assert_eq!(told(&server, "pack"), None);
}

#[test]
fn a_content_url_is_named_in_the_page_and_in_its_policy() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &["serve", "--content-url", "http://127.0.0.1:8080/store"]);
    assert_eq!(told(&server, "content-url").unwrap(), "http://127.0.0.1:8080/store/");
    assert_eq!(told(&server, "pack"), None);
    let page = server.get("/play");
    let policy = page.header("content-security-policy");
    assert!(policy.contains("; connect-src 'self' http://127.0.0.1:8080;"), "{policy}");
}
