//! Does work on several threads, and gives the results in the order of the items.

pub mod once;

use parking_lot::Mutex;

use super::error::{Error, Result};

pub struct Threads(rayon::ThreadPool);

/// How many cores this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Threads {
    pub fn new(count: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        pool.map(Self).map_err(|cause| {
            Error::judge(format!("cannot start {count} threads: {cause}"))
                .fix("use fewer --jobs, or raise `ulimit -u`")
        })
    }

    pub fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        self.map_until(items.iter(), |_, item| work(item), |_| false)
    }

    /// Does `work`, which is told its thread's number, up to and including the first result that
    /// `is_last`. Items are drawn in order as threads come free, and the results are the same for
    /// any number of threads.
    pub fn map_until<I, T: Send>(
        &self,
        items: impl Iterator<Item = I> + Send,
        work: impl Fn(usize, I) -> T + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Vec<T> {
        let waiting = Mutex::new(Some(items.enumerate().fuse()));
        let next = || waiting.lock().as_mut()?.next();
        let results = Mutex::new(Vec::new());
        self.on_each(&|thread| {
            while let Some((place, item)) = next() {
                let result = work(thread, item);
                if is_last(&result) {
                    *waiting.lock() = None;
                }
                let mut results = results.lock();
                while results.len() <= place {
                    results.push(None);
                }
                results[place] = Some(result);
            }
        });
        let mut in_order = Vec::new();
        for result in results.into_inner() {
            if is_last(in_order.push_mut(result.expect("each item that is drawn is done"))) {
                break;
            }
        }
        in_order
    }

    fn on_each(&self, work: &(dyn Fn(usize) + Sync)) {
        self.0.broadcast(|thread| work(thread.index()));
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
}
