//! What a host meets: settings, logs, proxies, TLS, and advice when the server can't start.

mod advice;
mod proxy;
mod settings;
mod tls;

use std::{fs, process::Command};

use serde_json::Value;

use crate::{
    server::{Server, eventually},
    support::{BINARY, Folder, Ran, repository},
};

/// Runs `runeloom LINE` with these variables, and with no level for the log unless they give one.
fn try_start(folder: &Folder, line: &str, variables: &[(&str, &str)]) -> Result<Server, Ran> {
    let mut command = Command::new(BINARY);
    command
        .args(line.split_whitespace())
        .env_remove("RUNELOOM_LOG")
        .envs(variables.iter().copied());
    Server::try_spawn(command.current_dir(folder.path()))
}

fn start(folder: &Folder, flags: &str) -> Server {
    try_start(folder, &format!("serve --bind 0 {flags}"), &[]).unwrap()
}

#[track_caller]
fn refusal(folder: &Folder, flags: &str) -> Ran {
    try_start(folder, &format!("serve --bind 0 {flags}"), &[]).err().expect("it started")
}

/// The first block in this language on the page about hosting.
fn manual(language: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/hosting.md")).unwrap();
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().into()
}

#[test]
fn with_json_logs_every_line_is_an_object_and_a_mistake_has_its_place() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let server = start(&folder, "fen --log-format json --log debug --lan");
    assert_eq!(server.get("/healthz?secret").status, 200);
    folder.write("fen/world/rules/runes/odd.luau", "\nreturn { \"\u{1b}\nname = 1 }");
    eventually("the mistake is logged", || server.log().contains("odd.luau"));
    let objects = |log: &str| Vec::from_iter(log.lines().map(|it| it.parse::<Value>().expect(it)));
    let lines = objects(&server.last_words());
    assert!(lines.iter().all(|it| it["timestamp"].is_string() && it["message"].is_string()));
    let find = |key: &str, start: &str| {
        lines.iter().find(|it| it[key].as_str().is_some_and(|it| it.starts_with(start))).unwrap()
    };
    assert_eq!(find("message", "Hosting")["level"], "INFO");
    let request = find("client", "127.0.0.1");
    assert_eq!([&request["level"], &request["message"]], ["DEBUG", "GET /healthz"]);
    let mistake = find("file", "world/rules/runes/odd.luau");
    assert!(mistake["level"] == "ERROR" && mistake["line"] == 2, "{mistake}");

    let last = objects(&refusal(&folder, "nowhere --log-format json").stderr).pop().unwrap();
    assert!(last["level"] == "ERROR" && last["message"].as_str().unwrap().contains("nowhere"));
}

#[test]
fn lan_prints_the_link_for_friends_as_a_qr_code() {
    let (folder, link) = (Folder::empty(), "http://192.0.2.7:7878/");
    let log = start(&folder, &format!("--lan --public-url {link}")).last_words();
    let rows = log.lines().filter(|line| line.starts_with('█')).flat_map(|line| {
        ["▀█", "▄█"].map(|light| Vec::from_iter(line.chars().map(|it| !light.contains(it))))
    });
    let code = qrcode::QrCode::with_error_correction_level(link, qrcode::EcLevel::L).unwrap();
    let (margin, side) = (4, code.width());
    let drawn = rows.skip(margin).take(side).flat_map(|row| row[margin..][..side].to_vec());
    let expected = code.to_colors().into_iter().map(|it| it == qrcode::Color::Dark);
    assert!(drawn.eq(expected), "{log}");
    assert!(!start(&folder, &format!("--public-url {link}")).last_words().contains('█'));
}

#[test]
fn bash_completes_commands_flags_and_their_choices() {
    let folder = Folder::empty();
    folder.write("completions", folder.runeloom(["completions", "bash"]).succeeds());
    for (typed, expected) in [
        ("pro", "prove"),
        ("serve --tls-", "--tls-cert --tls-key"),
        ("--trust", "--trust-proxy"),
        ("serve --log-format j", "json"),
        ("sync pull --w", "--watch"),
    ] {
        let script = format!(
            "source ./completions; COMP_WORDS=(runeloom {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _runeloom runeloom ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[*]}}"
        );
        let ran = Command::new("bash").args(["-c", &script]).current_dir(folder.path()).output();
        assert_eq!(String::from_utf8(ran.unwrap().stdout).unwrap().trim(), expected);
    }
}
