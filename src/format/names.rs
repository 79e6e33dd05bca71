//! Names as people type them: in any letter case, and now and then misspelt.

use crate::model::{Catalogue, Name};

/// The most names that a hint lists.
const MAX_LISTED: usize = 40;
/// How much of a name is looked at and shown.
const MAX_LETTERS: usize = 80;

/// A name that means nothing, and what might have been meant.
#[derive(Debug)]
pub struct Unknown {
    pub message: String,
    pub help: String,
}

impl Unknown {
    pub fn new<'a>(what: &str, wanted: &str, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let listed: Vec<&str> = names.clone().take(MAX_LISTED + 1).collect();
        let help = match nearest_name(wanted, names) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if listed.is_empty() => "there are none here".into(),
            None if listed.len() > MAX_LISTED => String::new(),
            None => format!("choose from {}", listed.join(", ")),
        };
        Self { message: format!("unknown {what} `{wanted:.MAX_LETTERS$}`"), help }
    }

    /// For the name of a kind of tile or creature, with these `tags`, where a tag belongs.
    pub fn kind_as_tag(class: &str, name: &str, tags: &[Name]) -> Self {
        let add = format!("add \"{name}\" to the `tags` in its rule");
        let help = match tags {
            [] => add,
            _ => format!("use a tag that it has ({}), or {add}", tags.join(", ")),
        };
        Self { message: format!("`{name}` is a kind of {class}, not a tag"), help }
    }
}

/// The name that `wanted` may be a misspelling of.
pub fn nearest_name<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = plain(wanted);
    let distances = names.map(|name| (strsim::osa_distance(&wanted, &plain(name)), name));
    let near =
        |&(distance, name): &(usize, &str)| distance <= name.len().min(wanted.len()).div_ceil(3);
    distances.filter(near).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The index of one of the catalogue's tags.
pub fn find_tag(wanted: &str, catalogue: &Catalogue) -> Result<usize, Unknown> {
    find_name("tag", wanted, catalogue.tags.iter().map(|tag| &**tag)).map_err(|unknown| {
        let tiles = catalogue.tiles.iter().map(|it| ("tile", &it.kind.id, &it.tags));
        let creatures = catalogue.creatures.iter().map(|it| ("creature", &it.kind.id, &it.tags));
        let kind = tiles.chain(creatures).find(|(_, id, _)| plain(id) == plain(wanted));
        kind.map_or(unknown, |(class, id, tags)| Unknown::kind_as_tag(class, id, tags))
    })
}

/// The help for a string that spells a number or a flag, or else nothing.
pub fn unquoted(text: &str) -> String {
    let is_bare = text.parse::<i64>().is_ok() || text.parse::<bool>().is_ok();
    if is_bare { format!("write {text} without the quotes") } else { String::new() }
}

fn plain(name: &str) -> String {
    let letters =
        name.chars().take(MAX_LETTERS).filter(|it| !it.is_whitespace() && !"-_".contains(*it));
    letters.flat_map(char::to_lowercase).collect()
}

/// The index of the name that `wanted` means. `South East` and `south_east` both mean `south-east`,
/// as long as no other name reads that way.
pub fn find_name<'a>(
    what: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Unknown> {
    if let Some(index) = names.clone().position(|name| name == wanted) {
        return Ok(index);
    }
    let plain_wanted = plain(wanted);
    let mut alike = names.clone().enumerate().filter(|(_, name)| plain(name) == plain_wanted);
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, one)), Some((_, other))) => Err(Unknown {
            message: format!("the {what} `{wanted:.MAX_LETTERS$}` could be `{one}` or `{other}`"),
            help: "spell it exactly as one of them".into(),
        }),
        (None, _) => Err(Unknown::new(what, wanted, names)),
    }
}

/// A path under `assets/`, however the author wrote it.
pub fn asset_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    path.trim_start_matches("./").trim_start_matches('/').trim_start_matches("assets/").into()
}
