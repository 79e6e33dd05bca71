//! A room's run: it steps, and goes on through changes to its design, level and rules.

mod cast;
mod gaze;
mod holdings;
mod inspect;
mod moment;
mod place;
mod script;
mod signals;
#[cfg(test)]
pub(super) mod tests;
mod view;

use std::sync::Arc;

pub use moment::Moment;
pub use place::Place;
use script::RunDice;
pub use script::Script;
use view::{Record, View};

use crate::{
    format::Diagnostic,
    model::{Design, Op, Outcome, Overlay, RuneId},
    murphy::Failure,
    protocol::{Event, Step},
    sim::{self, Deal, Fault, Mechanic, Portrait, Program, Runner, State, Touched},
    world::Stage,
};

pub struct Run {
    stage: Stage,
    /// Of the design, level and rules as they are now. In the run's past, the runner has another.
    present: Arc<Program>,
    runner: Runner,
    seed: u32,
    dice: RunDice,
    deal: Deal,
    state: State,
    /// Each step is taken on a copy, so that a rule that fails leaves the run where it was.
    spare: State,
    steps: u64,
    changed: bool,
    fault: Option<Fault>,
    view: View,
}

impl Run {
    pub fn new(stage: Stage, design: &Design, overlay: &Overlay, seed: u32) -> Self {
        let stage = stage.under(overlay);
        let program = Arc::new(Program::new(stage.board(overlay), design));
        let mut run = Self {
            stage,
            present: program.clone(),
            runner: Runner::new(program),
            seed,
            dice: RunDice::new(seed, None),
            deal: Deal { variant: 0, poses: Vec::new() },
            state: State::default(),
            spare: State::default(),
            steps: 0,
            changed: false,
            fault: None,
            view: View::default(),
        };
        run.restart(seed);
        run
    }

