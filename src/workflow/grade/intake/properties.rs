//! Seeded property tests of reading a download.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Download, Intake};
use crate::program::language::Languages;
use crate::support::error::Result;
use crate::support::files::walk::Walk;
use crate::support::testing::{seeded, zipped};
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::roster::students::class_list;

const PIECES: &str = "/ / / _ _ - . .. \\ ana 张伟 é İ 1 22 99999999999999999999 _LATE _7_8_ anon \
    _assignsubmission_file _assignsubmission_ maze Maze src main text.html .py .c .java .zip .tar .csv \
    -1 _a_2026-03-01-10-00-00 _a_2026-03-02-10-00-00_ .txt __MACOSX submissions \n \u{202e} ~ \
    _ana_attempt_2026-03-01-10-00-00 _attempt_ index.html";
/// Of Brightspace's names.
const SPACED_PIECES: [&str; 5] = [" ", " - ", "17-3 - Ana - ", "Mar 1, 2026 1000 AM", "31 May 9"];

fn names() -> impl Strategy<Value = BTreeSet<String>> {
    let piece = select(PIECES.split(' ').chain(SPACED_PIECES).collect::<Vec<_>>());
    let name = prop::collection::vec(piece, 1..9).prop_map(|pieces| pieces.concat());
    prop::collection::btree_set(name, 1..7)
}

/// Reads the zip as a class's download, and asks for each student's answer to the problem `maze`.
fn read(zip: &[u8]) -> Result<Download> {
    let folder = tempfile::tempdir().unwrap();
    let (path, work) = (folder.path().join("class.zip"), folder.path().join("a/b/work"));
    fs::write(&path, zip).unwrap();
    fs::create_dir_all(&work).unwrap();
    let intake = Intake {
        problems: &["maze".to_owned()],
        projects: Vec::new(),
        other_problems: &[],
        layout: None,
        roster: None,
        adjustments: &Adjustments::default(),
        languages: &Languages::new(Default::default()).unwrap(),
        own_paths: &[],
    };
    let download = intake.read(&path, &work);
    for entry in Walk::new(&folder).entries().map(Result::unwrap) {
        let found = entry.path();
        assert!(found == path || found.starts_with(&work) || work.starts_with(found), "{found:?}");
    }
    for (id, hand_in) in download.iter().flat_map(|download| &download.hand_ins) {
        for file in intake.find(id, hand_in, "maze").unwrap().files {
            assert!(file.path.is_file(), "{file:?}");
            assert!(
                file.name.is_relative() && !file.name.iter().any(|part| part == ".."),
                "{file:?}"
            );
        }
    }
    download
}

fn zip_of<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<u8> {
    let inner = zipped(&[("maze.py", b"print(1)")]);
    let content = |name: &str| if name.ends_with(".zip") { &inner[..] } else { b"print(1)" };
    zipped(&names.into_iter().map(|name| (name.as_str(), content(name))).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_names_give_students_with_safe_and_distinct_files(names in names()) {
        let Ok(download) = read(&zip_of(&names)) else { return Ok(()) };
        let students = class_list(None, &download.hand_ins, &Adjustments::default());
        let files: BTreeSet<_> = students.iter().map(|it| it.file_name.to_lowercase()).collect();
        prop_assert_eq!(files.len(), download.hand_ins.len());
        prop_assert!(files.iter().all(|name| !name.contains('/') && !name.starts_with('.')));
    }

    #[test]
    fn a_damaged_zip_is_never_the_judges_fault(
        names in names(), damage in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut zip = zip_of(&names);
        for (at, byte) in damage {
            *at.get_mut(&mut zip) = byte;
        }
        prop_assert!(!read(&zip).is_err_and(|error| error.kind == crate::support::error::ErrorKind::Judge));
    }

    #[test]
    fn a_platforms_name_gives_its_id_whatever_the_student_and_the_file_are_called(
        students in prop::collection::btree_map(
            1..99_999u32, ("[a-zé张][a-z_ '-]{0,9}", "[a-z0-9][a-z0-9_ ]{0,12}", 0..4usize), 1..4,
        ),
    ) {
        let name = |(id, (name, file, layout)): (&u32, &(String, String, usize))| match layout {
            0 => format!("{name}_{id}_5001_{file}.py"),
            1 => format!("{name}_LATE_{id}_5001_{file}.py"),
            2 => format!("{name}_{id}_assignsubmission_file_/{file}.py"),
            _ => format!("{name}_{id}_assignsubmission_file_{file}.py"),
        };
        let download = read(&zip_of(&students.iter().map(name).collect::<Vec<_>>())).unwrap();
        prop_assert_eq!(download.hand_ins.len(), students.len());
        for (id, (_, file, layout)) in &students {
            let hand_in = &download.hand_ins[&id.to_string()];
            prop_assert_eq!(&hand_in.files[0].name, &format!("{file}.py"));
            prop_assert_eq!(hand_in.late, *layout == 1);
        }
    }
}
