//! Pins the command line, but for the words of its help.

use clap::{Arg, ArgAction, Command, CommandFactory};

use super::Cli;

fn describe(argument: &Arg) -> String {
    let mut words = match argument.get_long() {
        Some(long) => vec![format!("--{long}")],
        None => vec![format!("<{}>", argument.get_id())],
    };
    words.extend(argument.get_short().map(|short| format!("-{short}")));
    if argument.get_action().takes_values() {
        words.extend(argument.get_long().map(|_| "VALUE".into()));
        let choices = argument.get_possible_values();
        words.extend(choices.iter().map(|choice| format!("|{}", choice.get_name())));
        words.extend(argument.get_default_values().iter().map(|it| format!("={}", it.display())));
    }
    words.extend(matches!(argument.get_action(), ArgAction::Append).then(|| "repeatable".into()));
    words.extend(argument.is_required_set().then(|| "required".into()));
    words.join(" ")
}

fn list(command: &Command, path: &str, lines: &mut Vec<String>) {
    lines.push(path.into());
    lines.extend(command.get_arguments().map(|argument| format!("    {}", describe(argument))));
    for inner in command.get_subcommands().filter(|inner| inner.get_name() != "help") {
        list(inner, &format!("{path} {}", inner.get_name()), lines);
    }
}

#[test]
fn the_command_line_is_as_promised() {
    let (mut cli, mut lines) = (Cli::command(), Vec::new());
    cli.build();
    list(&cli, "runeloom", &mut lines);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises");
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("command-line", lines.join("\n"));
    });
}
