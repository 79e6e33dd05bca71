//! Imports run one way, down the table below, and each module keeps clear of what it must not know.
//! Test code is exempt: it may build whatever it tests against.

use std::{fs, path::Path};

use crate::support::{Folder, repository};

const HTTP: &str = "axum hyper hyper_util tower_http tokio_tungstenite";
const SOCKETS: &str = "tokio::net std::net";
const STORAGE: &str = "rusqlite std::fs";

/// From the top down, each module with the paths that it must not name.
const LAYERS: &[(&str, &[&str])] = &[
    ("bench", &[]),
    ("cli", &[]),
    ("remote", &["crate::server crate::host crate::gallery crate::saves crate::room"]),
    ("server", &["crate::rules crate::sim mlua"]),
    ("host", &[HTTP]),
    ("gallery", &[HTTP, SOCKETS]),
    ("saves", &[HTTP, SOCKETS]),
    ("room", &[HTTP, SOCKETS, STORAGE, "tokio std::time::SystemTime SystemTime Instant::now"]),
    ("protocol", &[]),
    ("identity", &["crate::murphy crate::world crate::rules crate::sim crate::model"]),
    ("murphy", &[]),
    ("world", &[]),
    ("rules", &[]),
    ("sim", &[STORAGE, "mlua tokio std::time"]),
    ("format", &[]),
    ("model", &[HTTP, STORAGE, "mlua tokio crate::content crate::embedded"]),
    ("content", &["mlua crate::embedded"]),
    ("embedded", &[]),
    ("pace", &["tokio Instant::now"]),
    ("machine", &[]),
];

/// Words, `::` and single marks, without comments, strings and characters.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let past = |from: usize, end: &str| {
            source[from..].find(end).map_or(source.len(), |at| from + at + end.len())
        };
        let raw = source.trim_start_matches('b').strip_prefix('r');
        let fence = raw.and_then(|rest| {
            let inside = rest.trim_start_matches('#');
            inside
                .starts_with('"')
                .then(|| (source.len() - inside.len(), rest.len() - inside.len()))
        });
        let (length, is_token) = match first {
            '/' if source.starts_with("//") => (past(0, "\n"), false),
            '/' if source.starts_with("/*") => (past(0, "*/"), false),
            _ if let Some((quote, hashes)) = fence => {
                (past(quote + 1, &format!("\"{}", "#".repeat(hashes))), false)
            }
            '"' => {
                let mut end = 1;
                while source.as_bytes()[end] != b'"' {
                    end += if source.as_bytes()[end] == b'\\' { 2 } else { 1 };
                }
                (end + 1, false)
            }
            '\'' if source.starts_with("'\\") => (past(3, "'"), false),
            '\'' if source.chars().nth(2) == Some('\'') => (past(1, "'"), false),
            ':' if source.starts_with("::") => (2, true),
            _ if is_word(first) => {
                (source.find(|next| !is_word(next)).unwrap_or(source.len()), true)
            }
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_token.then_some(&source[..length]));
        source = &source[length..];
    }
    tokens
}

/// The length of the item that `tokens` start with.
fn item_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" if depth == 0 => return at,
            "}" if depth == 1 => return at + 1,
            "}" | ")" | "]" => depth -= 1,
            ";" if depth == 0 => return at + 1,
            _ => {}
        }
    }
    tokens.len()
}

/// Reads one path, or all that a `{…}` group spells out, and returns how many tokens that took.
fn read_paths<'a>(
    tokens: &[&'a str],
    mut path: Vec<&'a str>,
    into: &mut Vec<Vec<&'a str>>,
) -> usize {
    let mut at = 0;
    while tokens[at] != "{" {
        path.push(tokens[at]);
        if tokens.get(at + 1) != Some(&"::") {
            into.push(path);
            return at + 1;
        }
        at += 2;
    }
    loop {
        match tokens[at] {
            "}" => return at + 1,
            "{" | "," => at += 1,
            "as" => at += 2,
            _ => at += read_paths(&tokens[at..], path.clone(), into),
        }
    }
}

