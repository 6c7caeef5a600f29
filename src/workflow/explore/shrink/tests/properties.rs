//! What holds for any input and any oracle. The seed is fixed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Reader, joined, noise, shrunk, shrunk_reading_ahead};
use crate::support::digest::Hasher;
use crate::workflow::explore::shrink::order::is_simpler;
use crate::workflow::explore::shrink::{OracleAnswer, shrink};

#[test]
fn an_oracle_that_stops_leaves_the_last_input_that_was_accepted() {
    let mut answers = 0;
    let smallest = shrink(b"4\n1 2 3 4\n".to_vec(), |candidates| {
        answers += 1;
        let found = candidates.enumerate().find(|(_, input)| input == b"2\n3 4\n");
        found.map_or(OracleAnswer::Stop, |(index, input)| OracleAnswer::Accepted { index, input })
    });
    assert_eq!((&smallest[..], answers), (&b"2\n3 4\n"[..], 2));
}

fn any_input() -> impl Strategy<Value = Vec<u8>> {
    let word =
        "[0-4]|[0-4]|-?[0-9]{1,3}|[.#ab]{1,4}|é|1\\.5|-9223372036854775808|9223372036854775807";
    let line = prop::collection::vec(word, 0..4).prop_map(|words| words.join(" "));
    let text = (prop::collection::vec(line, 0..8), "\r?\n", "\n?");
    let text = text.prop_map(|(lines, end, last)| (lines.join(&end) + &last).into_bytes());
    prop_oneof![4 => text, 1 => prop::collection::vec(any::<u8>(), 0..30)]
}

/// Accepts about one candidate in `odds`, with no pattern.
fn capricious(odds: u128) -> impl Fn(&[u8]) -> bool {
    move |input| u128::from(Hasher::new().bytes(input).finish()) % odds == 0
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_result_is_the_input_or_a_simpler_one_that_was_accepted(input in any_input(), odds in 1..60_u128) {
        let (smallest, _) = shrunk_reading_ahead(&input, 0, capricious(odds));
        prop_assert!(smallest == input || is_simpler(&smallest, &input) && capricious(odds)(&smallest));
        prop_assert!(str::from_utf8(&input).is_err() || str::from_utf8(&smallest).is_ok());
    }

    #[test]
    fn reading_ahead_changes_nothing(input in any_input(), odds in 1..30_u128, ahead in 1..20_usize) {
        let alone = shrunk_reading_ahead(&input, 0, capricious(odds));
        prop_assert_eq!(shrunk_reading_ahead(&input, ahead, capricious(odds)), alone);
    }

    #[test]
    fn the_result_shrinks_no_further(input in any_input(), odds in 1..30_u128) {
        let (smallest, _) = shrunk_reading_ahead(&input, 0, capricious(odds));
        prop_assert_eq!(shrunk_reading_ahead(&smallest, 0, capricious(odds)).0, smallest);
    }

    #[test]
    fn any_grid_comes_down_to_its_one_large_cell(height in 1..12_usize, width in 1..12_usize, at: usize) {
        let cell = |place| if place == at % (height * width) { 900 } else { noise(place, 20) };
        let rows = joined(height, "\n", |row| joined(width, " ", |column| cell(row * width + column)));
        let fails = |input: &mut Reader| {
            let [height, width] = input.counts()?;
            Some(input.repeat(height, |input| input.row(width, 0, 999))?.concat().iter().any(|&n| n >= 50))
        };
        prop_assert_eq!(shrunk(&format!("{height} {width}\n{rows}\n"), 200, fails), "1 1\n50\n");
    }
}
