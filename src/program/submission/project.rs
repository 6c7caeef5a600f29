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
            ("rust", "Cargo.toml") if needs_cargo(&text(), files) => "Cargo",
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
        Some(format!("by its {file}, this project needs {tool}; {compiler} alone cannot build it"))
    })
}

fn needs_cargo(manifest: &str, files: &[SourceFile]) -> bool {
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let edition = manifest.get("package").and_then(|package| package.get("edition")?.as_str());
    let crates = manifest.get("dependencies").and_then(toml::Value::as_table);
    edition != Some("2021")
        || crates.is_some_and(|crates| !crates.is_empty())
        || manifest.contains_key("lib")
        || files.iter().any(|file| file.name.ends_with("lib.rs") || file.name.ends_with("build.rs"))
}

fn needs_maven(pom: &str) -> bool {
    pom.matches("<dependency>").count() > pom.matches("<scope>test</scope>").count()
}

fn has_line(text: &str, start: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(start))
}
