//! Opens what each release has stored. A sample's `.jsonl` files hold what that release said of it,
//! and this one must say all of that again. It may say more.

use std::{collections::BTreeMap, fs, path::PathBuf};

use runeloom::content::{Scanner, Snapshot, Store};
use serde_json::{Value, json};

use crate::{
    client::Client,
    server::Server,
    support::{Folder, repository, shell},
};

/// The path of the first part of `recorded` that `said` lacks.
fn lacks(said: &Value, recorded: &Value) -> Option<String> {
    match (said, recorded) {
        (Value::Object(said), Value::Object(recorded)) => recorded.iter().find_map(|(key, it)| {
            let lacking = said.get(key).map_or(Some(" is missing".into()), |said| lacks(said, it));
            Some(format!(".{key}{}", lacking?))
        }),
        (Value::Array(said), Value::Array(recorded)) if said.len() == recorded.len() => {
            let mut pairs = said.iter().zip(recorded).enumerate();
            pairs.find_map(|(index, (said, it))| Some(format!("[{index}]{}", lacks(said, it)?)))
        }
        // A proof's figures are only as exact as its bounds.
        (Value::Number(one), Value::Number(other))
            if (one.as_f64()? - other.as_f64()?).abs() < 1e-6 =>
        {
            None
        }
        _ => (said != recorded).then(|| format!(" is {said}, and was {recorded}")),
    }
}

/// A copy of each release's samples, with the archives unpacked.
fn releases() -> Vec<Folder> {
    let all = fs::read_dir(repository().join("tests/samples")).unwrap();
    let unpack = |release: PathBuf| {
        let folder = Folder::empty();
        let copy = format!("cp '{}'/* .", release.display());
        shell(folder.path(), &format!("{copy}; for each in *.tar.gz; do tar -xzf $each; done"));
        folder
    };
    let is_numbered =
        |path: &PathBuf| path.file_name().unwrap().to_string_lossy().parse::<u32>().is_ok();
    let releases: Vec<_> =
        all.map(|it| it.unwrap().path()).filter(is_numbered).map(unpack).collect();
    assert!(!releases.is_empty());
    releases
}

fn lines(folder: &Folder, file: &str) -> Vec<Value> {
    let text = folder.read(file);
    assert!(!text.is_empty(), "{file}");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn serve(folder: &Folder, data: &str) -> Server {
    Server::start(folder, &["serve", "sample", "--data", data])
}

fn converse(folder: &Folder, server: &Server, file: &str) {
    let mut clients = BTreeMap::new();
    for (line, number) in lines(folder, file).iter().zip(1..) {
        println!("{file}:{number}");
        if let Some(path) = line["path"].as_str() {
            let reply = match &line["post"] {
                Value::Null => server.get(path),
                Value::String(text) => server.request("POST", path, &[], text),
                body => server.post(path, body.clone()),
            };
            assert_eq!(reply.status, line["status"], "{}", reply.text());
            assert_eq!(lacks(&reply.json(), &line["answer"]), None, "{path}");
            continue;
        }
        let client = clients.entry(line["socket"].to_string());
        let client = client.or_insert_with(|| Client::connect(server));
        if let Some(kind) = line["hear"]["type"].as_str() {
            let heard = |said: &Value| lacks(said, &line["hear"]).inspect(|it| println!("{it}"));
            client.until(kind, |said| heard(said).is_none());
        } else if line["closed"].is_null() {
            client.send(line["send"].clone());
        } else {
            assert_eq!(client.closed().0, line["closed"]);
        }
    }
}

#[test]
fn a_data_folder_and_its_backup_have_all_their_rooms_history_gallery_and_progress() {
    for folder in releases() {
        folder.runeloom(["backup", "copy", "--data", "data"]).succeeds();
        for data in ["data", "copy"] {
            let server = serve(&folder, data);
            converse(&folder, &server, "stored.jsonl");
            let log = server.last_words();
            assert!(!log.contains(" WARN ") && !log.contains(" ERROR "), "{log}");
        }
    }
}

#[test]
fn a_conversation_on_the_socket_goes_as_it_did() {
    for folder in releases() {
        converse(&folder, &serve(&folder, "data"), "conversation.jsonl");
    }
}

#[test]
fn a_world_a_design_a_share_code_and_a_replay_play_as_they_did() {
    for folder in releases() {
        for line in lines(&folder, "commands.jsonl") {
            let words = line["runeloom"].as_array().unwrap().iter();
            let printed = folder.runeloom(words.map(|word| word.as_str().unwrap())).succeeds();
            let last = printed.lines().last().unwrap_or_default();
            let said = serde_json::from_str(&printed).unwrap_or_else(|_| json!(last));
            let recorded = line.get("prints");
            assert_eq!(recorded.and_then(|it| lacks(&said, it)), None, "{}", line["runeloom"]);
        }
    }
}

#[test]
fn a_store_holds_the_world_that_was_published_to_it() {
    for folder in releases() {
        let store = Store::open(folder.path().join("store")).unwrap();
        assert_eq!(store.verify().unwrap().faults, [""; 0]);
        let stored = Snapshot::load(&store, store.root("sample").unwrap().unwrap()).unwrap();
        let world = Scanner::new(folder.path().join("sample")).only(["world", "assets"]).scan();
        assert_eq!(stored.without("derived"), world.unwrap().snapshot.without("world/solutions"));
    }
}

#[test]
fn a_pull_still_knows_which_files_it_wrote() {
    for folder in releases() {
        let server = serve(&folder, "data");
        let url = format!("http://{}/", server.address);
        folder.runeloom(["sync", "pull", &url, "pulled", "--name", "sample"]).succeeds();
        let has = |path| folder.path().join("pulled").join(path).exists();
        assert_eq!(["theirs.txt", "mine.txt", "world/world.toml"].map(has), [false, true, true]);
    }
}

#[test]
fn saying_more_is_allowed_and_saying_less_or_otherwise_is_not() {
    let recorded = json!({ "runes": [{ "kind": "move", "label": null }], "steps": 4.5 });
    let against = |runes: Value, steps: f64| {
        lacks(&json!({ "runes": runes, "steps": steps, "new": 1 }), &recorded)
    };
    assert_eq!(against(json!([{ "kind": "move", "label": null, "new": 1 }]), 4.5), None);
    assert_eq!(against(json!([{ "kind": "move" }]), 4.5).unwrap(), ".runes[0].label is missing");
    assert!(against(json!([]), 4.5).unwrap().starts_with(".runes is []"));
    assert_eq!(against(recorded["runes"].clone(), 4.6).unwrap(), ".steps is 4.6, and was 4.5");
}
