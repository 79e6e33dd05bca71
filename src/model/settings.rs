//! The settings of runes, tiles, creatures and mechanics: what they may be, and what they are.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{MAX_MAP_SIDE, MAX_WISPS, Name};

/// Chosen values by setting. One that is left out has its default.
pub type Settings = BTreeMap<Name, Value>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged, expecting = "true, false, a whole number, a name or a pair of whole numbers")]
pub enum Value {
    Flag(bool),
    Number(i32),
    Name(Name),
    /// Odds, or a cell.
    Pair(i32, i32),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "\"{name}\""),
            Self::Pair(first, second) => write!(f, "[{first}, {second}]"),
        }
    }
}

/// A setting, as a rule declares it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    pub id: Name,
    pub help: String,
    pub domain: Domain,
    pub default: Value,
}

/// The values that a setting may take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Domain {
    /// `true` or `false`.
    Flag,
    Number {
        min: i32,
        max: i32,
    },
    Choice {
        options: Vec<Name>,
    },
    /// One of the catalogue's tags.
    Tag,
    /// `[wins, of]`, with `wins <= of <= max`.
    Odds {
        max: i32,
    },
    /// `[column, row]`, or `false` for no cell.
    Cell,
    /// A wisp's number, from 1.
    Wisp,
}

impl Domain {
    pub fn admits(&self, value: &Value, tags: &[Name]) -> bool {
        let side = 0..i32::from(MAX_MAP_SIDE);
        match (self, value) {
            (Self::Flag, Value::Flag(_)) => true,
            (Self::Number { min, max }, Value::Number(number)) => (min..=max).contains(&number),
            (Self::Choice { options }, Value::Name(name)) => options.contains(name),
            (Self::Tag, Value::Name(name)) => tags.contains(name),
            (Self::Odds { max }, &Value::Pair(wins, of)) => {
                (1..=*max).contains(&of) && (0..=of).contains(&wins)
            }
            (Self::Cell, Value::Pair(column, row)) => side.contains(column) && side.contains(row),
            (Self::Cell, Value::Flag(false)) => true,
            (Self::Wisp, Value::Number(number)) => (1..=i32::from(MAX_WISPS)).contains(number),
            _ => false,
        }
    }

    /// Completes the sentence "it must be …".
    pub fn describe(&self, tags: &[Name]) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Number { min, max } => format!("a whole number from {min} to {max}"),
            Self::Choice { options } => format!("one of {}", options.join(", ")),
            Self::Tag => format!("a tag: one of {}", tags.join(", ")),
            Self::Odds { max } => {
                format!(
                    "odds such as [1, 2]: whole numbers up to {max}, the first no larger than the second"
                )
            }
            Self::Cell => "a cell, as [column, row]".into(),
            Self::Wisp => format!("a wisp's number, from 1 to {MAX_WISPS}"),
        }
    }
}
