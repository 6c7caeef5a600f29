//! Gives the teacher's comment on a mistake to everyone who made it.
//!
//! The teacher names the mistake by a student, whose work or verdicts may change. So the report
//! keeps the mistake itself, and a regrade leaves the comment with that.

use crate::judge::diagnose::likeness;
use crate::judge::diagnose::mistakes::{self, Alike};
use crate::model::{
    Class, CommentedMistake, Failure, MistakeComment, Report, Student, SubmissionResult, note_label,
};
use crate::support::digest::Hasher;
use crate::support::groups::distinct;
use crate::support::text::visible;

/// `report` has a whole class, since only that shows the groups.
pub fn hand_out(report: &mut Report, earlier: Option<&Report>) {
    let Report { class: Some(class), problems, results, .. } = report else { return };
    let Class { mistake_comments, known_mistakes, students, notes, .. } = class;
    for (problem_index, problem) in problems.iter().enumerate() {
        let comments: Vec<_> =
            mistake_comments.iter_mut().filter(|comment| comment.problem == problem.id).collect();
        if comments.is_empty() {
            continue;
        }
        let label = note_label(&problem.id, problems.len());
        let results: Vec<_> = results.iter().skip(problem_index).step_by(problems.len()).collect();
        let groups = mistakes::groups(&results, known_mistakes);
        for given in comments {
            let named = students.iter().position(|student| student.id == given.like);
            let is_named = |group: &Alike| named.is_some_and(|one| group.students.contains(&one));
            let remembered = earlier.and_then(|earlier| remembered_mistake(earlier, given));
            let group = match remembered {
                Some(mistake) => group_that_makes(mistake, &groups, &results),
                None => groups.iter().find(|group| is_named(group)),
            };
            let subject =
                format!("{label}the comment for those like {}", visible(given.like.as_bytes()));
            let Some(group) = group else {
                let cause = match remembered {
                    Some(_) => "nobody makes that mistake any more: remove it from",
                    None => "that student is under no mistake: name another under",
                };
                notes.push(format!("{subject} went to no one, since {cause} [[mistakes]]"));
                given.mistake =
                    remembered.map(|mistake| CommentedMistake { student: None, ..mistake.clone() });
                continue;
            };

            let example = match named {
                Some(named) if is_named(group) => named,
                _ => group.students[0],
            };
            if !is_named(group) {
                notes.push(format!(
                    "{subject} stays with that student's earlier mistake: name {}, who still makes \
                     it, under [[mistakes]]",
                    visible(students[example].id.as_bytes())
                ));
            }
            // A new case may split the group, but mends nobody's mistake.
            let mut makers = group.students.clone();
            if let Some(mistake) = remembered {
                let failing = groups.iter().flat_map(|group| &group.students);
                makers.extend(failing.filter(|&&one| is_unchanged(results[one], mistake)));
            }
            let makers = distinct(makers);
            given.mistake = Some(CommentedMistake {
                student: Some(students[example].id.clone()),
                program: results[example].digest.clone(),
                failures: likeness::failures(results[example]),
                likeness: likeness_digest(group),
                programs: makers.iter().filter_map(|&one| results[one].digest.clone()).collect(),
            });
            for &student in makers.iter().chain(&group.joined) {
                add_comment(&mut students[student], format!("{label}{}", given.comment));
            }
        }
    }
}

fn remembered_mistake<'a>(
    earlier: &'a Report,
    given: &MistakeComment,
) -> Option<&'a CommentedMistake> {
    let is_same = |old: &&MistakeComment| {
        old.problem == given.problem && old.like == given.like && old.comment == given.comment
    };
    earlier.class.as_ref()?.mistake_comments.iter().find(is_same)?.mistake.as_ref()
}

/// New cases change what a group has in common, so the program is looked for first.
fn group_that_makes<'a>(
    mistake: &CommentedMistake,
    groups: &'a [Alike],
    results: &[&SubmissionResult],
) -> Option<&'a Alike> {
    let has_program =
        |group: &&Alike| group.students.iter().any(|&one| fails_as_before(results[one], mistake));
    let has_likeness = |group: &&Alike| likeness_digest(group) == mistake.likeness;
    // An edited case changes even the failures of the same program.
    let has_unchanged =
        |group: &&Alike| group.students.iter().any(|&one| is_unchanged(results[one], mistake));
    let exact = groups.iter().find(has_program).or_else(|| groups.iter().find(has_likeness));
    exact.or_else(|| groups.iter().find(has_unchanged))
}

/// Whether it is one of the programs that failed cases by the mistake, and still fails some.
fn is_unchanged(result: &SubmissionResult, mistake: &CommentedMistake) -> bool {
    let is_same = result.digest.as_ref().is_some_and(|digest| mistake.programs.contains(digest));
    is_same && !mistake.failures.is_empty() && !likeness::failures(result).is_empty()
}

/// Whether it is the same program, and has each of its failures whose case is still there.
fn fails_as_before(result: &SubmissionResult, mistake: &CommentedMistake) -> bool {
    if result.digest.is_none() || result.digest != mistake.program {
        return false;
    }
    let has_case = |failure: &&Failure| result.cases.iter().any(|case| case.name == failure.case);
    let before: Vec<_> = mistake.failures.iter().filter(has_case).collect();
    let now = likeness::failures(result);
    !before.is_empty() && before.iter().all(|failure| now.contains(failure))
}

fn likeness_digest(group: &Alike) -> String {
    Hasher::new().json(&group.likeness).finish().to_string()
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
