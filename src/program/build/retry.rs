//! Lets the compiler settle what reading the sources cannot: which files a program needs, which
//! standard it is written in, and whether it clashes with a supplied driver. A build that fails is
//! tried in the other ways that it may be meant.

use std::path::Path;
use std::sync::Arc;

use super::compile::{Compiled, Watching, compile};
use super::context::Context;
use super::failure::NotBuilt;
use super::link::ask_linker;
use super::precompile::Precompiler;
use super::recipe::Recipe;
use super::warnings::with_warning_flags;
use crate::program::language::java;
use crate::program::submission::{Need, driver};
use crate::support::files::{name_of, stays_below};

/// Another way in which a program's sources may be meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// A problem's own program is C++20.
    Cpp20,
    /// The student's `main` and package give way to the supplied driver's.
    FittedToDriver,
    /// Only the sources that the linker, or `javac`, asks for belong to the program.
    NeededFiles,
}

/// The recipe that compiles, and what it made; or else the first failure.
pub fn compile_or_retry(
    context: &Context,
    precompiler: &Precompiler,
    recipe: &Recipe,
) -> Result<(Recipe, Compiled), NotBuilt> {
    let readings = [Reading::Cpp20, Reading::FittedToDriver, Reading::NeededFiles];
    compile_in_any_reading(context, precompiler, recipe, &readings)
}

/// Tries the recipe as it is, and then with the `untried` readings, alone and combined.
fn compile_in_any_reading(
    context: &Context,
    precompiler: &Precompiler,
    recipe: &Recipe,
    untried: &[Reading],
) -> Result<(Recipe, Compiled), NotBuilt> {
    let first_failure = match compile_quickly(context, precompiler, recipe) {
        Ok(compiled) => return Ok((recipe.clone(), compiled)),
        Err(failure) if failure.is_compile_error() => failure,
        Err(failure) => return Err(failure),
    };
    for &reading in untried {
        let varied = match vary(context, recipe, reading) {
            Ok(Some(varied)) => varied,
            Err(failure) if !failure.is_compile_error() => return Err(failure),
            Ok(None) | Err(_) => continue,
        };
        let others: Vec<_> = untried.iter().copied().filter(|&other| other != reading).collect();
        match compile_in_any_reading(context, precompiler, &varied, &others) {
            Err(failure) if failure.is_compile_error() => {}
            outcome => return outcome,
        }
    }
    Err(first_failure)
}

/// Compiles with what has been precompiled and with the warning flags, and without them if that
/// fails. So neither decides what compiles.
pub fn compile_quickly(
    context: &Context,
    precompiler: &Precompiler,
    recipe: &Recipe,
) -> Result<Compiled, NotBuilt> {
    let precompiled = precompiler.for_recipe(recipe);
    let warning = with_warning_flags(recipe);
    if precompiled.is_none() && warning.is_none() {
        return compile(context, recipe, None, Watching::AfterFailure);
    }
    compile(context, warning.as_ref().unwrap_or(recipe), precompiled, Watching::Never)
        .or_else(|_| compile(context, recipe, None, Watching::Always))
}

/// The changed recipe, or `None` if this reading would change nothing. If it compiles, it counts.
fn vary(context: &Context, recipe: &Recipe, reading: Reading) -> Result<Option<Recipe>, NotBuilt> {
    match reading {
        Reading::Cpp20 => Ok(as_cpp20(recipe)),
        Reading::FittedToDriver => Ok(fitted_to_driver(recipe)),
        Reading::NeededFiles if recipe.language.syntax.class_based => {
            Ok(with_classes_on_source_path(recipe))
        }
        Reading::NeededFiles => with_needed_files(context, recipe),
    }
}

fn as_cpp20(recipe: &Recipe) -> Option<Recipe> {
    const CPP17: &str = "-std=gnu++17";
    let language = &recipe.language;
    if !language.building.may_need_cpp20 || language.commands.flags.iter().all(|flag| flag != CPP17)
    {
        return None;
    }
    let mut varied = recipe.clone();
    for flag in &mut Arc::make_mut(&mut varied.language).commands.flags.0 {
        if flag == CPP17 {
            *flag = "-std=gnu++20".to_owned();
        }
    }
    Some(varied)
}

fn fitted_to_driver(recipe: &Recipe) -> Option<Recipe> {
    let entry_point = recipe.staged.files.first()?;
    if !entry_point.is_supplied {
        return None;
    }
    let mut varied = recipe.clone();
    let mut differs = false;
    for (index, file) in varied.staged.files.iter_mut().enumerate() {
        if !file.is_supplied && recipe.language.is_source(&file.name) {
            let fitted = driver::fit(&file.content, index, &entry_point.content, &recipe.language);
            differs |= fitted != file.content;
            file.content = fitted;
        }
    }
    differs.then_some(varied)
}

/// Gives `javac` only the sources that are certain. It finds those of the others that it needs, in
/// the folders of their packages.
fn with_classes_on_source_path(recipe: &Recipe) -> Option<Recipe> {
    if recipe.staged.files.iter().all(|file| file.need != Need::Likely) {
        return None;
    }
    let mut varied = recipe.clone();
    for file in varied.staged.files.iter_mut().filter(|file| file.need == Need::Likely) {
        let outline = java::outline(&String::from_utf8_lossy(&file.content));
        let class = outline.main_class.unwrap_or_default();
        let package = class.rsplit_once('.').map_or("", |(package, _)| package);
        let name = Path::new(&package.replace('.', "/")).join(name_of(&file.name));
        // Of two sources for one class, the one that lies in its package's folder counts.
        if stays_below(&name) && recipe.staged.files.iter().all(|other| other.name != name) {
            file.name = name;
        }
        file.need = Need::Included;
    }
    Some(varied)
}

fn with_needed_files(context: &Context, recipe: &Recipe) -> Result<Option<Recipe>, NotBuilt> {
    let answers = ask_linker(context, recipe)?;
    let mut varied = recipe.clone();
    let mut differs = false;
    for (file, is_needed) in varied.staged.files.iter_mut().zip(answers) {
        match file.need {
            Need::Likely if !is_needed => file.need = Need::Unlikely,
            Need::Unlikely if is_needed => file.need = Need::Likely,
            _ => continue,
        }
        differs = true;
    }
    Ok(differs.then_some(varied))
}
