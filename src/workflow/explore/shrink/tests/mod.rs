//! The shrinker's tests, and the strict reader that serves them as a validator.

mod properties;
mod shapes;

use std::collections::BTreeSet;
use std::str::Lines;

use super::{OracleAnswer, shrink};
use crate::support::digest::Hasher;

/// The result, and how many candidates were judged. The oracle draws `ahead` more than it needs.
fn shrunk_reading_ahead(
    input: &[u8],
    ahead: usize,
    accepts: impl Fn(&[u8]) -> bool,
) -> (Vec<u8>, usize) {
    let mut judged = 0;
    let smallest = shrink(input.to_vec(), |candidates| {
        let found =
            candidates.inspect(|_| judged += 1).enumerate().find(|(_, input)| accepts(input));
        candidates.take(ahead).for_each(drop);
        found.map_or(OracleAnswer::NoneAccepted, |(index, input)| OracleAnswer::Accepted {
            index,
            input,
        })
    });
    (smallest, judged)
}

/// `fails` reads all of a valid input, and gives `None` for any other. Each candidate costs a real
/// run some 10 to 50 ms, so their number is part of the behaviour.
#[track_caller]
fn shrunk(
    input: &str,
    most_candidates: usize,
    fails: impl Fn(&mut Reader) -> Option<bool>,
) -> String {
    let accepts = |bytes: &[u8]| {
        let Ok(text) = str::from_utf8(bytes) else { return false };
        let mut reader = Reader { lines: text.lines() };
        text.ends_with('\n') && fails(&mut reader) == Some(true) && reader.lines.next().is_none()
    };
    assert!(accepts(input.as_bytes()), "the input must fail to begin with");
    let (smallest, judged) = shrunk_reading_ahead(input.as_bytes(), 0, accepts);
    let smallest = String::from_utf8(smallest).unwrap();
    assert!(judged <= most_candidates, "{judged} candidates led to {smallest:?}");
    smallest
}

/// Each method gives `None` if the input is not valid.
struct Reader<'a> {
    lines: Lines<'a>,
}

impl Reader<'_> {
    /// A line of `count` numbers from `least` to `most`.
    fn row(&mut self, count: i64, least: i64, most: i64) -> Option<Vec<i64>> {
        let number = |word: &str| {
            word.parse().ok().filter(|n: &i64| n.to_string() == word && (least..=most).contains(n))
        };
        let row: Vec<_> = self.lines.next()?.split(' ').map(number).collect::<Option<_>>()?;
        (row.len() as i64 == count).then_some(row)
    }

    fn counts<const N: usize>(&mut self) -> Option<[i64; N]> {
        self.row(N as i64, 1, 1_000_000)?.try_into().ok()
    }

    fn text(&mut self, width: i64, alphabet: &str) -> Option<String> {
        let line = self.lines.next().filter(|line| line.chars().count() as i64 == width)?;
        line.chars().all(|cell| alphabet.contains(cell)).then(|| line.to_owned())
    }

    fn repeat<T>(&mut self, count: i64, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..count).map(|_| read(self)).collect()
    }

    /// The edges of a connected graph with no loop.
    fn edges(&mut self, vertices: i64, count: i64) -> Option<Vec<Vec<i64>>> {
        let edges = self
            .repeat(count, |input| input.row(2, 1, vertices).filter(|ends| ends[0] != ends[1]))?;
        let mut reached = BTreeSet::from([1]);
        while let Some(edge) =
            edges.iter().find(|ends| reached.contains(&ends[0]) != reached.contains(&ends[1]))
        {
            reached.extend(edge);
        }
        (reached.len() as i64 == vertices).then_some(edges)
    }
}

/// An arbitrary but fixed number below `bound`.
fn noise(key: usize, bound: usize) -> usize {
    (u128::from(Hasher::new().text(&key.to_string()).finish()) % bound as u128) as usize
}

fn joined<T: ToString>(count: usize, gap: &str, item: impl Fn(usize) -> T) -> String {
    (0..count).map(|at| item(at).to_string()).collect::<Vec<_>>().join(gap)
}
