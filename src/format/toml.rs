//! TOML values that know where they stand, so that every message can point at one.

use std::ops::{Range, RangeInclusive};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Result, TextFile, Unknown, find_name, find_tag, unquoted};
use crate::model::{Catalogue, Domain, Kind, Name, Settings, Value};

impl TextFile {
    pub(super) fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let diagnostic = self.error(span, error.message());
            let line = diagnostic.place.as_ref().map_or("", |place| &place.text);
            let help = match line.chars().find(|letter| "“”‘’„\u{a0}\u{200b}".contains(*letter))
            {
                Some('\u{a0}' | '\u{200b}') => {
                    "this line has an invisible character; retype its spaces"
                }
                Some(_) => "TOML needs straight quotes (\"), and this line has curly ones",
                None => "",
            };
            diagnostic.with_help(help)
        })?;
        Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub file: &'a TextFile,
    /// The key that it stands under, itself or in a list.
    pub key: &'a str,
    key_span: (usize, usize),
    pub value: &'a Spanned<DeValue<'a>>,
}

/// A table whose keys have been matched to known names.
pub(super) struct Keyed<'a, 'n> {
    node: Node<'a>,
    names: &'n [&'n str],
    found: Vec<Option<Node<'a>>>,
}

impl<'a> Node<'a> {
    pub fn root(file: &'a TextFile, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { file, key: "", key_span: (0, 0), value }
    }

    pub fn key_span(&self) -> Range<usize> {
        self.key_span.0..self.key_span.1
    }

    pub fn fail<T>(&self, message: impl AsRef<str>) -> Result<T> {
        Err(self.file.error(self.value.span(), message).into())
    }

    pub fn wrong<T>(&self, wanted: &str) -> Result<T> {
        self.fail(format!("`{}` must be {wanted}", self.key))
    }

    /// For a value that should be a number or a flag.
    fn wrong_bare<T>(&self, wanted: &str) -> Result<T> {
        let help = self.value.get_ref().as_str().map(unquoted).unwrap_or_default();
        self.wrong(wanted).map_err(|error| error.with_help(help).into())
    }

    fn locate<T>(&self, span: Range<usize>, found: std::result::Result<T, Unknown>) -> Result<T> {
        found.map_err(|it| self.file.error(span, it.message).with_help(it.help).into())
    }

    /// Says at this value that a name was not found.
    pub fn known<T>(&self, found: std::result::Result<T, Unknown>) -> Result<T> {
        self.locate(self.value.span(), found)
    }

