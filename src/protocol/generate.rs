//! Keeps the client's generated files equal to what the Rust types say.
//! `UPDATE_GENERATED=1 cargo test --lib generate` rewrites them.

use std::{any::TypeId, collections::BTreeMap, fs, path::Path};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use ts_rs::{Config, TS, TypeVisitor};

use super::*;
use crate::model::{self, Catalogue, Design, LevelEntry, LevelSheet, Op, Overlay};

fn assert_up_to_date(path: &str, expected: &str) {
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
    all.visit::<RecentRoot>();
    all.visit::<NewRoom>();
    all.visit::<NewFork>();
    all.visit::<RoomMade>();
    all.visit::<ApiError>();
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

/// Draws from few ids, so that operations often meet what another has changed or removed.
fn random_op(rng: &mut Xoshiro256PlusPlus) -> Op {
    let mut pick =
        |options: serde_json::Value| options.as_array().unwrap().choose(rng).unwrap().clone();
    let runes = json!(["a", "b", "c", "constructor"]);
    let (id, other) = (pick(runes.clone()), pick(runes));
    let at = pick(json!([[0, 0], [3, 1], [1, 12]]));
    let thread =
        json!({ "from": id, "output": "out", "to": other, "input": pick(json!(["a", "b"])) });
    let value = pick(json!([null, true, 3, "ahead", [1, 4]]));
    let tile =
        pick(json!([null, { "kind": "wall" }, { "kind": "portal", "settings": { "to": [1, 2] } }]));
    let (actor, kind) = (pick(json!(["wisp-2", "x", "y"])), pick(json!(["shade", "sentry"])));
    let kind = if actor == "wisp-2" { json!("wisp") } else { kind };
    let add_rune = json!({ "op": "add-rune", "id": id, "rune": { "kind": kind, "at": at } });
    let add_thread = json!({ "op": "add-thread", "thread": thread });
    let rare =
        pick(json!([{ "op": "clear-overlay" }, { "op": "remove-rune", "id": other }, add_rune]));
    let op = json!([
        add_rune, add_rune, add_thread, add_thread, add_thread, rare,
        { "op": "remove-rune", "id": id },
        { "op": "move-rune", "id": id, "at": at },
        { "op": "set-rune", "id": id, "setting": pick(json!(["look", "range"])), "value": value },
        { "op": "remove-thread", "thread": thread },
        { "op": "paint", "at": at, "tile": tile },
        { "op": "drop-actor", "id": actor, "actor": { "kind": kind, "at": at, "facing": "west" } },
        { "op": "remove-actor", "id": actor },
        { "op": "add-wisp", "claim": id, "numbers": [2, 7], "cells": [at, [3, 1]], "facing": "east" },
    ]);
    serde_json::from_value(pick(op)).unwrap()
}

/// One line per edit, each applied to what the line before left.
#[test]
fn edit_vectors_match() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut design, mut overlay) = (Design::default(), Overlay::default());
    let mut text = String::new();
    for _ in 0..120 {
        let ops: Vec<Op> = (0..rng.random_range(1..6)).map(|_| random_op(&mut rng)).collect();
        model::apply(&ops, &mut design, &mut overlay).unwrap();
        let joined = |id| design.runes.contains_key(id);
        assert!(design.threads.iter().all(|thread| joined(&thread.from) && joined(&thread.to)));
        text += &format!("{}\n", json!({ "ops": ops, "design": design, "overlay": overlay }));
    }
    assert_up_to_date("client/tests/edit-vectors.jsonl", &text);
}
