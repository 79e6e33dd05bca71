//! Which outputs clients have been shown as lit, under numbers that outlast a change of design.

use std::{collections::BTreeSet, ops::Range};

use foldhash::HashMap;

use crate::{
    model::{Name, RuneId},
    protocol::{Port, PortId, Step},
    sim::Program,
};

#[derive(Default)]
pub struct Signals {
    /// Outputs that are gone keep their numbers, until they are most of them.
    numbers: HashMap<(RuneId, Name), PortId>,
    lit: Vec<bool>,
    /// The outputs of the program's runes, in order.
    ports: Vec<Port>,
    /// For each rune, its range of `ports` and a bit for each that is lit.
    runes: Vec<(Range<usize>, u16)>,
}

impl Signals {
    pub fn whole(&self) -> (Vec<Port>, Vec<PortId>) {
        let mut ports: Vec<Port> = self
            .numbers
            .iter()
            .map(|((rune, output), id)| Port(*id, rune.clone(), output.clone()))
            .collect();
        ports.sort_by_key(|port| port.0);
        (
            ports,
            (0..).map(PortId).zip(&self.lit).filter(|(_, lit)| **lit).map(|(id, _)| id).collect(),
        )
    }

    pub fn lit(&self) -> BTreeSet<(RuneId, Name)> {
        let lit = self.ports.iter().filter(|port| self.lit[port.0.0 as usize]);
        lit.map(|Port(_, rune, output)| (rune.clone(), output.clone())).collect()
    }

    /// Lights just these outputs, before any client has been shown the run.
    pub fn light(&mut self, outputs: &BTreeSet<(RuneId, Name)>) {
        for rune in 0..self.runes.len() {
            let ports = self.ports[self.runes[rune].0.clone()].iter().enumerate();
            let lit = ports.filter(|(_, port)| outputs.contains(&(port.1.clone(), port.2.clone())));
            self.show(rune, lit.fold(0, |bits, (bit, _)| bits | 1 << bit), &mut Step::default());
        }
    }

    #[inline]
    pub fn show(&mut self, rune: usize, lit: u16, step: &mut Step) {
        let (ports, shown) = &mut self.runes[rune];
        for output in crate::sim::bits((lit ^ std::mem::replace(shown, lit)).into()) {
            let id = self.ports[ports.start + output].0;
            self.lit[id.0 as usize] ^= true;
            step.flips.push(id);
        }
    }

    /// Gives whether all outputs were numbered afresh, so that clients must start over.
    pub fn rebind(&mut self, program: &Program, step: &mut Step) -> bool {
        let was_lit = std::mem::take(&mut self.lit);
        let afresh = self.numbers.len() > 2 * self.ports.len() + 1_000;
        let old_numbers =
            if afresh { std::mem::take(&mut self.numbers) } else { HashMap::default() };
        self.lit.resize(self.numbers.len(), false);
        self.ports.clear();
        self.runes.clear();
        for rune in &program.runes {
            let kind = &program.board.book.catalogue.runes[program.instances[rune.instance].rule.1];
            let (first, mut shown) = (self.ports.len(), 0);
            for (bit, output) in kind.outputs.iter().enumerate() {
                let key = (rune.id.clone(), output.clone());
                let old = old_numbers.get(&key).or(self.numbers.get(&key));
                let lit = old.is_some_and(|old| was_lit[old.0 as usize]);
                let id = *self.numbers.entry(key).or_insert_with(|| {
                    self.lit.push(false);
                    let id = PortId(self.lit.len() as u32 - 1);
                    step.ports.push(Port(id, rune.id.clone(), output.clone()));
                    id
                });
                self.lit[id.0 as usize] = lit;
                shown |= u16::from(lit) << bit;
                self.ports.push(Port(id, rune.id.clone(), output.clone()));
            }
            self.runes.push((first..self.ports.len(), shown));
        }
        let gone_dark = was_lit.iter().zip(&self.lit).zip(0..).filter(|((was, is), _)| was != is);
        step.flips.extend(gone_dark.map(|(_, id)| PortId(id)));
        afresh
    }
}
