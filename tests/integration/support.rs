use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_runeloom");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn shell(dir: &Path, script: &str) {
    let mut shell = Command::new("sh");
    // Under a Git hook, these would point Git at the repository that is being tested.
    for (name, _) in std::env::vars_os().filter(|v| v.0.to_string_lossy().starts_with("GIT_")) {
        shell.env_remove(name);
    }
    shell.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
    let ran = shell.args(["-ec", script]).current_dir(dir).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Asserts that it failed on bad input, and that it said each of `words`.
    #[track_caller]
    pub fn fails_with(self, words: &[&str]) {
        assert_eq!(self.status, Some(1), "{self:?}");
        for word in words {
            assert!(self.stderr.contains(word), "{word:?} is missing from:\n{}", self.stderr);
        }
    }
}

/// A temporary folder to run the binary in.
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path().join(path)).unwrap()
    }

    pub fn runeloom(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        let output = Command::new(BINARY).args(args).current_dir(self.path()).output().unwrap();
        Ran {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
