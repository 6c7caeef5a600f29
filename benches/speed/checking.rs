//! Problems whose outputs a program judges: a checker, or an interactor.

use crate::bench::{Bench, exits, race_briefly};
use crate::tiny::SUM_IN_C;

const CHECKER: &str = r#"import sys

given, output, answer = (open(path).read().split() for path in sys.argv[1:4])
if output != answer:
    sys.exit("not the sum")
"#;

/// Asks for the double of so many numbers, one after another.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    long count, reply;
    if (argc < 2 || fscanf(fopen(argv[1], "r"), "%ld", &count) != 1) return 3;
    for (long number = 1; number <= count; number++) {
        printf("%ld\n", number);
        fflush(stdout);
        if (scanf("%ld", &reply) != 1 || reply != 2 * number) return 1;
    }
    puts("0");
}"#;

const DOUBLER: &str = r#"#include <stdio.h>
int main(void) {
    for (long number; scanf("%ld", &number) == 1 && number; fflush(stdout)) printf("%ld\n", 2 * number);
}"#;

pub fn checker(bench: &Bench) {
    let cases = bench.size(300);
    println!("{cases} tiny cases, a C program");
    if !bench.has("python3") {
        return;
    }
    bench.sums("p", cases);
    bench.write("sum.c", SUM_IN_C);
    bench.write("check.py", CHECKER);
    let compared = || exits(&mut bench.ojudge("test p sum.c"), 0);
    let checked = || exits(&mut bench.ojudge("test p sum.c --checker check.py"), 0);
    // Both are built before they are timed.
    exits(&mut bench.ojudge("test p sum.c --checker check.py --case 1"), 0);
    race_briefly(&[
        ("ojudge, no checker", Box::new(compared)),
        ("ojudge, a checker in Python", Box::new(checked)),
    ]);
}

pub fn interactor(bench: &Bench) {
    let exchanges = bench.size(100_000);
    println!("{exchanges} exchanges between two C programs");
    bench.write("p/problem.toml", "time_limit = '20s'");
    bench.write("p/interactor.c", INTERACTOR);
    bench.write("p/cases/1.in", format!("{exchanges}\n"));
    bench.write("doubler.c", DOUBLER);
    bench.shell("gcc -O2 -o interactor p/interactor.c; gcc -O2 -o doubler doubler.c; mkfifo back");
    let piped = || bench.shell("./interactor p/cases/1.in < back | ./doubler > back");
    let judged = || exits(&mut bench.ojudge("test p doubler.c"), 0);
    judged();
    race_briefly(&[("the two joined by pipes", Box::new(piped)), ("ojudge", Box::new(judged))]);
}
