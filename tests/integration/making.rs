//! Made levels as files, through the API.

use std::fs;

use serde_json::{Value, json};

use crate::{
    server::Server,
    support::{Folder, repository},
};

#[test]
fn an_imported_level_is_exported_as_a_file_with_the_same_proof() {
    let folder = Folder::empty();
    let server = Server::start(&folder, &[]);
    let import = |text: &str| server.request("POST", "/api/levels/import/base", &[], text).json();
    let export = |overlay: &Value| server.post("/api/levels/export/base", overlay.clone()).json();
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();

    let overlay = import(&read("world/levels/the-sign.toml"))["level"]["overlay"].take();
    folder.write("copy.toml", export(&overlay)["toml"].as_str().unwrap());
    folder.write("design.toml", read("world/solutions/the-sign.toml"));
    let prove = |level| folder.runeloom(["prove", level, "design.toml"]).succeeds();
    assert_eq!(prove("copy.toml").lines().next(), prove("the-sign").lines().next());

    let notes = &import("map = '@ X'\n[runes]\non = { kind = 'spark' }")["level"]["notes"];
    assert_eq!(*notes, json!(["its starter design is left out"]));
    let problem = &import("map = '@ . X'\n[[place]]\nkind = 'shad'\nat = [1, 0]")["problem"];
    assert_eq!(problem["place"]["line"], 3);
    assert_eq!(problem["help"], "did you mean `shade`?");
    let bare = export(&json!({ "tiles": [], "actors": {} }));
    assert_eq!(bare["problem"]["message"], "this level has no wisp: place one where it starts");
    assert_eq!(server.post("/api/levels/export/base", json!({ "tiles": 1 })).status, 422);
}
