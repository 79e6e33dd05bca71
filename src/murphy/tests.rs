use std::{collections::BTreeMap, time::Duration};

use super::{chain::Target, *};
use crate::{
    model::{Cell, Outcome, Overlay},
    sim::{Runner, Scripted, Seeded, State},
    world::{World, arbitrary::Arbitrary},
};

pub(super) const BUDGET: Budget =
    Budget { states: 1_000_000, memory: 1 << 30, time: Duration::from_secs(600), threads: 1 };

pub(super) fn case(name: &str) -> [String; 2] {
    let read = |file| {
        std::fs::read_to_string(format!("{}/tests/cases/{name}/{file}", env!("CARGO_MANIFEST_DIR")))
    };
    [read("level.toml").unwrap(), read("design.toml").unwrap().replace("[runes]", "")]
}

/// Also plays the failing run, and checks that it fails as the report says.
fn proved(world: &World, level: &str, runes: &str, budget: Budget) -> Report {
    let program = world.program(level, runes);
    let proof = prove(&program, &world.read_level(level), &budget, &Progress::default());
    check_failing_run(&program, &proof);
    proof.report
}

pub(super) fn report(level: &str, runes: &str) -> Report {
    proved(&World::base(), level, runes, BUDGET)
}

fn check_failing_run(program: &Arc<Program>, Proof { report, failing_run }: &Proof) {
    let Some(FailingRun { failure, draws }) = failing_run else {
        assert!(report.gold || report.verdict == Verdict::Unknown, "{report:?}");
        return;
    };
    let (mut runner, mut states) = (Runner::new(program.clone()), Vec::<State>::new());
    for step in draws {
        let mut dice = Scripted::new(step);
        states.push(match states.last().cloned() {
            None => runner.begin(&mut dice, &mut ()).unwrap(),
            Some(mut state) => {
                assert_eq!(state.outcome, None);
                runner.step(&mut state, &mut dice, &mut ()).map(|()| state).unwrap()
            }
        });
        assert!(dice.fits());
    }
    let last = &states[failure.steps as usize];
    assert_eq!(states.len(), failure.steps as usize + 1);
    assert_eq!(last.outcome, (failure.kind == FailureKind::Lost).then_some(Outcome::Lost));
    match failure.kind {
        FailureKind::Lost => {
            assert!(report.shortest_loss.is_none_or(|steps| steps == failure.steps))
        }
        FailureKind::Slow => assert_eq!(Some(failure.steps), report.limit),
        FailureKind::Endless => {
            let earlier = &states[failure.loop_from.unwrap() as usize];
            assert!(failure.loop_from < Some(failure.steps));
            assert_eq!((&earlier.actors, &earlier.patches), (&last.actors, &last.patches));
        }
    }
}

pub(super) const WALK: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }\n";

