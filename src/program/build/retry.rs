//! Lets the compiler settle what reading the sources cannot: which files a program needs, which
//! standard it is written in, and whether it clashes with a supplied driver. A build that fails is
//! tried in the other ways that it may be meant.

use std::sync::Arc;

use super::compile::Compiled;
use super::{Builder, NotBuilt, Recipe};
use crate::model::Verdict;
use crate::program::submission::{Need, driver};

impl Builder {
    /// The recipe that compiles, and what it made; or else the first failure.
    pub(super) fn compile_or_retry(&self, recipe: &Recipe) -> Result<(Recipe, Compiled), NotBuilt> {
        let quick = self.precompiled(recipe).and_then(|it| self.compile(recipe, Some(it)).ok());
        let failure = match quick.map_or_else(|| self.compile(recipe, None), Ok) {
            Ok(compiled) => return Ok((recipe.clone(), compiled)),
            Err(failure) if failure.verdict == Verdict::CompileError => failure,
            Err(failure) => return Err(failure),
        };
        let retries: [&dyn Fn() -> Option<Result<Recipe, NotBuilt>>; 3] =
            [&|| as_cpp20(recipe).map(Ok), &|| fitted_to_driver(recipe).map(Ok), &|| {
                self.with_needed_files(recipe)
            }];
        for other in retries.iter().filter_map(|retry| retry()) {
            match other.and_then(|other| self.compile_or_retry(&other)) {
                Err(again) if again.verdict == Verdict::CompileError => {}
                outcome => return outcome,
            }
        }
        Err(failure)
    }

    /// `None` if those are the files that were tried.
    fn with_needed_files(&self, recipe: &Recipe) -> Option<Result<Recipe, NotBuilt>> {
        let mut other = (!recipe.staged.is_settled).then(|| recipe.clone())?;
        other.staged.is_settled = true;
        let is_needed = match self.ask_linker(recipe) {
            Ok(is_needed) => is_needed,
            Err(failure) => return Some(Err(failure)),
        };
        let mut differs = false;
        for (file, is_needed) in other.staged.files.iter_mut().zip(is_needed) {
            match (file.need, is_needed) {
                (Need::Likely, false) => file.need = Need::Unlikely,
                (Need::Unlikely, true) => file.need = Need::Likely,
                _ => continue,
            }
            differs = true;
        }
        differs.then_some(Ok(other))
    }
}

fn as_cpp20(recipe: &Recipe) -> Option<Recipe> {
    let at = recipe.language.commands.flags.iter().position(|flag| flag == "-std=gnu++17")?;
    let mut other = recipe.language.building.may_need_cpp20.then(|| recipe.clone())?;
    Arc::make_mut(&mut other.language).commands.flags.0[at] = "-std=gnu++20".to_owned();
    Some(other)
}

fn fitted_to_driver(recipe: &Recipe) -> Option<Recipe> {
    let Recipe { language, staged, .. } = recipe;
    let first = staged.files.first().filter(|it| it.is_supplied && !staged.is_fitted)?;
    let (mut other, mut differs) = (recipe.clone(), false);
    other.staged.is_fitted = true;
    let own = other.staged.files.iter_mut().enumerate();
    for (at, file) in own.filter(|(_, it)| !it.is_supplied && language.is_source(&it.name)) {
        let fitted = driver::fit(&file.content, at, &first.content, language);
        differs |= std::mem::replace(&mut file.content, fitted) != file.content;
    }
    differs.then_some(other)
}
