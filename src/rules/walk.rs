//! Tries a rule's hooks on made-up answers before it is published, since a typo inside a hook loads
//! without complaint.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use super::{Rules, api, vm::Voice};
use crate::{
    format::{Diagnostic, Severity},
    model::{Domain, Setting, Settings, Value},
    sim::*,
};

/// Paths tried for each hook with the default settings, and with each other choice tried.
const PATHS: usize = 128;
const PATHS_PER_VARIATION: usize = 12;
const MAX_VARIATIONS: usize = 24;

#[derive(Default)]
pub struct Mentions {
    /// Paths under `assets/`.
    pub assets: BTreeSet<String>,
    /// The tiles and creatures that it makes.
    pub kinds: Vec<RuleId>,
    /// A bit for each mark that it lays.
    pub marks: u16,
}

#[derive(Default)]
pub struct Walked {
    pub mentions: Mentions,
    pub warning: Option<Diagnostic>,
}

pub fn walk(rules: &Rules, rule: RuleId) -> Result<Walked, Fault> {
    let mut walked = Walked::default();
    let declaration = rules.declaration(rule);
    walked.mentions.assets.extend(declaration.picture.clone());
    let variations = declaration.kind.settings.iter().flat_map(|setting| {
        let others = notable(setting).into_iter().filter(|value| *value != setting.default);
        others.map(|value| (Settings::from([(setting.id.clone(), value)]), PATHS_PER_VARIATION))
    });
    for (settings, paths) in
        [(Settings::new(), PATHS)].into_iter().chain(variations.take(MAX_VARIATIONS))
    {
        let instance = Arc::new(rules.book.lenient_instance(rule, &settings));
        for &hook in rule.0.hooks().iter().filter(|hook| declaration.hooks.has(**hook)) {
            walked.try_hook(rules, &instance, hook, paths)?;
        }
    }
    Ok(walked)
}

fn notable(setting: &Setting) -> Vec<Value> {
    match &setting.domain {
        Domain::Flag => vec![Value::Flag(false), Value::Flag(true)],
        Domain::Number { min, max } => vec![Value::Number(*min), Value::Number(*max)],
        Domain::Choice { options } => options.iter().cloned().map(Value::Name).collect(),
        Domain::Cell => vec![Value::Pair(1, 1)],
        Domain::Tag | Domain::Odds { .. } | Domain::Wisp => Vec::new(),
    }
}

impl Walked {
    /// Breadth first, so that the paths nearest to "no, no, no" are all seen.
    fn try_hook(
        &mut self,
        rules: &Rules,
        instance: &Arc<Instance>,
        hook: Hook,
        paths: usize,
    ) -> Result<(), Fault> {
        let mut waiting = VecDeque::from([Vec::<(Question, Answer)>::new()]);
        let (mut ends, mut endless) = (false, None);
        for _ in 0..paths {
            let Some(mut path) = waiting.pop_front() else { break };
            let (given, mut asked) = (path.len(), 0);
            let result = api::call(rules, instance, hook, Voice::Silent, &mut |question| {
                if asked == path.len() {
                    path.push((question, 0));
                }
                asked += 1;
                Some(path[asked - 1]).filter(|(expected, _)| *expected == question).map(|it| it.1)
            });
            match result {
                Ok(leaf) => {
                    ends = true;
                    self.mentions.note(&leaf);
                }
                // Made-up answers can describe a map with no walls, or a list that is full and empty.
                Err(fault) if path.len() >= MAX_QUESTIONS => endless = Some(fault),
                Err(fault) if path.iter().any(found_nothing) && fault.message.contains("nil") => {
                    let message = format!("{}, if a search finds nothing", fault.message);
                    self.warning =
                        Some(Diagnostic { severity: Severity::Warning, message, ..*fault });
                }
                Err(fault) => return Err(fault),
            }
            for (index, (question, _)) in path.iter().enumerate().skip(given) {
                let largest = question.largest_answer();
                for answer in (1..=largest.min(6)).chain((largest > 6).then_some(largest)) {
                    if waiting.len() < paths {
                        waiting.push_back([&path[..index], &[(*question, answer)]].concat());
                    }
                }
            }
        }
        endless.filter(|_| !ends).map_or(Ok(()), Err)
    }
}

fn found_nothing(step: &(Question, Answer)) -> bool {
    use Question::*;
    matches!(step, (Nearest { .. } | ActorAt { .. } | Wisp { .. } | Item { .. }, 0))
}

impl Mentions {
    fn note(&mut self, leaf: &Leaf) {
        for effect in &leaf.effects {
            let mut makes =
                |kind| self.kinds.extend(Some(kind).filter(|it| !self.kinds.contains(it)));
            match *effect {
                Effect::Become { tile, .. } => makes(RuleId(Class::Tile, tile.into())),
                Effect::Spawn { creature, .. } => makes(RuleId(Class::Creature, creature.into())),
                Effect::Mark { mark, on: true, .. } => self.marks |= 1 << mark,
                Effect::Flash { sprite: path, .. } | Effect::Sound { sound: path, .. } => {
                    self.assets.insert(leaf.texts[usize::from(path.0)].clone());
                }
                _ => {}
            }
        }
    }
}
