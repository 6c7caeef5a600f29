//! A place in a stream of any size, with a bounded view behind it and ahead of it.

use std::io::{self, Read};

use crate::judge::diff::{Window, is_space};

/// Opens a stream at its start. It is called again to go back further than the buffer reaches.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// How far a cursor sees in each direction.
const REACH_BYTES: usize = 4096;
/// The buffer starts small, for tiny cases, and grows to a size that stays in the CPU's cache.
const FIRST_BUFFER_BYTES: usize = 512;
const FULL_BUFFER_REACHES: usize = 32;

pub struct Cursor<'a> {
    open: Open<'a>,
    stream: Box<dyn Read + 'a>,
    reach: usize,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    ended: bool,
    /// What came before the buffer.
    dropped: Extent,
    /// In a long line this takes time, so only the output's cursor does it.
    counts_tokens: bool,
}

/// The measure of a stream's start.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: u64,
    line_ends: u64,
    /// How many tokens start in the last line.
    tokens: u64,
    ends_in_token: bool,
}

impl Extent {
    /// The measure with `more` added; of its tokens only if `tokens` is set.
    fn and(mut self, more: &[u8], tokens: bool) -> Self {
        self.bytes += more.len() as u64;
        let mut last_line = more;
        if let Some(end) = memchr::memrchr(b'\n', more) {
            self.line_ends += memchr::memchr_iter(b'\n', more).count() as u64;
            (self.tokens, self.ends_in_token, last_line) = (0, false, &more[end + 1..]);
        }
        if tokens && let (Some(&first), Some(&last)) = (last_line.first(), last_line.last()) {
            self.tokens += u64::from(!self.ends_in_token && !is_space(first));
            self.tokens += token_starts(last_line);
            self.ends_in_token = !is_space(last);
        }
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
            counts_tokens: false,
        })
    }

    pub fn offset(&self) -> u64 {
        self.dropped.bytes + self.position as u64
    }

    /// The bytes before the cursor, as far as it sees.
    #[inline]
    pub fn behind(&self) -> &[u8] {
        &self.buffer[self.position.saturating_sub(self.reach)..self.position]
    }

    /// The bytes at hand after the cursor; none only at the end of the stream.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.fill(1)?;
        Ok(&self.buffer[self.position..self.filled])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Moves past bytes that were seen.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    /// Moves to the first byte that is not `skipped`, and returns it.
    #[inline]
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(byte) if skipped(byte) => self.advance(1),
                other => return Ok(other),
            }
        }
    }

    /// The token that the cursor is in or beside, and how many of its bytes lie ahead.
    /// `None` if it is as long as the cursor's reach.
    pub fn token(&mut self) -> io::Result<Option<(&[u8], usize)>> {
        self.fill(self.reach)?;
        let is_solid = |byte: &&u8| !is_space(**byte);
        let before = self.behind().iter().rev().take_while(is_solid).count();
        let ahead = &self.buffer[self.position..self.filled];
        let after = ahead.iter().take(self.reach).take_while(is_solid).count();
        let token = &self.buffer[self.position - before..self.position + after];
        Ok((token.len() < self.reach).then_some((token, after)))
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

    /// Prepares a new cursor for [`Self::tokens_before`].
    pub fn count_tokens(&mut self) {
        self.counts_tokens = true;
    }

    /// How many tokens start before the cursor in its line.
    pub fn tokens_before(&self) -> u64 {
        self.passed().tokens
    }

    /// Moves to an offset where the cursor has been.
    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        if self.dropped.bytes > 0 && offset < self.dropped.bytes + self.reach as u64 {
            let counts_tokens = self.counts_tokens;
            *self = Self { counts_tokens, ..Self::with_reach(self.open, self.reach)? };
        }
        while offset > self.dropped.bytes + self.filled as u64 {
            self.position = self.filled;
            if self.ahead()?.is_empty() {
                return Err(io::Error::other("the file changed while it was being compared"));
            }
        }
        self.position = (offset - self.dropped.bytes) as usize;
        Ok(())
    }

    fn passed(&self) -> Extent {
        self.dropped.and(&self.buffer[..self.position], self.counts_tokens)
    }

    #[inline]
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
            return self.buffer.resize(full.min(16 * self.buffer.len()), 0);
        }
        // Twice the reach stays, so that a short step back needs no second reading.
        let count = self.position - 2 * self.reach;
        self.dropped = self.dropped.and(&self.buffer[..count], self.counts_tokens);
        self.buffer.copy_within(count.., 0);
        self.position -= count;
        self.filled -= count;
    }
}

/// How many tokens start after the first byte. Sums of one byte each let the compiler vectorise.
fn token_starts(bytes: &[u8]) -> u64 {
    let in_block = |(before, after): (&[u8], &[u8])| {
        let starts = before.iter().zip(after).map(|(&a, &b)| u8::from(is_space(a) & !is_space(b)));
        u64::from(starts.fold(0, u8::wrapping_add))
    };
    bytes.chunks(256).zip(bytes[1..].chunks(256)).map(in_block).sum()
}
