//! The flags of `serve` that the command line leaves out, from the environment and a config file.
//!
//! They are added to the command line, so that one parser knows every flag. Each value is first
//! checked alone, so that a mistake is shown where it was made.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, ValueHint,
    builder::{BoolishValueParser, TypedValueParser},
    parser::ValueSource,
};

use super::{Failure, Result, inputs::read_text, serve, tell};
use crate::format::{Configured, TextFile, nearest_name, printable, read_config};

const PREFIX: &str = "RUNELOOM_";
const CONFIG: &str = "config";
/// The builds, tests and benchmarks read these, and `serve` reads the last by itself.
const OTHER_VARIABLES: [&str; 3] = ["BIN", "CLIENT", "OIDC_SECRET"];

/// Where a setting came from. A later one beats an earlier.
#[derive(PartialEq, PartialOrd)]
enum Layer {
    File,
    Variable,
    Flag,
}

/// Gives the command line `words`, with what the environment and the config file add to it.
pub fn complete(cli: &Command, mut words: Vec<OsString>) -> Result<Vec<OsString>> {
    // A flag may need another that is yet to be added. What is really wrong is found again later.
    let Ok(typed) = cli.clone().ignore_errors(true).try_get_matches_from(&words) else {
        return Ok(words);
    };
    let (command, typed, start) = match typed.subcommand() {
        Some((name, typed)) => (cli.find_subcommand(name).unwrap_or(cli), typed, 2),
        None => (cli, &typed, 1),
    };
    let takes = |id: &str| command.get_arguments().any(|it| it.get_id() == id);
    if !takes(CONFIG) {
        return Ok(words);
    }
    let serve = serve::Args::augment_args(Command::new("serve"));
    let flags: Vec<_> = serve.get_arguments().filter(|it| it.get_id() != CONFIG).collect();
    warn_of_misspelt_variables(&flags);
    let file = ConfigFile::named_in(typed, &flags)?;
    let mut given = BTreeMap::new();
    for flag in flags.into_iter().filter(|flag| takes(flag.get_id().as_str())) {
        // The file is checked whole, so that no mistake lies in wait behind a flag.
        let filed = file.as_ref().map(|file| file.words(flag)).transpose()?.unwrap_or_default();
        let found = match typed.value_source(flag.get_id().as_str()) {
            Some(ValueSource::CommandLine) => Some((Layer::Flag, Vec::new())),
            _ => from_environment(flag)?.map(|words| (Layer::Variable, words)),
        };
        let filed = (!filed.is_empty()).then_some((Layer::File, filed));
        given.extend(found.or(filed).map(|it| (key_of(flag), it)));
    }
    // Else a forgotten `lan` would open a server that was told to stay on loopback.
    if given.get("bind").zip(given.get("lan")).is_some_and(|(bind, lan)| bind.0 > lan.0) {
        given.remove("lan");
    }
    let added = given.into_values().flat_map(|(_, words)| words);
    let start = start.min(words.len());
    words.splice(start..start, added);
    Ok(words)
}

fn key_of(flag: &Arg) -> &str {
    flag.get_long().unwrap_or(flag.get_id().as_str())
}

fn variable_for(key: &str) -> String {
    key.replace('-', "_").to_uppercase()
}

/// An empty one counts as unset.
fn variable(key: &str) -> Option<OsString> {
    env::var_os(format!("{PREFIX}{}", variable_for(key))).filter(|value| !value.is_empty())
}

/// Others are let be, since a platform may set some for a service that is called `runeloom`.
fn warn_of_misspelt_variables(flags: &[&Arg]) {
    let keys = flags.iter().map(|flag| key_of(flag)).chain([CONFIG]).chain(OTHER_VARIABLES);
    let known: Vec<_> = keys.map(variable_for).collect();
    for (name, _) in env::vars_os() {
        if let Some(name) = name.to_str().and_then(|name| name.strip_prefix(PREFIX))
            && let Some(meant) = nearest_name(name, known.iter().map(|name| &**name))
            && meant != name
        {
            let advice = format!("{PREFIX}{name} means nothing; did you mean {PREFIX}{meant}?");
            tell(&format!("warning: {}", printable(&advice)));
        }
    }
}

