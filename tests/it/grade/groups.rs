//! Work that a group hands in once.

use super::*;

fn feedback_names(course: &Course) -> Vec<String> {
    let zip = zip::ZipArchive::new(fs::File::open(course.path("grades/feedback.zip")).unwrap());
    zip.unwrap().file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn each_member_of_a_moodle_group_gets_its_grade_in_any_language() {
    let course = Course::with(&[
        ("Team 1.1_1_assignsubmission_file/a.sh", RIGHT),
        ("Team 11_2_assignsubmission_file_a.sh", SQUARES),
        ("Default group_assignsubmission_file/a.sh", RIGHT),
        ("Renamed_5_assignsubmission_file/a.sh", RIGHT),
    ]);
    course.write("grades/adjustments.toml", "students.2.comment = 'For Bo alone'");
    let groups = ["Team_11", "Team 1.1", "Team 1.1", "Default group", "Idle"];
    let row = |(id, group)| format!("Participant {id},Name {id},{group},,10.00,-\n");
    let rows: String = (1..).zip(groups).map(row).collect();
    for header in [
        "Identifier,Full name,Group,Grade,Maximum grade,Date",
        "ID,Name,Gruppe,Note,Bestwertung,Datum",
    ] {
        course.write("sheet.csv", format!("{header}\n{rows}"));
        course.grade("--roster sheet.csv");
        assert_eq!(course.verdicts(), "1:WA 2:AC 3:AC 4:AC 5:MISSING Renamed_5:AC");
        assert_eq!(course.cell("3", "notes"), "the work of the group Team 1.1");
        let folders = ["Team 11_2", "Team 1 1_1", "Renamed_5"];
        assert_eq!(
            feedback_names(&course),
            folders.map(|folder| format!("{folder}_assignsubmission_file_/feedback.html"))
        );
    }
    let mut zip =
        zip::ZipArchive::new(fs::File::open(course.path("grades/feedback.zip")).unwrap()).unwrap();
    assert_lacks(&std::io::read_to_string(zip.by_index(1).unwrap()).unwrap(), &["For Bo alone"]);
}

#[test]
fn a_moodle_folder_under_another_name_than_the_rosters_is_flagged() {
    let course = Course::with(&[("Owls_1_assignsubmission_file/a.sh", RIGHT)]);
    course.write("roster.csv", "student,name\n1,Ana Lima\n");
    assert_has(&course.grade("--roster roster.csv"), "the download calls them Owls");
}

#[test]
fn a_canvas_group_is_flagged_and_its_other_members_are_not_zeroed() {
    for file in ["owls_201_9001_a.sh", "team_1_201_9001_a.sh", "limachen_201_9001_a.sh"] {
        // One who is in no group hands in under their own name.
        let course = Course::with(&[(file, RIGHT), ("diazcy_1_9002_20240_a.sh", SQUARES)]);
        let start = "Student,ID,Section,Double (7)\r\nPoints Possible,,,10\r\n";
        course.write("book.csv", format!("{start}Ana Lima,201,A,\nBo Chen,202,A,\nCy Diaz,1,A,\n"));
        let printed = course.grade("--roster book.csv --missing-zero");
        assert_eq!(course.verdicts(), "201:AC 202:MISSING 1:WA", "{file}");
        assert_has(&printed, "this looks like group work");
        assert_has(&course.cell("201", "notes"), "looks like a group");
        assert_eq!(
            course.read("grades/upload.csv"),
            format!("{start}Ana Lima,201,A,10\r\nCy Diaz,1,A,5\r\n")
        );
    }
}
