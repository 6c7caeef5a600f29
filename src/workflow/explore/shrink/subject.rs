//! Something to shrink, and the order in which its parts are tried: all, halves, quarters, and so on.

use std::iter::successors;
use std::ops::Range;

use super::document::Edit;

pub type Subjects<'a> = Box<dyn Iterator<Item = Subject<'a>> + Send + 'a>;

type Change<'a> = Box<dyn Fn(Range<usize>) -> Vec<Edit> + Send + 'a>;

pub struct Subject<'a> {
    len: usize,
    /// Any two chunks of one size are the same.
    is_amount: bool,
    change: Change<'a>,
}

/// A chunk of a subject.
#[derive(Clone, Copy)]
pub struct Step {
    size: usize,
    start: usize,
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

    /// From the start, or from the step that has just succeeded.
    pub fn edits(
        self,
        resumed: Option<Step>,
        most_chunks: usize,
    ) -> impl Iterator<Item = (Step, Edit)> + Send + 'a {
        let Self { len, is_amount, change } = self;
        let first = match resumed {
            None => Step { size: len, start: 0 },
            Some(step) if step.size <= len.div_ceil(2) => step,
            Some(_) => Step { size: len.div_ceil(2), start: 0 },
        };
        let sizes = successors(Some(first.size), |&size| (size > 1).then(|| size.div_ceil(2)));
        let steps = sizes.filter(|&size| size > 0).flat_map(move |size| {
            let start = match size {
                // The last chunk alone still finds the least length, where only the length counts.
                _ if is_amount || len.div_ceil(size) > most_chunks => len - size,
                _ if size == first.size => first.start,
                _ => 0,
            };
            (start..len).step_by(size).map(move |start| Step { size, start })
        });
        steps.flat_map(move |step| {
            let edits = change(step.start..len.min(step.start + step.size));
            edits.into_iter().map(move |edit| (step, edit))
        })
    }
}
