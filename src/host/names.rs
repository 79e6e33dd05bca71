//! Ids and names for new rooms.

use rand::random_range;

use crate::model::RoomId;

const MOODS: [&str; 12] = [
    "Amber",
    "Dewy",
    "Drowsy",
    "Hidden",
    "Misty",
    "Moonlit",
    "Mossy",
    "Quiet",
    "Silver",
    "Starlit",
    "Tangled",
    "Whispering",
];
const PLACES: [&str; 12] = [
    "Bower", "Brook", "Clearing", "Copse", "Dell", "Fen", "Glade", "Grove", "Hollow", "Meadow",
    "Spring", "Thicket",
];

pub fn room_id() -> RoomId {
    format!("{:012x}", random_range(0..1_u64 << 48)).parse().expect("hex digits make an id")
}

pub fn room_name() -> String {
    format!("{} {}", MOODS[random_range(..MOODS.len())], PLACES[random_range(..PLACES.len())])
}
