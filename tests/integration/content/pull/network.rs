//! A pull over a link that is slow, breaks or garbles.

use std::{
    fs,
    io::Read,
    sync::{
        Arc, Barrier, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

use runeloom::content::{Hash, Pull};

use super::{Mock, held, noise, object_path, publish, publish_source, pull, start_pull};
use crate::{server::eventually, support::Folder};

const SIZE: usize = 300_000;

/// Publishes one large file, and gives the root and the file's path in the store.
fn publish_noise(folder: &Folder) -> (String, String) {
    folder.write("source/noise", noise(SIZE));
    (publish_source(folder), object_path(Hash::of(&noise(SIZE))))
}

#[test]
fn files_arrive_in_parallel_each_once_and_with_progress() {
    let folder = Folder::empty();
    publish(&folder, &[("a", "1"), ("b", "2"), ("c", "3"), ("d", "4"), ("e", "4")]);
    let waiting = Arc::new(AtomicUsize::new(0));
    let seen = waiting.clone();
    let server = Mock::start(&folder, move |mut asked| {
        if asked.body.as_ref().is_some_and(|body| body.len() == 1) {
            seen.fetch_add(1, SeqCst);
            eventually("all four are asked for at once", || seen.load(SeqCst) >= 4);
        }
        asked.answer();
    });
    let told = Mutex::new(Vec::new());
    let mut pull = Pull::new(&server.url, folder.path().join("copy"));
    let pulled = pull.run(|done, total| told.lock().unwrap().push((done, total))).unwrap();
    assert_eq!((pulled.written, pulled.fetched, waiting.load(SeqCst)), (5, 4, 4));
    let mut told = told.into_inner().unwrap();
    told.dedup();
    assert_eq!(told, [(1, 4), (2, 4), (3, 4), (4, 4)]);
}

#[test]
fn a_link_that_keeps_breaking_costs_no_byte_twice() {
    let folder = Folder::empty();
    let (root, path) = publish_noise(&folder);
    let starts = Arc::new(Mutex::new(Vec::new()));
    let seen = starts.clone();
    let server = Mock::start(&folder, move |mut asked| {
        seen.lock().unwrap().extend((asked.path == path).then_some(asked.from.unwrap_or(0)));
        asked.answer_up_to(SIZE / 6);
    });
    assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (root.clone(), root));
    assert_eq!(*starts.lock().unwrap(), [0, 1, 2, 3, 4, 5].map(|n| n * SIZE / 6));
}

#[test]
fn a_killed_download_goes_on_where_it_stopped() {
    let folder = Folder::empty();
    let old = publish(&folder, &[("fox", "red")]);
    pull(&folder, &Mock::sound(&folder).url).succeeds();
    folder.write("source/fox", "grey");
    let (new, path) = publish_noise(&folder);
    let server = Mock::start(&folder, move |mut asked| match (asked.path == path, asked.from) {
        (true, None) => {
            asked.answer_up_to(1000);
            let _ = asked.stream.read(&mut [0]);
        }
        (true, Some(from)) if from != 1000 => {}
        _ => asked.answer(),
    });
    let running = start_pull(&folder, &server.url, &[]);
    let draft = folder.path().join(format!(".copy.pull/cache/.draft-{}", Hash::of(&noise(SIZE))));
    eventually("a part is here", || draft.metadata().is_ok_and(|it| it.len() == 1000));
    pull(&folder, &server.url).fails_with(&["another pull is updating it"]);
    drop(running);
    assert_eq!(held(&folder), old);
    assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (new.clone(), new));
}

#[test]
fn only_the_bytes_that_came_in_this_run_count_as_fetched() {
    let folder = Folder::empty();
    publish_noise(&folder);
    let draft = format!(".copy.pull/cache/.draft-{}", Hash::of(&noise(SIZE)));
    folder.write(&draft, &noise(SIZE)[..1000]);
    let server = Mock::sound(&folder);
    let pulled = Pull::new(&server.url, folder.path().join("copy")).run(|_, _| {}).unwrap();
    assert_eq!(pulled.fetched, SIZE as u64 - 1000);
}

#[test]
fn a_wrong_draft_or_a_server_without_ranges_costs_only_a_new_start() {
    for has_ranges in [true, false] {
        let folder = Folder::empty();
        let (root, _) = publish_noise(&folder);
        folder.write(&format!(".copy.pull/cache/.draft-{}", Hash::of(&noise(SIZE))), "garbage");
        let server = Mock::start(&folder, move |mut asked| {
            asked.from = asked.from.filter(|_| has_ranges);
            asked.answer();
        });
        assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (root.clone(), root));
    }
}

#[test]
fn a_damaged_or_missing_object_changes_nothing() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    let old = publish(&folder, &[("fox", "red"), ("owl", "white")]);
    pull(&folder, &server.url).succeeds();
    publish(&folder, &[("fox", "grey"), ("owl", "brown")]);
    let path = object_path(Hash::of(b"grey"));
    let object = folder.write(&format!("store/{path}"), "gray");
    pull(&folder, &server.url).fails_with(&[&path, "damaged"]);
    fs::remove_file(object).unwrap();
    pull(&folder, &server.url).fails_with(&[&path, "lacks this object"]);
    assert_eq!(held(&folder), old);
}

#[test]
fn a_root_that_is_pruned_meanwhile_gives_way_to_the_newer() {
    let folder = Folder::empty();
    publish(&folder, &[("fox", "red")]);
    let gate = Arc::new(Barrier::new(2));
    let (other_side, stale) = (gate.clone(), object_path(Hash::of(b"red")));
    let server = Mock::start(&folder, move |mut asked| {
        if asked.path == stale {
            asked.body = None;
            other_side.wait();
            other_side.wait();
        }
        asked.answer();
    });
    let _pull = start_pull(&folder, &server.url, &[]);
    gate.wait();
    let new = publish(&folder, &[("fox", "grey")]);
    gate.wait();
    eventually("it has pulled the newer root", || folder.read("out") == new);
    assert_eq!(held(&folder), new);
}

#[test]
fn a_bad_address_or_folder_gets_its_cause_and_leaves_nothing() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    pull(&folder, "store").fails_with(&["starts with `http://`"]);
    let ran = pull(&folder, &server.url.replace("//", "//me:secret@"));
    assert!(!ran.stderr.contains("secret"), "{ran:?}");
    ran.fails_with(&["no such root"]);
    let with_name = ["sync", "pull", &server.url, "copy", "--name", "../x"];
    folder.runeloom(with_name).fails_with(&["can't name a root"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    publish(&folder, &[("fox", "red")]);
    folder.write("copy", "mine");
    pull(&folder, &server.url).fails_with(&["can't update copy", "not a directory"]);
}
