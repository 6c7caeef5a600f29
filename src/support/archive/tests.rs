use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use zip::write::SimpleFileOptions;
use zip::{AesMode, ZipWriter};

use super::*;
use crate::support::files::walk::Walk;
use crate::support::testing::{zipped, zipped_with};
use crate::support::units::ByteSize;

const LIMITS: ArchiveLimits = ArchiveLimits { size: ByteSize::kib(64), entries: 5, depth: 3 };

fn replace(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&bytes, old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

/// The files that came out, named from the folder above the one unpacked into.
fn unpacked(zip: &[u8]) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let archive = tempfile::NamedTempFile::new().unwrap();
    fs::write(&archive, zip).unwrap();
    let outcome = unpack(archive.path(), &folder.path().join("in"), LIMITS);
    let files: Vec<_> = Walk::new(&folder)
        .entries()
        .map(Result::unwrap)
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.relative_path().display().to_string())
        .collect();
    assert!(files.iter().all(|file| file.starts_with("in/")), "{files:?}");
    outcome.map(|()| files).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(zip: &[u8], cause: &str) {
    let error = unpacked(zip).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn backslashes_are_folders_and_metadata_is_left_out() {
    let zip =
        zipped(&[("a\\b.c", b"1"), ("./c", b"2"), ("__MACOSX/._c", b""), ("a/.DS_Store", b"")]);
    assert_eq!(unpacked(&zip).unwrap(), ["in/a/b.c", "in/c"]);
}

/// The names that come out of a zip with files of these raw names, and with `Ив` in UTF-8.
fn read(raw_names: &[&[u8]]) -> String {
    // The writer takes only UTF-8, so each name replaces a stand-in of its length afterwards.
    let stand_ins: Vec<_> = raw_names
        .iter()
        .zip('a'..)
        .map(|(name, letter)| letter.to_string().repeat(name.len()))
        .collect();
    let names = stand_ins.iter().map(String::as_str).chain(["Ив"]);
    let files: Vec<_> = names.map(|name| (name, &b""[..])).collect();
    let mut zip = zipped(&files);
    for (stand_in, name) in stand_ins.iter().zip(raw_names) {
        zip = replace(zip, stand_in.as_bytes(), name);
    }
    unpacked(&zip).unwrap().join(" ").replace("in/", "")
}

#[test]
fn names_in_gbk_and_cp437_are_read_alone_and_beside_utf8() {
    let gbk = |name| encoding_rs::GBK.encode(name).0.into_owned();
    for name in ["张三/a.py", "李四.cpp", "王芳", "刘洋/迷宫.c", "陈喆_12_x"] {
        assert_eq!(read(&[&gbk(name)]), format!("Ив {name}"));
    }
    assert_eq!(read(&[&gbk("郑伟"), &gbk("张三")]), "Ив 张三 郑伟");
    let mixed = read(&[b"Gr\x94\xe1er", b"Jos\x82.py", b"M\x81ller/a.c", &gbk("张三")]);
    assert_eq!(mixed, "Größer José.py Müller/a.c Ив 张三");
}

#[test]
fn a_path_that_leaves_the_folder_is_refused() {
    for name in ["../x", "a/../../x", "/x", "..\\x", "C:\\x"] {
        assert_refused(&zipped(&[(name, b"1")]), "points outside the archive");
    }
}

#[test]
fn a_link_is_refused() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("up", "..", SimpleFileOptions::default()).unwrap();
    assert_refused(&zip.finish().unwrap().into_inner(), "`up` is a link");
}

#[test]
fn two_entries_of_one_name_are_refused() {
    let twins = replace(zipped(&[("one.c", b"1"), ("two.c", b"2")]), b"two.c", b"one.c");
    assert_refused(&twins, "has the name of another entry");
    assert_refused(&zipped(&[("a", b"1"), ("a/b/c", b"2")]), "has the name of another entry");
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    assert_refused(&zipped(&[("a", &[0; 40_000]), ("b", &[0; 40_000])]), "more than 64 KiB");
    assert_refused(
        &zipped(&["a", "b", "c", "d", "e", "f"].map(|name| (name, &b""[..]))),
        "more than 5",
    );
    assert_refused(&zipped(&[("a/b/c/d/e", b"")]), "more than 3 folders deep");
}

