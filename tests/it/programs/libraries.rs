//! A build is used again just as long as all that it was made from has the same content.

use std::fs::{self, File};
use std::process::Command;
use std::time::SystemTime;

use crate::support::{Run, TestDir, have};

const PRINTS_N: &str = "#include <stdio.h>\n#include <n.h>\nint main() { printf(\"%d\", N); }";

/// With the same time of change every time, as an archive or `cp -p` leaves it.
fn put(dir: &TestDir, name: &str, text: &str) {
    File::open(dir.write(name, text).path(name))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
}

fn builds(dir: &TestDir) -> usize {
    fs::read_dir(dir.path("cache/builds")).unwrap().count()
}

#[test]
fn a_header_counts_by_its_content_and_only_if_it_is_read() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum().cold();
    dir.write(
        "ojudge.toml",
        "[languages.c]\nflags = ['-I', '{workspace}/first', '-isystem{workspace}/my lib']",
    );
    dir.write("a.c", PRINTS_N).write("first/other.h", "").write("my lib/n.h", "#define N 3");
    dir.run("test sum a.c").exits(0);
    put(&dir, "my lib/n.h", "#define N 3");
    put(&dir, "first/other.h", "#error");
    dir.run("test sum a.c").exits(0);
    assert_eq!(builds(&dir), 1);
    put(&dir, "my lib/n.h", "#define N 4");
    dir.run("test sum a.c").exits(1);
    put(&dir, "first/n.h", "#define N 3");
    dir.run("test sum a.c").exits(0);
}

#[test]
fn a_header_that_no_setting_names_counts_too() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum().cold();
    let path = format!("\"{}\"", dir.path("n.h").display());
    dir.write("a.c", PRINTS_N.replace("<n.h>", &path));
    for (n, code) in [(3, 0), (4, 1)] {
        put(&dir, "n.h", &format!("#define N {n}"));
        dir.run("test sum a.c --sandbox off").exits(code);
    }
}

#[test]
fn a_library_after_a_name_is_readable_and_counts_by_its_content() {
    let dir = TestDir::with_sum().cold();
    dir.write(
        "ojudge.toml",
        "[languages.rust]\nflags = '--edition 2021 --extern n={workspace}/libn.rlib'",
    );
    dir.write("a.rs", "fn main() { println!(\"{}\", n::N); }");
    for (n, verdict) in [(3, "AC"), (4, "WA")] {
        dir.write("n.rs", format!("pub const N: u8 = {n};"));
        Run::of(
            Command::new("rustc").args(["--crate-type=rlib", "n.rs"]).current_dir(dir.path("")),
        )
        .exits(0);
        assert_eq!(dir.judge("sum a.rs")["verdict"], verdict);
    }
}

#[test]
fn a_regrade_follows_a_header_and_outlives_the_cache() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum().cold();
    dir.write("ojudge.toml", "[languages.c]\nflags = '-I{workspace}/lib'");
    dir.write("class/ada.c", PRINTS_N).write("lib/other.h", "");
    let grade = || {
        dir.run("grade class --problem sum --sandbox off").exits(0);
        let result = dir.read_json("grades/results.json")["results"][0].take();
        format!("{} {}", result["verdict"].as_str().unwrap(), result["cases"][0]["reused"])
    };
    assert_eq!([grade(), grade()], ["CE false", "CE true"]);
    put(&dir, "lib/n.h", "#define N 3");
    assert_eq!([grade(), grade()], ["AC false", "AC true"]);
    fs::remove_dir_all(dir.path("cache")).unwrap();
    assert_eq!(grade(), "AC true");
    put(&dir, "lib/n.h", "#define N 4");
    assert_eq!(grade(), "WA false");
}

#[test]
fn a_build_that_keeps_its_size_but_loses_its_content_is_made_again() {
    let dir = TestDir::with_sum().cold();
    dir.script("script", "echo 3").run("test sum script").exits(0);
    let entry = fs::read_dir(dir.path("cache/builds")).unwrap().next().unwrap().unwrap().path();
    fs::write(entry.join("script"), dir.read("script").replace('3', "4")).unwrap();
    dir.run("test sum script").exits(0);
}

#[test]
fn the_compilers_warnings_are_kept_with_the_build() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum().cold();
    for name in ["ada.c", "bo.c"] {
        dir.write(name, "#warning look\nint main() {}");
        let result = dir.judge(&format!("sum {name}"));
        assert!(
            result["build"]["warnings"].as_str().unwrap().starts_with(&format!("{name}:1")),
            "{result}"
        );
    }
    assert_eq!(builds(&dir), 1);
}