#[test]
fn sampled_runs_fit_the_proved_odds_and_failing_runs_fail() {
    const RUNS: u64 = 300;
    let world = World::base();
    let (mut verdicts, mut kinds) = (Vec::new(), std::collections::BTreeSet::new());
    for seed in 0..150 {
        let mut arbitrary = Arbitrary::new(world.catalogue(), seed, 4, 1 + u8::from(seed % 4 == 0));
        let (level, design) =
            (world.read_level(&arbitrary.level(seed as usize % 2, false)), arbitrary.design(5));
        let program = Arc::new(Program::new(world.board(&level, &Overlay::default()), &design));
        let proof =
            prove(&program, &level, &Budget { states: 3_000, ..BUDGET }, &Progress::default());
        check_failing_run(&program, &proof);
        kinds.extend(design.runes.values().map(|rune| rune.kind.clone()));
        kinds.extend(
            level
                .rows
                .iter()
                .flatten()
                .chain(level.placements.iter().map(|it| &it.kind))
                .chain(level.mechanics.keys())
                .cloned(),
        );

        let (mut runner, mut won, mut lost) = (Runner::new(program), 0.0, 0.0);
        for mut dice in (0..RUNS).map(Seeded::new) {
            let mut state = runner.begin(&mut dice, &mut ()).unwrap();
            for _ in 0..level.limit.unwrap() {
                runner.step(&mut state, &mut dice, &mut ()).unwrap();
            }
            won += f64::from(state.outcome == Some(Outcome::Won)) / RUNS as f64;
            lost += f64::from(state.outcome == Some(Outcome::Lost)) / RUNS as f64;
        }
        let slack = |odds: f64| {
            1e-9 + (5.0 * (odds * (1.0 - odds) / RUNS as f64).sqrt()).max(if odds % 1.0 > 0.0 {
                0.01
            } else {
                0.0
            })
        };
        let Bounds { within_limit, lost: (_, most_lost), .. } = proof.report.bounds;
        let (least, most) = within_limit.unwrap();
        assert!(
            (least - slack(least)..=most + slack(most)).contains(&won),
            "seed {seed}: {won} {:?}",
            proof.report
        );
        assert!(lost <= most_lost + slack(most_lost), "seed {seed}: {lost} {:?}", proof.report);
        if let Report { won: Some(won), lost: Some(lost), endless: Some(endless), bounds, .. } =
            &proof.report
        {
            assert!(
                (won + lost + endless - 1.0).abs() < 1e-9 && least <= bounds.won.1,
                "seed {seed}"
            );
            assert!(
                [bounds.won, bounds.lost, bounds.endless, (least, most)]
                    .iter()
                    .all(|(a, b)| b - a <= 1e-9)
            );
        }
        verdicts.push(proof.report.verdict);
    }
    let book = world.board(&world.read_level("map = '@'"), &Overlay::default()).book.clone();
    let is_chosen = |rule: &crate::sim::RuleId| {
        rule.0 != crate::sim::Class::Mechanic || book.catalogue.mechanics[rule.1].optional
    };
    for rule in
        crate::sim::Class::ALL.into_iter().flat_map(|class| book.rules(class)).filter(is_chosen)
    {
        assert!(kinds.contains(&book.kind(rule).id), "{} was never used", book.kind(rule).id);
    }
    assert!(
        [Verdict::Certain, Verdict::Risky, Verdict::Hopeless]
            .iter()
            .all(|it| verdicts.contains(it))
    );
}

#[test]
fn a_mean_beyond_a_double_keeps_its_magnitude() {
    let [level, runes] = case("streak");
    let report = report(&level, &runes.replace("to = 60", "to = 2000"));
    assert_eq!((report.verdict, report.mean_steps), (Verdict::Certain, None));
    assert!((report.log10_mean_steps.unwrap() - 2001.0 * 2_f64.log10()).abs() < 1e-9);
    assert_eq!(report.summary, "Always wins, in 2.3 × 10^602 steps on average.");
}

pub(super) fn chances(count: usize, odds: &str) -> String {
    (0..count).map(|index| format!("c{index} = {{ kind = 'chance', odds = {odds} }}\n")).collect()
}

fn names(count: usize) -> String {
    format!("{:?}", (0..count).map(|index| format!("c{index}")).collect::<Vec<_>>())
}

#[test]
fn a_tiny_risk_is_never_rounded_away() {
    let [level, runes] = case("one-in-a-million");
    let rare = report(&level, &runes);
    assert_eq!((&*rare.summary, rare.losses[0].0), ("Fails 1 run in 1,000,000.", Cell(3, 2)));

    let slip = format!(
        "any = {{ kind = 'not', in = {} }}\nturn = {{ kind = 'right', in = 'any' }}",
        names(120)
    );
    let rarer =
        report("map = '''\n@ X\n ~ #'''", &format!("{WALK}{}{slip}", chances(120, "[999, 1000]")));
    assert_eq!((rarer.verdict, &*rarer.summary), (Verdict::Risky, "Fails 1 run in 1.0 × 10^360."));
    assert!(rarer.won.unwrap() < 1.0 && rarer.lost.unwrap() > 0.0);
}

#[test]
fn many_chances_into_one_rune_merge_as_they_go() {
    let runes = format!(
        "{}any = {{ kind = 'or', a = {} }}\ngo = {{ kind = 'move', in = 'any' }}",
        chances(40, "[1, 40]"),
        names(40)
    );
    let report = proved(&World::base(), "map = '@ X'", &runes, Budget { states: 10, ..BUDGET });
    assert!((report.mean_steps.unwrap() * (1.0 - 0.975_f64.powi(40)) - 1.0).abs() < 1e-12);
}

#[test]
fn runes_that_lead_to_no_action_leave_the_chain_as_it_is() {
    let [level, runes] = case("crossing-hasty");
    let idle = "coin = { kind = 'chance' }\ntally = { kind = 'counter', to = 9999, up = ['coin', 'danger'] }";
    assert_eq!(report(&level, &format!("{runes}{idle}")), report(&level, &runes));
}

