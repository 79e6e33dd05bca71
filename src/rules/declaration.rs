//! What one rule's file says about itself.

use std::sync::Arc;

use mlua::Value as Lua;

use super::{Source, Sources, failure, fields::Fields, settings::settings, vm};
use crate::{
    format::{Diagnostic, WISP_GLYPH, asset_path},
    model::{Domain, Family, Kind, Name, Setting, WISP},
    sim::{
        Bound, Class, Fault, Hook, Hooks, MAX_FLAGS, MAX_LIST_LENGTH, MAX_TAGS, MAX_VALUE, Memory,
    },
};

const MAX_MEMORIES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Own,
    Wisp,
    Level,
}

pub struct Mark {
    pub id: Name,
    pub sprite: String,
    pub tags: Vec<Name>,
    pub fades: bool,
}

/// A field that the rule's class doesn't have is empty.
pub struct Declaration {
    pub source: Arc<Source>,
    pub class: Class,
    pub kind: Kind,
    pub order: i32,
    pub hooks: Hooks,
    /// A rune's icon, or a tile's or creature's sprite.
    pub picture: Option<String>,
    pub family: Family,
    pub inputs: Vec<Name>,
    pub outputs: Vec<Name>,
    pub delayed: bool,
    pub glyph: Option<char>,
    pub tags: Vec<Name>,
    pub avoids: Vec<Name>,
    pub optional: bool,
    pub wishes: Vec<Name>,
    pub memory: Vec<(Scope, Memory)>,
    pub marks: Vec<Mark>,
}

impl Declaration {
    pub fn read(sources: &Arc<Sources>, source: &Arc<Source>) -> Result<Self, Fault> {
        vm::with_module(sources, source, vm::Voice::Silent, |_, module| {
            Ok(Self::of(source, module))
        })
        .map_err(|error| failure::diagnose(&error, sources, source, "return"))?
    }

    fn of(source: &Arc<Source>, module: Lua) -> Result<Self, Fault> {
        let (class, stem) = source.rule().expect("only rules are declared");
        let id: Name = match stem.to_lowercase().parse() {
            Ok(_) if stem.eq_ignore_ascii_case(WISP) => Err("no rule can be called `wisp`".into()),
            parsed => {
                parsed.map_err(|error| format!("a rule is named after its file, and {error}"))
            }
        }
        .map_err(|message| Diagnostic::error(&source.path, message))?;
        let fields = Fields::new(source, module, "return", "what a rule's file returns")?;
        let own: &[&str] = match class {
            Class::Rune => &["icon", "family", "inputs", "outputs", "delayed", "wisp", "wishes"],
            Class::Tile => &["sprite", "glyph", "tags"],
            Class::Creature => &["sprite", "tags", "avoids"],
            Class::Mechanic => &["optional", "wishes"],
        };
        let hook_names: Vec<&str> = class.hooks().iter().map(|hook| hook.name()).collect();
        let common = ["name", "help", "order", "settings", "memory", "marks"];
        fields.only("return", &[&common, own, &hook_names].concat())?;

        let hooks = hooks(&fields, class)?;
        let inputs = fields.names("inputs", MAX_FLAGS)?;
        let settings = settings(&fields, &inputs)?;
        let picture = fields.text(if class == Class::Rune { "icon" } else { "sprite" })?;
        let family = fields.choice("family", &["sense", "logic", "memory", "action"])?;
        Ok(Self {
            source: source.clone(),
            class,
            order: fields.number("order", -1_000_000..=1_000_000)?.unwrap_or(0),
            hooks,
            picture: (class != Class::Mechanic).then(|| {
                picture.map_or_else(
                    || format!("{}s/{stem}.svg", class.name()),
                    |path| asset_path(&path),
                )
            }),
            family: [Family::Sense, Family::Logic, Family::Memory, Family::Action]
                [family.unwrap_or(1)],
            outputs: match fields.names("outputs", MAX_FLAGS)? {
                none if none.is_empty() && hooks.has(Hook::Show) => vec![fields.name("out")?],
                outputs => outputs,
            },
            inputs,
            delayed: fields.flag("delayed")?,
            glyph: glyph(&fields)?,
            tags: tags(&fields, "tags")?,
            avoids: tags(&fields, "avoids")?,
            optional: fields.flag("optional")?,
            wishes: fields.names("wishes", MAX_FLAGS)?,
            memory: memory(&fields, class, &settings)?,
            marks: marks(&fields)?,
            kind: Kind {
                name: fields.text("name")?.unwrap_or_else(|| stem.into()),
                help: fields.text("help")?.unwrap_or_default(),
                id,
                settings,
            },
        })
    }
}

