//! The objects of the API: their fields, and which tables of methods each has.

use mlua::Value;

use super::{Arguments, Call, actor, cell, level, memory, own};
use crate::{
    format::{Unknown, find_name},
    model::{self, Cell},
    rules::failure::Mistake,
    sim::{Address, Class, Filter, Owner, Place, Slot},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// The hook's `self`. A creature's is also an actor, and a tile's also a cell.
    Own,
    Settings,
    Memory(Owner),
    /// A register or a list.
    Stored(Address),
    Actor(Slot),
    Cell(Place),
    Cells(Filter),
    Level,
}

pub enum Reply {
    Lua(Value),
    Text(String),
    Pair(i32, i32),
    Handle(Handle),
}

pub type Method = (&'static str, fn(&mut Call, &Arguments) -> Result<Reply, Mistake>);

pub struct Table {
    /// The type's name in `api.luau`.
    pub name: &'static str,
    pub methods: &'static [Method],
    pub applies: fn(Handle, Class) -> bool,
}

pub const TABLES: [Table; 8] = [
    Table { name: "Rule", methods: own::RULE, applies: |it, _| matches!(it, Handle::Own) },
    Table {
        name: "Rune",
        methods: own::RUNE,
        applies: |it, class| matches!((it, class), (Handle::Own, Class::Rune)),
    },
    Table {
        name: "Actor",
        methods: actor::ACTOR,
        applies: |it, class| {
            matches!((it, class), (Handle::Actor(_), _) | (Handle::Own, Class::Creature))
        },
    },
    Table {
        name: "Cell",
        methods: cell::CELL,
        applies: |it, class| {
            matches!((it, class), (Handle::Cell(_), _) | (Handle::Own, Class::Tile))
        },
    },
    Table { name: "Cells", methods: cell::CELLS, applies: |it, _| matches!(it, Handle::Cells(_)) },
    Table { name: "Level", methods: level::LEVEL, applies: |it, _| matches!(it, Handle::Level) },
    Table {
        name: "Register",
        methods: memory::REGISTER,
        applies: |it, _| matches!(it, Handle::Stored(address) if address.shape.length.is_none()),
    },
    Table {
        name: "List",
        methods: memory::LIST,
        applies: |it, _| matches!(it, Handle::Stored(address) if address.shape.length.is_some()),
    },
];

impl Handle {
    pub fn at(cell: Cell) -> Self {
        Self::Cell(Place { fixed: cell.axial(), ..Place::default() })
    }

    /// A creature's `self` as an actor, and a tile's as a cell.
    pub fn plain(self, class: Class) -> Self {
        match (self, class) {
            (Self::Own, Class::Creature) => Self::Actor(Slot(0)),
            (Self::Own, Class::Tile) => Self::Cell(Place::of(Slot(0))),
            _ => self,
        }
    }

    /// For a message.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Own => "`self`",
            Self::Settings => "all the settings",
            Self::Memory(_) => "all the memories",
            Self::Stored(address) if address.shape.length.is_some() => "a list",
            Self::Stored(_) => "a register (read it with `:get()` or `:is(…)`)",
            Self::Actor(_) => "an actor",
            Self::Cell(_) => "a cell",
            Self::Cells(_) => "a set of cells",
            Self::Level => "the level",
        }
    }

    fn tables(self, class: Class) -> impl Iterator<Item = (usize, &'static Table)> + Clone {
        TABLES.iter().enumerate().filter(move |(_, table)| (table.applies)(self, class))
    }

    /// The indices of a table and of a method in it.
    pub fn method(self, call: &Call, key: &str) -> Option<(usize, usize)> {
        self.tables(call.class()).find_map(|(index, table)| {
            Some((index, table.methods.iter().position(|(name, _)| *name == key)?))
        })
    }

    pub fn field(self, call: &Call, key: &str) -> Result<Reply, Mistake> {
        let fields: &[(&str, Self)] = match self {
            Self::Settings => return setting(call, key),
            Self::Memory(owner) => return stored(call, owner, key),
            Self::Own if key == "wisp" && call.class() == Class::Rune && !call.has_wisp() => {
                return Err(
                    Mistake::new("this rune has no wisp").with_help("add `wisp = true` to it")
                );
            }
            Self::Own => {
                let all = &[
                    ("settings", Self::Settings),
                    ("memory", Self::Memory(Owner::Own)),
                    ("level", Self::Level),
                    ("wisp", Self::Actor(Slot(0))),
                ];
                if call.class() == Class::Rune { all } else { &all[..3] }
            }
            Self::Actor(slot) => &[("memory", Self::Memory(Owner::Wisp(slot)))],
            Self::Level => &[("memory", Self::Memory(Owner::Level))],
            Self::Stored(_) | Self::Cell(_) | Self::Cells(_) => &[],
        };
        if let Some((_, handle)) = fields.iter().find(|(name, _)| *name == key) {
            return Ok((*handle).into());
        }
        let methods = self.tables(call.class()).flat_map(|(_, table)| table.methods).map(|it| it.0);
        let Unknown { help, .. } =
            Unknown::new("method", key, methods.chain(fields.iter().map(|it| it.0)));
        let what = match (self, self.tables(call.class()).next()) {
            (Self::Own, _) | (_, None) => call.class().name().into(),
            (_, Some((_, table))) => table.name.to_lowercase(),
        };
        Err(Mistake::new(format!("this {what} has no method or field `{key}`")).with_help(help))
    }
}

