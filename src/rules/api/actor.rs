//! The methods of wisps and creatures.

use super::{Arguments, Call, Handle, Method, Reply, arguments::LOOKS};
use crate::{
    model::{Facing, Outcome},
    rules::failure::Mistake,
    sim::{Effect, Question, Slot, Way},
};

pub const ACTOR: &[Method] = &[
    ("cell", |_, arguments| Ok(Handle::Cell(arguments.place_along(None)?).into())),
    ("open", |call, arguments| {
        let place =
            arguments.place(1).or_else(|_| arguments.place_along(Some(Way::Relative(0))))?;
        Ok(call.yes(Question::Open { who: arguments.actor(0)?, place })?.into())
    }),
    ("has", |call, arguments| {
        let filter = arguments.filter(1, call)?;
        Ok(call.yes(Question::Tagged { who: arguments.actor(0)?, filter })?.into())
    }),
    ("number", |call, arguments| {
        Ok(call.ask(Question::Number { who: arguments.actor(0)? })?.into())
    }),
    ("facing", |call, arguments| {
        let seen_by = arguments.optional(1, || arguments.actor(1))?;
        let sixths = usize::from(call.ask(Question::Facing { who: arguments.actor(0)?, seen_by })?);
        Ok(if seen_by.is_some() { LOOKS[sixths] } else { Facing::NAMES[sixths] }.into())
    }),
    ("wants", |call, arguments| {
        let wish = arguments.name(1, "wish", call.book.wishes.iter())? as u8;
        Ok(call.yes(Question::Wants { who: arguments.actor(0)?, wish })?.into())
    }),
    ("wish", |call, arguments| {
        let wish = arguments.name(1, "wish", call.book.wishes.iter())? as u8;
        let on = arguments.get(2).as_boolean().unwrap_or(true);
        call.effect(Effect::Wish { who: arguments.actor(0)?, wish, on })
    }),
    ("turn", |call, arguments| {
        if arguments.get(1).is_nil() {
            return Err(arguments.wrong(1, "a way, such as \"left\""));
        }
        call.effect(Effect::Turn { who: arguments.actor(0)?, way: arguments.way(1)? })
    }),
    ("move", |call, arguments| {
        let who = arguments.actor(0)?;
        match arguments.way_or_here(1)? {
            Some(way) => call.effect(Effect::Move { who, way }),
            None => Ok(().into()),
        }
    }),
    ("move_to", |call, arguments| {
        call.effect(Effect::Put { who: arguments.actor(0)?, at: arguments.place(1)?, enters: true })
    }),
    ("put", |call, arguments| {
        call.effect(Effect::Put {
            who: arguments.actor(0)?,
            at: arguments.place(1)?,
            enters: false,
        })
    }),
    ("remove", |call, arguments| call.effect(Effect::Remove { who: arguments.actor(0)? })),
    ("restart", |call, arguments| call.effect(Effect::Restart { who: arguments.actor(0)? })),
    ("win", |call, arguments| end(call, arguments, Some(arguments.actor(0)?), Outcome::Won)),
    ("lose", |call, arguments| end(call, arguments, Some(arguments.actor(0)?), Outcome::Lost)),
];

pub fn end(
    call: &mut Call,
    arguments: &Arguments,
    who: Option<Slot>,
    outcome: Outcome,
) -> Result<Reply, Mistake> {
    let usual = if outcome == Outcome::Won { "The wisp made it." } else { "The wisp was lost." };
    let reason = call.text(arguments.sentence(1, usual)?);
    call.effect(Effect::End { who, outcome, reason })
}
