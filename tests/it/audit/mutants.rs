//! An audit with no class, of a problem that asks whether a number is at most 10, and never tries 10.

use super::{all_of, audit, proposals};
use crate::support::{TestDir, have};

/// Each reference has one comparison, in code that has no other place for a slip but its bound.
const REFERENCES: [(&str, &str, &str); 6] = [
    (
        "gcc",
        "c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); /* n < 3 */ puts(n <= 10 ? \"a + b\" : \"no\"); }",
    ),
    (
        "g++",
        "cpp",
        "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); puts(n <= 10 ? \"a + b\" : \"no\"); }",
    ),
    ("python3", "py", "print('a + b' if int(input()) <= 10 else 'no')  # 1 < 2"),
    (
        "node",
        "js",
        "console.log(Number(require('fs').readFileSync('/dev/stdin')) <= 10 ? 'a + b' : 'no');",
    ),
    (
        "rustc",
        "rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
         println!(\"{}\", if text.trim().parse::<i64>().unwrap() <= 10 { \"a + b\" } else { \"no\" }); }",
    ),
    (
        "javac",
        "java",
        "class Main { public static void main(String[] args) {\n\
         System.out.println(new java.util.Scanner(System.in).nextLong() <= 10 ? \"a + b\" : \"no\"); } }",
    ),
];

fn problem(extension: &str, source: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("small/problem.toml", "").write(&format!("small/solution.{extension}"), source);
    dir.case("small/cases/1", "9\n", "a + b\n").case("small/cases/2", "11\n", "no\n");
    dir
}

#[test]
fn a_slip_in_a_bound_is_found_in_each_language() {
    for (tool, extension, source) in REFERENCES {
        if !have(tool) {
            continue;
        }
        let found = audit(&problem(extension, source), "small --rounds 4", 1);
        assert_eq!(
            (&found["programs"], &proposals(&found)[0]["input"]),
            (&3.into(), &"10\n".into()),
            "{tool}"
        );
        let slips: Vec<_> = all_of(&found, "stops")
            .iter()
            .map(|name| name.split_once(' ').unwrap().1.to_owned())
            .collect();
        assert_eq!(slips, ["< for <=", "9 for 10"], "{tool}");
    }
}

#[test]
fn a_mutant_that_no_input_tells_from_the_reference_is_not_reported() {
    if !have("python3") {
        return;
    }
    let dir = problem("py", "unused = 5\nprint('no' if int(input()) > 10 else 'a + b')");
    dir.case("small/cases/3", "10\n", "a + b\n");
    let run = dir.run("audit small --rounds 10").exits(0);
    run.says("2 of 6 mutants pass the 3 cases").never_says("for 5");
}
