//! What a code holds, before it is deflated. `client/src/share/payload.ts` is this file's twin.

use super::{CodeError, Result};
use crate::{
    format::{design::note_id, design_writer::numbered},
    model::*,
};

/// Of kinds, ports, settings and their values together.
pub const MAX_NAMES: usize = 4_096;

struct Reader<'a> {
    rest: &'a [u8],
    names: Vec<Name>,
    last: Point,
}

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = *self.rest.split_off_first().ok_or(CodeError::Damaged)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number.try_into().map_err(|_| CodeError::Damaged);
            }
        }
        Err(CodeError::Damaged)
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        Some(self.number()? as usize).filter(|count| *count <= most).ok_or(CodeError::Large)
    }

    fn signed(&mut self) -> Result<i32> {
        self.number().map(|number| (number >> 1) as i32 ^ -((number & 1) as i32))
    }

    fn text(&mut self, is_fit: fn(&str) -> bool) -> Result<&'a str> {
        let length = self.number()? as usize;
        let text = self.rest.split_off(..length).and_then(|bytes| str::from_utf8(bytes).ok());
        text.filter(|text| is_fit(text)).ok_or(CodeError::Damaged)
    }

    fn name(&mut self) -> Result<Name> {
        let index = self.number()? as usize;
        self.names.get(index).cloned().ok_or(CodeError::Damaged)
    }

    fn point(&mut self) -> Result<Point> {
        let Point(x, y) = self.last;
        self.last = Point(x.saturating_add(self.signed()?), y.saturating_add(self.signed()?));
        Some(self.last).filter(|at| at.is_on_the_loom()).ok_or(CodeError::Damaged)
    }

    fn value(&mut self) -> Result<Value> {
        Ok(match self.number()? {
            flag @ (0 | 1) => Value::Flag(flag == 1),
            2 => Value::Number(self.signed()?),
            3 => Value::Name(self.name()?),
            4 => Value::Pair(self.signed()?, self.signed()?),
            _ => return Err(CodeError::Damaged),
        })
    }

    fn rune(&mut self) -> Result<Rune> {
        let (kind, at, flags) = (self.name()?, self.point()?, self.count(MAX_SETTINGS << 2 | 3)?);
        let settings = (0..flags >> 2).map(|_| Ok((self.name()?, self.value()?)));
        let settings = settings.collect::<Result<_>>()?;
        let label = (flags & 2 != 0).then(|| self.text(is_label)).transpose()?;
        Ok(Rune { kind, at, settings, muted: flags & 1 != 0, label: label.map(String::from) })
    }

    /// Moves `index` on, and gives the rune there.
    fn end(&mut self, index: &mut i32, ids: &[RuneId]) -> Result<RuneId> {
        *index = index.saturating_add(self.signed()?);
        usize::try_from(*index).ok().and_then(|at| ids.get(at)).cloned().ok_or(CodeError::Damaged)
    }
}

pub fn read(bytes: &[u8]) -> Result<Design> {
    let mut from = Reader { rest: bytes, names: Vec::new(), last: Point::default() };
    for _ in 0..from.count(MAX_NAMES)? {
        let name = from.text(|_| true)?.parse().map_err(|_| CodeError::Damaged)?;
        from.names.push(name);
    }
    let (mut design, mut ids) = (Design::default(), Vec::new());
    let runes = from.count(MAX_RUNES)?;
    for index in 0..runes {
        let rune = from.rune()?;
        ids.push(numbered(index, runes, &rune));
        design.runes.insert(ids[index].clone(), rune);
    }
    let mut source = 0;
    for _ in 0..from.count(MAX_THREADS)? {
        let (start, output) = (from.end(&mut source, &ids)?, from.name()?);
        let (to, input) = (from.end(&mut { source }, &ids)?, from.name()?);
        design.threads.insert(Thread { from: start, output, to, input });
    }
    for index in 0..from.count(MAX_NOTES)? {
        let note = Note { at: from.point()?, text: from.text(is_note)?.into() };
        design.notes.insert(note_id(index), note);
    }
    if from.rest.is_empty() { Ok(design) } else { Err(CodeError::Damaged) }
}
