//! Presence and chat.

use super::*;
use crate::protocol::{ChatLine, Presence};

fn hand(x: u64) -> Value {
    json!({ "type": "presence", "hand": { "loom": [x, 0] } })
}

fn chat(text: &str) -> Value {
    json!({ "type": "chat", "text": text })
}

impl Rig {
    fn presence(&mut self, peer: PeerId) -> Vec<Vec<(PeerId, Presence)>> {
        let news = |message| match message {
            ServerMessage::Presence { editors } => Some(editors),
            _ => None,
        };
        self.take(peer).into_iter().filter_map(news).collect()
    }

    fn lines(&mut self, peer: PeerId) -> Vec<ChatLine> {
        let lines = |message| match message {
            ServerMessage::Chat { lines, .. } => lines,
            _ => Vec::new(),
        };
        self.take(peer).into_iter().flat_map(lines).collect()
    }

    fn crowd(&mut self, count: usize) -> PeerId {
        let crowd: Vec<_> = (0..count).map(|_| self.enter(Role::Spectator, &[])).collect();
        crowd[1..].iter().for_each(|peer| _ = self.mail.remove(peer));
        self.wait(ms(2_000));
        self.mail.values_mut().for_each(Vec::clear);
        crowd[0]
    }
}

#[test]
fn presence_is_coalesced_and_never_saved() {
    let mut rig = Rig::new();
    let [ash, bo, fan] = [Role::Host, Role::Editor, Role::Spectator].map(|role| rig.join(role));
    rig.say(ash, hand(0));
    rig.say(ash, json!({ "type": "presence", "chosen": ["a"] }));
    for x in 1..=30 {
        rig.say(ash, hand(x));
        rig.say(bo, hand(100 + x));
        rig.wait(ms(1));
    }
    rig.wait(ms(500));
    let mut heard = rig.presence(fan);
    heard[1].sort_by_key(|(peer, _)| *peer);
    let later = json!([
        [ash, { "hand": { "loom": [30, 0] }, "chosen": ["a"] }],
        [bo, { "hand": { "loom": [130, 0] } }],
    ]);
    assert_eq!(json!(heard), json!([[[ash, { "hand": { "loom": [0, 0] } }]], later]));
    assert_eq!(rig.presence(bo).len(), 2);
    assert_eq!((rig.saving.is_some(), rig.room.deadline()), (false, None));
}

#[test]
fn whoever_comes_or_catches_up_is_told_the_latest_but_not_of_pointing_or_of_those_who_left() {
    let mut rig = Rig::new();
    let [ash, bo] = [Role::Host, Role::Editor].map(|role| rig.join(role));
    let pointing = json!({ "nth": 1, "spot": { "type": "cell", "at": [1, 1] } });
    rig.say(ash, json!({ "type": "presence", "chosen": ["a"], "pointing": pointing }));
    assert_eq!(json!(rig.presence(bo))[0][0][1]["pointing"], pointing);
    rig.say(ash, hand(5));
    rig.say(bo, hand(6));
    rig.leave(bo);
    rig.wait(ms(100));

    let latest = json!([[[ash, { "hand": { "loom": [5, 0] }, "chosen": ["a"] }]]]);
    let late = rig.enter(Role::Spectator, &[]);
    assert_eq!(json!(rig.presence(late)), latest);
    rig.handle(Event::CaughtUp(late));
    assert_eq!(json!(rig.presence(late)), latest);
}

#[test]
fn a_crowd_hears_seldom_while_editors_hear_often() {
    let mut rig = Rig::new();
    let [ash, bo] = [Role::Host, Role::Editor].map(|role| rig.join(role));
    let fan = rig.crowd(500);
    for x in 1..=300 {
        rig.say(ash, hand(x));
        rig.wait(ms(10));
    }
    rig.wait(ms(1_000));
    let (near, far) = (rig.presence(bo), rig.presence(fan));
    assert_eq!((near.len(), far.len()), (61, 4));
    for heard in [near, far] {
        assert_eq!(json!(heard.last())[0][1]["hand"]["loom"], json!([300, 0]));
    }
}

#[test]
fn while_frames_go_out_presence_costs_a_crowd_no_write() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Host);
    rig.crowd(200);
    rig.say(ash, json!({ "type": "play" }));
    rig.say(ash, hand(0));
    let (mut alone, mut beside_a_frame) = (0, 0);
    for x in 1..=200 {
        rig.now += ms(10);
        let message = serde_json::from_value(hand(x)).unwrap();
        rig.room.handle(Event::Message(ash, message), rig.now);
        let effects = rig.room.take_effects();
        for write in effects.split(|effect| !matches!(effect, Effect::Broadcast(_))) {
            let is_presence =
                |it: &_| matches!(it, Effect::Broadcast(ServerMessage::Presence { .. }));
            if write.iter().any(is_presence) {
                *if write.len() > 1 { &mut beside_a_frame } else { &mut alone } += 1;
            }
        }
    }
    assert_eq!((alone, beside_a_frame), (0, 8));
}

