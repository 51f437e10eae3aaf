//! Byte offsets to lines and columns.

use prg_schema::source::Span;

use super::TextRange;

/// Columns are counted from the nearest of the marks that stand this many bytes apart, so that
/// a file of one long line costs no more than any other.
const MARK_DISTANCE: usize = 256;

pub(crate) struct Lines {
    starts: Vec<u32>,
    /// The count of UTF-16 code units before each mark. It is empty for ASCII text.
    units: Vec<u32>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
        let starts = std::iter::once(0)
            .chain(breaks.map(|at| at as u32 + 1))
            .collect();
        let mut units = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            units.push(total);
            for chunk in text.as_bytes().chunks(MARK_DISTANCE) {
                total += n_units(chunk);
                units.push(total);
            }
        }
        Self { starts, units }
    }

    pub fn span(&self, text: &str, range: TextRange) -> Span {
        let (line, column) = self.position(text, range.start);
        let (end_line, end_column) = self.position(text, range.end);
        Span {
            line,
            column,
            end_line,
            end_column,
        }
    }

    /// The text of a line, without its break. Lines start at 1.
    pub fn range(&self, text: &str, line: u32) -> Option<TextRange> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        let end = self
            .starts
            .get(line as usize)
            .map_or(text.len() as u32, |next| next - 1);
        Some(TextRange::new(start, end))
    }

    fn position(&self, text: &str, offset: u32) -> (u32, u32) {
        let offset = offset.min(text.len() as u32);
        let line = self.starts.partition_point(|&start| start <= offset);
        let units_before = |offset: u32| {
            let mark = offset as usize / MARK_DISTANCE;
            let rest = &text.as_bytes()[mark * MARK_DISTANCE..offset as usize];
            self.units
                .get(mark)
                .map_or(offset, |units| units + n_units(rest))
        };
        (
            line as u32,
            units_before(offset) - units_before(self.starts[line - 1]) + 1,
        )
    }
}

/// A character counts at its first byte, and twice if it has four.
fn n_units(bytes: &[u8]) -> u32 {
    let units = |&byte: &u8| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0);
    bytes.iter().map(units).sum()
}
