//! Warnings about what runs without complaint, and is hardly what its author meant.

use std::{collections::BTreeSet, sync::Arc};

use super::{RULES, Source, Sources, declaration::Declaration};
use crate::{
    format::{Diagnostic, WorldFile},
    model::Name,
    sim::Class,
};

/// Only types, which a world is free to leave unused.
const TYPES: &str = "world/rules/api.luau";
/// Shorter words are often one letter apart by chance.
const SHORTEST_MISSPELT: usize = 4;

/// A rule that says `api.tile` in the folder of creatures.
pub fn misplaced(source: &Source) -> Option<Diagnostic> {
    let (class, _) = source.rule()?;
    let (line, (_, called)) = (source.code())
        .find_map(|(line, code)| Some((line, code.strip_prefix("return ")?.split_once('.')?)))?;
    let called = called.split(['(', '{']).next()?.trim();
    let said = Class::ALL.into_iter().find(|it| it.name() == called && *it != class)?.name();
    let is = class.name();
    let message = format!("this says that it is a {said}, but its folder makes it a {is}");
    let help = format!("move it to `{RULES}/{said}s`, or write `api.{is}`");
    Some(source.warning_at_line(line, message).with_help(help))
}

/// Luau asks nobody before it calls an object unequal to a number, so this can only be read off the text.
pub fn compared_memory(source: &Source) -> Option<Diagnostic> {
    let is_equality = |text: &str| text == "==" || text == "~=";
    let (line, name) = source.code().find_map(|(line, code)| {
        code.match_indices(".memory.").find_map(|(at, word)| {
            let (name, after) = split_word(&code[at + word.len()..]);
            let before = code[..at].trim_end_matches(|it| is_in_word(it) || it == '.').trim_end();
            let is_left = after.trim_start().get(..2).is_some_and(is_equality);
            let is_right = before.get(before.len().saturating_sub(2)..).is_some_and(is_equality);
            (is_left || is_right && !after.trim_start().starts_with(':')).then_some((line, name))
        })
    })?;
    let message = format!("`{name}` is a memory, and never equals a number, `true` or `false`");
    let help = format!("ask `{name}:is(0)`, or read it with `{name}:get()`");
    Some(source.warning_at_line(line, message).with_help(help))
}

pub fn unrequired(sources: &Sources) -> Vec<Diagnostic> {
    let mut required = BTreeSet::from([TYPES]);
    for source in sources.iter() {
        for (_, wanted) in source.requires() {
            // A path that is worked out could lead to any file.
            let Some(wanted) = wanted else { return Vec::new() };
            required.extend(sources.resolve(&source.path, wanted).map(|it| &*it.path));
        }
    }
    let help = format!("a rule lies directly in {RULES}/runes, tiles, creatures or mechanics");
    let message = "this file has no effect: it is not a rule, and nothing requires it";
    (sources.iter().filter(|it| it.rule().is_none() && !required.contains(&*it.path)))
        .map(|source| Diagnostic::warning(&source.path, message).with_help(&help))
        .collect()
}

/// Tags that are written only once in all the rules, and are one slip away from another.
pub fn misspelt_tags(
    rule: &Declaration,
    tags: &[Name],
    sources: &Sources,
    basics: &WorldFile,
) -> Vec<Diagnostic> {
    let own = rule.tags.iter().chain(rule.marks.iter().flat_map(|mark| &mark.tags));
    let warning = |tag: &Name| {
        let is_near = |other: &&Name| {
            other.len() >= SHORTEST_MISSPELT
                && other.len().abs_diff(tag.len()) <= 1
                && strsim::osa_distance(tag, other) == 1
        };
        let meant = tags.iter().find(is_near)?;
        let uses = |source: &Arc<Source>| {
            source.text.split(['"', '\'']).filter(|text| *text == &**tag).count()
        };
        let help = format!("did you mean `{meant}`? If not, list it under `tags` in world.toml");
        let error =
            rule.source.error_at_string(tag, format!("no other rule knows the tag `{tag}`"));
        (sources.iter().map(uses).sum::<usize>() <= 1).then(|| error.into_warning().with_help(help))
    };
    own.filter(|tag| **tag != rule.kind.id && !basics.tags.contains(tag))
        .filter_map(warning)
        .collect()
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The name that `text` begins with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()))
}

/// The name that `text` ends with.
pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}
