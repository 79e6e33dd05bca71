//! Which ports clients have been shown as lit, under numbers that outlast a change of design.
//!
//! A rune is shown by its outputs, or if it has none, by its inputs.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;

use crate::{
    model::{Name, RuneId},
    protocol::{Port, PortId, Step},
    sim::Program,
};

/// It changes only with the program, so that the timeline's copies share it.
#[derive(Default)]
struct Numbering {
    /// By number. Ports that are gone keep their numbers, until they are most of them.
    known: Vec<Port>,
    /// The ports of the program's runes, in order.
    ports: Vec<PortId>,
    /// Each rune's first among `ports`.
    firsts: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Signals {
    numbering: Arc<Numbering>,
    /// By number.
    lit: Vec<bool>,
    /// For each rune, a bit for each of its ports that is lit.
    shown: Vec<u16>,
}

impl Signals {
    pub fn whole(&self) -> (Vec<Port>, Vec<PortId>) {
        (self.numbering.known.clone(), self.lit_ports().map(|port| port.0).collect())
    }

    fn lit_ports(&self) -> impl Iterator<Item = &Port> {
        self.numbering.known.iter().zip(&self.lit).filter(|(_, lit)| **lit).map(|(port, _)| port)
    }

    pub fn lit(&self) -> BTreeSet<(RuneId, Name)> {
        self.lit_ports().map(|Port(_, rune, port)| (rune.clone(), port.clone())).collect()
    }

    pub fn shown(&self, rune: usize) -> u16 {
        self.shown[rune]
    }

    /// The rune of each port that the latest step has lit.
    pub fn kindled<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a RuneId> {
        let numbers = step.flips.iter().map(|id| id.0 as usize);
        numbers.filter(|&id| self.lit[id]).map(|id| &self.numbering.known[id].1)
    }

    pub fn bytes(&self) -> usize {
        self.lit.len() + size_of_val(&self.shown[..])
    }

    /// Lights just these ports, before any client has been shown the run.
    pub fn light(&mut self, wanted: &BTreeSet<(RuneId, Name)>) {
        let Numbering { known, ports, firsts } = &*self.numbering.clone();
        for (rune, &first) in firsts.iter().enumerate() {
            let end = firsts.get(rune + 1).copied().unwrap_or(ports.len());
            let own = ports[first..end].iter().map(|id| &known[id.0 as usize]).enumerate();
            let lit = own.filter(|(_, port)| wanted.contains(&(port.1.clone(), port.2.clone())));
            self.show(rune, lit.fold(0, |bits, (bit, _)| bits | 1 << bit), &mut Step::default());
        }
    }

    #[inline]
    pub fn show(&mut self, rune: usize, lit: u16, step: &mut Step) {
        for bit in crate::sim::bits((lit ^ std::mem::replace(&mut self.shown[rune], lit)).into()) {
            let id = self.numbering.ports[self.numbering.firsts[rune] + bit];
            self.lit[id.0 as usize] ^= true;
            step.flips.push(id);
        }
    }

    /// Gives whether all ports were numbered afresh, so that clients must start over.
    pub fn rebind(&mut self, program: &Program, step: &mut Step) -> bool {
        let Self { numbering: old, lit: was_lit, .. } = std::mem::take(self);
        let afresh = old.known.len() > 2 * old.ports.len() + 1_000;
        let numbers: HashMap<_, _> = old.known.iter().map(|it| ((&it.1, &it.2), it.0)).collect();
        let known = if afresh { Vec::new() } else { old.known.clone() };
        let mut new = Numbering { known, ..Numbering::default() };
        self.lit.resize(new.known.len(), false);
        for rune in &program.runes {
            let kind = &program.board.book.catalogue.runes[program.instances[rune.instance].rule.1];
            let names = if kind.outputs.is_empty() { &kind.inputs } else { &kind.outputs };
            let mut shown = 0;
            new.firsts.push(new.ports.len());
            for (bit, name) in names.iter().enumerate() {
                let old = numbers.get(&(&rune.id, name)).copied();
                let lit = old.is_some_and(|old| was_lit[old.0 as usize]);
                let id = old.filter(|_| !afresh).unwrap_or_else(|| {
                    let port = Port(PortId(new.known.len() as u32), rune.id.clone(), name.clone());
                    self.lit.push(false);
                    step.ports.push(port.clone());
                    new.known.push_mut(port).0
                });
                self.lit[id.0 as usize] = lit;
                shown |= u16::from(lit) << bit;
                new.ports.push(id);
            }
            self.shown.push(shown);
        }
        self.numbering = Arc::new(new);
        let gone_dark = was_lit.iter().zip(&self.lit).zip(0..).filter(|((was, is), _)| was != is);
        step.flips.extend(gone_dark.map(|(_, id)| PortId(id)));
        afresh
    }
}
