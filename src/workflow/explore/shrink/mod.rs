//! Makes a failing input as small as it can be. Pure, and knows no particular problem.
//!
//! A *pass* turns what `input` guesses about the text into *subjects*: a list that a count
//! announces, a number, the places of one character. Each subject gives candidates, from bold to
//! timid. A wrong guess costs only time, since the caller's oracle decides which candidates to
//! accept. Every step makes the input shorter or simpler, so shrinking ends.

mod careful;
mod characters;
mod graph;
mod list;
mod numbers;
mod order;
mod parts;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use order::is_simpler;
use subject::{Chunk, Subjects};

use super::format::Format;
use super::input::Document;
use crate::support::digest::{Digest, Hasher};

/// Inputs to try, in order. Each is made only when it is asked for.
pub type Candidates<'a> = &'a mut (dyn Iterator<Item = Vec<u8>> + Send);

/// What an oracle says of some candidates.
pub enum OracleAnswer {
    /// The first candidate that is valid and still fails. The oracle may have drawn later ones too.
    Accepted {
        index: usize,
        input: Vec<u8>,
    },
    NoneAccepted,
    /// The oracle will look at no more candidates.
    Stop,
}

#[derive(Clone, Copy)]
struct Pass<'p> {
    subjects: &'p (dyn for<'a> Fn(&'a Document<'a>) -> Subjects<'a> + Sync),
    /// How finely a subject is cut.
    most_chunks: usize,
}

const COARSE: usize = 8;
const FINE: usize = 256;

/// The passes that promise most for each candidate come first, and run again after any progress.
const PASSES: [Pass; 9] = [
    Pass { subjects: &parts::announced, most_chunks: COARSE },
    Pass { subjects: &parts::announced, most_chunks: FINE },
    Pass { subjects: &parts::unannounced, most_chunks: COARSE },
    Pass { subjects: &characters::simplified, most_chunks: FINE },
    Pass { subjects: &numbers::lowered, most_chunks: FINE },
    Pass { subjects: &parts::unannounced, most_chunks: FINE },
    Pass { subjects: &characters::moved, most_chunks: FINE },
    Pass { subjects: &parts::announced_anywhere, most_chunks: FINE },
    Pass { subjects: &parts::guessed_blocks, most_chunks: FINE },
];

/// Gives the last input that was accepted. The result depends only on the oracle's choices, not on
/// how far the oracle reads ahead.
pub fn shrink(input: Vec<u8>, oracle: impl FnMut(Candidates) -> OracleAnswer) -> Vec<u8> {
    Shrinker { best: input, refused: HashSet::new(), is_allowed: &|_| true, oracle }.run(&PASSES)
}

/// As [`shrink`], by the changes that keep a format. Offers only what `is_allowed`.
pub fn shrink_within(
    format: &Format,
    is_allowed: Gate,
    input: Vec<u8>,
    oracle: impl FnMut(Candidates) -> OracleAnswer,
) -> Vec<u8> {
    let passes = [
        Pass { subjects: &|document| careful::dropped_items(document, format), most_chunks: FINE },
        Pass { subjects: &|document| careful::plainer_values(document, format), most_chunks: FINE },
    ];
    Shrinker { best: input, refused: HashSet::new(), is_allowed, oracle }.run(&passes)
}

type Gate<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

struct Shrinker<'a, O> {
    best: Vec<u8>,
    /// The candidates that need not be offered again.
    refused: HashSet<Digest>,
    is_allowed: Gate<'a>,
    oracle: O,
}

enum PassResult {
    Shrunk,
    Stuck,
    Stopped,
}

/// Where in a pass a candidate comes from.
#[derive(Clone, Copy, Default)]
struct Position {
    subject: usize,
    chunk: Option<Chunk>,
}

/// A candidate that the oracle has drawn.
struct Offer {
    position: Position,
    digest: Digest,
}

impl<O: FnMut(Candidates) -> OracleAnswer> Shrinker<'_, O> {
    fn run(mut self, passes: &[Pass]) -> Vec<u8> {
        let mut next = 0;
        while let Some(&pass) = passes.get(next) {
            next = match self.run_pass(pass) {
                PassResult::Shrunk => 0,
                PassResult::Stuck => next + 1,
                PassResult::Stopped => break,
            };
        }
        self.best
    }

    /// After a success, the pass goes on from the same position in the new input.
    fn run_pass(&mut self, pass: Pass) -> PassResult {
        let length_before = self.best.len();
        let mut position = Position::default();
        let mut result = PassResult::Stuck;
        // Once the input is halved, an earlier pass may do better than the rest of this one.
        while self.best.len() >= length_before / 2 {
            let (choice, offers) = self.ask_oracle(pass, position);
            match choice {
                OracleAnswer::Accepted { index, input } => {
                    self.refused.extend(offers[..index].iter().map(|offer| offer.digest));
                    self.best = input;
                    position = offers[index].position;
                    result = PassResult::Shrunk;
                }
                OracleAnswer::NoneAccepted => {
                    self.refused.extend(offers.iter().map(|offer| offer.digest));
                    break;
                }
                OracleAnswer::Stop => return PassResult::Stopped,
            }
        }
        result
    }

    /// Offers the pass's new candidates from a position on. Also gives those that the oracle drew.
    fn ask_oracle(&mut self, pass: Pass, from: Position) -> (OracleAnswer, Vec<Offer>) {
        let document = Document::new(&self.best);
        let mut offers = Vec::new();
        let mut offered = HashSet::new();
        let mut untried = candidates(&document, pass, from).filter_map(|(position, candidate)| {
            let digest = Hasher::new().bytes(&candidate).finish();
            if self.refused.contains(&digest) || !offered.insert(digest) {
                return None;
            }
            if !(self.is_allowed)(&candidate) {
                return None;
            }
            offers.push(Offer { position, digest });
            Some(candidate)
        });
        let choice = (self.oracle)(&mut untried);
        drop(untried);
        (choice, offers)
    }
}

fn candidates<'a>(
    document: &'a Document,
    pass: Pass<'a>,
    from: Position,
) -> impl Iterator<Item = (Position, Vec<u8>)> + Send + 'a {
    (pass.subjects)(document)
        .enumerate()
        .skip(from.subject)
        .flat_map(move |(index, subject)| {
            let resumed = if index == from.subject { from.chunk } else { None };
            subject.edits(resumed, pass.most_chunks).map(move |(chunk, edit)| {
                (Position { subject: index, chunk: Some(chunk) }, document.edited(edit))
            })
        })
        .filter(|(_, candidate)| is_simpler(candidate, document.bytes))
}
