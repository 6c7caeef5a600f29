use std::io::Cursor;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::support::testing::zipped;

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
    let files: Vec<_> = (walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter())
        .map(Result::unwrap)
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.path().strip_prefix(&folder).unwrap().display().to_string())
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

#[test]
fn names_in_gbk_and_cp437_are_read_alone_and_beside_utf8() {
    let gbk = |name| encoding_rs::GBK.encode(name).0.into_owned();
    let read = |names: &[&[u8]]| {
        let holders = Vec::from_iter(
            names.iter().zip('a'..).map(|(name, letter)| letter.to_string().repeat(name.len())),
        );
        let files =
            holders.iter().map(|holder| (holder.as_str(), &b""[..])).chain([("Ив", &b""[..])]);
        let zip = holders
            .iter()
            .zip(names)
            .fold(zipped(&Vec::from_iter(files)), |zip, (holder, name)| {
                replace(zip, holder.as_bytes(), name)
            });
        unpacked(&zip).unwrap().join(" ").replace("in/", "")
    };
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

#[test]
fn encrypted_oddly_packed_and_damaged_entries_are_refused() {
    let with = |offset: usize, byte: u8| {
        let mut zip = zipped(&[("a", b"some text")]);
        let directory = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap();
        zip[directory + offset] ^= byte;
        zip
    };
    assert_refused(&with(8, 1), "needs a password");
    assert_refused(&with(10, 4), "other than deflate");
    assert_refused(&with(16, 1), "`a` is damaged");
    assert_refused(b"%PDF-1.7", "not a zip file");
}
