//! Seeded property tests of reading a download.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Classifier, Download, Intake, answer};
use crate::program::language::Languages;
use crate::support::error::{ErrorKind, Result};
use crate::support::files::stays_below;
use crate::support::files::walk::Walk;
use crate::support::testing::{seeded, zipped};
use crate::workflow::grade::adjustments::Adjustments;
use crate::workflow::grade::roster::students::class_list;

/// What names are made of, with a space between one piece and the next.
const PIECES: &str = "/ / / _ _ - . .. \\ ana 张伟 é İ 1 22 99999999999999999999 _LATE _7_8_ anon \
    _assignsubmission_file _assignsubmission_ maze Maze src main text.html .py .c .java .zip .tar .csv \
    -1 _a_2026-03-01-10-00-00 _a_2026-03-02-10-00-00_ .txt __MACOSX submissions \n \u{202e} ~ \
    _ana_attempt_2026-03-01-10-00-00 _attempt_ index.html";
/// The pieces of Brightspace's names, which hold spaces.
const SPACED_PIECES: [&str; 5] = [" ", " - ", "17-3 - Ana - ", "Mar 1, 2026 1000 AM", "31 May 9"];

const PROGRAM: &[u8] = b"print(1)";
/// An ordinary student, whom no arbitrary name can be mistaken for. Beside their file, a download
/// always has something to read.
const KNOWN_ID: &str = "555";
const KNOWN_FILE: &str = "Zoe_555_assignsubmission_file_maze.py";

fn arbitrary_names() -> impl Strategy<Value = BTreeSet<String>> {
    let pieces: Vec<_> = PIECES.split(' ').chain(SPACED_PIECES).collect();
    let name = prop::collection::vec(select(pieces), 1..9).prop_map(|pieces| pieces.concat());
    prop::collection::btree_set(name, 1..7)
}

/// A zip in which each name holds a program, or a zip of one if it is named so.
fn zip_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let inner_zip = zipped(&[("maze.py", PROGRAM)]);
    let files: Vec<_> = names
        .into_iter()
        .map(|name| (name, if name.ends_with(".zip") { &inner_zip[..] } else { PROGRAM }))
        .collect();
    zipped(&files)
}

fn zip_with_known_student(names: &BTreeSet<String>) -> Vec<u8> {
    zip_of(names.iter().map(String::as_str).chain([KNOWN_FILE]))
}

struct Outcome {
    download: Download,
    /// The contents of the files that are the known student's answer.
    known_answer: Vec<Vec<u8>>,
}

/// Reads the zip as a class's download, and finds each student's answer to the problem `maze`.
/// Asserts that nothing is unpacked, or named, outside its folder.
fn read(zip: &[u8]) -> Result<Outcome> {
    let folder = tempfile::tempdir().unwrap();
    let zip_path = folder.path().join("class.zip");
    let scratch = folder.path().join("a/b/scratch");
    fs::write(&zip_path, zip).unwrap();
    fs::create_dir_all(&scratch).unwrap();
    let intake = Intake {
        classifier: Classifier {
            problems: &["maze".to_owned()],
            other_problems: &[],
            languages: &Languages::new(Default::default()).unwrap(),
        },
        projects: Vec::new(),
        layout: None,
        roster: None,
        adjustments: &Adjustments::default(),
        teachers_paths: &[],
    };
    let download = intake.read(&zip_path, &scratch);
    for entry in Walk::new(&folder).entries().map(Result::unwrap) {
        let path = entry.path();
        assert!(
            path == zip_path || path.starts_with(&scratch) || scratch.starts_with(path),
            "{path:?}"
        );
    }

    let download = download?;
    let mut known_answer = Vec::new();
    for (id, hand_in) in &download.hand_ins {
        for file in answer::find(&intake, id, hand_in, "maze").unwrap().files {
            assert!(file.path.is_file() && stays_below(&file.name), "{file:?}");
            if id == KNOWN_ID {
                known_answer.push(fs::read(&file.path).unwrap());
            }
        }
    }
    Ok(Outcome { download, known_answer })
}

