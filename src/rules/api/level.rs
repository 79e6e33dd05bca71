//! The methods of the level as a whole.

use super::{Handle, Method, actor::end};
use crate::{
    model::{Cell, MAX_MAP_SIDE, MAX_WISPS, Outcome},
    sim::{Effect, Question},
};

pub const LEVEL: &[Method] = &[
    ("cell", |_, arguments| {
        let along =
            |index| arguments.number(index, 0..=i32::from(MAX_MAP_SIDE) - 1).map(|it| it as u16);
        Ok(Handle::at(Cell(along(1)?, along(2)?)).into())
    }),
    ("cells", |call, arguments| Ok(Handle::Cells(arguments.narrow_filter(1, call)?).into())),
    ("wisp", |call, arguments| {
        let number = arguments.number(1, 1..=MAX_WISPS.into())? as u8;
        Ok(call.find(Question::Wisp { number })?.map(Handle::Actor).into())
    }),
    ("has", |call, arguments| {
        let filter = arguments.narrow_filter(1, call)?;
        Ok(call.yes(Question::Any { filter })?.into())
    }),
    ("count", |call, arguments| {
        let filter = arguments.narrow_filter(1, call)?;
        Ok(call.ask(Question::Count { filter })?.into())
    }),
    ("count_actors", |call, arguments| {
        let filter = arguments.optional(1, || arguments.filter(1, call))?.unwrap_or_default();
        Ok(call.ask(Question::CountActors { filter })?.into())
    }),
    ("is_sandbox", |call, _| Ok(call.yes(Question::Sandbox)?.into())),
    ("win", |call, arguments| end(call, arguments, None, Outcome::Won)),
    ("lose", |call, arguments| end(call, arguments, None, Outcome::Lost)),
    ("sound", |call, arguments| {
        let sound = call.text(arguments.asset(1)?);
        call.effect(Effect::Sound { at: None, sound })
    }),
];
