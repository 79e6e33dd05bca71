//! From proofs to scores, and from scores to leader boards and histograms.

use std::collections::BTreeSet;

use super::{Owner, exhibit::slowest_runes};
use crate::{
    model::{Design, Level},
    murphy::Report,
    protocol::{BoardPlace, Contest, Histogram, LeaderBoard},
};

const CONTESTS: [Contest; 3] = [Contest::Steps, Contest::Runes, Contest::Slowest];
const LEADERS: usize = 10;
const MAX_BARS: f64 = 16.0;

/// A design's score in each contest that it qualifies for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub steps: Option<f64>,
    pub runes: Option<u32>,
    pub slowest: Option<u32>,
}

impl Figures {
    pub fn of(report: &Report, level: &Level, design: &Design) -> Self {
        if level.objection_to(design).is_some() {
            return Self::default();
        }
        let runes = design.runes_in_play().count() as u32;
        // To a hundredth, so that no rounding error breaks a tie.
        let steps = report.mean_steps.map(|steps| (steps * 100.0).round() / 100.0);
        Self {
            steps: steps.filter(|steps| report.gold && steps.is_finite()),
            runes: report.gold.then_some(runes),
            slowest: report.worst_steps.filter(|_| runes <= slowest_runes(level)),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn score(&self, contest: Contest) -> Option<f64> {
        match contest {
            Contest::Steps => self.steps,
            Contest::Runes => self.runes.map(f64::from),
            Contest::Slowest => self.slowest.map(f64::from),
        }
    }
}

pub(super) struct Contender<Who = Owner> {
    pub id: i64,
    pub owner: Who,
    pub name: String,
    pub figures: Figures,
}

/// Each player's best, the best first. Of equals, the earlier in `all` comes first.
fn ranking<Who: Copy + Ord>(
    all: &[Contender<Who>],
    contest: Contest,
) -> Vec<(f64, &Contender<Who>)> {
    let mut ranked: Vec<_> =
        all.iter().filter_map(|it| Some((it.figures.score(contest)?, it))).collect();
    ranked.sort_by(|(a, _), (b, _)| match contest {
        Contest::Slowest => b.total_cmp(a),
        _ => a.total_cmp(b),
    });
    let mut seen = BTreeSet::new();
    ranked.retain(|(_, it)| seen.insert(it.owner));
    ranked
}

/// The ids of those that are their player's best in no contest.
pub(super) fn beaten<Who: Copy + Ord>(all: &[Contender<Who>]) -> Vec<i64> {
    let best = CONTESTS.into_iter().flat_map(|contest| ranking(all, contest));
    let best: BTreeSet<_> = best.map(|(_, it)| it.id).collect();
    all.iter().map(|it| it.id).filter(|id| !best.contains(id)).collect()
}

pub(super) fn all<Who: Copy + Ord>(all: &[Contender<Who>], visitor: Who) -> Vec<LeaderBoard> {
    let board = |contest| {
        let ranked = ranking(all, contest);
        let shown = (ranked.iter().enumerate())
            .filter(|(index, (_, it))| *index < LEADERS || it.owner == visitor);
        let places = shown.map(|(_, &(score, it))| BoardPlace {
            rank: ranked.iter().take_while(|(other, _)| *other != score).count() as u32 + 1,
            name: it.name.clone(),
            score,
            is_mine: it.owner == visitor,
        });
        let scores: Vec<_> = ranked.iter().map(|(score, _)| *score).collect();
        let players = ranked.len() as u32;
        LeaderBoard { contest, players, places: places.collect(), histogram: histogram(&scores) }
    };
    CONTESTS.map(board).into()
}

/// Its bars are a whole number wide. The last also takes all that lies far beyond the rest, so that
/// one wild score can't flatten everybody else into the first.
fn histogram(scores: &[f64]) -> Histogram {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let Some(from) = sorted.first().map(|least| least.floor()) else { return Histogram::default() };
    let most = sorted[sorted.len() - 1 - sorted.len() / 20];
    let width = ((most.floor() - from + 1.0) / MAX_BARS).ceil();
    let bar = |score: f64| ((score - from) / width).min(MAX_BARS - 1.0) as usize;
    let mut counts = vec![0; bar(sorted[sorted.len() - 1]) + 1];
    sorted.into_iter().for_each(|score| counts[bar(score)] += 1);
    Histogram { from, width, counts }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is a player and their steps, runes and slowest.
    fn contenders(rows: impl IntoIterator<Item = (u8, f64, u32, u32)>) -> Vec<Contender<u8>> {
        let contender = |((owner, steps, runes, slowest), id): ((u8, _, _, _), _)| {
            let figures =
                Figures { steps: Some(steps), runes: Some(runes), slowest: Some(slowest) };
            Contender { id, owner, name: owner.to_string(), figures }
        };
        rows.into_iter().zip(0..).map(contender).collect()
    }

    fn places(board: &LeaderBoard) -> Vec<(u32, &str, f64)> {
        board.places.iter().map(|it| (it.rank, &*it.name, it.score)).collect()
    }

    #[test]
    fn a_player_has_one_place_and_equals_share_a_rank() {
        let rows = contenders([(1, 9.0, 3, 9), (2, 7.5, 3, 8), (1, 8.0, 5, 20), (3, 8.0, 4, 8)]);
        let boards = all(&rows, 1);
        assert_eq!(places(&boards[0]), [(1, "2", 7.5), (2, "1", 8.0), (2, "3", 8.0)]);
        assert_eq!(places(&boards[1]), [(1, "1", 3.0), (1, "2", 3.0), (3, "3", 4.0)]);
        assert_eq!(places(&boards[2]), [(1, "1", 20.0), (2, "2", 8.0), (2, "3", 8.0)]);
        assert_eq!(boards[0].histogram, Histogram { from: 7.0, width: 1.0, counts: vec![1, 2] });
    }

    #[test]
    fn a_visitor_sees_their_place_below_the_leaders() {
        let board = all(&contenders((0..30).map(|it| (it, it.into(), 1, 1))), 24).remove(0);
        assert_eq!((board.players, board.places.len()), (30, LEADERS + 1));
        assert_eq!((board.places[LEADERS].rank, board.places[LEADERS].is_mine), (25, true));
    }

    #[test]
    fn only_a_design_that_is_best_at_nothing_is_beaten() {
        let rows = contenders([(1, 9.0, 3, 9), (1, 8.0, 5, 9), (1, 9.0, 3, 9), (1, 9.5, 6, 12)]);
        assert_eq!(beaten(&rows), [2]);
    }

    #[test]
    fn a_wild_score_flattens_no_histogram() {
        let scores: Vec<f64> = (0..32).map(f64::from).chain([1e300]).collect();
        let Histogram { from, width, counts } = histogram(&scores);
        assert_eq!((from, width, counts), (0.0, 2.0, [vec![2; 15], vec![3]].concat()));
    }
}
