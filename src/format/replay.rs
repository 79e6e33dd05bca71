//! A replay: one run, with all that it takes to play it again. It is JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Result, TextFile};
use crate::model::{Design, Outcome};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// How the last step ends the run, if it does.
    pub outcome: Option<Outcome>,
    /// For an endless run, the step after which it was as it is after its last.
    pub loop_from: Option<u32>,
    /// The draws of the deal, then of each step: a roll as its number, and a chance as 1 or 0.
    pub draws: Vec<Vec<u32>>,
    pub design: Design,
    /// The text of the level's file.
    pub level: String,
    /// The texts of `world/world.toml` and of every file under `world/rules/`, by path.
    pub rules: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    runeloom_replay: u32,
    #[serde(flatten)]
    replay: T,
}

impl Replay {
    pub fn to_json(&self) -> String {
        let versioned = Versioned { runeloom_replay: VERSION, replay: self };
        serde_json::to_string(&versioned).expect("its maps have only text for keys") + "\n"
    }

    pub fn read(file: &TextFile) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            runeloom_replay: u32,
        }
        let refuse = |message: String| Box::new(Diagnostic::error(&file.path, message));
        let malformed = |error| refuse(format!("this is not a whole replay: {error}"));
        let Header { runeloom_replay: version } =
            serde_json::from_str(&file.text).map_err(malformed)?;
        if version != VERSION {
            return Err(refuse(format!(
                "this replay has version {version}; a newer Runeloom may play it"
            )));
        }
        let mut replay: Self = serde_json::from_str(&file.text).map_err(malformed)?;
        replay.design = (replay.design.checked())
            .map_err(|error| refuse(format!("its design is not sound: {error}")))?;
        Ok(replay)
    }
}
