//! The order in which people expect names: 2 before 10.

use std::cmp::Ordering;

/// A total order in which runs of digits go by their value, and a folder's names stay together.
/// Names that differ only in leading zeros go by their bytes.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// A number in a name, or one other byte. Pieces are compared field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Piece<'a> {
    /// The byte itself, but `0` for every number, and the least of all for a slash.
    rank: u8,
    /// Without leading zeros, the longer number is the greater.
    digit_count: usize,
    bytes: &'a [u8],
}

fn pieces(name: &str) -> impl Iterator<Item = Piece<'_>> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| match run[0] {
        b'0'..=b'9' => {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            Piece { rank: b'0', digit_count: run.len() - zeros, bytes: &run[zeros..] }
        }
        b'/' => Piece { rank: 0, digit_count: 0, bytes: run },
        other => Piece { rank: other, digit_count: 0, bytes: run },
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn names_go_in_natural_order() {
        let huge = "9".repeat(50);
        let sorted = ["01", "1", "2", "10", &huge, "a/2", "a/10", "a-b/1", "a1", "a1x", "a2"];
        assert!(sorted.is_sorted_by(|a, b| natural_order(a, b).is_lt()));
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn the_natural_order_is_total(
            letters in prop::collection::vec(prop::collection::vec(select(&b"0019a/-"[..]), 0..5), 0..30),
        ) {
            let unique: BTreeSet<_> = letters.iter().map(|name| str::from_utf8(name).unwrap()).collect();
            let mut names: Vec<_> = unique.into_iter().collect();
            names.sort_by(|a, b| natural_order(a, b));
            for (i, a) in names.iter().enumerate() {
                for (j, b) in names.iter().enumerate() {
                    prop_assert_eq!(natural_order(a, b), i.cmp(&j));
                }
            }
        }
    }
}
