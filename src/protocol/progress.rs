//! What a player has achieved, and the account that may hold it.

use serde::{Deserialize, Serialize};

use crate::{
    identity::Secret,
    model::{LevelId, RoomId, WorldId},
};

/// The best that has been done on a level. The figures are of gold proofs, perhaps of two designs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Standing {
    pub won: bool,
    pub gold: bool,
    pub runes: Option<u32>,
    /// On average.
    pub steps: Option<f64>,
}

impl Standing {
    pub fn best_with(self, other: Self) -> Self {
        Self {
            won: self.won || other.won,
            gold: self.gold || other.gold,
            runes: self.runes.into_iter().chain(other.runes).min(),
            steps: self.steps.into_iter().chain(other.steps).min_by(f64::total_cmp),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Feat {
    pub world: WorldId,
    pub level: LevelId,
    pub standing: Standing,
}

/// A request that says only who asks.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Asker {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Feats {
    pub feats: Vec<Feat>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Account {
    /// What players know the provider by. Null if this server has none.
    pub provider: Option<String>,
    /// The name that the player chose. Null unless they are signed in.
    pub name: Option<String>,
    /// The name that their devices share without an account, once they have sent one.
    pub nickname: Option<String>,
    /// The latest visited first.
    pub rooms: Vec<HostedRoom>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HostedRoom {
    pub room: RoomId,
    pub name: String,
    /// Of the host's last visit, in seconds since 1970.
    pub time: u64,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AccountRequest {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    pub change: AccountChange,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum AccountChange {
    /// From now on, both keys own what either did.
    Link {
        #[cfg_attr(test, ts(type = "string"))]
        other: Secret,
    },
    /// Ends a sign-in with what the provider sent the browser back with. A new account takes `name`.
    SignIn {
        #[cfg_attr(test, ts(type = "string"))]
        state: Secret,
        code: String,
        name: String,
    },
    Rename {
        name: String,
    },
    SignOut {
        everywhere: bool,
    },
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInRequest {
    #[cfg_attr(test, ts(type = "string"))]
    pub key: Secret,
    /// The page `sign-in`, at the address that the browser knows it by.
    pub back: String,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignInBegun {
    /// The provider's page.
    pub url: String,
}