#[test]
fn a_design_that_can_stall_or_dawdle_shows_how() {
    let stall = "coin = { kind = 'chance' }\nstuck = { kind = 'latch', set = 'coin' }\nfree = { kind = 'not', in = 'stuck' }\ngo = { kind = 'move', in = 'free' }";
    let stalled = report("map = '@ . X'", stall);
    assert_eq!(
        stalled.failure,
        Some(Failure { kind: FailureKind::Endless, steps: 2, loop_from: Some(1) })
    );
    assert_eq!(
        (stalled.endless, &*stalled.summary),
        (Some(0.5), "Wins 50% of runs, and fails the rest, by going on for ever.")
    );

    let dawdle = |odds| {
        report(
            "limit = 1\nmap = '@ X'",
            &format!("{}go = {{ kind = 'move', in = 'c0' }}", chances(1, odds)),
        )
    };
    assert!(dawdle("[999, 1000]").gold);
    let slow = dawdle("[998, 1000]");
    assert_eq!(
        (slow.verdict, slow.gold, slow.failure.unwrap().kind),
        (Verdict::Certain, false, FailureKind::Slow)
    );
}

#[test]
fn a_spent_budget_gives_unknown_with_sound_bounds_and_any_failure() {
    let [level, runes] = case("arena");
    for (budget, stop) in [
        (Budget { states: 2_000, ..BUDGET }, Stop::States),
        (Budget { memory: 400_000, ..BUDGET }, Stop::Memory),
    ] {
        let report = proved(&World::base(), &level, &runes, budget);
        assert_eq!(
            (report.verdict, report.stopped, report.gold, report.won),
            (Verdict::Unknown, Some(stop), false, None)
        );
        let ((least, most), sampled) = (report.bounds.won, report.sampled.unwrap());
        assert!((least..=most).contains(&0.1145) && most < 0.9, "{least} {most}");
        assert!((f64::from(sampled.won) / f64::from(sampled.runs) - 0.1145).abs() < 0.02);
        assert_eq!(report.failure.unwrap().kind, FailureKind::Lost);
    }
    let hurried = proved(&World::base(), &level, &runes, Budget { time: Duration::ZERO, ..BUDGET });
    assert_eq!(
        (hurried.verdict, hurried.stopped, hurried.bounds.won),
        (Verdict::Unknown, Some(Stop::Time), (0.0, 1.0))
    );
}

#[test]
fn a_crowded_level_is_only_sampled() {
    let report = report("murphy = false\nmap = '@ X'", WALK);
    assert_eq!(
        (report.verdict, report.gold, report.sampled.unwrap().won),
        (Verdict::Unknown, false, 10_000)
    );
}

#[test]
fn a_rule_that_fails_gives_unknown_with_its_traceback() {
    const WEAR: &str = "world/rules/mechanics/wear.luau";
    let rule = "local function check(age) assert(age ~= 9, 'worn out') end
        return { memory = { age = { max = 99 } }, settle = function(self)
        check(self.memory.age:get()) self.memory.age:add(1) end }";
    let report = proved(&World::base().with(&[(WEAR, rule)]), "map = '@ X'", "", BUDGET);
    assert_eq!((report.verdict, report.stopped), (Verdict::Unknown, Some(Stop::Fault)));
    assert_eq!(report.fault.unwrap().help.unwrap(), format!("at {WEAR}:1\nat {WEAR}:3"));
}

#[test]
fn a_rune_that_is_left_out_and_fails_earns_no_gold() {
    const DUD: &str = "world/rules/runes/dud.luau";
    let rule = "return { icon = 'runes/eye.svg', memory = { age = { max = 999 } },
        take = function(self) assert(self.memory.age:get() ~= 333) self.memory.age:add(1) end }";
    let world = World::base().with(&[(DUD, rule)]);
    let waiting = |steps| {
        let runes = format!(
            "on = {{ kind = 'spark' }}\nwait = {{ kind = 'counter', to = {steps}, up = 'on' }}
            go = {{ kind = 'move', in = 'wait' }}\ndud = {{ kind = 'dud' }}"
        );
        proved(&world, "map = '@ X'", &runes, BUDGET)
    };
    assert!(waiting(200).gold);
    let late = waiting(400);
    assert_eq!(
        (late.verdict, late.stopped, late.gold, late.bounds.won),
        (Verdict::Unknown, Some(Stop::Fault), false, (0.0, 1.0))
    );
    assert_eq!(late.fault.unwrap().file, DUD);
}

