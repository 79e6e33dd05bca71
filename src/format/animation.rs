//! `assets/**/*.anim.toml`: pictures that are shown in turn.

use super::{Medium, Reference, Result, TextFile, toml::Node};
use crate::model::Animation;

/// The client goes by the same ending.
pub const ANIMATION_ENDING: &str = ".anim.toml";
const MAX_FRAMES: i32 = 64;

#[derive(Clone, Debug)]
pub struct AnimationFile {
    pub animation: Animation,
    /// Where each of its pictures is named.
    pub pictures: Vec<Reference>,
}

pub fn is_animation(path: &str) -> bool {
    let start = path.len().saturating_sub(ANIMATION_ENDING.len());
    path.get(start..).is_some_and(|ending| ending.eq_ignore_ascii_case(ANIMATION_ENDING))
}

pub fn read_animation(file: &TextFile) -> Result<AnimationFile> {
    let document = file.parse()?;
    let top =
        Node::root(file, &document).keyed(&["pictures", "columns", "rows", "frames", "fps"])?;
    let number = |key, most| top.read(key, |node| node.number(1..=most));
    let listed = top.need("pictures")?;
    let pictures: Vec<_> = listed.items().into_iter().map(picture).collect::<Result<_>>()?;
    if !(1..=MAX_FRAMES as usize).contains(&pictures.len()) {
        return listed.wrong(&format!("a picture, or a list of 1 to {MAX_FRAMES}"));
    }
    let columns = number("columns", MAX_FRAMES)?.unwrap_or(1);
    let rows = number("rows", MAX_FRAMES)?.unwrap_or(1);
    let cells = pictures.len() as i32 * columns * rows;
    let frames = number("frames", cells.min(MAX_FRAMES))?.unwrap_or(cells);
    if frames > MAX_FRAMES {
        return listed.fail(format!("this makes {frames} frames, and the most is {MAX_FRAMES}"));
    }
    let animation = Animation {
        pictures: pictures.iter().map(|picture| picture.text.clone()).collect(),
        columns: columns as u8,
        rows: rows as u8,
        frames: frames as u8,
        fps: number("fps", 60)?.unwrap_or(8) as u8,
    };
    Ok(AnimationFile { animation, pictures })
}

fn picture(node: Node) -> Result<Reference> {
    let mut picture = Reference::new(Some(node), "pictures", "")?;
    picture.text = super::asset_path(&picture.text);
    match Medium::of(&picture.text) {
        Some(Medium::Svg | Medium::Raster) => Ok(picture),
        _ => node.fail("a frame must come from an SVG, PNG, JPEG, WebP or GIF picture"),
    }
}
