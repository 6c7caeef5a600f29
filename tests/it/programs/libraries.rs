//! A build is used again just as long as all that it was made from has the same content.

use std::fs::{self, File};
use std::process::Command;
use std::time::SystemTime;

use crate::support::{Desk, Run, have};

const PRINTS_N: &str = "#include <stdio.h>\n#include <n.h>\nint main() { printf(\"%d\", N); }";

/// With the same time of change every time, as an archive or `cp -p` leaves it.
fn put(desk: &Desk, name: &str, text: &str) {
    File::open(desk.write(name, text).path(name))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
}

fn builds(desk: &Desk) -> usize {
    fs::read_dir(desk.path("cache/builds")).unwrap().count()
}

#[test]
fn a_header_counts_by_its_content_and_only_if_it_is_read() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::with_sum().cold();
    desk.write(
        "ojudge.toml",
        "[languages.c]\nflags = ['-I', '{workspace}/first', '-isystem{workspace}/my lib']",
    );
    desk.write("a.c", PRINTS_N).write("first/other.h", "").write("my lib/n.h", "#define N 3");
    desk.run("test sum a.c").exits(0);
    put(&desk, "my lib/n.h", "#define N 3");
    put(&desk, "first/other.h", "#error");
    desk.run("test sum a.c").exits(0);
    assert_eq!(builds(&desk), 1);
    put(&desk, "my lib/n.h", "#define N 4");
    desk.run("test sum a.c").exits(1);
    put(&desk, "first/n.h", "#define N 3");
    desk.run("test sum a.c").exits(0);
}

#[test]
fn a_header_that_no_setting_names_counts_too() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::with_sum().cold();
    let path = format!("\"{}\"", desk.path("n.h").display());
    desk.write("a.c", PRINTS_N.replace("<n.h>", &path));
    for (n, code) in [(3, 0), (4, 1)] {
        put(&desk, "n.h", &format!("#define N {n}"));
        desk.run("test sum a.c --sandbox off").exits(code);
    }
}

#[test]
fn a_library_after_a_name_is_readable_and_counts_by_its_content() {
    let desk = Desk::with_sum().cold();
    desk.write(
        "ojudge.toml",
        "[languages.rust]\nflags = '--edition 2021 --extern n={workspace}/libn.rlib'",
    );
    desk.write("a.rs", "fn main() { println!(\"{}\", n::N); }");
    for (n, verdict) in [(3, "AC"), (4, "WA")] {
        desk.write("n.rs", format!("pub const N: u8 = {n};"));
        Run::of(
            Command::new("rustc").args(["--crate-type=rlib", "n.rs"]).current_dir(desk.path("")),
        )
        .exits(0);
        assert_eq!(desk.judge("sum a.rs")["verdict"], verdict);
    }
}

#[test]
fn a_regrade_follows_a_header_and_outlives_the_cache() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::with_sum().cold();
    desk.write("ojudge.toml", "[languages.c]\nflags = '-I{workspace}/lib'");
    desk.write("class/ada.c", PRINTS_N).write("lib/other.h", "");
    let grade = || {
        desk.run("grade class --problem sum --sandbox off").exits(0);
        let result = desk.read_json("grades/results.json")["results"][0].take();
        format!("{} {}", result["verdict"].as_str().unwrap(), result["cases"][0]["reused"])
    };
    assert_eq!([grade(), grade()], ["CE false", "CE true"]);
    put(&desk, "lib/n.h", "#define N 3");
    assert_eq!([grade(), grade()], ["AC false", "AC true"]);
    fs::remove_dir_all(desk.path("cache")).unwrap();
    assert_eq!(grade(), "AC true");
    put(&desk, "lib/n.h", "#define N 4");
    assert_eq!(grade(), "WA false");
}

#[test]
fn a_build_that_keeps_its_size_but_loses_its_content_is_made_again() {
    let desk = Desk::with_sum().cold();
    desk.script("script", "echo 3").run("test sum script").exits(0);
    let entry = fs::read_dir(desk.path("cache/builds")).unwrap().next().unwrap().unwrap().path();
    fs::write(entry.join("script"), desk.read("script").replace('3', "4")).unwrap();
    desk.run("test sum script").exits(0);
}

#[test]
fn the_compilers_warnings_are_kept_with_the_build() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::with_sum().cold();
    for name in ["ada.c", "bo.c"] {
        desk.write(name, "#warning look\nint main() {}");
        let result = desk.judge(&format!("sum {name}"));
        assert!(
            result["build"]["warnings"].as_str().unwrap().starts_with(&format!("{name}:1")),
            "{result}"
        );
    }
    assert_eq!(builds(&desk), 1);
}
