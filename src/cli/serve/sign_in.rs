//! The flags of `runeloom serve` that let players sign in.

use std::{env, fs, path::PathBuf};

use crate::{
    cli::{Failure, Result},
    server::{Issuer, Provider},
};

/// No flag takes the secret itself, since any user can read a process's command line.
pub const SECRET: &str = "RUNELOOM_OIDC_SECRET";

#[derive(clap::Args)]
#[command(next_help_heading = "Signing in")]
pub struct SignInArgs {
    /// Let players sign in with this OpenID Connect provider; register the lobby's address plus
    /// `sign-in` there as the redirect URI
    #[arg(long, value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<Issuer>,
    /// The provider's id for this server
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    /// A file that holds the client secret [default: the variable RUNELOOM_OIDC_SECRET, else none]
    #[arg(long, value_name = "FILE", requires = "oidc_issuer")]
    pub oidc_secret_file: Option<PathBuf>,
    /// What players know the provider by [default: its host's name]
    #[arg(long, value_name = "NAME", requires = "oidc_issuer")]
    oidc_name: Option<String>,
}

impl SignInArgs {
    pub fn provider(&self) -> Result<Option<Provider>> {
        let Some((issuer, id)) = self.oidc_issuer.clone().zip(self.oidc_client_id.clone()) else {
            return Ok(None);
        };
        let secret = match &self.oidc_secret_file {
            Some(path) => {
                let unusable = |cause: &dyn std::fmt::Display| {
                    let path = path.display();
                    Failure::new(format!("can't read the client secret from `{path}`: {cause}"))
                };
                let text = fs::read_to_string(path).map_err(|error| unusable(&error))?;
                Some(filled(text).ok_or_else(|| unusable(&"the file is empty"))?)
            }
            None => env::var(SECRET).ok().and_then(filled),
        };
        Ok(Some(Provider::new(issuer, id, secret, self.oidc_name.clone())))
    }
}

fn filled(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
