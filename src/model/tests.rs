use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use super::*;

type State = (Design, Overlay);

fn name<Id: std::str::FromStr<Err = BadId>>(text: &str) -> Id {
    text.parse().unwrap()
}

fn pick<T: Clone>(rng: &mut Xoshiro256PlusPlus, options: &[T]) -> T {
    options[rng.random_range(0..options.len())].clone()
}

/// Draws from few ids, so that operations often meet what another has changed or removed.
pub fn random_op(rng: &mut Xoshiro256PlusPlus) -> Op {
    let [id, to]: [RuneId; 2] = [(); 2].map(|_| name(pick(rng, &["a", "b", "c", "constructor"])));
    let (x, y) = pick(rng, &[(0, 0), (3, 1), (1, 12)]);
    let (point, at) = (Point(x.into(), y.into()), Cell(x, y));
    let input = name(pick(rng, &["a", "b"]));
    let thread = Thread { from: id.clone(), output: name("out"), to, input };
    let placement: PlacementId = name(pick(rng, &["wisp-2", "x", "y"]));
    let (kind, settings) = (name(pick(rng, &["shade", "sentry"])), Settings::new());
    let (note, text) = (name(pick(rng, &["a", "n"])), pick(rng, &["left", "é 🌙"]).to_owned());
    match rng.random_range(0..56) {
        50..53 => {
            let others =
                [Property::Goal(text), Property::Size((x + 1, 4)), Property::Limit(Some(9))];
            Op::SetLevel {
                to: pick(rng, &[&others[..], &Plan::default().properties()[9..]].concat()),
            }
        }
        53.. => {
            let (at, facing, variant) = (vec![at, Cell(2, 2)], vec![Facing::West], Some(x));
            let piece = Piece { kind, at, facing, settings, rank: y.into(), variant };
            Op::Place { id: name(&id), piece: rng.random_ratio(2, 3).then_some(piece) }
        }
        40..42 => Op::MuteRune { id, muted: rng.random() },
        42..44 => Op::LabelRune { id, label: rng.random_ratio(2, 3).then_some(text) },
        44..47 => Op::AddNote { id: note, note: Note { at: point, text } },
        47 => Op::MoveNote { id: note, at: point },
        48 => Op::WriteNote { id: note, text },
        49 => Op::RemoveNote { id: note },
        0..8 => Op::AddRune { id, rune: Rune::new(kind, point, settings) },
        8..16 => Op::AddThread { thread },
        16..19 => Op::RemoveRune { id },
        19..22 => Op::MoveRune { id, at: point },
        22..26 => {
            let values =
                [Value::Flag(true), Value::Number(3), Value::Name(kind), Value::Pair(1, 4)];
            let value = values.get(rng.random_range(0..5)).cloned();
            Op::SetRune { id, setting: name(pick(rng, &["range", "constructor"])), value }
        }
        26..28 => Op::RemoveThread { thread },
        28..32 => {
            let settings = Settings::from([(name("to"), Value::Pair(1, 2))]);
            let tile = |kind, settings| Some(Tile { kind: name(kind), settings });
            let tiles = [None, tile("wall", Settings::new()), tile("portal", settings)];
            Op::Paint { at, tile: pick(rng, &tiles) }
        }
        32..34 => {
            let kind = if placement.wisp().is_some() { name(WISP) } else { kind };
            let actor = Dropped { kind, at, facing: Facing::West, settings, claim: None };
            Op::DropActor { id: placement, actor }
        }
        34..36 => Op::RemoveActor { id: placement },
        36 => Op::ResetActor { id: placement, hidden: rng.random() },
        37 => Op::ClearOverlay,
        _ => {
            let (numbers, cells) = (vec![2, 7], vec![at, Cell(3, 1)]);
            Op::AddWisp { claim: name(&id), numbers, cells, facing: Facing::East }
        }
    }
}

fn random_ops(rng: &mut Xoshiro256PlusPlus, most: usize) -> Vec<Op> {
    (0..rng.random_range(0..=most)).map(|_| random_op(rng)).collect()
}

fn after(mut state: State, ops: &[Op]) -> State {
    apply(ops, &mut state.0, &mut state.1).unwrap();
    state
}

fn ops(ops: serde_json::Value) -> Vec<Op> {
    serde_json::from_value(ops).unwrap()
}

fn add(id: &str) -> serde_json::Value {
    json!({ "op": "add-rune", "id": id, "rune": { "kind": "echo", "at": [0, 0] } })
}

#[test]
fn a_diff_leads_from_any_state_to_any_other() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..500 {
        let [from, to] = [(); 2].map(|_| after(State::default(), &random_ops(&mut rng, 40)));
        let ops = diff((&from.0, &from.1), (&to.0, &to.1));
        assert_eq!(after(from, &ops), to);
        assert_eq!(diff((&to.0, &to.1), (&to.0, &to.1)), []);
    }
}

