//! Holds a project to the languages that its problem allows.

use std::sync::Arc;

use super::Project;
use crate::model::UnclearCause;
use crate::program::language::{Language, Languages};
use crate::program::submission::kept::Kept;
use crate::program::submission::{Assignment, Form, Rules, SourceFile};

/// Leaves out the sources in other languages. A script stays for the build, which may generate
/// code with it. Fails if no other source is left.
pub fn leave_out_others(
    kept: &mut Kept,
    project: &Project,
    assignment: Assignment,
    languages: &Languages,
) -> Result<(), UnclearCause> {
    let Assignment { rules, supplied, .. } = assignment;
    if rules.allowed.is_empty() {
        return Ok(());
    }
    let is_replaced =
        |file: &SourceFile| supplied.default.iter().any(|other| other.name == file.name);
    let sources: Vec<_> = kept
        .work
        .iter()
        .filter(|file| languages.of_file(&file.name).is_some() && !is_replaced(file))
        .collect();
    if let Some(first) = sources.first()
        && let Some(language) = languages.of_file(&first.name)
        && sources.iter().all(|file| rules.forbids(file, languages))
    {
        return Err(rules.refusal(first, language));
    }

    let is_other = |file: &mut SourceFile| {
        let is_teachers_choice = project.known_files.contains(&file.name)
            || is_replaced(file)
            || project.calls().flatten().any(|word| file.name == *word.trim_start_matches("./"));
        forbidden_language(file, rules, languages).is_some() && !is_teachers_choice
    };
    let mut others: Vec<_> = kept.work.extract_if(.., is_other).collect();
    others.extend(kept.passive.extract_if(.., is_other));
    for file in &others {
        if forbidden_language(file, rules, languages).is_some_and(|language| language.interpreted) {
            kept.passive.push(SourceFile { form: Form::BuildOnly, ..file.clone() });
        }
    }
    kept.left_out.forbidden = others;
    kept.left_out.outside.retain(|file| forbidden_language(file, rules, languages).is_none());
    Ok(())
}

/// A fallback language counts too.
fn forbidden_language<'a>(
    file: &SourceFile,
    rules: &Rules,
    languages: &'a Languages,
) -> Option<&'a Arc<Language>> {
    if file.form != Form::File || rules.allowed.iter().any(|allowed| allowed.is_code(&file.name)) {
        return None;
    }
    languages.iter().find(|language| language.is_source(&file.name))
}
