use std::cell::Cell;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use super::{writer::*, *};
use crate::{
    format::{DesignFile, TextFile, write_design},
    fuzz,
    model::*,
    protocol::assert_up_to_date,
    world::World,
};

const WALKER: &str = r#"
    danger = { kind = "scent", for = "monster", range = 4, label = "Too near? 🌙" }
    coin   = { kind = "chance", odds = [1, 3], muted = true, at = [-1000000, 1000000] }
    clear  = { kind = "not", in = ["danger", "coin"] }
    go     = { kind = "move", in = "clear" }
    [[note]]
    text = "Wait,\nthen \"go\" \\ '''"
"#;

fn walker() -> Design {
    World::base().read_design(WALKER)
}

fn random_designs(count: usize) -> Vec<Design> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let design = |_| {
        let ops: Vec<Op> = (0..rng.random_range(0..80)).map(|_| random_op(&mut rng)).collect();
        let mut design = Design::default();
        apply(&ops, &mut design, &mut Overlay::default()).unwrap();
        design
    };
    (0..count).map(design).collect()
}

/// All but its ids.
fn shape(design: &Design) -> impl PartialEq + std::fmt::Debug + '_ {
    let index = |id| design.runes.keys().position(|other| other == id);
    let threads = design.threads.iter();
    let threads = threads.map(|it| (index(&it.from), &it.output, index(&it.to), &it.input));
    let runes: Vec<_> = design.runes.values().collect();
    (runes, threads.collect::<Vec<_>>(), design.notes.values().collect::<Vec<_>>())
}

fn in_lines(code: &str, width: usize, between: &str) -> String {
    let lines: Vec<_> = code.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
    lines.join(between)
}

fn as_chats_leave_it(code: &str) -> Vec<String> {
    vec![
        format!("  {code}==\r\n"),
        format!("Try this one:{code}and tell me, 100% sure it wins."),
        format!("> {}", in_lines(code, 30, "\r\n> ")),
        format!("```\n{}\n```", in_lines(code, 3, "\n")),
        format!("**_“{}”_**", in_lines(code, 11, "\u{200b}\u{ad}")),
        format!("[mine](http://a.example/design#base/crossing/{})", in_lines(code, 20, "%0A%20")),
        format!("An RLoom code starts RLoom1, as in {code}."),
    ]
}

fn refusals() -> Vec<(String, CodeError)> {
    use CodeError::*;
    let code = write_code(&walker()).unwrap();
    let holding = |payload: &[u8]| wrap(payload).unwrap();
    let flipped = if &code[20..21] == "A" { "B" } else { "A" };
    vec![
        ("no code here".into(), Missing),
        (code.to_lowercase(), Missing),
        (code[..7].into(), Short),
        (code[..code.len() - 1].into(), Short),
        (format!("{}{flipped}{}", &code[..20], &code[21..]), Damaged),
        (format!("{}zzzzzzz{}", &code[..9], &code[16..]), Damaged),
        ("RLoom1000".into(), Damaged),
        (code.replace("RLoom1", "RLoom2"), Newer),
        ("RLoom1zzz".into(), Large),
        (holding(&vec![0; MAX_PAYLOAD + 1]), Large),
        // 20,001 runes.
        (holding(b"\x01\x01a\xa1\x9c\x01"), Large),
        // A name that is no id, a loose thread, a rune off the loom, a label with an escape, and
        // a byte too many.
        (holding(b"\x01\x09__proto__\0\0\0"), Damaged),
        (holding(b"\x01\x01a\x01\0\0\0\0\x01\0\0\x02\0\0"), Damaged),
        (holding(b"\x01\x01a\x01\0\xff\xff\xff\xff\x0f\0\0\0\0"), Damaged),
        (holding(b"\x01\x01a\x01\0\0\0\x02\x01\x1b\0\0"), Damaged),
        (holding(b"\0\0\0\0\0"), Damaged),
    ]
}

#[test]
fn any_design_comes_back_from_its_code() {
    for design in random_designs(200).iter().chain([&walker()]) {
        assert_eq!(shape(&read_code(&write_code(design).unwrap()).unwrap()), shape(design));
    }
}

