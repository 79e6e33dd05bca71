//! Verdicts, and their failing runs.

use super::*;
use crate::{
    model::Outcome,
    murphy::{Budget, FailureKind, Progress, Report, Stop, Verdict},
    protocol::Proving,
    room::{proof::MAX_SHOWN_STEPS, verdicts::QUIET},
};

const FILE: &str = "world/levels/first-light.toml";
pub(super) const WALK: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }";
/// One run in a thousand turns into the pits at each step. The idle rune draws too.
pub(super) const STUMBLE: &str = "on = { kind = 'spark' }\ngo = { kind = 'move', in = 'on' }
    idle = { kind = 'chance' }\nslip = { kind = 'chance', odds = [1, 1000] }
    turn = { kind = 'right', in = 'slip' }";

pub(super) fn world(keys: &str, runes: &str) -> Arc<World> {
    let level = format!("{keys}\nmap = '''\n@ . . . X\n # # ~ ~ ~'''\n[runes]\n{runes}");
    World::base().with(&[(FILE, &level)])
}

impl Rig {
    pub(super) fn prove(&mut self) -> Report {
        self.wait(QUIET);
        let job = self.proof.take().expect("the room asks for a proof");
        let time = Duration::from_secs(600);
        let budget = Budget { states: 100_000, memory: 1 << 30, time, threads: 1 };
        self.handle(Event::Proved(job.key, job.run(&budget, &Progress::default()).into()));
        match self.verdicts.drain(..).next_back() {
            Some(ServerMessage::Verdict { report: Some(report) }) => *report,
            other => panic!("{other:?}"),
        }
    }

    pub(super) fn change(&mut self, peer: PeerId, seq: u32, op: Value) {
        self.say(peer, edit("s", seq, json!([op])));
        self.wait(ms(10));
        self.sync();
    }