fn check_file(src: &Path, module: &[&str], breaches: &mut Vec<String>) {
    let stem = if module.is_empty() { "lib".into() } else { module.join("/") };
    let read = |end: &str| fs::read_to_string(src.join(format!("{stem}{end}")));
    let source = read(".rs").or_else(|_| read("/mod.rs")).unwrap();
    check_module(src, module, &tokens(&source), breaches);
}

fn check_module(src: &Path, module: &[&str], mut tokens: &[&str], breaches: &mut Vec<String>) {
    let mut paths = Vec::new();
    while !tokens.is_empty() {
        let length = match tokens {
            ["#", "[", "cfg", "(", "test", ..] | ["#", "[", "cfg", "(", "all", "(", "test", ..] => {
                item_length(tokens)
            }
            ["mod", name, next, ..] => {
                let (inner, length) = ([module, &[name]].concat(), item_length(tokens));
                if layer(inner[0]).is_none() {
                    breaches.push(format!("{name} has no place in the table"));
                } else if *next == ";" {
                    check_file(src, &inner, breaches);
                } else {
                    check_module(src, &inner, &tokens[3..length - 1], breaches);
                }
                length
            }
            [word, "::", ..] | ["use", word, ";" | "as", ..]
                if word.starts_with(char::is_alphabetic) =>
            {
                let start = usize::from(tokens[0] == "use");
                start + read_paths(&tokens[start..], Vec::new(), &mut paths)
            }
            _ => 1,
        };
        tokens = &tokens[length..];
    }
    let breaking = paths.iter().filter(|path| !module.is_empty() && !may_name(module, path));
    breaches
        .extend(breaking.map(|path| format!("{} names {}", module.join("::"), path.join("::"))));
}

fn layer(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.0 == name)
}

fn may_name(module: &[&str], path: &[&str]) -> bool {
    let ups = path.iter().take_while(|name| **name == "super").count();
    let path = match ups {
        0 => path.to_vec(),
        _ => [&["crate"], &module[..module.len() - ups], &path[ups..]].concat(),
    };
    let own = layer(module[0]).unwrap();
    let goes_up = matches!(path[..], ["crate", name, ..] if layer(name).is_none_or(|it| it < own));
    let mut unknowable = LAYERS[own].1.iter().flat_map(|paths| paths.split(' '));
    !goes_up
        && !unknowable.any(|other| {
            let other: Vec<_> = other.split("::").collect();
            path.starts_with(&other) || (other.len() > 1 && path.ends_with(&other))
        })
}

fn breaches(src: &Path) -> Vec<String> {
    let mut breaches = Vec::new();
    check_file(src, &[], &mut breaches);
    breaches
}

#[test]
fn imports_run_down_the_table() {
    assert_eq!(breaches(&repository().join("src")), Vec::<String>::new());
}

#[test]
fn the_checker_catches_each_way_up() {
    let src = Folder::empty();
    src.write("lib.rs", "mod sim; mod room; mod stray; pub use room::Room;");
    src.write("room.rs", "use std::time::Instant; fn f() { std::time::Instant::now(); }");
    src.write("sim/step.rs", "use super::{State, super::world::World}; use mlua as lua;");
    src.write(
        "sim/mod.rs",
        r##"
        use crate::{model::Hex, room::{Room as R, self}};
        use std::{fmt, fs};
        mod step;
        #[cfg(test)] mod tests;
        #[cfg(test)] mod more { use crate::host; }
        // crate::host
        fn f<'a>(_: &'a str) { g('"', "crate::host \" ", r#"" crate::host"#); tokio::spawn(crate::cli::main); }
        "##,
    );
    assert_eq!(
        breaches(src.path()),
        [
            "sim::step names super::super::world::World",
            "sim::step names mlua",
            "sim names crate::room::Room",
            "sim names crate::room::self",
            "sim names std::fs",
            "sim names tokio::spawn",
            "sim names crate::cli::main",
            "room names std::time::Instant::now",
            "stray has no place in the table",
        ]
    );
}