#[test]
fn a_code_survives_what_chats_do_to_it() {
    let (design, code) = (walker(), write_code(&walker()).unwrap());
    for text in as_chats_leave_it(&code) {
        assert_eq!(shape(&read_code(&text).expect(&text)), shape(&design));
    }
}

#[test]
fn a_bad_code_is_refused_for_its_own_reason() {
    for (text, error) in refusals() {
        assert_eq!(read_code(&text), Err(error), "{text:.200}");
    }
}

#[test]
fn no_changed_or_lost_letter_goes_unnoticed() {
    let code = write_code(&walker()).unwrap();
    for at in 0..code.len() {
        for other in ["", "0", "z"].into_iter().filter(|other| **other != code[at..=at]) {
            let text = format!("{}{other}{} and so on", &code[..at], &code[at + 1..]);
            assert!(read_code(&text).ok().is_none_or(|it| Ok(it) == read_code(&code)), "{text}");
        }
    }
}

#[test]
fn fuzzed_codes_and_payloads_are_refused_or_sound() {
    let designs: Vec<Design> = random_designs(10).into_iter().chain([walker()]).collect();
    let codes: Vec<String> = designs.iter().map(|it| write_code(it).unwrap()).collect();
    fuzz::check(&codes, 2_000, |bytes| read_code(&String::from_utf8_lossy(bytes)).is_ok());
    // The checksum keeps a mutated code from ever reaching its payload.
    let payloads: Vec<Vec<u8>> = designs.iter().map(|it| payload_of(it).unwrap()).collect();
    let sound = Cell::new(0);
    fuzz::check(&payloads, 4_000, |bytes| {
        let Ok(design) = payload::read(bytes) else { return false };
        assert_eq!(design.clone().checked(), Ok(design));
        sound.set(sound.get() + 1);
        true
    });
    assert!(sound.get() > 2 * payloads.len());
}

#[test]
fn a_design_comes_back_from_its_file_with_the_names_that_people_gave() {
    let world = World::base();
    let again = |design: &Design| {
        let text = write_design(design, world.catalogue());
        let file = TextFile::decode("design.toml", text.as_bytes()).unwrap();
        (DesignFile::read(file, world.catalogue()).unwrap().design, text)
    };
    let named = world.read_design(&WALKER.replace("go  ", "\"gå\""));
    assert_eq!(again(&named).0, named);
    assert_eq!(again(&Design::default()).0, Design::default());

    let minted = world.read_design(&WALKER.replace("clear", "c1ea2f00d5ee"));
    let (read, text) = again(&minted);
    assert_eq!(shape(&read), shape(&minted));
    assert!(read.runes.keys().map(|id| &**id).eq(["1-not", "2-chance", "3-too-near", "4-move"]));
    assert!(text.contains(r#"4-move     = { kind = "move", in = "1-not", at = ["#), "{text}");
}

/// Each line is a text with the reason that it is refused, or with its design and payload.
#[test]
fn generated_vectors_match() {
    let extremes = json!({ "low": i32::MIN, "pair": [i32::MAX, -1], "off": false, "é": "ö" });
    let runes =
        json!({ "a": { "kind": "ᚠ", "at": [0, 0], "settings": extremes, "label": "\u{feff}" } });
    let odd = serde_json::from_value(json!({ "runes": runes, "threads": [] })).unwrap();
    let designs = random_designs(25).into_iter().chain([odd]);
    let texts = designs.map(|design| write_code(&design).unwrap());
    let texts = texts.chain(as_chats_leave_it(&write_code(&walker()).unwrap()));
    let line = |text: String| match read_code(&text) {
        Ok(design) => {
            let payload = payload_of(&design).unwrap();
            format!("{}\n", json!({ "text": text, "design": design, "payload": payload }))
        }
        Err(error) => format!("{}\n", json!({ "text": text, "error": format!("{error:?}") })),
    };
    let lines = texts.chain(refusals().into_iter().map(|(text, _)| text)).map(line);
    assert_up_to_date("client/tests/code-vectors.jsonl", &lines.collect::<String>());
}
