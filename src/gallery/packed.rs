//! Values as they lie in the gallery's columns.

use std::str::FromStr;

use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use rusqlite::{Error, Result, Row, types::Type};
use serde::{Serialize, de::DeserializeOwned};

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only text for keys")
}

/// As deflated JSON.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut packed = DeflateEncoder::new(Vec::new(), Compression::default());
    let written = std::io::Write::write_all(&mut packed, json(value).as_bytes());
    written.and_then(|()| packed.finish()).expect("writing to memory can't fail")
}

fn damaged(row: &Row, column: &str, cause: impl ToString) -> Error {
    let index = row.as_ref().column_index(column).unwrap_or_default();
    Error::FromSqlConversionFailure(index, Type::Blob, cause.to_string().into())
}

pub fn unpacked<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    let bytes: Vec<u8> = row.get(column)?;
    let text = std::io::read_to_string(DeflateDecoder::new(&bytes[..]));
    let text = text.map_err(|cause| damaged(row, column, cause))?;
    serde_json::from_str(&text).map_err(|cause| damaged(row, column, cause))
}

pub fn from_json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    let text: String = row.get(column)?;
    serde_json::from_str(&text).map_err(|cause| damaged(row, column, cause))
}

pub fn parsed<T: FromStr<Err: ToString>>(row: &Row, column: &str) -> Result<T> {
    row.get::<_, String>(column)?.parse().map_err(|cause| damaged(row, column, cause))
}
