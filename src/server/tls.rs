//! TLS from a certificate's files, which may be renewed while the server runs.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rustls::{
    InconsistentKeys, RootCertStore, ServerConfig,
    client::{verify_server_cert_signed_by_trust_anchor, verify_server_name},
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::{ClientHello, ParsedCertificate, ResolvesServerCert},
    sign::CertifiedKey,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};
use tracing::{info, warn};

use super::{MAX_HEADER_BYTES, PublicUrl};

const MAX_FILE: u64 = 1 << 20;
/// The files are read again for a handshake that comes at least this long after the last look.
const FRESH: Duration = Duration::from_secs(1);
/// The first byte that a TLS client sends.
const HANDSHAKE: u8 = 22;

#[derive(Clone)]
pub struct Tls {
    acceptor: TlsAcceptor,
    /// For whoever asks in plain HTTP.
    redirect: Arc<str>,
}

impl Tls {
    /// Fails with what is wrong with the files.
    pub fn new(chain: PathBuf, key: PathBuf, public: &PublicUrl) -> Result<Self, String> {
        #[allow(deprecated, reason = "it has no post-quantum keys, but is light to build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let files = Files { chain, key, name: public.host().into(), provider: provider.clone() };
        let read = files.read();
        let key = files.certify(&read)?;
        let held = Mutex::new(Held { key, read, looked: Instant::now() });
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(Renewing { files, held }));
        config.alpn_protocols = vec![b"http/1.1".into(), b"http/1.0".into()];
        let redirect = format!(
            "HTTP/1.1 307 Temporary Redirect\r\nlocation: {public}\r\nconnection: close\r\n\
             content-type: text/plain\r\n\r\nthis port speaks HTTPS; open {public}\n"
        );
        Ok(Self { acceptor: Arc::new(config).into(), redirect: redirect.into() })
    }

    /// Boxed, so that a connection's tasks hold one copy of its state between them.
    pub(super) async fn open(
        &self,
        mut stream: TcpStream,
    ) -> io::Result<Box<TlsStream<TcpStream>>> {
        let mut first = [HANDSHAKE];
        stream.peek(&mut first).await?;
        if first == [HANDSHAKE] {
            return self.acceptor.accept(stream).await.map(Box::new);
        }
        stream.write_all(self.redirect.as_bytes()).await?;
        stream.shutdown().await?;
        // Closing a socket with unread bytes resets it, and the answer would be lost.
        tokio::io::copy(&mut stream.take(MAX_HEADER_BYTES as u64), &mut tokio::io::sink()).await?;
        Err(io::Error::other("the client spoke plain HTTP"))
    }
}

#[derive(Debug)]
struct Files {
    chain: PathBuf,
    key: PathBuf,
    /// What players call the server.
    name: String,
    provider: Arc<CryptoProvider>,
}

/// The bytes of the chain and of the key, or why they can't be had.
type Read = Result<[Vec<u8>; 2], String>;

impl Files {
    fn read(&self) -> Read {
        Ok([read_file(&self.chain)?, read_file(&self.key)?])
    }

    fn certify(&self, read: &Read) -> Result<Arc<CertifiedKey>, String> {
        let unmarked = |bytes| <[u8]>::strip_prefix(bytes, "\u{feff}".as_bytes()).unwrap_or(bytes);
        let [chain, key] = read.as_ref()?.each_ref().map(Vec::as_slice).map(unmarked);
        let (chain_file, key_file) = (self.chain.display(), self.key.display());
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>();
        let chain = chain.ok().filter(|chain| !chain.is_empty()).ok_or_else(|| {
            format!("`{chain_file}` holds no whole certificate in PEM (BEGIN CERTIFICATE)")
        })?;
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| {
            format!("`{key_file}` holds no private key in PEM, or only one with a passphrase")
        })?;
        if self.provider.key_provider.load_private_key(key.clone_key()).is_err() {
            return Err(format!(
                "the key in `{key_file}` must be RSA of 2,048 to 4,096 bits, P-256, P-384 or Ed25519"
            ));
        }
        let certified = CertifiedKey::from_der(chain, key, &self.provider);
        let certified = certified.map_err(|error| match error {
            rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch) => {
                format!("`{key_file}` is not the key of the first certificate in `{chain_file}`")
            }
            other => format!("can't use `{chain_file}` with `{key_file}`: {other}"),
        })?;
        if let Some(flaw) = self.flaw_of(&certified) {
            warn!("`{chain_file}` {flaw}, so browsers will refuse it");
        }
        Ok(Arc::new(certified))
    }

    fn flaw_of(&self, certified: &CertifiedKey) -> Option<String> {
        use rustls::{CertificateError::*, Error::InvalidCertificate};
        let own = certified.end_entity_cert().and_then(ParsedCertificate::try_from).ok()?;
        // Its dates are checked before its issuer is looked for.
        let (nobody, now) = (RootCertStore::empty(), UnixTime::now());
        if let Err(InvalidCertificate(Expired | ExpiredContext { .. })) =
            verify_server_cert_signed_by_trust_anchor(&own, &nobody, &[], now, &[])
        {
            return Some("has expired".into());
        }
        let name = ServerName::try_from(&*self.name);
        let is_named = name.is_ok_and(|name| verify_server_name(&own, &name).is_ok());
        (!is_named).then(|| format!("is not for {}", self.name))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    // A pipe could be read only once, and might hold a handshake up for good.
    let read = fs::metadata(path).and_then(|file| match file.is_file() && file.len() <= MAX_FILE {
        true => fs::read(path),
        false => Err(io::Error::other("it must be a plain file of at most 1 MiB")),
    });
    read.map_err(|error| format!("can't read `{}`: {error}", path.display()))
}

struct Renewing {
    files: Files,
    held: Mutex<Held>,
}

struct Held {
    /// From the last pair of files that was good.
    key: Arc<CertifiedKey>,
    read: Read,
    looked: Instant,
}

impl ResolvesServerCert for Renewing {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let mut held = self.held.lock();
        if held.looked.elapsed() >= FRESH {
            let read = self.files.read();
            if read != held.read {
                match self.files.certify(&read) {
                    Ok(key) => {
                        info!("now using the new certificate in `{}`", self.files.chain.display());
                        held.key = key;
                    }
                    Err(cause) => warn!("keeping the last good certificate: {cause}"),
                }
            }
            (held.read, held.looked) = (read, Instant::now());
        }
        Some(held.key.clone())
    }
}

/// Leaves the key out.
impl std::fmt::Debug for Renewing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.files.fmt(f)
    }
}
