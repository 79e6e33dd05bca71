//! Who owns what. A key is its own owner until it is linked to another key or to an account.

use rusqlite::{
    Connection, OptionalExtension, ToSql,
    types::{Assign, FromSql, FromSqlResult, ValueRef},
};

use super::{Store, StoreError, hosted, levels, nicknames, progress};
use crate::identity::PlayerId;

/// Those that are linked or have signed in. No other key has a row.
const MAX_KEYS: u32 = 200_000;
const MAX_ACCOUNTS: u32 = 100_000;

pub(super) const SCHEMA: &str = "
    CREATE TABLE keys (player BLOB PRIMARY KEY, owner BLOB NOT NULL) STRICT, WITHOUT ROWID;
    CREATE INDEX keys_by_owner ON keys (owner);
    CREATE TABLE accounts (owner BLOB PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;";

/// Each table with an `owner`, and the statements that give the rows of `?1` to `?2`.
const BELONGINGS: &[(&str, &[&str])] = &[
    ("keys", &["UPDATE keys SET owner = ?2 WHERE owner = ?1"]),
    ("feats", progress::HAND_OVER),
    ("hosted", hosted::HAND_OVER),
    ("levels", &["UPDATE levels SET owner = ?2 WHERE owner = ?1"]),
    ("nicknames", nicknames::HAND_OVER),
    ("scores", &["UPDATE scores SET owner = ?2 WHERE owner = ?1"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner([u8; 16]);

impl Owner {
    /// Only a hash is kept, since some providers use an e-mail address as the subject.
    pub fn of_account(issuer: &str, subject: &str) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("runeloom account 1");
        let hash = hasher.update(blake3::hash(issuer.as_bytes()).as_bytes());
        let hash = hash.update(subject.as_bytes()).finalize();
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl ToSql for Owner {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(to)
    }
}

impl FromSql for Owner {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(Self)
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LinkRefused {
    #[error("this server knows nothing of that key; check that it is whole, and from this server")]
    Unknown,
    #[error("this browser is signed in; sign out before you use another device's key")]
    SignedIn,
    #[error("this server is full: it keeps at most {0} {1}")]
    Full(u32, &'static str),
}

pub(super) fn owner_of(database: &Connection, player: PlayerId) -> rusqlite::Result<Owner> {
    let mut query = database.prepare_cached("SELECT owner FROM keys WHERE player = ?1")?;
    let linked = query.query_row([player.to_bytes()], |row| row.get(0)).optional()?;
    Ok(linked.unwrap_or(Owner(player.to_bytes())))
}

fn name_of(database: &Connection, owner: Owner) -> rusqlite::Result<Option<String>> {
    let query = "SELECT name FROM accounts WHERE owner = ?1";
    database.query_row(query, [owner], |row| row.get(0)).optional()
}

pub(super) fn owns_anything(database: &Connection, owner: Owner) -> rusqlite::Result<bool> {
    BELONGINGS.iter().try_fold(false, |found, (table, _)| {
        let mut query = database.prepare(&format!("SELECT 1 FROM {table} WHERE owner = ?1"))?;
        Ok(found || query.exists([owner])?)
    })
}

/// Whether the table has a row for `id`, or space for one.
fn fits(
    database: &Connection,
    (table, key): (&str, &str),
    id: Owner,
    most: u32,
) -> rusqlite::Result<bool> {
    let query = format!(
        "SELECT 1 WHERE EXISTS (SELECT 1 FROM {table} WHERE {key} = ?1)
            OR (SELECT count(*) FROM {table}) < ?2"
    );
    database.prepare_cached(&query)?.exists((id, most))
}

fn hand_over(
    database: &Connection,
    from: Owner,
    to: Owner,
) -> rusqlite::Result<Result<(), LinkRefused>> {
    if from == to {
        return Ok(Ok(()));
    }
    if !fits(database, ("keys", "player"), from, MAX_KEYS)? {
        return Ok(Err(LinkRefused::Full(MAX_KEYS, "keys that are linked or signed in")));
    }
    // A key that is its own owner has no row to be updated.
    database.execute("INSERT OR IGNORE INTO keys VALUES (?1, ?1)", [from])?;
    for statement in BELONGINGS.iter().flat_map(|(_, statements)| *statements) {
        let mut statement = database.prepare(statement)?;
        let owners = [from, to].into_iter().take(statement.parameter_count());
        statement.execute(rusqlite::params_from_iter(owners))?;
    }
    Ok(Ok(()))
}

impl Store {
    pub async fn owner_of(&self, player: PlayerId) -> Result<Owner, StoreError> {
        self.read(move |database| owner_of(database, player)).await
    }

    /// Nothing unless the key is signed in.
    pub async fn account_name(&self, player: PlayerId) -> Result<Option<String>, StoreError> {
        self.read(move |database| name_of(database, owner_of(database, player)?)).await
    }

    /// Its levels and scores take the name too.
    pub async fn rename_account(&self, player: PlayerId, name: String) -> Result<(), StoreError> {
        self.write(move |database| {
            let change = "UPDATE accounts SET name = ?2 WHERE owner = ?1";
            let owner = owner_of(database, player)?;
            if database.execute(change, (owner, &name))? > 0 {
                levels::sign_anew(database, owner, &name)?;
            }
            Ok(())
        })
        .await
    }

    /// Gives `player` and all that it owns to the owner of `other`.
    pub async fn link(
        &self,
        player: PlayerId,
        other: PlayerId,
    ) -> Result<Result<(), LinkRefused>, StoreError> {
        self.write(move |database| {
            let (from, to) = (owner_of(database, player)?, owner_of(database, other)?);
            if from != to && name_of(database, from)?.is_some() {
                Ok(Err(LinkRefused::SignedIn))
            } else if !owns_anything(database, to)? {
                Ok(Err(LinkRefused::Unknown))
            } else {
                hand_over(database, from, to)
            }
        })
        .await
    }

    /// Gives the account all that the key owns, unless that is another account's. Only a new
    /// account takes `name`.
    pub async fn sign_in(
        &self,
        player: PlayerId,
        account: Owner,
        name: String,
    ) -> Result<Result<(), LinkRefused>, StoreError> {
        self.write(move |database| {
            let before = owner_of(database, player)?;
            if !fits(database, ("accounts", "owner"), account, MAX_ACCOUNTS)? {
                return Ok(Err(LinkRefused::Full(MAX_ACCOUNTS, "accounts")));
            }
            if name_of(database, before)?.is_none()
                && let Err(refusal) = hand_over(database, before, account)?
            {
                return Ok(Err(refusal));
            }
            database.execute("INSERT OR IGNORE INTO accounts VALUES (?1, ?2)", (account, name))?;
            database.execute("REPLACE INTO keys VALUES (?1, ?2)", (player.to_bytes(), account))?;
            Ok(Ok(()))
        })
        .await
    }

    /// The key, or every key of its account, is left with a new owner that has nothing. A key that
    /// is not signed in stays as it is, since nothing would lead back to what it owns.
    pub async fn sign_out(&self, player: PlayerId, everywhere: bool) -> Result<(), StoreError> {
        self.write(move |database| {
            let change = "UPDATE keys SET owner = randomblob(16)
                WHERE owner = ?1 AND owner IN (SELECT owner FROM accounts) AND (?2 OR player = ?3)";
            let owner = owner_of(database, player)?;
            database.execute(change, (owner, everywhere, player.to_bytes())).map(drop)
        })
        .await
    }
}

#[cfg(test)]
mod tests;
