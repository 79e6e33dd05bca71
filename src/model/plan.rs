//! What a level that is made in a room has beside its paint: its properties and its pieces.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::*;

/// The most cells, or facings, that one piece may draw from.
pub const MAX_ALTERNATIVES: usize = 4_096;
/// The most names in a list of runes or of mechanics.
const MAX_NAMES: usize = 1_024;

macro_rules! plan {
    ($($(#[$doc:meta])* $variant:ident $field:ident: $type:ty = $default:expr,)*) => {
        /// The properties of a made level. They mean what the keys of a level's file do.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(default)]
        pub struct Plan {
            $($(#[$doc])* pub $field: $type,)*
        }

        /// One property of a plan, with a value.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(tag = "key", content = "value", rename_all = "snake_case")]
        pub enum Property {
            $($variant($type),)*
        }

        impl Default for Plan {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Plan {
            pub fn properties(&self) -> Vec<Property> {
                vec![$(Property::$variant(self.$field.clone()),)*]
            }

            /// The same property, with the value that it has here.
            pub(super) fn get(&self, like: &Property) -> Property {
                match like {
                    $(Property::$variant(_) => Property::$variant(self.$field.clone()),)*
                }
            }

            pub(super) fn set(&mut self, property: Property) {
                match property {
                    $(Property::$variant(value) => self.$field = value,)*
                }
            }
        }
    };
}

plan! {
    Name name: String = String::new(),
    Goal goal: String = String::new(),
    Hints hints: Vec<String> = Vec::new(),
    Chapter chapter: Option<String> = None,
    Order order: i32 = DEFAULT_ORDER,
    Par par: Par = Par::default(),
    Allow allow: Option<BTreeSet<Name>> = None,
    MaxRunes max_runes: Option<u32> = None,
    Limit limit: Option<u32> = None,
    /// Columns and rows. Paint and pieces beyond them are kept, and left out of the level.
    Size size: (u16, u16) = (1, 1),
    /// How many there are. A piece in any other is kept, and left out of the level.
    Variants variants: u16 = 0,
    Mechanics mechanics: BTreeMap<Name, Option<Settings>> = BTreeMap::new(),
    Sandbox sandbox: bool = false,
    Murphy murphy: bool = true,
}

/// A wisp, a creature or a tile that a made level puts down when a run starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    pub kind: Name,
    /// One of these is drawn. Never empty.
    pub at: Vec<Cell>,
    /// One of these is drawn. Never empty.
    pub facing: Vec<Facing>,
    pub settings: Settings,
    /// Pieces are put down, and wisps numbered, in the order of this and then of their ids.
    pub rank: u32,
    /// The one variant that has it, counted from 0. Null means every run.
    pub variant: Option<u16>,
}

impl Plan {
    pub fn title(&self) -> &str {
        if self.name.trim().is_empty() { "Untitled level" } else { &self.name }
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

fn check(is_fine: bool, rule: impl FnOnce() -> String) -> Result<(), EditError> {
    if is_fine { Ok(()) } else { Err(EditError::Level(rule())) }
}

fn prose(what: &str, text: &str, most: usize) -> Result<(), EditError> {
    let is_fine = text.chars().count() <= most && !text.contains(|it| it != '\n' && is_unruly(it));
    check(is_fine, || format!("{what} is at most {most} characters, with no control characters"))
}

fn count(what: &str, number: Option<u32>, most: usize) -> Result<(), EditError> {
    let is_fine = number.is_none_or(|number| (1..=most).contains(&(number as usize)));
    check(is_fine, || format!("{what} is from 1 to {most}"))
}

fn few(what: &'static str, count: usize, most: usize) -> Result<(), EditError> {
    (count <= most).then_some(()).ok_or(EditError::TooMany(what, most))
}

impl Property {
    /// Whether a run, or what Murphy finds, could differ for it.
    pub fn affects_the_run(&self) -> bool {
        use Property::*;
        matches!(self, Limit(_) | Size(_) | Variants(_) | Mechanics(_) | Sandbox(_) | Murphy(_))
    }

    pub(super) fn check(&self) -> Result<(), EditError> {
        match self {
            Self::Name(name) => prose("a level's name", name, MAX_LEVEL_NAME),
            Self::Goal(goal) => prose("a goal", goal, MAX_GOAL),
            Self::Chapter(it) => prose("a chapter", it.as_deref().unwrap_or(""), MAX_CHAPTER),
            Self::Hints(hints) => few("hints", hints.len(), MAX_HINTS)
                .and(hints.iter().try_for_each(|hint| prose("a hint", hint, MAX_HINT))),
            Self::Order(order) => check((-MAX_ORDER..=MAX_ORDER).contains(order), || {
                format!("a level's order is from -{MAX_ORDER} to {MAX_ORDER}")
            }),
            Self::Par(Par { runes, steps }) => count("par in runes", *runes, MAX_RUNES).and(count(
                "par in steps",
                *steps,
                MAX_LIMIT as usize,
            )),
            Self::Allow(it) => {
                few("allowed runes", it.as_ref().map_or(0, BTreeSet::len), MAX_NAMES)
            }
            Self::MaxRunes(cap) => count("the rune cap", *cap, MAX_RUNES),
            Self::Limit(limit) => count("the limit", *limit, MAX_LIMIT as usize),
            Self::Size((columns, rows)) => [columns, rows].into_iter().try_for_each(|side| {
                count("a map's side", Some((*side).into()), MAX_MAP_SIDE.into())
            }),
            Self::Variants(variants) => few("variants", (*variants).into(), MAX_VARIANTS),
            Self::Mechanics(all) => few("mechanics", all.len(), MAX_NAMES).and(
                all.values().flatten().try_for_each(|it| few("settings", it.len(), MAX_SETTINGS)),
            ),
            Self::Sandbox(_) | Self::Murphy(_) => Ok(()),
        }
    }
}

impl Piece {
    pub(super) fn check(&self) -> Result<(), EditError> {
        let Self { at, facing, settings, .. } = self;
        check(!at.is_empty() && !facing.is_empty(), || {
            "a piece needs at least one cell and one facing".into()
        })?;
        few("cells or facings to draw from", at.len().max(facing.len()), MAX_ALTERNATIVES)?;
        few("settings", settings.len(), MAX_SETTINGS)?;
        at.iter().all(|at| at.0.max(at.1) < MAX_MAP_SIDE).then_some(()).ok_or(EditError::OffTheMap)
    }
}
