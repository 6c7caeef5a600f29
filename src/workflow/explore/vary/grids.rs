//! Changes the cells of a grid. A marker, such as a maze's start, is only ever moved.

use fastrand::Rng;

use super::Original;
use crate::workflow::explore::input::{Edit, Replacement, Span};

pub fn edit(original: &Original, rows: &[Span], rng: &mut Rng) -> Option<Edit> {
    let bytes = original.document.bytes;
    let places: Vec<usize> = rows.iter().flat_map(Span::clone).collect();
    let (markers, plain): (Vec<usize>, Vec<usize>) =
        places.iter().partition(|&&place| original.format.is_marker(bytes[place]));
    let set = |place: usize, cell: u8| Replacement { span: place..place + 1, text: vec![cell] };
    let swap = |one: usize, other: usize| vec![set(one, bytes[other]), set(other, bytes[one])];

    let cell = bytes[*rng.choice(&plain)?];
    Some(match rng.usize(..7) {
        0 | 1 => swap(*rng.choice(&markers)?, *rng.choice(&plain)?),
        2 => swap(*rng.choice(&plain)?, *rng.choice(&plain)?),
        3 => vec![set(*rng.choice(&plain)?, cell)],
        4 => {
            let share = rng.f64();
            let chosen = plain.iter().filter(|_| rng.f64() < share);
            chosen.map(|&place| set(place, cell)).collect()
        }
        5 => {
            let row = rng.choice(rows)?;
            let mut shuffled = bytes[row.clone()].to_vec();
            rng.shuffle(&mut shuffled);
            vec![Replacement { span: row.clone(), text: shuffled }]
        }
        _ => {
            let mut cells: Vec<u8> = places.iter().map(|&place| bytes[place]).collect();
            rng.shuffle(&mut cells);
            places.iter().zip(cells).map(|(&place, cell)| set(place, cell)).collect()
        }
    })
}
