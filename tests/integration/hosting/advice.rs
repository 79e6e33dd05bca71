use std::{os::unix::process::CommandExt, process::Command};

use super::start;
use crate::{
    server::Server,
    support::{BINARY, Folder, Ran, shell},
};

/// Runs `first` in a shell, and then the server, to which files' modes apply even if it is root's.
fn serve_after(folder: &Folder, first: &str) -> Result<Server, Ran> {
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("{first}; exec \"$0\" serve --bind 0 --data saves"), BINARY]);
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, which takes only numbers.
    unsafe {
        const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
        command.pre_exec(|| {
            libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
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