fn from_environment(flag: &Arg) -> Result<Option<Vec<OsString>>> {
    let Some(value) = variable(key_of(flag)) else { return Ok(None) };
    let values = match flag.is_positional() {
        true => env::split_paths(&value).map(PathBuf::into_os_string).collect(),
        false => vec![value],
    };
    let word = |value: &OsString| {
        word_for(flag, value).map_err(|cause| {
            let (name, value) = (variable_for(key_of(flag)), value.display());
            Failure::new(format!("{PREFIX}{name} can't be `{value}`: {cause}"))
        })
    };
    values.iter().filter_map(|value| word(value).transpose()).collect::<Result<_>>().map(Some)
}

struct ConfigFile {
    file: TextFile,
    /// Its paths are relative to this, wherever the server is started.
    folder: PathBuf,
    values: Vec<Configured>,
}

impl ConfigFile {
    fn named_in(typed: &ArgMatches, flags: &[&Arg]) -> Result<Option<Self>> {
        let path = typed.get_one::<PathBuf>(CONFIG).cloned();
        let Some(path) = path.or(variable(CONFIG).map(PathBuf::from)) else { return Ok(None) };
        let file = read_text(&path)?;
        let keys: Vec<_> = flags.iter().map(|flag| key_of(flag)).collect();
        let values = read_config(&file, &keys)?;
        Ok(Some(Self { file, folder: path.parent().unwrap_or(Path::new("")).into(), values }))
    }

    fn words(&self, flag: &Arg) -> Result<Vec<OsString>> {
        let key = key_of(flag);
        let mut words = Vec::new();
        let values = self.values.iter().filter(|value| value.key == key);
        for (index, Configured { text, span, .. }) in values.enumerate() {
            let wrong = |message| Failure::Files(vec![self.file.error(span.clone(), message)]);
            if index > 0 && !matches!(flag.get_action(), ArgAction::Append) {
                return Err(wrong(format!("`{key}` takes one value")));
            }
            let value = match flag.get_value_hint() {
                ValueHint::AnyPath | ValueHint::DirPath | ValueHint::FilePath
                    if !text.is_empty() =>
                {
                    if Path::new(text).starts_with("~") {
                        return Err(wrong("only a shell knows `~`; write the whole path".into()));
                    }
                    self.folder.join(text).into_os_string()
                }
                _ => text.into(),
            };
            let word = word_for(flag, &value);
            words.extend(
                word.map_err(|cause| wrong(format!("`{key}` can't be `{text}`: {cause}")))?,
            );
        }
        Ok(words)
    }
}

/// What gives `flag` this value on a command line, or why it can't have it.
fn word_for(flag: &Arg, value: &OsStr) -> std::result::Result<Option<OsString>, String> {
    let trial = Command::new("trial").no_binary_name(true);
    let Some(long) = flag.get_long() else {
        // So that no folder is taken for a flag or a command.
        return match value.is_empty() {
            true => Err("it is empty".into()),
            false => Ok(Some(Path::new(".").join(value).into_os_string())),
        };
    };
    if !flag.get_action().takes_values() {
        let is_on = BoolishValueParser::new().parse_ref(&trial, None, value);
        return Ok(is_on.map_err(|_| "give true or false")?.then(|| format!("--{long}").into()));
    }
    let alone = Arg::new("value").value_parser(flag.get_value_parser().clone());
    let trial = trial.arg(alone.value_delimiter(flag.get_value_delimiter()));
    if let Err(error) = trial.try_get_matches_from([OsStr::new("--"), value]) {
        let choices = flag.get_possible_values();
        let choices: Vec<_> = choices.iter().map(|choice| choice.get_name()).collect();
        return Err(match error.source() {
            Some(cause) => cause.to_string(),
            None if !choices.is_empty() => format!("give {}", choices.join(" or ")),
            None if value.is_empty() => "it is empty".into(),
            None => error.kind().to_string(),
        });
    }
    let mut word = OsString::from(format!("--{long}="));
    word.push(value);
    Ok(Some(word))
}
