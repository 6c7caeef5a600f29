//! The commands of a problem's author, each beside `test` on the same cases.

use crate::bench::{Bench, exits, race};
use crate::tiny::SUM_IN_C;

pub fn commands(bench: &Bench) {
    println!("tiny cases and a reference in C, built before");
    for cases in [10, bench.size(2000)] {
        println!(" {cases} cases");
        race_on(bench, &format!("p{cases}"), cases);
    }
}

fn race_on(bench: &Bench, problem: &str, cases: usize) {
    bench.write(&format!("{problem}/problem.toml"), "");
    bench.write(&format!("{problem}/solution.c"), SUM_IN_C);
    bench.write("sum.c", SUM_IN_C);
    bench.sums(&format!("{problem}/cases/sample"), cases);
    let run = |command: &str, rest: &str| {
        exits(&mut bench.ojudge(&format!("{command} {problem} {rest}")), 0);
    };
    let generate = || {
        bench.shell(&format!("find {problem}/cases -name '*.out' -delete"));
        run("gen", "");
    };
    let hand_out = || {
        bench.remove("handout");
        exits(&mut bench.ojudge_by_default(&format!("handout {problem} --out handout")), 0);
    };
    race(
        3,
        &[
            ("test", Box::new(|| run("test", "sum.c"))),
            ("test --sanitize", Box::new(|| run("test", "sum.c --sanitize"))),
            ("verify", Box::new(|| run("verify", ""))),
            ("gen, answering every input", Box::new(generate)),
            ("handout, of every case", Box::new(hand_out)),
        ],
    );
}
