//! Checks that every picture and sound that the rules name is there, and that none is broken.

use std::collections::{BTreeMap, BTreeSet};

use super::Files;
use crate::{
    content::Object,
    format::{Diagnostic, Medium, Unknown, WorldFile},
    rules::Rules,
    sim::{Class, Scripts},
};

const ASSETS: &str = "assets/";
/// A larger file is taken on trust, rather than read into memory.
const MAX_CHECKED: u64 = 64 << 20;
const MAX_WARNINGS: usize = 20;

/// What is wrong with each broken picture or sound, by its path under `assets/`.
#[derive(Clone, Default)]
pub(super) struct Broken(BTreeMap<String, Diagnostic>);

impl Broken {
    /// Reads only the files that differ from the previous snapshot's, of which `known` tells.
    pub fn find(files: &Files, known: Option<&Self>) -> Self {
        let mut broken = known.cloned().unwrap_or_default();
        match files.previous {
            Some(previous) => (previous.diff(files.snapshot).iter())
                .for_each(|change| broken.update(files, &change.path, change.after)),
            None => (files.snapshot.files(ASSETS).iter())
                .for_each(|(path, object)| broken.update(files, path, Some(*object))),
        }
        broken
    }

    fn update(&mut self, files: &Files, path: &str, object: Option<Object>) {
        let Some((name, medium)) = path.strip_prefix(ASSETS).zip(Medium::of(path)) else { return };
        let check = |object| files.bytes(path, object).and_then(|bytes| medium.check(path, &bytes));
        match object.filter(|object| object.size <= MAX_CHECKED).map(check) {
            Some(Err(problem)) => self.0.insert(name.into(), *problem),
            _ => self.0.remove(name),
        };
    }

    fn problems(&self, used: &BTreeSet<&String>) -> Vec<Diagnostic> {
        let errors = used.iter().filter_map(|path| self.0.get(*path)).cloned();
        let mut unused = self.0.iter().filter(|(path, _)| !used.contains(path));
        let warnings =
            (unused.by_ref().take(MAX_WARNINGS)).map(|(_, problem)| problem.clone().into_warning());
        let mut problems: Vec<_> = errors.chain(warnings).collect();
        if let more @ 1.. = unused.count() {
            let message = format!("more pictures or sounds are broken, but unused: {more}");
            problems.push(Diagnostic::warning("assets", message));
        }
        problems
    }
}

pub(super) fn check(
    files: &Files,
    rules: &Rules,
    basics: &WorldFile,
    broken: &Broken,
) -> Vec<Diagnostic> {
    let book = rules.book();
    let wisp = &book.catalogue.wisp;
    let mut used = BTreeSet::from([wisp]);
    let mut problems =
        Vec::from_iter(basics.wisp_sprite.resolve(|_| find(files, wisp, None)).err().map(|it| *it));
    for rule in Class::ALL.into_iter().flat_map(|class| book.rules(class)) {
        let source = rules.source(rule);
        for path in rules.mentions(rule).assets.iter().chain(rules.mark_sprites(rule)) {
            used.insert(path);
            if let Err(Unknown { message, help }) = find(files, path, rules.unset_field(rule, path))
            {
                problems.push(source.error_at_string(path, message).with_help(help));
            }
        }
    }
    problems.extend(broken.problems(&used));
    problems
}

/// `unset` is the field for which `path` is only the default. Nobody typed that, so it is no typo.
fn find(files: &Files, path: &str, unset: Option<&str>) -> Result<(), Unknown> {
    if files.snapshot.file(&format!("{ASSETS}{path}")).is_some() {
        return Medium::of(path).map(drop).ok_or_else(|| Unknown {
            message: format!("`{ASSETS}{path}` is neither a picture nor a sound"),
            help: format!("use one of {}", Medium::extensions()),
        });
    }
    let all = files.snapshot.files(ASSETS);
    let others = all.iter().map(|(other, _)| &other[ASSETS.len()..]);
    let others = others.map(|other| (strsim::osa_distance(other, path), other));
    let is_meant = |&(distance, other): &(usize, &str)| {
        stem(other).eq_ignore_ascii_case(stem(path)) || unset.is_none() && distance <= 2
    };
    let help = match (unset, others.filter(is_meant).min()) {
        (Some(field), Some((_, other))) => format!("add that file, or set `{field} = \"{other}\"`"),
        (Some(field), None) => {
            format!("add that file, or set `{field}` to another picture under `{ASSETS}`")
        }
        (None, Some((_, other))) => format!("did you mean `{other}`?"),
        (None, None) => format!("add that file, or name another under `{ASSETS}`"),
    };
    Err(Unknown { message: format!("there is no file `{ASSETS}{path}`"), help })
}

fn stem(path: &str) -> &str {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
