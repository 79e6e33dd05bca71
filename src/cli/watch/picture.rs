//! A room in letters. The map is laid out as in a level's file, with odd rows half a cell across.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
};

use console::{measure_text_width, truncate_str};

use crate::{
    model::is_unruly,
    model::{Cell, Outcome},
    murphy::Verdict,
    protocol::{Actor, ChatLine},
    remote::{Chart, Scene},
};

const ARROWS: [char; 6] = ['→', '↘', '↙', '←', '↖', '↗'];
/// Of a line of text, where there is no screen to fit.
const USUAL_WIDTH: usize = 200;

/// Parameters of the escape sequence that sets a colour.
type Ink = &'static str;

const PLAIN: Ink = "0";
const BOLD: Ink = "1";
const FAINT: Ink = "2";
const WISP: Ink = "1;93";
const CREATURE: Ink = "1;95";
const GOOD: Ink = "1;92";
const BAD: Ink = "91";
const MARKED: Ink = "7";
/// For the tags that most worlds use. Any other tile is cyan.
const BY_TAG: [(&str, Ink); 7] = [
    ("exit", GOOD),
    ("deadly", BAD),
    ("solid", "32"),
    ("gem", "1;96"),
    ("red", "31"),
    ("green", "92"),
    ("blue", "94"),
];

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub has_colour: bool,
    /// Columns and rows.
    pub size: Option<(usize, usize)>,
}

impl Style {
    /// Anyone's words, as one harmless line that fits.
    pub fn text(self, words: &str) -> String {
        let harmless = |letter| match letter {
            '\n' | '\t' => ' ',
            _ if is_unruly(letter) => '\u{fffd}',
            _ => letter,
        };
        let line: String = words.chars().map(harmless).collect();
        truncate_str(&line, self.size.map_or(USUAL_WIDTH, |(columns, _)| columns), "…").into()
    }

    fn inked(self, text: &str, ink: Ink) -> String {
        if self.has_colour && ink != PLAIN {
            format!("\x1b[{ink}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }
}

/// What stands for one cell.
struct Figure<'a> {
    letter: char,
    arrow: Option<char>,
    ink: Ink,
    name: &'a str,
}

pub struct Picture<'a> {
    pub name: &'a str,
    pub scene: &'a Scene,
    pub chart: &'a Chart,
    pub chat: &'a VecDeque<ChatLine>,
    pub trouble: Option<&'a str>,
}

impl Picture<'_> {
    pub fn lines(&self, style: Style) -> Vec<String> {
        let line = |(words, ink): (String, Ink)| style.inked(&style.text(&words), ink);
        let (title, news) = (self.title(), self.news());
        let (columns, rows) = style.size.unwrap_or((usize::MAX, usize::MAX));
        let spare_rows = rows.saturating_sub(title.len() + news.len() + 1).max(rows / 2);
        let wisps = self.scene.view.actors.values().filter(|actor| actor.wisp.is_some());
        let Cell(across, down) = wisps.min_by_key(|it| it.wisp).map_or(Cell(0, 0), |it| it.at);
        let (map, legend) = self.map(
            window(
                self.chart.size(&self.scene.overlay.plan).0,
                columns.saturating_sub(1) / 2,
                across,
            ),
            window(self.chart.size(&self.scene.overlay.plan).1, spare_rows, down),
            style,
        );
        let below = [(legend, FAINT)].into_iter().chain(news).map(line);
        title.into_iter().map(line).chain(map).chain(below).take(rows).collect()
    }

    fn title(&self) -> [(String, Ink); 2] {
        let Scene { run, people, view, .. } = self.scene;
        let pace = if run.playing { format!("{} a second", run.speed) } else { "paused".into() };
        let (step, editors, spectators) = (view.step, people.editors.len(), people.spectators);
        [
            (format!("{} · {}", self.chart.name(&self.scene.overlay.plan), self.name), BOLD),
            (format!("step {step} · {pace} · {editors} weaving, {spectators} watching"), PLAIN),
        ]
    }

    fn news(&self) -> Vec<(String, Ink)> {
        let Scene { run, verdict, view, .. } = self.scene;
        let mut news: Vec<_> = self.trouble.iter().map(|words| (words.to_string(), BAD)).collect();
        news.extend(run.fault.iter().map(|fault| (format!("A rule failed: {fault}"), BAD)));
        news.extend(view.ending.iter().map(|ending| match ending.outcome {
            Outcome::Won => (format!("Won. {}", ending.reason), GOOD),
            Outcome::Lost => (format!("Lost. {}", ending.reason), BAD),
        }));
        news.extend((!view.status.is_empty()).then(|| (view.status.join(" · "), PLAIN)));
        news.extend(verdict.iter().map(|report| {
            let (word, ink) = match report.verdict {
                _ if report.gold => ("gold star", WISP),
                Verdict::Certain => ("certain", PLAIN),
                Verdict::Risky => ("risky", PLAIN),
                Verdict::Hopeless => ("hopeless", PLAIN),
                Verdict::Unknown => ("not proved", PLAIN),
            };
            (format!("Murphy's Law: {word}. {}", report.summary), ink)
        }));
        news.extend(self.chat.iter().map(|it| (format!("<{}> {}", it.name, it.text), PLAIN)));
        news
    }

