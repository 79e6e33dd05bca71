//! The OpenID Connect provider that players may sign in with: code flow, with PKCE.

use std::{collections::VecDeque, error::Error, sync::Arc, time::Duration};

use openidconnect::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, RequestTokenError, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata},
    url::{Host, Url},
};
use parking_lot::Mutex;
use tokio::{sync::Semaphore, task::spawn_blocking, time::Instant};
use tracing::warn;

use crate::{
    content::web_agent,
    format::printable,
    gallery::Owner,
    identity::{PlayerId, Secret},
};

/// For each request to the provider.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_ANSWER: u64 = 1 << 20;
/// How many sign-ins may be talking to the provider.
const MAX_CALLS: usize = 16;
/// How many may be waiting for their players, and for how long.
const MAX_PENDING: usize = 4_096;
const PENDING_TIME: Duration = Duration::from_secs(600);
const MAX_LOGGED: usize = 400;

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// Nothing that the provider said is in these, since it might name an e-mail address.
#[derive(Debug, thiserror::Error)]
pub enum SignInError {
    #[error("{0} can't be reached, or did not answer as it should; try again later")]
    Unavailable(String),
    #[error("{0} did not confirm this sign-in; try again, or tell the server's operator")]
    Unconfirmed(String),
    #[error("this sign-in has expired, or began in another browser; start it again")]
    Unknown,
    #[error("too many are signing in; try again in a moment")]
    Busy,
}

/// An issuer's address, which nobody on the way can answer for.
#[derive(Clone)]
pub struct Issuer(IssuerUrl);

impl std::str::FromStr for Issuer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = IssuerUrl::new(text.into()).ok().filter(|it| is_safe(it.url()));
        url.map(Self)
            .ok_or("give an address that starts with https://, or with http:// on loopback")
    }
}

