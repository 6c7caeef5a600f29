//! One student's answer to one problem: from the files found to a program, and on to a result.

use std::collections::HashSet;
use std::path::Path;

use super::intake::answer::AnswerFiles;
use super::intake::{Classifier, unopened};
use super::review::sources;
use super::teams::OwnedAnswer;
use crate::judge::score;
use crate::judge::verdict::no_grade;
use crate::model::{Doubt, DoubtCause, Student, SubmissionResult, Verdict};
use crate::problem::{Case, Problem};
use crate::program::language::Languages;
use crate::program::notebook::script_name;
use crate::program::submission::{
    Assignment, Program, SourceFile, Submission, is_build_file, own_files_below, same_name,
};
use crate::run::Runner;
use crate::support::command::Command;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::stamp::Stamp;
use crate::support::files::stem_of;
use crate::support::text::display_path;

pub struct Work<'a> {
    pub student: &'a Student,
    pub problem: &'a Problem,
    /// The id of the one who handed it in, who may be another member of the student's team.
    pub owner: String,
    /// `None` if the work is missing.
    pub submission: Option<Submission>,
    /// The student's code, under the student's own names for it.
    code: Vec<SourceFile>,
    /// See [`AnswerFiles::spares`].
    spares: Vec<SourceFile>,
    notes: Vec<String>,
    doubts: Vec<Doubt>,
    /// See [`AnswerFiles::unopened`]. Less those that the problem asks for.
    unopened: Vec<String>,
    /// Each of the student's files, with its stamp from before it was read.
    stamps: Vec<(SourceFile, Stamp)>,
}

impl<'a> Work<'a> {
    pub fn new(
        student: &'a Student,
        problem: &'a Problem,
        owned: OwnedAnswer,
        classifier: Classifier,
    ) -> Self {
        let OwnedAnswer { owner, mut answer } = owned;
        let fallback_languages = answer.languages.take();
        let languages = fallback_languages.as_ref().unwrap_or(classifier.languages);
        let stamps = [&answer.files, &answer.spares, &answer.outside, &answer.project]
            .into_iter()
            .flatten()
            .map(|file| (file.clone(), Stamp::of([&file.path])))
            .collect();
        let project = problem.submission.project.as_ref();
        answer
            .unopened
            .retain(|name| !unopened::is_opened_notebook(name, &answer.project, project));
        remove_rivals_for_suites(&mut answer, problem, languages);
        let mut submission = None;
        if let Some(found) = find_program(&answer, problem, Classifier { languages, ..classifier })
        {
            answer.files = found.code;
            answer.spares.extend(found.rivals);
            match found.program {
                Program::Missing(starter) => answer.notes.push(starter.to_string()),
                program => submission = Some(submit(program, &mut answer, problem, languages)),
            }
        }
        let AnswerFiles { files: code, spares, notes, doubts, mut unopened, .. } = answer;
        unopened.retain(|name| !is_expected(name, problem));
        Self { student, problem, owner, submission, code, spares, notes, doubts, unopened, stamps }
    }

    pub fn program(&self) -> Option<&Program> {
        self.submission.as_ref().map(|submission| &submission.program)
    }

    pub fn has_one_program(&self) -> bool {
        matches!(self.program(), Some(Program::Source(_)))
    }

    /// The student's result. `judged` is that of the work's submission, if it has one.
    pub fn result(&self, judged: Option<&SubmissionResult>, runner: &Runner) -> SubmissionResult {
        let languages = runner.languages();
        let mut result = judged.cloned().unwrap_or_else(|| missing_result(self.problem));
        let judged_files = self.judged_files(&result);
        result.sources = sources::read(&judged_files);
        self.name_files_of_rules(&mut result, &judged_files);
        let digest = self.program().and_then(|program| digest_as_run(program, runner));
        result.digest = digest.map(Into::into);
        // This comes after the last reading of the files, so that it covers each.
        if let Some(changed) = self.changed_file() {
            discard_verdicts(&mut result, self.problem, changed);
        }
        name_cut_inputs(&mut result, self.problem);

        result.student = Some(self.student.id.clone());
        result.name = Some(self.student.name.clone());
        // The entry point may lie where an archive was unpacked, which is gone after the run.
        result.file = None;
        result.doubts = [self.doubts.clone(), result.doubts].concat();
        if !self.unopened.is_empty() && !self.has_run_without_source(&result, languages) {
            result.doubts.push(DoubtCause::Unopened { files: self.unopened.clone() }.into());
        }
        no_grade::withhold(&mut result);
        result.notes = self.notes.clone();
        // The student may have meant one of their other files.
        let others: Vec<_> = self
            .code
            .iter()
            .filter(|file| !judged_files.contains(file))
            .map(|file| file.name.clone())
            .collect();
        if result.verdict.is_failure() && !others.is_empty() {
            let judged = result.submission.clone();
            result.notes.push(DoubtCause::ChosenFile { judged, others }.to_string());
        }
        result
    }

