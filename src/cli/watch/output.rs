//! Standard output: a screen to draw on again and again, or a pipe to append to.

use std::{
    env,
    io::{self, IsTerminal, Write},
};

use console::Term;

use super::{blocking, picture::Style};

/// To the other screen and back, with no cursor and no wrapping meanwhile.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[?7h\x1b[?25h\x1b[?1049l";

pub struct Output {
    is_a_screen: bool,
    has_colour: bool,
    /// What was last shown, and how.
    shown: Option<(Vec<String>, Style)>,
}

impl Output {
    pub fn new() -> Self {
        // On Windows, asking is also what turns escape sequences on.
        let obeys = cfg!(not(windows)) || Term::stdout().features().colors_supported();
        let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        let is_a_screen = io::stdout().is_terminal() && obeys && !is_dumb;
        let has_colour = is_a_screen && env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
        Self { is_a_screen, has_colour, shown: None }
    }

    /// Whether anything else that is written to the terminal would spoil a picture.
    pub fn has_the_screen(&self) -> bool {
        self.is_a_screen && self.shown.is_some()
    }

    fn style(&self) -> Style {
        let size = self.is_a_screen.then(|| Term::stdout().size());
        let size = size.map(|(rows, columns)| (usize::from(columns), usize::from(rows)));
        Style { has_colour: self.has_colour, size }
    }

    pub fn was_resized(&self) -> bool {
        self.shown.as_ref().is_some_and(|(_, style)| *style != self.style())
    }

    pub async fn show(&mut self, draw: impl FnOnce(Style) -> Vec<String>) -> io::Result<()> {
        let style = self.style();
        let picture = (draw(style), style);
        if self.shown.as_ref() == Some(&picture) {
            return Ok(());
        }
        let text = if self.is_a_screen {
            let enter = if self.shown.is_none() { ENTER } else { "" };
            format!("{enter}\x1b[H{}\x1b[J", picture.0.join("\x1b[K\r\n"))
        } else {
            picture.0.join("\n") + "\n\n"
        };
        self.shown = Some(picture);
        self.write(text).await
    }

    /// On another thread, so that a reader who doesn't read can't keep Ctrl+C from being heard.
    pub async fn write(&self, text: String) -> io::Result<()> {
        blocking(move || write(&text)).await
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.has_the_screen() {
            let _ = write(LEAVE);
        }
    }
}

fn write(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
}

/// A quiet room gives nothing to write, so no write would fail and tell of it.
#[cfg(unix)]
pub async fn reader_gone() {
    let mut beat = tokio::time::interval(std::time::Duration::from_millis(250));
    loop {
        beat.tick().await;
        let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
        // SAFETY: it is given one `pollfd`, which outlives the call.
        let ready = unsafe { libc::poll(&raw mut stdout, 1, 0) };
        if ready > 0 && stdout.revents & (libc::POLLERR | libc::POLLHUP) != 0 {
            return;
        }
    }
}

#[cfg(not(unix))]
pub async fn reader_gone() {
    std::future::pending().await
}
