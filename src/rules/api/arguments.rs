//! Reads a method's arguments, and says which one is wrong. Argument 0 is the object itself.

use std::ops::RangeInclusive;

use mlua::{MultiValue, Value};

use super::{Call, Handle, call::one_line, handle::TABLES};
use crate::{
    format::{asset_path, find_name, find_tag},
    model::{Facing, Name},
    rules::{
        failure::Mistake,
        fields::{describe, quotes, whole},
    },
    sim::{Address, Cells, Class, Filter, Place, Slot, Tags, Way},
};

/// Clockwise from ahead, then no way at all.
pub const LOOKS: [&str; 7] =
    ["ahead", "ahead-right", "behind-right", "behind", "behind-left", "ahead-left", "here"];
const TURNS: [(&str, u8); 3] = [("right", 1), ("about", 3), ("left", 5)];
/// How far from its anchor a place may lie, along each axis.
const REACH: i32 = 1_024;

pub struct Arguments {
    method: &'static str,
    class: Class,
    values: MultiValue,
}

impl Arguments {
    pub fn new(
        call: &Call,
        method: &'static str,
        values: MultiValue,
        table: usize,
    ) -> Result<Self, Mistake> {
        let arguments = Self { method, class: call.class(), values };
        match arguments.handle(0) {
            Some(this) if (TABLES[table].applies)(this, call.class()) => Ok(arguments),
            _ => Err(Mistake::new(format!("call it with a colon, as in `self:{method}(…)`"))),
        }
    }

    pub fn get(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(&Value::Nil)
    }

    pub fn wrong(&self, index: usize, wanted: &str) -> Mistake {
        Mistake::new(format!("`{}` needs {wanted}, not {}", self.method, describe(self.get(index))))
    }

    /// Reads an argument that may be left out.
    pub fn optional<T>(
        &self,
        index: usize,
        read: impl FnOnce() -> Result<T, Mistake>,
    ) -> Result<Option<T>, Mistake> {
        (!self.get(index).is_nil()).then(read).transpose()
    }

    fn handle(&self, index: usize) -> Option<Handle> {
        Some(*self.get(index).as_userdata()?.borrow::<Handle>().ok()?)
    }

    pub fn actor(&self, index: usize) -> Result<Slot, Mistake> {
        match self.handle(index).map(|it| it.plain(self.class)) {
            Some(Handle::Actor(slot)) => Ok(slot),
            _ => Err(self.wrong(index, "a wisp or a creature")),
        }
    }

    /// An actor stands for its cell.
    pub fn place(&self, index: usize) -> Result<Place, Mistake> {
        match self.handle(index).map(|it| it.plain(self.class)) {
            Some(Handle::Cell(place)) => Ok(place),
            _ => self.actor(index).map(Place::of).map_err(|_| self.wrong(index, "a cell")),
        }
    }

    pub fn cells(&self) -> Result<Cells, Mistake> {
        match self.handle(0) {
            Some(Handle::Cells(filter)) => Ok(Cells::Matching(filter)),
            _ => self.place(0).map(Cells::One),
        }
    }

    pub fn address(&self) -> Result<Address, Mistake> {
        match self.handle(0) {
            Some(Handle::Stored(address)) => Ok(address),
            _ => Err(self.wrong(0, "a memory")),
        }
    }

