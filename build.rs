//! The bundled problems are embedded in the binary, so a change to them must rebuild it. Their own
//! programs become modules of `src/program/build/built_in.rs`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=cases");

    let mut modules = String::new();
    let mut rows = String::new();
    for path in programs()? {
        let name = path.with_extension("").to_string_lossy().replace(['/', '-'], "_");
        let source = fs::read_to_string(&path)?;
        // The source is copied, since only its own module can call a private `main`.
        modules += &format!(
            "#[allow(clippy::unit_arg, clippy::items_after_test_module)]
            mod {name} {{
                {source}
                pub fn run_main() -> std::process::ExitCode {{
                    std::process::Termination::report(main())
                }}
            }}\n"
        );
        rows +=
            &format!("BuiltIn {{ name: {name:?}, source: {source:?}, main: {name}::run_main }},");
    }
    let generated = Path::new(&env::var("OUT_DIR")?).join("built_in.rs");
    fs::write(generated, format!("{modules}const PROGRAMS: &[BuiltIn] = &[{rows}];"))?;
    Ok(())
}

/// `problems/*/*.rs`, sorted.
fn programs() -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for problem in fs::read_dir("problems")? {
        let problem = problem?.path();
        if !problem.is_dir() {
            continue;
        }
        for file in fs::read_dir(problem)? {
            found.push(file?.path());
        }
    }
    found.retain(|path| path.extension() == Some("rs".as_ref()));
    found.sort();
    Ok(found)
}