    /// The index of the name that its key means.
    pub fn key_among<'n>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize> {
        self.locate(self.key_span(), find_name(what, self.key, names))
    }

    /// The index of the name that its text means.
    pub fn among<'n>(
        &self,
        what: &str,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<usize> {
        self.known(find_name(what, self.text()?, names))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().map_or_else(|| self.wrong("text in quotes"), Ok)
    }

    /// Text for people to read, of at most `most` characters.
    pub fn prose(&self, most: usize) -> Result<String> {
        match self.text()?.trim() {
            text if text.chars().count() > most => {
                self.wrong(&format!("at most {most} characters long"))
            }
            text => Ok(super::printable(&text.replace('\t', " "))),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        self.value
            .get_ref()
            .as_bool()
            .map_or_else(|| self.wrong("true or false, without quotes"), Ok)
    }

    fn whole(&self) -> Option<i32> {
        match self.value.get_ref() {
            DeValue::Integer(number) => i32::from_str_radix(number.as_str(), number.radix()).ok(),
            DeValue::Float(number) => {
                let number: f64 = number.as_str().parse().ok()?;
                Some(number as i32).filter(|whole| f64::from(*whole) == number)
            }
            _ => None,
        }
    }

    pub fn number(&self, range: RangeInclusive<i32>) -> Result<i32> {
        let wrong = || {
            self.wrong_bare(&format!("a whole number from {} to {}", range.start(), range.end()))
        };
        self.whole().filter(|number| range.contains(number)).map_or_else(wrong, Ok)
    }

    pub fn pair(&self) -> Option<(i32, i32)> {
        match self.items()[..] {
            [first, second] => first.whole().zip(second.whole()),
            _ => None,
        }
    }

    /// The items of a list. Anything else is a list of itself.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        let Some(table) = self.value.get_ref().as_table() else {
            return self.wrong("a table, such as { key = \"value\" }");
        };
        let node = |(key, value): (&'a Spanned<toml::de::DeString<'a>>, _)| Self {
            file: self.file,
            key: key.get_ref(),
            key_span: (key.span().start, key.span().end),
            value,
        };
        Ok(table.iter().map(node).collect())
    }

    /// The entry that says which other keys this table may have.
    pub fn kind(&self) -> Result<Self> {
        let entries = self.entries()?;
        let found = entries.iter().find(|entry| entry.key.eq_ignore_ascii_case("kind"));
        let misspelt = || entries.iter().find(|it| strsim::osa_distance(it.key, "kind") == 1);
        match found.or_else(misspelt) {
            Some(entry) => entry.key_among("key", ["kind"].into_iter()).map(|_| *entry),
            None => self.fail("this needs a `kind`"),
        }
    }

    pub fn keyed<'n>(&self, names: &'n [&'n str]) -> Result<Keyed<'a, 'n>> {
        let mut found = vec![None; names.len()];
        for entry in self.entries()? {
            let index = entry.key_among("key", names.iter().copied())?;
            if found[index].replace(entry).is_some() {
                let message = format!("`{}` is given twice", names[index]);
                return Err(self.file.error(entry.key_span(), message).into());
            }
        }
        Ok(Keyed { node: *self, names, found })
    }

    fn setting(&self, domain: &Domain, catalogue: &Catalogue) -> Result<Value> {
        let tags = &catalogue.tags;
        let value = match (domain, self.value.get_ref()) {
            (Domain::Choice { options }, DeValue::String(_)) => {
                Some(self.name_from(self.key, options)?)
            }
            (Domain::Choice { .. }, DeValue::Integer(number)) => {
                number.as_str().parse().ok().map(Value::Name)
            }
            (Domain::Tag, DeValue::String(_)) => {
                Some(Value::Name(tags[self.known(find_tag(self.text()?, catalogue))?].clone()))
            }
            (_, DeValue::Boolean(flag)) => Some(Value::Flag(*flag)),
            _ => self.whole().map(Value::Number).or(self.pair().map(|(a, b)| Value::Pair(a, b))),
        };
        value
            .filter(|value| domain.admits(value, tags))
            .map_or_else(|| self.wrong_bare(&domain.describe(tags)), Ok)
    }

    fn name_from(&self, what: &str, names: &[Name]) -> Result<Value> {
        Ok(Value::Name(names[self.among(what, names.iter().map(|name| &**name))?].clone()))
    }
}

impl<'a> Keyed<'a, '_> {
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.found[self.names.iter().position(|known| *known == name)?]
    }

    pub fn need(&self, name: &str) -> Result<Node<'a>> {
        self.get(name).map_or_else(|| self.node.fail(format!("`{name}` is missing")), Ok)
    }

    /// Reads a key that may be left out.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// The items under a key that may be left out.
    pub fn items(&self, name: &str) -> Vec<Node<'a>> {
        self.get(name).map(|node| node.items()).unwrap_or_default()
    }

    /// The settings of `kind` that the table gives.
    pub fn settings(&self, kind: &Kind, catalogue: &Catalogue) -> Result<Settings> {
        let given =
            kind.settings.iter().filter_map(|setting| Some((setting, self.get(&setting.id)?)));
        given
            .map(|(setting, node)| {
                Ok((setting.id.clone(), node.setting(&setting.domain, catalogue)?))
            })
            .collect()
    }
}

/// `fixed`, then the names of `kind`'s settings.
pub(super) fn keys_of<'a>(kind: &'a Kind, fixed: &[&'a str]) -> Vec<&'a str> {
    fixed.iter().copied().chain(kind.settings.iter().map(|setting| &*setting.id)).collect()
}
