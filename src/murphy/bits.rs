//! Strings of bits. Most states fit in one word, which then needs no memory of its own.

const LONG: u64 = 1 << 63;

/// Up to 63 bits, or else how many words of some shelf hold them, and from where.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bits(u64);

impl Bits {
    /// Those of no state, since the code of every number has a one in it.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn of(number: u128, shelf: &mut Vec<u64>) -> Self {
        if number < LONG.into() {
            return Self(number as u64);
        }
        let start = shelf.len();
        shelf.extend(Self::words_of(number));
        Self::trimmed(shelf, start)
    }

    #[inline]
    pub fn words_of(number: u128) -> [u64; 2] {
        [number as u64, (number >> 64) as u64]
    }

    #[inline]
    pub fn short(self) -> Option<u64> {
        (self.0 < LONG).then_some(self.0)
    }

    #[inline]
    pub fn words<'a>(&'a self, shelf: &'a [u64]) -> &'a [u64] {
        if self.0 < LONG {
            std::slice::from_ref(&self.0)
        } else {
            &shelf[self.0 as u32 as usize..][..((self.0 - LONG) >> 32) as usize]
        }
    }

    /// The same bits, copied to another shelf if they need one.
    #[inline]
    pub fn moved(self, from: &[u64], to: &mut Vec<u64>) -> Self {
        if self.0 < LONG {
            return self;
        }
        let start = to.len();
        to.extend_from_slice(self.words(from));
        Self::end_of(to, start)
    }

    /// Zeros at the end are left out, so that equal bits have equal words however they were made.
    fn trimmed(shelf: &mut Vec<u64>, start: usize) -> Self {
        while shelf.len() > start + 1 && shelf.pop_if(|word| *word == 0).is_some() {}
        let is_one = shelf.len() == start + 1;
        shelf.pop_if(|word| is_one && *word < LONG).map_or_else(|| Self::end_of(shelf, start), Self)
    }

    fn end_of(shelf: &[u64], start: usize) -> Self {
        Self(LONG | ((shelf.len() - start) as u64) << 32 | start as u64)
    }
}

pub struct Writer<'a> {
    shelf: &'a mut Vec<u64>,
    start: usize,
    word: u64,
    used: u32,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(shelf: &'a mut Vec<u64>) -> Self {
        Self { start: shelf.len(), shelf, word: 0, used: 0 }
    }

    /// `value` fits in `width` bits, which are fewer than 64.
    #[inline]
    pub fn put(&mut self, value: u64, width: u32) {
        self.word |= value << self.used;
        self.used += width;
        if self.used >= u64::BITS {
            self.shelf.push(self.word);
            self.used -= u64::BITS;
            self.word = value >> (width - self.used);
        }
    }

    /// In Elias's gamma code, so that zero takes one bit and small numbers few.
    #[inline]
    pub fn number(&mut self, number: u32) {
        let number = u64::from(number) + 1;
        let width = number.ilog2();
        self.put(((number - (1 << width)) << 1 | 1) << width, 2 * width + 1);
    }

    #[inline]
    pub fn finish(self) -> Bits {
        if self.shelf.len() == self.start {
            return Bits(self.word);
        }
        self.shelf.push(self.word);
        Bits::trimmed(self.shelf, self.start)
    }
}

pub struct Reader<'a> {
    words: &'a [u64],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(words: &'a [u64]) -> Self {
        Self { words, position: 0 }
    }

    #[inline]
    fn peek(&self) -> u64 {
        let word = |index: usize| self.words.get(index).map_or(0, |&it| u128::from(it));
        ((word(self.position / 64 + 1) << 64 | word(self.position / 64)) >> (self.position % 64))
            as u64
    }

    #[inline]
    pub fn take(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    #[inline]
    pub fn number(&mut self) -> u32 {
        let code = self.peek();
        let width = code.trailing_zeros();
        self.position += 2 * width as usize + 1;
        ((code >> (width + 1) & ((1 << width) - 1)) + (1 << width) - 1) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back_across_any_edge_of_a_word() {
        let numbers = [0, 1, 2, 3, 254, 9_999, 65_535, 65_536];
        for (lead, count) in (0..64).flat_map(|lead| (0..=8).map(move |count| (lead, count))) {
            let (mut shelf, mut other) = (vec![7], vec![8, 9]);
            let mut writer = Writer::new(&mut shelf);
            writer.put((1 << lead) - 1, lead);
            numbers[..count].iter().for_each(|&number| writer.number(number));
            let bits = writer.finish().moved(&shelf, &mut other);
            let mut reader = Reader::new(bits.words(&other));
            assert_eq!(reader.take(lead), (1 << lead) - 1);
            assert_eq!((0..count).map(|_| reader.number()).collect::<Vec<_>>(), numbers[..count]);
        }
    }
}
