//! `world/world.toml`.

use super::{Diagnostic, Result, TextFile, Unknown, toml::Node};
use crate::model::{Name, WorldId};

pub const WORLD_FILE: &str = "world/world.toml";

#[derive(Clone, Debug)]
pub struct WorldFile {
    pub text: String,
    pub id: WorldId,
    pub name: String,
    /// The tile under a wisp's start.
    pub ground: Reference,
    /// The tile of every cell off the map.
    pub edge: Reference,
    /// Tags to offer although no rule has them yet.
    pub tags: Vec<Name>,
    pub wisp_sprite: Reference,
    pub wisp_face: bool,
    /// The tags that close a cell to a wisp.
    pub wisp_avoids: Vec<Reference>,
}

/// A name that can only be looked up once the rules are read.
#[derive(Clone, Debug)]
pub struct Reference {
    pub text: String,
    /// Where it stands, or for a default, how to change it.
    place: Diagnostic,
}

impl Reference {
    pub(super) fn new(node: Option<Node>, key: &str, usual: &str) -> Result<Self> {
        Ok(match node {
            Some(node) => {
                Self { text: node.text()?.into(), place: node.file.error(node.value.span(), "") }
            }
            None => {
                let help = format!("that is the default for `{key}`; set it in this file");
                Self {
                    text: usual.into(),
                    place: Diagnostic::error(WORLD_FILE, "").with_help(help),
                }
            }
        })
    }

    pub fn resolve<T>(
        &self,
        find: impl FnOnce(&str) -> std::result::Result<T, Unknown>,
    ) -> Result<T> {
        find(&self.text).map_err(|Unknown { message, help }| {
            let error = Diagnostic { message: super::printable(&message), ..self.place.clone() };
            Box::new(if error.help.is_some() { error } else { error.with_help(help) })
        })
    }
}

pub fn read_world(file: &TextFile) -> Result<WorldFile> {
    let document = file.parse()?;
    let top =
        Node::root(file, &document).keyed(&["id", "name", "ground", "edge", "tags", "wisp"])?;
    let id = top.need("id")?;
    let id: WorldId = id.text()?.trim().parse().or_else(|error| id.fail(format!("{error}")))?;
    let wisp = top.read("wisp", |wisp| wisp.keyed(&["sprite", "face", "avoids"]))?;
    let of_wisp = |key| wisp.as_ref().and_then(|wisp| wisp.get(key));
    let avoided =
        of_wisp("avoids").map_or(vec![None], |tags| tags.items().into_iter().map(Some).collect());
    let tag = |node: Node| {
        node.text()?.to_lowercase().parse().or_else(|error| node.fail(format!("{error}")))
    };
    Ok(WorldFile {
        text: file.text.clone(),
        name: top.read("name", |name| name.prose(80))?.unwrap_or_else(|| id.to_string()),
        id,
        ground: Reference::new(top.get("ground"), "ground", "floor")?,
        edge: Reference::new(top.get("edge"), "edge", "wall")?,
        tags: top.items("tags").into_iter().map(tag).collect::<Result<_>>()?,
        wisp_sprite: Reference::new(of_wisp("sprite"), "wisp.sprite", "wisp.svg")?,
        wisp_face: of_wisp("face").map_or(Ok(false), |face| face.flag())?,
        wisp_avoids: (avoided.into_iter())
            .map(|tag| Reference::new(tag, "wisp.avoids", "solid"))
            .collect::<Result<_>>()?,
    })
}