    fn failing_run(&mut self, peer: PeerId) -> Arc<[Step]> {
        self.say(peer, json!({ "type": "show-failure" }));
        match self.take(peer).pop() {
            Some(ServerMessage::FailingRun { steps }) => steps,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_change_cancels_the_proof_and_the_last_verdict_stays_up_as_stale() {
    let mut rig = Rig::on(world("", WALK));
    let ash = rig.join(Role::Editor);
    assert!(rig.prove().gold);
    rig.change(ash, 1, json!({ "op": "remove-rune", "id": "on" }));
    assert_eq!(rig.verdicts, [ServerMessage::Proving(Proving::default())]);
    assert!(rig.proof.is_none());
    rig.wait(QUIET);
    let (old, progress) = (rig.proof.as_ref().unwrap().key, Proving { found: 9, ..<_>::default() });
    rig.handle(Event::Proving(old, progress));
    let seen = rig.look();
    assert_eq!((seen.verdict.unwrap().gold, seen.proving), (true, Some(progress)));

    rig.change(ash, 2, add("other", "not"));
    assert!(rig.proof.is_none());
    rig.handle(Event::Proved(old, Arc::default()));
    assert_eq!(rig.look().proving, Some(Proving::default()));
    assert_eq!(rig.prove().verdict, Verdict::Hopeless);
    assert_eq!(rig.look().proving, None);
}

#[test]
fn only_what_a_proof_depends_on_is_a_change() {
    let base = world("", WALK);
    let rule = "world/rules/lib/note.luau";
    for (after, is_a_change) in [
        (base.with(&[("assets/note.txt", "new")]), false),
        (base.with(&[("world/levels/other.toml", "map = '@ X'")]), false),
        (world("goal = 'Other words.'", ""), false),
        (world("limit = 2", WALK), true),
        (world("facing = 'west'", WALK), true),
        (base.with(&[(rule, "return {}")]), true),
    ] {
        let mut rig = Rig::on(base.clone());
        let ash = rig.join(Role::Editor);
        rig.prove();
        rig.change(ash, 1, json!({ "op": "move-rune", "id": "on", "at": [64, 64] }));
        rig.handle(Event::Edition(edition(after)));
        rig.wait(QUIET);
        assert_eq!((rig.proof.is_some(), !rig.verdicts.is_empty()), (is_a_change, is_a_change));
    }
}

#[test]
fn a_change_that_is_undone_needs_no_proof() {
    let mut rig = Rig::on(world("", WALK));
    let ash = rig.join(Role::Editor);
    rig.prove();
    rig.change(ash, 1, add("other", "not"));
    rig.change(ash, 2, json!({ "op": "remove-rune", "id": "other" }));
    rig.wait(QUIET);
    assert!(rig.proof.is_none() && rig.look().proving.is_none());
    assert!(matches!(rig.verdicts.last(), Some(ServerMessage::Verdict { report: Some(_) })));
}

#[test]
fn nothing_is_proved_for_an_empty_room_or_a_sandbox_and_a_crowded_level_is_sampled() {
    let mut rig = Rig::on(world("murphy = false", WALK));
    let ash = rig.join(Role::Editor);
    rig.wait(QUIET);
    rig.leave(ash);
    assert!(rig.proof.is_none());
    let ash = rig.join(Role::Editor);
    let report = rig.prove();
    assert_eq!((report.stopped, report.gold), (Some(Stop::Crowded), false));
    assert!(report.sampled.unwrap().won > 0);

    rig.say(ash, json!({ "type": "visit", "level": "meadow" }));
    rig.sync();
    rig.wait(QUIET);
    let seen = rig.look();
    assert!(rig.proof.is_none() && seen.verdict.is_none() && seen.proving.is_none());
}

#[test]
fn a_spectator_is_sent_the_failing_run_and_the_room_is_not_disturbed() {
    let mut rig = Rig::on(world("", STUMBLE));
    let (ash, fern) = (rig.join(Role::Editor), rig.join(Role::Spectator));
    let failure = rig.prove().failure.unwrap();
    let steps = rig.failing_run(fern);
    assert!(steps[0].reset && steps.iter().map(|it| it.step).eq(0..=failure.steps.into()));
    assert_eq!(steps.last().unwrap().ending.as_ref().unwrap().outcome, Outcome::Lost);
    let slip = steps[0].ports.iter().find(|port| &*port.1 == "slip").unwrap().0;
    assert!(steps.iter().any(|step| step.flips.contains(&slip)));
    assert!(rig.take(ash).is_empty());

    for everyone in [false, true] {
        rig.say(fern, json!({ "type": "show-failure", "everyone": everyone }));
        assert_eq!(rig.kinds(fern), ["refused"]);
    }
    rig.change(ash, 1, add("other", "not"));
    rig.take(ash);
    rig.say(ash, json!({ "type": "show-failure" }));
    assert_eq!(rig.kinds(ash), ["refused"]);
}

#[test]
fn shown_to_the_room_it_is_the_same_run_and_stops_at_its_end() {
    let circle = "on = { kind = 'spark' }\nturn = { kind = 'left', in = 'on' }";
    for (keys, runes, kind) in [
        ("", STUMBLE, FailureKind::Lost),
        ("", circle, FailureKind::Endless),
        ("limit = 2", WALK, FailureKind::Slow),
    ] {
        let mut rig = Rig::on(world(keys, runes));
        let ash = rig.join(Role::Editor);
        let failure = rig.prove().failure.unwrap();
        let own = rig.failing_run(ash);
        rig.say(ash, json!({ "type": "show-failure", "everyone": true }));
        rig.wait(ms(10_000));
        assert_eq!((rig.steps(ash), failure.kind), (own.to_vec(), kind));
        let run = rig.look().run;
        assert_eq!((run.playing, run.changed, run.failure), (false, true, Some(failure)));

        rig.say(ash, json!({ "type": "play" }));
        rig.wait(ms(1_000));
        assert_eq!(rig.look().run.changed, kind != FailureKind::Lost, "played on, it wins nothing");
    }
}

#[test]
fn a_change_clears_away_the_end_of_a_failing_run() {
    let mut rig = Rig::on(world("", STUMBLE));
    let ash = rig.join(Role::Editor);
    rig.prove();
    rig.say(ash, json!({ "type": "show-failure", "everyone": true }));
    rig.wait(ms(10_000));
    assert!(rig.look().view.step > 0);
    rig.change(ash, 1, json!({ "op": "remove-rune", "id": "slip" }));
    let seen = rig.look();
    assert_eq!((seen.view.step, seen.run.failure, seen.run.changed), (0, None, false));
}

#[test]
fn a_failing_run_is_not_played_on_a_design_that_has_changed_since_it_was_asked_for() {
    let mut rig = Rig::on(world("", STUMBLE));
    let ash = rig.join(Role::Editor);
    rig.prove();
    rig.say(ash, edit("s", 1, json!([{ "op": "remove-rune", "id": "idle" }])));
    rig.say(ash, json!({ "type": "show-failure", "everyone": true }));
    rig.sync();
    rig.wait(ms(1_000));
    let seen = rig.look();
    assert_eq!((seen.view.step, seen.run.failure), (0, None));
}

#[test]
fn of_a_long_failing_run_one_is_sent_the_end() {
    let wait = "on = { kind = 'spark' }\nwait = { kind = 'counter', to = 3000, up = 'on' }
        go = { kind = 'move', in = 'wait' }";
    let mut rig = Rig::on(world("limit = 2500", wait));
    let ash = rig.join(Role::Editor);
    rig.prove();
    let steps = rig.failing_run(ash);
    assert_eq!((steps.len(), steps[0].step, steps[0].reset), (MAX_SHOWN_STEPS + 1, 500, true));
}
