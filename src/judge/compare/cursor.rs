//! A place in a stream of any size, with a bounded view behind it and ahead of it.

use std::io::{self, Read};

use crate::judge::diff::{Window, is_space};

/// Opens a stream at its start. A cursor calls this again to go back further than its buffer reaches.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// How far a cursor sees in each direction.
const REACH_BYTES: usize = 4096;
/// The buffer starts small, for tiny cases, and grows to a size that stays in the CPU's cache.
const FIRST_BUFFER_BYTES: usize = 512;
const BUFFER_GROWTH: usize = 16;
const FULL_BUFFER_REACHES: usize = 32;

pub struct Cursor<'a> {
    open: Open<'a>,
    stream: Box<dyn Read + 'a>,
    /// How many bytes the cursor sees in each direction.
    reach: usize,
    buffer: Vec<u8>,
    /// The cursor's index in the buffer.
    position: usize,
    /// How many bytes of the buffer hold data.
    filled: usize,
    /// The stream has nothing more to read.
    ended: bool,
    /// What came before the buffer.
    dropped: Extent,
}

/// A token that a cursor is in or beside.
pub struct Token<'a> {
    pub bytes: &'a [u8],
    /// How many of the bytes lie after the cursor.
    pub bytes_ahead: usize,
}

/// The counts of bytes and lines in a stream's start.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: u64,
    line_ends: u64,
    /// The offset at which the last line starts.
    line_start: u64,
}

impl Extent {
    fn extended_by(mut self, more: &[u8]) -> Self {
        if let Some(end) = memchr::memrchr(b'\n', more) {
            self.line_ends += memchr::memchr_iter(b'\n', more).count() as u64;
            self.line_start = self.bytes + end as u64 + 1;
        }
        self.bytes += more.len() as u64;
        self
    }
}

impl<'a> Cursor<'a> {
    pub fn new(open: Open<'a>) -> io::Result<Self> {
        Self::with_reach(open, REACH_BYTES)
    }

    pub fn with_reach(open: Open<'a>, reach: usize) -> io::Result<Self> {
        Ok(Self {
            open,
            stream: open()?,
            reach,
            buffer: vec![0; FIRST_BUFFER_BYTES.min(reach)],
            position: 0,
            filled: 0,
            ended: false,
            dropped: Extent::default(),
        })
    }

    pub fn offset(&self) -> u64 {
        self.dropped.bytes + self.position as u64
    }

    /// The bytes before the cursor, as far as it sees.
    pub fn behind(&self) -> &[u8] {
        &self.buffer[self.position.saturating_sub(self.reach)..self.position]
    }

    /// The bytes at hand after the cursor; none only at the end of the stream.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.fill(1)?;
        Ok(&self.buffer[self.position..self.filled])
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Moves past one character. `None` at the end of the stream, and at bytes that are not UTF-8.
    pub fn next_character(&mut self) -> io::Result<Option<char>> {
        self.fill(char::MAX.len_utf8())?;
        let end = self.filled.min(self.position + char::MAX.len_utf8());
        let chunk = self.buffer[self.position..end].utf8_chunks().next();
        let character = chunk.and_then(|chunk| chunk.valid().chars().next());
        self.advance(character.map_or(0, char::len_utf8));
        Ok(character)
    }

    /// Moves past bytes that were seen.
    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    /// Moves to the first byte that is not `skipped`, and returns it.
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skipped(byte) => self.advance(1),
                other => return Ok(other),
            }
        }
    }

    /// The token at the cursor. `None` if that is as long as the cursor's reach.
    pub fn token(&mut self) -> io::Result<Option<Token<'_>>> {
        self.fill(self.reach)?;
        let bytes = &self.buffer[..self.filled];
        let first = self.position.saturating_sub(self.reach);
        let last = bytes.len().min(self.position + self.reach);
        let mut start = self.position;
        let mut end = self.position;
        while start > first && !is_space(bytes[start - 1]) {
            start -= 1;
        }
        while end < last && !is_space(bytes[end]) {
            end += 1;
        }
        if end - start >= self.reach {
            return Ok(None);
        }
        Ok(Some(Token { bytes: &bytes[start..end], bytes_ahead: end - self.position }))
    }

    /// A copy of all that the cursor sees.
    pub fn window(&mut self) -> io::Result<Window> {
        self.fill(self.reach + 1)?;
        let at = self.behind().len();
        let end = self.filled.min(self.position + self.reach);
        Ok(Window {
            bytes: self.buffer[self.position - at..end].to_vec(),
            at,
            line: self.passed().line_ends + 1,
            cut_before: self.offset() > at as u64,
            cut_after: end < self.filled,
        })
    }

    /// How many tokens start before the cursor in its line, which is read again.
    pub fn tokens_before(&mut self) -> io::Result<u64> {
        let here = self.offset();
        self.seek(self.passed().line_start)?;
        let mut tokens = 0;
        let mut after_space = true;
        while self.offset() < here {
            let left = here - self.offset();
            let ahead = self.ahead()?;
            let piece = &ahead[..ahead.len().min(left as usize)];
            if piece.is_empty() {
                return Err(file_changed());
            }
            for &byte in piece {
                tokens += u64::from(after_space && !is_space(byte));
                after_space = is_space(byte);
            }
            let count = piece.len();
            self.advance(count);
        }
        Ok(tokens)
    }

    /// Moves to an offset where the cursor has been.
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        // The buffer must also hold all that the cursor sees behind the offset.
        if self.dropped.bytes > 0 && offset < self.dropped.bytes + self.reach as u64 {
            *self = Self::with_reach(self.open, self.reach)?;
        }
        while offset > self.dropped.bytes + self.filled as u64 {
            self.position = self.filled;
            if self.ahead()?.is_empty() {
                return Err(file_changed());
            }
        }
        self.position = (offset - self.dropped.bytes) as usize;
        Ok(())
    }

    fn passed(&self) -> Extent {
        self.dropped.extended_by(&self.buffer[..self.position])
    }

    /// Reads until `wanted` bytes lie ahead, or the stream ends.
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        while self.filled - self.position < wanted && !self.ended {
            self.read_more()?;
        }
        Ok(())
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            self.make_room();
        }
        match self.stream.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn make_room(&mut self) {
        let full = FULL_BUFFER_REACHES * self.reach;
        if self.buffer.len() < full {
            self.buffer.resize(full.min(BUFFER_GROWTH * self.buffer.len()), 0);
            return;
        }
        // Twice the reach stays, so that a short step back needs no second reading.
        let count = self.position - 2 * self.reach;
        self.dropped = self.dropped.extended_by(&self.buffer[..count]);
        self.buffer.copy_within(count.., 0);
        self.position -= count;
        self.filled -= count;
    }
}

fn file_changed() -> io::Error {
    io::Error::other("the file changed while it was being compared")
}
