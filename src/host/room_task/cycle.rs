//! What a room's task waits for, in which order, and when it lets others have the thread.

use std::{future::ready, pin::pin, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream, SelectAll, select_all},
};
use tokio::{
    sync::{mpsc, watch},
    task::yield_now,
    time::{Instant, sleep_until},
};
use tracing::warn;

use super::{
    Request, RoomTask,
    disk::{Disk, Done},
};
use crate::{
    host::{
        Counted,
        pool::{News, Ticket},
    },
    protocol::Farewell,
    room::Event,
};

/// How long a room waits for the request that it was opened for, before it counts as idle.
const FIRST_REQUEST: Duration = Duration::from_secs(1);
/// How long a stopping room waits for its last edits to be saved.
const LAST_SAVE: Duration = Duration::from_secs(10);
/// A room that has worked this long gives way. Tokio's own budget counts messages, not their cost.
const TURN: Duration = Duration::from_millis(1);

enum Cue {
    Stop,
    Disk(Done),
    Event(Event),
    Request(Request),
    Unload,
    Crowd,
}

fn changes<T: Clone + Send + Sync + 'static>(
    of: &watch::Receiver<T>,
    cue: fn(T) -> Cue,
) -> BoxStream<'static, Cue> {
    let next = move |mut of: watch::Receiver<T>| async move {
        of.changed().await.ok()?;
        let value = of.borrow_and_update().clone();
        Some((cue(value), of))
    };
    stream::unfold(of.clone(), next).boxed()
}

impl RoomTask {
    /// What all rooms are told. As one stream, it costs a tick nothing until there is news.
    fn broadcasts(&self) -> SelectAll<BoxStream<'static, Cue>> {
        let mut stopping = self.stopping.clone();
        let stop = async move { _ = stopping.wait_for(|stopping| *stopping).await };
        select_all([
            stream::once(stop).map(|()| Cue::Stop).boxed(),
            changes(&self.editions, |edition| Cue::Event(Event::Edition(edition))),
            changes(&self.broken_solutions, |found| Cue::Event(Event::BrokenSolutions(found))),
        ])
    }

    pub(super) async fn run(mut self, inbox: &mut mpsc::Receiver<Request>) {
        let _counted = Counted::new(&self.host.metrics.rooms);
        self.reported = self.listing();
        self.host.directory.report(&self.id, self.reported.clone());
        self.carry_out_effects().await;
        let mut broadcasts = self.broadcasts();
        let mut now = Instant::now();
        let mut alarm = pin!(sleep_until(now));
        let (opened, mut last_request, mut stop_by) = (now, None, None);
        let mut worked = Duration::ZERO;
        while stop_by.is_none_or(|limit| !self.room.is_settled() && now < limit) {
            let is_idle = self.room.is_empty() && self.room.is_settled() && inbox.is_empty();
            let gives_way = is_idle && last_request.is_some() && self.disk.is_some();
            let idle_since = last_request.unwrap_or(opened + FIRST_REQUEST);
            let unload_at = idle_since.checked_add(self.host.limits.idle);
            let round = self.audience.deadline();
            let is_crowd_due = round.is_some_and(|due| due <= now);
            let deadline = self.room.deadline().map(Instant::from_std);
            let wake = [deadline, stop_by, round.filter(|_| !is_crowd_due)].into_iter().flatten();
            let wake = wake.min().or(unload_at.filter(|_| is_idle));
            if let Some(wake) = wake.filter(|wake| *wake != alarm.deadline()) {
                alarm.as_mut().reset(wake);
            }
            // Any event also does what is due, so a busy inbox can't keep the alarm from its work.
            let cue = tokio::select! {
                biased;
                Some(cue) = broadcasts.next() => cue,
                done = Disk::done(&mut self.disk) => Cue::Disk(done),
                (key, news) = Ticket::news_of(&mut self.proof) => Cue::Event(match news {
                    News::Proving(progress) => Event::Proving(key, progress),
                    News::Proved(finding) => Event::Proved(key, finding),
                }),
                Some(request) = inbox.recv(), if stop_by.is_none() => Cue::Request(request),
                () = &mut alarm, if wake.is_some() => {
                    if is_idle && inbox.is_empty() { Cue::Unload } else { Cue::Event(Event::Time) }
                }
                () = self.host.crowded.notified(), if gives_way => Cue::Unload,
                () = ready(()), if is_crowd_due => Cue::Crowd,
            };
            let began = Instant::now();
            match cue {
                Cue::Stop => stop_by = Some(began + LAST_SAVE),
                Cue::Disk(done) => {
                    if self.finish(done).is_break() {
                        return;
                    }
                }
                Cue::Event(event) => self.handle(event),
                Cue::Request(request) => {
                    last_request = Some(began);
                    self.serve(request);
                }
                Cue::Unload => break,
                Cue::Crowd => worked = TURN,
            }
            self.carry_out_effects().await;
            now = Instant::now();
            worked += now - began;
            // A crowd is served a slice at the end of each turn, however busy the room is.
            if worked >= TURN {
                self.audience.serve_crowd();
                yield_now().await;
                (worked, now) = (Duration::ZERO, Instant::now());
            }
        }
        if !self.room.is_settled() {
            warn!("room {} stops with unsaved edits, which were never acknowledged", self.id);
        }
        self.audience.close_all(&Farewell::stopping());
        self.store_bookmark().await;
    }
}
