//! One student's answer to one problem: from the files found to a program, and on to a result.

use std::path::Path;

use super::intake::{Found, Intake};
use super::review::sources;
use crate::judge::score;
use crate::model::{Doubt, DoubtCause, Student, SubmissionResult, Verdict};
use crate::problem::Problem;
use crate::program::language::Languages;
use crate::program::submission::{
    Assignment, Program, SourceFile, Submission, is_build_file, same_name,
};
use crate::support::files::stamp::Stamp;
use crate::support::files::stem_of;
use crate::support::text::display_path;

pub struct Work {
    /// The id of the one who handed it in, who may be another member of the student's team.
    pub owner: String,
    /// `None` if it is missing.
    pub submission: Option<Submission>,
    /// The student's code, under the student's own names for it.
    files: Vec<SourceFile>,
    spares: Vec<SourceFile>,
    notes: Vec<String>,
    /// Of all the student's files, from before any of them was read.
    stamps: Vec<(SourceFile, Stamp)>,
    doubts: Vec<Doubt>,
}

impl Work {
    pub fn new(found: Found, owner: &str, problem: &Problem, intake: &Intake) -> Self {
        let owner = owner.to_owned();
        let Found {
            mut files,
            mut spares,
            outside,
            whole,
            chosen,
            unclear,
            mut notes,
            doubts,
            languages,
        } = found;
        let intake =
            &Intake { languages: languages.as_ref().unwrap_or(intake.languages), ..intake.clone() };
        let all = files.iter().chain(&spares).chain(&outside).chain(&whole);
        let stamps: Vec<_> = all.map(|file| (file.clone(), Stamp::of([&file.path]))).collect();
        let is_code = |file: &SourceFile| intake.is_code(&file.name.to_string_lossy());
        let program = match (unclear, &files[..]) {
            _ if problem.submission.project.is_some() && !whole.is_empty() => {
                let is_shown = |file: &&SourceFile| is_code(file) || is_build_file(&file.name);
                files = whole.iter().filter(is_shown).cloned().collect::<Vec<_>>();
                let program = Program::among(&whole, problem.assignment(), intake.languages);
                // A project has its own doubt on what it leaves out.
                if matches!(program, Program::Source(_)) {
                    files = own_files(&program, &files, &[], &[]);
                }
                program
            }
            (None, []) => {
                return Self { owner, submission: None, files, spares, notes, doubts, stamps };
            }
            (None, [file]) if !is_code(file) => {
                Program::script(file, problem.assignment(), intake.languages)
            }
            (unclear, _) => {
                let id = chosen.map(|chosen| {
                    prefer(chosen.as_ref(), &mut files, &mut spares, problem, intake.languages)
                });
                let assignment = Assignment {
                    id: id.as_deref().unwrap_or(problem.id()),
                    ..problem.assignment()
                };
                let all = [&files[..], &outside].concat();
                files.retain(is_code);
                let among = || {
                    let program = Program::among(&all, assignment, intake.languages);
                    program.with_spares(&spares).or_cargo(&whole, assignment, intake.languages)
                };
                unclear.map_or_else(among, Program::Unclear)
            }
        };
        if let Program::Missing(cause) = program {
            notes.push(cause);
            return Self { owner, submission: None, files, spares, notes, doubts, stamps };
        }
        let program =
            program.with_suite_files(|| Ok(whole), problem.assignment(), intake.languages);
        let used = own_files(&program, &files, &spares, &[]);
        let name = used.first().map(|file| display_path(&file.name)).unwrap_or_default();
        files.retain(|file| {
            used.is_empty() || used.contains(file) || !problem.submission.rules.is_starter(file)
        });
        files.retain(|file| {
            intake.languages.of_file(&file.name).is_some() || used.is_empty() || used.contains(file)
        });
        Self {
            owner,
            submission: Some(Submission { name, program }),
            files,
            spares,
            notes,
            doubts,
            stamps,
        }
    }

