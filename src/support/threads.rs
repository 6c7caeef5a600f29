//! Does work on several threads, and gives the results in the order of the items.

use parking_lot::Mutex;

use super::collect::CollectVec;
use super::error::{Error, Result};
use super::sort::Order;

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
                results.lock().push((place, result));
            }
        });
        let mut results = results.into_inner();
        results.order_by(|a, b| a.0.cmp(&b.0));
        let last = results.iter().position(|(_, result)| is_last(result));
        results.truncate(last.map_or(usize::MAX, |last| last + 1));
        results.into_iter().map(|(_, result)| result).collect_vec()
    }

    fn on_each(&self, work: &(dyn Fn(usize) + Sync)) {
        self.0.broadcast(|thread| work(thread.index()));
    }
}
