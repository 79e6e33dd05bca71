//! Figures at the edge: tiny, exactly zero, or cut short.

use std::time::Duration;

use super::{tests::*, *};
use crate::world::World;

#[test]
fn odds_within_the_limit_are_exactly_zero_or_of_the_right_size() {
    let never = report("limit = 1\nmap = '@ . X'", WALK);
    assert_eq!((never.within_limit, never.bounds.within_limit), (Some(0.0), Some((0.0, 0.0))));
    assert!(never.summary.ends_with("no run wins within 1 step, and gold needs 99.9%."));

    // Six moves, of odds 1 in 1,000 each, in six steps or in seven.
    let runes = format!("{}go = {{ kind = 'move', in = 'c0' }}", chances(1, "[1, 1000]"));
    for (limit, truth) in [(6, 1e-18), (7, 1e-18 * (1.0 + 6.0 * 0.999))] {
        let rare = report(&format!("limit = {limit}\nmap = '@ . . . . . X'"), &runes);
        let (least, most) = rare.bounds.within_limit.unwrap();
        assert!((least..=most).contains(&truth) && most / least < 1.0 + 1e-9, "{rare:?}");
        assert!((least..=most).contains(&rare.within_limit.unwrap()));
    }

    let runes = format!("{}go = {{ kind = 'move', in = 'c0' }}", chances(1, "[999, 1000]"));
    assert!(report("limit = 50\nmap = '@ X'", &runes).within_limit.unwrap() < 1.0);
}

#[test]
fn a_mean_of_one_step_is_singular() {
    let runes = format!("{}go = {{ kind = 'move', in = 'c0' }}", chances(1, "[999, 1000]"));
    assert_eq!(report("map = '@ X'", &runes).summary, "Always wins, in 1 step on average.");
}

#[test]
fn with_no_time_to_solve_there_are_bounds_and_samples_but_no_figures() {
    let shades = "{ kind = 'shade', at = [2, 0] }, { kind = 'shade', at = [2, 1] }";
    let text = format!("limit = 30\nmap = '''\n@ . .\n. . .\nX . .'''\nplace = [{shades}]");
    let (world, [_, runes]) = (World::base(), case("arena"));
    let (program, level) = (world.program(&text, &runes), world.read_level(&text));
    let truth = report(&text, &runes);
    let (progress, spent) = (Progress::default(), Budget { time: Duration::ZERO, ..BUDGET });
    for (states, verdict) in
        [(BUDGET.states, Verdict::Risky), (truth.states as usize * 9 / 10, Verdict::Unknown)]
    {
        let budget = Budget { states, ..BUDGET };
        let exploration = Exploration::new(&program, &level, &budget, &progress);
        let meter = Meter::new(&spent, &progress);
        let cut = Exploration { meter, ..exploration }.conclude().report;
        assert_eq!(cut.verdict, verdict);
        assert_eq!([cut.won, cut.lost, cut.within_limit, cut.log10_won], [None; 4]);
        assert!(cut.summary.contains("ran out") && cut.summary.contains("between"), "{cut:?}");
        for (odds, (least, most)) in [(truth.won, cut.bounds.won), (truth.lost, cut.bounds.lost)] {
            assert!((least..=most).contains(&odds.unwrap()) && most - least < 0.7, "{cut:?}");
        }
        assert!(cut.sampled.unwrap().runs > 0);
    }
}
