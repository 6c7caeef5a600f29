//! What the unit tests of several modules share.

pub mod damage;

use std::io::{self, Cursor, Read, Write};

use proptest::test_runner::{Config, RngSeed};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Settings under which a property test tries the same inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    zipped_with(CompressionMethod::Deflated, files)
}

pub fn zipped_with(method: CompressionMethod, files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Gives at most `step` bytes a read, so that chunk borders fall everywhere.
pub struct Trickle<'a> {
    pub bytes: &'a [u8],
    pub step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..count])
    }
}
