//! `runeloom init`: an editable copy of the built-in world.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::{Failure, Result, export};
use crate::{embedded, format::printable};

const FOLDERS: [&str; 2] = ["assets", "world"];
const MANIFEST: &str = "world/world.toml";
/// How much of a long folder name is kept.
const MAX_LETTERS: usize = 48;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to put `world/` and `assets/` in. Its name becomes the world's
    dir: PathBuf,
}

pub fn run(Args { dir }: Args) -> Result {
    let shown = printable(&dir.to_string_lossy());
    if let Some(taken) = FOLDERS.iter().find(|name| dir.join(name).symlink_metadata().is_ok()) {
        return Err(Failure::new(format!(
            "`{shown}` already holds `{taken}`, and init overwrites nothing; name another folder"
        )));
    }
    let id = create(&dir)
        .map_err(|error| Failure::new(format!("can't make a world in `{shown}`: {error}")))?;
    let word = shell_word(&shown);
    Ok(writeln!(
        io::stdout(),
        "Made the world `{id}` in {shown}. Play it with\n\n    runeloom serve {word}\n\n\
         Then change a file under world/ or assets/ there: each save shows in the running game."
    )?)
}

/// Returns the world's id.
fn create(dir: &Path) -> io::Result<String> {
    fs::create_dir_all(dir)?;
    let name = folder_name(dir)?;
    let id = id_from(&name);
    // A full disk must not leave half a world, which a second try would refuse to overwrite.
    let draft = tempfile::Builder::new().prefix(".runeloom-init-").tempdir_in(dir)?;
    for (path, bytes) in embedded::world_files() {
        let file = draft.path().join(path);
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        if path == MANIFEST {
            fs::write(file, renamed(&String::from_utf8_lossy(bytes), &id, &name))?;
        } else {
            fs::write(file, bytes)?;
        }
    }
    export::sync_tree(draft.path())?;
    FOLDERS.iter().try_for_each(|name| fs::rename(draft.path().join(name), dir.join(name)))?;
    crate::content::sync_folder(dir)?;
    Ok(id)
}

fn folder_name(dir: &Path) -> io::Result<String> {
    let full = dir.canonicalize()?;
    let name = dir.file_name().or(full.file_name()).unwrap_or_default().to_string_lossy();
    let name: String = name.nfc().filter(|letter| !letter.is_control()).take(MAX_LETTERS).collect();
    Ok(if name.trim().is_empty() { "World".into() } else { name.trim().into() })
}

fn id_from(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let id = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match id.trim_start_matches(['_', '-']) {
        "" => "world".into(),
        id => id.into(),
    }
}

/// The built-in manifest starts with its `id` and its `name`, a line each.
fn renamed(manifest: &str, id: &str, name: &str) -> String {
    let rest: String = manifest.split_inclusive('\n').skip(2).collect();
    format!("id = {}\nname = {}\n{rest}", toml::Value::from(id), toml::Value::from(name))
}

/// `path` as it would be typed in a shell.
fn shell_word(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    if path.chars().all(|letter| letter.is_alphanumeric() || "-_./:".contains(letter)) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