fn hooks(fields: &Fields, class: Class) -> Result<Hooks, Fault> {
    class.hooks().iter().try_fold(Hooks::default(), |hooks, &hook| match fields.get(hook.name()) {
        Lua::Nil => Ok(hooks),
        Lua::Function(_) => Ok(hooks.with(hook)),
        _ => Err(fields.wrong(hook.name(), "a function")),
    })
}

fn tags(fields: &Fields, key: &str) -> Result<Vec<Name>, Fault> {
    fields.names(key, MAX_TAGS)?.iter().map(|tag| fields.name(&tag.to_lowercase())).collect()
}

fn glyph(fields: &Fields) -> Result<Option<char>, Fault> {
    let Some(text) = fields.text("glyph")? else { return Ok(None) };
    match text.parse::<char>() {
        Ok(glyph) if glyph != WISP_GLYPH && !glyph.is_whitespace() && !glyph.is_control() => {
            Ok(Some(glyph))
        }
        _ => Err(fields.wrong("glyph", "one character other than `@` or a space")),
    }
}

fn memory(
    fields: &Fields,
    class: Class,
    settings: &[Setting],
) -> Result<Vec<(Scope, Memory)>, Fault> {
    let mut memories = Vec::new();
    for (name, entry) in fields.tables("memory")? {
        entry.only(&name, &["max", "capacity", "of"])?;
        let scope = entry
            .choice("of", &["wisp", "level"])?
            .map_or(Scope::Own, |it| [Scope::Wisp, Scope::Level][it]);
        if scope == Scope::Own && class == Class::Tile {
            let message =
                "a tile has no memory of its own: use a mark, or `of = \"wisp\"` or `\"level\"`";
            return Err(entry.error(&name, message));
        }
        let bound = |key: &str, most: u16| {
            let Lua::String(text) = entry.get(key) else {
                return Ok(entry.number(key, 1..=most.into())?.map(|it| Bound::Fixed(it as u16)));
            };
            let fits = |setting: &Setting| {
                text == *setting.id
                    && matches!(setting.domain, Domain::Number { min: 0.., max } if max <= most.into())
            };
            let index = settings.iter().position(fits).filter(|_| scope == Scope::Own);
            let wanted =
                format!("a number, or for a rule's own memory a setting within 0 to {most}");
            index
                .map(|index| Some(Bound::Setting(index)))
                .ok_or_else(|| entry.wrong_bare(key, &wanted))
        };
        let max = bound("max", MAX_VALUE)?.unwrap_or(Bound::Fixed(1));
        memories.push((scope, Memory { name, max, length: bound("capacity", MAX_LIST_LENGTH)? }));
    }
    if memories.len() > MAX_MEMORIES {
        return Err(
            fields.error("memory", format!("a rule declares at most {MAX_MEMORIES} memories"))
        );
    }
    Ok(memories)
}

fn marks(fields: &Fields) -> Result<Vec<Mark>, Fault> {
    let mark = |(name, entry): (Name, Fields)| {
        entry.only(&name, &["sprite", "tags", "fades"])?;
        Ok(Mark {
            id: entry.name(&name.to_lowercase())?,
            sprite: entry
                .text("sprite")?
                .map_or_else(|| format!("marks/{name}.svg"), |path| asset_path(&path)),
            tags: tags(&entry, "tags")?,
            fades: entry.flag("fades")?,
        })
    };
    fields.tables("marks")?.into_iter().map(mark).collect()
}
