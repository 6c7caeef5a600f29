//! Tests of reading rosters in each format.

use super::*;

const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Maze (71),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,20.00,(read only)
\"Lima, Ana\",11,s1,alima,A,4.00,3.00,80
";

fn read(text: &str, column: Option<&str>) -> Result<Roster, String> {
    Roster::parse(text, column).map_err(|LineError { line, cause, .. }| format!("{line}: {cause}"))
}

fn listed(text: &str) -> Vec<String> {
    let students = read(text, None).unwrap().students;
    students.iter().map(|student| format!("{}={}", student.id, student.name)).collect()
}

fn refusal(text: &str, column: Option<&str>) -> String {
    read(text, column).err().unwrap()
}

#[test]
fn a_plain_roster_reads_the_same_however_it_was_saved() {
    for text in [
        "student,name\n7,Ana Lima\n",
        "sep=;\nName;STUDENT;\n\nAna Lima; 7 ;\n;;\n-;-\n",
        "Student\nAutumn term,\n\nStudent ID\tFull name\n7.0\tAna Lima",
        "学号,姓名\n'7,Ana Lima\n",
        "Student,ID\nAna Lima,7\nAna Lima,7\n",
        "First name,Last name,ID number\nAna,Lima,7\n",
        "identifier,github_username,github_id,name\nx,7,991,Ana Lima\n",
    ] {
        assert_eq!(listed(text), ["7=Ana Lima"], "{text}");
    }
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_at_its_line() {
    for (text, cause) in [
        ("wer,wie\n7,Ana\n", "1: no header row"),
        ("student,name\n", "1: no student is listed"),
        ("student,name\n7,Ana\n\n7,Bo\n", "4: the id `7` is on line 2 too"),
        ("student,name\n,Ana\n", "2: `Ana` has no id"),
        ("student,name\n2.02401E+11,Ana\n", "2: a spreadsheet has rounded"),
        ("student,name\n7,\"Ana\n8,Bo\n", "2: a cell goes on"),
    ] {
        let refusal = refusal(text, None);
        assert!(refusal.starts_with(cause), "{refusal}");
    }
}

#[test]
fn an_id_is_found_in_another_spelling_only_if_no_one_else_could_be_meant() {
    let roster = read("student\n42\nJosé\nbo\nBO\n", None).unwrap();
    let find = |id| roster.find(id).map(|student| student.id.as_str());
    assert_eq!(
        ["00４2", "jose\u{301}", "BO", "Bo"].map(find),
        [Some("42"), Some("José"), Some("BO"), None]
    );
}

#[test]
fn a_canvas_upload_keeps_one_assignment() {
    for column in ["maze", "Maze (71)", "71"] {
        let upload = read(CANVAS, Some(column)).unwrap().upload.unwrap();
        assert_eq!(
            upload.rows[0].cells.join(","),
            "Student,ID,SIS User ID,SIS Login ID,Section,Maze (71)"
        );
        assert_eq!((upload.grade_column, upload.max_grade), (5, 20.0));
        assert_eq!(upload.rows[3].student.as_deref(), Some("11"));
    }
    assert_eq!(
        refusal(CANVAS, None),
        "1: the gradebook has several assignments: Quiz (70), Maze (71)"
    );
    assert!(refusal("student\n7\n", Some("Maze")).contains("no Canvas gradebook"));
    assert!(refusal(CANVAS, Some("Essay")).contains("`Essay` is not"));
    assert!(refusal(&CANVAS.replace("20.00", "\"1,000\""), Some("71")).contains("`1,000`"));
}

#[test]
fn a_moodle_worksheet_is_known_in_any_language() {
    for text in [
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 41,Ana,Submitted,,10.00,-\n",
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert\nTeilnehmer/in41;Ana;Abgegeben;;10,00;-\n",
        "标识符,全名,状态,成绩,最高成绩,最后修改\n参与者41,Ana,已提交,10.00,10.00,-\n",
    ] {
        assert_eq!(listed(text), ["41=Ana"], "{text}");
        let upload = read(text, None).unwrap().upload.unwrap();
        assert_eq!(
            (upload.platform, upload.grade_column, upload.max_grade),
            (Platform::Moodle, 3, 10.0)
        );
        assert_eq!(upload.decimal_comma, text.contains("10,00"));
    }
}
