mod advice;
mod assets;
mod campaign;
mod cases;
mod loading;
mod made;
mod placing;
mod purity;
mod questions;
mod shortcuts;

use super::World;

/// A creature whose `act` has this body, from line 4 on.
fn creature(top: &str, body: &str) -> String {
    format!(
        "{top}\nreturn {{ sprite = \"wisp.svg\", memory = {{ age = {{ max = 5000 }} }},\nact = function(self)\n{body}\nend }}"
    )
}

const IMP: &str = "world/rules/creatures/imp.luau";

/// The first error, on one line, with its help.
#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    let Err(problems) = World::base().try_with(files) else { panic!("{files:?} was accepted") };
    let error = problems.iter().find(|problem| problem.is_error()).unwrap();
    format!("{error} / {}", error.help.as_deref().unwrap_or_default())
}