fn setting(call: &Call, key: &str) -> Result<Reply, Mistake> {
    let settings = &call.book.kind(call.instance.rule).settings;
    let index = find_name("setting", key, settings.iter().map(|setting| &*setting.id))?;
    Ok(match (&call.instance.settings[index], &settings[index].domain) {
        (&model::Value::Pair(column, row), model::Domain::Cell) => {
            Handle::at(Cell(column as u16, row as u16)).into()
        }
        (_, model::Domain::Cell) => ().into(),
        (&model::Value::Pair(first, second), _) => Reply::Pair(first, second),
        (&model::Value::Flag(flag), _) => flag.into(),
        (&model::Value::Number(number), _) => number.into(),
        (model::Value::Name(name), _) => (&**name).into(),
    })
}

fn stored(call: &Call, owner: Owner, key: &str) -> Result<Reply, Mistake> {
    let (what, layout) = match owner {
        Owner::Own => ("memory", &call.instance.memory),
        Owner::Wisp(_) => ("wisp memory", &call.book.wisp_memory),
        Owner::Level => ("level memory", &call.book.level_memory),
    };
    let index = find_name(what, key, layout.fields.iter().map(|(name, _)| &**name))?;
    Ok(Handle::Stored(Address { owner, shape: layout.fields[index].1 }).into())
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Lua(Value::Nil)
    }
}

impl From<bool> for Reply {
    fn from(flag: bool) -> Self {
        Self::Lua(Value::Boolean(flag))
    }
}

impl From<i32> for Reply {
    fn from(number: i32) -> Self {
        Self::Lua(Value::Number(number.into()))
    }
}

impl From<u16> for Reply {
    fn from(number: u16) -> Self {
        i32::from(number).into()
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Handle> for Reply {
    fn from(handle: Handle) -> Self {
        Self::Handle(handle)
    }
}

impl<T: Into<Reply>> From<Option<T>> for Reply {
    fn from(value: Option<T>) -> Self {
        value.map_or(().into(), T::into)
    }
}

#[cfg(test)]
mod tests {
    use super::TABLES;

    #[test]
    fn the_type_definitions_describe_exactly_the_methods_of_the_api() {
        let types = include_str!("../../../world/rules/api.luau");
        for table in TABLES {
            let (_, body) = types.split_once(&format!("\nexport type {} = ", table.name)).unwrap();
            let lines = body.split_once("\n}").unwrap().0.lines();
            let mut typed: Vec<_> =
                lines.filter_map(|line| Some(line.trim().split_once(": (self")?.0)).collect();
            let mut real: Vec<_> = table.methods.iter().map(|(name, _)| *name).collect();
            typed.sort();
            real.sort();
            assert_eq!(typed, real, "{}", table.name);
            let lines: Vec<_> = body.split_once("\n}").unwrap().0.lines().map(str::trim).collect();
            for pair in lines.windows(2).filter(|pair| pair[1].contains(": (self")) {
                assert!(pair[0].starts_with("---"), "`{}` has no comment", pair[1]);
            }
        }
    }
}
