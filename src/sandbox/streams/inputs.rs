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

/// Tells inputs apart.
#[derive(PartialEq)]
pub struct InputKey {
    /// The stamp of the stored file.
    pub stamp: Stamp,
    /// Whether the file is read byte for byte.
    pub is_exact: bool,
}

#[derive(Default)]
pub struct InputPool {
    shared: Mutex<Vec<Arc<SharedInput>>>,
    buffers: Mutex<Vec<Arc<BufferSlot>>>,
}

/// An input that several programs get. Each run that reads it holds an `Arc` of this.
struct SharedInput {
    key: InputKey,
    size: ByteSize,
    /// Made by the first run that needs it.
    copy: Mutex<Option<SharedCopy>>,
}

struct SharedCopy {
    file: File,
    /// As it was when the copy was made.
    mode: ModeStamp,
}

/// Mode and ctime, to detect a `chmod` by another run. A file's seals do not cover its mode.
#[derive(Clone, Copy, PartialEq)]
struct ModeStamp {
    mode: u32,
    ctime: i64,
    ctime_nsec: i64,
}

/// Memory for one input after another. The run that reads it holds an `Arc` of this.
type BufferSlot = Mutex<Option<Buffer>>;

/// One run's input, with a position of its own.
pub struct Input {
    pub file: File,
    source: InputBacking,
}

enum InputBacking {
    OwnCopy,
    Shared { mode: ModeStamp, _in_use: Arc<SharedInput> },
    Buffer { _in_use: Arc<BufferSlot> },
}

impl Input {
    /// False if another program may have kept this run from opening it as `/dev/stdin`.
    pub fn is_intact(&self) -> bool {
        let InputBacking::Shared { mode, .. } = self.source else { return true };
        ModeStamp::of(&self.file).is_ok_and(|now| now == mode)
    }
}

impl InputPool {
    /// `size` is that of the stored file. Give a `key` if other programs get the same input.
    pub fn open(
        &self,
        content: &mut dyn Read,
        size: ByteSize,
        key: Option<InputKey>,
    ) -> io::Result<Input> {
        if size >= LARGE && cfg!(target_os = "linux") {
            return match key {
                Some(key) => self.find_or_add(key, size).open(content),
                None => self.refill(content, size),
            };
        }
        Ok(Input { file: input_file(content)?, source: InputBacking::OwnCopy })
    }

    fn find_or_add(&self, key: InputKey, size: ByteSize) -> Arc<SharedInput> {
        let mut all = self.shared.lock();
        if let Some(found) = all.iter().find(|input| input.key == key) {
            return Arc::clone(found);
        }
        let mut total = size.0 + all.iter().map(|input| input.size.0).sum::<u64>();
        while total > KEPT.0
            && let Some(unused) = all.iter().position(|input| Arc::strong_count(input) == 1)
        {
            total -= all.remove(unused).size.0;
        }
        let added = Arc::new(SharedInput { key, size, copy: Mutex::default() });
        all.push(Arc::clone(&added));
        added
    }

    fn refill(&self, content: &mut dyn Read, size: ByteSize) -> io::Result<Input> {
        let slot = self.idle_slot();
        // Twice the size is room enough: UTF-16 grows by half at most as it becomes UTF-8.
        let room = size.0 as usize * 2;
        let mut held = slot.lock();
        let buffer = match held.take() {
            Some(buffer) if buffer.capacity() >= room => buffer,
            // With room to spare, so that a somewhat larger input fits too.
            _ => Buffer::new(room * 2)?,
        };
        let file = reopen(held.insert(buffer).fill(content)?)?;
        Ok(Input { file, source: InputBacking::Buffer { _in_use: Arc::clone(&slot) } })
    }

    fn idle_slot(&self) -> Arc<BufferSlot> {
        let mut all = self.buffers.lock();
        if let Some(idle) = all.iter().find(|slot| Arc::strong_count(slot) == 1) {
            return Arc::clone(idle);
        }
        Arc::clone(all.push_mut(Arc::default()))
    }
}

impl SharedInput {
    /// Reads `content` only if there is no copy yet, or a program has changed the copy's mode.
    fn open(self: Arc<Self>, content: &mut dyn Read) -> io::Result<Input> {
        let mut copy = self.copy.lock();
        if let Some(existing) = copy.as_ref()
            && let Ok(input) = self.input_from(existing)
            && input.is_intact()
        {
            return Ok(input);
        }
        // Frees the old copy's memory before the new one takes its own.
        *copy = None;
        let file = input_file(content)?;
        let mode = ModeStamp::of(&file)?;
        self.input_from(copy.insert(SharedCopy { file, mode }))
    }

    fn input_from(self: &Arc<Self>, copy: &SharedCopy) -> io::Result<Input> {
        let source = InputBacking::Shared { mode: copy.mode, _in_use: Arc::clone(self) };
        Ok(Input { file: reopen(&copy.file)?, source })
    }
}

impl ModeStamp {
    fn of(file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self {
            mode: metadata.mode(),
            ctime: metadata.ctime(),
            ctime_nsec: metadata.ctime_nsec(),
        })
    }
}

/// The same file with a position of its own, which a duplicated descriptor would not have.
fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs::Permissions;
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn open(inputs: &InputPool, text: &str, key: Option<InputKey>) -> Input {
        inputs.open(&mut text.as_bytes(), ByteSize(text.len() as u64), key).unwrap()
    }

    fn same_key() -> Option<InputKey> {
        Some(InputKey { stamp: Stamp::of(["/absent"]), is_exact: false })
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
        let inputs = InputPool::default();
        let text = "7".repeat(2 << 20);
        let one = open(&inputs, &text, same_key());
        let other = open(&inputs, &text, same_key());
        assert_eq!(inode(&one), inode(&other));
        assert!(io::read_to_string(&one.file).unwrap() == text);
        assert!(io::read_to_string(&other.file).unwrap() == text);
        assert!(other.is_intact());

        let mut meddler = writable(&one);
        assert!(meddler.write(b"x").is_err() && meddler.set_len(0).is_err());
        assert!(!other.is_intact());
        let later = open(&inputs, &text, same_key());
        assert!(later.is_intact() && inode(&later) != inode(&one));
    }

    #[test]
    fn memory_that_is_used_again_holds_nothing_of_the_last_input_or_its_reader() {
        let inputs = InputPool::default();
        let first = open(&inputs, &"secret".repeat(400_000), None);
        assert_ne!(inode(&first), inode(&open(&inputs, &"a".repeat(2 << 20), None)));
        let used = inode(&first);
        let mut meddler = writable(&first);
        assert!(meddler.write(b"x").is_err());
        meddler.set_len(2_000_000).unwrap();
        drop(first);
        for (length, is_same) in [(1_100_001, true), (3_000_000, true), (9_000_000, false)] {
            let text = "b".repeat(length);
            let next = open(&inputs, &text, None);
            assert_eq!(inode(&next) == used, is_same);
            assert!(io::read_to_string(&next.file).unwrap() == text);
            assert_eq!(next.file.metadata().unwrap().mode() & 0o777, 0o444);
        }
    }
}