fn is_safe(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

struct Pending {
    state: Secret,
    player: PlayerId,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    back: RedirectUrl,
    began: Instant,
}

pub struct Provider {
    /// What players know it by.
    pub name: String,
    issuer: IssuerUrl,
    id: ClientId,
    secret: Option<ClientSecret>,
    agent: ureq::Agent,
    calls: Arc<Semaphore>,
    /// The oldest first.
    pending: Mutex<VecDeque<Pending>>,
}

impl Provider {
    /// It is not asked anything until somebody signs in, so a server starts without it.
    pub fn new(
        Issuer(issuer): Issuer,
        id: String,
        secret: Option<String>,
        name: Option<String>,
    ) -> Self {
        Self {
            name: name.unwrap_or_else(|| issuer.url().host_str().unwrap_or_default().into()),
            agent: web_agent(&issuer),
            issuer,
            id: ClientId::new(id),
            secret: secret.map(ClientSecret::new),
            calls: Arc::new(Semaphore::new(MAX_CALLS)),
            pending: Mutex::default(),
        }
    }

    /// Gives the page to send the player to. The provider checks that it knows `back`.
    pub async fn begin(self: &Arc<Self>, player: PlayerId, back: Url) -> Result<Url, SignInError> {
        let back = RedirectUrl::from_url(back);
        let client = self.call(Self::discover).await?.set_redirect_uri(back.clone());
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        // The only scope is `openid`, so no name or address is asked for.
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        let request = client.authorize_url(flow, CsrfToken::new_random, Nonce::new_random);
        let (url, state, nonce) = request.set_pkce_challenge(challenge).url();
        let (state, began) = (state.secret().as_str().into(), Instant::now());
        let mut pending = self.pending.lock();
        if pending.len() >= MAX_PENDING {
            pending.pop_front();
        }
        pending.push_back(Pending { state, player, nonce, verifier, back, began });
        Ok(url)
    }

    /// Only the key that began a sign-in can end it. Otherwise whoever got a stranger to open their
    /// link to the provider would have their own key added to the stranger's account.
    pub async fn finish(
        self: &Arc<Self>,
        player: PlayerId,
        state: &Secret,
        code: String,
    ) -> Result<Owner, SignInError> {
        let found = {
            let mut pending = self.pending.lock();
            let place = pending.iter().position(|it| it.player == player && it.state == *state);
            place.and_then(|place| pending.remove(place))
        };
        let pending = found.filter(|it| it.began.elapsed() < PENDING_TIME);
        let pending = pending.ok_or(SignInError::Unknown)?;
        self.call(|provider| provider.redeem(pending, code)).await
    }

    async fn call<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, SignInError> + Send + 'static,
    ) -> Result<T, SignInError> {
        let turn = self.calls.clone().try_acquire_owned().map_err(|_| SignInError::Busy)?;
        let provider = self.clone();
        let done = spawn_blocking(move || (work(&provider), turn).0).await;
        done.map_err(|error| self.unavailable(&error))?
    }

    /// Afresh each time, so that new signing keys are known and an outage is told of at once.
    fn discover(&self) -> Result<Client, SignInError> {
        let metadata = CoreProviderMetadata::discover(&self.issuer, &|it| self.fetch(it))
            .map_err(|error| self.unavailable(&error))?;
        if !is_safe(metadata.authorization_endpoint().url()) {
            return Err(self.unavailable(&*Box::<dyn Error>::from("its page is not on HTTPS")));
        }
        let methods = metadata.token_endpoint_auth_methods_supported();
        let basic = methods.is_none_or(|it| it.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let client = Client::from_provider_metadata(metadata, self.id.clone(), self.secret.clone());
        Ok(client.set_auth_type(if basic { AuthType::BasicAuth } else { AuthType::RequestBody }))
    }

    fn redeem(&self, pending: Pending, code: String) -> Result<Owner, SignInError> {
        let client = self.discover()?.set_redirect_uri(pending.back);
        let request = client.exchange_code(AuthorizationCode::new(code));
        let request = request.map_err(|error| self.unavailable(&error))?;
        let answer = request.set_pkce_verifier(pending.verifier).request(&|it| self.fetch(it));
        let tokens = answer.map_err(|error| match error {
            RequestTokenError::ServerResponse(_) => self.unconfirmed(&error),
            _ => self.unavailable(&error),
        })?;
        let missing = || self.unconfirmed(&*Box::<dyn Error>::from("it sent no ID token"));
        let claims = (tokens.id_token().ok_or_else(missing)?)
            .claims(&client.id_token_verifier(), &pending.nonce)
            .map_err(|error| self.unconfirmed(&error))?;
        Ok(Owner::of_account(claims.issuer(), claims.subject()))
    }

    /// It follows no redirect, which could lead the secret elsewhere.
    fn fetch(&self, request: HttpRequest) -> Result<HttpResponse, ureq::Error> {
        if !Url::parse(&request.uri().to_string()).is_ok_and(|url| is_safe(&url)) {
            return Err(ureq::Error::RequireHttpsOnly(request.uri().to_string()));
        }
        let request = self.agent.configure_request(request);
        let request = request.max_redirects(0).timeout_global(Some(PATIENCE)).build();
        let (head, body) = request.into_parts();
        let answer = if body.is_empty() {
            self.agent.run(ureq::http::Request::from_parts(head, ()))
        } else {
            self.agent.run(ureq::http::Request::from_parts(head, body))
        };
        let (head, mut body) = answer?.into_parts();
        let mut bytes = Vec::new();
        // Counted after unpacking, unlike the client's own limit.
        std::io::copy(&mut std::io::Read::take(body.as_reader(), MAX_ANSWER), &mut bytes)?;
        Ok(HttpResponse::from_parts(head, bytes))
    }

    fn unavailable(&self, cause: &dyn Error) -> SignInError {
        self.log(cause);
        SignInError::Unavailable(self.name.clone())
    }

    fn unconfirmed(&self, cause: &dyn Error) -> SignInError {
        self.log(cause);
        SignInError::Unconfirmed(self.name.clone())
    }

    fn log(&self, cause: &dyn Error) {
        let causes = std::iter::successors(Some(cause), |&cause| cause.source());
        let mut text = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        // A provider may quote what it was sent.
        if let Some(secret) = &self.secret {
            text = text.replace(secret.secret(), "<secret>");
            text = Secret::from(&*secret.secret().to_ascii_lowercase()).blot_out(&text, "<secret>");
        }
        let text: String = text.replace('\n', " ").chars().take(MAX_LOGGED).collect();
        warn!("a sign-in with {} failed: {}", *self.issuer, printable(&text));
    }
}