    /// The student's files that went into the program. Where that is not known, all of their code.
    pub fn judged_files(&self, result: &SubmissionResult) -> Vec<SourceFile> {
        let Some(program @ Program::Source(_)) = self.program() else { return self.code.clone() };
        let left_out = result.build.as_ref().map_or(&[][..], |build| &build.left_out);
        used_files(program, &[&self.code[..], &self.spares].concat(), left_out)
    }

    /// A file may have been renamed for a supplied driver, and the student knows it by their own name.
    fn name_files_of_rules(&self, result: &mut SubmissionResult, own_files: &[SourceFile]) {
        let Some(Program::Source(source)) = self.program() else { return };
        for rule in &mut result.broken_rules {
            if let Some(built) = source.files.iter().find(|file| file.name == rule.file)
                && let Some(own) = own_files.iter().find(|own| own.path == built.path)
            {
                rule.file = display_path(&own.name);
            }
        }
    }

    /// Whether a project with no source ran to an end, so that its commands did open its files.
    fn has_run_without_source(&self, result: &SubmissionResult, languages: &Languages) -> bool {
        let has_source = self.code.iter().any(|file| languages.of_file(&file.name).is_some());
        // A suite's tests fail, rather than crash, where there is nothing to test.
        let has_ended = result.count(Verdict::Accepted) > 0
            || (self.problem.suites.is_empty() && result.count(Verdict::WrongAnswer) > 0);
        self.problem.submission.project.is_some() && !has_source && has_ended
    }

    fn changed_file(&self) -> Option<&SourceFile> {
        let (file, _) =
            self.stamps.iter().find(|(file, stamp)| Stamp::of([&file.path]) != *stamp)?;
        Some(file)
    }
}

/// Whether the teacher's reference, starter or supplied files have a file like the student's
/// `name`, such as a notebook that the build converts, or a case's command names it.
fn is_expected(name: &str, problem: &Problem) -> bool {
    let references = problem.authoring.solutions.iter();
    let mut own: Vec<_> = references.flat_map(|path| own_files_below(path)).flatten().collect();
    own.extend_from_slice(&problem.submission.rules.starter);
    own.extend(problem.submission.supplied.all().cloned());
    own.iter().any(|teachers| unopened::is_like(name, teachers))
        || problem.cases.iter().any(|case| is_named_by_command(name, case))
}

fn is_named_by_command(name: &str, case: &Case) -> bool {
    let calls = case.given.command.iter().flat_map(Command::calls);
    calls.flatten().any(|word| Path::new(&word).file_name() == Path::new(name).file_name())
}

/// Covers the tools and the installed libraries too: a verdict that changes with them is not unstable.
fn digest_as_run(program: &Program, runner: &Runner) -> Option<Digest> {
    let content = program.content_digest(runner.languages()).ok()?;
    Some(Hasher::new().digest(content).json(&runner.builder.identify(program)).finish())
}

/// Leaves a suite's tests no other file to take than the one that the teacher has chosen.
fn remove_rivals_for_suites(answer: &mut AnswerFiles, problem: &Problem, languages: &Languages) {
    let setup = &problem.submission;
    if let Some(project) = setup.project.as_ref().or(setup.for_suites.as_ref())
        && let Some(chosen) = &answer.chosen
        && let Some(file) = answer.files.iter().find(|file| file.name == *chosen)
    {
        project.remove_rivals(&mut answer.project, &file.path, languages);
    }
}

struct FoundProgram {
    program: Program,
    /// The student's files to show.
    code: Vec<SourceFile>,
    /// The files that are set aside in favour of the one that the teacher has chosen.
    rivals: Vec<SourceFile>,
}

/// The program in an answer. `None` if the answer has no files.
fn find_program(
    answer: &AnswerFiles,
    problem: &Problem,
    classifier: Classifier,
) -> Option<FoundProgram> {
    if problem.submission.project.is_some() && !answer.project.is_empty() {
        return Some(find_project(&answer.project, problem, classifier));
    }
    if let Some(unclear) = &answer.unclear {
        let program = Program::Unclear(unclear.clone());
        let code = code_among(&answer.files, classifier);
        return Some(FoundProgram { program, code, rivals: Vec::new() });
    }
    match &answer.files[..] {
        [] => None,
        [only] if !is_code(only, classifier) => {
            let program = Program::script(only, problem.assignment(), classifier.languages);
            Some(FoundProgram { program, code: vec![only.clone()], rivals: Vec::new() })
        }
        _ => Some(find_among_sources(answer, problem, classifier)),
    }
}

fn find_project(files: &[SourceFile], problem: &Problem, classifier: Classifier) -> FoundProgram {
    let program = Program::among(files, problem.assignment(), classifier.languages);
    let mut code = files.to_vec();
    code.retain(|file| is_code(file, classifier) || is_build_file(&file.name));
    // A project has its own doubt on what it leaves out.
    if matches!(program, Program::Source(_)) {
        code = used_files(&program, &code, &[]);
    }
    FoundProgram { program, code, rivals: Vec::new() }
}

