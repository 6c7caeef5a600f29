//! Gives the teacher's comment on a mistake to everyone who made it.

use crate::judge::diagnose::mistakes::{self, Likeness};
use crate::model::{Class, MistakeComment, Report, Student, note_label};
use crate::support::text::visible;

/// `report` has a whole class, since only that shows the groups.
pub fn hand_out(report: &mut Report, earlier: Option<&Report>) {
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
        for given in comments {
            let MistakeComment { like, comment, .. } = given;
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
            let before = earlier.and_then(|earlier| earlier_likeness(earlier, given));
            if before.is_some_and(|before| before != group.likeness) {
                notes.push(format!(
                    "{label}the comment for those like {} now goes to another group, since that \
                     student's mistake has changed: check that it fits, or name another under \
                     [[mistakes]]",
                    visible(like.as_bytes())
                ));
            }
            for &student in group.students.iter().chain(&group.joined) {
                add_comment(&mut students[student], format!("{label}{comment}"));
            }
        }
    }
}

/// What the group had in common to which the `earlier` report gave this comment.
fn earlier_likeness(earlier: &Report, given: &MistakeComment) -> Option<Likeness> {
    let class = earlier.class.as_ref()?;
    if earlier.shard.is_some() || !class.mistake_comments.contains(given) {
        return None;
    }
    let example = class.students.iter().position(|student| student.id == given.like)?;
    let results: Vec<_> =
        earlier.results.iter().filter(|result| result.problem == given.problem).collect();
    let mut groups = mistakes::groups(&results, &class.known_mistakes).into_iter();
    Some(groups.find(|group| group.students.contains(&example))?.likeness)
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
