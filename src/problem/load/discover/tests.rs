//! Folders as people lay them out.

use std::os::unix::fs::{PermissionsExt, symlink};

use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use super::*;
use crate::support::testing::seeded;

/// An input, its answer and the case's name, with `#` for what tells cases apart.
const SPELLINGS: &[[&str; 3]] = &[
    ["#.in", "#.out", "#"],
    ["#.in", "#.ans", "#"],
    ["#.in", "#.a", "#"],
    ["#.IN", "#.OUT", "#"],
    ["#.IN", "#.out", "#"],
    ["#.in.txt", "#.out.txt", "#"],
    ["#", "#.a", "#"],
    ["café no. #.in", "café no. #.out", "café no. #"],
    ["input#.txt", "output#.txt", "input#"],
    ["Input_#.TXT", "expected_output_#.txt", "Input_#"],
    ["in#.txt", "out#.txt", "in#"],
    ["#_in.txt", "#_ans.txt", "#_in"],
    ["testInput#.txt", "testOutput#.txt", "testInput#"],
    ["input.#", "output.#", "input.#"],
    ["maze.in.#", "maze.out.#", "maze.in.#"],
    ["input#.in", "output#.out", "input#"],
    ["input/#.txt", "output/#.txt", "input/#"],
    ["input/input#.txt", "output/output#.txt", "input/input#"],
    ["inputs/#.json", "expected/#.json", "inputs/#"],
    ["in/#.in", "out/#.out", "in/#"],
    ["in/big/#", "out/big/#", "in/big/#"],
    ["#/input.txt", "#/output.txt", "#/input"],
    ["#/in", "#/out", "#/in"],
    ["#.dat", "#.ans", "#"],
    ["#.txt", "#.out", "#"],
    ["#-sum.in", "#-sum.ok", "#-sum"],
    ["#.tst", "#.sol", "#"],
    ["Test#/SUM.INP", "Test#/SUM.OUT", "Test#/SUM"],
    ["sum.in#", "sum.ou#", "sum.in.#"],
    ["sum.in#a", "sum.out#a", "sum.in.#a"],
    ["sum.i#", "sum.o#", "sum.in.#"],
    ["I.#", "O.#", "in.#"],
];

const UNRELATED: &[&str] = &[
    ".DS_Store",
    "__MACOSX/1.in",
    "._1.in",
    "1.in~",
    "README.txt",
    "input/README.txt",
    "opt-in.txt",
    "solution.py",
    "read_input.py",
    "nohup.out",
    "output.txt",
    "Makefile.in",
    "config.h.in",
    ".git/x.in",
    "build/deps.in",
    "out/production/Main.class",
];

fn folder_of(files: impl IntoIterator<Item = impl AsRef<Path>>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "1\n").unwrap();
    }
    folder
}

fn names(folder: &TempDir) -> Vec<String> {
    find_cases(folder.path()).unwrap().into_iter().map(|case| case.name).collect()
}

