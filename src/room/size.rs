//! How much a thing takes on the disk and on the wire.

use std::io;

use serde::Serialize;

struct Tally(usize);

impl io::Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn bytes_of(value: &impl Serialize) -> usize {
    let mut tally = Tally(0);
    rmp_serde::encode::write_named(&mut tally, value).expect("it is plain data");
    tally.0
}
