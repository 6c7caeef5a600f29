//! `ojudge audit`, mostly on "the largest of three" in shell, which needs no toolchain.

mod deciding;
mod mutants;
mod searching;

use serde_json::Value;

use crate::support::TestDir;

/// Prints `$m`, once `body` has set it from `$a`, `$b` and `$c`.
fn solver(dir: &TestDir, name: &str, body: &str) {
    dir.write(name, format!("read a b c\n{body}\necho $m\n"));
}

const RIGHT: &str = "m=$a; [ $b -gt $m ] && m=$b; [ $c -gt $m ] && m=$c";
const MINDS_NO_TIES: &str =
    "m=$c; [ $a -gt $b -a $a -gt $c ] && m=$a; [ $b -gt $a -a $b -gt $c ] && m=$b";
const STARTS_AT_ZERO: &str = "m=0; for x in $a $b $c; do [ $x -gt $m ] && m=$x; done";

/// With the problem `largest`, and a class in which `bo` and `chen` pass its cases and are wrong.
fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("largest/problem.toml", "");
    dir.case("largest/cases/1", "1 2 3\n", "3\n").case("largest/cases/2", "6 2 1\n", "6\n");
    dir.case("largest/cases/3", "2 5 4\n", "5\n");
    solver(&dir, "largest/solution.sh", RIGHT);
    solver(&dir, "class/ana.sh", RIGHT);
    solver(&dir, "class/bo.sh", MINDS_NO_TIES);
    solver(&dir, "class/chen.sh", STARTS_AT_ZERO);
    solver(&dir, "class/dev.sh", "m=$c");
    dir
}

/// The `audit` of a run that must exit with `code`.
fn audit(dir: &TestDir, arguments: &str, code: i32) -> Value {
    dir.run(&format!("audit {arguments} --report json")).exits(code).json()["audit"].take()
}

fn proposals(audit: &Value) -> &[Value] {
    audit["proposals"].as_array().unwrap()
}

/// Every string in the proposals' lists called `key`, in order, each once.
fn all_of(audit: &Value, key: &str) -> Vec<String> {
    let lists = proposals(audit).iter().flat_map(|proposal| proposal[key].as_array().unwrap());
    let mut all: Vec<_> = lists.map(|item| item.as_str().unwrap().to_owned()).collect();
    all.sort();
    all.dedup();
    all
}
