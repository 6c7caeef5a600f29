//! Large inputs, where handing them to the program is all there is.

use std::fs;
use std::time::Duration;

use crate::bench::{Bench, exits, race};
use crate::tiny::floor;

/// With `LOOKS`, it counts the lines. Without, it only has the kernel copy the bytes.
const READER: &str = r#"#include <stdio.h>
int main(void) {
    static char block[1 << 16];
    long lines = 0;
    for (size_t count; (count = fread(block, 1, sizeof block, stdin));)
        for (size_t at = 0; LOOKS && at < count; at++) lines += block[at] == '\n';
    puts(LOOKS && !lines ? "empty" : "read");
}"#;

fn write_case(bench: &Bench, number: usize, megabytes: usize) {
    // No two have the same size, as in a real problem.
    bench.write(
        &format!("p/{number}.in"),
        "1234 6789\n".repeat(megabytes * 100_000 + number * 7919 % 30_000),
    );
    bench.write(&format!("p/{number}.out"), "read\n");
}

pub fn one_program(bench: &Bench) {
    println!("30 cases of 20 MB of input");
    (1..=30).for_each(|number| write_case(bench, number, 20));
    for (name, looks) in
        [("ojudge, a program that counts lines", 1), ("ojudge, one that looks at no byte", 0)]
    {
        bench.write("reader.c", format!("#define LOOKS {looks}\n{READER}"));
        bench.shell("gcc -O2 -std=gnu17 -o reader reader.c; sync");
        let ojudge = || exits(&mut bench.ojudge("test p reader.c"), 0);
        ojudge();
        let program = bench.path("reader").display().to_string();
        race(11, &[floor(bench, vec![program], 30), (name, Box::new(ojudge))]);
    }
}

pub fn class(bench: &Bench) {
    println!("a class of 12 on one input of 500 MB; how far the machine's shared memory rises");
    write_case(bench, 1, 500);
    for student in 1..=12 {
        bench.write(&format!("class/{student}.c"), format!("#define LOOKS 1\n{READER}"));
    }
    for jobs in [1, 2, 8] {
        let line = format!("grade class --problem p --fresh --time-limit 20s --jobs {jobs}");
        let (before, mut peak) = (shared_bytes(), 0);
        let mut grader = bench.ojudge(&line).spawn().unwrap();
        while grader.try_wait().unwrap().is_none() {
            peak = peak.max(shared_bytes().saturating_sub(before));
            std::thread::sleep(Duration::from_millis(5));
        }
        assert!(grader.wait().unwrap().success());
        println!("  --jobs {jobs}: {:.2} copies", peak as f64 / 500e6);
    }
}

fn shared_bytes() -> u64 {
    let all = fs::read_to_string("/proc/meminfo").unwrap();
    let line = all.lines().find_map(|line| line.strip_prefix("Shmem:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}
