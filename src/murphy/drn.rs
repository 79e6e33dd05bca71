//! Writes a chain in the DRN format of the Storm model checker.
//!
//! State 0 deals the run and takes no step. The last two states are `won` and `lost`. A state that
//! was not explored loops, and has the label `unknown`.

use std::io::{self, BufWriter, Write};

use super::chain::{Chain, START, Target};

pub fn write(chain: &Chain, to: impl Write) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    let (won, lost, count) = (chain.states, chain.states + 1, chain.states + 2);
    writeln!(
        to,
        "@type: DTMC\n@parameters\n\n@reward_models\nsteps\n@nr_states\n{count}\n@nr_choices\n{count}\n@model"
    )?;
    for state in 0..count {
        let (steps, label) = match state {
            _ if state == START as usize && chain.explored() == 0 => (0, " init unknown"),
            _ if state == START as usize => (0, " init"),
            _ if state == won => (0, " won"),
            _ if state == lost => (0, " lost"),
            _ if state >= chain.explored() => (0, " unknown"),
            _ => (1, ""),
        };
        writeln!(to, "state {state} [{steps}]{label}\n\taction 0 [0]")?;
        let mut row = Vec::<(usize, f64)>::new();
        for edge in chain.row(state) {
            let next = edge.to.state().unwrap_or(if edge.to == Target::WON { won } else { lost });
            match row.last_mut().filter(|(last, _)| *last == next) {
                Some((_, weight)) => *weight += chain.weight(edge).value(),
                None => row.push((next, chain.weight(edge).value())),
            }
        }
        row.extend(row.is_empty().then_some((state, 1.0)));
        row.sort_by_key(|(next, _)| *next);
        row.iter().try_for_each(|(next, weight)| writeln!(to, "\t\t{next} : {weight:?}"))?;
    }
    to.flush()
}
