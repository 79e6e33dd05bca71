//! A back end that keeps everything in memory, and fails when told to.

use std::{collections::HashMap, future, sync::Mutex};

use super::storage::{Numbered, Reply, Storage, StorageError};
use crate::model::RoomId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// Operations fail and do nothing.
    Refuse,
    /// Operations are carried out, and then reported as failed.
    LoseReply,
}

#[derive(Default)]
pub struct Memory {
    logs: Mutex<HashMap<RoomId, Vec<Numbered>>>,
    fault: Mutex<Option<Fault>>,
}

impl Memory {
    pub fn set_fault(&self, fault: Option<Fault>) {
        *self.fault.lock().unwrap() = fault;
    }

    fn with_log<T: Send + 'static>(
        &self,
        room: &RoomId,
        operation: impl FnOnce(&mut Vec<Numbered>) -> Result<T, StorageError>,
    ) -> Reply<'static, T> {
        let run = || operation(self.logs.lock().unwrap().entry(room.clone()).or_default());
        let failure = Err(StorageError::Failed("an injected fault".into()));
        Box::pin(future::ready(match *self.fault.lock().unwrap() {
            None => run(),
            Some(Fault::Refuse) => failure,
            Some(Fault::LoseReply) => run().and(failure),
        }))
    }
}

impl Storage for Memory {
    fn load<'a>(&'a self, room: &'a RoomId) -> Reply<'a, Vec<Numbered>> {
        self.with_log(room, |log| Ok(log.clone()))
    }

    fn append<'a>(&'a self, room: &'a RoomId, expected: u64, bytes: Vec<u8>) -> Reply<'a, ()> {
        self.with_log(room, |log| {
            if log.last().map_or(0, |(sequence, _)| *sequence) != expected {
                return Err(StorageError::Conflict);
            }
            log.push((expected + 1, bytes));
            Ok(())
        })
    }

    fn checkpoint<'a>(&'a self, room: &'a RoomId, through: u64, bytes: Vec<u8>) -> Reply<'a, ()> {
        self.with_log(room, |log| {
            let index = log.iter().position(|(sequence, _)| *sequence == through);
            log.splice(..=index.ok_or(StorageError::Conflict)?, [(through, bytes)]);
            Ok(())
        })
    }
}
