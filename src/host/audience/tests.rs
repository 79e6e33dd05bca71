use std::{sync::Mutex, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{
    content::Hash,
    protocol::{Frame, People, Step},
};

/// Keeps each write, and falls behind after a thousand.
#[derive(Default)]
struct Tape(Mutex<Vec<Packet>>);

impl Outlet for Tape {
    fn start(&self, packet: &Packet) {
        self.send(packet);
    }

    fn send(&self, packet: &Packet) -> bool {
        let mut writes = self.0.lock().unwrap();
        writes.push(packet.clone());
        writes.len() <= 1_000
    }

    fn close(&self, _: &Farewell) {}
}

impl Tape {
    /// For each write, a word for each message.
    fn writes(&self) -> Vec<String> {
        let word = |message| match message {
            ServerMessage::Frame(frame) => {
                let steps: Vec<_> = frame.steps.iter().map(|it| it.step.to_string()).collect();
                steps.join("+")
            }
            ServerMessage::Refused { reason } => reason,
            _ => "people".into(),
        };
        let words = |packet: &Packet| packet.messages().into_iter().map(word).collect::<Vec<_>>();
        self.0.lock().unwrap().iter().map(|packet| words(packet).join(" ")).collect()
    }
}

fn frame(step: u64, revision: u32) -> ServerMessage {
    let steps = vec![Step { step, ..Step::default() }];
    ServerMessage::Frame(Frame { root: Hash::of(b""), revision, steps })
}

fn word(text: &str) -> ServerMessage {
    ServerMessage::Refused { reason: text.into() }
}

/// Peer 0 is an editor.
fn audience(spectators: u32) -> (Audience, Vec<Arc<Tape>>) {
    let mut audience = Audience::new(Arc::new(Metrics::new()));
    let tapes: Vec<Arc<Tape>> = (0..=spectators).map(|_| Arc::default()).collect();
    for (tape, id) in tapes.iter().zip(0..) {
        let role = if id == 0 { Role::Editor } else { Role::Spectator };
        audience.add(PeerId(id), role, tape.clone());
    }
    (audience, tapes)
}

async fn tell(audience: &mut Audience, messages: impl IntoIterator<Item = ServerMessage>) {
    for message in messages {
        audience.broadcast(message);
        audience.flush().await;
        while audience.serve_crowd() {}
    }
}

#[tokio::test(start_paused = true)]
async fn a_crowd_gets_more_steps_in_a_frame_as_it_grows_and_editors_get_every_frame() {
    let each = ["1", "2", "3", "4", "5", "6"];
    let cases: [(_, &[_]); _] = [
        (3, &each),
        (5_000, &each),
        (7_000, &["1+2", "3+4", "5+6"]),
        (12_000, &["1+2+3", "4+5+6"]),
    ];
    for (spectators, expected) in cases {
        let (mut audience, tapes) = audience(spectators);
        tell(&mut audience, (1..=6).map(|step| frame(step, 0))).await;
        assert_eq!(tapes[0].writes(), each);
        assert!(
            tapes[1..].iter().step_by(97).all(|tape| tape.writes() == expected),
            "{spectators}"
        );
        assert_eq!(tapes.last().unwrap().writes(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn steps_are_joined_only_across_what_they_do_not_depend_on() {
    let (mut audience, tapes) = audience(12_000);
    let people = ServerMessage::People(People::default());
    tell(&mut audience, [frame(1, 0), people, frame(2, 0), frame(3, 1)]).await;
    tell(&mut audience, [frame(4, 1), word("run"), frame(5, 1), frame(6, 1)]).await;
    assert_eq!(tapes[1].writes(), ["1+2 people 3", "4 run 5+6"]);
}

#[tokio::test(start_paused = true)]
async fn news_waits_for_the_next_frame_but_not_for_ever() {
    let (mut audience, tapes) = audience(1_000);
    tell(&mut audience, [word("a"), word("b"), frame(1, 0), word("c")]).await;
    assert_eq!(tapes[1].writes(), ["a b 1"]);
    let wait = audience.deadline().unwrap() - Instant::now();
    assert_eq!(wait, Duration::from_millis(60));
    tokio::time::advance(wait).await;
    while audience.serve_crowd() {}
    assert_eq!((tapes[1].writes(), audience.deadline()), (vec!["a b 1".into(), "c".into()], None));
}

#[tokio::test(start_paused = true)]
async fn one_slow_round_joins_no_frames_but_a_round_that_is_a_frame_late_does() {
    let (mut audience, tapes) = audience(1_000);
    for steps in [&[1, 2][..], &[3, 4, 5]] {
        for step in steps {
            audience.broadcast(frame(*step, 0));
            audience.flush().await;
            audience.serve_crowd();
        }
        while audience.serve_crowd() {}
    }
    assert_eq!(tapes[1_000].writes(), ["1", "2", "3", "4+5"]);
}

#[tokio::test(start_paused = true)]
async fn what_a_client_goes_without_is_counted() {
    let (mut audience, _) = audience(1);
    tell(&mut audience, (0..1_003).map(|step| frame(step, 0)).chain([word("a")])).await;
    let Metrics { skipped_writes, skipped_frames, .. } = &*audience.metrics;
    assert_eq!((skipped_writes.get(), skipped_frames.get()), (8, 6));
}

#[tokio::test(start_paused = true)]
async fn a_room_that_outruns_its_crowd_waits_for_it() {
    let (mut audience, tapes) = audience(300);
    for _ in 0..5 {
        audience.broadcast(word(&"x".repeat(1 << 20)));
        audience.flush().await;
        assert!(!audience.crowd.is_swamped());
    }
    assert_eq!(tapes[300].0.lock().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn whatever_happens_during_a_round_each_hears_all_that_is_for_them_in_order() {
    for seed in 0..20 {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut audience, mut tapes) = audience(dice.random_range(100..300));
        let mut expected = vec![Vec::new(); tapes.len()];
        let mut here: Vec<_> = (0..tapes.len() as u32).map(PeerId).collect();
        for turn in 0..150 {
            let (one, said) = (dice.random_range(1..here.len()), turn.to_string());
            let told = match dice.random_range(0..9) {
                0 | 1 => {
                    audience.broadcast(frame(turn, 0));
                    &here[..]
                }
                2 => {
                    audience.send(&here[one..=one], word(&said)).await;
                    &here[one..=one]
                }
                3 => {
                    audience.send(&here[1..], word(&said)).await;
                    &here[1..]
                }
                4 => {
                    here.push(PeerId(tapes.len() as u32));
                    expected.push(Vec::new());
                    let tape = tapes.push_mut(Arc::default()).clone();
                    audience.add(here[here.len() - 1], Role::Spectator, tape);
                    &[]
                }
                5 => {
                    audience.close(here.remove(one), &Farewell::stopping()).await;
                    &[]
                }
                _ => {
                    audience.serve_crowd();
                    &[]
                }
            };
            told.iter().for_each(|peer| expected[peer.0 as usize].push(said.clone()));
            audience.flush().await;
        }
        audience.close_all(&Farewell::stopping());
        for (tape, expected) in tapes.iter().zip(expected) {
            assert_eq!(
                tape.writes().join(" ").replace('+', " "),
                expected.join(" "),
                "seed {seed}"
            );
        }
    }
}
