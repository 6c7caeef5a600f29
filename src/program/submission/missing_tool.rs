//! Recognises projects that need a build tool of their own, where only a compiler is run.

use super::SourceFile;
use super::scan::text_of;
use crate::model::{BuildTool, BuildToolNeed};
use crate::program::language::Language;
use crate::support::files::name_of;

/// Why a compile error would say nothing about the program. `None` if the compiler alone is enough.
pub fn missing_tool(files: &[SourceFile], language: &Language) -> Option<BuildToolNeed> {
    let compiler = language.tool()?;
    for file in files {
        if let Some(tool) = tool_needed_by(file, language) {
            return Some(BuildToolNeed {
                file: file.name.clone(),
                tool,
                compiler: compiler.to_owned(),
            });
        }
    }
    None
}

/// The tool that must read `file`, if that is a build file with dependencies.
fn tool_needed_by(file: &SourceFile, language: &Language) -> Option<BuildTool> {
    match (language.id.as_str(), name_of(&file.name).as_str()) {
        ("csharp", name) if name.ends_with(".csproj") && text_of(file).contains("Sdk=") => {
            Some(BuildTool::Dotnet)
        }
        ("java", "pom.xml") if has_dependency_outside_tests(&text_of(file)) => {
            Some(BuildTool::Maven)
        }
        ("java", "build.gradle" | "build.gradle.kts")
            if has_line_starting(&text_of(file), "implementation") =>
        {
            Some(BuildTool::Gradle)
        }
        ("go", "go.mod") if has_line_starting(&text_of(file), "require") => {
            Some(BuildTool::GoModules)
        }
        _ => None,
    }
}

fn has_dependency_outside_tests(pom: &str) -> bool {
    pom.matches("<dependency>").count() > pom.matches("<scope>test</scope>").count()
}

fn has_line_starting(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(start))
}
