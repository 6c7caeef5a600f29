//! Zips as they come: nested, in old encodings, damaged, or made to do harm.

use std::io::Cursor;

use zip::write::SimpleFileOptions;

use super::*;

const GOOD: &[u8] = RIGHT.as_bytes();

fn graded(zip: Vec<u8>) -> (Course, String) {
    let course = Course::new();
    course.write("class.zip", zip);
    let printed = course.run("class.zip --problem double", 0);
    (course, printed)
}

#[test]
fn zips_in_zips_enclosing_folders_and_old_encodings_are_read() {
    let own = zipped(&[("work/double.sh", GOOD), ("__MACOSX/work/._double.sh", b"\0")]);
    let class = zipped(&[
        ("week 3/ana.zip", &own),
        ("week 3/GGGG/answer.sh", GOOD),
        ("week 3/JosX.sh", GOOD),
        ("week 3/bo/all.zip", &zipped(&[("inner.zip", &own)])),
        ("__MACOSX/week 3/._ana.zip", b"\0"),
    ]);
    let class = patched(patched(class, b"GGGG", b"\xd5\xc5\xc8\xfd"), b"JosX", b"Jos\x82");
    for zip in [zipped(&[("download/inner.zip", &class)]), class] {
        assert_eq!(graded(zip).0.verdicts(), "José:AC ana:AC bo:AC 张三:AC");
    }
}

#[test]
fn a_corrupt_archive_or_a_pdf_is_unclear_for_that_student_only() {
    let cut = &zipped(&[("double.sh", GOOD)])[..40];
    let (course, _) = graded(zipped(&[
        ("ana.sh", GOOD),
        ("bo.zip", cut),
        ("cy.pdf", b"%PDF"),
        ("di/hw.rar", b"Rar!"),
    ]));
    assert_eq!(course.verdicts(), "ana:AC bo:UNCLEAR cy:UNCLEAR di:UNCLEAR");
    assert_has(&course.cell("bo", "notes"), "`bo.zip` cannot be unpacked: it is damaged");
    assert_has(&course.cell("cy", "notes"), "cy.pdf");
}

#[test]
fn a_name_that_points_outside_once_its_prefix_is_gone_is_unclear() {
    let inner = zipped(&[("double.sh", GOOD)]);
    let (course, _) = graded(zipped(&[
        ("ana_1_50_double.sh", GOOD),
        ("bo_2_51_...zip", &inner),
        ("cy_3_52_.zip", &inner),
        ("Di_4_assignsubmission_file_../double.sh", GOOD),
    ]));
    assert_eq!(course.verdicts(), "1:AC 2:UNCLEAR 3:UNCLEAR 4:UNCLEAR");
    assert_has(&course.cell("4", "notes"), "points outside");
}

#[test]
fn entries_that_point_outside_are_unclear_and_write_nothing() {
    let outside = TempDir::new().unwrap();
    let absolute = outside.path().join("planted.sh").display().to_string();
    let climbing = format!("{}{absolute}", "../".repeat(12));
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    linked.add_symlink("double.sh", &absolute, SimpleFileOptions::default()).unwrap();
    let (course, printed) = graded(zipped(&[
        ("ana.sh", GOOD),
        ("bo.zip", &zipped(&[("double.sh", GOOD), (&climbing, GOOD)])),
        ("cy.zip", &zipped(&[("double.sh", GOOD), (&absolute, GOOD)])),
        ("di.zip", &linked.finish().unwrap().into_inner()),
        ("ed/double.sh", GOOD),
        (&format!("ed/{climbing}"), GOOD),
        (&absolute, GOOD),
    ]));
    assert_eq!(course.verdicts(), "ana:AC bo:UNCLEAR cy:UNCLEAR di:UNCLEAR ed:UNCLEAR");
    assert_has(&printed, "points outside the archive, and is no student's");
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
}

#[test]
fn an_archive_past_a_limit_is_unclear_and_the_limit_is_named() {
    let claim = |size: u32| size.to_le_bytes();
    let large =
        patched(zipped(&[("double.sh", &[b'#'; 70_001])]), &claim(70_001), &claim(200 << 20));
    let deep = (0..5).fold(zipped(&[("double.sh", GOOD)]), |inner, _| zipped(&[("z.zip", &inner)]));
    let (course, _) = graded(zipped(&[("ana.sh", GOOD), ("bo.zip", &large), ("cy.zip", &deep)]));
    assert_eq!(course.verdicts(), "ana:AC bo:UNCLEAR cy:UNCLEAR");
    assert_has(&course.cell("bo", "notes"), "more than 128 MiB");
    assert_has(&course.cell("cy", "notes"), "more than 4 deep");
}

#[test]
fn two_entries_of_one_name_are_unclear() {
    let zip = zipped(&[("ana.sh", GOOD), ("bo/one.sh", GOOD), ("bo/two.sh", SQUARES.as_bytes())]);
    assert_eq!(graded(patched(zip, b"two.sh", b"one.sh")).0.verdicts(), "ana:AC bo:UNCLEAR");
}

#[test]
fn a_damaged_download_is_an_error() {
    let course = Course::new();
    course.write("class.zip", &zipped(&[("ana.sh", GOOD)])[..50]);
    assert_has(&course.run("class.zip", 2), "class.zip: it is damaged");
}

#[test]
fn one_name_in_gbk_leaves_those_in_utf8_alone() {
    let zip = zipped(&[("Олег.sh", GOOD), ("Ţiţu.sh", GOOD), ("GGGG.sh", GOOD)]);
    let (course, _) = graded(patched(zip, b"GGGG", b"\xd5\xc5\xc8\xfd"));
    assert_eq!(course.verdicts(), "Ţiţu:AC Олег:AC 张三:AC");
}

#[test]
fn a_zip_packed_with_deflate64_is_read() {
    // A short deflate stream is valid deflate64, so only the method's number has to change.
    let mut own = zipped(&[("a.sh", GOOD)]);
    let directory = memchr::memmem::find(&own, b"PK\x01\x02").unwrap();
    assert_eq!([own[8], own[directory + 10]], [8, 8]);
    (own[8], own[directory + 10]) = (9, 9);
    assert_eq!(graded(zipped(&[("ana.zip", &own), ("bo.sh", GOOD)])).0.verdicts(), "ana:AC bo:AC");
}
