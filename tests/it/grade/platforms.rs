//! Downloads from Canvas and Moodle, folders of Git clones, and what goes back to them.

use super::*;

const GRADEBOOK: &str = "\
Student,ID,SIS User ID,Section,Quiz (70),Double (71),Current Score
    Points Possible,,,,5.00,15.00,(read only)
\"Lima, Ana\",11,s1,A,4.00,3.00,80
\"Chen, Bo\",12,s2,A,5.00,,90
\"Diaz, Cy\",13,s3,A,,9.00,
\"Egan, Di\",14,s4,A,,9.00,
\"Funk, Ed\",15,s5,A,,EX,
";

fn canvas() -> Course {
    let course = Course::with(&[
        ("limaana_11_999_main.sh", SQUARES),
        ("limaana_11_1000_main-1.sh", RIGHT),
        ("chenbo_LATE_12_1001_my_work.sh", SQUARES),
        ("egandi_14_text.html", "<p>see my email</p>"),
    ]);
    course.write("gradebook.csv", GRADEBOOK);
    course
}

#[test]
fn a_canvas_gradebook_comes_back_with_one_assignment_scaled_and_only_those_with_a_total() {
    let course = canvas();
    assert_has(&course.run("class --problem double --roster gradebook.csv", 2), "--column");
    course.grade("--roster gradebook.csv --column Double");
    assert_eq!(course.verdicts(), "11:AC 12:WA 13:MISSING 14:UNCLEAR 15:MISSING");
    let sheet = |missing: &str| {
        format!(
            "Student,ID,SIS User ID,Section,Double (71)\r\n    Points Possible,,,,15.00\r\n\
             \"Lima, Ana\",11,s1,A,15\r\n\"Chen, Bo\",12,s2,A,7.5\r\n{missing}"
        )
    };
    assert_eq!(course.read("grades/upload.csv"), sheet(""));
    course.grade("--roster gradebook.csv --column Double --missing-zero");
    assert_eq!(course.read("grades/upload.csv"), sheet("\"Diaz, Cy\",13,s3,A,0\r\n"));
}

#[test]
fn the_later_of_two_canvas_uploads_counts_unless_the_teacher_says_otherwise() {
    let course = canvas();
    course.grade("");
    assert_eq!(course.cell("11", "notes"), "main-1.sh counts, as it was uploaded after main.sh");
    assert_eq!(course.cell("11", "total"), "100");
    course.write("grades/adjustments.toml", "students.11.file = 'main.sh'");
    course.grade("");
    assert_eq!(course.cell("11", "total"), "50");
}

#[test]
fn canvas_files_of_one_student_are_one_java_program() {
    if !have("javac") {
        return;
    }
    let main = |call: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ \
             System.out.println({call}(new java.util.Scanner(System.in).nextInt())); }} }}"
        )
    };
    let course = Course::with(&[
        ("limaana_11_5_Main.java", &main("Math.abs")),
        ("limaana_11_7_Main-1.java", &main("Util.twice")),
        (
            "limaana_11_6_Util.java",
            "public class Util { static int twice(int n) { return 2 * n; } }",
        ),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "11:AC");
}

#[test]
fn the_late_penalty_falls_on_those_whom_canvas_marks_late() {
    let course = canvas();
    course.write("grades/adjustments.toml", "late_penalty = '10%'");
    course.grade("");
    assert_eq!([course.cell("11", "total"), course.cell("12", "total")], ["100", "45"]);
    assert_eq!(course.cell("12", "notes"), "late: penalty of 10%");
    course.write("grades/adjustments.toml", "late_penalty = '10%'\nstudents.12.penalty = 0");
    course.grade("");
    assert_eq!(course.cell("12", "total"), "50");
}

#[test]
fn a_translated_moodle_worksheet_is_filled_in() {
    let course = Course::with(&[
        ("Ana Lima_41_assignsubmission_file/a.sh", RIGHT),
        ("Bo Müller_42_assignsubmission_file_/a.sh", SQUARES),
        ("Cy Diaz_43_assignsubmission_file_my_work.sh", RIGHT),
    ]);
    let sheet = |grades: [&str; 2]| {
        format!(
            "\u{feff}ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\r\n\
             Teilnehmer/in41,Ana Lima,{},\"15,00\",-\r\nTeilnehmer/in42,Bo Müller,{},\"15,00\",-\r\n",
            grades[0], grades[1]
        )
    };
    course.write("worksheet.csv", sheet(["", ""]));
    course.grade("--roster worksheet.csv");
    assert_eq!(course.verdicts(), "41:AC 42:WA 43:AC");
    assert_eq!(course.cell("43", "name"), "Cy Diaz");
    assert_eq!(course.read("grades/upload.csv"), sheet(["15", "\"7,5\""]));
}

#[test]
fn classroom_clones_go_by_the_rosters_logins_or_else_by_their_folders() {
    let course = Course::with(&[
        ("hw-1-ana/double.sh", RIGHT),
        ("hw-1-ana/README.md", ""),
        ("hw-1-mary-ana/src/double.sh", SQUARES),
    ]);
    course.grade("");
    assert_eq!(course.verdicts(), "hw-1-ana:AC hw-1-mary-ana:WA");
    course.write("roster.csv", "identifier,github_username,github_id,name\nx,ana,1,Ana\n");
    course.grade("--roster roster.csv");
    assert_eq!(course.verdicts(), "ana:AC mary-ana:WA");
}

