//! A map and a set that keep their keys in order, in a `Vec`.
//!
//! `BTreeMap` is compiled anew for each type of key and value, and those copies would be a tenth of
//! this crate's code. Here `insert` and `remove` move all the later keys, and `extend` sorts anew. So
//! build a large one by `collect`, or use a `HashMap`.

mod map;
mod set;

pub use map::SortedMap;
pub use set::SortedSet;

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_map_does_as_the_standard_one(
            pairs in prop::collection::vec((0..16u8, any::<u8>()), 0..30),
            steps in prop::collection::vec((0..4, 0..16u8, any::<u8>()), 0..30),
        ) {
            let mut ours = SortedMap::from_iter(pairs.clone());
            let mut standard = BTreeMap::from_iter(pairs);
            for (step, key, value) in steps {
                match step {
                    0 => prop_assert_eq!(ours.insert(key, value), standard.insert(key, value)),
                    1 => prop_assert_eq!(ours.remove(&key), standard.remove(&key)),
                    2 => prop_assert_eq!(ours.or_default(key), standard.entry(key).or_default()),
                    _ => prop_assert_eq!(ours.get(&key), standard.get(&key)),
                }
            }
            let json = serde_json::to_string(&ours).unwrap();
            prop_assert_eq!(&json, &serde_json::to_string(&standard).unwrap());
            prop_assert_eq!(serde_json::from_str::<SortedMap<u8, u8>>(&json).unwrap(), ours);
        }

        #[test]
        fn a_set_does_as_the_standard_one(
            [first, more, each] in prop::array::uniform(prop::collection::vec(0..32u8, 0..20)),
        ) {
            let mut ours = SortedSet::from_iter(first.clone());
            let mut standard = BTreeSet::from_iter(first);
            ours.extend(more.clone());
            standard.extend(more);
            for item in each {
                prop_assert_eq!(ours.contains(&item), standard.contains(&item));
                prop_assert_eq!(ours.insert(item), standard.insert(item));
                prop_assert!(ours.within(item..item + 5).iter().eq(standard.range(item..item + 5)));
            }
            prop_assert_eq!(Vec::from_iter(ours), Vec::from_iter(standard));
        }
    }
}
