//! A store behind a web server, which is trusted with nothing but the choice of root.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Seek, Write},
    sync::Arc,
    thread,
    time::Duration,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::{
    Agent, Proxy,
    http::{Uri, header},
    tls::{Certificate, RootCerts, TlsConfig},
};

use super::WORKERS;
use crate::content::{Error, Hash};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// How long a server may be silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// The pauses after failures in a row that brought no new bytes.
const RETRIES: [Duration; 3] =
    [Duration::ZERO, Duration::from_millis(250), Duration::from_millis(1000)];

pub(super) struct Remote {
    agent: Agent,
    /// With no slash at its end.
    url: String,
}

enum Failure {
    /// Another try may do better.
    Passing(String),
    Final(Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Final(Error::Store(error))
    }
}

/// An HTTP client for the server at `url`, which trusts what the system does.
pub(crate) fn web_agent(url: &str) -> Agent {
    let certificates = rustls_native_certs::load_native_certs().certs;
    let trusted = certificates.iter().map(|der| Certificate::from_der(der).to_owned());
    #[allow(deprecated, reason = "it has no post-quantum keys, but is light to build")]
    let ring = rustls::crypto::ring::default_provider();
    let host = url.parse::<Uri>().ok().and_then(|uri| uri.host().map(str::to_owned));
    let is_local = matches!(host.as_deref(), Some("localhost" | "127.0.0.1" | "[::1]"));
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(ring))
        .root_certs(RootCerts::Specific(Arc::new(trusted.collect())));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        // The root is the one thing that no hash vouches for.
        .https_only(url.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("https:")))
        .proxy(Proxy::try_from_env().filter(|_| !is_local))
        .http_status_as_error(false)
        .user_agent(concat!("runeloom/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections_per_host(WORKERS)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE))
        .timeout_per_write(Some(PATIENCE));
    config.build().new_agent()
}

impl Remote {
    pub fn new(url: &str) -> Self {
        Self { agent: web_agent(url), url: url.trim_end_matches('/').to_owned() }
    }

    pub fn root(&mut self, name: &str) -> Result<Hash, Error> {
        let is_plain = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && !self.url.contains(['?', '#'])
        };
        if !self.url.parse().is_ok_and(|uri| is_plain(&uri)) {
            let reason = "a store's address starts with `http://` or `https://`, and has no \
                          space, `?` or `#`";
            return Err(failed(&self.url, reason));
        }
        let path = format!("/roots/{}", utf8_percent_encode(name, RESERVED));
        let url = format!("{}{path}", self.url);
        if let Some(root) = self.root_at(&url)? {
            return Ok(root);
        } else if let Ok(Some(root)) = self.root_at(&format!("{}/content{path}", self.url)) {
            self.url += "/content";
            return Ok(root);
        }
        Err(Error::NoRoot { url: without_user(&url) })
    }

    fn root_at(&self, url: &str) -> Result<Option<Hash>, Error> {
        let request = self.agent.get(url).header(header::CACHE_CONTROL, "no-cache");
        let mut response = request.call().map_err(|error| failed(url, error))?;
        match response.status().as_u16() {
            200 => {}
            404 => return Ok(None),
            _ => return Err(failed(url, format!("the server said {}", response.status()))),
        }
        let mut bytes = Vec::new();
        let read = response.body_mut().as_reader().take(1024).read_to_end(&mut bytes);
        read.map_err(|error| failed(url, error))?;
        let root = str::from_utf8(&bytes).ok().and_then(|text| text.trim_end().parse().ok());
        root.map(Some).ok_or_else(|| failed(url, "it is not a root: 64 lowercase hex digits"))
    }

    pub fn lacks(&self, hash: Hash) -> Error {
        failed(&self.object_url(hash), "the server lacks this object of its own root")
    }

    fn object_url(&self, hash: Hash) -> String {
        let hex = hash.to_string();
        format!("{}/objects/{}/{}", self.url, &hex[..2], &hex[2..])
    }

    /// Completes `draft`, which may hold the object's first bytes, and checks it. `arrived` is told
    /// how many bytes came, and the length now. Gives `false` if the object is longer than `most`.
    pub fn download(
        &self,
        hash: Hash,
        most: u64,
        draft: &mut File,
        arrived: &mut dyn FnMut(u64, u64),
    ) -> Result<bool, Error> {
        let (mut pauses, mut furthest) = (RETRIES.iter(), draft.metadata()?.len());
        loop {
            let reason = match self.attempt(hash, most, draft, arrived) {
                Ok(fits) => return Ok(fits),
                Err(Failure::Final(error)) => return Err(error),
                Err(Failure::Passing(reason)) => reason,
            };
            let length = draft.metadata()?.len();
            if length > furthest {
                (pauses, furthest) = (RETRIES.iter(), length);
            }
            thread::sleep(*pauses.next().ok_or_else(|| failed(&self.object_url(hash), reason))?);
        }
    }

    fn attempt(
        &self,
        hash: Hash,
        most: u64,
        draft: &mut File,
        arrived: &mut dyn FnMut(u64, u64),
    ) -> Result<bool, Failure> {
        let mut hasher = blake3::Hasher::new();
        draft.rewind()?;
        hasher.update_reader(&*draft)?;
        if Hash::finish(&hasher) == hash {
            return Ok(hasher.count() <= most);
        }
        let url = self.object_url(hash);
        let mut request = self.agent.get(&url);
        if hasher.count() > 0 {
            // A range of a compressed body would count other bytes.
            request = request
                .header(header::RANGE, format!("bytes={}-", hasher.count()))
                .header(header::ACCEPT_ENCODING, "identity");
        }
        let response = request.call().map_err(|error| Failure::Passing(error.to_string()))?;
        let said = format!("the server said {}", response.status());
        match response.status().as_u16() {
            206 => {}
            200 => {
                hasher.reset();
                empty(draft)?;
            }
            404 => return Err(Failure::Final(Error::Missing(hash))),
            416 => return Err(empty(draft).map_or_else(Failure::from, |()| Failure::Passing(said))),
            408 | 429 | 500.. => return Err(Failure::Passing(said)),
            _ => return Err(Failure::Final(failed(&url, said))),
        }
        let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 64 << 10]);
        loop {
            let bytes = match body.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => &buffer[..count],
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Failure::Passing(error.to_string())),
            };
            if hasher.update(bytes).count() > most {
                return Ok(empty(draft).map(|()| false)?);
            }
            draft.write_all(bytes)?;
            arrived(bytes.len() as u64, hasher.count());
        }
        if Hash::finish(&hasher) != hash {
            empty(draft)?;
            return Err(Failure::Passing("it is damaged: its bytes don't match its name".into()));
        }
        Ok(true)
    }
}

fn empty(draft: &mut File) -> io::Result<()> {
    draft.set_len(0).and_then(|()| draft.rewind())
}

fn failed(url: &str, reason: impl ToString) -> Error {
    Error::Fetch { url: without_user(url), reason: reason.to_string() }
}

/// A password in the address must not end up in a log.
fn without_user(url: &str) -> String {
    let authority = url.parse::<Uri>().ok().and_then(|uri| uri.authority().cloned());
    let user = authority.as_ref().and_then(|it| it.as_str().rsplit_once('@'));
    user.map_or(url.to_owned(), |(user, _)| url.replacen(&format!("{user}@"), "", 1))
}
