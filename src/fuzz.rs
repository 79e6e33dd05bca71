//! Throws seeded bytes at a parser, which must neither panic nor ask for much memory.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    panic::{AssertUnwindSafe, catch_unwind},
};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// What a parser may hold whatever its input. Serde reserves up to 1 MiB for each open list.
const BASE_BYTES: usize = 8 << 20;
const BYTES_PER_INPUT_BYTE: usize = 256;
/// Enough levels to overflow a test's stack, for a parser that recurses without a bound.
const DEEP: usize = 20_000;

/// Lengths and numbers at the edge of their types, and other bytes that parsers trip on.
#[rustfmt::skip]
const AWKWARD: &[&[u8]] = &[
    b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\xdd\x7f\xff\xff\xff",
    b"\xdf\x7f\xff\xff\xff", b"\xdb\x7f\xff\xff\xff", b"\xc6\x7f\xff\xff\xff", b"\xcb\x7f\xf8\0\0\0\0\0\0",
    b"\n", b"\r", b"\"", b"\\", b"\x1b", "é".as_bytes(), "\u{1f600}".as_bytes(), "\u{feff}".as_bytes(),
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-1", "255", "256", "32767", "-32768", "65535", "65536", "2147483647", "-2147483648",
    "4294967295", "9223372036854775807", "-9223372036854775808", "18446744073709551615", "1e308", "nan",
];
/// What opens a level in MessagePack, JSON, TOML and XML.
const OPENERS: &[&[u8]] = &[b"\x91", b"\x81\xa1a", b"[", b"{\"a\":", b"{a=", b"a.", b"<g>"];

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    let (now, most) = HELD.get();
    let now = now.saturating_add(change);
    HELD.set((now, most.max(now)));
}

// SAFETY: every call is passed on unchanged to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

/// The bytes that this thread has allocated and not freed.
pub fn held() -> isize {
    HELD.get().0
}

/// The most bytes that `work` held at once on this thread.
pub fn peak(work: impl FnOnce()) -> usize {
    let before = held();
    HELD.set((before, before));
    work();
    (HELD.get().1 - before) as usize
}

/// Gives `parse` each of `samples`, which it must accept by returning true, and then `rounds`
/// inputs that are arbitrary or mutated from them. The same inputs come on every run, and
/// `RUNELOOM_FUZZ=100` makes a hundred times as many.
#[track_caller]
pub fn check(samples: &[impl AsRef<[u8]>], rounds: usize, mut parse: impl FnMut(&[u8]) -> bool) {
    for sample in samples.iter().map(AsRef::as_ref) {
        assert!(parse(sample), "a sample was refused: {}", shown(sample));
    }
    let mut rng = Rng::seed_from_u64(1);
    let times = std::env::var("RUNELOOM_FUZZ").map_or(1, |times| times.parse().unwrap());
    for round in 0..rounds * times {
        let input = match round % 8 {
            0 => (0..rng.random_range(0..200)).map(|_| rng.random()).collect(),
            _ => mutated(samples[rng.random_range(0..samples.len())].as_ref(), &mut rng),
        };
        let Ok(bytes) = catch_unwind(AssertUnwindSafe(|| peak(|| _ = parse(&input)))) else {
            panic!("round {round} panicked on {}", shown(&input));
        };
        let allowed = BASE_BYTES + BYTES_PER_INPUT_BYTE * input.len();
        assert!(bytes <= allowed, "round {round} allocated {bytes} bytes for {}", shown(&input));
    }
}

fn shown(input: &[u8]) -> String {
    input[..input.len().min(2_000)].escape_ascii().to_string()
}

fn mutated(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let span = |length: usize| start..bytes.len().min(start + length);
        let some = span(rng.random_range(1..40));
        let awkward = AWKWARD[rng.random_range(0..AWKWARD.len())];
        let (old, new) = match rng.random_range(0..32) {
            0..6 => (span(1), vec![rng.random()]),
            6..10 => (span(1), vec![rng.random_range(b' '..=b'~')]),
            10..13 => (some, Vec::new()),
            13..15 => (start..bytes.len(), Vec::new()),
            15..18 => (span(0), bytes[some].repeat(rng.random_range(1..4))),
            18..22 => (span(awkward.len()), awkward.to_vec()),
            22..24 => (span(0), awkward.to_vec()),
            24 => (span(0), OPENERS[rng.random_range(0..OPENERS.len())].repeat(DEEP)),
            _ => {
                let rest = &bytes[start..];
                let first = rest.iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let digits = rest[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                let number = NUMBERS[rng.random_range(0..NUMBERS.len())];
                (start + first..start + first + digits, number.into())
            }
        };
        bytes.splice(old, new);
    }
    bytes
}

#[test]
#[should_panic(expected = "allocated")]
fn a_parser_that_trusts_a_length_is_caught() {
    check(&[b"\0\0\x02hi"], 200, |bytes| {
        let [high, middle, low, ..] = *bytes else { return false };
        let length = u32::from_be_bytes([0, high, middle, low]) as usize;
        std::hint::black_box(Vec::<u8>::with_capacity(length));
        true
    });
}

#[test]
#[should_panic(expected = "panicked on")]
fn a_parser_that_reads_past_the_end_is_caught() {
    check(&[b"hi"], 200, |bytes| bytes[1] == b'i');
}
