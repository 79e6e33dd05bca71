//! The methods of registers and lists.

use super::{Arguments, Call, Method, Reply};
use crate::{
    rules::failure::Mistake,
    sim::{Change, Effect, MAX_LIST_LENGTH, Question},
};

const FAR: i32 = 1_000_000;

pub const REGISTER: &[Method] = &[
    ("get", read),
    ("is", |call, arguments| {
        let value = comparand(arguments)?;
        between(call, arguments, value, value)
    }),
    ("at_least", |call, arguments| between(call, arguments, comparand(arguments)?, FAR)),
    ("set", |call, arguments| write(call, arguments, Change::Set(value(arguments)?))),
    ("add", |call, arguments| write(call, arguments, Change::Add(amount(arguments)?))),
    ("cycle", |call, arguments| write(call, arguments, Change::Cycle(amount(arguments)?))),
];

pub const LIST: &[Method] = &[
    ("length", read),
    ("is_empty", |call, arguments| between(call, arguments, 0, 0)),
    ("is_full", |call, arguments| {
        between(call, arguments, arguments.address()?.shape.length.unwrap_or(0).into(), FAR)
    }),
    ("first", |call, arguments| item(call, arguments, 0)),
    ("last", |call, arguments| item(call, arguments, -1)),
    ("item", |call, arguments| {
        item(call, arguments, arguments.number(1, 1..=MAX_LIST_LENGTH.into())? - 1)
    }),
    ("push", |call, arguments| write(call, arguments, Change::Push(value(arguments)?))),
    ("pop", |call, arguments| write(call, arguments, Change::Pop)),
    ("shift", |call, arguments| write(call, arguments, Change::Shift)),
    ("clear", |call, arguments| write(call, arguments, Change::Clear)),
];

/// True and false stand for 1 and 0.
fn number_or_flag(arguments: &Arguments, least: i32, most: i32) -> Result<i32, Mistake> {
    let flag = arguments.get(1).as_boolean().map(|flag| i32::from(flag).min(most));
    flag.map_or_else(|| arguments.number(1, least..=most), Ok)
}

fn value(arguments: &Arguments) -> Result<u16, Mistake> {
    Ok(number_or_flag(arguments, 0, arguments.address()?.shape.max.into())? as u16)
}

fn comparand(arguments: &Arguments) -> Result<i32, Mistake> {
    number_or_flag(arguments, -FAR, FAR)
}

fn amount(arguments: &Arguments) -> Result<i32, Mistake> {
    Ok(arguments.optional(1, || arguments.number(1, -FAR..=FAR))?.unwrap_or(1))
}

fn read(call: &mut Call, arguments: &Arguments) -> Result<Reply, Mistake> {
    Ok(call.ask(Question::Read { address: arguments.address()? })?.into())
}

fn between(
    call: &mut Call,
    arguments: &Arguments,
    least: i32,
    most: i32,
) -> Result<Reply, Mistake> {
    let address = arguments.address()?;
    let largest = Question::Read { address }.largest_answer();
    let (least, most) = (least.max(0), most.min(largest.into()));
    Ok((least <= most
        && call.yes(Question::Between { address, least: least as u16, most: most as u16 })?)
    .into())
}

fn item(call: &mut Call, arguments: &Arguments, index: i32) -> Result<Reply, Mistake> {
    let answer = call.ask(Question::Item { address: arguments.address()?, index: index as i16 })?;
    Ok(answer.checked_sub(1).into())
}

fn write(call: &mut Call, arguments: &Arguments, change: Change) -> Result<Reply, Mistake> {
    call.effect(Effect::Write { address: arguments.address()?, change })
}
