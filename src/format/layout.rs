//! Finds places on the loom for runes that a file gives none.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Design, LOOM_REACH, Point, RuneId};

const COLUMN: i32 = 160;
/// Room for the tallest stone, under another's caption.
const ROW: i32 = 160;
/// Longer chains and columns wrap around, which keeps the largest design on the loom.
const MAX_SIDE: i32 = 200;

/// Signals run from left to right: each rune goes one column past its sources, below the runes
/// that have a place.
pub(super) fn lay_out(design: &mut Design, unplaced: &[RuneId]) {
    let index: BTreeMap<&RuneId, usize> = unplaced.iter().zip(0..).collect();
    let mut consumers = vec![Vec::new(); unplaced.len()];
    let mut waits_for = vec![0; unplaced.len()];
    for thread in design.threads.iter().filter(|thread| thread.from != thread.to) {
        if let Some((&from, &to)) = index.get(&thread.from).zip(index.get(&thread.to)) {
            consumers[from].push(to);
            waits_for[to] += 1;
        }
    }
    let placed = design.runes.iter().filter(|(id, _)| !index.contains_key(id));
    let top = placed.map(|(_, rune)| rune.at.1 + ROW).max().unwrap_or(0);
    let top = top.min(LOOM_REACH - MAX_SIDE * ROW);

    // In a loop no rune is ever ready, and the first in the file goes next.
    let mut waiting: BTreeSet<(bool, usize)> =
        (0..unplaced.len()).map(|it| (waits_for[it] > 0, it)).collect();
    let mut columns = vec![0; unplaced.len()];
    let mut heights = BTreeMap::<i32, i32>::new();
    while let Some((_, next)) = waiting.pop_first() {
        let mut column = columns[next] % MAX_SIDE;
        while heights.get(&column) == Some(&MAX_SIDE) {
            column += 1;
        }
        let row = heights.entry(column).or_default();
        let at = Point(column * COLUMN, top + *row * ROW);
        design.runes.entry(unplaced[next].clone()).and_modify(|rune| rune.at = at);
        *row += 1;
        for &consumer in &consumers[next] {
            columns[consumer] = columns[consumer].max(columns[next] + 1);
            waits_for[consumer] -= 1;
            if waits_for[consumer] == 0 && waiting.remove(&(true, consumer)) {
                waiting.insert((false, consumer));
            }
        }
    }
}