#[test]
fn any_edit_is_undone_and_redone_exactly() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut state = State::default();
    for _ in 0..1_000 {
        let before = state.clone();
        let undo = apply_and_invert(&random_ops(&mut rng, 8), &mut state.0, &mut state.1);
        let edited = state.clone();
        let redo = apply_and_invert(&undo, &mut state.0, &mut state.1);
        assert_eq!(state, before);
        state = after(state, &redo);
        assert_eq!(state, edited);
    }
}

#[test]
fn a_friends_thread_move_or_setting_keeps_a_rune() {
    let thread = json!({ "from": "theirs", "output": "out", "to": "mine", "input": "in" });
    for touch in [
        json!({ "op": "add-thread", "thread": thread }),
        json!({ "op": "move-rune", "id": "mine", "at": [1, 0] }),
        json!({ "op": "set-rune", "id": "mine", "setting": "range", "value": 2 }),
        json!({ "op": "mute-rune", "id": "mine", "muted": true }),
        json!({ "op": "label-rune", "id": "mine", "label": "ours" }),
    ] {
        let mut state = State::default();
        let undo = apply_and_invert(&ops(json!([add("mine")])), &mut state.0, &mut state.1);
        let state = after(state, &ops(json!([add("theirs"), touch])));
        assert_eq!(after(state.clone(), &undo), state);
    }
}

#[test]
fn a_value_that_a_gesture_passed_through_is_still_the_friends() {
    let to = |x| json!({ "op": "move-rune", "id": "a", "at": [x, 0] });
    let mut state = State::default();
    let undo = apply_and_invert(&ops(json!([add("a"), to(1), to(2)])), &mut state.0, &mut state.1);
    for x in [0, 1] {
        let state = after(state.clone(), &ops(json!([to(x)])));
        assert_eq!(after(state.clone(), &undo), state);
    }
}

#[test]
fn limits_see_through_an_undo() {
    let undo = |did, back| json!({ "op": "undo", "did": did, "back": back });
    let refusal = |edit| {
        let mut state = after(State::default(), &ops(json!([add("a")])));
        apply(&ops(edit), &mut state.0, &mut state.1).unwrap_err()
    };
    let far = json!({ "op": "move-rune", "id": "a", "at": [LOOM_REACH + 1, 0] });
    assert_eq!(refusal(json!([undo(add("a"), far)])), EditError::OffTheLoom);
    assert_eq!(refusal(json!([undo(add("a"), undo(add("a"), add("b")))])), EditError::NotPlain);
    let set = |n, value| json!({ "op": "set-rune", "id": "a", "setting": format!("s{n}"), "value": value });
    let many = (0..=MAX_SETTINGS).map(|n| undo(set(n, None), set(n, Some(1)))).collect();
    assert_eq!(refusal(many), EditError::TooMany("settings", MAX_SETTINGS));

    let paint = json!({ "op": "paint", "at": [0, 0], "tile": null });
    let nudge = json!({ "op": "move-rune", "id": "a", "at": [1, 0] });
    let undos = ops(json!([undo(paint.clone(), paint), undo(nudge.clone(), nudge)]));
    let effects: Vec<_> =
        undos.iter().map(|op| (op.affects_the_map(), op.affects_the_run())).collect();
    assert_eq!(effects, [(true, true), (false, false)]);
}

#[test]
fn labels_and_notes_are_bounded_and_plain() {
    let tried = |edit| apply(&ops(edit), &mut Design::default(), &mut Overlay::default());
    let label = |text: &str| json!([{ "op": "label-rune", "id": "a", "label": text }]);
    let note = |id: usize, text: &str| {
        let note = json!({ "at": [0, 0], "text": text });
        json!({ "op": "add-note", "id": id.to_string(), "note": note })
    };
    assert_eq!(tried(label(&"🌙".repeat(MAX_LABEL))), Ok(()));
    for text in ["", "two\nlines", "\u{202e}mirrored", &"a".repeat(MAX_LABEL + 1)] {
        assert_eq!(tried(label(text)), Err(EditError::Label));
    }
    for text in ["\x1b[2J", &"a".repeat(MAX_NOTE + 1)] {
        assert_eq!(tried(json!([note(0, text)])), Err(EditError::Note));
    }
    let notes = |count| (0..count).map(|id| note(id, "two\nlines")).collect();
    assert_eq!(tried(notes(MAX_NOTES)), Ok(()));
    assert_eq!(tried(notes(MAX_NOTES + 1)), Err(EditError::TooMany("notes", MAX_NOTES)));
}
