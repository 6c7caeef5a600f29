//! Sorts and groups, with one copy of the sorting code.
//!
//! The standard sort is compiled anew for each place that calls it. Those copies would be a tenth
//! of this crate's code, and slow its build.

use std::cmp::Ordering;

/// Stable sorts, as the standard ones of like names.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// `key` is called once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::new();
        for item in &*self {
            keys.push(key(item));
        }
        let sources = sorted_places(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        permute(sources, &mut |a, b| self.swap(a, b));
    }
}

fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at `sources[place]` to each place, by following each cycle once.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        // A place that has its item becomes its own source, and so ends the cycle that it starts.
        while let source = std::mem::replace(&mut sources[place], place)
            && source != start
        {
            swap(place, source);
            place = source;
        }
    }
}

/// The items in order, each once.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.order();
    items.dedup();
    items
}

/// The keys in order, each with its values as they came.
pub fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.order_by(|a, b| a.0.cmp(&b.0));
    let mut groups = Vec::<(K, Vec<V>)>::new();
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

/// The items in order, each with how often it comes.
pub fn counted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let groups = grouped(items.into_iter().map(|item| (item, ())));
    groups.into_iter().map(|(item, times)| (item, times.len())).collect::<Vec<_>>()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(
            pairs in prop::collection::vec((0..8u8, any::<u16>()), 0..200),
        ) {
            let [mut standard, mut compared, mut keyed] = [(); 3].map(|()| pairs.clone());
            standard.sort_by_key(|pair| pair.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            keyed.order_by_key(|pair| pair.0);
            prop_assert_eq!(&compared, &standard);
            prop_assert_eq!(&keyed, &standard);
        }
    }

    #[test]
    fn groups_are_in_the_order_of_their_keys() {
        let pairs = [('b', 3), ('a', 2), ('b', 1)];
        assert_eq!(grouped(pairs), [('a', vec![2]), ('b', vec![3, 1])]);
        assert_eq!(counted("bab".chars()), [('a', 1), ('b', 2)]);
        assert_eq!(distinct("bab".chars()), ['a', 'b']);
    }
}