#[test]
fn a_false_size_does_not_get_past_the_limit() {
    let zip = zipped(&[("a", &[0; 1_000_003])]);
    assert!(unpacked(&replace(zip, &1_000_003u32.to_le_bytes(), &9u32.to_le_bytes())).is_err());
}

/// A zip with a file `a` of 40,003 zeros in LZMA, which the zip crate cannot write.
const LZMA_ZIP: &str = "UEsDBD8AAgAOAAAAIQBmG36fVQAAAEOcAAABAAAAYQkEBQBdAACAAAAAb/3//6O3/0c+SBVyOWFRuJIo5qOGB/nu\
    5B6C0y/FOjwBS7F+yYqKTS+jDdl/puOMIxFT4FkYxXWK4nf4tpR6Y5RcCkf//4U8AABQSwECPwM/AAIADgAAACEA\
    Zht+n1UAAABDnAAAAQAAAAAAAAAAAAAAgAEAAAAAYVBLBQYAAAAAAQABAC8AAAB0AAAAAAA=";

/// A zip with a file `a` of 40,003 zeros, in each method beyond deflate.
fn zips_in_other_methods() -> Vec<Vec<u8>> {
    use CompressionMethod::{Bzip2, Ppmd, Xz, Zstd};
    let written = [Bzip2, Ppmd, Xz, Zstd].map(|method| zipped_with(method, &[("a", &[0; 40_003])]));
    let mut zips = written.to_vec();
    zips.push(BASE64_STANDARD.decode(LZMA_ZIP).unwrap());
    zips
}

#[test]
fn other_methods_are_unpacked() {
    for zip in zips_in_other_methods() {
        assert_eq!(unpacked(&zip).unwrap(), ["in/a"]);
    }
}

#[test]
fn no_method_writes_past_the_limit_with_a_true_size_or_a_false_one() {
    let limits = ArchiveLimits { size: ByteSize::kib(1), ..LIMITS };
    for zip in zips_in_other_methods() {
        let with_false_size = replace(zip.clone(), &40_003u32.to_le_bytes(), &9u32.to_le_bytes());
        for zip in [zip, with_false_size] {
            let folder = tempfile::tempdir().unwrap();
            let archive = folder.path().join("a.zip");
            fs::write(&archive, zip).unwrap();
            assert!(unpack(&archive, folder.path(), limits).is_err());
            let written = fs::metadata(folder.path().join("a")).map_or(0, |file| file.len());
            assert!(written <= limits.size.0, "{written}");
        }
    }
}

#[test]
fn an_entry_encrypted_with_aes_is_refused() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().with_aes_encryption(AesMode::Aes256, "secret");
    zip.start_file("a", options).unwrap();
    zip.write_all(b"some text").unwrap();
    assert_refused(&zip.finish().unwrap().into_inner(), "`a` needs a password");
}

#[test]
fn encrypted_oddly_packed_and_damaged_entries_are_refused() {
    // Offsets in an entry of the central directory.
    const FLAGS: usize = 8;
    const METHOD: usize = 10;
    const CHECKSUM: usize = 16;
    let with_flipped = |offset: usize, bits: u8| {
        let mut zip = zipped(&[("a", b"some text")]);
        let directory = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap();
        zip[directory + offset] ^= bits;
        zip
    };
    assert_refused(&with_flipped(FLAGS, 1), "needs a password");
    // Deflate, which is method 8, becomes the obsolete Shrink, which is 1.
    assert_refused(&with_flipped(METHOD, 9), "an unsupported method");
    assert_refused(&with_flipped(CHECKSUM, 1), "`a` is damaged");
    assert_refused(b"%PDF-1.7", "not a zip file");
}
