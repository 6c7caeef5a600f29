//! Drops, repeats and reorders the items of a list.

use fastrand::Rng;

use crate::workflow::explore::format::Sequence;
use crate::workflow::explore::input::{Document, Edit};

/// A list grows to at most so many items at once, or to twice its length.
const MOST_GROWN: usize = 40;

pub fn rearranged(document: &Document, sequence: &Sequence, rng: &mut Rng) -> Option<Edit> {
    let order = new_order(sequence.len(), rng)?;
    (order.len() >= sequence.fewest_items).then(|| sequence.arranged(document, &order))
}

/// The indices of the items that the new list has.
pub fn new_order(len: usize, rng: &mut Rng) -> Option<Vec<usize>> {
    let mut order: Vec<usize> = (0..len).collect();
    let chosen = rng.choice(0..len)?;
    match rng.usize(..12) {
        0 | 1 => {
            order.remove(chosen);
        }
        2 => order = vec![chosen],
        3 => order.truncate(chosen),
        4 => order.retain(|_| rng.bool()),
        5 => order.insert(chosen, chosen),
        6 => order.insert(rng.usize(..=len), chosen),
        7 => order.reverse(),
        8 => order.swap(chosen, rng.usize(..len)),
        9 => rng.shuffle(&mut order),
        10 => order.extend((0..len).rev()),
        _ => {
            order.extend((len..rng.usize(..=MOST_GROWN)).map(|index| index % len));
            // A list that was in order stays so.
            order.sort_unstable();
        }
    }
    Some(order)
}
