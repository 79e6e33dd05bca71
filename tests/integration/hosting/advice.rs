use std::{os::unix::process::CommandExt, process::Command};

use super::start;
use crate::{
    client::Client,
    server::Server,
    support::{BINARY, Folder, Ran, shell},
};

/// Runs `first` in a shell, and then the server, to which files' modes apply even if it is root's.
fn serve_after(folder: &Folder, first: &str) -> Result<Server, Ran> {
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("{first}; exec \"$0\" serve --bind 0 --data saves"), BINARY]);
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes system calls that take only numbers.
    unsafe {
        // `CAP_DAC_OVERRIDE` and `CAP_DAC_READ_SEARCH`.
        const PAST_MODES: [libc::c_ulong; 2] = [1, 2];
        command.pre_exec(|| {
            for capability in PAST_MODES {
                libc::prctl(libc::PR_CAPBSET_DROP, capability);
            }
            Ok(())
        });
    }
    Server::try_spawn(command.env_remove("RUNELOOM_LOG").current_dir(folder.path()))
}

#[test]
fn whatever_it_may_not_write_in_the_data_folder_is_named_before_anyone_joins() {
    let folder = Folder::empty();
    start(&folder, "--data saves").stop("TERM");
    for path in ["saves", "saves/rooms.sqlite", "saves/gallery.sqlite", "saves/content"] {
        let refused = serve_after(&folder, &format!("chmod a-w {path}")).err().expect(path);
        shell(folder.path(), &format!("chmod u+w {path}"));
        refused.fails_with(&[&format!("may not write `{path}`"), "chown -R USER saves", "--data"]);
    }
}

#[test]
fn a_world_that_it_may_not_read_is_not_called_missing() {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    let refused = serve_after(&folder, "chmod 0 fen; export RUNELOOM_DIRS=fen").err();
    shell(folder.path(), "chmod 700 fen");
    refused.expect("it started").fails_with(&["may not read `./fen`"]);
}

#[test]
fn a_hangup_stops_it_in_good_order_though_its_log_is_gone_but_not_under_nohup() {
    let folder = Folder::empty();
    let server = serve_after(&folder, "mkfifo log; (: <log) & exec 2>log; wait").unwrap();
    let mut client = Client::join(&server, &server.new_room("base", "first-light"));
    assert_eq!((server.stop("HUP"), client.closed().0), (Some(0), 1012));

    let server = serve_after(&folder, "trap '' HUP").unwrap();
    shell(folder.path(), &format!("kill -s HUP {}", server.id()));
    Client::join(&server, &server.new_room("base", "first-light"));
    assert!(!server.log().contains("stopping"));
}

#[test]
fn few_open_files_get_a_warning_and_too_few_a_refusal() {
    let folder = Folder::empty();
    let advice = ["`ulimit -n 50512`", "`LimitNOFILE=50512`"];
    let refused = serve_after(&folder, "ulimit -n 20").err().expect("it started");
    assert!(refused.stderr.contains("only 20 files"));
    refused.fails_with(&advice);
    let log = serve_after(&folder, "ulimit -n 1024").unwrap().last_words();
    assert!(log.contains("room for 512 connections") && log.contains(advice[0]), "{log}");
    let log = serve_after(&folder, "ulimit -n 4096; ulimit -Sn 64").unwrap().last_words();
    assert!(!log.contains("ulimit"), "{log}");
}
