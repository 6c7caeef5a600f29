//! Variations of the flags with which C and C++ are compiled.

use std::sync::Arc;

use memchr::memmem;

use crate::model::DoubtCause;
use crate::program::submission::Source;

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

/// A makefile sets its own flags, so a project's compilers are replaced by scripts that add `FLAGS`.
const WRAP_COMPILERS: &str = r#"mkdir -p .compilers
for name in cc gcc c++ g++ clang clang++; do
    real=$(command -v $name) || continue
    printf '#!/bin/sh\nexec "%s" "$@" FLAGS\n' "$real" >.compilers/$name
    chmod +x .compilers/$name
done
PATH=$PWD/.compilers:$PATH exec "$@""#;

/// Contest programs often read a file of their author's unless `ONLINE_JUDGE` is defined.
pub fn with_online_judge(source: &Source) -> Option<Source> {
    let names_macro = |content: &[u8]| memmem::find(content, ONLINE_JUDGE.as_bytes()).is_some();
    let mut own_code = source.own_code();
    if !own_code.any(|code| code.language.syntax.preprocessor && names_macro(&code.content)) {
        return None;
    }
    let varied = with_flags(source, &[&format!("-D{ONLINE_JUDGE}")])?;
    Some(Source { premise: Some(DoubtCause::OnlineJudgeUndefined), ..varied })
}

/// With the compiler's `filling`, `zero` or `pattern`, in each local variable that has no value.
pub fn with_unset_variables_filled(source: &Source, filling: &str) -> Option<Source> {
    // At -O2, GCC 12 drops the filling of a variable that is only ever set to one constant.
    testing_luck(source, &["-O1", &format!("-ftrivial-auto-var-init={filling}")])
}

/// A function that lacks its `return` often returns the right value, unless it is optimised.
pub fn without_optimisation(source: &Source) -> Option<Source> {
    // A project's level is in its makefile.
    if source.language.project.is_none() && !source.language.optimises() {
        return None;
    }
    testing_luck(source, &["-O0"])
}

fn testing_luck(source: &Source, flags: &[&str]) -> Option<Source> {
    if !source.own_code().any(|code| code.language.building.gcc_options) {
        return None;
    }
    // Under `-Werror`, the very warning that called for this build would make it fail.
    let varied = with_flags(source, &[flags, &["-w"]].concat())?;
    Some(Source { premise: Some(DoubtCause::UnsetVariable), ..varied })
}

/// `None` if the build has these flags already.
fn with_flags(source: &Source, flags: &[&str]) -> Option<Source> {
    let commands = &source.language.commands;
    let words = || commands.flags.iter().chain(commands.build.iter());
    let has_flags = flags.iter().all(|flag| words().any(|word| word.contains(flag)));
    if commands.build.is_empty() || has_flags {
        return None;
    }
    let mut varied = source.clone();
    let language = Arc::make_mut(&mut varied.language);
    // Nobody reads this build's warnings.
    language.drop_warning_flags();
    if language.project.is_some() {
        let script = WRAP_COMPILERS.replace("FLAGS", &flags.join(" "));
        language.commands.build.0.splice(..0, ["sh", "-c", &script, "sh"].map(String::from));
    } else if language.builds_with_flags() {
        language.commands.flags.0.extend(flags.iter().map(ToString::to_string));
    } else {
        language.commands.build.0.extend(flags.iter().map(ToString::to_string));
    }
    Some(varied)
}
