//! The settings that a rule declares.

use mlua::Value as Lua;

use super::fields::{Fields, whole};
use crate::{
    model::{Domain, MAX_SETTINGS, Name, Setting, Value, WISP},
    sim::Fault,
};

/// Keys with a meaning of their own in levels and designs, so no setting or input may have them.
const RESERVED: [&str; 5] = ["kind", "at", "facing", "label", "muted"];
/// The largest `of` in a chance of so many in `of`.
pub const MAX_ODDS: i32 = 1_000_000;

pub fn settings(fields: &Fields, inputs: &[Name]) -> Result<Vec<Setting>, Fault> {
    let mut settings = Vec::new();
    for entry in fields.list("settings")? {
        settings.push(setting(&Fields::new(fields.source, entry, "settings", "each setting")?)?);
    }
    if fields.flag("wisp")? {
        let help = "Which wisp it belongs to.".into();
        settings.push(Setting {
            id: fields.name(WISP)?,
            help,
            domain: Domain::Wisp,
            default: Value::Number(1),
        });
    }
    if settings.len() > MAX_SETTINGS {
        return Err(fields.error("settings", format!("a rule has at most {MAX_SETTINGS} settings")));
    }
    let keys: Vec<&Name> =
        inputs.iter().chain(settings.iter().map(|setting| &setting.id)).collect();
    for (index, key) in keys.iter().enumerate() {
        let earlier = keys[..index].iter().map(|key| &***key);
        if earlier.chain(RESERVED).any(|taken| taken.eq_ignore_ascii_case(key)) {
            let error = fields.source.error_at_string(key, format!("the name `{key}` is taken"));
            let help =
                format!("each input and setting needs its own, other than {}", RESERVED.join(", "));
            return Err(error.with_help(help).into());
        }
    }
    Ok(settings)
}

fn setting(fields: &Fields) -> Result<Setting, Fault> {
    fields.only("settings", &["id", "help", "type", "default", "min", "max", "options"])?;
    let id =
        fields.text("id")?.ok_or_else(|| fields.error("settings", "each setting needs an `id`"))?;
    let wrong = |problem: &str| {
        Fault::from(fields.source.error_at_string(&id, format!("the setting `{id}` {problem}")))
    };
    let types = ["flag", "number", "choice", "tag", "odds", "cell"];
    let stated = fields.choice("type", &types)?.map(|index| types[index]);
    let (options, default) = (fields.names("options", usize::MAX)?, fields.get("default"));
    let whole_range = -1_000_000_000..=1_000_000_000;
    let (min, max) =
        (fields.number("min", whole_range.clone())?, fields.number("max", whole_range)?);
    let (domain, usual) = match (stated, max) {
        (None | Some("choice"), _) if !options.is_empty() => {
            let first = Value::Name(options[0].clone());
            (Domain::Choice { options }, Some(first))
        }
        (None | Some("number"), Some(max)) => {
            let min = min.unwrap_or(0);
            (Domain::Number { min, max }, Some(Value::Number(min)))
        }
        (None, _) if default.is_boolean() => (Domain::Flag, None),
        (Some("flag"), _) => (Domain::Flag, Some(Value::Flag(false))),
        (Some("tag"), _) => (Domain::Tag, None),
        (Some("odds"), max) => {
            (Domain::Odds { max: max.unwrap_or(1_000).clamp(2, MAX_ODDS) }, Some(Value::Pair(1, 2)))
        }
        (Some("cell"), _) => (Domain::Cell, Some(Value::Flag(false))),
        _ => return Err(wrong("needs `options`, a `max`, or a `type` of flag, tag, odds or cell")),
    };
    let number = |value: &Lua| whole(value).and_then(|number| i32::try_from(number).ok());
    let default = match default {
        Lua::Nil => usual,
        Lua::Boolean(flag) => Some(Value::Flag(flag)),
        Lua::String(text) => text.to_string_lossy().parse().ok().map(Value::Name),
        Lua::Table(_) => match &fields.list("default")?[..] {
            [first, second] => number(first).zip(number(second)).map(|(a, b)| Value::Pair(a, b)),
            _ => None,
        },
        other => number(&other).map(Value::Number),
    };
    // Whether a tag exists is only known once all the rules are read.
    let fits = |value: &Value| {
        matches!((&domain, value), (Domain::Tag, Value::Name(_))) || domain.admits(value, &[])
    };
    let wanted = if domain == Domain::Tag { "a tag".into() } else { domain.describe(&[]) };
    let default = default
        .filter(fits)
        .ok_or_else(|| wrong(&format!("needs a `default` that is {wanted}")))?;
    Ok(Setting {
        id: fields.name(&id)?,
        help: fields.text("help")?.unwrap_or_default(),
        domain,
        default,
    })
}
