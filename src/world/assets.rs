//! Checks that every picture, animation and sound that the rules name is there, and is whole.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Files, files::stem};
use crate::{
    content::Object,
    format::{
        ANIMATION_ENDING, AnimationFile, Diagnostic, Medium, Reference, Unknown, WorldFile,
        is_animation, read_animation,
    },
    model::Animation,
    rules::Rules,
    sim::{Class, Scripts},
};

const ASSETS: &str = "assets/";
/// A larger file is taken on trust, rather than read into memory.
const MAX_CHECKED: u64 = 64 << 20;
const MAX_WARNINGS: usize = 20;

/// What the files under `assets/` turned out to be, by their paths there.
#[derive(Clone, Default)]
pub(super) struct Survey {
    broken: BTreeMap<String, Diagnostic>,
    animations: BTreeMap<String, Arc<AnimationFile>>,
}

impl Survey {
    /// Reads only the files that differ from the previous snapshot's, of which `known` tells.
    pub fn take(files: &Files, known: Option<&Self>) -> Self {
        let mut survey = known.cloned().unwrap_or_default();
        match files.previous {
            Some(previous) => (previous.diff(files.snapshot).iter())
                .for_each(|change| survey.update(files, &change.path, change.after)),
            None => (files.snapshot.files(ASSETS).iter())
                .for_each(|(path, object)| survey.update(files, path, Some(*object))),
        }
        survey
    }

    pub fn animations(&self) -> BTreeMap<&String, &Animation> {
        self.animations.iter().map(|(name, file)| (name, &file.animation)).collect()
    }

    fn update(&mut self, files: &Files, path: &str, object: Option<Object>) {
        let Some(name) = path.strip_prefix(ASSETS) else { return };
        self.broken.remove(name);
        self.animations.remove(name);
        let checked = match (object, Medium::of(path)) {
            (Some(_), None) if is_animation(path) => (files.text(path))
                .and_then(|file| read_animation(&file))
                .map(|file| drop(self.animations.insert(name.into(), Arc::new(file)))),
            (Some(object), Some(medium)) if object.size <= MAX_CHECKED => {
                files.bytes(path, object).and_then(|bytes| medium.check(path, &bytes))
            }
            _ => Ok(()),
        };
        if let Err(problem) = checked {
            self.broken.insert(name.into(), *problem);
        }
    }

    fn problems<'a>(&'a self, files: &Files, mut used: BTreeSet<&'a String>) -> Vec<Diagnostic> {
        let (mut problems, mut unused_gaps) = (Vec::new(), Vec::new());
        let explain = |picture: &Reference| picture.resolve(|path| find(files, path, None)).err();
        for (name, file) in &self.animations {
            if used.contains(name) {
                used.extend(&file.animation.pictures);
                problems.extend(file.pictures.iter().filter_map(explain).map(|it| *it));
            } else {
                let is_missing =
                    |it: &&Reference| files.snapshot.file(&[ASSETS, &it.text].concat()).is_none();
                unused_gaps.extend(file.pictures.iter().find(is_missing));
            }
        }
        problems.extend(used.iter().filter_map(|path| self.broken.get(*path)).cloned());

        let unused = self.broken.iter().filter(|(path, _)| !used.contains(path));
        let count = unused.clone().count() + unused_gaps.len();
        let gaps = unused_gaps.into_iter().filter_map(explain).map(|it| *it);
        let unused = unused.map(|(_, problem)| problem.clone()).chain(gaps);
        problems.extend(unused.take(MAX_WARNINGS).map(Diagnostic::into_warning));
        if let more @ 1.. = count.saturating_sub(MAX_WARNINGS) {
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
    survey: &Survey,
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
                let libraries = rules.sources().iter().filter(|it| it.rule().is_none());
                let mut sources = [source].into_iter().chain(libraries.map(|it| &**it));
                let namer = sources.find(|it| it.has_string(path)).unwrap_or(source);
                let problem = namer.error_at_string(path, message).with_help(help);
                problems.extend(Some(problem).filter(|problem| !problems.contains(problem)));
            }
        }
    }
    problems.extend(survey.problems(files, used));
    problems
}

/// `unset` is the field for which `path` is only the default. Nobody typed that, so it is no typo.
fn find(files: &Files, path: &str, unset: Option<&str>) -> Result<(), Unknown> {
    if files.snapshot.file(&format!("{ASSETS}{path}")).is_some() {
        let is_known = Medium::of(path).is_some() || is_animation(path);
        return is_known.then_some(()).ok_or_else(|| Unknown {
            message: format!("`{ASSETS}{path}` is neither a picture nor a sound"),
            help: format!(
                "use one of {}, or an animation: `*{ANIMATION_ENDING}`",
                Medium::extensions()
            ),
        });
    }
    let all = files.snapshot.files(ASSETS);
    let others = all.iter().map(|(other, _)| &other[ASSETS.len()..]);
    let is_sound = |path: &str| matches!(Medium::of(path), Some(Medium::Sound));
    let others =
        others.filter(|other| Medium::of(path).is_none() || is_sound(other) == is_sound(path));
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
