//! The methods of every hook's `self`, and of a rune's.

use super::{Arguments, Method};
use crate::{
    rules::{failure::Mistake, settings::MAX_ODDS},
    sim::Question,
};

const MAX_SIDES: i32 = 1_000;

pub const RULE: &[Method] = &[
    ("chance", |call, arguments| {
        let explain = |mistake| explain_odds(mistake, arguments);
        let of = arguments.number(2, 1..=MAX_ODDS).map_err(explain)? as u32;
        let wins = arguments.number(1, 0..=of as i32).map_err(explain)? as u32;
        Ok((wins == of || wins > 0 && call.yes(Question::Chance { wins, of })?).into())
    }),
    ("roll", |call, arguments| {
        let sides = arguments.number(1, 1..=MAX_SIDES)? as u16;
        Ok((1 + if sides > 1 { call.ask(Question::Roll { sides })? } else { 0 }).into())
    }),
];

fn explain_odds(mistake: Mistake, arguments: &Arguments) -> Mistake {
    let share = arguments.get(1).as_number().filter(|share| 0.0 < *share && *share < 1.0);
    let odds = share.and_then(|share| {
        let mut wins = (2..=MAX_SIDES).map(|of| (share * f64::from(of), of));
        wins.find(|(wins, _)| (wins - wins.round()).abs() < 1e-9).map(|it| (it.0.round(), it.1))
    });
    let (wins, of) = odds.unwrap_or((3.0, 4));
    let help = format!("write `self:chance({wins}, {of})` for {wins} times in {of}");
    match arguments.get(2).is_nil() {
        true => Mistake::new("`chance` needs two whole numbers").with_help(help),
        false if mistake.help.is_empty() => mistake.with_help(help),
        false => mistake,
    }
}

pub const RUNE: &[Method] = &[("lit", |call, arguments| {
    let input = arguments.name(1, "input", call.rune().inputs.iter())? as u8;
    Ok(call.yes(Question::Lit { input })?.into())
})];
