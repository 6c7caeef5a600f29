//! Does work on several threads, and gives the results in the order of the items.

mod once_map;

use std::iter;
use std::sync::atomic::{AtomicBool, Ordering};

pub use once_map::OnceMap;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::error::{Error, Result};

pub struct Threads(ThreadPool);

/// How many cores this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Threads {
    pub fn new(count: usize) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        pool.map(Self).map_err(|cause| {
            Error::judge(format!("cannot start {count} threads: {cause}"))
                .fix("use fewer --jobs, or raise `ulimit -u`")
        })
    }

    pub fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Does both, side by side if there are two threads.
    pub fn join<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        self.0.join(one, other)
    }

    /// Does `work`, which is told its thread's number, up to and including the first result that
    /// `is_last`. Items are drawn in order as threads come free, and the results are the same for
    /// any number of threads.
    pub fn map_until<I: Send, T: Send>(
        &self,
        mut items: impl Iterator<Item = I> + Send,
        work: impl Fn(usize, I) -> T + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Vec<T> {
        let has_last = AtomicBool::new(false);
        // Unlike `take_while`, this draws no item after the end. Drawing one may have effects.
        let wanted =
            iter::from_fn(|| if has_last.load(Ordering::Relaxed) { None } else { items.next() });

        let mut numbered: Vec<(usize, T)> = self.0.install(|| {
            wanted
                .enumerate()
                .par_bridge()
                // After a panic the other threads must stop too, as the items may be endless.
                .panic_fuse()
                .map(|(index, item)| {
                    let thread = rayon::current_thread_index().expect("a thread of the pool");
                    let result = work(thread, item);
                    if is_last(&result) {
                        has_last.store(true, Ordering::Relaxed);
                    }
                    (index, result)
                })
                .collect()
        });
        numbered.sort_by_key(|(index, _)| *index);

        // Other threads may have begun later items before the last result came.
        let mut results: Vec<T> = numbered.into_iter().map(|(_, result)| result).collect();
        if let Some(last) = results.iter().position(is_last) {
            results.truncate(last + 1);
        }
        results
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_and_end_at_the_first_that_is_last() {
        // Item 0 ends only after item 3 has begun, so items 1 and 2 end before it.
        let meeting = Barrier::new(2);
        let work = |_, item: usize| {
            if item == 0 || item == 3 {
                meeting.wait();
            }
            item
        };
        let threads = Threads::new(2).unwrap();
        assert_eq!(threads.map_until(0.., work, |&item| item >= 5), [0, 1, 2, 3, 4, 5]);
        assert_eq!(threads.map_until(0.., work, |&item| item % 3 == 0), [0]);
    }

    #[test]
    #[should_panic(expected = "on purpose")]
    fn a_panic_on_one_thread_ends_endless_work_on_the_others() {
        let work = |_, item: u64| assert_ne!(item, 3, "on purpose");
        Threads::new(2).unwrap().map_until(0.., work, |_| false);
    }
}
