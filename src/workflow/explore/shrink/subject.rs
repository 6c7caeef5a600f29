//! Something to shrink, and the order in which its chunks are tried: all, halves, quarters, and so on.

use std::ops::Range;

use crate::workflow::explore::input::Edit;

pub type Subjects<'a> = Box<dyn Iterator<Item = Subject<'a>> + Send + 'a>;

/// Gives the ways to drop or simplify a range of a subject.
type Change<'a> = Box<dyn Fn(Range<usize>) -> Vec<Edit> + Send + 'a>;

pub struct Subject<'a> {
    len: usize,
    /// In an amount, any two chunks of one size are the same.
    is_amount: bool,
    change: Change<'a>,
}

#[derive(Clone, Copy)]
pub struct Chunk {
    start: usize,
    size: usize,
}

impl<'a> Subject<'a> {
    /// A row of `len` items. `change` gives the ways to drop or simplify a range of them.
    pub fn items(len: usize, change: impl Fn(Range<usize>) -> Vec<Edit> + Send + 'a) -> Self {
        Self { len, is_amount: false, change: Box::new(change) }
    }

    /// A quantity. `lower` gives the ways to take so much off it.
    pub fn amount(len: usize, lower: impl Fn(usize) -> Vec<Edit> + Send + 'a) -> Self {
        Self { len, is_amount: true, change: Box::new(move |range| lower(range.len())) }
    }

    /// A few edits that have no parts.
    pub fn whole(edits: impl Fn() -> Vec<Edit> + Send + 'a) -> Self {
        Self::items(1, move |_| edits())
    }

    /// From the start, or from the chunk that has just succeeded.
    pub fn edits(
        self,
        resumed: Option<Chunk>,
        most_chunks: usize,
    ) -> impl Iterator<Item = (Chunk, Edit)> + Send + 'a {
        self.chunks(resumed, most_chunks).into_iter().flat_map(move |chunk| {
            let end = self.len.min(chunk.start + chunk.size);
            (self.change)(chunk.start..end).into_iter().map(move |edit| (chunk, edit))
        })
    }

    fn chunks(&self, resumed: Option<Chunk>, most_chunks: usize) -> Vec<Chunk> {
        let half = self.len.div_ceil(2);
        let Chunk { mut start, mut size } = match resumed {
            None => Chunk { start: 0, size: self.len },
            Some(chunk) if chunk.size <= half => chunk,
            Some(_) => Chunk { start: 0, size: half },
        };
        let mut chunks = Vec::new();
        while size > 0 {
            if self.is_amount || self.len.div_ceil(size) > most_chunks {
                // The last chunk alone still finds the least length, where only the length counts.
                start = self.len - size;
            }
            chunks.extend((start..self.len).step_by(size).map(|start| Chunk { start, size }));
            start = 0;
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        chunks
    }
}
