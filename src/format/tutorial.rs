//! The `[[tutorial]]` tables of a level's file.

use super::{
    Result, find_name,
    toml::{Node, keys_of},
};
use crate::model::*;

const PARTS: [(&str, PagePart); 14] = [
    ("palette", PagePart::Palette),
    ("loom", PagePart::Loom),
    ("map", PagePart::Map),
    ("goal", PagePart::Goal),
    ("hint", PagePart::Hint),
    ("verdict", PagePart::Verdict),
    ("show-me", PagePart::ShowMe),
    ("play", PagePart::Play),
    ("step", PagePart::Step),
    ("restart", PagePart::Restart),
    ("timeline", PagePart::Timeline),
    ("next-level", PagePart::NextLevel),
    ("levels", PagePart::Levels),
    ("invite", PagePart::Invite),
];
const EVENTS: [(&str, Cue); 5] = [
    ("clicked", Cue::Clicked),
    ("stepped", Cue::Stepped),
    ("won", Cue::Won),
    ("lost", Cue::Lost),
    ("gold", Cue::Gold),
];

pub(super) fn read_tutorial(
    list: Node,
    level: &Level,
    catalogue: &Catalogue,
) -> Result<Vec<Lesson>> {
    let lessons = list.items();
    if let Some(extra) = lessons.get(MAX_LESSONS) {
        return extra.fail(format!("a tutorial has at most {MAX_LESSONS} lessons"));
    }
    lessons.into_iter().map(|node| Reader { level, catalogue }.lesson(node)).collect()
}

fn one_of<T: Clone>(node: Node, what: &str, choices: &[(&str, T)]) -> Result<T> {
    Ok(choices[node.among(what, choices.iter().map(|(name, _)| *name))?].1.clone())
}

struct Reader<'a> {
    level: &'a Level,
    catalogue: &'a Catalogue,
}

