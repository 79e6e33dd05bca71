//! Which rules a level and a design bring into play, and a hash of those that lasts across builds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::World;
use crate::{
    content::Hash,
    format::WORLD_FILE,
    model::{Design, Level, Name, Settings, Value},
    rules::RULES,
    sim::{Class, RuleId, Scripts},
};

/// What a level or a design asks of whatever rules it meets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Kinds, and what settings name, which may be kinds or tags.
    names: BTreeSet<Name>,
    /// Mechanics that are turned off.
    off: BTreeSet<Name>,
}

impl Usage {
    pub fn of_level(level: &Level) -> Self {
        let mut usage =
            Self { names: level.rows.iter().flatten().cloned().collect(), off: BTreeSet::new() };
        for placement in level.variants.iter().flatten().chain(&level.placements) {
            usage.add(&placement.kind, &placement.settings);
        }
        for (mechanic, settings) in &level.mechanics {
            match settings {
                Some(settings) => usage.add(mechanic, settings),
                None => drop(usage.off.insert(mechanic.clone())),
            }
        }
        usage
    }

    pub fn of_design(design: &Design) -> Self {
        let mut usage = Self::default();
        design.runes_in_play().for_each(|rune| usage.add(&rune.kind, &rune.settings));
        usage
    }

    fn add(&mut self, kind: &Name, settings: &Settings) {
        self.names.insert(kind.clone());
        for value in settings.values() {
            if let Value::Name(name) = value {
                self.names.insert(name.clone());
            }
        }
    }
}

impl World {
    pub fn hash_of_all_rules(&self) -> Hash {
        let files = [self.source.folder(RULES), self.source.file(WORLD_FILE)];
        Hash::of(
            files.iter().flatten().map(|it| it.hash.to_string()).collect::<String>().as_bytes(),
        )
    }

    /// Of the text of each rule in play and of all that it requires, and of what `world.toml` says
    /// of the game. No picture, sound or other rule changes it.
    pub fn hash_of_rules(&self, level: &Usage, design: &Usage) -> Hash {
        let (rules, catalogue) = (&self.rules, self.catalogue());
        let is_named = |name: &Name| level.names.contains(name) || design.names.contains(name);
        let all = || Class::ALL.into_iter().flat_map(|class| rules.book().rules(class));
        let id = |rule: RuleId| &rules.book().kind(rule).id;
        let is_present = |&rule: &RuleId| match rule.0 {
            Class::Mechanic if level.off.contains(id(rule)) => false,
            Class::Mechanic if !catalogue.mechanics[rule.1].optional => true,
            Class::Tile if [&catalogue.ground, &catalogue.edge].contains(&id(rule)) => true,
            _ => is_named(id(rule)),
        };
        let mut present: Vec<RuleId> = all().filter(is_present).collect();
        let (mut files, mut seen) = (BTreeMap::new(), 0);
        while let Some(&rule) = present.get(seen) {
            let sources = rules.sources().needed_by(rules.source(rule));
            // Trying a rule may miss a kind that it makes, so one that it spells out counts too.
            let may_make = |other: &RuleId| {
                rules.mentions(rule).kinds.contains(other)
                    || (rule.0 != Class::Rune && matches!(other.0, Class::Tile | Class::Creature))
                        && sources.iter().any(|source| source.has_string(id(*other)))
            };
            let made: Vec<_> = all().filter(|it| !present.contains(it)).filter(may_make).collect();
            present.extend(made);
            files.extend(sources.into_iter().map(|source| (&source.path, &source.text)));
            seen += 1;
        }
        let avoided: Vec<_> = self.basics.wisp_avoids.iter().map(|tag| &tag.text).collect();
        let tags: BTreeSet<_> = catalogue.tags.iter().filter(|tag| is_named(tag)).collect();
        let facts = (files, &catalogue.ground, &catalogue.edge, avoided, tags);
        Hash::of(&serde_json::to_vec(&facts).expect("it has only text for keys"))
    }
}
