//! The sandbox: a Luau VM for each thread, with nothing in it that could differ between two calls.

#[cfg(test)]
mod surface;

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
};

use mlua::{Function, Lua, MultiValue, Table, Value, VmState, chunk::ChunkMode};

use super::{Source, Sources, api, failure::Mistake, hints};
use crate::format::{Unknown, printable};

/// Calls and turns of a loop that one hook may make. Counted, so that it never depends on the clock.
const FUEL: i64 = 200_000;
/// Bytes that one hook may allocate. Nothing is collected while it runs.
const MEMORY: usize = 4 << 20;
const MAX_PRINTS: usize = 16;
const MAX_REQUIRE_DEPTH: usize = 16;

/// Luau's own sandbox leaves in much that knows the time, an address or how to catch an error.
const KEPT: [&str; 23] = [
    "assert",
    "bit32",
    "error",
    "getmetatable",
    "ipairs",
    "math",
    "next",
    "pairs",
    "rawequal",
    "rawget",
    "rawlen",
    "rawset",
    "select",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "typeof",
    "unpack",
    "utf8",
    "vector",
];

/// Hides addresses, drops what Luau has deprecated, and makes the library functions that can run
/// long without allocating burn fuel.
const PRELUDE: &str = r#"
local tostring, format, move, type = tostring, string.format, table.move, type
local function shown(value)
    local kind = type(value)
    if kind == "table" or kind == "function" or kind == "userdata" then return kind end
    return value
end
_G.tostring = function(value) return tostring(shown(value)) end
string.format = function(pattern, ...)
    local values = table.pack(...)
    for index = 1, values.n do values[index] = shown(values[index]) end
    return format(pattern, table.unpack(values, 1, values.n))
end
table.move = function(from, first, last, ...)
    for _ = first, last do end
    return move(from, first, last, ...)
end
for _, name in { "sort", "find", "maxn" } do
    local plain = table[name]
    table[name] = function(list, ...)
        if type(list) == "table" then for _ in next, list do end end
        return plain(list, ...)
    end
end
table.foreach, table.foreachi, table.getn = nil, nil, nil
"#;

/// Whether `print` reaches the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Heard,
    Silent,
}

/// What lasts for one call.
struct Session {
    sources: Arc<Sources>,
    /// Libraries by path. One that is still loading has no value yet.
    required: BTreeMap<String, Option<Value>>,
    prints_left: usize,
}

impl Session {
    /// The table that `name` stands for in `source`, if it was required or is one of Luau's own.
    fn library(&self, lua: &Lua, source: &Source, name: &str) -> Option<Table> {
        let Some((_, wanted)) = source.requires().find(|(local, _)| *local == name) else {
            return lua.globals().get(name).ok().filter(|_| KEPT.contains(&name));
        };
        let path = &self.sources.resolve(&source.path, wanted?).ok()?.path;
        self.required.get(path)?.as_ref()?.as_table().cloned()
    }
}

#[derive(Default)]
struct Shared {
    session: RefCell<Option<Session>>,
    fuel: Cell<i64>,
    memory_at_start: Cell<usize>,
    /// The metatable of each module's own globals.
    environment: OnceCell<Table>,
}

pub struct Vm {
    pub lua: Lua,
    pub api: Rc<api::Api>,
    shared: Rc<Shared>,
    memory_when_clean: Cell<usize>,
}

thread_local!(static VM: OnceCell<Vm> = const { OnceCell::new() });

pub fn too_much_memory() -> Mistake {
    Mistake::new(format!("this rule uses more than {} MiB of memory", MEMORY >> 20))
}

/// Loads a fresh instance of `source`, and hands what it returns to `work`.
pub fn with_module<T>(
    sources: &Arc<Sources>,
    source: &Source,
    voice: Voice,
    work: impl FnOnce(&Vm, Value) -> mlua::Result<T>,
) -> mlua::Result<T> {
    VM.with(|vm| {
        let vm = match vm.get() {
            Some(vm) => vm,
            None => Vm::new().map(|new| vm.get_or_init(|| new))?,
        };
        let (lua, shared) = (&vm.lua, &vm.shared);
        let session =
            Session { sources: sources.clone(), required: BTreeMap::new(), prints_left: 0 };
        shared.session.replace(Some(session));
        shared.fuel.set(FUEL);
        shared.memory_at_start.set(lua.used_memory());
        // The interrupt enforces the limit, with a traceback. This stops a single huge allocation.
        lua.set_memory_limit(lua.used_memory() + 4 * MEMORY)?;
        let result = shared.instantiate(lua, source).and_then(|module| {
            if let (Voice::Heard, Some(session)) = (voice, &mut *shared.session.borrow_mut()) {
                session.prints_left = MAX_PRINTS;
            }
            work(vm, module)
        });
        let session = shared.session.take();
        lua.set_memory_limit(0)?;
        let library = |source: &Source, name: &str| session.as_ref()?.library(lua, source, name);
        let result =
            result.map_err(|it| hints::missing_function(&it, sources, library).unwrap_or(it));
        drop(session);
        if lua.used_memory() > vm.memory_when_clean.get() + MEMORY / 8 {
            lua.gc_collect()?;
            lua.gc_stop();
            vm.memory_when_clean.set(lua.used_memory());
        }
        result
    })
}

