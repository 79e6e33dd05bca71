//! Checks that every picture and sound that the rules name is there.

use super::Files;
use crate::{
    format::{Diagnostic, Unknown, WorldFile},
    rules::Rules,
    sim::{Class, Scripts},
};

pub(super) fn check(files: &Files, rules: &Rules, basics: &WorldFile) -> Vec<Diagnostic> {
    let book = rules.book();
    let find = |path: &str| match files.snapshot.file(&format!("assets/{path}")) {
        Some(_) => Ok(()),
        None => {
            let all = files.snapshot.files("assets");
            let paths = all.iter().map(|(path, _)| &path["assets/".len()..]);
            let Unknown { help, .. } = Unknown::new("asset", path, paths);
            Err(Unknown { message: format!("there is no file `assets/{path}`"), help })
        }
    };
    let mut errors = Vec::from_iter(
        basics.wisp_sprite.resolve(|_| find(&book.catalogue.wisp)).err().map(|it| *it),
    );
    for rule in Class::ALL.into_iter().flat_map(|class| book.rules(class)) {
        for path in rules.mentions(rule).assets.iter().chain(rules.mark_sprites(rule)) {
            if let Err(Unknown { message, help }) = find(path) {
                errors.push(rules.source(rule).error_at_string(path, message).with_help(help));
            }
        }
    }
    errors
}