    /// The same run, with Luau called for every hook.
    #[cfg(feature = "bench")]
    pub fn without_cache(self) -> Self {
        Self { runner: Runner::with_cache(self.runner.program().clone(), 0), ..self }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// The rune of each port that the latest step has lit.
    pub fn kindled<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a RuneId> {
        self.view.signals().kindled(step)
    }

    /// Whether its design, level or rules changed on the way, or its draws were scripted.
    pub fn changed(&self) -> bool {
        self.changed
    }

    pub fn fault(&self) -> Option<&Diagnostic> {
        self.fault.as_deref()
    }

    /// The failing run that this is, if it is one.
    pub fn enacts(&self) -> Option<&Failure> {
        self.dice.script.as_ref().map(|script| &script.failure)
    }

    /// Whether it has just shown all of a failing run.
    pub fn is_at_the_end_of_its_script(&self) -> bool {
        self.enacts().is_some_and(|failure| u64::from(failure.steps) == self.steps)
    }

    pub fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    /// The run as it stands, as one step with `reset`.
    pub fn view(&self) -> Step {
        self.view.whole(self.steps)
    }

    pub fn restart(&mut self, seed: u32) -> Step {
        self.seed = seed;
        self.reset(None)
    }

    /// Starts again as a failing run that was found for this very design, level and rules.
    pub fn enact(&mut self, script: Script) -> Step {
        self.reset(Some(script))
    }

    fn reset(&mut self, script: Option<Script>) -> Step {
        self.use_program(self.present.clone());
        self.view = View::default();
        let Step { events, .. } = self.begin(script);
        Step { events, ..self.view() }
    }

    fn use_program(&mut self, program: Arc<Program>) {
        if !Arc::ptr_eq(self.runner.program(), &program) {
            self.runner.set_program(program);
        }
    }

    fn begin(&mut self, script: Option<Script>) -> Step {
        (self.steps, self.changed) = (0, script.is_some());
        self.dice = RunDice::new(self.seed, script);
        self.deal = Deal::draw(&self.runner.program().board, &mut self.dice);
        self.state = self.deal.state(self.runner.program());
        self.start(|_| true)
    }

    /// Starts the mechanics that are `wanted`, and shows the run under its new program.
    fn start(&mut self, wanted: impl Fn(&Mechanic) -> bool) -> Step {
        let started =
            self.attempt(|runner, state, dice, record| runner.start(state, wanted, dice, record));
        self.view.recast(
            self.runner.program(),
            &self.state,
            started.unwrap_or_default(),
            self.steps,
        )
    }

    /// Keeps what `work` does only if no rule fails.
    fn attempt(
        &mut self,
        work: impl FnOnce(&mut Runner, &mut State, &mut RunDice, &mut Record) -> Result<(), Fault>,
    ) -> Option<Record> {
        let (mut dice, mut record) = (self.dice.clone(), Record::default());
        self.spare.clone_from(&self.state);
        let worked = work(&mut self.runner, &mut self.spare, &mut dice, &mut record);
        self.fault = worked
            .and_then(|()| self.runner.status(&self.spare))
            .map(|it| record.status = it)
            .err();
        self.fault.is_none().then(|| {
            std::mem::swap(&mut self.state, &mut self.spare);
            self.dice = dice;
            record
        })
    }

    /// Nothing if the run is over or a rule has failed.
    pub fn step(&mut self) -> Option<Step> {
        if self.is_over() || self.fault.is_some() {
            return None;
        }
        let record =
            self.attempt(|runner, state, dice, record| runner.step(state, dice, record))?;
        self.steps += 1;
        Some(self.view.advance(self.runner.program(), &self.state, record, self.steps))
    }

    /// Goes on after `ops` have been applied to the design and overlay, or under a new root.
    /// Nothing if it plays just as before.
    pub fn update(
        &mut self,
        stage: Stage,
        design: &Design,
        overlay: &Overlay,
        ops: &[Op],
    ) -> Option<Step> {
        let same_board = stage.plays_like(&self.stage) && !ops.iter().any(Op::affects_the_map);
        let same_level = stage.level() == self.stage.level();
        self.stage = stage.under(overlay);
        if same_board && !ops.iter().any(Op::affects_the_run) {
            return None;
        }
        let board = if same_board { self.present.board.clone() } else { self.stage.board(overlay) };
        self.present = Arc::new(Program::new(board, design));
        // A run that began on another draft of a level says nothing of this one.
        let is_redrafted = self.stage.level().is_made() && ops.iter().any(Op::affects_the_map);
        Some(if same_level && !is_redrafted {
            self.catch_up(&touched(ops, overlay))
        } else {
            self.restart(self.seed)
        })
    }

    /// Goes on from where it stands under the present program.
    pub fn catch_up(&mut self, touched: &Touched) -> Step {
        let old = self.runner.program().clone();
        // The end of a failing run says nothing of the design that has replaced it.
        let was_shown = self.dice.script.take().is_some();
        self.use_program(self.present.clone());
        if (self.steps == 0 || was_shown) && self.is_over() {
            return self.restart(self.seed);
        }
        if self.steps == 0 {
            return self.begin(None);
        }

        let before = Portrait::of(&old, &self.deal, &self.state);
        self.changed |= !self.is_over();
        self.carry_on(&before, touched)
    }

    /// Goes on from `before` under the present program, or starts again if a puzzle can't.
    fn carry_on(&mut self, before: &Portrait, touched: &Touched) -> Step {
        let program = self.runner.program().clone();
        let carried = sim::carry(before, &program, touched, &mut self.dice);
        let notice = |number| Event::Notice {
            text: format!("Wisp {number} starts again, because its cell is now closed to it."),
        };
        let mut step = if carried.displaced.is_empty() || program.board.sandbox {
            (self.deal, self.state) = (carried.deal, carried.state);
            self.start(|mechanic| !before.had(&program.board, mechanic))
        } else {
            self.restart(self.seed)
        };
        step.events.extend(carried.displaced.into_iter().map(notice));
        step
    }
}

fn touched(ops: &[Op], overlay: &Overlay) -> Touched {
    let mut touched = Touched::default();
    for op in ops {
        match op.action() {
            Op::Paint { at, .. } => drop(touched.cells.insert(*at)),
            Op::DropActor { id, .. } | Op::ResetActor { id, .. } => {
                touched.actors.insert(id.clone());
            }
            Op::AddWisp { claim, .. } => {
                let added = overlay.wisps().filter(|(_, it)| it.claim.as_ref() == Some(claim));
                touched.actors.extend(added.map(|(id, _)| id.clone()));
            }
            _ => {}
        }
    }
    touched
}
