//! Reads a design against the rules: which runes take part, and in what order they think.

use foldhash::HashMap;

use super::*;
use crate::model::{Design, Domain, Flaw, FlawKind, Name, Rune, RuneId, Value};

pub(super) struct Stone<'a> {
    pub id: &'a RuneId,
    pub instance: Instance,
    /// The index of the wisp that it senses for or acts on.
    pub wisp: Option<usize>,
    pub delayed: bool,
    pub sources: Vec<Source>,
}

/// The far end of a thread that comes in.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub stone: usize,
    pub output: usize,
    pub input: usize,
}

pub(super) struct Wiring<'a> {
    /// The design's runes in order, with nothing in place of those that take no part.
    pub stones: Vec<Option<Stone<'a>>>,
    pub flaws: Vec<Flaw>,
    /// Each stone's `show` and `take`, after all that they depend on. The order is depth first, so
    /// that few signals are in the air at once and forked states soon merge.
    pub order: Vec<(usize, Hook)>,
}

impl<'a> Wiring<'a> {
    pub fn new(board: &Board, design: &'a Design) -> Self {
        let catalogue = &board.book.catalogue;
        let kinds: HashMap<&Name, usize> =
            catalogue.runes.iter().map(|rune| &rune.kind.id).zip(0..).collect();
        let mut stones: Vec<_> =
            design.runes.iter().map(|(id, rune)| stone(board, &kinds, id, rune)).collect();
        let index: HashMap<&RuneId, usize> = design.runes.keys().zip(0..).collect();
        for thread in &design.threads {
            let (from, to) = (index[&thread.from], index[&thread.to]);
            let mut port = |stone: usize, name: &Name, side: &str| {
                let kind = &catalogue.runes[stones[stone].as_ref().ok()?.instance.rule.1];
                let ports = if side == "input" { &kind.inputs } else { &kind.outputs };
                let found = ports.iter().position(|port| port == name);
                if found.is_none() {
                    stones[stone] = Err(format!("`{}` has no {side} `{name}`", kind.kind.id));
                }
                found
            };
            let ports = (port(from, &thread.output, "output"), port(to, &thread.input, "input"));
            if let ((Some(output), Some(input)), Ok(stone)) = (ports, &mut stones[to]) {
                stone.sources.push(Source { stone: from, output, input });
            }
        }
        let mut flaws = Vec::new();
        let stones = (stones.into_iter().zip(&design.runes))
            .map(|(stone, (id, rune))| {
                let kind = if rune.muted { FlawKind::Muted } else { FlawKind::Dormant };
                stone.map_err(|reason| flaws.push(Flaw { rune: id.clone(), kind, reason })).ok()
            })
            .collect();
        let mut wiring = Self { stones, flaws, order: Vec::new() };
        wiring.sort(&board.book);
        wiring
    }

    fn sort(&mut self, book: &Rulebook) {
        // Node `2i` is the `show` of stone `i`, and node `2i + 1` its `take`.
        let stones = &self.stones;
        let needs = |node: u32| {
            let takes = node % 2 == 1;
            let stone = stones[node as usize / 2].as_ref().filter(|stone| takes || !stone.delayed);
            let sources = stone.into_iter().flat_map(|stone| &stone.sources);
            sources.map(|source| 2 * source.stone as u32).chain(takes.then(|| node - 1))
        };
        let takes = || (0..stones.len() as u32).map(|index| 2 * index + 1);
        let is_sink = |&node: &u32| {
            stones[node as usize / 2].as_ref().is_some_and(|stone| {
                let hooks = book.traits(stone.instance.rule).hooks;
                hooks.has(Hook::Take) || hooks.has(Hook::Act)
            })
        };
        let mut looped = Vec::new();
        strong_components(
            2 * stones.len(),
            takes().filter(is_sink).chain(takes()),
            needs,
            |nodes| match *nodes {
                [node] if !needs(node).any(|needed| needed == node) => {
                    let hook = if node % 2 == 1 { Hook::Take } else { Hook::Show };
                    self.order.push((node as usize / 2, hook));
                }
                _ => looped.extend(nodes.iter().map(|node| *node as usize / 2)),
            },
        );
        for stone in looped.into_iter().filter_map(|index| self.stones[index].take()) {
            let reason = "it is in a loop of threads with no memory rune".into();
            self.flaws.push(Flaw { rune: stone.id.clone(), kind: FlawKind::Loop, reason });
        }
    }
}

fn stone<'a>(
    board: &Board,
    kinds: &HashMap<&Name, usize>,
    id: &'a RuneId,
    rune: &Rune,
) -> Result<Stone<'a>, String> {
    if rune.muted {
        return Err("it is muted".into());
    }
    let index =
        *kinds.get(&rune.kind).ok_or_else(|| format!("there is no rune `{}`", rune.kind))?;
    let instance = board.book.instance(RuleId(Class::Rune, index), &rune.settings)?;
    let kind = &board.book.catalogue.runes[index];
    let setting = kind.kind.settings.iter().position(|setting| setting.domain == Domain::Wisp);
    let wisp = match setting.map(|setting| &instance.settings[setting]) {
        Some(&Value::Number(number)) => {
            let index = board.wisps.iter().position(|&wisp| i32::from(wisp) == number);
            Some(index.ok_or_else(|| format!("there is no wisp {number} on this level"))?)
        }
        _ => None,
    };
    Ok(Stone { id, instance, wisp, delayed: kind.delayed, sources: Vec::new() })
}
