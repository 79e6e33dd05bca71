//! After a reload, proves the world's solutions that it could have changed, and names the broken.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use tokio::{sync::watch, task::spawn_blocking};
use tracing::info;

use super::{
    Host,
    pool::{News, Priority, Ticket},
};
use crate::{
    format::{DesignFile, Diagnostic},
    model::Overlay,
    murphy::Verdict,
    room::{Edition, Finding, ProofJob, ProofKey},
    world::{Solution, Stage, World},
};

const MAX_WARNINGS: usize = 50;

struct Entry {
    key: ProofKey,
    stage: Stage,
    design: Arc<DesignFile>,
    is_due: bool,
    /// It stands until a proof says otherwise.
    warning: Option<Diagnostic>,
}

/// By path. One that can't be read has its warning from the world.
async fn entries(world: Arc<World>) -> BTreeMap<String, Entry> {
    let read = move || {
        let entry = |solution: &Solution| {
            let (level, design) = solution.read.clone().ok()?;
            let stage = Stage::new(world.clone(), &level)?;
            let key = ProofKey::of_stage(&stage).with(&design.design, &Overlay::default());
            let entry = Entry { key, stage, design, is_due: false, warning: None };
            Some((solution.path.clone(), entry))
        };
        world.solutions().iter().filter_map(entry).collect()
    };
    spawn_blocking(read).await.unwrap_or_default()
}

/// Runs for as long as the host does. `first` is the world as it was when the server started.
pub async fn audit(
    host: Weak<Host>,
    first: Arc<World>,
    mut editions: watch::Receiver<Edition>,
    warnings: watch::Sender<Arc<[Diagnostic]>>,
) -> Option<()> {
    let mut known = entries(first).await;
    let mut ticket: Option<Ticket> = None;
    loop {
        let found = known.values().filter_map(|it| it.warning.clone()).take(MAX_WARNINGS).collect();
        if *warnings.borrow() != found {
            warnings.send_replace(found);
        }
        ticket.take_if(|it| !known.values().any(|entry| entry.is_due && entry.key == it.key));
        if let (None, Some(entry)) = (&ticket, known.values().find(|entry| entry.is_due)) {
            let (stage, design) = (entry.stage.clone(), entry.design.design.clone());
            let job = ProofJob { key: entry.key, stage, design, overlay: Overlay::default() };
            ticket = Some(host.upgrade()?.pool.order(job, Priority::Background));
        }
        tokio::select! {
            changed = editions.changed() => {
                changed.ok()?;
                let world = editions.borrow_and_update().world.clone();
                let mut fresh = entries(world).await;
                for (path, entry) in &mut fresh {
                    let old = known.remove(path);
                    entry.is_due = old.as_ref().is_none_or(|old| old.is_due || old.key != entry.key);
                    entry.warning = old.and_then(|old| old.warning);
                }
                known = fresh;
            }
            (key, news) = Ticket::news_of(&mut ticket) => {
                let News::Proved(finding) = news else { continue };
                for (path, entry) in known.iter_mut().filter(|(_, it)| it.is_due && it.key == key) {
                    entry.settle(path, &finding, &*host.upgrade()?);
                }
            }
        }
    }
}

impl Entry {
    fn settle(&mut self, path: &str, Finding { report, flaw, .. }: &Finding, host: &Host) {
        let (world, level) = (self.stage.world(), self.stage.level());
        let cause = match flaw {
            Some(flaw) => {
                Some(format!("is broken. Its rune `{}` takes no part: {}", flaw.rune, flaw.reason))
            }
            None if report.solves() => {
                if self.warning.is_some() {
                    info!("{}: the solution of `{level}` works again", world.id());
                }
                None
            }
            None if report.wants_more().is_some() => {
                info!("{path} is too large to prove here; `runeloom check` has a larger budget");
                None
            }
            None => {
                let flaw =
                    if report.verdict == Verdict::Certain { "earns no gold" } else { "is broken" };
                Some(format!("{flaw}. {}", report.summary))
            }
        };
        let warning = cause.map(|cause| {
            Diagnostic::warning(path, format!("the solution of `{level}` {cause}"))
                .with_help(format!("`runeloom prove {level} {path}` tells more"))
        });
        report.fault.iter().for_each(|fault| host.faults.show(world, fault));
        if warning != self.warning {
            (host.worlds.report)(warning.as_slice());
        }
        (self.warning, self.is_due) = (warning, false);
    }
}