    pub fn number(&self, index: usize, range: RangeInclusive<i32>) -> Result<i32, Mistake> {
        let number = whole(self.get(index)).and_then(|number| i32::try_from(number).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.wrong(index, &format!("a whole number from {} to {}", range.start(), range.end()))
                .with_help(quotes(self.get(index)))
        })
    }

    fn text(&self, index: usize, wanted: &str) -> Result<String, Mistake> {
        let text = self.get(index).as_string().ok_or_else(|| self.wrong(index, wanted))?;
        Ok(text.to_string_lossy())
    }

    pub fn sentence(&self, index: usize, otherwise: &str) -> Result<String, Mistake> {
        let text = self.optional(index, || self.text(index, "a sentence"))?;
        Ok(one_line(text.as_deref().unwrap_or(otherwise)))
    }

    pub fn asset(&self, index: usize) -> Result<String, Mistake> {
        Ok(one_line(&asset_path(&self.text(index, "a path under `assets/`")?)))
    }

    /// The index of the name that the argument gives.
    pub fn name<'a>(
        &self,
        index: usize,
        what: &str,
        names: impl Iterator<Item = &'a Name> + Clone,
    ) -> Result<usize, Mistake> {
        let text = self.text(index, &format!("a {what}'s name"))?;
        Ok(find_name(what, &text, names.map(|name| &**name))?)
    }

    /// Nothing for `"here"`.
    fn look(&self, index: usize) -> Result<Option<Way>, Mistake> {
        let names = LOOKS.into_iter().chain(TURNS.map(|(name, _)| name)).chain(Facing::NAMES);
        Ok(match find_name("way", &self.text(index, "a way, such as \"ahead\"")?, names)? {
            sixths @ 0..6 => Some(Way::Relative(sixths as u8)),
            6 => None,
            turn @ 7..10 => Some(Way::Relative(TURNS[turn - 7].1)),
            facing => Some(Way::Compass(Facing::ALL[facing - 10])),
        })
    }

    /// Ahead if it is left out or `"here"`.
    pub fn way(&self, index: usize) -> Result<Way, Mistake> {
        Ok(self.way_or_here(index)?.unwrap_or(Way::Relative(0)))
    }

    /// Ahead if it is left out, and nothing for `"here"`.
    pub fn way_or_here(&self, index: usize) -> Result<Option<Way>, Mistake> {
        Ok(self.optional(index, || self.look(index))?.unwrap_or(Some(Way::Relative(0))))
    }

    /// The place that arguments 1 and 2, a way and a distance, lead to from argument 0.
    pub fn place_along(&self, usual: Option<Way>) -> Result<Place, Mistake> {
        let (from, way) = (self.place(0)?, self.optional(1, || self.look(1))?.unwrap_or(usual));
        let cells = self.optional(2, || self.number(2, -REACH..=REACH))?.unwrap_or(1);
        let place = way.map_or(from, |way| from.towards(way, cells));
        let is_near = place.turned.length().max(place.fixed.length()) <= REACH;
        is_near.then_some(place).ok_or_else(|| Mistake::new("this cell is far off any map"))
    }

    /// A tag, a list of tags of which any will do, or a table with `any`, `all` and `none`.
    pub fn filter(&self, index: usize, call: &Call) -> Result<Filter, Mistake> {
        let wrong =
            || self.wrong(index, "a tag, a list of tags, or lists under `any`, `all` and `none`");
        let tag = |value: &Value| -> Result<Tags, Mistake> {
            let (name, catalogue) =
                (value.as_string().ok_or_else(wrong)?.to_string_lossy(), &call.book.catalogue);
            let bit = find_tag(&name, catalogue).map_err(|mut unknown| {
                if self.method == "has" && catalogue.tiles.iter().any(|it| *it.kind.id == name) {
                    unknown.help = format!("ask a cell `:is(\"{name}\")`, or {}", unknown.help);
                }
                unknown
            })?;
            Ok(1 << bit)
        };
        let tags = |value: &Value| match value {
            Value::Table(list) => {
                list.sequence_values().flatten().try_fold(0, |all, it| Ok(all | tag(&it)?))
            }
            one => tag(one),
        };
        let mut filter = Filter { any: tags(self.get(index))?, ..Filter::default() };
        for entry in
            self.get(index).as_table().into_iter().flat_map(|it| it.pairs::<Value, Value>())
        {
            match entry.map_err(|_| wrong())? {
                (Value::String(key), value) if key == "any" => filter.any |= tags(&value)?,
                (Value::String(key), value) if key == "all" => filter.all |= tags(&value)?,
                (Value::String(key), value) if key == "none" => filter.none |= tags(&value)?,
                (Value::Integer(_), _) => {}
                _ => return Err(wrong()),
            }
        }
        if filter.mentions() == 0 { Err(wrong()) } else { Ok(filter) }
    }

    /// A filter that can be looked for over the whole map without visiting every cell.
    pub fn narrow_filter(&self, index: usize, call: &Call) -> Result<Filter, Mistake> {
        Some(self.filter(index, call)?).filter(|filter| filter.any | filter.all != 0).ok_or_else(
            || {
                Mistake::new(
                    "a search of the whole map needs a tag to look for, and `none` isn't enough",
                )
            },
        )
    }
}
