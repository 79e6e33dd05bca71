//! Keeps the client's generated files equal to what the Rust types say.
//! `UPDATE_GENERATED=1 cargo test --lib generate` rewrites them.

use std::{any::TypeId, collections::BTreeMap, fs, path::Path};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use ts_rs::{Config, TS, TypeVisitor};

use super::*;
use crate::model::{self, Catalogue, Design, LevelEntry, LevelSheet, Op, Overlay};

pub fn assert_up_to_date(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, expected).unwrap();
    }
    assert!(
        fs::read_to_string(&file).is_ok_and(|found| found == expected),
        "{path} has drifted from the Rust types: run `UPDATE_GENERATED=1 cargo test --lib generate`"
    );
}

/// Collects the declaration of every type that it is shown, and of those that they mention.
struct Declarations {
    config: Config,
    seen: Vec<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.seen.contains(&TypeId::of::<T>()) {
            return;
        }
        self.seen.push(TypeId::of::<T>());
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        let clash = self.by_name.insert(T::ident(&self.config), text);
        assert_eq!(clash, None, "two types share a name");
        T::visit_dependencies(self);
    }
}

#[test]
fn typescript_types_match() {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: Vec::new(), by_name: BTreeMap::new() };
    all.visit::<ClientMessage>();
    all.visit::<ServerMessage>();
    all.visit::<Lobby>();
    all.visit::<RecentRoots>();
    all.visit::<NewRoom>();
    all.visit::<NewFork>();
    all.visit::<SharedDesign>();
    all.visit::<Imported>();
    all.visit::<Exported>();
    all.visit::<ImportedLevel>();
    all.visit::<ExportedLevel>();
    all.visit::<RoomMade>();
    all.visit::<ApiError>();
    all.visit::<GallerySearch>();
    all.visit::<GalleryPage>();
    all.visit::<GalleryVisitor>();
    all.visit::<GalleryLevel>();
    all.visit::<GalleryRoom>();
    all.visit::<Publication>();
    all.visit::<Submission>();
    all.visit::<Asker>();
    all.visit::<Feats>();
    all.visit::<Account>();
    all.visit::<AccountRequest>();
    all.visit::<SignInRequest>();
    all.visit::<SignInBegun>();
    all.visit::<Catalogue>();
    all.visit::<LevelEntry>();
    all.visit::<LevelSheet>();
    all.visit::<model::Animation>();
    let mut text = format!(
        "// Generated from src/protocol by `UPDATE_GENERATED=1 cargo test --lib generate`.\n\n\
         export const VERSION = {VERSION};\n"
    );
    for line in
        all.by_name.values().flat_map(|declaration| [""].into_iter().chain(declaration.lines()))
    {
        text.extend([line.trim_end(), "\n"]);
    }
    assert_up_to_date("client/src/protocol/generated.ts", &text);
}

/// One line per edit, each applied to what the line before left, with the edit that undoes it.
#[test]
fn edit_vectors_match() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut design, mut overlay) = (Design::default(), Overlay::default());
    let mut inverses: Vec<Vec<Op>> = Vec::new();
    let mut text = String::new();
    for _ in 0..200 {
        let recent = &inverses[inverses.len().saturating_sub(4)..];
        let ops = match recent.choose(&mut rng) {
            Some(inverse) if rng.random_ratio(1, 3) => inverse.clone(),
            _ => (0..rng.random_range(1..6)).map(|_| model::random_op(&mut rng)).collect(),
        };
        let inverse = model::apply_and_invert(&ops, &mut design, &mut overlay);
        let line = json!({ "ops": ops, "design": design, "overlay": overlay, "inverse": inverse });
        text += &format!("{line}\n");
        inverses.push(inverse);
    }
    assert_up_to_date("client/tests/edit-vectors.jsonl", &text);
}
