//! A folder with a `Cargo.toml`, where the problem has no `[project]`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::{below, drop_build_products, lay_over, root};
use crate::program::language::{Language, Languages, Toolset, crates};
use crate::program::submission::scan::text_of;
use crate::program::submission::{Assignment, Program, Source, SourceFile, data, same_name};
use crate::support::files::stem_of;
use crate::support::settings::values::{Time, Words};

/// A lock file may ask for versions that this machine lacks, where others would do.
const BUILD: &str = r#"export CARGO_TARGET_DIR="$PWD/.cargo/target"
cargo tree >/dev/null 2>&1 || rm -f Cargo.lock
cargo build --release --offline --workspace --bin "$0" && mv "$CARGO_TARGET_DIR/release/$0" cargo-program"#;

struct Binary {
    name: String,
    /// Relative to the project.
    source: PathBuf,
    is_default: bool,
}

impl Program {
    /// Leaves it to Cargo, if `handed_in` is a Cargo project and rustc alone cannot build it.
    pub fn or_cargo(
        self,
        handed_in: &[SourceFile],
        assignment: Assignment,
        languages: &Languages,
    ) -> Self {
        let by_cargo = |entry| source(handed_in, entry, assignment, languages);
        match self {
            _ if assignment.project.is_some() => self,
            Self::Source(plain) if plain.language.id == "rust" => {
                let fallback = by_cargo(plain.files.first().map(|it| &*it.path)).map(Box::new);
                Self::Source(Source { fallback, ..plain })
            }
            Self::Unclear(_) => by_cargo(None).map_or(self, Self::Source),
            other => other,
        }
    }
}

/// `entry` is where the source lies that has been chosen already.
fn source(
    handed_in: &[SourceFile],
    entry: Option<&Path>,
    assignment: Assignment,
    languages: &Languages,
) -> Option<Source> {
    let manifests = handed_in.iter().filter(|it| it.name.ends_with("Cargo.toml"));
    let folders: Vec<_> = manifests.filter_map(|it| it.name.parent()).collect();
    let root = root::outermost(folders, assignment.id).ok()??;
    let rust = languages.by_id("rust")?;
    // A driver's place in a Cargo project is not known.
    if assignment.supplies(rust) || !assignment.rules.allows(rust) {
        return None;
    }
    let mut own = below(root, handed_in);
    drop_build_products(&mut own);
    let binaries = binaries(&own);
    let signs: [&dyn Fn(&Binary) -> bool; 4] = [
        &|it| own.iter().any(|file| file.name == it.source && Some(&*file.path) == entry),
        &|it| same_name(&it.name, assignment.id),
        &|it| it.is_default,
        &|_| true,
    ];
    let binary = signs.iter().find_map(|sign| {
        let mut found = binaries.iter().filter(|it| sign(it));
        found.next().filter(|_| found.next().is_none())
    })?;
    let (mut files, _) = lay_over(own.clone(), assignment.supplied.of(rust));
    files.sort_by_key(|file| file.name != binary.source);
    let toolset = Toolset::new(files.iter().map(|it| &*it.name), vec!["cargo".into()], languages);
    let mut language = Language::clone(rust);
    language.commands.build = Words(["sh", "-c", BUILD, &binary.name].map(str::to_owned).into());
    language.commands.run = Words(vec!["{dir}/cargo-program".to_owned()]);
    language.building.time_limit = Time(crates::BUILD_TIME_LIMIT.max(rust.building.time_limit.0));
    language.building.empty_program = None;
    language.project = Some(Toolset { keeps_only_program: true, ..toolset });
    let mut source = Source::new(Arc::new(language), files);
    data::add(&mut source, &own, Path::new(""), assignment, languages);
    Some(source)
}

/// Those that the manifests list, and those that Cargo finds by their place.
fn binaries(files: &[SourceFile]) -> Vec<Binary> {
    let mut found = Vec::<Binary>::new();
    for file in files.iter().filter(|it| it.name.ends_with("Cargo.toml")) {
        let manifest: Table = text_of(file).parse().unwrap_or_default();
        let folder = file.name.parent().unwrap_or(Path::new(""));
        let text = |table: Option<&Value>, key| Some(table?.get(key)?.as_str()?.to_owned());
        let package = |key| text(manifest.get("package"), key);
        let listed = manifest.get("bin").and_then(Value::as_array).into_iter().flatten();
        let listed =
            listed.filter_map(|it| Some((text(Some(it), "name")?, text(Some(it), "path")?)));
        let listed = listed.map(|(name, path)| (name, folder.join(path.trim_start_matches("./"))));
        let by_place = files.iter().filter_map(|it| {
            let parts = it.name.strip_prefix(folder.join("src")).ok()?.to_str()?.split('/');
            let name = match parts.collect::<Vec<_>>()[..] {
                ["main.rs"] => package("name")?,
                ["bin", name, "main.rs"] => name.to_owned(),
                ["bin", name] if name.ends_with(".rs") => stem_of(name.as_ref()),
                _ => return None,
            };
            Some((name, it.name.clone()))
        });
        for (name, source) in listed.chain(by_place) {
            if found.iter().all(|it| it.name != name && it.source != source) {
                let is_default = package("default-run").as_ref() == Some(&name);
                found.push(Binary { name, source, is_default });
            }
        }
    }
    found
}
