//! The shrinker on common shapes of input.

use std::collections::BTreeSet;

use super::{Reader, joined, noise, shrunk};

fn cells(key: usize, width: usize, alphabet: &str) -> String {
    let alphabet: Vec<_> = alphabet.chars().collect();
    joined(width, "", |at| alphabet[noise(key * 1000 + at, alphabet.len())])
}

fn random_tree(vertices: usize) -> String {
    let name = |vertex: usize| 1 + vertex * 37 % vertices;
    joined(vertices - 1, "\n", |at| format!("{} {}", name(at + 1), name(noise(at, at + 1))))
}

#[test]
fn one_board_is_left_of_99() {
    let rows =
        joined(297, "\n", |row| if row == 200 { "1--1".into() } else { cells(row, 4, "01") });
    let fails = |input: &mut Reader| {
        let [boards] = input.counts()?;
        Some(
            input
                .repeat(3 * boards, |input| input.text(4, "01-"))?
                .iter()
                .any(|row| row.contains("--")),
        )
    };
    assert_eq!(shrunk(&format!("99\n{rows}\n"), 100, fails), "1\n0000\n0000\n0--0\n");
}

#[test]
fn mazes_that_nothing_counts_come_down_to_a_few_cells() {
    let maze = |key| {
        let height = 5 + noise(key, 15);
        let width = 5 + noise(key + 500, 15);
        let mut rows: Vec<_> = (0..height).map(|row| cells(key * 20 + row, width, "..#")).collect();
        rows[1].replace_range(..1, "@");
        rows[height - 1].replace_range(width - 2.., if key == 61 { "*X" } else { "*." });
        format!("{height} {width}\n{}\n", rows.join("\n"))
    };
    let fails = |input: &mut Reader| {
        let mut found = false;
        while let Some(&[height, width]) =
            input.row(2, 0, 20)?.first_chunk().filter(|size| **size != [0, 0])
        {
            let maze = input.repeat(height, |input| input.text(width, ".#@*X"))?.concat();
            if maze.matches('@').count() != 1 || maze.matches('*').count() != 1 {
                return None;
            }
            found |= maze.contains('X');
        }
        Some(found)
    };
    let smallest = shrunk(&(joined(100, "", maze) + "0 0\n"), 250, fails);
    assert_eq!(smallest.replace(char::is_whitespace, "").len(), "13@*X00".len(), "{smallest}");
}

#[test]
fn an_array_keeps_only_the_numbers_that_overflow_and_those_as_low_as_they_go() {
    let input = format!("5000\n{}\n", joined(5000, " ", |at| noise(at, 1_000_000_000)));
    let fails = |input: &mut Reader| {
        let [len] = input.counts()?;
        Some(input.row(len, 0, 1_000_000_000)?.iter().sum::<i64>() > i32::MAX.into())
    };
    let smallest = shrunk(&input, 400, fails);
    let numbers: Vec<i64> = smallest.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert!(numbers[0] <= 5 && numbers[1..].iter().sum::<i64>() == 1 << 31, "{smallest}");
}

#[test]
fn equal_and_negative_numbers_are_lowered_together() {
    let fails = |input: &mut Reader| {
        let [len, k] = input.counts().filter(|[len, k]| k <= len)?;
        let row = input.row(len, -9999, 9999)?;
        Some(k == len && row.iter().any(|a| *a < 0 && row.iter().filter(|b| *b == a).count() > 1))
    };
    assert_eq!(shrunk("6 6\n17 -5310 4 900 -5310 -2\n", 100, fails), "2 2\n-1 -1\n");
}

#[test]
fn a_permutation_stays_one() {
    let input = format!("100\n{}\n", joined(100, " ", |at| 1 + at * 37 % 100));
    let fails = |input: &mut Reader| {
        let [len] = input.counts()?;
        let row = input.row(len, 1, len)?;
        let distinct: BTreeSet<_> = row.iter().collect();
        if distinct.len() != row.len() {
            return None;
        }
        Some(!row.is_sorted())
    };
    assert_eq!(shrunk(&input, 50, fails), "2\n2 1\n");
}

#[test]
fn queries_follow_the_elements_that_they_name() {
    let array = joined(200, " ", |at| if at == 150 { 777 } else { noise(at, 500) });
    let queries = joined(60, "\n", |at| format!("{} {}", 100 + at, 120 + at));
    let fails = |input: &mut Reader| {
        let [len, count] = input.counts()?;
        let array = input.row(len, 0, 999)?;
        let queries =
            input.repeat(count, |input| input.row(2, 1, len).filter(|ends| ends.is_sorted()))?;
        Some(queries.iter().any(|ends| ends[0] < ends[1] && array[ends[1] as usize - 1] >= 777))
    };
    assert_eq!(shrunk(&format!("200 60\n{array}\n{queries}\n"), 300, fails), "2 1\n0 777\n1 2\n");
}