#[test]
fn large_selections_are_cut_and_take_turns() {
    let mut rig = Rig::new();
    let editors: Vec<_> = (0..12).map(|_| rig.join(Role::Editor)).collect();
    let ids: Vec<_> = (0..2_000).map(|number| format!("rune-{number:06}")).collect();
    for _ in 0..4 {
        for editor in &editors {
            rig.say(*editor, json!({ "type": "presence", "chosen": ids }));
        }
        rig.wait(ms(50));
    }
    let heard = rig.presence(editors[0]);
    assert!(heard.iter().all(|news| size::bytes_of(news) < 21 << 10));
    for editor in editors {
        let (_, news) = heard.iter().flatten().find(|(peer, _)| *peer == editor).unwrap();
        assert_eq!(json!(news.chosen), json!(ids[..341]));
    }
}

#[test]
fn a_client_is_told_to_report_less_often_where_the_rates_are_low() {
    let gap = |limits| presence::reporting_gap(&limits);
    assert_eq!(gap(Limits::default()), ms(50));
    assert_eq!(gap(Limits { message_rate: 2, ..Limits::default() }), ms(2_000));
    assert_eq!(gap(Limits { byte_rate: 4 << 10, ..Limits::default() }), ms(4_000));
}

#[test]
fn chat_arrives_as_written_but_for_what_steers_a_terminal() {
    let mut rig = Rig::new();
    let [ash, fan] = [Role::Host, Role::Spectator].map(|role| rig.join(role));
    let longest = "é".repeat(4_000);
    for text in ["  <b>a</b>\n\tb_*c*\u{1b}[2J\u{202e} ", &longest, &"e".repeat(4_001), " \u{7} "] {
        rig.say(ash, chat(text));
    }
    let texts: Vec<_> = rig.lines(fan).into_iter().map(|line| line.text).collect();
    assert_eq!(texts, ["<b>a</b>\n\tb_*c*[2J", &longest]);
    assert_eq!(
        rig.refusals(ash),
        ["a message has at most 4000 characters", "the message is empty"]
    );
    assert!(rig.saving.is_none());
}

#[test]
fn a_spectator_is_never_shown_a_link_that_edits() {
    let mut rig = Rig::new();
    let [ash, fan] = [Role::Host, Role::Spectator].map(|role| rig.join(role));
    let token = json!(rig.disk.access.edit).as_str().unwrap().to_owned();
    let (head, tail) = token.split_at(5);
    let spaced: String = token.chars().flat_map(|digit| [digit, '\u{200b}']).collect();
    let cases = [
        (format!("see http://h/play#r.{token}, ok"), "see http://h/play#r.[hidden], ok"),
        (format!("play%23r.{}", token.to_uppercase()), "play%23r.[hidden]"),
        (format!("play#r.{head}\n{tail}"), "play#r.[hidden]"),
        (format!("{} or {tail}", &token[..31]), "[hidden] or [hidden]"),
        (format!("({spaced})"), "([hidden]\u{200b})"),
        (format!("{head}\u{7}{tail}"), "[hidden]"),
        ("my fork: play#other.0123abcd!".into(), "my fork: play#other.[hidden]!"),
        ("watch#r.0123abcd, and play#1.".into(), "watch#r.0123abcd, and play#1."),
    ];
    for (said, shown) in &cases {
        rig.say(ash, chat(said));
        let ([own], [public]) = (&rig.lines(ash)[..], &rig.lines(fan)[..]) else { panic!() };
        assert_eq!((&own.text, &*public.text), (&said.replace('\u{7}', ""), *shown));
        assert_eq!(own.veiled, said != shown);
    }
    let late = rig.enter(Role::Spectator, &[]);
    rig.handle(Event::CaughtUp(fan));
    for peer in [late, fan] {
        let texts: Vec<_> = rig.lines(peer).into_iter().map(|line| line.text).collect();
        assert_eq!(texts, cases.each_ref().map(|(_, shown)| *shown));
    }
}

#[test]
fn chat_is_paced_for_each_editor_and_for_the_room() {
    let mut rig = Rig::new();
    let editors: Vec<_> = (0..4).map(|_| rig.join(Role::Editor)).collect();
    let fan = rig.join(Role::Spectator);
    (0..9).for_each(|_| rig.say(editors[0], chat("hi")));
    assert_eq!(rig.refusals(editors[0]), ["you are writing too fast; wait a moment"]);
    for editor in &editors[1..] {
        (0..8).for_each(|_| rig.say(*editor, chat("hi")));
    }
    assert_eq!(rig.lines(fan).len(), 24);
    assert_eq!(rig.refusals(editors[3])[0], "too many are writing at once; wait a moment");
    rig.wait(ms(1_000));
    rig.say(editors[0], chat("again"));
    assert_eq!(rig.lines(fan).len(), 1);
}

#[test]
fn the_backlog_is_the_latest_lines_within_its_bounds() {
    let mut rig = Rig::new();
    let ash = rig.join(Role::Host);
    let mut backlog_after = |count: usize, length: usize| {
        for number in 0..count {
            rig.say(ash, chat(&format!("{number:0length$}")));
            rig.wait(ms(1_000));
        }
        let late = rig.enter(Role::Editor, &[]);
        rig.lines(late).iter().map(|line| line.text.parse().unwrap()).collect::<Vec<u32>>()
    };
    assert_eq!(backlog_after(60, 1), Vec::from_iter(10..60));
    assert_eq!(backlog_after(10, 4_000), Vec::from_iter(2..10));
}
