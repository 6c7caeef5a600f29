//! A file in memory that this process alone can write, and that it fills again and again.
//!
//! Getting fresh pages costs more than the copy into them: a new file for each large input makes the
//! benchmark's `large-input` two fifths slower.

use std::fs::{File, Permissions};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::ptr::null_mut;

/// So much is read at once, and is still in the processor's cache when its line ends are checked.
const PIECE: usize = 128 << 10;

pub struct Buffer {
    file: File,
    address: usize,
    capacity: usize,
}

impl Buffer {
    /// Only what is filled takes memory.
    pub fn new(capacity: usize) -> io::Result<Self> {
        let file = cfg_select! {
            target_os = "linux" => crate::sandbox::streams::memory_file(rustix::fs::MemfdFlags::ALLOW_SEALING)?,
            _ => tempfile::tempfile()?,
        };
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let fd = file.as_raw_fd();
        // SAFETY: the kernel chooses the address, so no other memory is touched.
        let address = unsafe { libc::mmap(null_mut(), capacity, access, libc::MAP_SHARED, fd, 0) };
        if address == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let buffer = Self { file, address: address as usize, capacity };
        // From now on, only this mapping can write. A reader can still change the length.
        #[cfg(target_os = "linux")]
        rustix::fs::fcntl_add_seals(
            &buffer.file,
            rustix::fs::SealFlags::FUTURE_WRITE | rustix::fs::SealFlags::SEAL,
        )?;
        Ok(buffer)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Replaces the content. Call this only while no program has the file.
    pub fn fill(&mut self, content: &mut dyn Read) -> io::Result<&File> {
        self.file.set_permissions(Permissions::from_mode(0o444))?;
        self.file.set_len(self.capacity as u64)?;
        // SAFETY: the mapping is this long, the file now covers it, and nothing else uses either.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(self.address as *mut u8, self.capacity) };
        let mut length = 0;
        loop {
            let end = self.capacity.min(length + PIECE);
            match content.read(&mut bytes[length..end])? {
                0 => break,
                count => length += count,
            }
        }
        if length == self.capacity {
            return Err(io::Error::other("it grew while it was read"));
        }
        self.file.set_len(length as u64)?;
        Ok(&self.file)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made, and no slice of it is left.
        unsafe { libc::munmap(self.address as _, self.capacity) };
    }
}
