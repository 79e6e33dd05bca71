//! Turns a path through the chain into a run that the plain step can play.

use std::{
    collections::{HashMap, VecDeque, hash_map::Entry},
    sync::Arc,
};

use super::{
    Failure, FailureKind,
    branch::Brancher,
    budget::Meter,
    chain::{Chain, START, Target},
    explore::Explored,
    graph::Graph,
};
use crate::sim::{Dice, Noting, Program, Runner, Scripted, Seeded, State};

pub struct FailingRun {
    pub failure: Failure,
    /// The draws of the deal, then of each step.
    pub draws: Vec<Vec<u32>>,
}

/// The shortest losing run; failing that, the way into a trap and one turn of its loop.
pub fn find(
    whole: &Arc<Program>,
    explored: &Explored,
    graph: &Graph,
    meter: &Meter,
) -> Option<FailingRun> {
    let chain = &explored.chain;
    let (mut path, kind, loop_from);
    if let Some((state, loss)) = first_loss(chain) {
        path = way_to(chain, state);
        path.push(loss);
        (kind, loop_from) = (FailureKind::Lost, None);
    } else {
        let trap = graph.trap?;
        path = way_to(chain, trap);
        (kind, loop_from) = (FailureKind::Endless, Some(path.len() as u32 - 2));
        path.extend(cycle(chain, trap));
    }
    let draws = path_draws(explored, &path, meter)?;
    let failure = Failure { kind, steps: draws.len() as u32 - 1, loop_from };
    Some(FailingRun { failure, draws: with_idle_runes(whole, &explored.program, &draws)? })
}

fn first_loss(chain: &Chain) -> Option<(usize, Target)> {
    let loss = |state| chain.row(state).iter().map(|edge| edge.to).find(|to| to.loss().is_some());
    (0..chain.explored()).find_map(|state| Some((state, loss(state)?)))
}

pub fn shortest_loss(chain: &Chain) -> Option<u32> {
    first_loss(chain).map(|(state, _)| way_to(chain, state).len() as u32 - 1)
}

/// A shortest path from the start, which is its first entry.
fn way_to(chain: &Chain, goal: usize) -> Vec<Target> {
    let mut parents = vec![u32::MAX; goal + 1];
    for state in 0..goal {
        for next in chain.successors(state).filter(|&next| next <= goal) {
            parents[next] = parents[next].min(state as u32);
        }
    }
    let back = |&state: &u32| (state != START).then(|| parents[state as usize]);
    let mut path: Vec<_> = std::iter::successors(Some(goal as u32), back).map(Target).collect();
    path.reverse();
    path
}

/// A shortest way from `home` back to it, without the first `home`.
fn cycle(chain: &Chain, home: usize) -> Vec<Target> {
    let (mut parents, mut waiting) = (HashMap::new(), VecDeque::from([home]));
    while let Some(state) = waiting.pop_front().filter(|_| !parents.contains_key(&home)) {
        for next in chain.successors(state) {
            if let Entry::Vacant(entry) = parents.entry(next) {
                entry.insert(state);
                waiting.push_back(next);
            }
        }
    }
    let back = |state: &usize| Some(parents[state]).filter(|&parent| parent != home);
    let mut path: Vec<_> =
        std::iter::successors(Some(home), back).map(|it| Target(it as u32)).collect();
    path.reverse();
    path
}

/// Steps each state of the path again, to learn which draws lead to the next.
fn path_draws(explored: &Explored, path: &[Target], meter: &Meter) -> Option<Vec<Vec<u32>>> {
    let Explored { program, store, packer, .. } = explored;
    let mut brancher = Brancher::new(program.clone());
    brancher.records = true;
    let mut shelf = Vec::new();
    let draws = path.array_windows().map(|&[from, to]| {
        let fill = |state: &mut State| packer.unpack(program, store.get(from.0), state);
        let branches =
            if from.0 == START { brancher.deal(meter) } else { brancher.step(fill, meter) };
        let branch = branches.ok()?.iter().find(|branch| match branch.end() {
            Some(end) => end == to,
            None => {
                shelf.clear();
                store.find(packer.pack(&branch.state, &mut shelf), &shelf) == Some(to.0)
            }
        });
        Some(branch?.draws.clone())
    });
    draws.collect()
}

/// Runes that can't influence an action were left out of the proof, but they draw in a real run.
fn with_idle_runes(
    whole: &Arc<Program>,
    effective: &Program,
    draws: &[Vec<u32>],
) -> Option<Vec<Vec<u32>>> {
    let (mut runner, mut idle) = (Runner::new(whole.clone()), Seeded::new(0));
    let mut state = runner.begin(&mut Scripted::new(&draws[0]), &mut ()).ok()?;
    let mut all = vec![draws[0].clone()];
    for step in &draws[1..] {
        let (mut scripted, mut noted) = (Scripted::new(step), Vec::new());
        let mut kept = effective.operations.iter().peekable();
        for &operation in &whole.operations {
            let dice: &mut dyn Dice =
                if kept.next_if_eq(&&operation).is_some() { &mut scripted } else { &mut idle };
            let mut dice = Noting { dice, draws: &mut noted };
            while state.outcome.is_none()
                && !runner.perform(operation, &mut state, &mut dice, &mut ()).ok()?
            {}
        }
        all.push(noted);
    }
    Some(all)
}
