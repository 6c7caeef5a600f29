//! Ways to cut a run of lines into blocks: an input's test cases, boards, edges or queries.

use std::ops::Range;

use super::document::{Document, Line};
use crate::support::groups::distinct;

/// The line at which each block starts, and then the one after the last block.
pub type Bounds = Vec<usize>;

/// So many of a block's first lines, and of their first words, may tell its length.
const TELLING_LINES: usize = 3;
const TELLING_WORDS: usize = 4;

/// A block may have so many lines besides those that it announces.
const MOST_EXTRA_LINES: usize = 4;

/// Cuts of the lines from `start` on into two or more blocks that look alike. They reach the end
/// of the input, or a closing line such as `0 0`.
pub fn alike(document: &Document, start: usize) -> Vec<Bounds> {
    let mut cuts = Vec::new();
    for line in 0..TELLING_LINES {
        for first in 0..TELLING_WORDS {
            for second in [None].into_iter().chain((first..TELLING_WORDS).map(Some)) {
                cuts.extend((0..=MOST_EXTRA_LINES).filter_map(|extra| {
                    walk(document, start, |at| {
                        let words = &document.lines.get(at + line)?.words;
                        let told = |word: usize| words.get(word)?.natural();
                        told(first)?.checked_add(second.map_or(Some(0), told)?)?.checked_add(extra)
                    })
                }));
            }
        }
    }
    let shape = document.lines.get(start).map(Line::shape);
    let lines = start..document.lines.len();
    let mut twins: Vec<_> = lines.filter(|&at| Some(document.lines[at].shape()) == shape).collect();
    let end =
        twins.pop_if(|last| *last + 1 == document.lines.len()).unwrap_or(document.lines.len());
    cuts.extend(
        (1..=3)
            .map(|stride| twins.iter().copied().step_by(stride).chain([end]).collect::<Vec<_>>()),
    );
    let mut distinct = Vec::new();
    for mut bounds in cuts {
        let is_single = |pair: &[usize]| pair[1] - pair[0] == 1;
        if bounds.windows(2).all(is_single) {
            continue;
        }
        if bounds.windows(2).last().is_some_and(is_single) {
            bounds.pop();
        }
        if bounds.len() > 2 && !distinct.contains(&bounds) {
            distinct.push(bounds);
        }
    }
    distinct
}

/// Of the cuts of the whole input, the finest.
pub fn uncounted(document: &Document) -> Option<Bounds> {
    alike(document, 0).into_iter().rev().max_by_key(Vec::len)
}

/// Goes from block to block by the length that each tells, while they start alike.
fn walk(
    document: &Document,
    start: usize,
    length: impl Fn(usize) -> Option<usize>,
) -> Option<Bounds> {
    let (lines, width) = (&document.lines, document.lines.get(start)?.words.len());
    let (mut bounds, mut at) = (vec![start], start);
    while at < lines.len() {
        let fits = |length: &usize| (1..=lines.len() - at).contains(length);
        match length(at).filter(fits) {
            Some(length) if lines[at].words.len() == width => at += length,
            _ if at + 1 == lines.len() => at += 1,
            _ => return None,
        }
        bounds.push(at);
    }
    Some(bounds)
}

/// `count` blocks of `height` lines each.
pub fn even(start: usize, count: usize, height: usize) -> Bounds {
    (0..=count).map(|block| start + block * height).collect()
}

/// Cuts of the rest of the input, after `header`, into `count` blocks of several lines.
pub fn counted(document: &Document, header: usize, count: usize) -> Vec<Bounds> {
    let (start, end) = (header + 1, document.lines.len());
    let rest = end - start;
    if count < 2 || count >= rest {
        return Vec::new();
    }
    let mut cuts = alike(document, start);
    // What looked like a closing line may be a block of its own.
    for bounds in cuts.iter_mut().filter(|bounds| bounds.len() == count && bounds[count - 1] < end)
    {
        bounds.push(end);
    }
    cuts.retain(|bounds| bounds.len() == count + 1);
    let height = rest / count;
    let width = |line: usize| document.lines[line].words.len();
    let repeats =
        || (start + height..start + count * height).all(|at| width(at) == width(at - height));
    if rest % count <= 1 && height > 1 && (width(header) == 1 || repeats()) {
        cuts.push(even(start, count, height));
    }
    cuts.sort_by_key(|bounds| bounds[count] < end);
    cuts
}

/// Where `count` single lines could start, if the first line of `scope` announces them beside
/// its `others` counts.
pub fn runs(
    document: &Document,
    scope: Range<usize>,
    count: usize,
    others: &[usize],
) -> Vec<usize> {
    let (lines, header, next) = (&document.lines[..scope.end], scope.start, scope.start + 1);
    let after_others = others.iter().flat_map(|other| [next + other, next + other + 1]);
    let mut starts = distinct([next, next + 1, next + 2].into_iter().chain(after_others));
    starts.retain(|&start| {
        let end = start + count;
        let Some(run) = lines.get(start..end).filter(|run| !run.is_empty()) else { return false };
        let is_even = || run.iter().all(|line| line.words.len() == run[0].words.len());
        let ends_well = || {
            document.is_seam(end)
                || lines[end].shape() == lines[header].shape() && lines[end - 1].words.len() == 1
                || others.iter().any(|other| end + other == lines.len())
        };
        end == lines.len() || (start == next || document.is_seam(start)) && is_even() && ends_well()
    });
    starts
}
