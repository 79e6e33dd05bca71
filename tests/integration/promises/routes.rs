//! Pins the routes and the names of the metrics.

use std::{collections::BTreeSet, fs};

use crate::{
    server::Server,
    support::{Folder, repository},
};

#[test]
fn routes_and_metrics_are_as_promised() {
    let files = fs::read_dir(repository().join("src/server")).unwrap();
    let source: String = files.flat_map(|it| fs::read_to_string(it.unwrap().path())).collect();
    let route = |rest: &str| {
        let (path, handler) = rest.trim_start()[1..].split_once('"').unwrap();
        let is_post = handler.trim_start_matches([',', ' ', '\n']).starts_with("post(");
        format!("{} {path}", if is_post { "POST" } else { "GET" })
    };
    let routes: BTreeSet<_> = source.split(".route(").skip(1).map(route).collect();

    let folder = Folder::empty();
    let metrics = Server::start(&folder, &[]).get("/metrics");
    let metrics = metrics.text().lines().filter_map(|line| line.strip_prefix("# TYPE "));
    let lines =
        Vec::from_iter(routes.iter().map(String::as_str).chain(BTreeSet::from_iter(metrics)));
    let snapshots = repository().join("tests/promises");
    insta::with_settings!({ snapshot_path => snapshots, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("routes-and-metrics", lines.join("\n"));
    });
}
