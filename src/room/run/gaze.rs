//! The cells that a rune looks at.

use super::Run;
use crate::{
    model::RuneId,
    protocol::{Area, Gaze},
    sim,
};

impl Run {
    /// Nothing for a rune that takes no part, or asks nothing of the map.
    pub fn gaze(&mut self, id: &RuneId) -> Option<Gaze> {
        let program = self.runner.program();
        // A program has its runes in the design's order, which is by id.
        let rune = program.runes.binary_search_by(|rune| rune.id.cmp(id)).ok()?;
        let (width, height) = (program.board.width, program.board.height);
        let signals = self.view.signals();
        let sim::Looks { asked, reach, everywhere, found } =
            self.runner.looks(rune, &self.state, |source| signals.shown(source));
        let areas = |areas: Vec<sim::Area>| {
            areas.into_iter().map(|(at, range)| Area(at.column(), at.r, range)).collect()
        };
        (everywhere || !asked.is_empty() || !reach.is_empty()).then(|| Gaze {
            rune: id.clone(),
            asked: areas(asked),
            reach: areas(reach),
            everywhere,
            found: found.and_then(|at| at.within(width, height)),
        })
    }
}
