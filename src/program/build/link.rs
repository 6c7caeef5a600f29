//! Asks the linker which of a C or C++ program's sources it needs.
//!
//! The sources that are in doubt are compiled one by one, and the rest is linked against an archive
//! of those that compile. Of two members that define the same function a linker takes the first, so
//! it is asked in both orders: the program is then built with both, and fails as it would by hand.

use super::compile::{Watching, run_compiler};
use super::context::Context;
use super::failure::NotBuilt;
use super::recipe::Recipe;
use crate::program::submission::Need;
use crate::support::command::quote;

/// The file into which the linker lists the objects that it takes.
const TRACE: &str = ".trace";

/// For each of the recipe's files, whether the linker takes it. All count if it cannot be asked.
pub fn ask_linker(context: &Context, recipe: &Recipe) -> Result<Vec<bool>, NotBuilt> {
    let count = recipe.staged.files.len();
    let Some(script) = script(recipe) else { return Ok(vec![true; count]) };
    let command = ["sh", "-c", &script].map(Into::into).into();
    let mut linked = run_compiler(context, recipe, command, None, Watching::AfterFailure)?;
    let trace = linked.text(TRACE)?.unwrap_or_default();
    Ok((0..count).map(|index| trace.contains(&object_name(index))).collect())
}

/// One script, so that the compiler's limits hold for all of it. `None` if there is nothing to ask.
fn script(recipe: &Recipe) -> Option<String> {
    let certain = indices_with_need(recipe, Need::Always);
    let likely = indices_with_need(recipe, Need::Likely);
    let unlikely = indices_with_need(recipe, Need::Unlikely);
    // In both orders, a likely file wins over an unlikely one.
    let forward: Vec<_> = likely.iter().chain(&unlikely).copied().collect();
    let backward: Vec<_> = likely.iter().rev().chain(unlikely.iter().rev()).copied().collect();
    if forward.is_empty() || !recipe.language.building.separate_compilation {
        return None;
    }

    let mut lines = Vec::new();
    for &index in &certain {
        lines.push(format!("{} || exit 1", compile_line(recipe, index)?));
    }
    for &index in &forward {
        lines.push(compile_line(recipe, index)?);
    }
    for (archive, members) in [(".forward.a", forward), (".backward.a", backward)] {
        lines.push(format!("ar qc {archive}"));
        for index in members {
            lines.push(format!("ar q {archive} {}", object_name(index)));
        }
        let mut inputs: Vec<_> = certain.iter().copied().map(object_name).collect();
        inputs.extend([archive, "-Wl,-t,-t"].map(String::from));
        lines.push(format!("{} >>{TRACE} || exit 1", compiler_line(recipe, &inputs, ".linked")?));
    }
    Some(lines.join("\n"))
}

fn indices_with_need(recipe: &Recipe, need: Need) -> Vec<usize> {
    let files = &recipe.staged.files;
    (0..files.len()).filter(|&index| files[index].need == need).collect()
}

fn object_name(index: usize) -> String {
    format!(".part-{index}.o")
}

/// The shell line that compiles one of the recipe's files into its object file.
fn compile_line(recipe: &Recipe, index: usize) -> Option<String> {
    let source = format!("./{}", recipe.staged.files[index].name.to_string_lossy());
    compiler_line(recipe, &["-c".to_owned(), source], &object_name(index))
}

/// The language's `build` as a shell line, with other inputs and another output.
fn compiler_line(recipe: &Recipe, inputs: &[String], output: &str) -> Option<String> {
    let command = recipe.compiler_command(&recipe.language.build_with(inputs, output)?);
    Some(quote(command.iter().map(|word| word.to_string_lossy())))
}
