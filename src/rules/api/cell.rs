//! The methods of one cell, and of all the cells that match a filter.

use super::{Arguments, Call, Handle, Method, Reply, arguments::LOOKS};
use crate::{
    rules::failure::Mistake,
    sim::{Effect, Filter, Place, Question, Way},
};

const MAX_RANGE: i32 = 16;

const BECOME: Method = ("become", |call, arguments| {
    call.effect(Effect::Become { cells: arguments.cells()?, tile: tile(call, arguments)? })
});
const MARK: Method = ("mark", |call, arguments| mark(call, arguments, true));
const UNMARK: Method = ("unmark", |call, arguments| mark(call, arguments, false));

pub const CELLS: &[Method] = &[BECOME, MARK, UNMARK];

pub const CELL: &[Method] = &[
    (
        "next",
        |_, arguments| Ok(Handle::Cell(arguments.place_along(Some(Way::Relative(0)))?).into()),
    ),
    ("has", |call, arguments| {
        let filter = arguments.filter(1, call)?;
        Ok(call.yes(Question::Has { place: arguments.place(0)?, filter })?.into())
    }),
    ("is", |call, arguments| {
        let tile = tile(call, arguments)?;
        Ok(call.yes(Question::Is { place: arguments.place(0)?, tile })?.into())
    }),
    ("near", |call, arguments| {
        let (filter, range) =
            (arguments.filter(1, call)?, arguments.number(2, 0..=MAX_RANGE)? as u8);
        Ok(call.yes(Question::Near { place: arguments.place(0)?, range, filter })?.into())
    }),
    ("nearest", |call, arguments| {
        let range = arguments.optional(2, || Ok(arguments.number(2, 0..=MAX_RANGE)? as u8))?;
        let filter = if range.is_some() {
            arguments.filter(1, call)
        } else {
            arguments.narrow_filter(1, call)
        }?;
        let found = call.find(Question::Nearest { place: arguments.place(0)?, range, filter })?;
        Ok(found.map(|slot| Handle::Cell(Place::of(slot))).into())
    }),
    ("actor", |call, arguments| {
        let filter =
            arguments.optional(1, || arguments.filter(1, call))?.unwrap_or(Filter::default());
        Ok(call
            .find(Question::ActorAt { place: arguments.place(0)?, filter })?
            .map(Handle::Actor)
            .into())
    }),
    ("way_to", |call, arguments| {
        let sixths =
            call.ask(Question::Bearing { from: arguments.place(0)?, to: arguments.place(1)? })?;
        Ok(LOOKS[usize::from(sixths)].into())
    }),
    ("distance_to", |call, arguments| {
        Ok(call
            .ask(Question::Distance { from: arguments.place(0)?, to: arguments.place(1)? })?
            .into())
    }),
    BECOME,
    MARK,
    UNMARK,
    ("spawn", |call, arguments| {
        let creatures = call.book.catalogue.creatures.iter().map(|creature| &creature.kind.id);
        let creature = arguments.name(1, "creature", creatures)? as u16;
        call.effect(Effect::Spawn { creature, at: arguments.place(0)?, way: arguments.way(2)? })
    }),
    ("flash", |call, arguments| {
        let sprite = call.text(arguments.asset(1)?);
        call.effect(Effect::Flash { at: arguments.place(0)?, sprite })
    }),
    ("sound", |call, arguments| {
        let sound = call.text(arguments.asset(1)?);
        call.effect(Effect::Sound { at: Some(arguments.place(0)?), sound })
    }),
];

fn tile(call: &Call, arguments: &Arguments) -> Result<u16, Mistake> {
    Ok(arguments.name(1, "tile", call.book.catalogue.tiles.iter().map(|tile| &tile.kind.id))?
        as u16)
}

fn mark(call: &mut Call, arguments: &Arguments, on: bool) -> Result<Reply, Mistake> {
    let mark =
        arguments.name(1, "mark", call.book.catalogue.marks.iter().map(|mark| &mark.id))? as u8;
    call.effect(Effect::Mark { cells: arguments.cells()?, mark, on })
}
