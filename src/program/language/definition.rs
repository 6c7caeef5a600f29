//! A `[languages.x]` table as it is written, and how it becomes a [`Language`].

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    Building, Commands, FileKinds, FunctionDriver, Installation, Language, NamedPath, Pattern,
    Precompile, Running, Syntax, WarmStartKind, template,
};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::settings::values::{Factor, Time, Words};

/// How programs in one language are recognised, built and run.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Language"))]
#[serde(default, deny_unknown_fields, expecting = "struct Language")]
pub struct LanguageDefinition {
    name: String,
    extensions: Vec<String>,
    /// Extensions of files that are read along with the sources, such as headers.
    companions: Vec<String>,
    /// Above 0, its files are sources only for a submission that has none in a language with less.
    fallback: u8,
    /// What to tell someone who lacks the toolchain.
    install: String,
    /// Arguments that make the tool print its version.
    version: Words,
    /// Arguments that make the tool print where it really is, behind any shim.
    locate: Words,
    flags: Words,
    /// Ask the compiler for warnings. A program that does not compile with these is built without.
    warning_flags: Words,
    /// By the extension of a program's entry point: the flags that go before `flags`.
    extension_flags: BTreeMap<String, Words>,
    build: Words,
    /// Finds the errors of `{entry}`, which need not be a whole program.
    check: Words,
    run: Words,
    env: BTreeMap<String, String>,
    time_factor: Factor,
    /// The CPU time at which the compiler is stopped.
    build_time_limit: Time,
    /// Runs, in place of the usual interpreter, a source whose `#!` line names it.
    other_interpreter: String,
    /// Any file can be run, with or without a `main`.
    interpreted: bool,
    /// The toolchain reads UTF-8 only, so other sources are converted.
    utf8: bool,
    /// At the start of a source that tells the toolchain its encoding, and so is not converted.
    names_encoding: Option<Pattern>,
    main: Option<Pattern>,
    /// The first group names other files of the program.
    import: Option<Pattern>,
    /// Matches comments and literals. What a group matches stays code, but for the group
    /// `template`, which marks a literal in which `interpolation` is searched.
    not_code: Option<Pattern>,
    /// The groups match the code inside a literal.
    interpolation: Option<Pattern>,
    /// In standard error, after a failed allocation.
    out_of_memory: Option<Pattern>,
    /// In standard error, after an uncaught exception.
    crash: Option<Pattern>,
    /// Built and run to tell a broken toolchain from a broken submission.
    empty_program: Option<String>,
    precompile: Precompile,
    /// `"none"` starts the interpreter anew for every run.
    warm_start: WarmStartKind,
    /// The compiler is given the sources beside the entry point, and finds the others itself.
    folder_is_package: bool,
    /// A program is a set of classes, as in Java. `{main_class}` in `run` implies this.
    class_based: bool,
    /// Sources go through C's preprocessor, with its headers and macros.
    preprocessor: bool,
    /// Sources can be compiled one by one, and a linker joins them.
    separate_compilation: bool,
    /// The compiler takes GCC's `-fsanitize` and `-std` options.
    gcc_options: bool,
    /// A program that crashes ends by a signal, and prints no trace.
    crashes_by_signal: bool,
    /// The built-in script that calls a program's functions, for a problem with `[function]`.
    function_driver: Option<FunctionDriver>,
}

impl Default for LanguageDefinition {
    fn default() -> Self {
        Self {
            name: String::new(),
            extensions: Vec::new(),
            companions: Vec::new(),
            fallback: 0,
            install: String::new(),
            version: Words(vec!["--version".to_owned()]),
            locate: Words::default(),
            flags: Words::default(),
            warning_flags: Words::default(),
            extension_flags: BTreeMap::new(),
            build: Words::default(),
            check: Words::default(),
            run: Words::default(),
            env: BTreeMap::new(),
            time_factor: Running::default().time_factor,
            build_time_limit: Building::default().time_limit,
            other_interpreter: String::new(),
            interpreted: false,
            utf8: false,
            names_encoding: None,
            main: None,
            import: None,
            not_code: None,
            interpolation: None,
            out_of_memory: None,
            crash: None,
            empty_program: None,
            precompile: Precompile::None,
            warm_start: WarmStartKind::None,
            folder_is_package: false,
            class_based: false,
            preprocessor: false,
            separate_compilation: false,
            gcc_options: false,
            crashes_by_signal: false,
            function_driver: None,
        }
    }
}

