//! Type-checks and lints Luau in strict mode: `check-luau PATH...` takes files, folders, and
//! Markdown whose `luau` blocks begin with their path from the current folder, as `-- world/...`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use luau_analyze::Checker;

/// Luau text, and where it stands.
struct Source {
    /// What its `require`s are relative to.
    path: PathBuf,
    file: PathBuf,
    lines_before: usize,
    text: String,
}

fn gather(file: &Path, sources: &mut Vec<Source>) -> io::Result<()> {
    if file.is_dir() {
        return fs::read_dir(file)?.try_for_each(|entry| gather(&entry?.path(), sources));
    }
    let mut add = |path: &Path, lines_before, text: &str| {
        sources.push(Source {
            path: path.into(),
            file: file.into(),
            lines_before,
            text: text.into(),
        });
    };
    match file.extension().and_then(|it| it.to_str()) {
        Some("luau") => add(file, 0, &fs::read_to_string(file)?),
        Some("md") => {
            let page = fs::read_to_string(file)?;
            for (start, fence) in page.match_indices("```luau\n") {
                let text = page[start + fence.len()..].split("```").next().unwrap_or_default();
                let path = text.lines().next().unwrap_or_default().trim_start_matches("-- ");
                add(Path::new(path), page[..start].lines().count() + 1, text);
            }
        }
        _ => {}
    }
    Ok(())
}

/// The analyser sees one text at a time, so each library goes in front of what requires it.
#[derive(Default)]
struct Bundle {
    libraries: Vec<PathBuf>,
    text: String,
}

impl Bundle {
    /// Adds what `text` requires, and gives `text` with those libraries in place of its `require`s.
    fn link(&mut self, path: &Path, text: &str) -> io::Result<String> {
        let mut linked = text.to_owned();
        for line in text.lines() {
            let Some((local, rest)) = line.split_once(" = require(\"") else { continue };
            let name = local.trim_start_matches("local ");
            let library = path.with_file_name(format!("{}.luau", rest.trim_end_matches("\")")));
            let number = self.add(&library)?;
            // All the bundle's types share one scope, so `api.Rune` becomes `Rune`.
            for capital in 'A'..='Z' {
                linked = linked.replace(&format!("{name}.{capital}"), &capital.to_string());
            }
            let is_only_for_types = text.contains(&format!("{name}."))
                && linked.matches(name).count() == line.matches(name).count();
            let binding =
                if is_only_for_types { "" } else { &format!("{local} = _library{number}") };
            linked = linked.replace(line, binding);
        }
        Ok(linked)
    }

    fn add(&mut self, library: &Path) -> io::Result<usize> {
        let library = library.canonicalize()?;
        if let Some(number) = self.libraries.iter().position(|known| *known == library) {
            return Ok(number);
        }
        let number = self.libraries.len();
        self.libraries.push(library.clone());
        let text = self.link(&library, &fs::read_to_string(&library)?)?;
        let text = text.replace("--!strict", "");
        // Types declared inside a function would be hidden from the rest.
        let (types, rest) = match text.rfind("\nreturn ") {
            Some(end) if text.contains("export type ") => text.split_at(end),
            _ => ("", &*text),
        };
        self.text += &format!("{types}\nlocal _library{number} = (function()\n{rest}\nend)()\n");
        Ok(number)
    }
}

fn check(checker: &mut Checker, source: &Source) -> Vec<String> {
    let file = source.file.display();
    if !source.text.lines().take(2).any(|line| line == "--!strict") {
        return vec![format!("{file}:{}: it must begin with `--!strict`", source.lines_before + 1)];
    }
    let mut bundle = Bundle::default();
    let own = match bundle.link(&source.path, &source.text) {
        Ok(own) => own.replace("--!strict", ""),
        Err(error) => return vec![format!("{file}: can't read what it requires: {error}")],
    };
    let result = checker.check(&format!("{}{own}", bundle.text)).expect("it is under 4 GiB");
    // A library's problems are reported when it is checked itself.
    let problems = result.diagnostics.iter().filter_map(|it| {
        let is_internal = (it.end_line, it.end_col) == (0, 0);
        let line = (it.line as usize).checked_sub(bundle.text.lines().count());
        let line = source.lines_before + line.or(is_internal.then_some(0))? + 1;
        Some(format!("{file}:{line}: {}", it.message))
    });
    problems.collect()
}

fn main() -> io::Result<ExitCode> {
    let mut sources = Vec::new();
    for path in env::args_os().skip(1) {
        fs::metadata(&path)?;
        gather(Path::new(&path), &mut sources)?;
    }
    let mut checker = Checker::new().map_err(io::Error::other)?;
    let problems: Vec<_> = sources.iter().flat_map(|it| check(&mut checker, it)).collect();
    problems.iter().for_each(|problem| eprintln!("{problem}"));
    println!("{} Luau sources, {} problems", sources.len(), problems.len());
    Ok(ExitCode::from(u8::from(sources.is_empty() || !problems.is_empty())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_in_a_rule_are_caught_at_their_line() {
        let path = Path::new("../../world/rules/tiles/door.luau");
        let sound = fs::read_to_string(path).unwrap();
        let mut checker = Checker::new().unwrap();
        let mut problems = |text| {
            let source = Source { path: path.into(), file: "door".into(), lines_before: 0, text };
            check(&mut checker, &source)
        };
        assert_eq!(problems(sound.clone()), [""; 0]);
        for (right, wrong) in [
            ("self:become(", "self:becom("),
            ("at_least(1)", "at_least('1')"),
            ("move_to(self)", "move_to(wisp)"),
            ("belongings.memory", "belongings.memories"),
            ("self:sound(", "local unused = ("),
        ] {
            let line = sound.lines().position(|line| line.contains(right)).unwrap() + 1;
            let found = problems(sound.replace(right, wrong));
            assert!(found.iter().any(|it| it.starts_with(&format!("door:{line}:"))), "{found:?}");
        }
    }
}