#[test]
fn excused_unassigned_and_test_students_are_left_alone() {
    let course = Course::with(&[("peñaana_11_5_a.sh", RIGHT), ("egandi_14_6_a.sh", RIGHT)]);
    for test_student in ["Student,Test,19,x", &format!("Prueba,Alumno,19,{}", "3f".repeat(20))] {
        let header =
            "LastName,FirstName,ID,SIS Login ID,Section,Double (71)\r\nPoints Possible,,,,,10\r\n";
        let rows = "Peña,Ana,11,a,A,\nChen,Bo,12,b,A,EX\nDiaz,Cy,13,c,A,N/A\nEgan,Di,14,d,A,EX";
        course.write("gradebook.csv", format!("\u{feff}{header}{rows}\n{test_student},A,\n"));
        let printed = course.grade("--roster gradebook.csv --missing-zero");
        assert_lacks(&(printed.clone() + &course.read("grades/grades.csv")), &["MISSING"]);
        assert_has(&printed, "handed in work, but is excused");
        assert_eq!(["12", "13", "19"].map(|id| course.cell(id, "total")), ["", "", ""]);
        // Canvas knows the sheet by a first heading of just `LastName`, without a byte-order mark.
        assert_eq!(course.read("grades/upload.csv"), format!("{header}Peña,Ana,11,a,A,10\r\n"));
    }
}

#[test]
fn an_anonymous_download_cannot_be_graded_by_a_roster() {
    let course = Course::with(&[("anon_aB3dE_5_a.sh", RIGHT), ("LATE_anon_77777_6_a.sh", RIGHT)]);
    course.write("gradebook.csv", GRADEBOOK);
    let printed = course.run("class --problem double --roster gradebook.csv --column Double", 2);
    assert_has(&printed, "anonymous grading");
    course.grade("");
    assert_eq!(course.verdicts(), "77777:AC aB3dE:AC");
}

fn moodle(header: &str, rows: &[(&str, &str)]) -> Course {
    let course = Course::with(&[
        ("Ana_1_assignsubmission_file/a.sh", RIGHT),
        ("Bo_2_assignsubmission_file/a.sh", RIGHT),
        ("Cy_3_assignsubmission_file/a.sh", RIGHT),
    ]);
    let row = |(at, (name, status))| format!("Participant {at},{name},{status},,10.00,- tidy up\n");
    let rows: String = (1..).zip(rows.iter().copied()).map(row).collect();
    course.write("sheet.csv", format!("{header}\n{rows}"));
    course.write("grades/adjustments.toml", "late_penalty = '50%'");
    course
}

#[test]
fn moodles_status_tells_lateness_drafts_and_work_that_the_download_lacks() {
    let course = moodle(
        "Identifier,Full name,Status,Grade,Maximum grade,Feedback comments",
        &[
            ("Ana", "Submitted for grading – 5 mins late - Graded"),
            ("Bo", "Draft (not submitted)"),
            ("Cy", "Submitted for grading - Extension granted until: 1 May 2026"),
            ("Di", "Submitted for grading"),
            ("Ed", "No submission - Assignment is overdue by: 2 days"),
        ],
    );
    let printed = course.grade("--roster sheet.csv --missing-zero");
    assert_eq!(
        ["1", "2", "3", "4", "5"].map(|id| course.cell(id, "total")),
        ["50", "100", "100", "", "0"]
    );
    assert_has(&printed, "Moodle says \"Draft (not submitted)\"");
    assert_has(&printed, "but the download has nothing of theirs");
    assert_lacks(&printed, &["lateness", "Extension"]);
    assert_has(&course.read("grades/upload.csv"), "Graded,5,10.00,- tidy up\r\n");
}

#[test]
fn a_late_penalty_that_can_fall_on_no_one_is_said_to() {
    let course = moodle(
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Kommentar",
        &[("Ana", "Abgegeben - 5 Minuten später"), ("Bo", "Entwurf"), ("Cy", "Abgegeben")],
    );
    assert_has(&course.grade("--roster sheet.csv"), "lateness could not be read");
    assert_has(&course.cell("1", "notes"), "may mean late");
    assert_has(&course.cell("2", "notes"), "Entwurf");
    assert_eq!(course.cell("3", "notes"), "");
    assert_has(&course.grade(""), "lateness could not be read");
}

#[test]
fn the_schools_id_stays_beside_a_login() {
    let course = Course::with(&[("hw-ana/a.sh", RIGHT)]);
    for roster in [
        "identifier,github_username,github_id,name\ns41,ana,1,owl\n",
        "Student ID,GitHub username,name\ns41,ana,owl\n",
    ] {
        course.write("roster.csv", roster);
        course.grade("--roster roster.csv");
        assert_eq!(["total", "school_id"].map(|column| course.cell("ana", column)), ["100", "s41"]);
    }
}

#[test]
fn classroom_50s_staff_are_no_students() {
    let course = Course::with(&[
        ("cs-1-hw-2_submissions_2026_09_01/cs-1-hw-2-ana-l/a.sh", RIGHT),
        ("cs-1-hw-2_submissions_2026_09_01/cs-1-hw-2-ana-l/result.json", "{}"),
        ("cs-1-hw-2_submissions_2026_09_01/cs-1-hw-2-cy/a.sh", RIGHT),
    ]);
    course.write(
        "roster.csv",
        "username,first_name,last_name,email,section,github_id,role\n\
         Ana-L,Ana,Lima,al@example.edu,1,7,student\n,Bo,Chen,bc@example.edu,1,,\n\
         cy,Cy,Diaz,,,8,ta\ndi,Di,Egan,,,9,teacher\n",
    );
    assert_has(&course.grade("--roster roster.csv"), "`cs-1-hw-2-cy` is the staff's");
    assert_eq!(course.verdicts(), "Ana-L:AC bc@example.edu:MISSING");
    assert_eq!(course.cell("Ana-L", "name"), "Ana Lima");
}
