//! The crates that Cargo has downloaded on this machine, for builds that are offline.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use super::toolchain::Toolchain;
use crate::support::digest::Hasher;

/// Crates are compiled too.
pub const BUILD_TIME_LIMIT: Duration = Duration::from_secs(180);

/// What a build may read of Cargo's home. The rest may hold tokens.
const SHARED: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

/// Gives Cargo a home in the working folder, where it can take locks and unpack crates.
pub const SET_UP: &str = r#"export CARGO_HOME="$PWD/.cargo"
mkdir -p .cargo/registry .cargo/git
printf %s "$OJUDGE_CARGO_SOURCES" >.cargo/config.toml
for part in registry/index registry/cache git/db; do
    [ ! -d "$OJUDGE_CRATES/$part" ] || ln -s "$OJUDGE_CRATES/$part" ".cargo/$part"
done
"#;

/// As a toolchain that has no program of its own.
pub fn downloaded() -> Toolchain {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).filter(|home| home.is_absolute());
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let sources = sources(&home);
    let vendored = sources.values().filter_map(|source| source.get("directory")?.as_str());
    let vendored = vendored.map(PathBuf::from).filter(|folder| folder.is_absolute());
    let readable: Vec<_> = SHARED.iter().map(|part| home.join(part)).chain(vendored).collect();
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

/// The mirrors in Cargo's settings, under whose addresses it has filed the crates.
fn sources(home: &Path) -> toml::Table {
    let settings = fs::read_to_string(home.join("config.toml")).unwrap_or_default();
    let settings: toml::Table = settings.parse().unwrap_or_default();
    let sources = settings.get("source").and_then(toml::Value::as_table);
    // An address may hold a password.
    sources.filter(|sources| !sources.to_string().contains('@')).cloned().unwrap_or_default()
}
