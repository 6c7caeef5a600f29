//! What makes one input simpler than another.

/// Shorter, or as long and with a plainer byte at the first difference.
pub fn is_simpler(one: &[u8], other: &[u8]) -> bool {
    if one.len() != other.len() {
        return one.len() < other.len();
    }
    let difference = one.iter().zip(other).find(|(a, b)| a != b);
    difference.is_some_and(|(&a, &b)| plainness(a) < plainness(b))
}

/// Orders bytes from the plainest up.
pub fn plainness(byte: u8) -> impl Ord {
    let class = match byte {
        // The empty cell of most grids.
        b'.' => 0,
        b'0'..=b'9' => 1,
        b'a'..=b'z' => 2,
        b'A'..=b'Z' => 3,
        _ => 4,
    };
    (class, byte)
}
