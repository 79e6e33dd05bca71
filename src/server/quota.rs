//! How many rooms, or other things that are stored, an address may make.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{door::Source, refusal::Refusal};
use crate::pace::Pace;

const HOUR: Duration = Duration::from_secs(3_600);
const MAX_SOURCES: usize = 16_384;

pub struct Quota {
    per_hour: usize,
    /// What is counted, as it reads after that number.
    things: &'static str,
    cost: Duration,
    spent: Mutex<HashMap<Source, Pace>>,
}

impl Quota {
    pub fn new(per_hour: usize) -> Arc<Self> {
        Self::of(per_hour, if per_hour == 1 { "room" } else { "rooms" })
    }

    pub fn of(per_hour: usize, things: &'static str) -> Arc<Self> {
        Arc::new(Self { per_hour, things, cost: HOUR / per_hour as u32, spent: Mutex::default() })
    }

    /// Fails with how long there is to wait.
    fn take(&self, source: Source, now: Instant) -> Result<(), Duration> {
        let mut spent = self.spent.lock();
        if spent.len() >= MAX_SOURCES {
            // Forgetting the half that owe least turns nobody away and frees no heavy user.
            let mut all: Vec<_> = spent.values().copied().collect();
            let median = *all.select_nth_unstable(MAX_SOURCES / 2).1;
            spent.retain(|_, allowance| *allowance > median);
        }
        let allowance = spent.entry(source).or_default();
        let wait = (allowance.debt(now) + self.cost).saturating_sub(HOUR);
        if !wait.is_zero() {
            return Err(wait);
        }
        allowance.spend(self.cost, now);
        Ok(())
    }

    fn refusal(&self, wait: Duration) -> Refusal {
        let (most, things) = (self.per_hour, self.things);
        let minutes = wait.as_secs().div_ceil(60).max(1);
        let reason =
            format!("your address may make {most} {things} an hour; try again in {minutes} min");
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason).retry_after(wait)
    }
}

/// Goes around each route that makes one. A request that fails costs nothing.
pub async fn charge(
    State(quota): State<Arc<Quota>>,
    source: Option<Extension<Source>>,
    request: Request,
    next: Next,
) -> Response {
    let Some(Extension(source)) = source else { return next.run(request).await };
    if let Err(wait) = quota.take(source, Instant::now()) {
        return quota.refusal(wait).at(request.uri().path());
    }
    let response = next.run(request).await;
    if !response.status().is_success() {
        quota.spent.lock().entry(source).and_modify(|allowance| allowance.refund(quota.cost));
    }
    response
}

/// For a route whose failures are as much work as its successes.
pub async fn charge_every_try(
    State(quota): State<Arc<Quota>>,
    source: Option<Extension<Source>>,
    request: Request,
    next: Next,
) -> Response {
    match source.map_or(Ok(()), |Extension(source)| quota.take(source, Instant::now())) {
        Ok(()) => next.run(request).await,
        Err(wait) => quota.refusal(wait).at(request.uri().path()),
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;
    use crate::protocol::Limits;

    #[test]
    fn a_heavy_user_waits_its_turn_however_many_others_come() {
        let source =
            |bits| Source::of(Ipv4Addr::from_bits(bits).into(), &Limits::default()).unwrap();
        let (quota, now) = (Quota::new(4), Instant::now());
        assert_eq!((0..9).filter(|_| quota.take(source(0), now).is_ok()).count(), 4);
        for other in 1..2 * MAX_SOURCES as u32 {
            assert_eq!(quota.take(source(other), now), Ok(()));
        }
        assert!(quota.spent.lock().len() <= MAX_SOURCES);
        assert_eq!(quota.take(source(0), now), Err(HOUR / 4));
        assert_eq!(quota.take(source(0), now + HOUR / 4), Ok(()));
    }
}
