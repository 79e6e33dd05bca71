//! A player's progress and account. Each request carries their key in its body.

use std::sync::Arc;

use axum::{
    Extension, Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    middleware::from_fn_with_state,
    routing::post,
};
use openidconnect::url::Url;
use tracing::error;

use super::{
    api::{Body, Failure, failure},
    provider::{Provider, SignInError},
    quota::{self, Quota},
};
use crate::{
    gallery::StoreError,
    host::Host,
    identity::{PlayerId, Secret},
    protocol::{
        Account, AccountChange, AccountRequest, Asker, Feats, NewRoom, RoomMade, SignInBegun,
        SignInRequest,
    },
    room::player_name,
};

/// For one address, which may be a whole classroom's.
const CHANGES_PER_HOUR: usize = 600;
const MAX_BACK: usize = 512;

type Configured = Extension<Option<Arc<Provider>>>;

pub fn routes(provider: Option<Provider>) -> Router<Arc<Host>> {
    let quota = Quota::of(CHANGES_PER_HOUR, "changes to accounts");
    Router::new()
        .route("/api/account/change", post(change))
        .route("/api/account/sign-in", post(begin))
        .route("/api/account/resume", post(resume))
        .route_layer(from_fn_with_state(quota, quota::charge))
        .route("/api/account", post(account))
        .route("/api/progress", post(progress))
        .layer(Extension(provider.map(Arc::new)))
}

async fn progress(
    State(host): State<Arc<Host>>,
    Body(Asker { key }): Body<Asker>,
) -> Result<Json<Feats>, Failure> {
    Ok(Json(Feats { feats: host.gallery.feats(player_of(&key)?).await.map_err(unstored)? }))
}

async fn account(
    State(host): State<Arc<Host>>,
    Extension(provider): Configured,
    Body(Asker { key }): Body<Asker>,
) -> Result<Json<Account>, Failure> {
    describe(&host, provider, player_of(&key)?).await
}

async fn change(
    State(host): State<Arc<Host>>,
    Extension(provider): Configured,
    Body(AccountRequest { key, change }): Body<AccountRequest>,
) -> Result<Json<Account>, Failure> {
    let (player, store) = (player_of(&key)?, &host.gallery);
    let stored = match change {
        AccountChange::Link { other } => {
            let linked = store.link(player, player_of(&other)?).await.map_err(unstored)?;
            Ok(linked.map_err(|refusal| failure(StatusCode::CONFLICT, refusal))?)
        }
        AccountChange::SignIn { state, code, name } => {
            let account = required(&provider)?.finish(player, &state, code).await;
            let done = store.sign_in(player, account.map_err(turned_away)?, player_name(&name));
            Ok(done.await.map_err(unstored)?.map_err(|it| failure(StatusCode::CONFLICT, it))?)
        }
        AccountChange::Rename { name } => {
            store.set_nickname(player, player_name(&name)).await.map_err(unstored)?;
            store.rename_account(player, player_name(&name)).await
        }
        AccountChange::SignOut { everywhere } => store.sign_out(player, everywhere).await,
    };
    stored.map_err(unstored)?;
    describe(&host, provider, player).await
}

async fn resume(
    State(host): State<Arc<Host>>,
    Body(NewRoom { world, level, key }): Body<NewRoom>,
) -> Result<Json<Option<RoomMade>>, Failure> {
    let level = level.ok_or_else(|| failure(StatusCode::UNPROCESSABLE_ENTITY, "name a `level`"))?;
    Ok(Json(host.resume(player_of(&key)?, world, level).await.map_err(unstored)?))
}

async fn begin(
    Extension(provider): Configured,
    headers: HeaderMap,
    Body(SignInRequest { key, back }): Body<SignInRequest>,
) -> Result<Json<SignInBegun>, Failure> {
    // The guard has seen to it that this is one of the server's own names.
    let origin = headers.get(header::ORIGIN);
    let (provider, player) = (required(&provider)?, player_of(&key)?);
    let is_ours = |url: &Url| {
        origin.is_some_and(|origin| *origin == url.origin().ascii_serialization())
            && url.path().ends_with("/sign-in")
            && url.as_str().len() <= MAX_BACK
    };
    let reason = "`back` must be the page `sign-in`, on the site that `Origin` names";
    let back = Url::parse(&back).ok().filter(is_ours);
    let back = back.ok_or_else(|| failure(StatusCode::UNPROCESSABLE_ENTITY, reason))?;
    Ok(Json(SignInBegun { url: provider.begin(player, back).await.map_err(turned_away)?.into() }))
}

async fn describe(
    host: &Host,
    provider: Option<Arc<Provider>>,
    player: PlayerId,
) -> Result<Json<Account>, Failure> {
    Ok(Json(Account {
        provider: provider.map(|provider| provider.name.clone()),
        name: host.gallery.account_name(player).await.map_err(unstored)?,
        nickname: host.gallery.nickname(player).await.map_err(unstored)?,
        rooms: host.gallery.hosted_rooms(player).await.map_err(unstored)?,
    }))
}

fn player_of(key: &Secret) -> Result<PlayerId, Failure> {
    PlayerId::of(key).map_err(|cause| failure(StatusCode::UNPROCESSABLE_ENTITY, cause))
}

fn required(provider: &Option<Arc<Provider>>) -> Result<&Arc<Provider>, Failure> {
    provider.as_ref().ok_or_else(|| failure(StatusCode::NOT_FOUND, "this server has no sign-in"))
}

fn unstored(cause: StoreError) -> Failure {
    error!("{cause}");
    failure(StatusCode::SERVICE_UNAVAILABLE, cause)
}

fn turned_away(cause: SignInError) -> Failure {
    let status = match cause {
        SignInError::Unavailable(_) => StatusCode::BAD_GATEWAY,
        SignInError::Unconfirmed(_) | SignInError::Unknown => StatusCode::FORBIDDEN,
        SignInError::Busy => StatusCode::SERVICE_UNAVAILABLE,
    };
    failure(status, cause)
}
