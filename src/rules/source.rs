//! The Luau files of one snapshot, compiled.

use std::{collections::BTreeMap, sync::Arc};

use mlua::chunk::Compiler;

use super::lint::{self, is_in_word, last_word};
use crate::{
    format::Diagnostic,
    sim::{Class, Fault},
};

pub const RULES: &str = "world/rules";

pub struct Source {
    /// Such as `world/rules/runes/eye.luau`.
    pub path: String,
    pub text: String,
    pub(super) bytecode: Vec<u8>,
    /// Those that its text alone gives cause for.
    pub(super) warnings: Vec<Diagnostic>,
}

impl Source {
    pub fn compile(path: String, text: String) -> Result<Self, Fault> {
        match Compiler::new().set_debug_level(1).compile(&text) {
            Ok(bytecode) => {
                let source = Self { path, text, bytecode, warnings: Vec::new() };
                let warnings =
                    lint::misplaced(&source).into_iter().chain(lint::compared_memory(&source));
                Ok(Self { warnings: warnings.collect(), ..source })
            }
            Err(error) => {
                let said = match error {
                    mlua::Error::SyntaxError { message, .. } => message,
                    other => other.to_string(),
                };
                let located = said.trim_start_matches(':').split_once(": ");
                let (line, message) = located
                    .and_then(|(line, message)| Some((line.parse().ok()?, message)))
                    .unwrap_or((1, &said));
                Err(Diagnostic::error(path, message).at_line(&text, line).into())
            }
        }
    }

    /// The class and the name of the rule, or nothing for a library.
    pub fn rule(&self) -> Option<(Class, &str)> {
        let (folder, file) = self.path.strip_prefix(RULES)?.strip_prefix('/')?.split_once('/')?;
        let is_it = |class: &Class| folder.strip_suffix('s') == Some(class.name());
        let name = file.rsplit_once('.').filter(|_| !file.contains('/'))?.0;
        Some((Class::ALL.into_iter().find(is_it)?, name))
    }

    /// Each line's number, and its text up to any comment.
    pub(super) fn code(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.text.lines().map(|line| line.split_once("--").map_or(line, |it| it.0)))
    }

    /// Each `require`: the variable that it is given to, if any, and its path, if written out.
    pub(super) fn requires(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let quotes = ['"', '\'', '`'];
        self.text.match_indices("require").filter_map(move |(at, word)| {
            let before = self.text[..at].rsplit('\n').next()?;
            let after = self.text[at + word.len()..].trim_start_matches(' ');
            let is_call = after.starts_with('(') || after.starts_with(quotes);
            let written = after.trim_start_matches('(').trim_start().strip_prefix(quotes);
            let path = written.and_then(|rest| rest.split_once(quotes)).and_then(|(path, rest)| {
                (!path.contains('{') && !rest.trim_start().starts_with("..")).then_some(path)
            });
            (is_call && last_word(before).is_empty() && !before.contains("--"))
                .then(|| (last_word(before.trim_end_matches([' ', '='])), path))
        })
    }

    pub(super) fn warning_at_line(&self, line: usize, message: String) -> Diagnostic {
        Diagnostic::warning(&self.path, message).at_line(&self.text, line)
    }

    /// Luau doesn't say where a table's field was written, so it is looked for in the text.
    pub fn error_at_key(&self, key: &str, message: impl AsRef<str>) -> Diagnostic {
        let is_key = |before: &str, after: &str| {
            !before.ends_with(is_in_word)
                && after.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
        };
        self.error_where(key, is_key, message.as_ref())
    }

    pub fn has_string(&self, text: &str) -> bool {
        ['"', '\'', '`'].iter().any(|quote| self.text.contains(&format!("{quote}{text}{quote}")))
    }

    /// Points at the string `text`.
    pub fn error_at_string(&self, text: &str, message: impl AsRef<str>) -> Diagnostic {
        let quotes = ['"', '\'', '`'];
        let is_string =
            |before: &str, after: &str| before.ends_with(quotes) && after.starts_with(quotes);
        self.error_where(text, is_string, message.as_ref())
    }

    fn error_where(
        &self,
        word: &str,
        fits: impl Fn(&str, &str) -> bool,
        message: &str,
    ) -> Diagnostic {
        let error = Diagnostic::error(&self.path, message);
        let mut spans = self.text.match_indices(word).map(|(start, _)| start..start + word.len());
        let found = spans.find(|span| {
            let line = self.text[..span.start].rsplit('\n').next().unwrap_or_default();
            !line.contains("--") && fits(line, &self.text[span.end..])
        });
        match found {
            Some(span) => error.at(&self.text, span),
            None => {
                let line = self.text.lines().position(|line| line.starts_with("return"));
                error.at_line(&self.text, line.unwrap_or(0) + 1)
            }
        }
    }
}

#[derive(Default)]
pub struct Sources(BTreeMap<String, Arc<Source>>);

impl Sources {
    pub fn insert(&mut self, source: Arc<Source>) {
        self.0.insert(source.path.clone(), source);
    }

    pub fn get(&self, path: &str) -> Option<&Arc<Source>> {
        self.0.get(path)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> + Clone {
        self.0.values()
    }

    /// `source`, and every library that it may require. A path that is worked out may be any.
    pub fn needed_by<'a>(&'a self, source: &'a Source) -> Vec<&'a Source> {
        let (mut needed, mut seen) = (vec![source], 0);
        while let Some(&next) = needed.get(seen) {
            for (_, path) in next.requires() {
                let found: Vec<_> = match path {
                    Some(path) => self.resolve(&next.path, path).into_iter().collect(),
                    None => self.iter().filter(|other| other.rule().is_none()).collect(),
                };
                for library in found {
                    if needed.iter().all(|known| known.path != library.path) {
                        needed.push(library);
                    }
                }
            }
            seen += 1;
        }
        needed
    }

    pub(super) fn same_libraries(&self, other: &Self) -> bool {
        let libraries = |sources: &Self| -> Vec<*const Source> {
            sources.iter().filter(|source| source.rule().is_none()).map(Arc::as_ptr).collect()
        };
        libraries(self) == libraries(other)
    }

    /// The library that the file `from` means by `require(wanted)`.
    pub(super) fn resolve(&self, from: &str, wanted: &str) -> Result<&Arc<Source>, String> {
        if !wanted.starts_with("./") && !wanted.starts_with("../") {
            return Err(format!("`require` takes a path from this file, such as \"../{wanted}\""));
        }
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in wanted.trim_end_matches(".luau").split('/') {
            match part {
                "." | "" => {}
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        let path = format!("{}.luau", parts.join("/"));
        match self.get(&path) {
            Some(source) if source.rule().is_none() => Ok(source),
            Some(_) => {
                Err(format!("`{path}` is a rule; move what is shared to a file in `{RULES}/lib`"))
            }
            None if path.starts_with(RULES) => Err(format!("there is no file `{path}` to require")),
            None => Err(format!("`require` reaches only the files in `{RULES}`")),
        }
    }
}