fn explored(program: &Arc<Program>, steps: Steps, budget: Budget) -> Explored {
    explore(Arc::new(program.effective()), steps, &Meter::new(&budget, &Progress::default()))
}

#[test]
fn threads_make_no_difference_to_the_chain() {
    let [level, runes] = case("arena");
    let program = World::base().program(&level, &runes);
    let with = |threads| {
        let budget = Budget { states: 60_000, threads, ..BUDGET };
        let chain = explored(&program, Steps::InPhases, budget).chain;
        chain.edges.iter().map(|edge| (edge.to, chain.weight(edge))).collect::<Vec<_>>()
    };
    let (alone, together) = (with(1), with(3));
    assert!(together.starts_with(&alone) || alone.starts_with(&together));
}

#[test]
fn threads_that_share_the_solving_give_the_same_figures() {
    let level = |wisp: &str| {
        let shades = "{ kind = 'shade', at = [2, 0] }, { kind = 'shade', at = [2, 1] }";
        format!("limit = 30\nmap = '''\n{wisp} . .\n. . .\nX . .'''\nplace = [{shades}]")
    };
    let waits = "rare = { kind = 'chance', odds = [1, 9] }\nturn = { kind = 'right', in = 'rare' }
        safe = { kind = 'eye', for = 'exit' }\ngo = { kind = 'move', in = 'safe' }";
    let sheltered = level(".")
        .replacen(". . .\nX", "@ . .\nX", 1)
        .replace("place = [", "place = [{ kind = 'moss', at = [0, 1] }, ");
    for (level, runes, verdict) in
        [(level("@"), &*case("arena")[1], Verdict::Risky), (sheltered, waits, Verdict::Certain)]
    {
        let with = |threads| proved(&World::base(), &level, runes, Budget { threads, ..BUDGET });
        let (alone, together) = (with(1), with(3));
        assert!(alone.transitions > 40_000 && alone.verdict == verdict, "{alone:?}");
        let figures = |it: &Report| [it.won, it.within_limit, it.mean_steps.or(it.lost)];
        for (alone, together) in figures(&alone).into_iter().zip(figures(&together)) {
            assert!(
                (together.unwrap() / alone.unwrap() - 1.0).abs() < 1e-8,
                "{alone:?} {together:?}"
            );
        }
    }
}

/// A state's edges by the bits of their targets, which don't depend on the order of numbering.
fn edges_of(explored: &Explored, state: usize) -> BTreeMap<(Option<Target>, &[u64]), f64> {
    let edges = explored.chain.row(state).iter().map(|edge| {
        let target = match edge.to.state() {
            Some(_) => (None, explored.store.get(edge.to.0)),
            None => (Some(edge.to), &[][..]),
        };
        (target, explored.chain.weight(edge).value())
    });
    edges.collect()
}

#[test]
fn habits_give_the_chain_that_whole_steps_give() {
    let (world, mut compared) = (World::base(), 0);
    for seed in 0..120 {
        let mut arbitrary = Arbitrary::new(world.catalogue(), seed, 4, 1 + u8::from(seed % 3 == 0));
        let level = world.read_level(&arbitrary.level(1 + seed as usize % 3, false));
        let board = world.board(&level, &Overlay::default());
        let program = Arc::new(Program::new(board, &arbitrary.design(4)));
        let [quick, plain] = [Steps::InPhases, Steps::Whole]
            .map(|steps| explored(&program, steps, Budget { states: 2_000, ..BUDGET }));
        let numbers: BTreeMap<_, _> =
            (1..plain.chain.explored()).map(|it| (plain.store.get(it as u32), it)).collect();
        for state in 1..quick.chain.explored() {
            let Some(&twin) = numbers.get(quick.store.get(state as u32)) else { continue };
            let (ours, theirs) = (edges_of(&quick, state), edges_of(&plain, twin));
            assert!(ours.keys().eq(theirs.keys()), "seed {seed}");
            let agree =
                ours.values().zip(theirs.values()).all(|(a, b)| (a / b - 1.0).abs() < 1e-12);
            assert!(agree, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 20_000, "{compared}");
}
