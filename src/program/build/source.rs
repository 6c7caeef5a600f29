//! Builds a program from copies of its sources, once for each distinct recipe.

use std::path::PathBuf;
use std::sync::Arc;

use super::artifact::Artifact;
use super::compile::{Watching, compile};
use super::context::Context;
use super::entries::{self, BUILDS};
use super::failure::NotBuilt;
use super::precompile::Precompiler;
use super::recipe::Recipe;
use super::retry::{compile_or_retry, compile_quickly};
use super::stage::Staged;
use super::warnings;
use super::{flow, misnamed, project};
use crate::model::{BuildFailure, DoubtKind, Meaning, Variation, Verdict};
use crate::program::cache::Draft;
use crate::program::language::Language;
use crate::program::submission::{Form, Role, Source};
use crate::sandbox::WorkDir;
use crate::support::digest::{Digest, Hasher};
use crate::support::files::{Junk, junk};
use crate::support::threads::OnceMap;

pub struct SourceBuilder {
    context: Arc<Context>,
    precompiler: Arc<Precompiler>,
    /// By a recipe's key: the build's folder in the cache.
    built: OnceMap<Digest, Result<PathBuf, NotBuilt>>,
    /// By a language's key: why even its empty program does not compile.
    compiler_faults: OnceMap<String, Option<BuildFailure>>,
}

impl SourceBuilder {
    pub fn new(context: Arc<Context>, precompiler: Arc<Precompiler>) -> Self {
        Self { context, precompiler, built: OnceMap::new(), compiler_faults: OnceMap::new() }
    }

    pub fn build(&self, source: &Source, role: Role) -> Result<Artifact, NotBuilt> {
        let built = Recipe::of_source(&self.context, source)
            .and_then(|recipe| self.build_recipe(recipe, role));
        let failure = match built {
            Err(failure) if failure.verdict != Verdict::Skipped => failure,
            outcome => return outcome,
        };
        if let Some(fallback) = &source.fallback
            && let Ok(artifact) = self.build(fallback, role)
        {
            return Ok(artifact);
        }
        // The compiler may be too old for a bundled program.
        if let Ok(staged) = Staged::read(source)
            && let Some(recipe) = Recipe::of_built_in(&self.context, &source.language, staged)
        {
            return self.build_recipe(recipe, role);
        }
        if failure.is_compile_error() {
            self.try_variations(source, role, failure)
        } else {
            Err(failure)
        }
    }

    /// Builds each variation of a source that does not compile, until one does.
    fn try_variations(
        &self,
        source: &Source,
        role: Role,
        mut failure: NotBuilt,
    ) -> Result<Artifact, NotBuilt> {
        for &variation in Variation::ALL {
            // Under another meaning, it would prove nothing that the varied program compiles.
            if !matches!(variation.meaning(), Meaning::Counts | Meaning::ProvesPremise) {
                continue;
            }
            for varied in source.varied(variation) {
                let Ok(artifact) = self.build(&varied, role) else { continue };
                if matches!(variation.meaning(), Meaning::Counts) {
                    return Ok(artifact);
                }
                failure.doubt = varied.premise.map(|cause| Box::new(cause.into()));
                return Err(explain_compile_error(failure, source, role));
            }
        }
        Err(explain_compile_error(failure, source, role))
    }

    /// Builds the language's smallest program, if it has one.
    pub fn build_empty(&self, language: &Arc<Language>) -> Option<Result<Artifact, NotBuilt>> {
        let recipe = Recipe::of_empty_program(&self.context, language)?;
        let role = Role::Submission { named_files: false };
        Some(recipe.and_then(|recipe| self.build_recipe(recipe, role)))
    }

    /// A digest of all that decides how a source builds and runs.
    pub fn identify(&self, source: &Source) -> Option<Digest> {
        let recipe = Recipe::of_source(&self.context, source).ok()?;
        let key = entries::key_with_last_headers(&self.context, &recipe).unwrap_or(recipe.key);
        let mut hasher = Hasher::new();
        hasher.digest(key).json(&source.language.rules());
        if let Some(folder) = &source.left_out.scripts_folder {
            hasher.path(folder);
        }
        hasher.digest(self.context.libraries.installed_for_run(&recipe.tools));
        for file in source.left_out.restorable().filter(|file| file.form.has_content()) {
            hasher.path(&file.name).digest(Digest::of_file(&file.path).ok()?);
        }
        let allowed = source.language.project.iter().flat_map(|toolset| &toolset.allowed);
        for language in allowed {
            hasher.text(&language.id);
        }
        for other in source.other_builds() {
            hasher.digest(self.identify(other)?);
        }
        Some(hasher.finish())
    }

    fn build_recipe(&self, recipe: Recipe, role: Role) -> Result<Artifact, NotBuilt> {
        match self.built.get(recipe.key, || self.find_or_compile(&recipe)) {
            Ok(folder) => recipe.into_artifact(folder, role, &self.context.access),
            Err(failure) => {
                let failure = failure.renamed(&recipe.staged.aliases);
                Err(failure.with_info(recipe.info(recipe.record(String::new()))))
            }
        }
    }