#[test]
fn a_connected_graph_comes_down_to_its_shortest_cycle() {
    let fails = |input: &mut Reader| {
        let [vertices, count] = input.counts()?;
        let edges = input.edges(vertices, count)?;
        let distinct: BTreeSet<_> = edges.iter().map(BTreeSet::from_iter).collect();
        if distinct.len() != edges.len() {
            return None;
        }
        Some(count >= vertices)
    };
    let smallest = shrunk(&format!("60 61\n{}\n5 50\n7 31\n", random_tree(60)), 1500, fails);
    assert!(smallest.starts_with("3 3\n"), "{smallest}");
}

#[test]
fn a_tree_with_weights_stays_a_tree() {
    let weights = joined(300, " ", |at| if at % 100 == 42 { 99 } else { noise(at, 50) });
    let fails = |input: &mut Reader| {
        let [vertices] = input.counts()?;
        let weights = input.row(vertices, 0, 99)?;
        input.edges(vertices, vertices - 1)?;
        Some(weights.iter().filter(|&&weight| weight == 99).count() > 1)
    };
    let smallest = shrunk(&format!("300\n{weights}\n{}\n", random_tree(300)), 700, fails);
    assert!(smallest.starts_with("2\n99 99\n"), "{smallest}");
}

#[test]
fn a_string_loses_letters_with_its_length_and_the_rest_become_plain() {
    let fails = |input: &mut Reader| {
        let [len] = input.counts()?;
        let text: Vec<_> = input.text(len, "abcxyzé")?.chars().collect();
        Some(text.windows(3).any(|three| three[0] == three[2] && three[0] != three[1]))
    };
    assert_eq!(shrunk(&format!("500\n{}\n", cells(1, 500, "xyzé")), 60, fails), "3\naba\n");
}

#[test]
fn a_square_matrix_loses_rows_and_columns_together() {
    let row = |row| {
        joined(
            30,
            " ",
            |column| if (row, column) == (20, 7) { 500 } else { noise(row + column, 99) },
        )
    };
    let fails = |input: &mut Reader| {
        let [side] = input.counts()?;
        let rows = input.repeat(side, |input| input.row(side, 0, 999))?;
        Some(rows.iter().enumerate().any(|(at, row)| row[..at].iter().any(|&cell| cell >= 100)))
    };
    assert_eq!(shrunk(&format!("30\n{}\n", joined(30, "\n", row)), 150, fails), "2\n0 0\n100 0\n");
}

/// A count, then that many lines of one number each.
fn counted_lines(key: usize) -> String {
    let len = 1 + noise(key, 6);
    format!(
        "{len}\n{}\n",
        joined(len, "\n", |at| if key == 33 && at == 0 { 77 } else { noise(key + at, 9) })
    )
}

#[test]
fn one_of_many_test_cases_is_left_whatever_tells_their_lengths() {
    for parts in [1, 2] {
        let fails = |input: &mut Reader| {
            let [tests] = input.counts()?;
            let part = |input: &mut Reader| {
                input.counts().and_then(|[len]| input.repeat(len, |input| input.row(1, 0, 99)))
            };
            Some(input.repeat(parts * tests, part)?.concat().contains(&vec![77]))
        };
        let input = format!("{}\n{}", 40 / parts, joined(40, "", counted_lines));
        let smallest = shrunk(&input, 1200, fails);
        assert_eq!(smallest.lines().count() as i64, 1 + 2 * parts, "{smallest}");
    }
}

#[test]
fn two_test_cases_are_left_where_one_spoils_the_next() {
    let graph = |key| format!("{0} {1}\n{2}\n", 5 + key % 7, 4 + key % 7, random_tree(5 + key % 7));
    let fails = |input: &mut Reader| {
        let [tests] = input.counts()?;
        let sizes = input.repeat(tests, |input| {
            input.counts().and_then(|[n, m]| input.edges(n, m).map(|_| n))
        })?;
        Some(!sizes.is_sorted())
    };
    let smallest = shrunk(&format!("50\n{}", joined(50, "", graph)), 1700, fails);
    assert!(smallest.starts_with("2\n3 2\n") && smallest.lines().count() == 6, "{smallest}");
}

#[test]
fn vertices_that_no_edge_touches_are_dropped() {
    let fails = |input: &mut Reader| {
        let [vertices, count] = input.counts()?;
        let edges = input
            .repeat(count, |input| input.row(2, 1, vertices).filter(|ends| ends[0] != ends[1]))?;
        Some(edges.windows(2).any(|pair| pair[0][1] == pair[1][0] && pair[0][0] != pair[1][1]))
    };
    let smallest = shrunk("90000 3\n5 6\n81234 417\n417 66000\n", 200, fails);
    assert!(smallest.starts_with("3 2\n"), "{smallest}");
}
