//! A folder with a `Cargo.toml`, where the problem has no `[project]`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::files::lay_over;
use super::root;
use crate::program::language::{Language, Languages, Toolset, crates};
use crate::program::submission::kept::Kept;
use crate::program::submission::scan::text_of;
use crate::program::submission::{
    Assignment, Program, Source, SourceFile, data, only_one, same_name,
};
use crate::support::files::stem_of;
use crate::support::settings::values::{Time, Words};

/// Builds the binary `$0`. A lock file may ask for versions that this machine lacks, where others
/// would do, so it is removed if Cargo cannot follow it.
const BUILD: &str = r#"export CARGO_TARGET_DIR="$CARGO_HOME/target"
cargo tree >/dev/null 2>&1 || rm -f Cargo.lock
cargo build --release --offline --workspace --bin "$0" && mv "$CARGO_TARGET_DIR/release/$0" cargo-program"#;

struct Binary {
    name: String,
    /// Relative to the project.
    source: PathBuf,
    /// Whether the binary is its package's `default-run`.
    is_default: bool,
}

impl Program {
    /// Leaves the build to Cargo, if `handed_in` is a Cargo project.
    pub fn or_cargo(
        self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        if assignment.project.is_some() {
            return self;
        }
        match self {
            Self::Source(mut by_rustc) if by_rustc.language.id == "rust" => {
                let entry_point = by_rustc.files.first().map(|file| file.path.as_path());
                let Some(mut by_cargo) =
                    cargo_source(handed_in, entry_point, assignment, languages)
                else {
                    return Self::Source(by_rustc);
                };
                // The program is a loose source beside the package.
                if by_cargo.files.first().map(|file| file.path.as_path()) != entry_point {
                    by_rustc.fallback = Some(Box::new(by_cargo));
                    return Self::Source(by_rustc);
                }
                // Cargo may be missing, or lack a crate that the program never uses.
                if !configures_build(&by_cargo.files) {
                    by_cargo.fallback = Some(Box::new(by_rustc));
                }
                Self::Source(by_cargo)
            }
            Self::Unclear(_) => {
                cargo_source(handed_in, None, assignment, languages).map_or(self, Self::Source)
            }
            other => other,
        }
    }
}

/// `entry_point` is the path of the source that has been chosen already.
fn cargo_source(
    handed_in: &[SourceFile],
    entry_point: Option<&Path>,
    assignment: Assignment,
    languages: &Languages,
) -> Option<Source> {
    let whole = Kept::sort(handed_in);
    let package_folders = manifests(&whole.work).filter_map(|file| file.name.parent()).collect();
    let Ok(Some(root)) = root::outermost(&package_folders, assignment.id) else { return None };
    let rust = languages.by_id("rust")?;
    // A driver's place in a Cargo project is not known.
    if assignment.supplies(rust) || !assignment.rules.allows(rust) {
        return None;
    }
    let mut kept = whole.below(root);
    kept.leave_out_products(assignment.rules);
    let own = kept.work;
    let binaries = binaries(&own);
    let entry_point = own.iter().find(|file| Some(file.path.as_path()) == entry_point);
    let binary = choose_binary(&binaries, entry_point, assignment.id)?;

    let mut files = lay_over(own.clone(), assignment.supplied.of(rust)).files;
    // The entry point comes first.
    files.sort_by_key(|file| file.name != binary.source);
    let language = built_by_cargo(rust, binary, &files, languages);
    let mut source = Source::new(Arc::new(language), files);
    data::add(&mut source, &[own, kept.passive].concat(), Path::new(""), assignment, languages);
    Some(source)
}

/// Whether Cargo would make another program of these files than rustc alone.
fn configures_build(files: &[SourceFile]) -> bool {
    let has_settings = |file: &SourceFile| {
        let manifest: Table = text_of(file).parse().unwrap_or_default();
        manifest.contains_key("features") || manifest.contains_key("profile")
    };
    manifests(files).any(has_settings) || files.iter().any(|file| file.name.ends_with("build.rs"))
}

