//! Collects into a `Vec` with a plain loop.
//!
//! The standard `collect` compiles several ways to size and fill the `Vec`, anew for each place that
//! calls it. Those copies would be a fifteenth of this crate's code, and slow its build.

pub trait CollectVec: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}
