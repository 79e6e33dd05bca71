//! The flags of `runeloom serve` for a server on the internet.

use std::{net::SocketAddr, path::PathBuf};

use super::listening::parse_address;
use crate::{
    cli::{Failure, Result},
    server::{ContentUrl, HostName, Network, PublicUrl, Tls},
};

#[derive(clap::Args)]
#[command(next_help_heading = "A public server")]
pub struct PublicArgs {
    /// The lobby's address as players see it, which may have a path; every link is made from it
    #[arg(long, value_name = "URL")]
    pub public_url: Option<PublicUrl>,
    /// Take clients' addresses from the X-Forwarded-For of a proxy at this address or in this
    /// range; repeatable
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    pub trust_proxy: Vec<Network>,
    /// Also answer to this name, besides IP addresses, localhost, the machine's own and that of
    /// --public-url; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub allow_host: Vec<HostName>,
    /// Speak HTTPS, with the certificate and its chain in this PEM file; a renewed one is picked up
    #[arg(long, value_name = "FILE", requires_all = ["tls_key", "public_url"])]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Serve /metrics at this address, to all who can reach it [default: at --bind, to this machine
    /// alone, unless there is a --public-url or a proxy]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    pub metrics_bind: Option<SocketAddr>,
    /// Send browsers to a static server that holds a store from `runeloom publish`; they come
    /// back here for what it lacks
    #[arg(long, value_name = "URL")]
    pub content_url: Option<ContentUrl>,
}

impl PublicArgs {
    pub fn tls(&self) -> Result<Option<Tls>> {
        let (Some(chain), Some(key), Some(url)) = (&self.tls_cert, &self.tls_key, &self.public_url)
        else {
            return Ok(None);
        };
        if !url.is_secure() {
            return Err(Failure::new("with --tls-cert, --public-url must start with https://"));
        }
        Tls::new(chain.clone(), key.clone(), url).map(Some).map_err(Failure::new)
    }
}
