//! ojudge's own files that start the built-in frameworks. `pytest/` and `junit/` hold them.

use serde::Serialize;

/// The file that tells a runner whose each file is. `program/build/suite.rs` fills it in.
pub const FILE_LIST: &str = ".ojudge/files";

#[derive(Serialize)]
pub struct RunnerFile {
    /// The id of the language whose suites get this file.
    pub(super) language: &'static str,
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! embedded {
    ($language:literal, $folder:literal, $name:literal) => {
        RunnerFile {
            language: $language,
            name: concat!(".ojudge/", $name),
            text: include_str!(concat!($folder, "/", $name)),
        }
    };
}

pub const RUNNERS: &[RunnerFile] = &[
    RunnerFile { language: "python", name: FILE_LIST, text: "" },
    RunnerFile { language: "python", name: ".ojudge/pytest.ini", text: "[pytest]\n" },
    embedded!("python", "pytest", "ojudge_blame.py"),
    embedded!("python", "pytest", "ojudge_files.py"),
    embedded!("python", "pytest", "ojudge_loader.py"),
    embedded!("python", "pytest", "ojudge_notebooks.py"),
    embedded!("python", "pytest", "ojudge_plugin.py"),
    embedded!("python", "pytest", "ojudge_report.py"),
    embedded!("python", "pytest", "ojudge_settings.py"),
    embedded!("python", "pytest", "ojudge_statements.py"),
    embedded!("python", "pytest", "ojudge_tests.py"),
    embedded!("python", "pytest", "ojudge_watch.py"),
    embedded!("python", "pytest", "run_pytest.py"),
    RunnerFile { language: "java", name: FILE_LIST, text: "" },
    embedded!("java", "junit", "BuildRecord.java"),
    embedded!("java", "junit", "BuildSuite.java"),
    embedded!("java", "junit", "Compilation.java"),
    embedded!("java", "junit", "CompileFault.java"),
    embedded!("java", "junit", "Element.java"),
    embedded!("java", "junit", "Equality.java"),
    embedded!("java", "junit", "Preparation.java"),
    embedded!("java", "junit", "RunJUnit.java"),
    embedded!("java", "junit", "Selection.java"),
    embedded!("java", "junit", "Source.java"),
    embedded!("java", "junit", "TestFacts.java"),
];
