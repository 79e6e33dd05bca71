//! What a pull does to the folder, and to what else is in it.

use std::{fs, os::unix::fs::MetadataExt, thread};

use runeloom::content::Pull;

use super::{Mock, held, publish, publish_source, pull, start_pull};
use crate::support::{Folder, shell};

#[test]
fn other_files_stay_and_the_folder_stays_the_same_folder() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    folder.write("copy/same", "as published");
    publish(&folder, &[("a/b", "1"), ("a/c", "2"), ("d", "3"), ("same", "as published")]);
    pull(&folder, &server.url).succeeds();
    for path in ["copy/a/mine", "copy/.git/HEAD", "copy/d"] {
        folder.write(path, "mine");
    }
    shell(folder.path(), "mkdir copy/empty; ln -s nowhere copy/link; chmod 750 copy");
    let identity = || fs::metadata(folder.path().join("copy")).map(|it| (it.ino(), it.mode())).ok();
    let before = identity();

    publish(&folder, &[("e", "4")]);
    let mut inside = std::process::Command::new(crate::support::BINARY);
    inside.args(["sync", "pull", &server.url, "."]).current_dir(folder.path().join("copy"));
    let said = String::from_utf8(inside.output().unwrap().stderr).unwrap();
    assert!(said.contains("copy/d`, which was changed here\nWrote 1 file and removed 2"), "{said}");
    assert_eq!(identity(), before);
    shell(folder.path(), "cd copy; find . | LC_ALL=C sort | tr '\\n' ' ' > ../found");
    let expected = ". ./.git ./.git/HEAD ./a ./a/mine ./d ./e ./empty ./link ./same ";
    assert_eq!((&*folder.read("found"), &*folder.read("copy/d")), (expected, "mine"));
}

#[test]
fn nothing_changes_if_a_file_of_someone_elses_is_in_the_way() {
    for (mess, culprit) in [
        ("echo mine > old", "old"),
        ("echo mine > new", "new"),
        ("mkdir new", "new"),
        ("echo mine > dir", "dir"),
        ("echo mine > was/mine", "was/mine"),
        ("mkdir -p was/my/own", "was/my"),
        ("ln -s ../outside dir", "dir"),
        ("ln -s ../outside/file new", "new"),
        ("mkfifo new", "new"),
    ] {
        let folder = Folder::empty();
        let server = Mock::sound(&folder);
        folder.write("outside/file", "mine");
        publish(&folder, &[("old", "1"), ("other", "1"), ("was/dir", "1")]);
        pull(&folder, &server.url).succeeds();
        shell(&folder.path().join("copy"), mess);
        let before = held(&folder);
        let files = ["old", "other", "was", "new", "dir/file"].map(|path| (path, "2"));
        let root = publish(&folder, &files);
        pull(&folder, &server.url).fails_with(&["move away", &format!("copy/{culprit}`\n")]);
        assert_eq!((held(&folder), folder.read("outside/file")), (before, "mine".into()));

        shell(folder.path(), &format!("mv copy/{culprit} away"));
        pull(&folder, &server.url).succeeds();
        assert_eq!(held(&folder), root);
    }
}

#[test]
fn files_become_folders_and_back_and_a_deleted_one_returns() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    let trees: [&[_]; 4] =
        [&[("a", "1"), ("b/c/d", "2")], &[("a/x/y", "1"), ("b", "2")], &[], &[("a", "1")]];
    for files in trees {
        let root = publish(&folder, files);
        assert_eq!((pull(&folder, &server.url).succeeds(), held(&folder)), (root.clone(), root));
    }
    fs::remove_file(folder.path().join("copy/a")).unwrap();
    pull(&folder, &server.url).succeeds();
    assert_eq!(folder.read("copy/a"), "1");
}

#[test]
fn a_file_that_is_changed_during_the_download_is_not_overwritten() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    publish(&folder, &[("fox", "red")]);
    let mut pull = Pull::new(&server.url, folder.path().join("copy"));
    pull.run(|_, _| {}).unwrap();
    publish(&folder, &[("fox", "grey")]);
    let error = pull.run(|_, _| drop(folder.write("copy/fox", "mine"))).unwrap_err();
    assert!(error.to_string().contains("move away"), "{error}");
    assert_eq!(folder.read("copy/fox"), "mine");
}

#[test]
fn a_kill_at_any_stage_leaves_one_whole_tree() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    let release = |version: usize| {
        for n in 0..150 {
            folder.write(&format!("source/{}/{n:03}", n % 3), version.to_string());
        }
        publish_source(&folder)
    };
    folder.write("copy/.mine", "mine");
    let mut old = release(0);
    pull(&folder, &server.url).succeeds();
    let mut cut_short = 0;
    // Each is a file that shows the new version once a stage has begun, or any once it exists.
    let stages =
        ["new/0/000", "twin/.mine", "twin/0/000", "../copy/0/000", "old/0/000", "old/2/002"];
    for (version, stage) in (1..).zip(stages) {
        let new = release(version);
        let mut running = start_pull(&folder, &server.url, &[]);
        let has_begun = || {
            let text = fs::read_to_string(folder.path().join(".copy.pull").join(stage));
            let must_be_new = stage.contains("twin/0") || stage.contains("copy/0");
            text.is_ok_and(|text| !must_be_new || text == version.to_string())
        };
        while !has_begun() && running.0.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        drop(running);
        cut_short += usize::from(folder.read("out").is_empty());
        assert!([&old, &new].contains(&&held(&folder)), "a mixture after a kill at {stage}");

        let ran = pull(&folder, &server.url);
        assert!(!ran.stderr.contains("warning"), "{ran:?}");
        assert_eq!((ran.succeeds(), held(&folder)), (new.clone(), new.clone()));
        assert_eq!(folder.read("copy/.mine"), "mine");
        assert_eq!(fs::read_dir(folder.path().join(".copy.pull")).unwrap().count(), 3);
        old = new;
    }
    assert!(cut_short > 0, "every pull ended before its kill");
}

#[test]
fn what_someone_wrote_during_a_swap_is_put_back() {
    let folder = Folder::empty();
    let server = Mock::sound(&folder);
    publish(&folder, &[("fox", "red"), ("owl", "grey")]);
    pull(&folder, &server.url).succeeds();
    for (path, text) in [("twin/den/note", "mine"), ("old/fox", "mine")] {
        folder.write(&format!(".copy.pull/{path}"), text);
    }
    shell(folder.path(), "cp -p copy/owl .copy.pull/twin");
    // As a kill leaves it on a system that can't exchange two folders.
    shell(folder.path(), "mv copy .copy.pull/aside");
    let said = pull(&folder, &server.url).stderr;
    assert!(said.contains("fox.kept-1") && said.contains("Wrote 0 files"), "{said}");
    let texts = ["den/note", "fox", "fox.kept-1"].map(|it| folder.read(&format!("copy/{it}")));
    assert_eq!(texts, ["mine", "red", "mine"]);
    assert_eq!(fs::read_dir(folder.path().join("copy")).unwrap().count(), 4);
}
