//! Turns a world's Luau files into the behaviours that `sim` asks for.
//!
//! Every call runs in a fresh instance of the rule's module and of all that it requires, in a VM of
//! the calling thread. So no rule can keep state of its own, and no thread waits for another's VM.

mod api;
mod declaration;
mod failure;
mod fields;
mod hints;
mod link;
mod lint;
mod settings;
mod source;
mod vm;
mod walk;

use std::sync::Arc;

use declaration::Declaration;
pub use source::{RULES, Source, Sources};
pub use walk::Mentions;

use crate::{
    format::{Diagnostic, WorldFile},
    sim::{Answer, Class, Fault, Hook, Instance, Leaf, Question, RuleId, Rulebook, Scripts},
};

pub struct Rules {
    sources: Arc<Sources>,
    book: Arc<Rulebook>,
    /// By class, then in the catalogue's order.
    declarations: [Vec<Arc<Declaration>>; 4],
    walks: [Vec<Arc<walk::Walked>>; 4],
    lints: Vec<Diagnostic>,
}

/// Which rules' hooks are tried as they load.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    All,
    /// For a command that needs only one design's runes, since trying the rest is most of its time.
    AllButRunes,
}

impl Rules {
    /// Loads and tries every rule. What `previous` found out is reused wherever it must still hold.
    pub fn load(
        sources: Sources,
        basics: &WorldFile,
        previous: Option<&Self>,
        trial: Trial,
    ) -> Result<Self, Vec<Diagnostic>> {
        let sources = Arc::new(sources);
        let previous = previous.filter(|old| old.sources.same_libraries(&sources));
        let mut errors = Vec::new();
        let mut declared = Vec::new();
        for source in sources.iter().filter(|source| source.rule().is_some()) {
            let mut known = previous.into_iter().flat_map(|old| old.declarations.iter().flatten());
            match known.find(|it| Arc::ptr_eq(&it.source, source)) {
                Some(known) => declared.push(known.clone()),
                None => match Declaration::read(&sources, source) {
                    Ok(declaration) => declared.push(Arc::new(declaration)),
                    Err(error) => errors.extend(explained(*error, source)),
                },
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let (book, declarations) = link::link(declared, basics)?;
        let mut rules = Self {
            sources,
            book: book.into(),
            declarations,
            walks: Default::default(),
            lints: Vec::new(),
        };
        let previous = previous.filter(|old| link::same_names(&old.book, &rules.book));
        for rule in
            Class::ALL.into_iter().flat_map(|class| rules.book.rules(class)).collect::<Vec<_>>()
        {
            let unchanged =
                |old: &&Self| Arc::ptr_eq(old.declaration(rule), rules.declaration(rule));
            let walked = match previous.filter(unchanged) {
                Some(old) => Ok(old.walks[rule.0 as usize][rule.1].clone()),
                None if trial == Trial::AllButRunes && rule.0 == Class::Rune => Ok(Arc::default()),
                None => walk::walk(&rules, rule).map(Arc::new),
            };
            match walked {
                Ok(walked) => rules.walks[rule.0 as usize].push(walked),
                Err(error) => errors.extend(explained(*error, rules.source(rule))),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        Ok(Self { lints: rules.lint(basics), ..rules })
    }

    pub fn try_rule(&self, rule: RuleId) -> Result<(), Vec<Diagnostic>> {
        let explain = |error: Box<Diagnostic>| Vec::from_iter(explained(*error, self.source(rule)));
        walk::walk(self, rule).map(drop).map_err(explain)
    }

    fn lint(&self, basics: &WorldFile) -> Vec<Diagnostic> {
        let Self { sources, book, declarations, .. } = self;
        let tags = |rule: &Arc<_>| lint::misspelt_tags(rule, &book.catalogue.tags, sources, basics);
        (sources.iter().flat_map(|source| &source.warnings).cloned())
            .chain(lint::unrequired(sources))
            .chain(declarations.iter().flatten().flat_map(tags))
            .collect()
    }

    fn declaration(&self, RuleId(class, index): RuleId) -> &Arc<Declaration> {
        &self.declarations[class as usize][index]
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn source(&self, rule: RuleId) -> &Source {
        &self.declaration(rule).source
    }

    /// The pictures, sounds and kinds that a rule declares or was seen to use.
    pub fn mentions(&self, RuleId(class, index): RuleId) -> &Mentions {
        &self.walks[class as usize][index].mentions
    }

    /// The pictures of the marks that a rule declares.
    pub fn mark_sprites(&self, rule: RuleId) -> impl Iterator<Item = &String> {
        self.declaration(rule).marks.iter().map(|mark| &mark.sprite)
    }

    /// The field that would name another picture, if `path` is the rule's only by default.
    pub fn unset_field(&self, rule: RuleId, path: &String) -> Option<&'static str> {
        let declaration = self.declaration(rule);
        let field = match declaration.picture.as_ref() == Some(path) {
            true if rule.0 == Class::Rune => "icon",
            true => "sprite",
            false => self.mark_sprites(rule).any(|it| it == path).then_some("sprite")?,
        };
        (!declaration.source.text.contains(path)).then_some(field)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.walks.iter().flatten().filter_map(|walked| walked.warning.as_ref()).chain(&self.lints)
    }
}

/// A warning about the same file often names the error's cause.
fn explained(error: Diagnostic, source: &Source) -> impl Iterator<Item = Diagnostic> {
    [error].into_iter().chain(source.warnings.iter().cloned())
}

impl Scripts for Rules {
    fn book(&self) -> &Arc<Rulebook> {
        &self.book
    }

    fn call(
        &self,
        instance: &Arc<Instance>,
        hook: Hook,
        ask: &mut dyn FnMut(Question) -> Option<Answer>,
    ) -> Result<Leaf, Fault> {
        api::call(self, instance, hook, vm::Voice::Heard, ask)
    }

    fn impure(&self, instance: &Instance, hook: Hook) -> Fault {
        let mistake = failure::Mistake::impure();
        self.source(instance.rule)
            .error_at_key(hook.name(), mistake.message)
            .with_help(mistake.help)
            .into()
    }
}
