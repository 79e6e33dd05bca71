//! Made levels as files. Pages have them read and written here, so that there is one parser.

use std::sync::Arc;

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, Request, State},
};

use super::{
    api::{Failure, world_of},
    desk::{Desk, json},
};
use crate::{
    format::{self, Diagnostic, LevelFile, TextFile, read_level},
    host::Host,
    model::{Catalogue, Overlay},
    protocol::{ExportedLevel, ImportedLevel},
};

const FILE: &str = "level.toml";

fn read(bytes: &[u8], catalogue: &Catalogue) -> format::Result<ImportedLevel> {
    let LevelFile { level, warnings, .. } =
        read_level(&TextFile::decode(FILE, bytes)?, "", catalogue)?;
    let overlay = Overlay::of_level(&level, catalogue);
    overlay.check().map_err(|error| Diagnostic::error(FILE, error.to_string()))?;
    let left_out = [
        (!level.design.runes.is_empty(), "its starter design is left out"),
        (!level.tutorial.is_empty(), "its tutorial is left out"),
    ];
    let left_out = left_out.into_iter().filter(|(is_so, _)| *is_so).map(|(_, note)| note.into());
    let notes = left_out.chain(warnings.into_iter().map(|warning| warning.message)).collect();
    Ok(ImportedLevel::Level { overlay: overlay.into(), notes })
}

pub async fn import(
    State(host): State<Arc<Host>>,
    Extension(desk): Extension<Arc<Desk>>,
    Path(world): Path<String>,
    request: Request,
) -> Result<Json<ImportedLevel>, Failure> {
    let world = world_of(&host, &world)?;
    let job = move |body: Bytes| {
        Ok(read(&body, world.catalogue()).unwrap_or_else(ImportedLevel::Problem))
    };
    desk.work(request, job).await.map(Json)
}

pub async fn export(
    State(host): State<Arc<Host>>,
    Extension(desk): Extension<Arc<Desk>>,
    Path(world): Path<String>,
    request: Request,
) -> Result<Json<ExportedLevel>, Failure> {
    let world = world_of(&host, &world)?;
    let job = move |body: Bytes| {
        let file = json::<Overlay>(&body)?.to_file(world.catalogue());
        let file = file.map_err(|problem| Box::new(Diagnostic::error(FILE, problem)));
        Ok(file.map_or_else(ExportedLevel::Problem, |(_, text)| ExportedLevel::Toml(text)))
    };
    desk.work(request, job).await.map(Json)
}
