//! One connection of a bot's, from its hello until it leaves.

use std::{cell::RefMut, future::pending, pin::pin};

use bytes::Bytes;
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep},
};

use super::{Bot, Part};
use crate::{
    content::Hash,
    identity::Secret,
    model::Edit,
    protocol::{ClientMessage, CloseCode, Frame, RunStatus, ServerMessage, Snapshot},
    remote::{
        Error,
        load::{
            Phase,
            editing::Editing,
            line::Line,
            replica::{Replica, Slip},
            report::Tally,
            venue::Pace,
        },
    },
};

/// An editor with this many edits unanswered gives its connection up.
const MAX_UNSETTLED: usize = 100_000;

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    Remote(#[from] Error),
    #[error("a bot fell out of step: {0}")]
    Slip(#[from] Slip),
    #[error("the server has left {MAX_UNSETTLED} of one bot's edits unanswered")]
    Unanswered,
}

impl Trouble {
    pub fn is_for_want_of_room(&self) -> bool {
        matches!(self, Self::Remote(Error::Closed { code, .. }) if *code == CloseCode::Busy as u16)
    }

    pub fn is_final(&self) -> bool {
        matches!(self, Self::Remote(error) if error.is_final())
    }
}

struct Fetch {
    root: Hash,
    began: Instant,
    done: JoinHandle<Result<u64, String>>,
}

pub struct Visit<'a> {
    bot: &'a Bot,
    editing: Option<Editing>,
    pace: Option<Pace>,
    /// The root whose files it has.
    stocked: Option<Hash>,
    fetch: Option<Fetch>,
}

impl<'a> Visit<'a> {
    /// It ends well when the bot's stay is over.
    pub async fn pay(bot: &'a Bot) -> Result<(), Trouble> {
        let mut visit = Self { bot, editing: None, pace: None, stocked: None, fetch: None };
        let mut line = Box::pin(visit.arrive()).await?;
        let (plan, phase) = (&bot.trial.plan, &bot.trial.phase);
        if let (Part::Editor(number), Some(gap)) = (&bot.part, plan.edit_gap) {
            visit.editing = Some(Editing::new(*number, gap));
        }
        let stay = plan.stay.map(|mean| mean.mul_f64(rand::random_range(0.5..1.5)));
        let (mut may_leave, mut is_leaving) = (stay.is_some(), false);
        let mut stayed = pin!(sleep(stay.unwrap_or_default()));
        loop {
            let unsettled = visit.editing.as_ref().map_or(0, Editing::unsettled);
            let is_busy = unsettled > 0 || visit.fetch.is_some();
            bot.is_waiting.set(is_busy);
            if is_leaving && !is_busy {
                Box::pin(line.close()).await;
                return Ok(());
            }
            if unsettled >= MAX_UNSETTLED {
                return Err(Trouble::Unanswered);
            }
            let may_edit = !is_leaving && phase.get() != Phase::Checking;
            tokio::select! {
                heard = line.receive() => visit.hear(heard?)?,
                editing = Editing::due(&mut visit.editing), if may_edit => {
                    if let Some(edit) = write(bot, editing) {
                        Box::pin(line.send(ClientMessage::Edit(edit))).await?;
                    }
                }
                fetched = fetched(&mut visit.fetch) => visit.stock(fetched),
                () = &mut stayed, if may_leave => {
                    (may_leave, is_leaving) = (false, phase.get() != Phase::Checking);
                }
            }
        }
    }

    async fn arrive(&mut self) -> Result<Line, Trouble> {
        let Bot { trial, venue, part, .. } = self.bot;
        let hello = match part {
            Part::Editor(number) => {
                venue.pass.hello(Secret::random(), &format!("Bot {}", number + 1))
            }
            Part::Spectator { .. } | Part::Witness(_) => venue.pass.spectator(),
        };
        let (_turn, began) = (trial.door.acquire().await, Instant::now());
        let front_row = trial.front_row.as_ref().filter(|_| self.bot.is_editor());
        let mut line = Line::open(&trial.dialer, hello, front_row).await?;
        while self.bot.replica.borrow().is_none() {
            self.hear(line.receive().await?)?;
        }
        self.bot.has_knocked.set(true);
        self.bot.was_seated.set(true);
        if trial.phase.get() != Phase::Checking {
            trial.tallies.borrow_mut().join_delays.add(began.elapsed());
        }
        Ok(line)
    }