impl Vm {
    fn new() -> mlua::Result<Self> {
        let lua = Lua::new();
        lua.load(PRELUDE).set_name("=prelude").exec()?;
        for name in ["random", "randomseed"] {
            let refuse = lua.create_function(move |_, ()| Err::<(), _>(no_dice(name).into()))?;
            lua.globals().get::<Table>("math")?.set(name, refuse)?;
        }
        let shared = Rc::new(Shared::default());
        let globals = lua.create_table()?;
        for name in KEPT {
            globals.set(name, lua.globals().get::<Value>(name)?)?;
        }
        let it = shared.clone();
        globals.set(
            "require",
            lua.create_function(move |lua, path: String| it.require(lua, &path))?,
        )?;
        let (it, tostring) = (shared.clone(), globals.get::<Function>("tostring")?);
        let print = move |lua: &Lua, values: MultiValue| it.print(lua, &tostring, values);
        globals.set("print", lua.create_function(print)?)?;
        let unknown =
            |_: &Lua, (_, name): (Value, String)| Err::<(), _>(unknown_global(&name).into());
        globals.set_metatable(Some(
            lua.create_table_from([("__index", lua.create_function(unknown)?)])?,
        ))?;
        let environment = lua.create_table_from([("__index", globals)])?;
        shared.environment.get_or_init(|| environment);
        let api = api::Api::install(&lua)?;
        // This makes the libraries read-only, and the metatable of strings.
        lua.sandbox(true)?;
        lua.gc_stop();
        let it = shared.clone();
        lua.set_interrupt(move |lua| it.burn(lua));
        Ok(Self { memory_when_clean: lua.used_memory().into(), lua, api, shared })
    }
}

fn no_dice(name: &str) -> Mistake {
    Mistake::new(format!("rules have no `math.{name}`"))
        .with_help("use `self:chance(1, 2)` or `self:roll(6)`, which replays and proofs can follow")
}

fn unknown_global(name: &str) -> Mistake {
    let taken_away = ["os", "debug", "coroutine", "buffer", "pcall", "xpcall", "gcinfo", "_G"];
    if taken_away.contains(&name) {
        return Mistake::new(format!("rules have no `{name}`")).with_help(
            "a rule is pure: it asks questions through `self`, and keeps state in `memory`",
        );
    }
    let Unknown { help, .. } =
        Unknown::new("name", name, KEPT.into_iter().chain(["self", "print"]));
    let help = if help.starts_with("did you") { help } else { "declare it with `local`".into() };
    Mistake::new(format!("`{name}` is not defined")).with_help(help)
}

/// The file and line of the running function, or at level 1 of its caller.
fn place(lua: &Lua, level: usize) -> (String, usize) {
    let place = lua.inspect_stack(level, |frame| {
        let file = frame.source().source.unwrap_or_default();
        (file.trim_start_matches('=').to_owned(), frame.current_line().unwrap_or(0))
    });
    place.unwrap_or_default()
}

impl Shared {
    fn burn(&self, lua: &Lua) -> mlua::Result<VmState> {
        let allocated = lua.used_memory().saturating_sub(self.memory_at_start.get());
        // Library calls take time in step with their data, so much data makes all calls dearer.
        self.fuel.set(self.fuel.get() - 1 - 4 * (allocated >> 18) as i64);
        let mistake = if self.session.try_borrow().is_ok_and(|session| session.is_none()) {
            return Ok(VmState::Continue);
        } else if allocated > MEMORY {
            too_much_memory()
        } else if self.fuel.get() < 0 {
            Mistake::new("this rule runs too long, and may be in an endless loop")
                .with_help(format!("one call of a hook may make {FUEL} calls and turns of a loop"))
        } else {
            return Ok(VmState::Continue);
        };
        // The traceback of an interrupt leaves out the function that was interrupted.
        let mut places = (0..3).map(|level| place(lua, level));
        let message = match places.find(|(file, _)| file.starts_with(super::RULES)) {
            Some((file, line)) => format!("{file}:{line}: {}", mistake.message),
            None => mistake.message,
        };
        Err(Mistake { message, ..mistake }.into())
    }

    fn instantiate(&self, lua: &Lua, source: &Source) -> mlua::Result<Value> {
        let globals = lua.create_table()?;
        globals.set_metatable(self.environment.get().cloned())?;
        let chunk = lua.load(&source.bytecode[..]).set_name(format!("={}", source.path));
        chunk.set_mode(ChunkMode::Binary).set_environment(globals).call(())
    }

    fn require(&self, lua: &Lua, wanted: &str) -> mlua::Result<Value> {
        let source = {
            let Some(session) = &mut *self.session.borrow_mut() else { return Ok(Value::Nil) };
            let source = session.sources.resolve(&place(lua, 1).0, wanted).map_err(Mistake::new)?;
            let depth = session.required.values().filter(|value| value.is_none()).count();
            match session.required.get(&source.path) {
                Some(Some(value)) => return Ok(value.clone()),
                Some(None) => {
                    return Err(Mistake::new(format!("`{}` requires itself", source.path)).into());
                }
                None if depth >= MAX_REQUIRE_DEPTH => {
                    return Err(
                        Mistake::new(format!("`require` is nested over {depth} deep")).into()
                    );
                }
                None => session.required.insert(source.path.clone(), None),
            };
            source.clone()
        };
        let value = self.instantiate(lua, &source)?;
        if let Some(session) = &mut *self.session.borrow_mut() {
            session.required.insert(source.path.clone(), Some(value.clone()));
        }
        Ok(value)
    }

    fn print(&self, lua: &Lua, tostring: &Function, values: MultiValue) -> mlua::Result<()> {
        match &mut *self.session.borrow_mut() {
            Some(session) if session.prints_left > 0 => session.prints_left -= 1,
            _ => return Ok(()),
        }
        let shown = |value| Ok(tostring.call::<mlua::LuaString>(value)?.to_string_lossy());
        let words = values.into_iter().map(shown).collect::<mlua::Result<Vec<_>>>()?;
        let (file, line) = place(lua, 1);
        let said = format!("{file}:{line}: {}", words.join(" ").replace('\n', " "));
        tracing::info!("{}", printable(&said));
        Ok(())
    }
}
