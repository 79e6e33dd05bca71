//! The world, the level and the design that a command is about.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Failure, Result, tell};
use crate::{
    content::{Scanner, Snapshot, Store},
    format::{
        DesignFile, Diagnostic, LevelFile, MAX_TEXT_FILE, TextFile, WORLD_FILE, find_name,
        printable, read_level,
    },
    model::{Design, Level, Overlay},
    sim::Program,
    world::{FOLDERS, World, built_in_files, check_folder},
};

#[derive(clap::Args)]
#[group(id = "inputs")]
pub struct Args {
    /// A level's file, or the name of one of the world's levels
    level: PathBuf,
    /// A design's file, a share code or a design link
    design: PathBuf,
    /// The world whose rules apply [default: the one that holds the level's file or this folder,
    /// else the built-in one]
    #[arg(long, value_name = "DIR")]
    world: Option<PathBuf>,
}

pub struct Job {
    pub world: World,
    pub level: Arc<LevelFile>,
    pub design: Design,
    pub program: Arc<Program>,
}

impl Args {
    pub fn load(&self) -> Result<Job> {
        let level_file = Some(&*self.level).filter(|level| level.is_file());
        let store = Store::memory();
        let load = |dir: Option<&Path>| -> Result<_> {
            Ok(World::load_for_one_design(&world_files(dir, &store)?, &store)?)
        };
        match self.world.clone().or_else(|| enclosing_world(level_file)) {
            Some(dir) => self.job(load(Some(&dir))?),
            None => self.job(load(None)?).map_err(mention_other_worlds),
        }
    }

    fn job(&self, world: World) -> Result<Job> {
        let level = self.level(&world)?;
        let file = self.design(&world)?;
        world.try_runes(&file.design)?;
        let program = compile(&world, &level.level, &file)?;
        if let Some(objection) = level.level.objection_to(&file.design) {
            tell(&format!("Warning: {objection}, so a win does not count."));
        }
        Ok(Job { world, level, design: file.design, program })
    }

    fn design(&self, world: &World) -> Result<DesignFile> {
        let given = TextFile { path: "DESIGN".into(), text: self.design.to_string_lossy().into() };
        if let Some(decoded) = DesignFile::decode(given).filter(|_| !self.design.exists()) {
            return Ok(decoded?);
        }
        Ok(DesignFile::read_or_decode(read_text(&self.design)?, world.catalogue())?)
    }

    fn level(&self, world: &World) -> Result<Arc<LevelFile>> {
        let name = self.level.to_string_lossy();
        let is_a_path = self.level.extension().is_some() || self.level.components().count() > 1;
        if is_a_path || self.level.is_file() {
            let stem = self.level.file_stem().unwrap_or_default().to_string_lossy();
            return Ok(read_level(&read_text(&self.level)?, &stem, world.catalogue())?.into());
        }
        let ids = || world.levels().map(|(id, _)| &**id);
        let index = find_name("level", &name, ids()).map_err(|it| {
            Failure::new(format!("{}, and no file of that name: {}", it.message, it.help))
        })?;
        Ok(ids().nth(index).and_then(|id| world.level_file(id)).expect("it was just found").clone())
    }
}

/// A room keeps a rune that can't work and runs on. Here it is an error, as it is surely a mistake.
pub fn compile(
    world: &World,
    level: &Level,
    file: &DesignFile,
) -> std::result::Result<Arc<Program>, Vec<Diagnostic>> {
    let program = Program::new(world.board(level, &Overlay::default()), &file.design);
    if program.faults().next().is_none() {
        return Ok(Arc::new(program));
    }
    Err(program.faults().take(20).map(|flaw| file.explain(flaw)).collect())
}

pub fn read_text(path: &Path) -> Result<TextFile> {
    let (name, mut bytes) = (path.to_string_lossy(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_TEXT_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::new(format!("can't read `{name}`: {error}")))?;
    Ok(TextFile::decode(name, &bytes)?)
}

/// A name that the built-in world lacks may well be one of the author's own.
fn mention_other_worlds(failure: Failure) -> Failure {
    const NOTE: &str = "this is the built-in world; name your own with `--world DIR`";
    let is_unknown = |message: &str| message.starts_with("unknown ");
    let mention = |problem: Diagnostic| match &problem.help {
        _ if !is_unknown(&problem.message) => problem,
        Some(help) => Diagnostic { help: Some(format!("{help}\n{NOTE}")), ..problem },
        None => problem.with_help(NOTE),
    };
    match failure {
        Failure::Message(message) if is_unknown(&message) => {
            Failure::Message(format!("{message}\n{NOTE}"))
        }
        Failure::Files(problems) => Failure::Files(problems.into_iter().map(mention).collect()),
        other => other,
    }
}

/// The folder of the world that `file` is in, or else of the one that the current folder is in.
/// It says so if that is not the current folder, since messages give paths from there.
pub fn enclosing_world(file: Option<&Path>) -> Option<PathBuf> {
    let around = |path: &Path| {
        let path = path.canonicalize().ok()?;
        path.ancestors().find(|dir| dir.join(WORLD_FILE).is_file()).map(Path::to_owned)
    };
    let here = Path::new(".");
    // A `world` folder right here is meant even if its `world.toml` is missing.
    let dir = (file.and_then(around))
        .or_else(|| here.join("world").is_dir().then(|| here.into()))
        .or_else(|| around(here))?;
    if dir.canonicalize().ok() != here.canonicalize().ok() {
        tell(&printable(&format!("Using the world in {}.", dir.display())));
    }
    Some(dir)
}

/// With no folder, the built-in world.
pub fn load_world(dir: Option<&Path>) -> Result<World> {
    load_world_into(dir, &Store::memory())
}

pub fn load_world_into(dir: Option<&Path>, store: &Store) -> Result<World> {
    Ok(World::load(&world_files(dir, store)?, store, None)?)
}

fn world_files(dir: Option<&Path>, store: &Store) -> Result<Snapshot> {
    Ok(match dir {
        Some(dir) => {
            check_folder(dir).map_err(Failure::new)?;
            let scan = Scanner::new(dir)
                .only(FOLDERS)
                .store(store.clone())
                .scan()
                .map_err(Failure::new)?;
            scan.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
            scan.snapshot
        }
        None => built_in_files(store).map_err(Failure::new)?,
    })
}
