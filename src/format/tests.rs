use super::*;
use crate::{model::*, world::World};

const LEVEL: &str = r#"name = "Ford"
facing = "south-east"
map = """
# @ . X
 . . ,
"""

[[place]]
kind = "hunter"
at = [[1, 1], [0, 1]]
sight = 2
"#;

const DESIGN: &str = r#"[runes]
wall = { kind = "eye", look = "ahead-left", for = "solid" }
way = { kind = "bearing", at = [5, -5] }
go = { kind = "move", in = ["wall", "way.left"] }
"#;

fn level(bytes: &[u8]) -> Result<Level> {
    Ok(read_level(&TextFile::decode("ford.toml", bytes)?, "ford", World::base().catalogue())?.level)
}

fn design(bytes: &[u8]) -> Result<Design> {
    Ok(DesignFile::read(TextFile::decode("mine.toml", bytes)?, World::base().catalogue())?.design)
}

/// Each case is a text to replace, its replacement, and the start of what must then be said.
#[track_caller]
fn check_errors<T: std::fmt::Debug>(
    good: &str,
    read: fn(&[u8]) -> Result<T>,
    cases: &[(&str, &str, &str)],
) {
    for (from, to, expected) in cases {
        assert!(good.contains(from), "{from}");
        let error = read(good.replacen(from, to, 1).as_bytes()).expect_err(to);
        let said = format!("{error} / {}", error.help.as_deref().unwrap_or_default());
        assert!(said.starts_with(expected), "for {to}:\n{said}");
    }
}

#[test]
fn a_wrong_level_names_line_cause_and_nearest_name() {
    check_errors(
        LEVEL,
        level,
        &[
            (
                "\"hunter\"",
                "\"huntre\"",
                "ford.toml:9:8: unknown kind `huntre` / did you mean `hunter`?",
            ),
            ("facing", "facnig", "ford.toml:2:1: unknown key `facnig` / did you mean `facing`?"),
            (
                "south-east",
                "south-est",
                "ford.toml:2:10: unknown facing `south-est` / did you mean `south-east`?",
            ),
            ("sight", "sihgt", "ford.toml:11:1: unknown key `sihgt` / did you mean `sight`?"),
            ("kind", "knid", "ford.toml:9:1: unknown key `knid` / did you mean `kind`?"),
            (
                "sight = 2",
                "sight = 9",
                "ford.toml:11:9: `sight` must be a whole number from 1 to 8",
            ),
            (
                ". . ,",
                ". ? ,",
                "ford.toml:5:4: no tile has the glyph `?`, at [1, 1] / choose from `@` wisp",
            ),
            (
                "[0, 1]",
                "[3, 1]",
                "ford.toml:10:15: [3, 1] is off the map: that row has columns 0 to 2",
            ),
            ("[0, 1]", "[0, -1]", "ford.toml:10:15: [0, -1] is off the map, which has rows 0 to 1"),
            ("[0, 1]", "[1, 0]", "ford.toml:10:6: this creature could start at [1, 0], on wisp 1"),
            ("[[1, 1], [0, 1]]", "[]", "ford.toml:10:6: `at` must be a cell"),
            ("@", ".", "ford.toml:3:7: this level has no wisp"),
            ("@", "@@@@@", "ford.toml:3:7: too many wisps"),
            (
                "name = \"Ford\"",
                "limit = 12001",
                "ford.toml:1:9: `limit` must be a whole number from 1 to 12000",
            ),
            (
                "name = \"Ford\"",
                "name = \"a\"\nName = \"b\"",
                "ford.toml:2:1: `name` is given twice",
            ),
            (
                "name = \"Ford\"",
                "mechanics.tied = true",
                "ford.toml:1:11: unknown mechanic `tied` / did you mean `tide`?",
            ),
            ("\"Ford\"", "“Ford”", "ford.toml:1:8: "),
        ],
    );
}

#[test]
fn a_wrong_design_names_line_cause_and_nearest_name() {
    check_errors(
        DESIGN,
        design,
        &[
            ("\"eye\"", "\"eey\"", "mine.toml:2:17: unknown rune `eey` / did you mean `eye`?"),
            ("\"solid\"", "\"sold\"", "mine.toml:2:51: unknown tag `sold` / did you mean `solid`?"),
            (
                "ahead-left",
                "ahed-left",
                "mine.toml:2:31: unknown look `ahed-left` / did you mean `ahead-left`?",
            ),
            (
                "[\"wall\"",
                "[\"wal\"",
                "mine.toml:4:29: unknown rune name `wal` / did you mean `wall`?",
            ),
            (
                "way.left",
                "way.lift",
                "mine.toml:4:37: unknown output `lift` / did you mean `left`?",
            ),
            ("way.left", "way", "mine.toml:4:37: `way` has several outputs: write \"way.left\" or"),
            ("way.left", "go", "mine.toml:4:37: `go` is a `move` rune, which has no output"),
            ("in =", "inn =", "mine.toml:4:23: unknown key `inn` / did you mean `in`?"),
            ("[5, -5]", "[5, 1e99]", "mine.toml:3:32: `at` must be [x, y]"),
            ("kind = \"bearing\", ", "", "mine.toml:3:7: this needs a `kind`"),
            ("[runes]", "[rune]", "mine.toml:1:2: unknown key `rune` / did you mean `runes`?"),
        ],
    );
}

fn as_people_save_it(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let other_case = ["hunter", "south-east", "kind", "solid", "ahead-left", "sight", "way.left"]
        .iter()
        .fold(text.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', " \t\n").replace(" = ", "\t=\t").into(),
        utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        other_case.into(),
        text.replace("south-east", "South East").replace("ahead-left", "ahead_left").into(),
    ]
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    for bytes in as_people_save_it(LEVEL) {
        assert_eq!(level(&bytes).unwrap(), level(LEVEL.as_bytes()).unwrap());
    }
    for bytes in as_people_save_it(DESIGN) {
        assert_eq!(design(&bytes).unwrap(), design(DESIGN.as_bytes()).unwrap());
    }
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    let error = level(b"name = \"a\"\ngoal = \"caf\xe9\"\n").unwrap_err();
    assert_eq!(error.to_string(), "ford.toml:2:12: this is not UTF-8 text");
}

#[test]
fn a_placement_keeps_its_id_wherever_it_stands_and_twins_differ() {
    let (head, place) = LEVEL.split_once("\n\n").unwrap();
    let ids = |text: String| {
        level(text.as_bytes()).unwrap().placements.into_iter().map(|it| it.id).collect::<Vec<_>>()
    };
    let [wisp, hunter] = &ids(LEVEL.into())[..] else { panic!() };
    let more = ids(format!("{head}\n[[place]]\nkind = \"gem\"\nat = [2, 0]\n{place}{place}"));
    assert_eq!((&more[0], &more[2]), (wisp, hunter));
    assert_ne!(&more[3], hunter);
}

#[test]
fn runes_without_a_place_are_laid_out_from_left_to_right() {
    let text = "[runes]\nc = { kind = \"not\", in = \"b\" }\nb = { kind = \"echo\", in = [\"a\", \"b\"] }\n\
        a = { kind = \"spark\" }\nd = { kind = \"spark\" }\nfixed = { kind = \"spark\", at = [0, 100] }";
    let places: Vec<Point> =
        design(text.as_bytes()).unwrap().runes.values().map(|rune| rune.at).collect();
    assert_eq!(
        places,
        [Point(0, 260), Point(160, 260), Point(320, 260), Point(0, 420), Point(0, 100)]
    );
}
