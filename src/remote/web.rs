//! What a client asks for over HTTP: the API, and objects by hash.

use std::io::Read;

use serde::de::DeserializeOwned;
use tokio::task::spawn_blocking;
use ureq::{Agent, Body, http::Response};

use super::{Error, link::Origin};
use crate::{
    content::{self, Hash, MAX_LISTING_BYTES},
    format::printable,
    protocol::{ApiError, Lobby},
};

/// Of anything that is read into memory.
const MAX_BYTES: u64 = MAX_LISTING_BYTES;

/// Its methods block. Clones share their connections.
#[derive(Clone)]
pub struct Web {
    agent: Agent,
    base: String,
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    spawn_blocking(work).await.unwrap_or_else(|it| std::panic::resume_unwind(it.into_panic()))
}

impl Web {
    pub fn new(origin: &Origin) -> Self {
        let base = origin.to_string();
        Self { agent: content::web_agent(&base), base }
    }

    /// One with connections of its own, as another client would have.
    pub fn apart(&self) -> Self {
        Self { agent: self.agent.config().clone().new_agent(), base: self.base.clone() }
    }

    pub fn lobby(&self) -> Result<Lobby, Error> {
        let lobby = self.get("api/lobby").and_then(read).and_then(|bytes| json(&bytes));
        lobby.map_err(|cause| Error::Fetch { what: format!("the lobby of {}", self.base), cause })
    }

    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &[u8]) -> Result<T, Error> {
        let request = self.agent.post(format!("{}{path}", self.base)).config().proxy(None).build();
        let answer = request.content_type("application/json").send(body);
        let unreachable = |cause| Error::Unreachable { server: self.base.clone(), cause };
        let answer = answer.map_err(|it| unreachable(it.to_string()))?;
        let status = answer.status();
        let bytes = read(answer).map_err(unreachable)?;
        if !status.is_success() {
            let reason = json(&bytes).map_or(status.to_string(), |it: ApiError| it.error);
            return Err(Error::Refused(printable(&reason)));
        }
        json(&bytes).map_err(Error::Unreadable)
    }

    pub fn file<T: DeserializeOwned>(&self, root: Hash, path: &str) -> Result<T, Error> {
        let hash = path.split_inclusive('/').try_fold(root, |folder, name| {
            let found = self.listing(folder)?.into_iter().find(|line| line.0 == name);
            found.map(|line| line.1).ok_or_else(|| "the world lacks it".to_owned())
        });
        let file = hash.and_then(|hash| json(&self.object(hash)?));
        file.map_err(|cause| Error::Fetch { what: format!("`{path}`"), cause })
    }

    /// What a folder holds. A folder's name ends in a slash.
    pub fn listing(&self, folder: Hash) -> Result<Vec<(String, Hash)>, String> {
        let bytes = self.object(folder)?;
        let lines = content::parse_listing(folder, &bytes).map_err(|it| it.to_string())?;
        Ok(lines.into_iter().map(|(name, object)| (name.into(), object.hash)).collect())
    }

    pub fn object(&self, hash: Hash) -> Result<Vec<u8>, String> {
        let hex = hash.to_string();
        let bytes = read(self.get(&format!("content/objects/{}/{}", &hex[..2], &hex[2..]))?)?;
        if Hash::of(&bytes) == hash { Ok(bytes) } else { Err("it came damaged".into()) }
    }

    fn get(&self, path: &str) -> Result<Response<Body>, String> {
        // The socket goes by no proxy either.
        let request = self.agent.get(format!("{}{path}", self.base)).config().proxy(None).build();
        let answer = request.call().map_err(|it| it.to_string())?;
        if answer.status() != 200 {
            return Err(format!("the server said {}", answer.status()));
        }
        Ok(answer)
    }
}

fn read(answer: Response<Body>) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = answer.into_body().into_reader().take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|it| it.to_string())? as u64 > MAX_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_BYTES >> 20));
    }
    Ok(bytes)
}

fn json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    serde_json::from_slice(bytes).map_err(|it| format!("it is not what Runeloom serves: {it}"))
}
