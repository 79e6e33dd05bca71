//! The tables, and the SQL for each thing that a back end does.

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::{
    model::RoomId,
    saves::storage::{Log, Named, Numbered, Write},
};

pub const VERSION: u32 = 1;
pub const SCHEMA: &str = "
    CREATE TABLE records (
        room TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (room, sequence)
    ) STRICT;
    CREATE TABLE checkpoints (
        room TEXT NOT NULL PRIMARY KEY,
        sequence INTEGER NOT NULL,
        bytes BLOB NOT NULL
    ) STRICT;
    CREATE TABLE attachments (
        room TEXT NOT NULL,
        name TEXT NOT NULL,
        bytes BLOB NOT NULL,
        PRIMARY KEY (room, name)
    ) STRICT;
    CREATE INDEX attachments_by_name ON attachments (name, room);
    CREATE TABLE set_aside (
        room TEXT NOT NULL,
        sequence INTEGER NOT NULL,
        bytes BLOB NOT NULL
    ) STRICT;
    CREATE INDEX set_aside_by_room ON set_aside (room);";

/// Damage can change a value's type, and that must not hide the room's other records.
fn numbered(row: &Row) -> Result<Numbered> {
    let bytes = row.get_ref(1)?.as_bytes().unwrap_or_default();
    Ok((row.get::<_, i64>(0)?.cast_unsigned(), bytes.to_vec()))
}

fn rows(database: &Connection, sql: &str, room: &str) -> Result<Vec<Numbered>> {
    database.prepare_cached(sql)?.query_map([room], numbered)?.collect()
}

pub fn load(database: &Connection, room: &str) -> Result<Log> {
    let snapshot = database.unchecked_transaction()?;
    let records = "SELECT sequence, bytes FROM records WHERE room = ?1 ORDER BY sequence";
    let checkpoint = "SELECT sequence, bytes FROM checkpoints WHERE room = ?1";
    Ok(Log {
        records: rows(&snapshot, records, room)?,
        checkpoint: rows(&snapshot, checkpoint, room)?.pop(),
    })
}

#[cfg(test)]
pub fn set_aside(database: &Connection, room: &str) -> Result<Vec<Numbered>> {
    rows(database, "SELECT sequence, bytes FROM set_aside WHERE room = ?1 ORDER BY rowid", room)
}

pub fn attachment(database: &Connection, room: &str, name: &str) -> Result<Option<Vec<u8>>> {
    database
        .prepare_cached("SELECT bytes FROM attachments WHERE room = ?1 AND name = ?2")?
        .query_row([room, name], |row| row.get(0))
        .optional()
}

pub fn attachments(
    database: &Connection,
    name: &str,
    limit: usize,
) -> Result<Vec<(RoomId, Vec<u8>)>> {
    let limit = i64::try_from(limit).unwrap_or(i64::MAX);
    let read = |row: &Row| Ok(row.get::<_, String>(0)?.parse().ok().zip(Some(row.get(1)?)));
    database
        .prepare_cached(
            "SELECT room, bytes FROM attachments WHERE name = ?1 ORDER BY room LIMIT ?2",
        )?
        .query_map(params![name, limit], read)?
        .filter_map(Result::transpose)
        .collect()
}

pub fn count(database: &Connection) -> Result<usize> {
    let mut count = database.prepare_cached("SELECT count(*) FROM checkpoints")?;
    count.query_row([], |row| Ok(row.get::<_, u32>(0)? as usize))
}

/// Gives whether the log was as the write expected. If not, it has changed nothing.
pub fn write(database: &Connection, room: &str, write: &Write, attached: &[Named]) -> Result<bool> {
    let highest = |table: &str| -> Result<u64> {
        let sql = format!("SELECT coalesce(max(sequence), 0) FROM {table} WHERE room = ?1");
        database.prepare_cached(&sql)?.query_row([room], |row| row.get(0)).map(i64::cast_unsigned)
    };
    let run = |sql: &str| database.prepare_cached(sql)?.execute([room]);
    let put = |table: &str, sequence: u64, bytes: &[u8]| {
        let sql = format!("INSERT OR REPLACE INTO {table} VALUES (?1, ?2, ?3)");
        database.prepare_cached(&sql)?.execute(params![room, sequence.cast_signed(), bytes])
    };
    let last = highest("records")?;
    match write {
        Write::Begin { expected, bytes } if *expected == last => {
            for table in ["records", "checkpoints"] {
                let all = format!("FROM {table} WHERE room = ?1");
                run(&format!(
                    "INSERT INTO set_aside SELECT room, sequence, CAST(coalesce(bytes, '') AS BLOB)
                     {all} ORDER BY sequence"
                ))?;
                run(&format!("DELETE {all}"))?;
                put(table, last.wrapping_add(1), bytes)?;
            }
        }
        Write::Append { expected, bytes } if *expected == last && last > 0 => {
            put("records", last.wrapping_add(1), bytes)?;
        }
        Write::Checkpoint { through, bytes }
            if highest("checkpoints")? < *through && *through <= last =>
        {
            run("DELETE FROM records WHERE room = ?1
                 AND sequence <= (SELECT sequence FROM checkpoints WHERE room = ?1)")?;
            run("INSERT INTO records SELECT * FROM checkpoints WHERE room = ?1")?;
            put("checkpoints", *through, bytes)?;
        }
        Write::Attach if last > 0 => {}
        Write::Delete => {
            for table in ["records", "checkpoints", "attachments", "set_aside"] {
                run(&format!("DELETE FROM {table} WHERE room = ?1"))?;
            }
            return Ok(true);
        }
        _ => return Ok(false),
    }
    for (name, bytes) in attached {
        match bytes {
            Some(bytes) => database
                .prepare_cached("INSERT OR REPLACE INTO attachments VALUES (?1, ?2, ?3)")?
                .execute(params![room, name, bytes])?,
            None => database
                .prepare_cached("DELETE FROM attachments WHERE room = ?1 AND name = ?2")?
                .execute(params![room, name])?,
        };
    }
    Ok(true)
}
