//! `==` between two objects of the API.

use super::{Call, Handle};
use crate::{rules::failure::Mistake, sim::Question};

pub fn are_equal(call: &mut Call, one: Handle, other: Handle) -> Result<bool, Mistake> {
    match (one.plain(call.class()), other.plain(call.class())) {
        (Handle::Stored(_), _) | (_, Handle::Stored(_)) => {
            Err(Mistake::new("`==` can't look into a memory")
                .with_help("compare what they hold, as in `a:is(b:get())`"))
        }
        (one, other) if one == other => Ok(true),
        (Handle::Cell(one), Handle::Cell(other)) => call.yes(Question::SameCell { one, other }),
        (Handle::Actor(one), Handle::Actor(other)) => call.yes(Question::SameActor { one, other }),
        (Handle::Actor(_), Handle::Cell(_)) | (Handle::Cell(_), Handle::Actor(_)) => {
            Err(Mistake::new("an actor is never equal to a cell")
                .with_help("to ask whether it stands there, write `actor:cell() == cell`"))
        }
        _ => Ok(false),
    }
}
