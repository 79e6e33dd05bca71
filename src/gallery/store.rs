//! The gallery's database. Each file beside this one brings its own tables and queries.

use std::{path::Path, sync::Arc};

use rusqlite::{Connection, TransactionBehavior};
use tokio::{sync::Mutex, task::spawn_blocking};

use crate::saves::{DatabaseFile, SetupError};

pub const FILE: DatabaseFile = DatabaseFile {
    name: "gallery.sqlite",
    version: 1,
    schema: &[
        super::levels::SCHEMA,
        super::scores::SCHEMA,
        super::accounts::SCHEMA,
        super::hosted::SCHEMA,
        super::nicknames::SCHEMA,
        super::progress::SCHEMA,
    ],
};

#[derive(Debug, thiserror::Error)]
#[error("the gallery's database failed: {0}")]
pub struct StoreError(String);

/// One connection, which callers take in turn. The command line may write to the same file while a
/// server runs, so nothing that is read from it is kept in memory.
#[derive(Clone)]
pub struct Store(Arc<Mutex<Connection>>);

impl Store {
    pub fn open(folder: &Path) -> Result<Self, SetupError> {
        Ok(Self(Arc::new(Mutex::new(FILE.open_to_write(folder)?))))
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self(Arc::new(Mutex::new(FILE.prepare(Connection::open_in_memory().unwrap()).unwrap())))
    }

    /// `query` sees the database as of one moment.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Deferred, query).await
    }

    /// Does all of `change` or, if that fails, none. It is durable by the time that this succeeds.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Immediate, change).await
    }

    async fn transact<T: Send + 'static>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut database = self.0.clone().lock_owned().await;
        let done = spawn_blocking(move || {
            let transaction = database.transaction_with_behavior(behaviour)?;
            let result = work(&transaction)?;
            transaction.commit().map(|()| result)
        });
        let done = done.await.map_err(|error| StoreError(error.to_string()))?;
        done.map_err(|error| StoreError(error.to_string()))
    }
}
