//! Many tiny cases, where the cost of starting a run is all there is.

use std::fs::File;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::bench::{Bench, Contender, cores, exits, medians, peak_mib, race, row};

pub const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b); }"#;

pub fn in_c(bench: &Bench) {
    println!("1,000 tiny cases, a C program");
    bench.sums("p", 1000);
    bench.write("sum.c", SUM_IN_C);
    bench.shell("gcc -O2 -std=gnu17 -o sum sum.c -lm");
    let ojudge = || exits(&mut bench.ojudge("test p sum.c"), 0);
    ojudge();
    let program = bench.path("sum").display().to_string();
    let partial = || exits(&mut bench.ojudge_at_partial("test p sum.c"), 0);
    race(
        15,
        &[
            floor(bench, vec![program.clone()], 1000),
            ("ojudge", Box::new(ojudge)),
            ("ojudge, partial isolation", Box::new(partial)),
        ],
    );
    against_others(bench, &[program], 1000);
}

pub fn in_python(bench: &Bench) {
    println!("200 tiny cases, Python");
    if !bench.has("python3") {
        return;
    }
    bench.sums("p", 200);
    bench.write("sum.py", include_str!("../../tests/fixtures/sum/sum.py"));
    let python = real_python();
    // As slow as pyenv's, which starts a dozen shells.
    bench.write("shims/python3", format!("#!/bin/sh\nsleep 0.05\nexec '{python}' \"$@\"\n"));
    bench.shell("chmod +x shims/python3");
    let with_shim = format!("{}:{}", bench.path("shims").display(), std::env::var("PATH").unwrap());
    let plain = || exits(&mut bench.ojudge("test p sum.py"), 0);
    let shimmed = || exits(bench.ojudge("test p sum.py").env("PATH", &with_shim), 0);
    plain();
    shimmed();
    let words = [python, bench.path("sum.py").display().to_string()];
    race(
        5,
        &[
            floor(bench, words.to_vec(), 200),
            ("ojudge", Box::new(plain)),
            ("ojudge, a shim first on PATH", Box::new(shimmed)),
        ],
    );
    against_others(bench, &words, 200);
}

pub fn many_cases(bench: &Bench) {
    println!("100,000 tiny cases, a C program; the ratio is of the time for each case");
    bench.sums("few", 1000);
    bench.sums("many", 100_000);
    bench.write("sum.c", SUM_IN_C);
    bench.shell("sync");
    let few = || exits(&mut bench.ojudge("test few sum.c --report json=few.json"), 0);
    few();
    let few = medians(9, &[("", Box::new(few))])[0];
    let mut peak = 0.0;
    let many = crate::bench::time(|| {
        peak = peak_mib(&mut bench.ojudge("test many sum.c --report json=many.json"), 0)
    });
    row("1,000 cases", few, 1.0);
    row(&format!("100,000 cases ({peak:.0} MiB)"), many, many.div_duration_f64(few) / 100.0);
}

pub fn real_python() -> String {
    let output = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
}

/// The program on every input, by `posix_spawn` on all cores, with no limits and no comparing.
pub fn floor(bench: &Bench, words: Vec<String>, cases: usize) -> Contender<'_> {
    let run = move || {
        let (next, sink) = (AtomicUsize::new(1), File::create("/dev/null").unwrap());
        let work = || {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).env_clear().stdout(sink.try_clone().unwrap());
            while let number = next.fetch_add(1, Ordering::Relaxed)
                && number <= cases
            {
                exits(command.stdin(File::open(bench.path(&format!("p/{number}.in"))).unwrap()), 0);
            }
        };
        std::thread::scope(|scope| (0..cores()).for_each(|_| drop(scope.spawn(work))));
    };
    ("the floor: posix_spawn on all cores", Box::new(run))
}

fn against_others(bench: &Bench, words: &[String], cases: usize) {
    let program = shlex::try_join(words.iter().map(String::as_str)).unwrap();
    let in_loop =
        format!("for input in p/*.in; do {program} < $input | cmp -s - ${{input%.in}}.out; done");
    let lane = format!(
        "for input; do bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev {program} < $input; done"
    );
    let lanes = format!(
        "ls p/*.in | xargs -P {} -n 50 sh -ec {} sh",
        cores(),
        shlex::try_quote(&lane).unwrap()
    );
    let of_oj = format!("oj test -d p -j {} -c {}", cores(), shlex::try_quote(&program).unwrap());
    let mut contenders = vec![
        floor(bench, words.to_vec(), cases),
        ("a shell loop into cmp", Box::new(|| bench.shell(&in_loop))),
    ];
    if bench.has("bwrap") {
        contenders
            .push(("bubblewrap for each run, no comparing", Box::new(|| bench.shell(&lanes))));
    }
    if bench.has("oj") {
        contenders.push(("online-judge-tools, no sandbox", Box::new(|| bench.shell(&of_oj))));
    }
    let times = medians(3, &contenders);
    for ((name, _), time) in contenders.iter().zip(&times).skip(1) {
        row(name, *time, time.div_duration_f64(times[0]));
    }
}
