//! Makes a failing input as small as it can be. Pure, and knows no particular problem.
//!
//! A pass reads the input's layout, and guesses at *subjects*: a list that a count announces, a
//! number, the places of one character. Each subject gives candidates, from bold to timid. A wrong
//! guess costs only time, since the oracle decides which candidates stand. Every step makes the
//! input shorter or simpler, so shrinking ends.

mod blocks;
mod characters;
mod document;
mod graph;
mod header;
mod layout;
mod list;
mod numbers;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use document::{Document, is_simpler};
use subject::{Step, Subjects};

use crate::support::digest::{Digest, Hasher};

/// Inputs to try, in order. They are made only as they are asked for.
pub type Candidates<'a> = &'a mut (dyn Iterator<Item = Vec<u8>> + Send);

/// What an oracle says of some candidates.
pub enum Answer {
    /// The first one that stands, and its place. The oracle may have looked at later ones too.
    Stands(usize, Vec<u8>),
    NoneStands,
    /// It will look at no more.
    Stop,
}

#[derive(Clone, Copy)]
struct Pass {
    subjects: for<'a> fn(&'a Document<'a>) -> Subjects<'a>,
    /// How finely a subject is cut.
    most_chunks: usize,
}

const COARSE: usize = 8;
const FINE: usize = 256;

/// Those that promise most for each candidate come first, and run again after any progress.
const PASSES: [Pass; 9] = [
    Pass { subjects: layout::announced, most_chunks: COARSE },
    Pass { subjects: layout::announced, most_chunks: FINE },
    Pass { subjects: layout::unannounced, most_chunks: COARSE },
    Pass { subjects: characters::simplified, most_chunks: FINE },
    Pass { subjects: numbers::lowered, most_chunks: FINE },
    Pass { subjects: layout::unannounced, most_chunks: FINE },
    Pass { subjects: characters::moved, most_chunks: FINE },
    Pass { subjects: layout::announced_anywhere, most_chunks: FINE },
    Pass { subjects: layout::guessed_blocks, most_chunks: FINE },
];

/// The last input that stood. It depends only on the oracle's answers, not on how far it reads ahead.
pub fn shrink(input: Vec<u8>, oracle: impl FnMut(Candidates) -> Answer) -> Vec<u8> {
    let mut shrinker = Shrinker { best: input, refused: HashSet::new(), oracle };
    let mut next = 0;
    while let Some(&pass) = PASSES.get(next) {
        next = match shrinker.sweep(pass) {
            Sweep::Shrunk => 0,
            Sweep::Stuck => next + 1,
            Sweep::Stopped => break,
        };
    }
    shrinker.best
}

struct Shrinker<O> {
    best: Vec<u8>,
    refused: HashSet<Digest>,
    oracle: O,
}

enum Sweep {
    Shrunk,
    Stuck,
    Stopped,
}

/// Where in a pass a candidate comes from.
#[derive(Clone, Copy, Default)]
struct Place {
    subject: usize,
    step: Option<Step>,
}

impl<O: FnMut(Candidates) -> Answer> Shrinker<O> {
    /// Goes through a pass once. After a success it goes on from the same place in the new input.
    fn sweep(&mut self, pass: Pass) -> Sweep {
        let (mut from, mut outcome) = (Place::default(), Sweep::Stuck);
        let length_before = self.best.len();
        loop {
            // So large a gain may have laid open what an earlier pass does better.
            if self.best.len() < length_before / 2 {
                return outcome;
            }
            let document = Document::new(&self.best);
            let (mut offered, mut seen) = (Vec::new(), HashSet::new());
            let mut fresh = candidates(&document, pass, from).filter_map(|(place, candidate)| {
                let digest = Hasher::new().bytes(&candidate).finish();
                (!self.refused.contains(&digest) && seen.insert(digest)).then(|| {
                    offered.push((place, digest));
                    candidate
                })
            });
            let answer = (self.oracle)(&mut fresh);
            drop(fresh);
            let refused = offered.iter().map(|(_, digest)| digest);
            match answer {
                Answer::Stands(winner, input) => {
                    self.refused.extend(refused.take(winner));
                    (self.best, from, outcome) = (input, offered[winner].0, Sweep::Shrunk);
                }
                Answer::NoneStands => {
                    self.refused.extend(refused);
                    return outcome;
                }
                Answer::Stop => return Sweep::Stopped,
            }
        }
    }
}

fn candidates<'a>(
    document: &'a Document,
    pass: Pass,
    from: Place,
) -> impl Iterator<Item = (Place, Vec<u8>)> + Send + 'a {
    let subjects = (pass.subjects)(document).enumerate().skip(from.subject);
    let edits = subjects.flat_map(move |(index, subject)| {
        let resumed = from.step.filter(|_| index == from.subject);
        let edits = subject.edits(resumed, pass.most_chunks);
        edits.map(move |(step, edit)| (Place { subject: index, step: Some(step) }, edit))
    });
    edits
        .map(|(place, edit)| (place, document.edited(edit)))
        .filter(|(_, candidate)| is_simpler(candidate, document.bytes))
}
