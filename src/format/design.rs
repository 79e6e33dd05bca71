//! A design's file.

use std::{collections::BTreeMap, ops::Range};

use super::{
    CodeError, Diagnostic, Result, TextFile, find_name,
    layout::lay_out,
    read_code,
    toml::{Node, keys_of},
};
use crate::model::*;

type Spans = BTreeMap<RuneId, Range<usize>>;

#[derive(Debug)]
pub struct DesignFile {
    pub design: Design,
    pub file: TextFile,
    spans: Spans,
}

impl DesignFile {
    pub fn read(file: TextFile, catalogue: &Catalogue) -> Result<Self> {
        let document = file.parse()?;
        let top = Node::root(&file, &document).keyed(&["runes", "note"])?;
        let (mut design, spans) = read_runes(top.need("runes")?, catalogue)?;
        for (index, note) in top.items("note").into_iter().enumerate() {
            if index == MAX_NOTES {
                return note.fail(format!("a design has at most {MAX_NOTES} notes"));
            }
            design.notes.insert(note_id(index), read_note(note, index)?);
        }
        drop(document);
        Ok(Self { design, file, spans })
    }

    /// Takes a share code or a design link as well, in a text that is not a design's TOML.
    pub fn read_or_decode(file: TextFile, catalogue: &Catalogue) -> Result<Self> {
        if file.text.to_lowercase().contains("[runes") || file.parse().is_ok() {
            return Self::read(file, catalogue);
        }
        Self::decode(file.clone()).unwrap_or_else(|| Self::read(file, catalogue))
    }

    /// Gives `None` if the text holds nothing like a share code.
    pub fn decode(file: TextFile) -> Option<Result<Self>> {
        match read_code(&file.text) {
            Ok(design) => Some(Ok(Self { design, file, spans: Spans::new() })),
            Err(CodeError::Missing) => None,
            Err(error) => Some(Err(Diagnostic::error(file.path, error.to_string()).into())),
        }
    }

    /// Says why a rune can't take part, at its line if it has one.
    pub fn explain(&self, flaw: &Flaw) -> Diagnostic {
        let message = format!("`{}` can't work: {}", flaw.rune, flaw.reason);
        match self.spans.get(&flaw.rune) {
            Some(span) => self.file.error(span.clone(), message),
            None => Diagnostic::error(&self.file.path, message),
        }
    }
}

/// Files and codes give notes no names, but keep their order.
pub(super) fn note_id(index: usize) -> NoteId {
    format!("note-{index:03}").parse().expect("a word and a number make an id")
}

/// Notes without a place stack up above the origin, where no rune is laid out.
fn read_note(node: Node, index: usize) -> Result<Note> {
    let note = node.keyed(&["text", "at"])?;
    let words = note.need("text")?;
    let text = words.text()?.replace('\t', " ");
    if !is_note(&text) {
        return words.fail(EditError::Note.to_string());
    }
    let at = note.read("at", read_point)?.unwrap_or(Point(0, -160 * (index as i32 + 1)));
    Ok(Note { at, text })
}

fn read_label(node: Node) -> Result<Option<String>> {
    match node.text()? {
        "" => Ok(None),
        text if is_label(text) => Ok(Some(text.into())),
        _ => node.fail(EditError::Label.to_string()),
    }
}

fn read_point(node: Node) -> Result<Point> {
    match node.pair().map(|(x, y)| Point(x, y)) {
        Some(point) if point.is_on_the_loom() => Ok(point),
        _ => node.wrong(&format!("[x, y], in whole numbers within {LOOM_REACH} of zero")),
    }
}

pub(super) fn read_runes(table: Node, catalogue: &Catalogue) -> Result<(Design, Spans)> {
    let entries = table.entries()?;
    if entries.len() > MAX_RUNES {
        return table.fail(format!("a design has at most {MAX_RUNES} runes"));
    }
    let mut kinds = BTreeMap::new();
    let mut spans = Spans::new();
    let mut ids = Vec::new();
    for entry in &entries {
        let id: RuneId = entry
            .key
            .parse()
            .map_err(|error| table.file.error(entry.key_span(), format!("{error}")))?;
        let index =
            entry.kind()?.among("rune", catalogue.runes.iter().map(|rune| &*rune.kind.id))?;
        kinds.insert(id.clone(), &catalogue.runes[index]);
        spans.insert(id.clone(), entry.key_span());
        ids.push(id);
    }
    let mut design = Design::default();
    let mut unplaced = Vec::new();
    for (entry, id) in entries.iter().zip(ids) {
        let RuneKind { kind, inputs, .. } = kinds[&id];
        let mut keys = keys_of(kind, &["kind", "at"]);
        keys.extend(inputs.iter().map(|input| &**input).chain(["label", "muted"]));
        let rune = entry.keyed(&keys)?;
        for input in inputs {
            for source in rune.items(input) {
                let (from, output) = read_source(source, &kinds)?;
                design.threads.insert(Thread {
                    from,
                    output,
                    to: id.clone(),
                    input: input.clone(),
                });
            }
        }
        if design.threads.len() > MAX_THREADS {
            return entry.fail(format!("a design has at most {MAX_THREADS} threads"));
        }
        let at = rune.read("at", read_point)?;
        unplaced.extend(at.is_none().then(|| id.clone()));
        let settings = rune.settings(kind, catalogue)?;
        let label = rune.read("label", read_label)?.flatten();
        let muted = rune.read("muted", |muted| muted.flag())?.unwrap_or_default();
        let (kind, at) = (kind.id.clone(), at.unwrap_or_default());
        design.runes.insert(id, Rune { kind, at, settings, muted, label });
    }
    lay_out(&mut design, &unplaced);
    Ok((design, spans))
}

/// `"name"`, or `"name.port"`.
fn read_source(node: Node, kinds: &BTreeMap<RuneId, &RuneKind>) -> Result<(RuneId, Name)> {
    let text =
        node.text().or_else(|_| node.wrong("a rune's name in quotes, or a list of them"))?.trim();
    let (name, port) = text.split_once('.').map_or((text, None), |(name, port)| (name, Some(port)));
    let (id, RuneKind { kind, outputs, .. }) = match kinds.get_key_value(name) {
        Some(exact) => exact,
        None => {
            let index = node.known(find_name("rune name", name, kinds.keys().map(|id| &**id)))?;
            kinds.iter().nth(index).expect("it was just found")
        }
    };
    let index = match (port, outputs.len()) {
        (_, 0) => return node.fail(format!("`{id}` is a `{}` rune, which has no output", kind.id)),
        (Some(port), _) => node.known(find_name("output", port, outputs.iter().map(|it| &**it)))?,
        (None, 1) => 0,
        (None, _) => {
            let choices: Vec<String> =
                outputs.iter().map(|port| format!("\"{id}.{port}\"")).collect();
            return node
                .fail(format!("`{id}` has several outputs: write {}", choices.join(" or ")));
        }
    };
    Ok((id.clone(), outputs[index].clone()))
}
