//! Recognises projects that need a build tool of their own, where only a compiler is run.

use super::SourceFile;
use super::scan::text_of;
use crate::program::language::Language;
use crate::support::files::name_of;
use crate::support::text::display_path;

/// Why a compile error would say nothing about the program. Nothing if the compiler alone is enough.
pub fn missing_tool(files: &[SourceFile], language: &Language) -> Option<String> {
    files.iter().find_map(|file| {
        let (name, text) = (name_of(&file.name), || text_of(file));
        let tool = match (language.id.as_str(), name.as_str()) {
            ("csharp", name) if name.ends_with(".csproj") && text().contains("Sdk=") => {
                "the .NET SDK (dotnet)"
            }
            ("java", "pom.xml") if needs_maven(&text()) => "Maven",
            ("java", "build.gradle" | "build.gradle.kts")
                if has_line(&text(), "implementation") =>
            {
                "Gradle"
            }
            ("go", "go.mod") if has_line(&text(), "require") => "the Go modules that it requires",
            _ => return None,
        };
        let (file, compiler) = (display_path(&file.name), language.tool()?);
        Some(format!("by its {file}, this project needs {tool}; {compiler} alone cannot build it, but a [project] table can name the command"))
    })
}

fn needs_maven(pom: &str) -> bool {
    pom.matches("<dependency>").count() > pom.matches("<scope>test</scope>").count()
}

fn has_line(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(start))
}
