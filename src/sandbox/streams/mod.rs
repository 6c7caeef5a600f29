//! A program's standard streams: nameless files for input and output, a bounded copy of errors.

pub mod inputs;

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use serde::{Deserialize, Serialize};

pub(super) const HEAD_BYTES: usize = 16 << 10;
const TAIL_BYTES: usize = 4 << 10;
const COPY_BUFFER_BYTES: usize = 64 << 10;

/// The two ends of a stream of any length.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Captured {
    /// Up to the first 16 KiB, or as much as the job keeps.
    pub head: Vec<u8>,
    /// Up to the last 4 KiB of what follows the head.
    pub tail: Vec<u8>,
    pub total_bytes: u64,
}

impl Captured {
    /// All that was kept, to be searched.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&[self.head.as_slice(), &self.tail].concat()).into_owned()
    }

    /// The stream's start, to be shown.
    pub fn message(&self) -> String {
        crate::support::text::short_message(&self.head)
    }

    pub(super) fn push(&mut self, bytes: &[u8], head_bytes: usize) {
        self.total_bytes += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(head_bytes - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }
}

/// A nameless read-only copy of `content`, at its start, to be a program's standard input.
pub fn input_file(content: &mut dyn Read) -> io::Result<File> {
    let mut file = cfg_select! {
        target_os = "linux" => memory_file(rustix::fs::MemfdFlags::ALLOW_SEALING)?,
        _ => tempfile::tempfile()?,
    };
    let mut writer = BufWriter::with_capacity(COPY_BUFFER_BYTES, &mut file);
    io::copy(content, &mut writer)?;
    writer.flush()?;
    drop(writer);
    #[cfg(target_os = "linux")]
    seal(&file)?;
    file.rewind()?;
    Ok(file)
}

/// A nameless empty file, to be a program's standard output. The file holds more than the output
/// limit exactly when the program wrote more. Rewind it before reading.
pub fn output_file() -> io::Result<File> {
    cfg_select! {
        target_os = "linux" => memory_file(rustix::fs::MemfdFlags::empty()),
        _ => tempfile::tempfile(),
    }
}

/// Any user may open such a file again as `/dev/stdin`, and no path leads on from it.
#[cfg(target_os = "linux")]
pub(super) fn memory_file(flags: rustix::fs::MemfdFlags) -> io::Result<File> {
    Ok(rustix::fs::memfd_create(c"ojudge", flags | rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(target_os = "linux")]
fn seal(file: &File) -> io::Result<()> {
    use rustix::fs::{SealFlags, fcntl_add_seals};
    let fixed_size = SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    // `FUTURE_WRITE` came in Linux 5.1.
    // Before Linux 6.7 the plain write seal also refuses programs that map their input to read it.
    fcntl_add_seals(file, fixed_size | SealFlags::FUTURE_WRITE)
        .or_else(|_| fcntl_add_seals(file, fixed_size | SealFlags::WRITE))
        .map_err(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stream_keeps_its_two_ends_however_it_is_split() {
        let stream: Vec<u8> = (0..100_000u32).map(|n| (n % 251) as u8).collect();
        for piece in [1, 1000, 5000, 100_000] {
            let mut captured = Captured::default();
            stream.chunks(piece).for_each(|bytes| captured.push(bytes, HEAD_BYTES));
            assert_eq!(captured.head, stream[..HEAD_BYTES]);
            assert_eq!(captured.tail, stream[stream.len() - TAIL_BYTES..]);
            assert_eq!(captured.total_bytes, 100_000);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_input_file_can_be_read_but_not_changed() {
        let mut file = input_file(&mut &b"1 2\n"[..]).unwrap();
        assert!(file.write(b"x").is_err());
        assert!(file.set_len(0).is_err());
        assert_eq!(io::read_to_string(file).unwrap(), "1 2\n");
    }
}