fn choose_binary<'a>(
    binaries: &'a [Binary],
    entry_point: Option<&SourceFile>,
    problem_id: &str,
) -> Option<&'a Binary> {
    let of_entry_point =
        binaries.iter().filter(|binary| entry_point.is_some_and(|file| file.name == binary.source));
    let named_for_problem = binaries.iter().filter(|binary| same_name(&binary.name, problem_id));
    let default = binaries.iter().filter(|binary| binary.is_default);
    only_one(of_entry_point)
        .or(only_one(named_for_problem))
        .or(only_one(default))
        .or(only_one(binaries))
}

fn built_by_cargo(
    rust: &Language,
    binary: &Binary,
    files: &[SourceFile],
    languages: &Languages,
) -> Language {
    let names = files.iter().map(|file| file.name.as_path());
    let toolset = Toolset::new(names, vec!["cargo".to_owned()], languages);
    let mut language = rust.clone();
    language.commands.build = Words(["sh", "-c", BUILD, &binary.name].map(str::to_owned).into());
    language.commands.run = Words(vec!["{dir}/cargo-program".to_owned()]);
    language.building.time_limit = Time(crates::BUILD_TIME_LIMIT.max(rust.building.time_limit.0));
    language.building.empty_program = None;
    language.project = Some(Toolset { keeps_only_program: true, ..toolset });
    language
}

fn manifests(files: &[SourceFile]) -> impl Iterator<Item = &SourceFile> {
    files.iter().filter(|file| file.name.ends_with("Cargo.toml"))
}

/// The binaries of all the packages. Of two with one name or one source, the first counts.
fn binaries(files: &[SourceFile]) -> Vec<Binary> {
    let mut found: Vec<Binary> = Vec::new();
    for binary in manifests(files).flat_map(|manifest| binaries_of_package(manifest, files)) {
        if found.iter().all(|other| other.name != binary.name && other.source != binary.source) {
            found.push(binary);
        }
    }
    found
}

/// The binaries that a manifest lists, and then those that Cargo finds by their place.
fn binaries_of_package(manifest_file: &SourceFile, files: &[SourceFile]) -> Vec<Binary> {
    let manifest: Table = text_of(manifest_file).parse().unwrap_or_default();
    let folder = manifest_file.name.parent().unwrap_or(Path::new(""));
    let package = manifest.get("package");
    let package_name = package.and_then(|package| string_at(package, "name"));
    let default_run = package.and_then(|package| string_at(package, "default-run"));
    let binary = |name: &str, source| Binary {
        name: name.to_owned(),
        source,
        is_default: default_run == Some(name),
    };

    let mut binaries = Vec::new();
    for table in manifest.get("bin").and_then(Value::as_array).into_iter().flatten() {
        if let Some(name) = string_at(table, "name")
            && let Some(path) = string_at(table, "path")
        {
            binaries.push(binary(name, folder.join(path.trim_start_matches("./"))));
        }
    }
    let source_folder = folder.join("src");
    for file in files {
        if let Ok(place) = file.name.strip_prefix(&source_folder)
            && let Some(name) = binary_name_by_place(place, package_name)
        {
            binaries.push(binary(&name, file.name.clone()));
        }
    }
    binaries
}

/// `place` is a file's path below `src`.
fn binary_name_by_place(place: &Path, package_name: Option<&str>) -> Option<String> {
    let parts: Vec<_> = place.to_str()?.split('/').collect();
    match parts[..] {
        ["main.rs"] => package_name.map(str::to_owned),
        ["bin", folder, "main.rs"] => Some(folder.to_owned()),
        ["bin", file] if file.ends_with(".rs") => Some(stem_of(Path::new(file))),
        _ => None,
    }
}

fn string_at<'a>(table: &'a Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}
