//! Builds the browser client inside `OUT_DIR`, and packs it and the built-in world for
//! `src/embedded.rs`. `RUNELOOM_CLIENT=<folder>` names a client that is built already.

use std::{
    env,
    ffi::OsString,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
    process::Command,
};

/// The scanner's own idea of what belongs to a folder, which leaves out editors' scratch files.
#[path = "src/content/scope.rs"]
mod scope;

const OLDEST_NODE: (u32, u32) = (20, 19);
/// All that building the client reads, within `client/`. The first two decide what npm installs.
const CLIENT_SOURCES: [&str; 6] =
    ["package.json", "package-lock.json", "tsconfig.json", "vite.config.ts", "index.html", "src"];

type Result<T = ()> = std::result::Result<T, String>;
/// Paths with `/` between names, and their bytes.
type Files = Vec<(String, Vec<u8>)>;

fn main() {
    if let Err(message) = build() {
        for line in message.lines().filter(|line| !line.trim().is_empty()) {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("build with Cargo")?);
    check_cxx()?;
    let client = match setting("RUNELOOM_CLIENT").map(PathBuf::from) {
        Some(built) => {
            println!("cargo::rerun-if-changed={}", built.display());
            read_client(&built).map_err(|error| format!("RUNELOOM_CLIENT: {error}"))?
        }
        // docs.rs has no network, and documents a library that needs no client.
        None if setting("DOCS_RS").is_some() => Files::new(),
        None => build_client(&out.join("client"))?,
    };
    pack(&out, "client", client)?;
    pack(&out, "world", read_sources(Path::new("."), &["world", "assets"])?)
}

/// An empty variable counts as unset.
fn setting(name: &str) -> Option<OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty())
}

fn version_of(program: &str) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Judges only the usual set-up. Whoever chose a compiler, or has MSVC, is left to the `cc` crate.
fn check_cxx() -> Result {
    let is_chosen = env::vars_os().any(|(name, _)| {
        let name = name.to_string_lossy();
        name == "CXX" || name.starts_with("CXX_") || name.ends_with("_CXX")
    });
    let is_usual = cfg!(unix) && env::var_os("HOST") == env::var_os("TARGET") && !is_chosen;
    if is_usual && version_of("c++").is_none() {
        return Err(
            "Runeloom needs a C++ compiler to build Luau, and there is no `c++` on the PATH.\n\
             Install one: `apt install g++`, `dnf install gcc-c++` or `xcode-select --install`."
                .into(),
        );
    }
    Ok(())
}

fn check_node() -> Result {
    let parse = |version: &str| {
        let mut numbers = version.strip_prefix('v')?.split('.').map(str::parse::<u32>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    };
    let problem = match version_of("node") {
        Some(version) if parse(&version) >= Some(OLDEST_NODE) => return Ok(()),
        Some(version) => format!("this is {version}"),
        None => "there is no `node` on the PATH".into(),
    };
    let (major, minor) = OLDEST_NODE;
    Err(format!(
        "Runeloom needs Node {major}.{minor} or later to build its browser client, and {problem}.\n\
         Install it from https://nodejs.org, or set RUNELOOM_CLIENT to a built client's folder."
    ))
}

/// Works on a copy in `dir`, since a build may not write to the package's own folder.
fn build_client(dir: &Path) -> Result<Files> {
    let sources = read_sources(Path::new("client"), &CLIENT_SOURCES)?;
    once_for(&sources, &dir.join("built.stamp"), || {
        check_node()?;
        let old = dir.join("src");
        if old.exists() {
            fs::remove_dir_all(&old).map_err(at(&old))?;
        }
        sources.iter().try_for_each(|(path, bytes)| write(&dir.join(path), bytes))?;
        once_for(&sources[..2], &dir.join("installed.stamp"), || {
            npm(dir, &["ci", "--include=dev", "--no-audit", "--no-fund"])
        })?;
        npm(dir, &["run", "build"])
    })?;
    read_client(&dir.join("dist"))
}

/// Does `work`, unless `stamp` says that it last succeeded with the same `inputs`.
fn once_for(inputs: &[(String, Vec<u8>)], stamp: &Path, work: impl FnOnce() -> Result) -> Result {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    let fingerprint = hasher.finish().to_le_bytes();
    if fs::read(stamp).is_ok_and(|last| last == fingerprint) {
        return Ok(());
    }
    write(stamp, b"")?;
    work()?;
    write(stamp, &fingerprint)
}

fn npm(dir: &Path, args: &[&str]) -> Result {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.args(args).current_dir(dir).envs([("NODE_ENV", "production"), ("NO_COLOR", "1")]);
    let output = npm.output().map_err(|error| {
        format!("Runeloom needs npm to build its browser client, and can't run it: {error}")
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Err(format!("`npm {}` failed while building the browser client:\n{said}", args.join(" ")))
}

fn read_client(built: &Path) -> Result<Files> {
    let mut files = Files::new();
    read(built, "", &mut files)?;
    if !files.iter().any(|(path, _)| path == "index.html") {
        return Err(format!("{} holds no index.html", built.display()));
    }
    Ok(files)
}

fn read_sources(dir: &Path, names: &[&str]) -> Result<Files> {
    let mut files = Files::new();
    for name in names {
        println!("cargo::rerun-if-changed={}", dir.join(name).display());
        read(&dir.join(name), name, &mut files)?;
    }
    Ok(files)
}

/// Adds the file or folder at `path` under the name `name`.
fn read(path: &Path, name: &str, files: &mut Files) -> Result {
    if !path.is_dir() {
        files.push((name.to_owned(), fs::read(path).map_err(at(path))?));
        return Ok(());
    }
    let names = fs::read_dir(path).map_err(at(path))?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>().map_err(at(path))?;
    names.retain(|name| scope::Scope::default().admits(name.as_ref()));
    names.sort();
    names.iter().try_for_each(|child| {
        let below = format!("{name}/{}", child.display());
        read(&path.join(child), below.trim_start_matches('/'), files)
    })
}

/// Writes `<name>.bin`, all files end to end, and `<name>.rs`, a `Pack` of them.
fn pack(out: &Path, name: &str, mut files: Files) -> Result {
    files.sort();
    let (mut bytes, mut index) = (Vec::new(), Vec::new());
    for (path, contents) in files {
        index.push((path, bytes.len()..bytes.len() + contents.len()));
        bytes.extend(contents);
    }
    let source = format!("Pack {{ bytes: include_bytes!(\"{name}.bin\"), index: &{index:?} }}");
    write(&out.join(format!("{name}.bin")), &bytes)?;
    write(&out.join(format!("{name}.rs")), source.as_bytes())
}

fn write(path: &Path, bytes: &[u8]) -> Result {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes)).map_err(at(path))
}

fn at(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
