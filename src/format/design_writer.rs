//! Writes a design's file, as a person would have.

use std::collections::BTreeMap;

use crate::model::*;

/// A name that tells what a rune is. Runes act in the order of their ids, which the number keeps.
pub(super) fn numbered(index: usize, count: usize, rune: &Rune) -> RuneId {
    let label = rune.label.as_deref().unwrap_or_default().to_ascii_lowercase();
    let words = label.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let words = Some(words.collect::<Vec<_>>().join("-")).filter(|words| !words.is_empty());
    let (number, width) = (index + 1, count.to_string().len());
    let id = format!("{number:0width$}-{:.MAX_LABEL$}", words.as_deref().unwrap_or(&rune.kind));
    id.parse().expect("a number and a part of a name make an id")
}

/// Whether a page made it up.
fn is_minted(id: &RuneId) -> bool {
    id.bytes().take_while(u8::is_ascii_hexdigit).count() >= 10
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn key(name: &str) -> String {
    if name.is_ascii() { name.into() } else { quoted(name) }
}

/// Names that people gave are kept, unless some rune has none.
pub fn write_design(Design { runes, threads, notes }: &Design, catalogue: &Catalogue) -> String {
    let needs_names = runes.keys().any(is_minted);
    let name = |(index, (id, rune))| {
        (id, if needs_names { numbered(index, runes.len(), rune) } else { RuneId::clone(id) })
    };
    let names: BTreeMap<&RuneId, RuneId> = runes.iter().enumerate().map(name).collect();
    let outputs: BTreeMap<_, _> = catalogue.runes.iter().map(|it| (&it.kind.id, it)).collect();
    let mut sources = BTreeMap::<&RuneId, BTreeMap<&Name, Vec<String>>>::new();
    for Thread { from, output, to, input } in threads {
        let kind = outputs.get(&runes[from].kind);
        let is_plain = kind.is_some_and(|kind| kind.outputs == std::slice::from_ref(output));
        let port = if is_plain { String::new() } else { format!(".{output}") };
        let source = quoted(&format!("{}{port}", names[from]));
        sources.entry(to).or_default().entry(input).or_default().push(source);
    }

    let width = names.values().map(|name| key(name).chars().count()).max().unwrap_or(0);
    let mut text = String::from("[runes]\n");
    for (id, Rune { kind, at: Point(x, y), settings, muted, label }) in runes {
        let mut fields = vec![format!("kind = {}", quoted(kind))];
        fields.extend(settings.iter().map(|(name, value)| format!("{} = {value}", key(name))));
        for (input, sources) in sources.remove(id).unwrap_or_default() {
            fields.push(match &sources[..] {
                [source] => format!("{} = {source}", key(input)),
                _ => format!("{} = [{}]", key(input), sources.join(", ")),
            });
        }
        fields.extend(label.iter().map(|label| format!("label = {}", quoted(label))));
        fields.extend(muted.then(|| "muted = true".into()));
        let (name, fields) = (key(&names[id]), fields.join(", "));
        text += &format!("{name:width$} = {{ {fields}, at = [{x}, {y}] }}\n");
    }
    for Note { at: Point(x, y), text: words } in notes.values() {
        text += &format!("\n[[note]]\nat = [{x}, {y}]\ntext = {}\n", quoted(words));
    }
    text
}
