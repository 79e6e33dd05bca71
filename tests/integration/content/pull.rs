//! `runeloom sync pull`, against real servers.

mod folder;
mod network;
mod ownership;
mod refusals;

use std::{
    fs::{self, File},
    process::Command,
};

use runeloom::content::Hash;

use super::{
    hosts::{Mock, Nginx, Running},
    noise, object_path,
};
use crate::{
    server::{Server, eventually},
    support::{BINARY, Folder, Ran},
};

/// Publishes exactly these files to `store`, and gives the line with their root.
fn publish(folder: &Folder, files: &[(&str, &str)]) -> String {
    let _ = fs::remove_dir_all(folder.path().join("source"));
    fs::create_dir(folder.path().join("source")).unwrap();
    for (path, text) in files {
        folder.write(&format!("source/{path}"), text);
    }
    publish_source(folder)
}

fn publish_source(folder: &Folder) -> String {
    folder.runeloom(["sync", "publish", "source", "store"]).succeeds()
}

fn pull(folder: &Folder, url: &str) -> Ran {
    folder.runeloom(["sync", "pull", url, "copy"])
}

/// The line with the root of `copy`.
fn held(folder: &Folder) -> String {
    folder.runeloom(["sync", "hash", "copy"]).succeeds()
}

/// A pull that writes to the files `out` and `err`.
fn start_pull(folder: &Folder, url: &str, flags: &[&str]) -> Running {
    let file = |name| File::create(folder.path().join(name)).unwrap();
    let mut command = Command::new(BINARY);
    command.args(["sync", "pull", url, "copy"]).args(flags).current_dir(folder.path());
    Running(command.stdout(file("out")).stderr(file("err")).spawn().unwrap())
}

#[test]
fn it_pulls_from_nginx_only_what_has_changed() {
    let folder = Folder::empty();
    let nginx = Nginx::start(&folder, false);
    let (url, saga) = (format!("http://{}/", nginx.address), "fox ".repeat(1000));
    publish(&folder, &[("art/fox", "red"), ("art/é t%é", ""), ("lore/saga", &saga), ("old", "x")]);
    folder.write("source/lore/noise", noise(3 << 20));
    let first = publish_source(&folder);
    assert_eq!((pull(&folder, &url).succeeds(), held(&folder)), (first.clone(), first));
    assert_eq!(fs::read_dir(folder.path().join("copy")).unwrap().count(), 3);
    let log = || folder.read("nginx/access.log");
    let objects = || log().lines().filter(|line| line.starts_with("200 /objects/")).count();
    // Three listings and four files: the empty one needs no request.
    eventually("nginx has logged them", || objects() == 7);
    let saga_line = format!("200 /{} ", object_path(Hash::of(saga.as_bytes())));
    assert!(log().contains(&saga_line) && !log().contains(&(saga_line + "-")), "not compressed");
    let noise_path = object_path(Hash::of(&noise(3 << 20)));
    assert!(!folder.path().join(".copy.pull/cache").join(noise_path).exists(), "kept twice");

    folder.write("source/art/fox", "grey");
    fs::rename(folder.path().join("source/lore"), folder.path().join("source/tales")).unwrap();
    fs::remove_file(folder.path().join("source/old")).unwrap();
    let second = publish_source(&folder);
    let ran = pull(&folder, &url);
    assert_eq!(ran.stderr, "Wrote 3 files and removed 3; fetched 4 B.\n");
    assert_eq!((ran.succeeds(), held(&folder)), (second.clone(), second));
    eventually("nginx has logged two listings and a file", || objects() == 10);
    assert!(!folder.path().join("copy/lore").exists());
}

#[test]
fn it_resumes_from_nginx_and_shares_a_cache() {
    let folder = Folder::empty();
    let nginx = Nginx::start(&folder, false);
    let (url, bytes, name) = (format!("http://{}", nginx.address), noise(1 << 20), "été 100%?");
    folder.write("source/noise", &bytes);
    let root = folder.runeloom(["sync", "publish", "source", "store", "--name", name]).succeeds();
    folder.write(&format!("cache/.draft-{}", Hash::of(&bytes)), &bytes[..1000]);
    let pull =
        |dir| folder.runeloom(["sync", "pull", &url, dir, "--name", name, "--cache", "cache"]);
    assert_eq!((pull("copy").succeeds(), held(&folder)), (root.clone(), root.clone()));
    eventually("nginx has logged a range", || folder.read("nginx/access.log").contains("206 "));

    fs::remove_dir_all(folder.path().join("store/objects")).unwrap();
    assert_eq!(pull("deep/other").succeeds(), root);
    assert_eq!(fs::read(folder.path().join("deep/other/noise")).unwrap(), bytes);
}

#[test]
fn it_speaks_https_only_to_a_server_that_it_trusts() {
    let folder = Folder::empty();
    let nginx = Nginx::start(&folder, true);
    let (url, root) = (format!("https://{}", nginx.address), publish(&folder, &[("fox", "red")]));
    pull(&folder, &url).fails_with(&["can't fetch", "certificate"]);
    let mut trusting = Command::new(BINARY);
    trusting.args(["sync", "pull", &url, "copy"]).env("SSL_CERT_FILE", "nginx/cert.pem");
    let ran = trusting.current_dir(folder.path()).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    assert_eq!(held(&folder), root);
}

#[test]
fn it_follows_a_served_world() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let server = Server::start(&folder, &["serve", "fen"]);
    let url = format!("http://{}", server.address);
    pull(&folder, &url).fails_with(&["roots/main", "no such root", "`--name`", "a world's id"]);
    let _pull = start_pull(&folder, &url, &["--name", "fen", "--watch"]);
    let served = || server.get("/content/roots/fen").text().to_owned();
    let first = served();
    eventually("it has pulled", || folder.read("out") == first);
    assert_eq!(held(&folder), first);
    pull(&folder, &format!("{url}/content")).fails_with(&["no such root"]);
    let again = ["sync", "pull", &format!("{url}/content"), "other", "--name", "fen"];
    assert_eq!(folder.runeloom(again).succeeds(), first);

    folder.write("fen/assets/note.txt", "new");
    eventually("it has followed", || served() != first && folder.read("out").ends_with(&served()));
    assert_eq!((held(&folder), folder.read("copy/assets/note.txt")), (served(), "new".into()));
}

#[test]
fn a_watch_outlives_a_failure() {
    let folder = Folder::empty();
    let (first, server) = (publish(&folder, &[("fox", "red")]), Mock::sound(&folder));
    let _pull = start_pull(&folder, &server.url, &["--watch"]);
    eventually("it has pulled", || folder.read("out") == first);
    folder.write("store/roots/main", "<html>");
    eventually("it complains", || folder.read("err").contains("it is not a root"));
    let second = publish(&folder, &[("fox", "grey")]);
    eventually("it has followed", || folder.read("out") == format!("{first}{second}"));
    assert_eq!(held(&folder), second);
}
