//! The shape of `src/`: ten folders, whose imports point only downward and never both ways.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::repository;

/// Each may import only from those after it.
const FOLDERS: [&str; 10] = [
    "cli", "workflow", "report", "run", "judge", "problem", "program", "sandbox", "model",
    "support",
];

/// A module's or an item's path below the crate's root.
type RustPath = Vec<String>;

/// Each file's code without its comments, by its module.
fn modules() -> BTreeMap<RustPath, String> {
    let root = repository("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: std::path::PathBuf| {
        let name = file.strip_prefix(&root).ok()?.to_str()?.strip_suffix(".rs")?;
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let path = name.trim_end_matches("/mod").split('/').map(str::to_owned);
        Some((path.collect(), code.collect::<Vec<_>>().join("\n")))
    };
    files.filter_map(module).collect()
}

/// Every path that starts with `crate` or `super` in the code of `module`, with its braces expanded.
fn paths(module: &[String], code: &str) -> Vec<RustPath> {
    if let Some((code, tests)) = code.split_once("\nmod tests {") {
        let inner = [module, &["tests".to_owned()]].concat();
        return [paths(module, code), paths(&inner, tests)].concat();
    }
    static TREES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\buse ((?:crate|super)::[^;]*);|\b((?:crate|super)(?:::\w+)+)").unwrap()
    });
    static TOKENS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|[{},]").unwrap());
    let mut found = Vec::new();
    for tree in TREES.captures_iter(code) {
        let (mut path, mut open) = (module.to_vec(), Vec::new());
        for token in TOKENS.find_iter(tree.extract::<1>().1[0]) {
            match token.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "{" => open.push(path.len()),
                "}" => drop(open.pop()),
                "," => {
                    found.push(path.clone());
                    path.truncate(open[open.len() - 1]);
                }
                name => path.push(name.to_owned()),
            }
        }
        found.push(path);
    }
    found
}

/// Which file imports from which. An item that a parent re-exports counts for the file that defines it.
fn imports() -> BTreeSet<(RustPath, RustPath)> {
    let modules = modules();
    let items =
        Regex::new(r"(?m)^pub\S* (?:const fn|struct|enum|fn|const|static|type|trait) (\w+)");
    let (items, mut homes) = (items.unwrap(), BTreeMap::new());
    for (module, code) in &modules {
        for item in items.captures_iter(code).map(|item| item[1].to_owned()) {
            let parent = &module[..module.len() - 1];
            homes.entry([parent, std::slice::from_ref(&item)].concat()).or_insert(module);
            homes.insert([&module[..], &[item]].concat(), module);
        }
    }
    homes.extend(modules.keys().map(|module| (module.clone(), module)));
    let mut imports = BTreeSet::new();
    for (module, code) in &modules {
        for path in paths(module, code) {
            let home = (1..=path.len()).rev().find_map(|length| homes.get(&path[..length]));
            imports.insert((
                module.clone(),
                home.map_or(vec!["lib".to_owned()], |home| home.to_vec()),
            ));
        }
    }
    imports
}

fn named<'a>(imports: impl Iterator<Item = &'a (RustPath, RustPath)>) -> Vec<String> {
    imports.map(|(from, to)| format!("{} imports {}", from.join("/"), to.join("/"))).collect()
}

#[test]
fn src_holds_the_ten_folders_and_three_files() {
    let entries = fs::read_dir(repository("src")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let expected = FOLDERS.into_iter().chain(["main.rs", "lib.rs", "api.rs"]).map(str::to_owned);
    assert_eq!(names.collect::<BTreeSet<_>>(), expected.collect());
}

#[test]
fn imports_point_only_downward() {
    // `None`, which is the least, stands for the three files on top.
    let depth = |module: &RustPath| FOLDERS.iter().position(|folder| *folder == module[0]);
    let upward = named(imports().iter().filter(|(from, to)| depth(to) < depth(from)));
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_two_files_import_each_other_but_a_module_and_its_parent() {
    let imports = imports();
    let mutual = named(imports.iter().filter(|(from, to)| {
        from < to && !to.starts_with(from) && imports.contains(&(to.clone(), from.clone()))
    }));
    assert!(mutual.is_empty(), "and the other way round: {mutual:#?}");
}

#[test]
fn nested_inline_and_re_exported_imports_are_seen() {
    let code =
        "use crate::a::{b::{C, D}, e};\nfn f() { super::g::h() }\nmod tests { use super::i; }";
    let found = paths(&["x".to_owned(), "y".to_owned()], code);
    let found: Vec<_> = found.iter().map(|path| path.join("/")).collect();
    assert_eq!(found, ["a/b/C", "a/b/D", "a/e", "x/g/h", "x/y/i"]);
    assert!(named(imports().iter()).contains(&"report/html/widgets imports model/verdict".into()));
}
