//! Programs are built and started as their own tools would.

use std::process::Command;

use super::{hand_in, test};
use crate::support::{Run, TestDir, have};

#[test]
fn a_delphi_project_has_integers_of_32_bits() {
    if !have("fpc") {
        return;
    }
    let dir = TestDir::with_sum();
    hand_in(&dir, "ana", &[("Sum.dpr", "begin WriteLn(SizeOf(Integer) - 1) end.")]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}

#[test]
fn ruby_may_recurse_deeply() {
    if !have("ruby") {
        return;
    }
    let dir = TestDir::with_sum();
    let source = "def down(n)\n  n == 0 ? 3 : down(n - 1)\nend\nputs down(100_000)";
    hand_in(&dir, "ana", &[("a.rb", source)]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}

#[test]
fn a_library_among_the_flags_is_linked() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("lib/three.c", "int three(void) { return 3; }");
    let archive = "gcc -c three.c && ar rcs libthree.a three.o";
    Run::of(Command::new("sh").args(["-c", archive]).current_dir(dir.path("lib"))).exits(0);
    dir.write("ojudge.toml", "[languages.c]\nflags = '-L{workspace}/lib -lthree'");
    let source = "#include <stdio.h>\nint three(void);\nint main() { printf(\"%d\", three()); }";
    hand_in(&dir, "ana", &[("a.c", source)]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}

#[test]
fn a_java_draft_that_nothing_uses_does_no_harm() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::with_sum();
    let main =
        "class Main { public static void main(String[] a) { System.out.println(new Three().n); } }";
    let three = ("Three.java", "class Three { int n = 3; }");
    hand_in(&dir, "ana", &[("Main.java", main), three, ("Draft.java", "class Draft { int x = }")]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}