fn assert_error(folder: &TempDir, parts: &[&str]) {
    let error = find_cases(folder.path()).unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn every_spelling_pairs_and_neither_half_is_missed_in_silence() {
    for spelling in SPELLINGS {
        let whole = spelling.map(|path| path.replace('#', "1"));
        let half = spelling.map(|path| path.replace('#', "2"));
        assert_eq!(names(&folder_of(&whole[..2])), [whole[2].as_str()]);

        let folder = folder_of([&whole[0], &whole[1], &half[0]]);
        let Found { cases, warning, .. } = search(folder.path(), &Search::default()).unwrap();
        let answered: Vec<_> = cases.iter().map(|case| case.answer.is_some()).collect();
        match spelling[0].contains("/SUM") {
            true => assert!(warning.unwrap().contains(&half[0])),
            false => assert_eq!(answered, [true, false], "{spelling:?}"),
        }
        assert_error(&folder_of([&whole[0], &whole[1], &half[1]]), &[&half[1], "has no input"]);
    }
}

#[test]
fn cases_named_like_roles_stay_apart() {
    let stems = ["in/1", "in1", "out/1", "out1"];
    let folder =
        folder_of(stems.iter().flat_map(|stem| [".in", ".out"].map(|e| stem.to_string() + e)));
    assert_eq!(names(&folder), stems);
}

#[test]
fn a_saved_run_is_ignored_only_beside_its_case() {
    assert_eq!(names(&folder_of(["1.in", "1.out", "1.mine.out"])), ["1"]);
    assert_error(&folder_of(["1.in", "1.out", "maze.big.out"]), &["maze.big.out", "has no input"]);
}

#[test]
fn a_contests_extension_gives_way_to_a_usual_one() {
    let folder = folder_of(["1.in", "1.out", "1.txt", "2.in", "2.res"]);
    fs::write(folder.path().join("1.res"), "a saved run").unwrap();
    assert_eq!(names(&folder), ["1", "2"]);
}

#[test]
fn numbered_files_that_fit_no_spelling_get_a_warning() {
    let warning = |others: &[&str]| {
        let folder = folder_of(["1.in", "1.out"].iter().chain(others));
        search(folder.path(), &Search::default()).unwrap().warning
    };
    for files in [["2.q", "2.r"], ["q2", "r2"], ["t2/question", "t2/reply"], ["2.dat", "3.dat"]] {
        let warning = warning(&files).unwrap();
        assert!(warning.contains(files[0]) && warning.contains("2 such"), "{warning}");
    }
    let harmless = ["1.desc", "1.in.old", "day2.py", "hw2.pdf", "supplied/k2.txt", "build/2.d"];
    assert_eq!(warning(&[&harmless, UNRELATED].concat()), None);
}

#[test]
fn a_group_may_be_called_build() {
    assert_eq!(names(&folder_of(["build/1.in", "build/1.out"])), ["build/1"]);
}

#[test]
fn a_compiled_program_is_no_answer() {
    let folder = folder_of(["a.in", "a.ans"]);
    for (name, start) in [("a.out", "\x7fELF"), ("sol.out", "\x7fELF"), ("libx.a", "!<arch>")] {
        fs::write(folder.path().join(name), start).unwrap();
    }
    assert_eq!(names(&folder), ["a"]);
}

#[test]
fn two_answers_to_one_input_must_be_equal() {
    let folder = folder_of(["1.in", "1.out"]);
    fs::write(folder.path().join("1.ans"), "1\r\n").unwrap();
    assert_eq!(names(&folder), ["1"]);
    fs::write(folder.path().join("1.ans"), "1\n2\n").unwrap();
    assert_error(&folder, &["1.ans", "1.out", "differ"]);
}

#[test]
fn two_inputs_of_one_name_are_an_error() {
    assert_error(&folder_of(["1.in", "1.in.txt", "1.out"]), &["1.in and", "1.in.txt"]);
    assert_error(&folder_of(["1.in", "1.in.txt"]), &["1.in and", "1.in.txt"]);
}

#[test]
fn links_are_followed_but_not_in_circles() {
    let folder = folder_of(["1.out"]);
    let elsewhere = folder_of(["2.in", "2.out"]);
    symlink(elsewhere.path().join("2.in"), folder.path().join("1.in")).unwrap();
    symlink(elsewhere.path(), folder.path().join("more")).unwrap();
    symlink(folder.path(), elsewhere.path().join("back")).unwrap();
    assert_eq!(names(&folder), ["1", "more/2"]);
}

#[test]
fn a_broken_link_is_an_error_if_it_may_have_led_to_a_case() {
    for name in ["2.in", "2.out", "group"] {
        let folder = folder_of(["1.in", "1.out"]);
        symlink("gone", folder.path().join("notes.md")).unwrap();
        symlink("gone", folder.path().join(".#1.in")).unwrap();
        assert_eq!(names(&folder), ["1"]);
        symlink("gone", folder.path().join(name)).unwrap();
        assert_error(&folder, &[name, "link to gone is broken"]);
    }
}

#[test]
fn an_unreadable_folder_is_an_error() {
    let folder = folder_of(["1.in", "1.out", "secret/2.in"]);
    let secret = folder.path().join("secret");
    fs::set_permissions(&secret, fs::Permissions::from_mode(0o000)).unwrap();
    // Root reads any folder, until this thread gives up its capabilities.
    #[cfg(target_os = "linux")]
    {
        let mut sets = rustix::thread::capabilities(None).unwrap();
        sets.effective.remove(sets.permitted);
        rustix::thread::set_capabilities(None, sets).unwrap();
    }
    assert_error(&folder, &["secret", "permissions"]);
    fs::set_permissions(&secret, fs::Permissions::from_mode(0o700)).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let files = [&b"\xe9.in"[..], b"\xe9.out"].map(std::ffi::OsStr::from_bytes);
    assert_eq!(names(&folder_of(files)), [r"\xe9"]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn exactly_the_cases_are_found_among_other_files(
        spellings in prop::collection::vec(select(SPELLINGS), 1..4),
        numbers in prop::collection::btree_set(0..200u32, 1..6),
        unrelated in prop::collection::vec(select(UNRELATED), 0..12),
    ) {
        let mut cases = Vec::new();
        for (group, spelling) in spellings.iter().enumerate() {
            let spell = |n: &u32| spelling.map(|p| format!("g{group}/{}", p.replace('#', &n.to_string())));
            cases.extend(numbers.iter().map(spell));
        }
        let files = cases.iter().flat_map(|case| &case[..2]).map(String::as_str);
        let folder = folder_of(files.chain(unrelated));
        let case = |[input, answer, name]: [String; 3]| CaseFiles {
            name,
            input: folder.path().join(input),
            answer: Some(folder.path().join(answer)),
        };
        prop_assert_eq!(find_cases(folder.path()).unwrap(), cases.into_iter().map(case).collect::<Vec<_>>());
    }
}
