//! What a world's rules declare, in the form that the step reads.

use super::{Hook, Hooks, Layout, Memory, Tags};
use crate::model::{Catalogue, Kind, Name, Settings, Value};

pub const MAX_TAGS: usize = Tags::BITS as usize;
/// The most inputs or outputs of a rune, and the most marks or wishes of a world.
pub const MAX_FLAGS: usize = u16::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Rune,
    Tile,
    Creature,
    Mechanic,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Rune, Self::Tile, Self::Creature, Self::Mechanic];

    pub fn name(self) -> &'static str {
        ["rune", "tile", "creature", "mechanic"][self as usize]
    }

    pub fn hooks(self) -> &'static [Hook] {
        use Hook::*;
        match self {
            Self::Rune => &[Show, Take, Act],
            Self::Tile => &[Enter, Leave, Bump, Tread, Settle],
            Self::Creature => &[Act, Meet],
            Self::Mechanic => &[Start, Steer, Meet, Enter, Settle, Tend, Status],
        }
    }
}

/// A class, and an index among the catalogue's kinds of that class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub Class, pub usize);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub hooks: Hooks,
    pub tags: Tags,
    /// For a creature, the tags that close a cell to it.
    pub avoids: Tags,
    /// For a rune, the wishes that its `take` may make.
    pub wishes: u16,
    /// A bit for each mark that it declares.
    pub marks: u16,
    pub memory: Vec<Memory>,
}

#[derive(Debug, PartialEq)]
pub struct Rulebook {
    pub catalogue: Catalogue,
    /// By class, then in the catalogue's order.
    pub traits: [Vec<Traits>; 4],
    pub wishes: Vec<Name>,
    /// The tags of each of the catalogue's marks.
    pub mark_tags: Vec<Tags>,
    /// A bit for each mark that is wiped whenever the creatures are about to act.
    pub fading_marks: u16,
    pub wisp: Traits,
    pub wisp_memory: Layout,
    pub level_memory: Layout,
}

impl Rulebook {
    #[inline]
    pub fn traits(&self, RuleId(class, index): RuleId) -> &Traits {
        &self.traits[class as usize][index]
    }

    pub fn kind(&self, RuleId(class, index): RuleId) -> &Kind {
        match class {
            Class::Rune => &self.catalogue.runes[index].kind,
            Class::Tile => &self.catalogue.tiles[index].kind,
            Class::Creature => &self.catalogue.creatures[index].kind,
            Class::Mechanic => &self.catalogue.mechanics[index].kind,
        }
    }

    pub fn rules(&self, class: Class) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.traits[class as usize].len()).map(move |index| RuleId(class, index))
    }

    /// The rule with `settings`, or why they don't fit it.
    pub fn instance(&self, rule: RuleId, settings: &Settings) -> Result<Instance, String> {
        Ok(self.instance_with(rule, self.kind(rule).resolve(settings, &self.catalogue.tags)?))
    }

    /// The rule with those of `settings` that fit it, and its defaults for the rest.
    pub fn lenient_instance(&self, rule: RuleId, settings: &Settings) -> Instance {
        let values = self.kind(rule).settings.iter().map(|setting| {
            let fits = |value: &&Value| setting.domain.admits(value, &self.catalogue.tags);
            settings.get(&setting.id).filter(fits).unwrap_or(&setting.default).clone()
        });
        self.instance_with(rule, values.collect())
    }

    fn instance_with(&self, rule: RuleId, settings: Vec<Value>) -> Instance {
        Instance { rule, memory: Layout::new(&self.traits(rule).memory, &settings), settings }
    }
}

/// A rule with one choice of settings. Each of its hooks is one decision tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub rule: RuleId,
    /// In the order that the rule declares them.
    pub settings: Vec<Value>,
    pub memory: Layout,
}
