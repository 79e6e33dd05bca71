//! Made levels, as files.

use serde::{Deserialize, Serialize};

use crate::{format::Diagnostic, model::Overlay};

/// The answer to `POST api/levels/import/<world>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ImportedLevel {
    /// Each note tells of something in the file that the overlay lacks.
    Level {
        overlay: Box<Overlay>,
        notes: Vec<String>,
    },
    Problem(Box<Diagnostic>),
}

/// The answer to `POST api/levels/export/<world>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ExportedLevel {
    Toml(String),
    /// What has to be mended first.
    Problem(Box<Diagnostic>),
}
