//! The bounded memory that rules declare: registers and short lists, kept as 16-bit words.

use serde::{Deserialize, Serialize};

use crate::model::{Name, Value};

use super::Slot;

/// The most that a register or an item of a list may hold.
pub const MAX_VALUE: u16 = 65_000;
pub const MAX_LIST_LENGTH: u16 = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    pub name: Name,
    pub max: Bound,
    /// Present for a list.
    pub length: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Fixed(u16),
    /// The value of the rule's setting with this index.
    Setting(usize),
}

/// A register is one word. A list is its length, then room for its items, zero where unused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub offset: u16,
    pub max: u16,
    pub length: Option<u16>,
}

/// Where each of an owner's memories lies among its words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub fields: Vec<(Name, Shape)>,
    pub words: usize,
}

/// An owner's memories by name, but for those that are zero or empty.
pub type Memories = Vec<(Name, Held)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Held {
    Register(u16),
    List(Vec<u16>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub owner: Owner,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The rune, creature or mechanic whose hook this is.
    Own,
    Wisp(Slot),
    Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Set(u16),
    /// Stops at zero and at the most.
    Add(i32),
    /// Wraps around.
    Cycle(i32),
    /// Does nothing to a full list.
    Push(u16),
    Pop,
    Shift,
    Clear,
}

impl Layout {
    pub fn new(memories: &[Memory], settings: &[Value]) -> Self {
        let resolve = |bound: Bound, most: u16| match bound {
            Bound::Fixed(number) => number,
            Bound::Setting(index) => match settings[index] {
                Value::Number(number) => number.clamp(0, most.into()) as u16,
                _ => 0,
            },
        };
        let mut layout = Self::default();
        for memory in memories {
            let shape = Shape {
                offset: layout.words as u16,
                max: resolve(memory.max, MAX_VALUE),
                length: memory.length.map(|length| resolve(length, MAX_LIST_LENGTH)),
            };
            layout.words += shape.words();
            layout.fields.push((memory.name.clone(), shape));
        }
        layout
    }

    pub fn field(&self, name: &str) -> Option<Shape> {
        self.fields.iter().find(|(field, _)| &**field == name).map(|(_, shape)| *shape)
    }

    pub fn read(&self, words: &[u16]) -> Memories {
        let in_use = self.fields.iter().filter(|(_, shape)| words[usize::from(shape.offset)] != 0);
        let held = |shape: &Shape| match shape.length {
            Some(_) => Held::List(shape.values(words).to_vec()),
            None => Held::Register(shape.values(words)[0]),
        };
        in_use.map(|(name, shape)| (name.clone(), held(shape))).collect()
    }

    /// Fills fresh `words` by name, with as much as fits.
    pub fn fill(&self, words: &mut [u16], memories: &Memories) {
        for (name, held) in memories {
            let Some(shape) = self.field(name) else { continue };
            match (held, shape.length) {
                (&Held::Register(value), None) => {
                    shape.change(words, Change::Set(value.min(shape.max)))
                }
                (Held::List(items), Some(_)) => items
                    .iter()
                    .for_each(|&item| shape.change(words, Change::Push(item.min(shape.max)))),
                _ => {}
            }
        }
    }
}

impl Shape {
    fn words(self) -> usize {
        1 + usize::from(self.length.unwrap_or(0))
    }

    /// A register's one value, or a list's items. `words` starts at the owner's first.
    pub fn values(self, words: &[u16]) -> &[u16] {
        let words = &words[self.offset.into()..];
        if self.length.is_some() { &words[1..=words[0].into()] } else { &words[..1] }
    }

    #[inline]
    pub fn change(self, words: &mut [u16], change: Change) {
        let words = &mut words[self.offset.into()..][..self.words()];
        let (first, max) = (words[0], i32::from(self.max));
        match change {
            Change::Set(value) => words[0] = value,
            Change::Add(amount) => words[0] = (i32::from(first) + amount).clamp(0, max) as u16,
            Change::Cycle(by) => words[0] = (i32::from(first) + by).rem_euclid(max + 1) as u16,
            Change::Push(value) if usize::from(first) + 1 < words.len() => {
                words[0] += 1;
                words[usize::from(first) + 1] = value;
            }
            Change::Pop | Change::Shift if first > 0 => {
                if change == Change::Shift {
                    words.copy_within(2..=first.into(), 1);
                }
                words[usize::from(first)] = 0;
                words[0] -= 1;
            }
            Change::Clear => words.fill(0),
            Change::Push(_) | Change::Pop | Change::Shift => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Change::*, *};

    fn layout(max: u16, length: Option<u16>) -> Layout {
        let (max, length) = (Bound::Fixed(max), length.map(Bound::Fixed));
        Layout::new(&[Memory { name: "held".parse().unwrap(), max, length }], &[])
    }

    fn after(layout: &Layout, changes: &[Change]) -> Vec<u16> {
        let mut words = vec![0; layout.words];
        changes.iter().for_each(|&change| layout.fields[0].1.change(&mut words, change));
        words
    }

    #[test]
    fn registers_stop_or_wrap_at_their_ends() {
        let register = layout(3, None);
        assert_eq!(after(&register, &[Add(5)]), [3]);
        assert_eq!(after(&register, &[Set(1), Add(-2)]), [0]);
        assert_eq!(after(&register, &[Set(3), Cycle(2)]), [1]);
        assert_eq!(after(&register, &[Cycle(-1)]), [3]);
    }

    #[test]
    fn equal_lists_have_equal_words_however_they_came_about() {
        let list = layout(9, Some(2));
        assert_eq!(after(&list, &[Pop, Shift, Push(7), Push(8), Push(9)]), [2, 7, 8]);
        assert_eq!(after(&list, &[Push(7), Push(8), Shift]), [1, 8, 0]);
        assert_eq!(after(&list, &[Push(8), Push(7), Pop]), [1, 8, 0]);
        assert_eq!(after(&list, &[Push(8), Shift]), [0, 0, 0]);
    }

    #[test]
    fn memory_is_carried_as_far_as_it_fits() {
        let (old, new) = (layout(9, Some(3)), layout(5, Some(2)));
        let mut words = vec![0; new.words];
        new.fill(&mut words, &old.read(&after(&old, &[Push(7), Push(1), Push(2)])));
        assert_eq!(words, [2, 5, 1]);
    }
}
