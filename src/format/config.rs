//! A server's config file: a flat table of values, as they would be typed after flags.

use std::ops::Range;

use toml::de::DeValue;

use super::{Result, TextFile, toml::Node};

/// One value under a key, alone or in a list.
pub struct Configured {
    pub key: String,
    pub text: String,
    pub span: Range<usize>,
}

pub fn read_config(file: &TextFile, keys: &[&str]) -> Result<Vec<Configured>> {
    let table = file.parse()?;
    let table = Node::root(file, &table).keyed(keys)?;
    let values = keys.iter().flat_map(|key| table.items(key).into_iter().map(move |it| (key, it)));
    values
        .map(|(key, node)| {
            Ok(Configured { key: (*key).into(), text: text_of(node)?, span: node.value.span() })
        })
        .collect()
}

fn text_of(node: Node) -> Result<String> {
    match node.value.get_ref() {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(flag) => Ok(flag.to_string()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| node.wrong("a smaller number"), |number| Ok(number.to_string())),
        _ => node.wrong("text in quotes, a whole number, true or false"),
    }
}