    /// With a legend of what it shows.
    fn map(&self, columns: Range<u16>, rows: Range<u16>, style: Style) -> (Vec<String>, String) {
        let mut actors: Vec<_> = self.scene.view.actors.values().collect();
        // The last on a cell is the one that shows.
        actors.sort_by_key(|actor| actor.wisp.is_some());
        let actors: BTreeMap<_, _> = actors.into_iter().map(|actor| (actor.at, actor)).collect();
        let kinds = &self.chart.kinds;
        let glyphs = kinds.tiles.iter().filter_map(|tile| tile.glyph).collect();
        let letters = letters_for(kinds.creatures.iter().map(|kind| &*kind.name), glyphs);
        let (mut lines, mut legend) = (Vec::new(), BTreeMap::new());
        for row in rows {
            let mut line = " ".repeat(usize::from(row % 2));
            for at in columns.clone().map(|column| Cell(column, row)) {
                let figure =
                    actors.get(&at).map_or_else(|| self.tile(at), |it| self.actor(it, &letters));
                let letter = if is_unruly(figure.letter) { '?' } else { figure.letter };
                let (text, width) = (letter.to_string(), measure_text_width(&letter.to_string()));
                let text = match width {
                    1 => format!("{text}{}", figure.arrow.unwrap_or(' ')),
                    2 => text,
                    _ => "? ".into(),
                };
                line += &style.inked(&text, figure.ink);
                let key = (figure.arrow.is_none(), figure.name);
                legend.entry(key).or_insert_with(|| format!("{letter} {}", figure.name));
            }
            lines.push(line.trim_end().to_owned());
        }
        (lines, legend.into_values().collect::<Vec<_>>().join("  "))
    }

    fn actor<'a>(&'a self, actor: &'a Actor, letters: &[char]) -> Figure<'a> {
        let arrow = Some(ARROWS[actor.facing as usize]);
        if actor.wisp.is_some() {
            return Figure { letter: '@', arrow, ink: WISP, name: "Wisp" };
        }
        let kind = self.chart.kinds.creatures.iter().zip(letters).find(|it| it.0.id == actor.kind);
        let (name, letter) = kind.map_or((&*actor.kind, '?'), |(it, letter)| (&it.name, *letter));
        Figure { letter, arrow, ink: CREATURE, name }
    }

    /// What the run made of the cell, else what was painted on it, else the level's own.
    fn tile(&self, at: Cell) -> Figure<'_> {
        let change = self.scene.view.cells.get(&at);
        let played = change.and_then(|change| self.chart.tile(change.tile.as_ref()?));
        let painted = || self.chart.tile(&self.scene.overlay.tiles.get(&at)?.kind);
        let Some(tile) = played.or_else(painted).or_else(|| self.chart.tile_at(at)) else {
            return Figure { letter: '?', arrow: None, ink: PLAIN, name: "unknown" };
        };
        let tagged = BY_TAG.iter().find(|(tag, _)| tile.tags.iter().any(|own| &**own == *tag));
        let ink = match tagged {
            _ if change.is_some_and(|change| !change.marks.is_empty()) => MARKED,
            Some((_, ink)) => ink,
            None if tile.id == self.chart.kinds.ground => FAINT,
            None => "36",
        };
        let letter = tile.glyph.or(tile.id.chars().next()).unwrap_or('?');
        Figure { letter, arrow: None, ink, name: &tile.name }
    }
}

/// For each name, a letter that stands for nothing else: one of its own, if any is left.
fn letters_for<'a>(names: impl Iterator<Item = &'a str>, mut taken: BTreeSet<char>) -> Vec<char> {
    let letter_for = |name: &str| {
        let own = name.chars().filter(|letter| letter.is_alphanumeric());
        let choices = own.flat_map(|letter| letter.to_uppercase().chain(letter.to_lowercase()));
        choices.chain('A'..='Z').find(|letter| taken.insert(*letter)).unwrap_or('?')
    };
    names.map(letter_for).collect()
}

/// At most `room` of `length` cells, with `middle` among them. It moves in jumps, so that the map
/// holds still while the wisp walks.
fn window(length: u16, room: usize, middle: u16) -> Range<u16> {
    let span = usize::from(length).min(room) as u16;
    let jump = (span / 3).max(1);
    let start = (middle / jump * jump + jump / 2).saturating_sub(span / 2).min(length - span);
    start..start + span
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_fits_the_screen_and_the_map_and_holds_the_wisp() {
        for (length, room) in [(1, 1), (9, 80), (256, 1), (256, 2), (256, 7), (256, 39), (40, 39)] {
            for middle in 0..length {
                let shown = window(length, room, middle);
                assert!(shown.contains(&middle) && shown.end <= length, "{shown:?} for {middle}");
                assert_eq!(shown.len(), room.min(length.into()));
            }
        }
    }

    #[test]
    fn a_creature_shares_its_letter_with_no_other_and_with_no_tile() {
        let names = ["Sentry", "Shade", "Slug", "Dog", ""];
        assert_eq!(letters_for(names.into_iter(), ['D'].into()), ['S', 's', 'L', 'd', 'A']);
    }

    #[test]
    fn words_become_one_harmless_line_that_fits() {
        let style = Style { has_colour: true, size: Some((12, 5)) };
        assert_eq!(style.text("a\n\u{1b}[2J\u{9b}\u{202e}b"), "a \u{fffd}[2J\u{fffd}\u{fffd}b");
        assert_eq!(style.text(&"森".repeat(9)), "森森森森森…");
    }
}