impl Reader<'_> {
    fn lesson(&self, node: Node) -> Result<Lesson> {
        let keys = node.keyed(&["say", "point", "to", "until"])?;
        let lesson = Lesson {
            say: keys.need("say")?.prose(MAX_LESSON)?,
            point: keys.read("point", |it| self.landmark(it))?,
            to: keys.read("to", |it| self.landmark(it))?,
            until: keys.read("until", |it| self.cue(it))?.unwrap_or(Cue::Read),
        };
        match (&lesson.point, &lesson.to, &lesson.until) {
            (None, Some(_), _) => keys.need("to")?.fail("`to` needs a `point` to drag from"),
            (None, _, Cue::Clicked) => keys.need("until")?.fail("there is no `point` to click"),
            (_, _, Cue::Won | Cue::Lost | Cue::Gold) if self.level.sandbox => {
                keys.need("until")?.fail("a sandbox never ends")
            }
            _ => Ok(lesson),
        }
    }

    fn landmark(&self, node: Node) -> Result<Landmark> {
        const KEYS: [&str; 7] = ["palette", "rune", "port", "setting", "cell", "loom", "selector"];
        if node.text().is_ok() {
            return Ok(Landmark::Part { part: one_of(node, "part", &PARTS)? });
        }
        let Ok(&[it]) = node.entries().as_deref() else {
            return node.wrong("a part, such as \"play\", or one key, such as { rune = \"eye\" }");
        };
        Ok(match KEYS[it.key_among("key", KEYS.into_iter())?] {
            "palette" => Landmark::Palette { kind: self.rune(it, it.text()?)?.kind.id.clone() },
            "rune" => Landmark::Rune { kind: self.rune(it, it.text()?)?.kind.id.clone() },
            "port" => Landmark::Port(self.port(it)?),
            "setting" => {
                let (RuneKind { kind, .. }, name) = self.dotted(it, "eye.range")?;
                let ids = kind.settings.iter().map(|setting| &*setting.id);
                let setting = kind.settings[it.known(find_name("setting", name, ids))?].id.clone();
                Landmark::Setting { kind: kind.id.clone(), setting }
            }
            "cell" => Landmark::Cell { at: self.cell(it)? },
            "loom" => match it.pair() {
                Some((across @ 0..=100, down @ 0..=100)) => {
                    Landmark::Loom { across: across as u8, down: down as u8 }
                }
                _ => return it.wrong("[across, down], each from 0 to 100"),
            },
            _ => Landmark::Selector { selector: it.prose(MAX_LESSON)? },
        })
    }

    fn cue(&self, node: Node) -> Result<Cue> {
        if node.text().is_ok() {
            return one_of(node, "event", &EVENTS);
        }
        let keys = node.keyed(&["rune", "count", "settings", "thread"])?;
        match (keys.get("rune"), keys.get("thread")) {
            (Some(rune), None) => {
                let kind = &self.rune(rune, rune.text()?)?.kind;
                let settings =
                    |it: Node| it.keyed(&keys_of(kind, &[]))?.settings(kind, self.catalogue);
                Ok(Cue::Rune {
                    kind: kind.id.clone(),
                    count: keys.read("count", |it| it.number(1..=100))?.unwrap_or(1) as u8,
                    settings: keys.read("settings", settings)?.unwrap_or_default(),
                })
            }
            (None, Some(thread)) if node.entries()?.len() == 1 => self.thread(thread),
            _ => {
                node.wrong("about either a `rune`, with its `count` and `settings`, or a `thread`")
            }
        }
    }

    fn thread(&self, node: Node) -> Result<Cue> {
        if let [from, to] = node.items()[..] {
            let (from, to) = (self.port(from)?, self.port(to)?);
            if from.is_output && !to.is_output {
                return Ok(Cue::Thread { from, to });
            }
        }
        node.wrong("an output and then an input, such as [\"spark.out\", \"move.in\"]")
    }

    /// The player must be able to find it in the palette.
    fn rune(&self, node: Node, name: &str) -> Result<&RuneKind> {
        let runes = &self.catalogue.runes;
        let rune =
            &runes[node.known(find_name("rune", name, runes.iter().map(|it| &*it.kind.id)))?];
        if self.level.allows(&rune.kind.id) {
            return Ok(rune);
        }
        node.fail(format!("`{}` is not in this level's `allow`", rune.kind.id))
    }

    fn dotted<'n>(&self, node: Node<'n>, example: &str) -> Result<(&RuneKind, &'n str)> {
        match node.text()?.split_once('.') {
            Some((kind, rest)) => Ok((self.rune(node, kind)?, rest)),
            None => node.wrong(&format!("two names with a dot between, such as \"{example}\"")),
        }
    }

    fn port(&self, node: Node) -> Result<KindPort> {
        let (rune, name) = self.dotted(node, "spark.out")?;
        let ports: Vec<_> = rune.outputs.iter().chain(&rune.inputs).collect();
        let index = node.known(find_name("port", name, ports.iter().map(|port| &***port)))?;
        let is_output = index < rune.outputs.len();
        Ok(KindPort { kind: rune.kind.id.clone(), port: ports[index].clone(), is_output })
    }

    fn cell(&self, node: Node) -> Result<Cell> {
        let (width, height) = (self.level.width().into(), self.level.height().into());
        match node.pair() {
            Some((x, y)) if (0..width).contains(&x) && (0..height).contains(&y) => {
                Ok(Cell(x as u16, y as u16))
            }
            _ => node.wrong(&format!(
                "[column, row], from [0, 0] to [{}, {}]",
                width - 1,
                height - 1
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        format::{LevelFile, TextFile, read_level},
        world::World,
    };

    fn read(rest: &str) -> LevelFile {
        let text = format!("allow = ['spark', 'move', 'eye']\nmap = '@ . X'\n{rest}");
        let file = TextFile { path: "level.toml".into(), text };
        read_level(&file, "level", World::base().catalogue()).unwrap()
    }

    #[test]
    fn each_part_has_the_same_name_in_files_and_in_the_page() {
        for (name, part) in PARTS {
            assert_eq!(serde_json::to_value(part).unwrap(), name);
        }
    }

    #[test]
    fn a_lesson_reaches_the_page_with_its_names_resolved() {
        let file = read(
            "[[tutorial]]\nsay = 'Tie'\npoint = { port = 'Spark.out' }\nto = { cell = [2, 0] }\n\
             until = { rune = 'eye', settings = { range = 3 } }",
        );
        let expected = serde_json::json!([{
            "say": "Tie",
            "point": { "type": "port", "kind": "spark", "port": "out", "is_output": true },
            "to": { "type": "cell", "at": [2, 0] },
            "until": { "type": "rune", "kind": "eye", "count": 1, "settings": { "range": 3 } },
        }]);
        assert_eq!(serde_json::to_value(file.level.tutorial).unwrap(), expected);
    }

    #[test]
    fn a_mistake_is_named_and_costs_only_the_tutorial() {
        for (line, expected) in [
            ("point = 'pley'", "unknown part `pley`"),
            ("point = { palette = 'sprak' }", "unknown rune `sprak`"),
            ("point = { palette = 'latch' }", "`latch` is not in this level's `allow`"),
            ("point = { port = 'spark' }", "with a dot between"),
            ("point = { port = 'spark.in' }", "unknown port `in`"),
            ("point = { setting = 'eye.rnage' }", "unknown setting `rnage`"),
            ("point = { cell = [3, 0] }", "from [0, 0] to [2, 0]"),
            ("point = { loom = [50, 101] }", "each from 0 to 100"),
            ("point = { rune = 'eye', cell = [0, 0] }", "or one key"),
            ("to = 'loom'", "needs a `point`"),
            ("until = 'clicked'", "no `point` to click"),
            ("until = 'win'", "unknown event `win`"),
            ("until = { count = 2 }", "either a `rune`"),
            ("until = { rune = 'eye', settings = { range = 99 } }", "`range` must be"),
            ("until = { thread = ['move.in', 'spark.out'] }", "an output and then an input"),
        ] {
            let file = read(&format!("[[tutorial]]\nsay = 'Look'\n{line}"));
            let [warning] = &file.warnings[..] else { panic!("{line}: {:?}", file.warnings) };
            assert!(warning.message.contains(expected), "{line}: {}", warning.message);
            assert_eq!(warning.place.as_ref().unwrap().text, line);
            assert_eq!(file.level.tutorial, []);
        }
    }
}
