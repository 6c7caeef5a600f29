//! Gives the teacher's comment on a mistake to everyone who made it.

use crate::judge::diagnose::mistakes;
use crate::model::{Class, MistakeComment, Report, Student, note_label};
use crate::support::text::visible;

/// `report` has a whole class, since only that shows the groups.
pub fn hand_out(report: &mut Report) {
    let Report { class: Some(class), problems, results, .. } = report else { return };
    let Class { mistake_comments, known_mistakes, students, notes, .. } = class;
    for (problem_index, problem) in problems.iter().enumerate() {
        let comments: Vec<_> =
            mistake_comments.iter().filter(|comment| comment.problem == problem.id).collect();
        if comments.is_empty() {
            continue;
        }
        let label = note_label(&problem.id, problems.len());
        let results: Vec<_> = results.iter().skip(problem_index).step_by(problems.len()).collect();
        let groups = mistakes::groups(&results, known_mistakes);
        for MistakeComment { like, comment, .. } in comments {
            let is_example = |&student: &usize| students[student].id == *like;
            let Some(group) = groups.iter().find(|group| group.students.iter().any(is_example))
            else {
                notes.push(format!(
                    "{label}the comment for those like {} went to no one, since that student is \
                     under no mistake: name another under [[mistakes]]",
                    visible(like.as_bytes())
                ));
                continue;
            };
            for &student in &group.students {
                add_comment(&mut students[student], format!("{label}{comment}"));
            }
        }
    }
}

fn add_comment(student: &mut Student, comment: String) {
    // Two groups with one comment may have become one.
    if student.notes.contains(&comment) {
        return;
    }
    if !student.comment.is_empty() {
        student.comment.push('\n');
    }
    student.comment.push_str(&comment);
    student.notes.push(comment);
}
