//! The benchmark: `cargo bench`, or `cargo bench -- NAME...` for some of its workloads.
//!
//! It makes its own workloads, runs the contenders in turns, and prints ratios. Times from
//! different runs or machines say little; ratios within one run do.

mod against;
mod bench;
mod class;
mod inputs;
mod large;
mod startup;
mod tiny;

use bench::Bench;

type Workload = (&'static str, fn(&Bench));

const WORKLOADS: [Workload; 10] = [
    ("tiny-c", tiny::in_c),
    ("tiny-python", tiny::in_python),
    ("many-cases", tiny::many_cases),
    ("large-output", large::outputs),
    ("large-input", inputs::one_program),
    ("class-input", inputs::class),
    ("one-case", startup::each_language),
    ("class-cpp", class::in_cpp),
    ("class-size", class::by_size),
    ("against", against::false_alarms),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = WORKLOADS.map(|(name, _)| name);
    assert!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "the workloads are {names:?}"
    );
    println!("{} cores; medians of runs made in turns; ojudge with full isolation", bench::cores());
    for (name, workload) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print!("\n{name}: ");
            workload(&Bench::new());
        }
    }
}
