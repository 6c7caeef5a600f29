//! Standard input for a run: a copy in memory, from which nothing leads to the case's file.
//!
//! Most of a large copy's cost is getting its memory. So runs on the same input share one copy, and
//! a program that is judged alone gets each input in the memory that held an earlier one.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::input_file;
use crate::sandbox::sys::buffer::Buffer;
use crate::support::files::stamp::Stamp;
use crate::support::units::ByteSize;

/// Below this, a new copy for each run costs next to nothing.
const LARGE: ByteSize = ByteSize::mib(1);
/// Shared copies that no run is reading are dropped, the oldest first, to keep all below this.
const KEPT: ByteSize = ByteSize::mib(256);

/// Tells inputs apart: the state of the file, and whether it is read byte for byte.
pub type InputKey = (Stamp, bool);

#[derive(Default)]
pub struct Inputs {
    shared: Mutex<Vec<Arc<Shared>>>,
    buffers: Mutex<Vec<Arc<Mutex<Option<Buffer>>>>>,
}

struct Shared {
    key: InputKey,
    size: ByteSize,
    copy: Mutex<Option<(File, State)>>,
}

/// The seals do not cover a file's mode, which its owner can change: so that, and when it changed.
type State = (u32, i64, i64);

/// One run's input, with a position of its own.
pub struct Input {
    pub file: File,
    /// If other runs read the same copy.
    state: Option<State>,
    /// Marks the copy as in use.
    _holder: Option<Arc<dyn Send + Sync>>,
}

impl Input {
    /// False if another program may have kept this run from opening it as `/dev/stdin`.
    pub fn is_intact(&self) -> bool {
        self.state.is_none_or(|then| state(&self.file).is_ok_and(|now| now == then))
    }
}

impl Inputs {
    /// `size` is that of the stored file. Give a `key` if other programs get the same input.
    pub fn open(
        &self,
        content: &mut dyn Read,
        size: ByteSize,
        key: impl FnOnce() -> Option<InputKey>,
    ) -> io::Result<Input> {
        if size < LARGE || !cfg!(target_os = "linux") {
            return Ok(Input { file: input_file(content)?, state: None, _holder: None });
        }
        match key() {
            Some(key) => self.share(content, size, key),
            None => self.refill(content, size),
        }
    }

    fn share(&self, content: &mut dyn Read, size: ByteSize, key: InputKey) -> io::Result<Input> {
        let shared = self.entry(size, key);
        let mut copy = shared.copy.lock();
        let reopen = |(file, state): &(File, State)| {
            let _holder = Some(shared.clone() as _);
            Ok::<_, io::Error>(Input { file: reopen(file)?, state: Some(*state), _holder })
        };
        if let Some(input) = copy.as_ref().and_then(|it| reopen(it).ok()).filter(Input::is_intact) {
            return Ok(input);
        }
        *copy = None;
        let file = input_file(content)?;
        let state = state(&file)?;
        reopen(copy.insert((file, state)))
    }

    fn entry(&self, size: ByteSize, key: InputKey) -> Arc<Shared> {
        let mut all = self.shared.lock();
        if let Some(found) = all.iter().find(|it| it.key == key) {
            return found.clone();
        }
        let mut total = size.0 + all.iter().map(|it| it.size.0).sum::<u64>();
        all.retain(|it| {
            let is_dropped = total > KEPT.0 && Arc::strong_count(it) == 1;
            total -= if is_dropped { it.size.0 } else { 0 };
            !is_dropped
        });
        all.push_mut(Arc::new(Shared { key, size, copy: Mutex::default() })).clone()
    }

    fn refill(&self, content: &mut dyn Read, size: ByteSize) -> io::Result<Input> {
        let holder = {
            let mut all = self.buffers.lock();
            let idle = all.iter().find(|it| Arc::strong_count(it) == 1).cloned();
            idle.unwrap_or_else(|| all.push_mut(Arc::default()).clone())
        };
        // UTF-16 grows by half at most as it becomes UTF-8.
        let room = size.0 as usize * 2;
        let mut held = holder.lock();
        let buffer = match held.take().filter(|buffer| buffer.capacity() >= room) {
            Some(buffer) => buffer,
            None => Buffer::new(room * 2)?,
        };
        let file = reopen(held.insert(buffer).fill(content)?)?;
        Ok(Input { file, state: None, _holder: Some(holder.clone()) })
    }
}

fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

fn state(file: &File) -> io::Result<State> {
    file.metadata().map(|it| (it.mode(), it.ctime(), it.ctime_nsec()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::Permissions;
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn open(inputs: &Inputs, text: &str, is_shared: bool) -> Input {
        let key = || is_shared.then(|| (Stamp::of(["/absent"]), false));
        inputs.open(&mut text.as_bytes(), ByteSize(text.len() as u64), key).unwrap()
    }

    fn inode(input: &Input) -> u64 {
        input.file.metadata().unwrap().ino()
    }

    fn writable(input: &Input) -> File {
        input.file.set_permissions(Permissions::from_mode(0o600)).unwrap();
        let path = format!("/proc/self/fd/{}", input.file.as_raw_fd());
        File::options().write(true).open(path).unwrap()
    }

    #[test]
    fn runs_share_one_copy_but_no_position_until_one_meddles_with_it() {
        let (inputs, text) = (Inputs::default(), "7".repeat(2 << 20));
        let [one, other] = [(); 2].map(|()| open(&inputs, &text, true));
        assert_eq!(inode(&one), inode(&other));
        assert!([&one, &other].iter().all(|it| io::read_to_string(&it.file).unwrap() == text));
        assert!(other.is_intact());

        let mut meddler = writable(&one);
        assert!(meddler.write(b"x").is_err() && meddler.set_len(0).is_err());
        assert!(!other.is_intact());
        let later = open(&inputs, &text, true);
        assert!(later.is_intact() && inode(&later) != inode(&one));
    }

    #[test]
    fn memory_that_is_used_again_holds_nothing_of_the_last_input_or_its_reader() {
        let inputs = Inputs::default();
        let first = open(&inputs, &"secret".repeat(400_000), false);
        assert_ne!(inode(&first), inode(&open(&inputs, &"a".repeat(2 << 20), false)));
        let (used, mut meddler) = (inode(&first), writable(&first));
        assert!(meddler.write(b"x").is_err());
        meddler.set_len(2_000_000).unwrap();
        drop(first);
        for (length, is_same) in [(1_100_001, true), (3_000_000, true), (9_000_000, false)] {
            let text = "b".repeat(length);
            let next = open(&inputs, &text, false);
            assert_eq!(inode(&next) == used, is_same);
            assert!(io::read_to_string(&next.file).unwrap() == text);
            assert_eq!(next.file.metadata().unwrap().mode() & 0o777, 0o444);
        }
    }
}
