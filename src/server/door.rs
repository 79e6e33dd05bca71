//! Counts connections, in all and by address.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
};

use parking_lot::Mutex;
use tracing::warn;

use crate::{machine, protocol::Limits};

/// How many connections past a limit may be hearing why. More than that are simply closed.
const REFUSING: usize = 256;
const REFUSING_PER_ADDRESS: usize = 64;
/// Files that are kept for saves, content and those refusals.
const SPARE_FILES: usize = 256 + REFUSING;
/// Room for fewer connections than this is worth a warning, even to a host who asked for no number.
const FEW: usize = 2_000;

pub const CROWDED: &str = "your address has too many connections to this server";

/// How many files a full server has open.
pub fn files_for(limits: &Limits) -> usize {
    limits.connections + SPARE_FILES
}

/// Whom a limit on an address is counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source(IpAddr);

impl Source {
    /// None for loopback, which may be a proxy with everyone behind it.
    pub fn of(ip: IpAddr, limits: &Limits) -> Option<Self> {
        match ip.to_canonical() {
            ip if ip.is_loopback() && !limits.limit_loopback => None,
            // One subscriber has a whole /64.
            IpAddr::V6(ip) => Some(Self(Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into())),
            ip => Some(Self(ip)),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Count {
    admitted: usize,
    refused: usize,
}

#[derive(Default)]
struct Counts {
    all: Count,
    /// Only sources with a connection are here.
    by_source: HashMap<Source, Count>,
}

impl Counts {
    fn change(&mut self, pass: &Pass, by: isize) {
        let own = pass.source.map(|source| self.by_source.entry(source).or_default());
        for count in own.into_iter().chain((!pass.is_forwarded).then_some(&mut self.all)) {
            let of = if pass.refusal.is_some() { &mut count.refused } else { &mut count.admitted };
            *of = of.saturating_add_signed(by);
        }
        if let Some(source) = pass.source.filter(|it| self.by_source[it] == Count::default()) {
            self.by_source.remove(&source);
        }
    }
}

pub struct Door {
    most: usize,
    most_per_source: usize,
    counts: Mutex<Counts>,
}

/// Counts as one connection for as long as it lives.
pub struct Pass {
    door: Arc<Door>,
    pub source: Option<Source>,
    /// Why the connection is to be told to go away, if it is.
    pub refusal: Option<&'static str>,
    /// It counts against its source alone, since the proxy's connection has a pass already.
    is_forwarded: bool,
}

impl Door {
    /// It admits no more than the process has files for, since past that a client would just wait.
    pub fn new(limits: &Limits) -> Arc<Self> {
        let files = machine::open_files(files_for(limits));
        let most = files.saturating_sub(SPARE_FILES).max(files / 4).min(limits.connections);
        let is_asked_for = limits.connections != Limits::default().connections;
        if most < limits.connections && (is_asked_for || most < FEW) {
            warn!(
                "this process may open only {files} files, which leaves room for {most} \
                 connections; {}",
                machine::more_files(files_for(limits))
            );
        }
        let most_per_source = limits.connections_per_address;
        Arc::new(Self { most, most_per_source, counts: Mutex::default() })
    }

    /// None if it is to be closed without a word.
    pub fn enter(self: &Arc<Self>, source: Option<Source>) -> Option<Pass> {
        self.admit(source, false)
    }

    /// For a socket that a proxy holds open on behalf of `source`.
    pub fn enter_by_proxy(self: &Arc<Self>, source: Option<Source>) -> Option<Pass> {
        self.admit(source, true)
    }

    fn admit(self: &Arc<Self>, source: Option<Source>, is_forwarded: bool) -> Option<Pass> {
        let mut counts = self.counts.lock();
        let own = source.and_then(|it| counts.by_source.get(&it).copied()).unwrap_or_default();
        let refusal = if own.admitted >= self.most_per_source {
            Some(CROWDED)
        } else {
            (!is_forwarded && counts.all.admitted >= self.most).then_some("the server is full")
        };
        let is_swamped = counts.all.refused >= REFUSING || own.refused >= REFUSING_PER_ADDRESS;
        if refusal.is_some() && is_swamped {
            return None;
        }
        let pass = Pass { door: self.clone(), source, refusal, is_forwarded };
        counts.change(&pass, 1);
        Some(pass)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.door.counts.lock().change(self, -1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(ip: &str) -> Option<Source> {
        Source::of(ip.parse().unwrap(), &Limits::default())
    }

    #[test]
    fn a_source_is_an_ipv4_address_or_an_ipv6_network_but_not_loopback() {
        assert_eq!(source("2001:db8:0:1::1"), source("2001:db8:0:1:ffff::2"));
        assert_ne!(source("2001:db8:0:1::1"), source("2001:db8:0:2::1"));
        assert_eq!(source("::ffff:192.0.2.1"), source("192.0.2.1"));
        assert_ne!(source("::ffff:192.0.2.1"), source("::ffff:192.0.2.2"));
        assert_eq!(["127.0.0.2", "::1", "::ffff:127.0.0.1"].map(source), [None; 3]);
    }

    #[test]
    fn one_address_takes_neither_all_places_nor_all_refusals_and_is_forgotten() {
        let door =
            Door::new(&Limits { connections: 3, connections_per_address: 2, ..Limits::default() });
        let knock = |ip, times| (0..times).filter_map(|_| door.enter(source(ip))).collect();
        let passes: [Vec<_>; _] =
            [knock("192.0.2.1", 999), knock("192.0.2.2", 2), knock("::1", 999)];
        let counts = passes.each_ref().map(|passes| {
            let refused = passes.iter().filter(|pass| pass.refusal.is_some()).count();
            (passes.len() - refused, refused)
        });
        assert_eq!(counts, [(2, 64), (1, 1), (0, REFUSING - 65)]);
        drop(passes);
        assert!(
            door.counts.lock().by_source.is_empty() && door.counts.lock().all == Count::default()
        );
    }
}