    pub fn into_result(
        mut self,
        student: &Student,
        problem: &Problem,
        judged: Option<SubmissionResult>,
    ) -> SubmissionResult {
        let mut result = judged.unwrap_or_else(|| {
            let mut missing =
                SubmissionResult { problem: problem.id().to_owned(), ..Default::default() };
            score::score_submission(&mut missing, &problem.info, Some(Verdict::Missing));
            missing
        });
        let left_out = result.build.as_ref().map_or(&[][..], |build| &build.left_out);
        let mut shown = self.files.clone();
        if let Some(Submission { program: program @ Program::Source(_), .. }) = &self.submission {
            shown = own_files(program, &self.files, &self.spares, left_out);
        }
        let sources = sources::read(&shown);
        let changed = self.stamps.iter().find(|(file, then)| Stamp::of([&file.path]) != *then);
        if let Some((SourceFile { name, .. }, _)) = changed {
            result.message =
                format!("{} changed during the run: run the command again", display_path(name));
            result.cases =
                problem.cases.iter().map(|case| problem.unjudged(case)).collect::<Vec<_>>();
            result.doubts.clear();
            score::score_submission(&mut result, &problem.info, Some(Verdict::JudgeError));
        }
        for (judged, case) in result.cases.iter_mut().zip(&problem.cases) {
            let input = judged.detail.as_ref().and_then(|detail| detail.input.as_ref());
            let is_cut = input.is_some_and(|input| input.cut) && judged.name == case.name;
            judged.input_file = case.input().file().filter(|_| is_cut).map(display_path);
        }
        // The student may have meant one of the others.
        self.files.retain(|file| !shown.contains(file));
        if result.verdict.is_failure() && !self.files.is_empty() {
            let judged = result.submission.clone();
            let others = self.files.iter().map(|file| file.name.clone()).collect();
            self.notes.push(DoubtCause::ChosenFile { judged, others }.to_string());
        }
        SubmissionResult {
            student: Some(student.id.clone()),
            name: Some(student.name.clone()),
            // It may lie where an archive was unpacked, which is gone after the run.
            file: None,
            notes: self.notes,
            doubts: [self.doubts, result.doubts].concat(),
            sources,
            ..result
        }
    }
}

/// Those of the student's files that the program is made of, less what its build has `left_out`.
fn own_files(
    program: &Program,
    files: &[SourceFile],
    spares: &[SourceFile],
    left_out: &[String],
) -> Vec<SourceFile> {
    let Program::Source(source) = program else { return Vec::new() };
    let used = source.files.iter().filter(|it| !left_out.iter().any(|name| it.name == *name));
    used.filter_map(|used| files.iter().chain(spares).find(|it| it.path == used.path))
        .cloned()
        .collect::<Vec<_>>()
}

/// Makes spares of the files that could be taken in place of the teacher's choice, and gives the
/// name by which it then counts as a file named for the problem does.
fn prefer(
    chosen: &Path,
    files: &mut Vec<SourceFile>,
    spares: &mut Vec<SourceFile>,
    problem: &Problem,
    languages: &Languages,
) -> String {
    // Beside a supplied driver no attempt has a `main`, and all would be built together.
    let is_driven =
        problem.submission.supplied.all().any(|file| languages.of_file(&file.name).is_some());
    // A script that imports the choice would be started in its place.
    let is_top_script = chosen.parent() == Some(Path::new(""))
        && languages.of_file(chosen).is_some_and(|language| language.interpreted);
    let is_rival = |file: &mut SourceFile| {
        file.name != chosen
            && languages.of_file(&file.name).is_some()
            && (is_driven
                || is_top_script && file.name.parent() == chosen.parent()
                || same_name(&stem_of(&file.name), &stem_of(chosen)))
    };
    spares.extend(files.extract_if(.., is_rival));
    stem_of(chosen)
}
