//! `runeloom load`: bots that edit and watch, and what they measured.

mod table;

use std::{
    io::{self, Write},
    ops::RangeInclusive,
    path::PathBuf,
    time::Duration,
};

use clap::error::ErrorKind;
use futures_util::{Stream, stream};
use tokio::{runtime, task::LocalSet};

use super::{Failure, Result, counted, inputs::read_text, serve::within, tell};
use crate::{
    format::printable,
    machine,
    model::{LevelId, WorldId},
    remote::{
        Address,
        load::{self, NewRooms, Phase, Place, Plan},
    },
};

const MAX_BOTS: usize = 200_000;
const DEFAULT_EDITORS: usize = 2;
const DEFAULT_SPEED: usize = 20;
/// Bots that fetch a new root at once. Each takes a thread and a connection.
const FETCHES: usize = 1_024;
const SPARE_FILES: usize = 128;
/// Past this share of their core, the bots may be what held the figures back.
const BUSY: f64 = 0.9;

#[derive(clap::Args)]
pub struct Args {
    /// A server's address, to make rooms there and delete them afterwards; or a link to a room, in
    /// quotes, to join that one
    url: String,
    /// Editors in each room [default: 2, or none in a linked room]
    #[arg(long, value_name = "E", value_parser = within(0..=10_000))]
    editors: Option<usize>,
    /// Spectators in each room
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = within(0..=MAX_BOTS))]
    spectators: usize,
    /// How long to measure, once all have joined
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = between(0.1..=1e6))]
    seconds: f64,
    /// Edits a second from each editor, or 0 for none
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = between(0.0..=1e5))]
    edit_rate: f64,
    /// Have each bot leave after about this long, and come back as someone new
    #[arg(long, value_name = "S", value_parser = between(0.1..=1e6))]
    stay: Option<f64>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rooms: RoomArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rooms that it makes")]
struct RoomArgs {
    /// How many [default: 1]
    #[arg(long, value_name = "R", value_parser = within(1..=MAX_BOTS))]
    rooms: Option<usize>,
    /// Their world's id [default: the server's first]
    #[arg(long, value_name = "ID")]
    world: Option<WorldId>,
    /// Their level [default: the world's sandbox]
    #[arg(long, value_name = "NAME")]
    level: Option<LevelId>,
    /// Their design, as TOML or a share code [default: the level's starter]
    #[arg(long, value_name = "FILE")]
    design: Option<PathBuf>,
    /// Their steps a second, or 0 to pause them [default: 20]
    #[arg(long, value_name = "N", value_parser = within(0..=10_000))]
    speed: Option<usize>,
}

fn between(
    range: RangeInclusive<f64>,
) -> impl Fn(&str) -> std::result::Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

impl RoomArgs {
    fn place(self, address: &Address) -> Result<Place> {
        match &address.pass {
            Some(pass) if self == Self::default() => Ok(Place::Room(pass.clone())),
            Some(_) => misused(format!(
                "--rooms, --world, --level, --design and --speed are for rooms that `load` makes; \
                 leave them out, or give the server's address, {}",
                address.origin
            )),
            None => Ok(Place::New(NewRooms {
                count: self.rooms.unwrap_or(1),
                world: self.world,
                level: self.level,
                design: self.design.as_deref().map(read_text).transpose()?,
                speed: self.speed.unwrap_or(DEFAULT_SPEED) as u32,
            })),
        }
    }
}

pub fn run(args: Args) -> Result {
    let address: Address = args.url.parse()?;
    let place = args.rooms.place(&address)?;
    let (rooms, usual_editors) = match &place {
        Place::New(rooms) => (rooms.count, DEFAULT_EDITORS),
        Place::Room(_) => (1, 0),
    };
    let plan = Plan {
        place,
        editors: args.editors.unwrap_or(usual_editors),
        spectators: args.spectators,
        time: Duration::from_secs_f64(args.seconds),
        edit_gap: (args.edit_rate > 0.0)
            .then(|| Duration::from_secs_f64(1.0 / args.edit_rate.max(1e-6))),
        stay: args.stay.map(Duration::from_secs_f64),
    };
    let bots = rooms.saturating_mul(plan.editors + plan.spectators);
    make_room_for(bots, rooms)?;

    let announce = |phase| match phase {
        Phase::Joining => tell(&format!("Seating {}.", counted(bots, "bot"))),
        Phase::Measuring => {
            tell(&format!("Measuring for {} s. Ctrl+C ends it early.", args.seconds))
        }
        Phase::Checking => tell("Checking that they are in step. Ctrl+C skips that."),
    };
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(FETCHES)
        // Fetches must not hold up the thread that times the frames.
        .on_thread_start(machine::give_way)
        .build()?;
    let report = LocalSet::new().block_on(&runtime, async {
        Ok::<_, Failure>(load::run(address.origin, plan, interrupts()?, announce).await?)
    });
    runtime.shutdown_background();
    let report = report?.ok_or_else(|| Failure::new("stopped before anything was measured"))?;

    if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&report).expect("it is plain data"))?;
    } else {
        write!(io::stdout(), "{}", table::draw(&report))?;
    }
    if report.cpu.is_some_and(|share| share > BUSY) {
        tell("warning: the bots kept their core busy, so the server may be faster than this shows");
    }
    match report.errors.values().sum() {
        0 => Ok(()),
        errors => Err(Failure::new(format!("the bots met {}", counted(errors, "error")))),
    }
}

fn make_room_for(bots: usize, rooms: usize) -> Result {
    if !(1..=MAX_BOTS).contains(&bots) {
        let advice = "change --rooms, --editors or --spectators";
        misused(format!("that makes {bots} bots, not 1 to {MAX_BOTS}; {advice}"));
    }
    // Each room also seats a witness at the end.
    let needed = bots + rooms + SPARE_FILES;
    let files = machine::open_files(needed + FETCHES);
    if files < needed {
        return Err(Failure::new(format!(
            "{bots} bots need {needed} open files, and this process may have {files}; \
             raise the hard limit (`ulimit -Hn`), or ask for fewer"
        )));
    }
    Ok(())
}

fn misused(message: String) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, printable(&message) + "\n").exit()
}

/// A terminal that has gone counts too, so that the rooms are still deleted.
#[cfg(unix)]
fn interrupts() -> io::Result<impl Stream<Item = ()> + Unpin> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let signals = kinds.into_iter().map(signal).collect::<io::Result<Vec<_>>>()?;
    let each = signals.into_iter().map(|mut it| stream::poll_fn(move |cx| it.poll_recv(cx)));
    Ok(stream::select_all(each))
}

#[cfg(windows)]
fn interrupts() -> io::Result<impl Stream<Item = ()> + Unpin> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(stream::poll_fn(move |cx| interrupt.poll_recv(cx)))
}
