//! What a server says and shows once it listens.

use std::{
    net::SocketAddr,
    path::Path,
    process::{Command, Stdio},
    thread,
};

use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};
use tracing::warn;

use crate::{format::printable, host::Host};

pub fn words(host: &Host, data: &Path, address: SocketAddr, is_public: bool) -> String {
    let names: Vec<_> = host.worlds.all().map(|world| world.name().to_owned()).collect();
    let friends = match &host.base {
        Some(link) if is_public => format!("Players can open {link}"),
        Some(link) => format!("Friends on your network can open {link}"),
        None if address.ip().is_loopback() => {
            "Only this machine can join; --lan lets friends in.".into()
        }
        None => "This machine seems to be on no network, so links work only here.".into(),
    };
    // The default depends on where the server was started, so its bare name would mislead.
    let data = std::path::absolute(data).unwrap_or(data.into());
    let (names, data) = (names.join(", "), data.display());
    printable(&format!("Hosting {names}, with rooms saved in {data}. Ctrl+C stops it.\n{friends}"))
}

/// Its light squares are the ones that are printed, as suits a dark terminal. With `colour`, it
/// brings its own. None if the link is too long for a code.
pub fn qr_code(link: &str, colour: bool) -> Option<String> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    let picture =
        code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let white_on_black = console::Style::new().color256(231).on_color256(16).force_styling(colour);
    let lines: Vec<_> =
        picture.lines().map(|line| white_on_black.apply_to(line).to_string()).collect();
    Some(lines.join("\n"))
}

pub fn open_browser(link: String) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    // Some openers last as long as the browser does.
    thread::spawn(move || {
        let mut command = Command::new(opener);
        command.arg(link).env_remove(super::sign_in::SECRET);
        let ran = command.stdin(Stdio::null()).stdout(Stdio::null()).status();
        if let Err(error) = ran {
            warn!("can't open a browser with {opener}: {error}");
        }
    });
}
