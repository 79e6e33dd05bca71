//! What `--help` says beyond the flags: examples, and where else a setting can come from.

use std::fmt::Write;

use clap::{Command, builder::StyledStr};

/// The command that shows it, what it does, and what is typed after `runeloom`.
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("", "Play, on this machine alone", "--open"),
    ("", "Play with friends on your network", "--lan"),
    ("", "Make a world of your own", "init my-world"),
    ("", "Host it, and change its files while it runs", "serve my-world"),
    ("", "See every flag of the server", "serve --help"),
    ("serve", "Host the built-in world for friends on your network", "serve --lan"),
    ("serve", "Host two worlds of your own, on another port", "serve fen dell --bind 9000"),
    (
        "serve",
        "Run behind a proxy on this machine",
        "serve --public-url https://example.com/loom/ --trust-proxy 127.0.0.1",
    ),
    (
        "serve",
        "Speak HTTPS",
        "serve --bind 0.0.0.0:443 --public-url https://example.com/ --tls-cert chain.pem \
         --tls-key key.pem",
    ),
    ("serve", "Take the settings from a file", "serve --config runeloom.toml"),
    ("init", "Make a world called my-world", "init my-world"),
    ("check", "Check the world that you are in", "check"),
    ("check", "Check another, with ten seconds for each proof", "check my-world --max-seconds 10"),
    (
        "run",
        "Play a level's solution, step by step",
        "run crossing world/solutions/crossing.toml --seed 7 --trace",
    ),
    ("run", "Play the run in which a design fails", "run --replay failure.json"),
    ("prove", "Get the odds of a design", "prove crossing my-design.toml"),
    (
        "prove",
        "Keep the run in which it fails",
        "prove crossing my-design.toml --replay failure.json",
    ),
    ("watch", "Watch the sandbox in a server's lobby", "watch http://127.0.0.1:7878/"),
    ("watch", "Stream a room to a script", "watch 'http://127.0.0.1:7878/watch#ROOM.TOKEN' --json"),
    (
        "load",
        "Fill 10 rooms of your own server for a minute",
        "load http://127.0.0.1:7878/ --rooms 10 --editors 4 --spectators 50 --seconds 60",
    ),
    ("publish", "Write a world for `serve --content-url`", "publish my-world /srv/store"),
    ("sync", "Put a folder where a web server shows it", "sync publish art /srv/store"),
    ("sync", "Fetch it on another machine", "sync pull https://example.com/store/ art"),
    ("sync hash", "Get one hash for a whole folder", "sync hash art"),
    (
        "sync publish",
        "Add a second root to a store",
        "sync publish sounds /srv/store --name sounds",
    ),
    ("sync pull", "Keep a folder up to date", "sync pull https://example.com/store/ art --watch"),
    ("sync pull", "Get a server's world", "sync pull http://127.0.0.1:7878/ copy --name base"),
    ("sync verify", "Look for damage", "sync verify /srv/store"),
    ("sync prune", "Free what has been unused for a day", "sync prune /srv/store --grace 86400"),
    ("backup", "Copy the data folder that is here", "backup backups/monday"),
    ("backup", "Copy a service's", "backup /var/backups/loom --config /etc/runeloom.toml"),
    ("gallery", "Find a level", "gallery list rude words"),
    ("gallery", "Take it down", "gallery remove 12"),
    ("gallery list", "List the levels by Ash, or about ash", "gallery list ash"),
    ("gallery remove", "Take level 12 down", "gallery remove 12"),
    ("gallery remove-scores", "Take a name off the boards", "gallery remove-scores Ash"),
    (
        "completions",
        "For Bash, once that folder is made",
        "completions bash > ~/.local/share/bash-completion/completions/runeloom",
    ),
    ("completions", "For fish", "completions fish > ~/.config/fish/completions/runeloom.fish"),
    ("completions", "For Zsh, with ~/.zfunc in its fpath", "completions zsh > ~/.zfunc/_runeloom"),
];

const SETTINGS: &str = "Each flag is also a variable and a key in the config file: --max-rooms is \
    RUNELOOM_MAX_ROOMS and\n`max-rooms`. A flag beats a variable, which beats the file.\n\n";

/// The first page leaves the rarer flags of `serve` to its own.
pub fn add_to(cli: Command) -> Command {
    let cli = cli.mut_args(|flag| {
        let is_rare = flag.get_help_heading().is_some();
        flag.hide(is_rare)
    });
    with_examples(cli, "")
}

fn with_examples(command: Command, path: &str) -> Command {
    let (heading, mut text) = (*command.get_styles().get_header(), StyledStr::new());
    text.push_str(if path == "serve" { SETTINGS } else { "" });
    // Writing to a string can't fail.
    let _ = write!(text, "{heading}Examples:{heading:#}");
    for (_, what, line) in EXAMPLES.iter().filter(|(shown_by, ..)| *shown_by == path) {
        let _ = write!(text, "\n  # {what}\n  runeloom {line}");
    }
    command.after_help(text).mut_subcommands(|inner| {
        let path = format!("{path} {}", inner.get_name());
        with_examples(inner, path.trim_start())
    })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, error::ErrorKind};

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_example_parses() {
        for (shown_by, _, line) in EXAMPLES {
            assert!(line.starts_with(shown_by), "{line}");
            let words = line.split(' ').take_while(|word| *word != ">");
            let words = words.map(|word| word.trim_matches('\''));
            if let Err(error) = Cli::command().no_binary_name(true).try_get_matches_from(words) {
                assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{line}: {error}");
            }
        }
    }

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![add_to(Cli::command())];
        while let Some(command) = commands.pop() {
            let help = command.get_after_help().unwrap().to_string();
            assert!(help.contains("\n  runeloom "), "{}", command.get_name());
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
