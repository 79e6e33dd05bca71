//! A design's file.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Diagnostic, Result, TextFile, find_name,
    layout::lay_out,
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
        let top = Node::root(&file, &document).keyed(&["runes"])?;
        let (design, spans) = read_runes(top.need("runes")?, catalogue)?;
        drop(document);
        Ok(Self { design, file, spans })
    }

    /// Says at its line why a rune can't take part.
    pub fn explain(&self, flaw: &Flaw) -> Diagnostic {
        let span = self.spans.get(&flaw.rune).cloned().unwrap_or_default();
        self.file.error(span, format!("`{}` can't work: {}", flaw.rune, flaw.reason))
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
        keys.extend(inputs.iter().map(|input| &**input));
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
        let at = rune.read("at", |at| match at.pair().map(|(x, y)| Point(x, y)) {
            Some(point) if point.is_on_the_loom() => Ok(point),
            _ => at.wrong(&format!("[x, y], in whole numbers within {LOOM_REACH} of zero")),
        })?;
        unplaced.extend(at.is_none().then(|| id.clone()));
        let settings = rune.settings(kind, catalogue)?;
        design.runes.insert(id, Rune::new(kind.id.clone(), at.unwrap_or_default(), settings));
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
