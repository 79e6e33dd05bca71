use std::process::Command;

use super::{manual, try_start};
use crate::{
    client::Client,
    server::Server,
    support::{BINARY, Folder},
};

fn most_runes(server: &Server) -> u64 {
    let client = Client::join(server, &server.new_room("base", "first-light"));
    client.welcome["limits"]["runes"].as_u64().unwrap()
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let folder = Folder::empty();
    folder.write("loom.toml", "bind = 0\nmax_runes = 1_000\nlan = true");
    let file = ("RUNELOOM_CONFIG", "loom.toml");
    let (variable, unset) = (("RUNELOOM_MAX_RUNES", "200"), ("RUNELOOM_MAX_RUNES", ""));
    let local = ("RUNELOOM_LAN", "false");
    for (line, variables, expected) in [
        ("--config loom.toml", &[local][..], 1_000),
        ("", &[local, file, unset], 1_000),
        ("serve", &[local, file, variable], 200),
        ("serve --max-runes 30", &[local, file, variable], 30),
    ] {
        let server = try_start(&folder, line, variables).unwrap();
        assert_eq!(most_runes(&server), expected, "{line} {variables:?}");
        assert!(server.last_words().contains("Only this machine can join"));
    }
    assert!(!try_start(&folder, "", &[file]).unwrap().last_words().contains("Only this machine"));
    let bound = try_start(&folder, "--bind 127.0.0.1:0", &[file]).unwrap();
    assert!(bound.last_words().contains("Only this machine can join"));
}

#[test]
fn paths_in_the_file_start_from_its_folder_and_other_commands_find_the_data_by_it() {
    let folder = Folder::empty();
    for world in ["etc/fen", "etc/-dell"] {
        folder.runeloom(["init", world]).succeeds();
    }
    let settings = "dirs = ['fen', '-dell']\ndata = 'saves'\nallow-host = ['a.test', 'b.test']";
    folder.write("etc/loom.toml", format!("{settings}\noidc-client-id = 'loom'"));
    let line = "serve --bind 0 --config etc/loom.toml --oidc-issuer https://gate.invalid";
    let server = try_start(&folder, line, &[]).unwrap();
    assert_eq!(server.get("/api/lobby").json()["worlds"].as_array().unwrap().len(), 2);
    assert_eq!(server.raw("GET /healthz HTTP/1.0\r\nHost: b.test\r\n\r\n").status, 200);
    server.new_room("fen", "first-light");

    let backed = folder.runeloom(["backup", "copy", "--config", "etc/loom.toml"]).succeeds();
    assert!(backed.starts_with("Backed 1 room "), "{backed}");
    folder.runeloom(["gallery", "list", "--config", "etc/loom.toml"]).succeeds();
    let late =
        folder.runeloom(["--config", "etc/loom.toml", "--oidc-issuer=https://a.test", "backup"]);
    assert!(late.stderr.contains("the command `backup` must come before its flags"), "{late:?}");
    let elsewhere = ["gallery", "list", "--config", "etc/loom.toml", "--data", "none"];
    folder.runeloom(elsewhere).fails_with(&["`none` holds no gallery"]);
    let mut listing = Command::new(BINARY);
    listing.args(["gallery", "list"]).env("RUNELOOM_DATA", folder.path().join("copy"));
    assert!(listing.output().unwrap().status.success());
}

#[test]
fn a_mistake_is_shown_where_it_was_made() {
    let folder = Folder::empty();
    let refusal = |variables: &[(&str, &str)]| {
        try_start(&folder, "--bind 0 --max-rooms 5", variables).err().expect("it started")
    };
    for (text, words) in [
        ("max-roms = 5", "did you mean `max-rooms`?"),
        ("max-rooms = 0", "`max-rooms` can't be `0`: give a whole number from 1"),
        ("max-editors = 1.5", "a whole number"),
        ("lan = 'maybe'", "give true or false"),
        ("data = ['a', 'b']", "`data` takes one value"),
        ("data = ''", "it is empty"),
        ("data = '~/saves'", "write the whole path"),
        ("log-format = 'xml'", "give text or json"),
        ("log = 'verbose'", "give error, warn, info"),
        ("trust-proxy = ['127.0.0.1', 'nginx']", "an IP address or a range"),
        ("public-url = example.com", "string values must be quoted"),
        ("[limits]\nmax-rooms = 5", "unknown key `limits`"),
        ("config = 'other.toml'", "unknown key `config`"),
    ] {
        folder.write("loom.toml", format!("# A comment\n{text}"));
        refusal(&[("RUNELOOM_CONFIG", "loom.toml")]).fails_with(&["loom.toml:2:", words]);
    }
    refusal(&[("RUNELOOM_CONFIG", "none.toml")]).fails_with(&["none.toml"]);
    let misspelt = [("RUNELOOM_MAX_EDITORS", "many"), ("RUNELOOM_ALLOW_HOSTS", "a.test")];
    let said = ["RUNELOOM_MAX_EDITORS can't be `many`", "did you mean RUNELOOM_ALLOW_HOST?"];
    refusal(&misspelt).fails_with(&said);
    assert!(!folder.path().join("runeloom-data").exists());
}

#[test]
fn the_config_file_in_the_manual_serves() {
    let folder = Folder::empty();
    folder.write("loom.toml", manual("toml"));
    let line = "serve --config loom.toml --bind 0 --metrics-bind 0 --data here";
    let lobby = try_start(&folder, line, &[]).unwrap().get("/loom/api/lobby").json();
    assert_eq!(lobby["base"], "https://games.example.com/loom/");
}
