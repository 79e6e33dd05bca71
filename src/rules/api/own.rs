//! The methods of every hook's `self`, and of a rune's.

use super::Method;
use crate::sim::Question;

const MAX_ODDS: i32 = 1_000_000;
const MAX_SIDES: i32 = 1_000;

pub const RULE: &[Method] = &[
    ("chance", |call, arguments| {
        let of = arguments.number(2, 1..=MAX_ODDS)? as u32;
        let wins = arguments.number(1, 0..=of as i32)? as u32;
        Ok((wins == of || wins > 0 && call.yes(Question::Chance { wins, of })?).into())
    }),
    ("roll", |call, arguments| {
        let sides = arguments.number(1, 1..=MAX_SIDES)? as u16;
        Ok((1 + if sides > 1 { call.ask(Question::Roll { sides })? } else { 0 }).into())
    }),
];

pub const RUNE: &[Method] = &[("lit", |call, arguments| {
    let input = arguments.name(1, "input", call.rune().inputs.iter())? as u8;
    Ok(call.yes(Question::Lit { input })?.into())
})];