fn find_among_sources(
    answer: &AnswerFiles,
    problem: &Problem,
    classifier: Classifier,
) -> FoundProgram {
    let languages = classifier.languages;
    let mut files = answer.files.clone();
    let mut rivals = Vec::new();
    // The teacher's choice counts as a file does that is named for the problem.
    let mut entry_stem = problem.id().to_owned();
    if let Some(chosen) = &answer.chosen {
        let chosen = Path::new(chosen);
        rivals = files.extract_if(.., |file| is_rival(file, chosen, problem, languages)).collect();
        entry_stem = stem_of(chosen);
    }
    let assignment = Assignment { id: &entry_stem, ..problem.assignment() };
    let candidates = [&files[..], &answer.outside].concat();
    let spares = [&answer.spares[..], &rivals].concat();
    let program = Program::among(&candidates, assignment, languages).with_spares(&spares).or_cargo(
        &answer.project,
        assignment,
        languages,
    );
    FoundProgram { program, code: code_among(&files, classifier), rivals }
}

fn is_code(file: &SourceFile, classifier: Classifier) -> bool {
    classifier.is_code(&file.name.to_string_lossy())
}

fn code_among(files: &[SourceFile], classifier: Classifier) -> Vec<SourceFile> {
    files.iter().filter(|file| is_code(file, classifier)).cloned().collect()
}

/// Whether `file` could be taken for the program in place of the one that the teacher has `chosen`.
fn is_rival(file: &SourceFile, chosen: &Path, problem: &Problem, languages: &Languages) -> bool {
    if file.name == chosen || languages.of_file(&script_name(&file.name)).is_none() {
        return false;
    }
    // Beside a supplied driver no attempt has a `main`, and all would be built together.
    if problem.submission.supplied.all().any(|supplied| languages.of_file(&supplied.name).is_some())
    {
        return true;
    }
    // A script that imports the choice would be started in its place.
    let is_at_top = |name: &Path| name.parent() == Some(Path::new(""));
    let is_script =
        languages.of_file(&script_name(chosen)).is_some_and(|language| language.interpreted);
    if is_script && is_at_top(chosen) && is_at_top(&file.name) {
        return true;
    }
    same_name(&stem_of(&file.name), &stem_of(chosen))
}

/// Makes a submission of the program. Leaves in `answer.files` what it uses, and the sources that
/// the student may have meant instead.
fn submit(
    program: Program,
    answer: &mut AnswerFiles,
    problem: &Problem,
    languages: &Languages,
) -> Submission {
    let project = std::mem::take(&mut answer.project);
    let program = program.with_suite_files(|| Ok(project), problem.assignment(), languages);
    let used = used_files(&program, &[&answer.files[..], &answer.spares].concat(), &[]);
    let Some(entry_point) = used.first() else {
        return Submission { name: String::new(), program };
    };
    answer.files.retain(|file| {
        let is_own_source = languages.of_file(&script_name(&file.name)).is_some()
            && !problem.submission.rules.is_starter(file);
        used.contains(file) || is_own_source
    });
    Submission { name: display_path(&entry_point.name), program }
}

/// The student's `files` that the program is made of, less what its build has `left_out`.
fn used_files(program: &Program, files: &[SourceFile], left_out: &[String]) -> Vec<SourceFile> {
    let Program::Source(source) = program else { return Vec::new() };
    // A notebook may be there twice: as itself, and as a script.
    let mut seen = HashSet::new();
    source
        .files
        .iter()
        .filter(|used| seen.insert(&used.path))
        .filter(|used| !left_out.iter().any(|name| used.name == *name))
        .filter_map(|used| files.iter().find(|file| file.path == used.path))
        .cloned()
        .collect()
}

fn missing_result(problem: &Problem) -> SubmissionResult {
    let mut result = SubmissionResult { problem: problem.id().to_owned(), ..Default::default() };
    score::score_submission(&mut result, &problem.info, Some(Verdict::Missing));
    result
}

/// Verdicts must not stand beside a source that is not the one which earned them.
fn discard_verdicts(result: &mut SubmissionResult, problem: &Problem, changed: &SourceFile) {
    result.message =
        format!("{} changed during the run: run the command again", display_path(&changed.name));
    result.cases = problem.cases.iter().map(|case| problem.unjudged(case)).collect();
    result.doubts.clear();
    score::score_submission(result, &problem.info, Some(Verdict::JudgeError));
}

/// Where a case's detail shows only a part of the input, says which file has the whole.
fn name_cut_inputs(result: &mut SubmissionResult, problem: &Problem) {
    for (judged, case) in result.cases.iter_mut().zip(&problem.cases) {
        let input = judged.detail.as_ref().and_then(|detail| detail.input.as_ref());
        let is_cut = judged.name == case.name && input.is_some_and(|input| input.cut);
        judged.input_file = if is_cut { case.input().file().map(display_path) } else { None };
    }
}
