//! The crates that Cargo has downloaded on this machine, for builds that are offline.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::toolchain::Toolchain;
use crate::support::digest::Hasher;

/// Longer than for other builds, since the crates are compiled too.
pub const BUILD_TIME_LIMIT: Duration = Duration::from_secs(180);

/// What a build may read of Cargo's home. The rest may hold tokens.
const SHARED: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

/// Gives Cargo a home in the working folder, where it can take locks and unpack crates.
pub const SET_UP: &str = r#"export CARGO_HOME="$PWD/.ojudge-cargo"
mkdir -p "$CARGO_HOME/registry" "$CARGO_HOME/git"
printf %s "$OJUDGE_CARGO_SOURCES" >"$CARGO_HOME/config.toml"
for part in registry/index registry/cache git/db; do
    [ ! -d "$OJUDGE_CRATES/$part" ] || ln -s "$OJUDGE_CRATES/$part" "$CARGO_HOME/$part"
done
"#;

/// The downloaded crates, as a toolchain that has no program of its own.
pub(super) fn downloaded() -> Toolchain {
    let home = cargo_home();
    let sources = source_replacements(&home);
    let mut readable: Vec<_> = SHARED.iter().map(|part| home.join(part)).collect();
    readable.extend(vendored_folders(&sources));
    let sources = toml::Table::from_iter([("source".to_owned(), sources.into())]).to_string();
    let env = [
        ("OJUDGE_CRATES", &*home.to_string_lossy()),
        ("OJUDGE_CARGO_SOURCES", &sources),
        ("CARGO_NET_OFFLINE", "true"),
        ("CARGO_TERM_QUIET", "true"),
        // More compilers at once could pass the limit on memory.
        ("CARGO_BUILD_JOBS", "2"),
    ];
    Toolchain {
        program: PathBuf::new(),
        version: String::new(),
        readable,
        env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
        stamp: Hasher::new().text(&sources).finish(),
    }
}

fn cargo_home() -> PathBuf {
    match env::var_os("CARGO_HOME").map(PathBuf::from) {
        Some(home) if home.is_absolute() => home,
        _ => env::home_dir().map(|home| home.join(".cargo")).unwrap_or_default(),
    }
}

/// The `[source]` tables of Cargo's settings: mirrors, under whose addresses it has filed the crates.
fn source_replacements(home: &Path) -> toml::Table {
    let settings = fs::read_to_string(home.join("config.toml")).unwrap_or_default();
    let settings: toml::Table = settings.parse().unwrap_or_default();
    let sources = settings.get("source").and_then(toml::Value::as_table);
    // An address may hold a password, which no build may see.
    sources.filter(|sources| !sources.to_string().contains('@')).cloned().unwrap_or_default()
}

fn vendored_folders(sources: &toml::Table) -> impl Iterator<Item = PathBuf> {
    let folders = sources.values().filter_map(|source| source.get("directory")?.as_str());
    folders.map(PathBuf::from).filter(|folder| folder.is_absolute())
}