fn assert_safe_and_distinct_file_names(download: &Download) {
    let students = class_list(None, &download.hand_ins, &Adjustments::default());
    let names: BTreeSet<_> =
        students.iter().map(|student| student.file_name.to_lowercase()).collect();
    assert_eq!(names.len(), download.hand_ins.len());
    assert!(names.iter().all(|name| !name.contains('/') && !name.starts_with('.')), "{names:?}");
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Naming {
    Canvas,
    CanvasLate,
    MoodleFolder,
    MoodleFile,
}

#[derive(Debug)]
struct Upload {
    student: String,
    file: String,
    naming: Naming,
}

impl Upload {
    fn arbitrary() -> impl Strategy<Value = Self> {
        let namings =
            vec![Naming::Canvas, Naming::CanvasLate, Naming::MoodleFolder, Naming::MoodleFile];
        ("[a-zé张][a-z_ '-]{0,9}", "[a-z0-9][a-z0-9_ ]{0,12}", select(namings)).prop_map(
            |(student, stem, naming)| Self { student, file: format!("{stem}.py"), naming },
        )
    }

    fn name_in_download(&self, id: u32) -> String {
        let Self { student, file, naming } = self;
        match naming {
            Naming::Canvas => format!("{student}_{id}_5001_{file}"),
            Naming::CanvasLate => format!("{student}_LATE_{id}_5001_{file}"),
            Naming::MoodleFolder => format!("{student}_{id}_assignsubmission_file_/{file}"),
            Naming::MoodleFile => format!("{student}_{id}_assignsubmission_file_{file}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_names_give_students_with_safe_and_distinct_files(names in arbitrary_names()) {
        let beside_known = read(&zip_with_known_student(&names)).unwrap();
        prop_assert_eq!(beside_known.known_answer, [PROGRAM]);
        assert_safe_and_distinct_file_names(&beside_known.download);

        // Alone, the names may form an enclosing folder or zip, or all be no student's.
        match read(&zip_of(names.iter().map(String::as_str))) {
            Ok(alone) => assert_safe_and_distinct_file_names(&alone.download),
            Err(error) => prop_assert!(error.to_string().contains("holds no submissions"), "{error}"),
        }
    }

    #[test]
    fn a_damaged_zip_is_never_the_judges_fault(
        names in arbitrary_names(),
        damage in prop::collection::vec(any::<(Index, u8)>(), 1..4),
    ) {
        let mut zip = zip_with_known_student(&names);
        prop_assert_eq!(read(&zip).unwrap().known_answer, [PROGRAM]);

        for (position, byte) in damage {
            *position.get_mut(&mut zip) = byte;
        }
        match read(&zip) {
            // Damage may cost a student their file, but never gives them another.
            Ok(outcome) => prop_assert!(outcome.known_answer.iter().all(|file| file == PROGRAM)),
            Err(error) => {
                prop_assert_eq!(error.kind, ErrorKind::Input, "{}", error);
                prop_assert!(error.to_string().contains("class.zip: "), "{error}");
            }
        }
    }

    #[test]
    fn a_platforms_name_gives_its_id_whatever_the_student_and_the_file_are_called(
        uploads in prop::collection::btree_map(1..99_999u32, Upload::arbitrary(), 1..4),
    ) {
        let names: Vec<_> = uploads.iter().map(|(&id, upload)| upload.name_in_download(id)).collect();
        let download = read(&zip_of(names.iter().map(String::as_str))).unwrap().download;
        prop_assert_eq!(download.hand_ins.len(), uploads.len());
        for (id, upload) in &uploads {
            let hand_in = &download.hand_ins[&id.to_string()];
            prop_assert_eq!(&hand_in.files[0].name, &upload.file);
            prop_assert_eq!(hand_in.late, upload.naming == Naming::CanvasLate);
        }
    }
}