    fn find_or_compile(&self, recipe: &Recipe) -> Result<PathBuf, NotBuilt> {
        if let Some(folder) = entries::find(&self.context, BUILDS, recipe) {
            return Ok(folder);
        }
        let draft = self.context.cache.draft(BUILDS)?;
        if recipe.language.runs_in_copy() {
            self.build_project(recipe, draft)
        } else {
            self.build_program(recipe, draft)
        }
    }

    fn build_program(&self, recipe: &Recipe, draft: Draft) -> Result<PathBuf, NotBuilt> {
        for file in &recipe.staged.data {
            let place = recipe.place_of_data(&file.name);
            match file.form {
                Form::Folder => draft.add_folder(&place)?,
                _ => draft.add(&place, &mut file.content.as_slice())?,
            }
        }
        for file in &recipe.staged.files {
            draft.add(&file.name, &mut file.content.as_slice())?;
        }
        if recipe.language.commands.build.is_empty() {
            recipe.record(String::new()).save(&draft)?;
            return entries::store(&self.context, draft, recipe, None);
        }

        let (final_recipe, mut compiled) =
            compile_or_retry(&self.context, &self.precompiler, recipe)
                .map_err(|failure| self.assign_blame(recipe, failure))?;
        let header_list = compiled.header_list()?;
        keep_products(recipe, &mut compiled.work_dir, &draft)?;
        let warnings = warnings::gather(&self.context, &final_recipe, &mut compiled)?;
        final_recipe.record(warnings).save(&draft)?;
        entries::store(&self.context, draft, recipe, header_list.as_deref())
    }

    fn build_project(&self, recipe: &Recipe, draft: Draft) -> Result<PathBuf, NotBuilt> {
        let mut record;
        if recipe.language.commands.build.is_empty() {
            record = recipe.record(String::new());
            record.files = project::keep_sources(&recipe.staged, &draft)?;
        } else {
            let mut compiled = compile_quickly(&self.context, &self.precompiler, recipe)
                .map_err(|failure| misnamed::explain_failure(failure, &recipe.staged))?;
            record = recipe.record(warnings::gather(&self.context, recipe, &mut compiled)?);
            record.files = project::keep_all(recipe, &mut compiled.work_dir, &draft)?;
        }
        project::require_program(recipe, &record.files, &draft)?;
        record.save(&draft)?;
        entries::store(&self.context, draft, recipe, None)
    }

    /// A compile error is the submission's only if the compiler can build anything at all.
    fn assign_blame(&self, recipe: &Recipe, failure: NotBuilt) -> NotBuilt {
        if !failure.is_compile_error() {
            return failure;
        }
        entries::note_compile_error(&self.context, recipe);
        let language = &recipe.language;
        if language.project.is_some() {
            return failure;
        }
        match self.compiler_faults.get(language.key(), || self.compiler_fault(language)) {
            Some(fault) => NotBuilt::judge(BuildFailure::BrokenCompiler {
                language: language.name.clone(),
                failure: Box::new(fault),
            }),
            None => failure,
        }
    }

    fn compiler_fault(&self, language: &Arc<Language>) -> Option<BuildFailure> {
        let recipe = Recipe::of_empty_program(&self.context, language)?;
        let watching = Watching::AfterFailure;
        match recipe.and_then(|recipe| compile(&self.context, &recipe, None, watching)) {
            Err(failure) if failure.verdict != Verdict::Skipped => Some(failure.cause),
            _ => None,
        }
    }
}

/// Adds what is known of the source to the compiler's messages.
fn explain_compile_error(failure: NotBuilt, source: &Source, role: Role) -> NotBuilt {
    // The compiler alone could not have built this project, so the error says nothing of it.
    if let Some(need) = source.missing_tool.clone() {
        let cause = BuildFailure::NeedsBuildTool { need, failure: Box::new(failure.cause) };
        return NotBuilt { verdict: Verdict::JudgeError, cause, ..failure };
    }
    // A tool has no result that could hold its doubts.
    if role == Role::Tool {
        let mut doubts = source.doubts.clone();
        doubts.extend(failure.doubt.as_deref().cloned());
        doubts.retain(|doubt| doubt.kind == DoubtKind::Include);
        let cause = BuildFailure::WithDoubts { failure: Box::new(failure.cause), doubts };
        return NotBuilt { cause, ..failure };
    }
    failure
}

/// Copies what the compiler made into the cache entry.
fn keep_products(recipe: &Recipe, work_dir: &mut WorkDir, draft: &Draft) -> Result<(), NotBuilt> {
    for name in work_dir.files().map_err(NotBuilt::sandbox_failed)? {
        let mut junk_kinds = name.iter().filter_map(junk);
        let is_product = if recipe.language.building.is_own_script {
            // A script may change its own files, and may need what it generates, such as a `venv`.
            junk_kinds.all(|kind| kind != Junk::Hidden)
        } else {
            junk_kinds.next().is_none()
                && !flow::is_dump(&name)
                && recipe.staged.for_compiler().all(|file| file.name != name)
        };
        if is_product
            && let Some(mut product) = work_dir.take(&name).map_err(NotBuilt::sandbox_failed)?
        {
            draft.add(&name, &mut product)?;
        }
    }
    Ok(())
}
