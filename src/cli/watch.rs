//! `runeloom watch`: a spectator in a terminal.

mod output;
mod picture;

use std::{collections::VecDeque, fmt::Write as _, pin::pin, time::Duration};

use futures_util::{Stream, StreamExt};
use output::Output;
use picture::Picture;
use tokio::{
    runtime,
    time::{Instant, MissedTickBehavior, interval},
};

use super::{Failure, Result, signal::stop_signal, tell};
use crate::{
    format::printable,
    model::is_unruly,
    protocol::{ChatLine, ServerMessage},
    remote::{self, Address, Chart, Dialer, News, Scene, Web, blocking, decode, understand},
};

/// Between two pictures.
const BEAT: Duration = Duration::from_millis(100);
const REFETCH: Duration = Duration::from_secs(2);
/// How long a line that is half written has to get out, once the user has asked to stop.
const LAST_WRITE: Duration = Duration::from_millis(500);
const CHAT_LINES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// A link to a room, in quotes; or a server's address, for the sandbox in its lobby
    url: String,
    /// Print each message from the server as a line of JSON, and draw nothing
    #[arg(long)]
    json: bool,
}

impl From<remote::Error> for Failure {
    fn from(error: remote::Error) -> Self {
        Self::new(error)
    }
}

pub fn run(args: Args) -> Result {
    let address = args.url.parse()?;
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let mut output = Output::new();
    let ended = runtime.block_on(async {
        let stop = stop_signal()?;
        tokio::select! {
            () = stop => Ok(()),
            () = output::reader_gone() => Ok(()),
            ended = watch(address, args.json, &mut output) => ended,
        }
    });
    runtime.shutdown_timeout(LAST_WRITE);
    ended
}

trait Feed: Stream<Item = std::result::Result<News, remote::Error>> + Unpin {}

impl<S: Stream<Item = std::result::Result<News, remote::Error>> + Unpin> Feed for S {}

async fn watch(Address { origin, pass }: Address, json: bool, output: &mut Output) -> Result {
    let web = Web::new(&origin);
    let lobby = web.clone();
    let pass = match pass {
        Some(pass) => pass,
        None => blocking(move || lobby.showcase()).await?,
    };
    let feed = pin!(remote::follow(Dialer::new(origin), pass.spectator()));
    if json { stream(feed, output).await } else { draw(feed, web, output).await }
}

/// Says what is wrong once, however long it lasts.
#[derive(Default)]
struct Trouble(Option<String>);

impl Trouble {
    fn note(&mut self, error: remote::Error, output: &Output) {
        let words = format!("{error}. Trying again.");
        if self.0.as_ref() != Some(&words) && !output.has_the_screen() {
            tell(&format!("warning: {}", printable(&words)));
        }
        self.0 = Some(words);
    }
}

async fn stream(mut feed: impl Feed, output: &Output) -> Result {
    let mut trouble = Trouble::default();
    while let Some(news) = feed.next().await {
        match news? {
            News::Message(bytes) => {
                trouble.0 = None;
                output.write(json_line(&decode(&bytes)?)).await?;
            }
            News::Interrupted(error) => trouble.note(error, output),
        }
    }
    Ok(())
}

/// JSON itself escapes only some of what could steer a terminal.
fn json_line(message: &serde_json::Value) -> String {
    let mut line = String::new();
    for letter in message.to_string().chars() {
        if is_unruly(letter) {
            write!(line, "\\u{:04x}", u32::from(letter)).expect("a string takes every write");
        } else {
            line.push(letter);
        }
    }
    line + "\n"
}

/// All that a picture shows.
#[derive(Default)]
struct Watched {
    name: String,
    scene: Option<Scene>,
    chart: Option<Chart>,
    chat: VecDeque<ChatLine>,
    trouble: Trouble,
}

impl Watched {
    fn hear(&mut self, bytes: &[u8]) -> Result {
        let Some(message) = understand(bytes)? else { return Ok(()) };
        match message {
            ServerMessage::Welcome(welcome) => (self.name, self.trouble.0) = (welcome.name, None),
            ServerMessage::Room { name, .. } => self.name = name,
            ServerMessage::Snapshot(snapshot) => self.scene = Some(Scene::new(*snapshot)),
            ServerMessage::Chat { lines, backlog } => {
                if backlog {
                    self.chat.clear();
                }
                self.chat.extend(lines);
                self.chat.drain(..self.chat.len().saturating_sub(CHAT_LINES));
            }
            other => _ = self.scene.as_mut().map(|scene| scene.hear(other)),
        }
        Ok(())
    }

    /// Steps are never drawn on another root's map.
    fn picture(&self) -> Option<Picture<'_>> {
        let (scene, chart) = (self.scene.as_ref()?, self.chart.as_ref()?);
        let (name, chat, trouble) = (&*self.name, &self.chat, self.trouble.0.as_deref());
        ((scene.root, &scene.level) == (chart.root, &chart.level)).then_some(Picture {
            name,
            scene,
            chart,
            chat,
            trouble,
        })
    }
}

async fn draw(mut feed: impl Feed, web: Web, output: &mut Output) -> Result {
    let mut watched = Watched::default();
    let mut beat = interval(BEAT);
    beat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut is_stale, mut fetch_at) = (false, Instant::now());
    loop {
        tokio::select! {
            news = feed.next() => {
                match news.transpose()? {
                    Some(News::Message(bytes)) => watched.hear(&bytes)?,
                    Some(News::Interrupted(error)) => watched.trouble.note(error, output),
                    None => return Ok(()),
                }
                is_stale = true;
                continue;
            }
            _ = beat.tick() => {}
        }
        let lacks_a_chart = watched.picture().is_none() && fetch_at <= Instant::now();
        if let Some(scene) = watched.scene.as_ref().filter(|_| lacks_a_chart) {
            let (web, root, level) = (web.clone(), scene.root, scene.level.clone());
            match blocking(move || web.chart(root, level)).await {
                Ok(chart) => (watched.chart, watched.trouble.0) = (Some(chart), None),
                Err(error) if watched.chart.is_none() => return Err(error.into()),
                Err(error) => {
                    watched.trouble.note(error, output);
                    fetch_at = Instant::now() + REFETCH;
                }
            }
            is_stale = true;
        }
        if is_stale || output.was_resized() {
            is_stale = false;
            match (watched.picture(), &watched.trouble.0) {
                (Some(picture), _) => output.show(|style| picture.lines(style)).await?,
                (None, Some(words)) if output.has_the_screen() => {
                    output.show(|style| vec![style.text(words)]).await?;
                }
                (None, _) => {}
            }
        }
    }
}

#[cfg(test)]
#[test]
fn a_json_line_holds_nothing_that_steers_a_terminal_and_reads_back_the_same() {
    let message = serde_json::json!({ "text": "a\n\u{1b}[2J\u{7f}\u{9b}\u{202e}é" });
    let line = json_line(&message);
    assert_eq!(line.matches(is_unruly).collect::<String>(), "\n");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&line).unwrap(), message);
}
