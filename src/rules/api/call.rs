//! One running hook: what it has asked, what it may do, and what it comes to.

use std::sync::Arc;

use mlua::Value;

use super::Handle;
use crate::{
    format::{find_name, printable},
    model::{Domain, RuneKind},
    rules::{failure::Mistake, fields::describe},
    sim::*,
};

const MAX_EFFECTS: usize = 256;
/// The longest reason or status line, in characters.
pub const MAX_LINE: usize = 200;

pub struct Call {
    pub book: Arc<Rulebook>,
    pub instance: Arc<Instance>,
    pub hook: Hook,
    ask: Box<dyn Fn(Question) -> Option<Answer>>,
    /// With each answer, the slot that it filled if it found something.
    asked: Vec<(Question, Answer, Slot)>,
    slots: u8,
    leaf: Leaf,
}

impl Call {
    /// Also gives the hook's arguments.
    pub fn new(
        book: Arc<Rulebook>,
        instance: Arc<Instance>,
        hook: Hook,
        ask: Box<dyn Fn(Question) -> Option<Answer>>,
    ) -> (Self, Vec<Handle>) {
        let mut call =
            Self { book, instance, hook, ask, asked: Vec::new(), slots: 0, leaf: Leaf::default() };
        let actors = match (call.class(), hook) {
            (Class::Rune, _) => u8::from(call.has_wisp())..u8::from(call.has_wisp()),
            (Class::Tile | Class::Creature, Hook::Settle | Hook::Act) => 1..1,
            (Class::Tile | Class::Creature, _) => 1..2,
            (Class::Mechanic, Hook::Meet) => 0..2,
            (Class::Mechanic, Hook::Steer | Hook::Enter | Hook::Tend) => 0..1,
            (Class::Mechanic, _) => 0..0,
        };
        call.slots = actors.end;
        let actors = actors.map(|slot| Handle::Actor(Slot(slot)));
        (call, [Handle::Own].into_iter().chain(actors).collect())
    }

    pub fn class(&self) -> Class {
        self.instance.rule.0
    }

    pub fn has_wisp(&self) -> bool {
        self.book.kind(self.instance.rule).settings.iter().any(|it| it.domain == Domain::Wisp)
    }

    pub fn rune(&self) -> &RuneKind {
        &self.book.catalogue.runes[self.instance.rule.1]
    }

    fn is_thinking(&self) -> bool {
        matches!(self.hook, Hook::Show | Hook::Take)
    }

    /// Nothing changes while a hook runs, so a question asked twice is answered from the first time.
    fn consult(&mut self, question: Question) -> Result<(Answer, Slot), Mistake> {
        let before = self.asked.iter().find(|(asked, ..)| *asked == question && !asked.is_draw());
        if let Some(&(_, answer, slot)) = before {
            return Ok((answer, slot));
        }
        let refusal = match question {
            _ if self.asked.len() >= MAX_QUESTIONS => {
                &*format!("a hook may ask at most {MAX_QUESTIONS} questions, and this one goes on")
            }
            _ if question.is_draw() && self.hook == Hook::Status => {
                "`status` can't leave anything to chance"
            }
            Question::Wants { .. } if self.is_thinking() => {
                "wishes aren't known until all runes have thought"
            }
            Question::Lit { .. } if self.hook == Hook::Show && self.rune().delayed => {
                "a `delayed` rune reads its inputs in `take`, and shows only what it remembers"
            }
            _ => {
                let answer = (self.ask)(question).ok_or_else(Mistake::impure)?;
                self.asked.push((question, answer, Slot(self.slots)));
                return Ok((answer, Slot(self.slots)));
            }
        };
        Err(Mistake::new(refusal))
    }

    pub fn ask(&mut self, question: Question) -> Result<Answer, Mistake> {
        Ok(self.consult(question)?.0)
    }

    pub fn yes(&mut self, question: Question) -> Result<bool, Mistake> {
        Ok(self.ask(question)? != 0)
    }

    /// For a question whose yes fills a slot.
    pub fn find(&mut self, question: Question) -> Result<Option<Slot>, Mistake> {
        let (answer, slot) = self.consult(question)?;
        if answer != 0 {
            self.slots = self.slots.max(slot.0 + 1);
        }
        Ok((answer != 0).then_some(slot))
    }

    pub fn text(&mut self, text: String) -> Text {
        self.leaf.texts.push(text);
        Text(self.leaf.texts.len() as u16 - 1)
    }

    pub fn effect(&mut self, effect: Effect) -> Result<super::Reply, Mistake> {
        let wishes = self.book.traits(self.instance.rule).wishes;
        let refusal = match (self.hook, effect) {
            _ if self.leaf.effects.len() >= MAX_EFFECTS => {
                format!("a hook may have at most {MAX_EFFECTS} effects")
            }
            (Hook::Show | Hook::Status, _) => {
                format!("`{}` only looks, and can't change anything", self.hook.name())
            }
            (Hook::Take, Effect::Wish { wish, on, .. }) if !on || wishes >> wish & 1 == 0 => {
                "`take` may only make the wishes that its rune lists in `wishes`".into()
            }
            (Hook::Take, _) if !is_private(effect) => {
                "`take` may only change its rune's own memory and make wishes; do this in `act`"
                    .into()
            }
            _ => {
                self.leaf.effects.push(effect);
                return Ok(().into());
            }
        };
        Err(Mistake::new(refusal))
    }

    pub fn finish(mut self, returned: &Value) -> Result<Leaf, Mistake> {
        match (self.hook, returned) {
            (Hook::Show, _) => self.leaf.lit = self.outputs(returned)?,
            (Hook::Status, Value::String(line)) => {
                self.leaf.line = Some(one_line(&line.to_string_lossy()))
            }
            (Hook::Status, other) if !other.is_nil() => {
                return Err(Mistake::new(format!(
                    "`status` returns a string or nil, not {}",
                    describe(other)
                )));
            }
            _ => {}
        }
        Ok(self.leaf)
    }

    fn outputs(&self, returned: &Value) -> Result<u16, Mistake> {
        let outputs = &self.rune().outputs;
        let named = |name: &mlua::LuaString| {
            let found =
                find_name("output", &name.to_string_lossy(), outputs.iter().map(|it| &**it));
            found.map(|bit| 1 << bit).map_err(Mistake::from)
        };
        let wrong = |value: &Value| {
            Mistake::new(format!("`show` returned {}", describe(value))).with_help(
                "return true or false; with several outputs, the name of one or a table such as { a = true }",
            )
        };
        match returned {
            Value::Nil | Value::Boolean(false) => Ok(0),
            Value::Boolean(true) if outputs.len() == 1 => Ok(1),
            Value::String(name) => named(name),
            Value::Table(table) => table.pairs().flatten().try_fold(0, |lit, entry| match entry {
                (Value::String(name), Value::Boolean(on)) => {
                    Ok(lit | (named(&name)? * u16::from(on)))
                }
                (Value::Integer(_), Value::String(name)) => Ok(lit | named(&name)?),
                (_, value) => Err(wrong(&value)),
            }),
            other => Err(wrong(other)),
        }
    }
}

/// No other rune can notice it while runes think, so their order doesn't matter.
fn is_private(effect: Effect) -> bool {
    matches!(
        effect,
        Effect::Wish { .. } | Effect::Write { address: Address { owner: Owner::Own, .. }, .. }
    )
}

pub fn one_line(text: &str) -> String {
    printable(&format!("{text:.MAX_LINE$}").replace('\n', " "))
}
