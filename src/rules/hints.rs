//! Says in the game's words what Luau's own errors leave unsaid.

use mlua::{Table, Value};

use super::{
    Source, Sources,
    failure::{Mistake, location},
    lint::{last_word, split_word},
};
use crate::format::Unknown;

/// What Luau calls every object of the API.
const HANDLE: &str = "Handle";

/// For an object of the API that was taken for a number, a string or a table.
pub fn misused_handle(message: &str) -> Option<Mistake> {
    let is_luaus = message.contains(": attempt to ") || message.contains(" expected, got ");
    (is_luaus && message.contains(HANDLE)).then(|| {
        let message = message.replace(&format!("a {HANDLE} value"), HANDLE);
        Mistake::new(message.replace(HANDLE, "a memory, cell or actor")).with_help(
            "read a register with `:get()`, or ask `:is(0)` or `:at_least(1)`, and change it with \
             `:set(1)` or `:add(1)`; a list has `:length()` and `:item(1)`, and a cell `:distance_to(other)`",
        )
    })
}

/// Names the function that a library lacks, where Luau says only that nil was called. `library`
/// gives the table that a name stands for in a file.
pub fn missing_function(
    error: &mlua::Error,
    sources: &Sources,
    library: impl Fn(&Source, &str) -> Option<Table>,
) -> Option<mlua::Error> {
    let mlua::Error::RuntimeError(text) = error else { return None };
    let (source, line, said) = location(sources, text)?;
    let traceback = said.strip_prefix("attempt to call a nil value")?.into();
    let (_, code) = source.code().nth(line.checked_sub(1)?)?;
    code.match_indices('.').find_map(|(at, _)| {
        let (owner, (name, after)) = (last_word(&code[..at]), split_word(&code[at + 1..]));
        let is_called = after.trim_start().starts_with(['(', '{', '"', '\'']);
        let table = library(source, owner).filter(|_| is_called)?;
        let keys = table.pairs::<String, Value>().flatten().map(|(key, _)| key);
        let mut keys: Vec<_> = keys.collect();
        keys.sort();
        (!keys.iter().any(|key| key == name)).then(|| {
            let Unknown { help, .. } = Unknown::new("function", name, keys.iter().map(|it| &**it));
            let message = format!("{}:{line}: `{owner}` has no function `{name}`", source.path);
            let cause = mlua::Error::from(Mistake { message, help }).into();
            mlua::Error::CallbackError { traceback: String::clone(&traceback), cause }
        })
    })
}