impl LanguageDefinition {
    /// Fails if one of the regular expressions does not compile.
    pub fn validate_patterns(&self) -> Result<()> {
        let patterns = [
            &self.names_encoding,
            &self.main,
            &self.import,
            &self.not_code,
            &self.interpolation,
            &self.out_of_memory,
            &self.crash,
        ];
        patterns.into_iter().flatten().try_for_each(Pattern::validate)
    }

    /// Checks a complete definition, and works out what it leaves unsaid.
    pub(super) fn resolve(mut self, id: &str) -> Result<Language> {
        self.validate_commands()?;
        if self.separate_compilation {
            repeat_libraries_after_sources(&mut self.build, &self.flags);
        }
        let uses_main_class = self.run.iter().any(|word| Template::new(word).holds("main_class"));
        Ok(Language {
            id: id.to_owned(),
            name: if self.name.is_empty() { id.to_owned() } else { self.name },
            interpreted: self.interpreted || self.build.is_empty(),
            is_sanitized: false,
            project: None,
            files: FileKinds {
                extensions: without_dots(&self.extensions),
                companions: without_dots(&self.companions),
                fallback: self.fallback,
            },
            syntax: Syntax {
                main: self.main,
                import: self.import,
                not_code: self.not_code,
                interpolation: self.interpolation,
                utf8: self.utf8,
                names_encoding: self.names_encoding,
                folder_is_package: self.folder_is_package,
                class_based: self.class_based || uses_main_class,
                preprocessor: self.preprocessor,
            },
            installation: Installation {
                install: self.install,
                version: self.version,
                locate: self.locate,
                other_interpreter: self.other_interpreter,
            },
            commands: Commands {
                paths: paths_in_arguments(&self.build, &self.run, &self.flags),
                build: self.build,
                run: started_from_build_folder(self.run),
                flags: self.flags,
                extension_flags: self.extension_flags,
                env: self.env,
            },
            building: Building {
                time_limit: self.build_time_limit,
                check: self.check,
                empty_program: self.empty_program,
                precompile: self.precompile,
                warning_flags: self.warning_flags,
                separate_compilation: self.separate_compilation,
                gcc_options: self.gcc_options,
                is_own_script: false,
                may_need_cpp20: false,
            },
            running: Running {
                time_factor: self.time_factor,
                out_of_memory: self.out_of_memory,
                crash: self.crash,
                crashes_by_signal: self.crashes_by_signal,
                warm_start: self.warm_start,
                function_driver: self.function_driver,
                driver_files: Vec::new(),
            },
        })
    }

    fn validate_commands(&self) -> Result<()> {
        if self.extensions.is_empty() || self.run.is_empty() {
            return Err(Error::input("needs `extensions` and `run`"));
        }
        let takes_flags = self.build.iter().chain(self.run.iter()).any(|word| word == "{flags}");
        if !self.flags.is_empty() && !takes_flags {
            return Err(Error::input("has `flags`, but no {flags} in `build` or `run`"));
        }
        self.build.iter().chain(self.run.iter()).try_for_each(|word| template::validate(word))
    }
}

fn without_dots(extensions: &[String]) -> Vec<String> {
    extensions.iter().map(|extension| extension.trim_start_matches('.').to_owned()).collect()
}

/// A linker takes from a library only what the files before it have asked for, so the libraries
/// among `flags` are named once more after the sources.
fn repeat_libraries_after_sources(build: &mut Words, flags: &[String]) {
    let Some(sources_at) = build.iter().position(|word| word == "{sources}" || word == "{entry}")
    else {
        return;
    };
    let mut libraries = Vec::new();
    for (index, flag) in flags.iter().enumerate() {
        let is_library_file =
            flag.ends_with(".a") || flag.ends_with(".so") || flag.contains(".so.");
        if flag == "-l" {
            libraries.extend(flags.get(index + 1).map(|name| format!("-l{name}")));
        } else if flag.starts_with("-l") || (is_library_file && !flag.starts_with('-')) {
            libraries.push(flag.clone());
        }
    }
    build.0.splice(sources_at + 1..sources_at + 1, libraries);
}

/// Turns `./program` into `{dir}/program`: a program does not run in the folder it was built in.
fn started_from_build_folder(mut run: Words) -> Words {
    if let Some(program) = run.0.first_mut()
        && let Some(built) = program.strip_prefix("./")
    {
        *program = format!("{{dir}}/{built}");
    }
    run
}

fn paths_in_arguments(build: &[String], run: &[String], flags: &[String]) -> Vec<NamedPath> {
    let build_arguments = build.get(1..).unwrap_or_default();
    let run_arguments = run.get(1..).unwrap_or_default();
    [build_arguments, run_arguments, flags].into_iter().flat_map(NamedPath::in_arguments).collect()
}
