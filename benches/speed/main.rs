//! The benchmark: `cargo bench`, or `cargo bench -- NAME...` for some of its workloads.
//!
//! It makes its own workloads, runs the contenders in turns, and prints ratios. Times from
//! different runs or machines say little; ratios within one run do. `--tiny` shrinks the workloads
//! that ask [`Bench::size`], to try their code.

mod against;
mod authoring;
mod bench;
mod checking;
mod class;
mod exercise;
mod growth;
mod inputs;
mod large;
mod ordinary;
mod startup;
mod tiny;

use bench::{Bench, Scale};

type Workload = (&'static str, fn(&Bench));

const WORKLOADS: [Workload; 24] = [
    ("class-python", ordinary::in_python),
    ("class-function", ordinary::by_function),
    ("class-pytest", ordinary::with_pytest),
    ("class-java", ordinary::in_java),
    ("class-junit", ordinary::with_junit),
    ("class-javascript", ordinary::in_javascript),
    ("class-c", ordinary::in_c),
    ("class-make", ordinary::by_make),
    ("checker", checking::checker),
    ("interactor", checking::interactor),
    ("large-prompts", large::with_prompts),
    ("failing-tests", growth::failing_tests),
    ("many-solvers", growth::solvers),
    ("authoring", authoring::commands),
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
    let scale =
        if std::env::args().any(|word| word == "--tiny") { Scale::Tiny } else { Scale::Full };
    println!("{} cores; medians of runs made in turns; ojudge with full isolation", bench::cores());
    for (name, workload) in WORKLOADS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print!("\n{name}: ");
            workload(&Bench::new(scale));
        }
    }
}
