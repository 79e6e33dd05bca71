//! What a proof depends on, and what comes of it. A room only asks: the work is for another thread.

use std::{
    hash::{Hash as _, Hasher},
    sync::{Arc, atomic::Ordering::Relaxed},
};

use super::run::{Run, Script};
use crate::{
    format::WORLD_FILE,
    model::{Design, Flaw, Level, Overlay, Plan},
    murphy::{self, Budget, Progress, Report},
    protocol::Step,
    rules::RULES,
    sim::Program,
    world::Stage,
};

/// The most steps, and bytes of them, that one person is sent of a failing run.
pub const MAX_SHOWN_STEPS: usize = 2_000;
const MAX_SHOWN_BYTES: usize = 256 << 10;

/// Equal keys mean equal proofs and equal failing runs. Another build may make other keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofKey(blake3::Hash);

struct Digest(blake3::Hasher);

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("only the whole digest is used")
    }
}

impl ProofKey {
    fn of(feed: impl FnOnce(&mut Digest)) -> Self {
        let mut digest = Digest(blake3::Hasher::new());
        feed(&mut digest);
        Self(digest.0.finalize())
    }

    /// Of the rules, and of all in the level but its words, its order and its starter design.
    pub fn of_stage(stage: &Stage) -> Self {
        #[rustfmt::skip]
        let Level {
            chapter: _,
            hints: _, tutorial: _,
            par: _,
            allow: _,
            max_runes: _,
            limit, sandbox, murphy, rows, placements, variants, mechanics,
            name: _, goal: _, order: _, design: _,
        } = stage.base();
        let files = stage.world().published();
        let rules = [files.folder(RULES), files.file(WORLD_FILE)].map(|it| it.map(|it| it.hash));
        Self::of(|to| {
            (rules, limit, sandbox, murphy, rows, placements, variants, mechanics).hash(to)
        })
    }

    pub fn to_bytes(self) -> [u8; 32] {
        self.0.into()
    }

    /// Adds what a room has built, but for its words and where its stones lie.
    pub fn with(self, design: &Design, overlay: &Overlay) -> Self {
        Self::of(|to| {
            let Overlay { tiles, actors, plan, pieces } = overlay;
            let Plan { limit, size, variants, mechanics, sandbox, murphy, .. } = plan;
            (self.0, tiles, actors, pieces, &design.threads).hash(to);
            (limit, size, variants, mechanics, sandbox, murphy).hash(to);
            for (id, rune) in &design.runes {
                (id, &rune.kind, &rune.settings, rune.muted).hash(to);
            }
        })
    }
}

pub struct ProofJob {
    pub key: ProofKey,
    pub stage: Stage,
    pub design: Design,
    pub overlay: Overlay,
}

#[derive(Debug, Default)]
pub struct Finding {
    pub report: Report,
    /// The first rune that could not take part.
    pub flaw: Option<Flaw>,
    pub(super) failing_run: Option<(Script, Arc<[Step]>)>,
    /// About how many bytes it holds.
    pub size: usize,
}

impl ProofJob {
    pub fn run(&self, budget: &Budget, progress: &Progress) -> Finding {
        let stage = self.stage.under(&self.overlay);
        let program = Arc::new(Program::new(stage.board(&self.overlay), &self.design));
        let proof = murphy::prove(&program, stage.definition(), budget, progress);
        let mut report = proof.report;
        let failing_run = proof.failing_run.map(Script::from).and_then(|script| {
            let steps = self.record(&script, progress)?;
            Some((script, steps))
        });
        report.failure.take_if(|_| failing_run.is_none());
        let run_size = |(script, steps): &(Script, Arc<[Step]>)| {
            script.size() + steps.iter().map(|it| size_of::<Step>() + size(it)).sum::<usize>()
        };
        let size = size_of_val(&report.losses[..]) + failing_run.as_ref().map_or(0, run_size);
        Finding { report, flaw: program.faults().next().cloned(), failing_run, size }
    }

    /// As much of the run's end as may be sent, starting with a `reset`.
    fn record(&self, script: &Script, progress: &Progress) -> Option<Arc<[Step]>> {
        let mut run = Run::new(self.stage.clone(), &self.design, &self.overlay, 0);
        let count = script.failure.steps as usize;
        let step = |run: &mut Run| run.step().filter(|_| !progress.cancelled.load(Relaxed));

        run.enact(script.clone());
        let mut skipped = count.saturating_sub(MAX_SHOWN_STEPS);
        (0..skipped).try_for_each(|_| step(&mut run).map(drop))?;
        let sizes = (skipped..count).map(|_| step(&mut run).map(|it| size(&it)));
        let sizes: Vec<usize> = sizes.collect::<Option<_>>()?;
        let mut total: usize = sizes.iter().sum();
        for size in sizes {
            if total > MAX_SHOWN_BYTES {
                (total, skipped) = (total - size, skipped + 1);
            }
        }

        run.enact(script.clone());
        (0..skipped).try_for_each(|_| step(&mut run).map(drop))?;
        let first = Some(run.view());
        [first].into_iter().chain((skipped..count).map(|_| step(&mut run))).collect()
    }
}

fn size(step: &Step) -> usize {
    rmp_serde::to_vec_named(step).map_or(0, |bytes| bytes.len())
}
