//! The flags of `runeloom serve` that set its [`Limits`].

use std::{ops::RangeInclusive, time::Duration};

use crate::{
    model::{MAX_MAP_SIDE, MAX_RUNES},
    protocol::{Limits, MAX_SMALL_MESSAGE},
};

const COUNT: RangeInclusive<usize> = 1..=1_000_000_000;
const SECONDS: RangeInclusive<usize> = 1..=31 * 24 * 3_600;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The largest message from an editor
    #[arg(long, value_name = "BYTES", default_value_t = usual().message_bytes,
        value_parser = within(MAX_SMALL_MESSAGE..=64 << 20))]
    max_message_bytes: usize,
    /// How deep a message's maps and lists may nest
    #[arg(long, value_name = "N", default_value_t = usual().nesting, value_parser = within(8..=64))]
    max_nesting: usize,
    /// Messages a second from one connection, pings and fragments included
    #[arg(long, value_name = "N", default_value_t = usual().message_rate,
        value_parser = within(COUNT))]
    max_message_rate: usize,
    /// Bytes a second from one connection
    #[arg(long, value_name = "BYTES", default_value_t = usual().byte_rate,
        value_parser = within(1 << 10..=*COUNT.end()))]
    max_byte_rate: usize,
    /// How many seconds' worth of both rates an editor may send at once
    #[arg(long, value_name = "S", default_value_t = whole(usual().burst),
        value_parser = within(SECONDS))]
    burst_seconds: usize,
    /// Runes in a design
    #[arg(long, value_name = "N", default_value_t = usual().runes,
        value_parser = within(1..=MAX_RUNES))]
    max_runes: usize,
    /// Cells along a side of a room's map
    #[arg(long, value_name = "N", default_value_t = usual().map_side.into(),
        value_parser = within(1..=MAX_MAP_SIDE.into()))]
    max_map_side: usize,
    /// Rooms in the data folder
    #[arg(long, value_name = "N", default_value_t = usual().rooms, value_parser = within(COUNT))]
    max_rooms: usize,
    /// Rooms in memory
    #[arg(long, value_name = "N", default_value_t = usual().open_rooms,
        value_parser = within(COUNT))]
    max_open_rooms: usize,
    /// Rooms that one address may make or fork in an hour
    #[arg(long, value_name = "N", default_value_t = usual().rooms_per_hour,
        value_parser = within(COUNT))]
    max_rooms_per_hour: usize,
    /// Editors in a room
    #[arg(long, value_name = "N", default_value_t = usual().editors, value_parser = within(COUNT))]
    max_editors: usize,
    /// Spectators in a room
    #[arg(long, value_name = "N", default_value_t = usual().spectators,
        value_parser = within(COUNT))]
    max_spectators: usize,
    /// Connections in all
    #[arg(long, value_name = "N", default_value_t = usual().connections,
        value_parser = within(COUNT))]
    max_connections: usize,
    /// Connections from one IPv4 address or IPv6 /64
    #[arg(long, value_name = "N", default_value_t = usual().connections_per_address,
        value_parser = within(COUNT))]
    max_connections_per_address: usize,
    /// Hold this machine's own address to the limits on an address too
    #[arg(long)]
    limit_loopback: bool,
    /// Time for a request's headers to arrive, and again for a socket's hello
    #[arg(long, value_name = "S", default_value_t = whole(usual().handshake),
        value_parser = within(SECONDS))]
    handshake_seconds: usize,
    /// Silence after which a client is pinged, and after as long again, dropped
    #[arg(long, value_name = "S", default_value_t = whole(usual().heartbeat),
        value_parser = within(SECONDS))]
    heartbeat_seconds: usize,
    /// Simulation work for a room in one frame; past it, the run goes slower
    #[arg(long, value_name = "N", default_value_t = usual().frame_work,
        value_parser = within(COUNT))]
    max_frame_work: usize,
    /// Time until an empty room is unloaded
    #[arg(long, value_name = "S", default_value_t = whole(usual().idle),
        value_parser = within(SECONDS))]
    idle_seconds: usize,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let seconds = |count: usize| Duration::from_secs(count as u64);
        Limits {
            message_bytes: self.max_message_bytes,
            nesting: self.max_nesting,
            message_rate: self.max_message_rate,
            byte_rate: self.max_byte_rate,
            burst: seconds(self.burst_seconds),
            runes: self.max_runes,
            map_side: self.max_map_side as u16,
            rooms: self.max_rooms,
            open_rooms: self.max_open_rooms,
            rooms_per_hour: self.max_rooms_per_hour,
            editors: self.max_editors,
            spectators: self.max_spectators,
            connections: self.max_connections,
            connections_per_address: self.max_connections_per_address,
            limit_loopback: self.limit_loopback,
            handshake: seconds(self.handshake_seconds),
            heartbeat: seconds(self.heartbeat_seconds),
            frame_work: self.max_frame_work,
            idle: seconds(self.idle_seconds),
        }
    }
}

fn usual() -> Limits {
    Limits::default()
}

fn whole(time: Duration) -> usize {
    time.as_secs() as usize
}

pub fn within(range: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    #[test]
    fn the_flags_the_docs_and_the_defaults_agree() {
        let command = LimitArgs::augment_args(Command::new("serve"));
        let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/limits.md"));
        let page = page.unwrap().replace(',', "");
        for flag in command.get_arguments() {
            let mut row = format!("`--{}`", flag.get_long().unwrap());
            if flag.get_action().takes_values() {
                row += &format!(" | {} ", flag.get_default_values()[0].display());
            }
            assert!(page.contains(&row), "docs/limits.md lacks {row}");
        }
        let unset = LimitArgs::from_arg_matches(&command.get_matches_from(["serve"])).unwrap();
        assert_eq!(unset.limits(), Limits::default());
    }
}