    fn tally(&self) -> RefMut<'a, Tally> {
        let tallies = self.bot.trial.tallies.borrow_mut();
        RefMut::map(tallies, |it| {
            if self.bot.is_editor() { &mut it.editors } else { &mut it.spectators }
        })
    }

    fn hear(&mut self, (bytes, now): (Bytes, Instant)) -> Result<(), Trouble> {
        let bot = self.bot;
        if bot.trial.is_measuring() {
            let mut tally = self.tally();
            tally.messages += 1;
            tally.bytes += bytes.len() as u64;
        }
        let Some(message) = bot.venue.decode(&bytes)? else { return Ok(()) };
        let mut slot = bot.replica.borrow_mut();
        match (&*message, &mut *slot) {
            (ServerMessage::Snapshot(snapshot), slot) => {
                if slot.is_some() && bot.trial.is_measuring() {
                    self.tally().snapshots += 1;
                }
                *slot = Some(self.start_from(snapshot));
                Ok(())
            }
            (ServerMessage::Frame(frame), Some(replica)) => self.watch(frame, replica, now),
            (ServerMessage::Edits { edits, revision, .. }, Some(replica)) => {
                edits.iter().for_each(|edit| self.see(edit, now));
                replica.edit(edits, *revision)
            }
            (ServerMessage::Run(run), _) => {
                self.keep_pace(run);
                Ok(())
            }
            (ServerMessage::Rejected { id, reason }, _) => {
                bot.trial.complain(format!("an edit was rejected: {reason}"));
                self.editing.iter_mut().for_each(|editing| _ = editing.settle(id.seq));
                Ok(())
            }
            _ => Ok(()),
        }
        .inspect_err(|_| bot.has_slipped.set(true))?;
        if let Some(replica) = &*slot {
            self.bear_witness(replica);
            self.restock(replica.root);
        }
        Ok(())
    }

    fn start_from(&mut self, snapshot: &Snapshot) -> Replica {
        self.keep_pace(&snapshot.run);
        let applied = self.editing.as_ref().and_then(|it| snapshot.applied.get(it.stream()));
        applied.into_iter().for_each(|seq| self.acknowledge(*seq));
        Replica::new(snapshot, !matches!(self.bot.part, Part::Spectator { keeps_all: false }))
    }

    fn keep_pace(&mut self, run: &RunStatus) {
        self.pace = Pace::of(run);
        match self.pace {
            Some(_) => self.bot.trial.tallies.borrow_mut().speed = run.speed,
            None => self.bot.venue.lose_the_beat(),
        }
    }

    fn watch(&mut self, frame: &Frame, replica: &mut Replica, now: Instant) -> Result<(), Slip> {
        let (bot, mut tally) = (self.bot, self.tally());
        let is_measuring = bot.trial.is_measuring();
        tally.frames += u64::from(is_measuring);
        replica.enter(frame)?;
        // The run's new seed comes only after the frame in which it started again.
        let pace = self.pace.filter(|_| !frame.steps.iter().any(|step| step.reset));
        if pace != self.pace {
            bot.venue.lose_the_beat();
            tally.has_restarted |= is_measuring;
        }
        for step in &frame.steps {
            if replica.take(step)? {
                let delay = pace.and_then(|pace| bot.venue.delay(pace, step.step, now));
                if is_measuring {
                    bot.steps.update(|steps| steps + 1);
                    delay.into_iter().for_each(|delay| tally.step_delays.add(delay));
                }
            }
            self.bear_witness(replica);
        }
        Ok(())
    }

    fn see(&mut self, edit: &Edit, now: Instant) {
        if self.editing.as_ref().is_some_and(|it| *it.stream() == edit.id.stream) {
            self.acknowledge(edit.id.seq);
        }
        let is_witness = matches!(self.bot.part, Part::Witness(_));
        if let Some(sent) = self.bot.venue.sent_at(&edit.id).filter(|_| !is_witness) {
            self.tally().edit_delays.add(now - sent);
        }
    }

    fn acknowledge(&mut self, seq: u32) {
        let measured = self.editing.as_mut().map_or(0, |editing| editing.settle(seq));
        self.bot.trial.tallies.borrow_mut().acknowledged += measured;
    }

    fn bear_witness(&self, replica: &Replica) {
        if let Part::Witness(seen) = &self.bot.part {
            seen.borrow_mut().extend([replica.place(), replica.digest()]);
        }
    }

    fn restock(&mut self, root: Hash) {
        let old = *self.stocked.get_or_insert(root);
        if old != root && self.fetch.is_none() && self.bot.trial.phase.get() != Phase::Checking {
            let done = self.bot.trial.library.fetch(old, root);
            self.fetch = Some(Fetch { root, began: Instant::now(), done });
        }
    }

    fn stock(&mut self, fetched: Result<u64, String>) {
        let Some(Fetch { root, began, .. }) = self.fetch.take() else { return };
        let mut tallies = self.bot.trial.tallies.borrow_mut();
        match fetched {
            Ok(objects) => {
                tallies.objects += objects;
                tallies.fetch_delays.add(began.elapsed());
            }
            Err(cause) => tallies.complain(format!("a new root could not be fetched: {cause}")),
        }
        self.stocked = Some(root);
        self.bot.replica.borrow().iter().for_each(|replica| self.restock(replica.root));
    }
}

/// An edit that never came back was delayed for at least as long as its author waited.
impl Drop for Visit<'_> {
    fn drop(&mut self) {
        for sent in self.editing.iter().flat_map(Editing::unanswered) {
            self.tally().edit_delays.add(sent.elapsed());
        }
    }
}

fn write(bot: &Bot, editing: &mut Editing) -> Option<Edit> {
    let (replica, is_measured) = (bot.replica.borrow(), bot.trial.is_measuring());
    let replica = replica.as_ref().filter(|_| bot.trial.phase.get() != Phase::Checking)?;
    let edit = editing.next(&bot.venue, replica, is_measured.then(Instant::now));
    if is_measured {
        bot.trial.tallies.borrow_mut().sent += 1;
        bot.venue.note_sent(edit.id.clone(), Instant::now());
    }
    Some(edit)
}

async fn fetched(slot: &mut Option<Fetch>) -> Result<u64, String> {
    let Some(fetch) = slot else { return pending().await };
    (&mut fetch.done).await.unwrap_or_else(|cause| Err(cause.to_string()))
}
