use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::support::testing::seeded;

#[test]
fn what_people_type_is_read_as_python_reads_it() {
    for (typed, shown) in [
        (" [ 1 , -2 , +3 , ] # three\n", "[1, -2, 3]"),
        ("1, 2", "(1, 2)"),
        ("((1), (2,), ())", "(1, (2,), ())"),
        ("[1_000, 0xff, -0b11, 0o17, -0]", "[1000, 255, -3, 15, 0]"),
        (
            "-123456789012345678901234567890123456789012",
            "-123456789012345678901234567890123456789012",
        ),
        ("[1., .5, 1E3, -1e-07]", "[1.0, 0.5, 1000.0, -1e-7]"),
        ("[nan, -inf, float('inf'), -float(\"inf\")]", "[nan, -inf, inf, -inf]"),
        ("[2j, (1-2.5j)]", "[(0.0+2.0j), (1.0-2.5j)]"),
        (r#"["it's", 'a' "b", r'\n', u'\x41\101\u00e9\q']"#, r#"["it's", 'ab', '\\n', 'AAé\\q']"#),
        ("'''two\nlines'''", r"'two\nlines'"),
        (r"'\ud800'", r"'\ud800'"),
        (r"b'\xff\u1234'", r"b'\xff\\u1234'"),
        ("[{}, set(), frozenset({1}), {1: {2}}]", "[{}, set(), {1}, {1: {2}}]"),
        ("[None, <map object>]", "[None, <map object>]"),
    ] {
        assert_eq!(Literal::parse(typed).map(|read| read.to_string()).as_deref(), Ok(shown));
    }
}

#[test]
fn other_text_is_refused_where_it_goes_wrong() {
    for (typed, offset) in [
        ("", 0),
        ("hello", 0),
        ("true", 0),
        ("[1, 2", 5),
        ("[1 2]", 3),
        ("1 + 2", 2),
        ("{1: 2, 3}", 8),
        ("'open", 0),
        ("'a' b'b'", 4),
        ("b'é'", 0),
        ("[Point(1, 2)]", 1),
    ] {
        assert_eq!(Literal::parse(typed), Err(NotALiteral { offset }), "{typed}");
    }
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(Literal::parse(&nested(600)).is_ok());
    assert!(Literal::parse(&nested(1_000_000)).is_err());
}

fn any_literal() -> impl Strategy<Value = Literal> {
    let float = || prop::num::f64::ANY.prop_filter("nan equals nothing", |float| !float.is_nan());
    let leaf = prop_oneof![
        Just(Literal::None),
        any::<bool>().prop_map(Literal::Bool),
        "0|-?[1-9][0-9]{0,50}".prop_map(Literal::Int),
        float().prop_map(Literal::Float),
        (float(), float()).prop_map(|(real, imaginary)| Literal::Complex { real, imaginary }),
        vec(any::<char>(), 0..8).prop_map(|content| Literal::Str(content.into_iter().collect())),
        vec(any::<u8>(), 0..8).prop_map(Literal::Bytes),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Literal::List),
            vec(inner.clone(), 0..4).prop_map(Literal::Tuple),
            vec(inner.clone(), 0..4).prop_map(Literal::Set),
            vec((inner.clone(), inner), 0..4).prop_map(Literal::Dict),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_literal_is_read_back_as_it_was_written(literal in any_literal()) {
        prop_assert_eq!(Literal::parse(&literal.to_string()), Ok(literal));
    }

    #[test]
    fn a_damaged_literal_is_read_or_refused_at_a_character(
        literal in any_literal(), place in any::<prop::sample::Index>(), stray in any::<char>(),
    ) {
        let mut characters: Vec<_> = literal.to_string().chars().collect();
        *place.get_mut(&mut characters) = stray;
        let damaged: String = characters.into_iter().collect();
        if let Err(NotALiteral { offset }) = Literal::parse(&damaged) {
            prop_assert!(damaged.is_char_boundary(offset));
        }
    }
}
