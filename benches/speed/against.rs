//! How often `--against` fails a solver that is unchanged, and one that takes 1.5 times as long.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::bench::{Bench, cores, time};

const TRIALS: usize = 40;

/// Each does its work, and then goes on until it has used FACTOR times as much CPU time, its start
/// included. So a slow moment of the machine shows in both as it would in any solver.
const C: &str = r#"#include <stdio.h>
#include <time.h>
static volatile unsigned table[1 << 14];
static unsigned long state = 1;
static void work(long steps) {
    for (; steps--; table[state >> 50]++) state = state * 6364136223846793005u + 1;
}
int main(void) {
    work(4000000);
    for (double end = clock() * FACTOR; clock() < end;) work(10000);
    puts("done");
}
"#;
const PYTHON: &str = r#"import os, time
sum(step * step % 7 for step in range(150000))
end = time.process_time() * FACTOR
while time.process_time() < end:
    sum(step * step % 7 for step in range(500))
print("done", flush=True)
os._exit(0)
"#;

pub fn false_alarms(bench: &Bench) {
    println!("--max-slowdown 1.25x, {TRIALS} trials of each");
    for number in 1..=2 {
        bench.write(&format!("p/{number}.in"), "");
        bench.write(&format!("p/{number}.out"), "done\n");
    }
    for (tool, extension, source) in [("gcc", "c", C), ("python3", "py", PYTHON)] {
        if !bench.has(tool) {
            continue;
        }
        for (name, factor) in [("old", "1.0"), ("same", "1.0"), ("slow", "1.5")] {
            let text = source.replace("FACTOR", factor);
            bench.write(&format!("{name}/main.{extension}"), text);
        }
        let both = |machine| ["same", "slow"].map(|new| trials(bench, extension, machine, new));
        both("idle");
        let is_over = AtomicBool::new(false);
        thread::scope(|scope| {
            for core in 0..cores() {
                let is_over = &is_over;
                scope.spawn(move || neighbour(core, is_over));
            }
            let ended = scope.spawn(move || both("busy")).join();
            is_over.store(true, Ordering::Relaxed);
            ended.unwrap();
        });
    }
}

fn trials(bench: &Bench, extension: &str, machine: &str, new: &str) {
    let arguments = format!(
        "test p {new}/main.{extension} --against old/main.{extension} --max-slowdown 1.25x \
         --report json=run.json"
    );
    let (mut failed, mut undecided, mut times) = (0, 0, Vec::new());
    let took = time(|| {
        for _ in 0..TRIALS {
            let code = bench.ojudge(&arguments).status().unwrap().code();
            let report = fs::read(bench.path("run.json")).unwrap();
            let report: Value = serde_json::from_slice(&report).unwrap();
            let changes = report["baseline"]["changes"].as_array().unwrap();
            let is_slower =
                changes.iter().any(|change| change["kind"] == "slower" && change["worse"] == true);
            assert_eq!(code, Some(is_slower.into()), "{report}");
            failed += usize::from(is_slower);
            undecided += changes.iter().filter(|change| change["kind"] == "undecided").count();
            times.push(report["baseline"]["totals"][0]["time"].clone());
        }
    });
    let sorted = |field: &str| {
        let mut values: Vec<_> = times.iter().map(|time| time[field].as_f64().unwrap()).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let [ms, ratio, rounds] = ["before_ms", "ratio", "rounds"].map(|key| sorted(key)[TRIALS / 2]);
    println!(
        "  {extension:<2} {machine} {new}: {failed:>2} failed, {undecided} undecided; medians of \
         {ms:.0} ms, {ratio:.2} x and {rounds} rounds; at most {} rounds; {:.0} s",
        sorted("rounds")[TRIALS - 1],
        took.as_secs_f64()
    );
}

/// Takes a core and the caches, in bursts of uneven length.
fn neighbour(core: usize, is_over: &AtomicBool) {
    let (mut table, mut state) = (vec![0_u64; 1 << 22], core as u64);
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> 42
    };
    while !is_over.load(Ordering::Relaxed) {
        let end = Instant::now() + Duration::from_millis(random() % 200);
        while Instant::now() < end {
            (0..10_000).for_each(|_| black_box(&mut table)[random() as usize] += 1);
        }
        thread::sleep(Duration::from_millis(random() % 100));
    }
}
