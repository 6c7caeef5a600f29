//! Asks the linker which of a C or C++ program's sources it needs.
//!
//! The sources that are in doubt are compiled one by one, and the rest is linked against an archive
//! of those that compile. Of two members that define the same function a linker takes the first, so
//! it is asked in both orders: the program is then built with both, and fails as it would by hand.

use super::{Builder, NotBuilt, Recipe};
use crate::program::submission::Need;
use crate::support::text::shell_words;

const TRACE: &str = ".trace";

impl Builder {
    /// For each of the recipe's files, whether the linker takes it. All count if it cannot be asked.
    pub(super) fn ask_linker(&self, recipe: &Recipe) -> Result<Vec<bool>, NotBuilt> {
        let count = recipe.staged.files.len();
        let Some(script) = script(recipe) else { return Ok(vec![true; count]) };
        let command = ["sh", "-c", &script].map(Into::into).into();
        let trace = self.run_compiler(recipe, command, None)?.text(TRACE)?.unwrap_or_default();
        Ok((0..count).map(|at| trace.contains(&object(at))).collect::<Vec<_>>())
    }
}

fn object(at: usize) -> String {
    format!(".part-{at}.o")
}

/// One script, so that the compiler's limits hold for all of it. `None` if there is nothing to ask.
fn script(recipe: &Recipe) -> Option<String> {
    let files = &recipe.staged.files;
    let with_need = |need| (0..files.len()).filter(move |&at| files[at].need == need);
    let [always, likely, unlikely] = [Need::Always, Need::Likely, Need::Unlikely].map(with_need);
    let forward: Vec<_> = likely.clone().chain(unlikely.clone()).collect();
    let backward: Vec<_> = likely.rev().chain(unlikely.rev()).collect();
    let compiler = |inputs: &[String], output: &str| {
        let words = recipe.language.build_with(inputs, output)?;
        Some(shell_words(recipe.compiler_command(&words).iter().map(|word| word.to_string_lossy())))
    };
    let compile = |at: usize| {
        let source = format!("./{}", files[at].name.to_string_lossy());
        compiler(&["-c".to_owned(), source], &object(at))
    };
    let mut lines = Vec::new();
    for at in always.clone() {
        lines.push(compile(at)? + " || exit 1");
    }
    lines.extend(forward.iter().filter_map(|&at| compile(at)));
    forward.first().filter(|_| recipe.language.building.separate_compilation)?;
    for (archive, members) in [(".forward.a", forward), (".backward.a", backward)] {
        lines.push(format!("ar qc {archive}"));
        lines.extend(members.into_iter().map(|at| format!("ar q {archive} {}", object(at))));
        let mut inputs: Vec<_> = always.clone().map(object).collect();
        inputs.extend([archive, "-Wl,-t,-t"].map(String::from));
        lines.push(format!("{} >>{TRACE} || exit 1", compiler(&inputs, ".linked")?));
    }
    Some(lines.join("\n"))
}
