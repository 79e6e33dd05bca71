//! A back end that keeps everything in memory, and fails when told to.

use std::{collections::BTreeMap, future, mem, sync::Mutex};

use super::{
    record::{Place, VERSION},
    storage::{Log, Named, Numbered, Reply, Storage, StorageError, Write},
};
use crate::model::RoomId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Operations fail and do nothing.
    Refuse,
    /// Operations are carried out, and then reported as failed.
    LoseReply,
    /// Writes fail and do nothing, while reads work.
    Full,
    /// Writes do nothing and are reported as done: a disk that breaks what we assume of it.
    Lie,
}

#[derive(Clone, Default)]
struct Stored {
    log: Log,
    aside: Vec<Numbered>,
    attachments: BTreeMap<String, Vec<u8>>,
}

type Rooms = BTreeMap<RoomId, Stored>;

#[derive(Default)]
struct Faults {
    operations: usize,
    lasting: Option<Fault>,
    once: Option<(usize, Fault)>,
}

#[derive(Default)]
pub struct Memory {
    rooms: Mutex<Rooms>,
    faults: Mutex<Faults>,
}

impl Memory {
    pub fn set_fault(&self, fault: Option<Fault>) {
        self.faults.lock().unwrap().lasting = fault;
    }

    /// Fails the one operation that comes when [`Self::operations`] is `index`.
    pub fn fail_at(&self, index: usize, fault: Fault) {
        self.faults.lock().unwrap().once = Some((index, fault));
    }

    /// How many operations have been asked for.
    pub fn operations(&self) -> usize {
        self.faults.lock().unwrap().operations
    }

    /// Changes a room's log as no write could.
    pub fn tamper(&self, room: &RoomId, change: impl FnOnce(&mut Log)) {
        change(&mut self.rooms.lock().unwrap().get_mut(room).unwrap().log);
    }

    /// Gives a room an attachment as a newer version would have written it.
    pub fn attach_newer(&self, room: &RoomId, name: &str) {
        let bytes = Place::Attachment(room, name).seal(VERSION + 1, b"anything");
        self.carry_out(room, Write::Attach, vec![(name.into(), Some(bytes))]).unwrap();
    }

    fn next_fault(&self) -> Option<Fault> {
        let mut faults = self.faults.lock().unwrap();
        let index = faults.operations;
        faults.operations += 1;
        faults.once.take_if(|(at, _)| *at == index).map(|(_, fault)| fault).or(faults.lasting)
    }

    fn read<T: Send + 'static>(&self, read: impl FnOnce(&Rooms) -> T) -> Reply<'static, T> {
        Box::pin(future::ready(match self.next_fault() {
            Some(Fault::Refuse | Fault::LoseReply) => Err(injected()),
            _ => Ok(read(&self.rooms.lock().unwrap())),
        }))
    }

    fn carry_out(
        &self,
        id: &RoomId,
        write: Write,
        attached: Vec<Named>,
    ) -> Result<(), StorageError> {
        let mut rooms = self.rooms.lock().unwrap();
        let log = rooms.get(id).map(|room| &room.log);
        let last = log.map_or(0, Log::last);
        let checkpoint = log.and_then(|log| log.checkpoint.as_ref()).map_or(0, |(at, _)| *at);
        let fits = match write {
            Write::Begin { expected, .. } => expected == last,
            Write::Append { expected, .. } => expected == last && last > 0,
            Write::Checkpoint { through, .. } => checkpoint < through && through <= last,
            Write::Attach => last > 0,
            Write::Delete => true,
        };
        if !fits {
            return Err(StorageError::Conflict);
        }
        let Stored { log, aside, attachments } = rooms.entry(id.clone()).or_default();
        match write {
            Write::Begin { expected, bytes } => {
                let first = (expected + 1, bytes);
                let old = mem::replace(
                    log,
                    Log { records: vec![first.clone()], checkpoint: Some(first) },
                );
                aside.extend(old.records.into_iter().chain(old.checkpoint));
            }
            Write::Append { expected, bytes } => log.records.push((expected + 1, bytes)),
            Write::Checkpoint { through, bytes } => {
                if let Some(old) = log.checkpoint.replace((through, bytes)) {
                    log.records.retain(|(sequence, _)| *sequence > old.0);
                    log.records.insert(0, old);
                }
            }
            Write::Attach => {}
            Write::Delete => {
                rooms.remove(id);
                return Ok(());
            }
        }
        for (name, bytes) in attached {
            match bytes {
                Some(bytes) => attachments.insert(name, bytes),
                None => attachments.remove(&name),
            };
        }
        Ok(())
    }
}

fn injected() -> StorageError {
    StorageError::Failed("an injected fault".into())
}

impl Storage for Memory {
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Log> {
        self.read(|rooms| rooms.get(room).map(|room| room.log.clone()).unwrap_or_default())
    }

    fn write<'a>(&'a self, room: &'a RoomId, write: Write, attached: Vec<Named>) -> Reply<'a, ()> {
        Box::pin(future::ready(match self.next_fault() {
            None => self.carry_out(room, write, attached),
            Some(Fault::Refuse | Fault::Full) => Err(injected()),
            Some(Fault::LoseReply) => self.carry_out(room, write, attached).and(Err(injected())),
            Some(Fault::Lie) => Ok(()),
        }))
    }

    fn attachment<'a>(&'a self, room: &'a RoomId, name: &'a str) -> Reply<'a, Option<Vec<u8>>> {
        self.read(|rooms| rooms.get(room)?.attachments.get(name).cloned())
    }

    fn attachments<'a>(&'a self, name: &'a str, limit: usize) -> Reply<'a, Vec<(RoomId, Vec<u8>)>> {
        let find = |(id, room): (&RoomId, &Stored)| {
            Some((id.clone(), room.attachments.get(name)?.clone()))
        };
        self.read(|rooms| rooms.iter().filter_map(find).take(limit).collect())
    }

    fn count(&self) -> Reply<'_, usize> {
        self.read(Rooms::len)
    }

    fn set_aside<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<Numbered>> {
        self.read(|rooms| rooms.get(room).map(|room| room.aside.clone()).unwrap_or_default())
    }
}
