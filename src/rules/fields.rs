//! Reads the fields of the tables that a rule returns, and says which one is wrong.

use std::ops::RangeInclusive;

use mlua::{Table, Value};

use super::{Source, api::Handle};
use crate::{
    format::{Unknown, find_name, unquoted},
    model::Name,
    sim::Fault,
};

/// The longest name, help text or path.
const MAX_TEXT: usize = 500;
/// The most entries in a list or table of a declaration.
const MAX_ENTRIES: usize = 64;

/// A whole number, however Luau holds it.
pub fn whole(value: &Value) -> Option<i64> {
    match *value {
        Value::Integer(number) => Some(number),
        Value::Number(number) if number.fract() == 0.0 => Some(number as i64),
        _ => None,
    }
}

/// For a message: `the string "abc"`, `3`, `a table`.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("the string \"{:.40}\"", text.to_string_lossy()),
        Value::UserData(data) if let Ok(handle) = data.borrow::<Handle>() => {
            handle.describe().into()
        }
        other => format!("a {}", other.type_name()),
    }
}

/// The help for a number or a flag that was written as a string, or else nothing.
pub fn quotes(value: &Value) -> String {
    value.as_string().map(|text| unquoted(&text.to_string_lossy())).unwrap_or_default()
}

pub struct Fields<'a> {
    pub source: &'a Source,
    table: Table,
}

impl<'a> Fields<'a> {
    /// `key` is where `value` stands, and `what` says what it is.
    pub fn new(source: &'a Source, value: Value, key: &str, what: &str) -> Result<Self, Fault> {
        match value {
            Value::Table(table) => Ok(Self { source, table }),
            other => {
                let message = format!("{what} must be a table, not {}", describe(&other));
                Err(source.error_at_key(key, message).into())
            }
        }
    }

    pub fn error(&self, key: &str, message: impl AsRef<str>) -> Fault {
        self.source.error_at_key(key, message).into()
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> Fault {
        self.error(key, format!("`{key}` must be {wanted}, not {}", describe(&self.get(key))))
    }

    /// For a field that wants a number or a flag.
    pub fn wrong_bare(&self, key: &str, wanted: &str) -> Fault {
        self.wrong(key, wanted).with_help(quotes(&self.get(key))).into()
    }

    pub fn get(&self, key: &str) -> Value {
        self.table.raw_get(key).unwrap_or(Value::Nil)
    }

    /// Sorted, so that the order of a table never shows.
    pub fn keys(&self, key: &str) -> Result<Vec<String>, Fault> {
        let mut keys = Vec::new();
        for (name, value) in self.table.pairs::<Value, Value>().flatten() {
            let Value::String(name) = name else {
                return Err(
                    self.error(key, format!("{} needs a name, as in `name = …`", describe(&value)))
                );
            };
            keys.push(name.to_string_lossy());
            if keys.len() > MAX_ENTRIES {
                return Err(
                    self.error(key, format!("a table here has at most {MAX_ENTRIES} fields"))
                );
            }
        }
        keys.sort();
        Ok(keys)
    }

    pub fn only(&self, key: &str, allowed: &[&str]) -> Result<(), Fault> {
        match self.keys(key)?.into_iter().find(|key| !allowed.contains(&&**key)) {
            None => Ok(()),
            Some(key) => {
                let Unknown { message, help } =
                    Unknown::new("field", &key, allowed.iter().copied());
                Err(self.source.error_at_key(&key, message).with_help(help).into())
            }
        }
    }

    pub fn flag(&self, key: &str) -> Result<bool, Fault> {
        match self.get(key) {
            Value::Nil => Ok(false),
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.wrong_bare(key, "true or false")),
        }
    }

    pub fn number(&self, key: &str, range: RangeInclusive<i32>) -> Result<Option<i32>, Fault> {
        let value = self.get(key);
        let number = whole(&value).and_then(|number| i32::try_from(number).ok());
        match number.filter(|number| range.contains(number)) {
            None if !value.is_nil() => Err(self.wrong_bare(
                key,
                &format!("a whole number from {} to {}", range.start(), range.end()),
            )),
            number => Ok(number),
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Fault> {
        match self.get(key) {
            Value::Nil => Ok(None),
            Value::String(text) if text.as_bytes().len() <= MAX_TEXT => {
                Ok(Some(text.to_string_lossy()))
            }
            _ => Err(self.wrong(key, &format!("a string of at most {MAX_TEXT} bytes"))),
        }
    }

    /// The index of the option that the field names.
    pub fn choice(&self, key: &str, options: &[&str]) -> Result<Option<usize>, Fault> {
        let Some(text) = self.text(key)? else { return Ok(None) };
        let found = find_name(&format!("`{key}`"), &text, options.iter().copied());
        found
            .map(Some)
            .map_err(|it| self.source.error_at_string(&text, it.message).with_help(it.help).into())
    }

    pub fn name(&self, text: &str) -> Result<Name, Fault> {
        let bad =
            |error| self.source.error_at_string(text, format!("`{text}` won't do: {error}")).into();
        text.parse().map_err(bad)
    }

    pub fn list(&self, key: &str) -> Result<Vec<Value>, Fault> {
        match self.get(key) {
            Value::Nil => Ok(Vec::new()),
            Value::Table(list)
                if list.raw_len() <= MAX_ENTRIES
                    && list.pairs::<Value, Value>().count() == list.raw_len() =>
            {
                Ok(list.sequence_values().flatten().collect())
            }
            _ => Err(self
                .error(key, format!("`{key}` must be a list in braces, of at most {MAX_ENTRIES}"))),
        }
    }

    pub fn names(&self, key: &str, most: usize) -> Result<Vec<Name>, Fault> {
        let mut names: Vec<Name> = Vec::new();
        for value in self.list(key)? {
            let Value::String(text) = &value else {
                return Err(
                    self.error(key, format!("`{key}` holds {}, not a name", describe(&value)))
                );
            };
            let name = self.name(&text.to_string_lossy())?;
            if names.iter().any(|other| other.eq_ignore_ascii_case(&name)) {
                return Err(self.error(key, format!("`{key}` has `{name}` twice")));
            }
            names.push(name);
        }
        if names.len() > most {
            return Err(self.error(key, format!("`{key}` may have at most {most} names")));
        }
        Ok(names)
    }

    /// The entries of a table of tables, by name.
    pub fn tables(&self, key: &str) -> Result<Vec<(Name, Self)>, Fault> {
        if self.get(key).is_nil() {
            return Ok(Vec::new());
        }
        let outer = Self::new(self.source, self.get(key), key, &format!("`{key}`"))?;
        let entry = |name: String| {
            let fields = Self::new(self.source, outer.get(&name), &name, &format!("`{name}`"))?;
            Ok((self.name(&name)?, fields))
        };
        outer.keys(key)?.into_iter().map(entry).collect()
    }
}
