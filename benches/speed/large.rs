//! A few cases with a large output, where comparing is all there is.

use crate::bench::{Bench, Contender, cores, exits, peak_mib, race};

/// Prints one block of 50 kB `BLOCKS` times, so that it takes little time itself.
const PRINTER: &str = r#"#include <stdio.h>
int main(void) {
    static char block[50001];
    for (int line = 0; line < 5000; line++) sprintf(block + 10 * line, "%04d %04d\n", line, line * 7 % 9973);
    fputs(PROMPT, stdout);
    for (int round = 1; round <= BLOCKS; round++) {
        if (WRONG && round == BLOCKS) block[49900] = 'x';
        fwrite(block, 1, 50000, stdout);
    }
}"#;

const WRITE_CASES: &str = "gcc -O2 -o right right.c; mkdir p; \
                           for n in 1 2 3 4; do echo > p/$n.in; ./right > p/$n.out; done; sync";

/// The printer's macros.
#[derive(Clone, Copy)]
struct Printer {
    blocks: usize,
    prompt: &'static str,
    is_wrong: bool,
}

impl Printer {
    fn right(blocks: usize) -> Self {
        Self { blocks, prompt: "", is_wrong: false }
    }

    fn source(self) -> String {
        let Self { blocks, prompt, is_wrong } = self;
        let wrong = u8::from(is_wrong);
        format!(
            "#define BLOCKS {blocks}\n#define PROMPT {prompt:?}\n#define WRONG {wrong}\n{PRINTER}"
        )
    }
}

/// The comparisons that leave out a part of the output, against `lines`.
pub fn with_prompts(bench: &Bench) {
    let right = Printer::right(bench.size(300));
    println!("4 cases of {} kB of output", 50 * right.blocks);
    bench.write("right.c", right.source());
    bench.write("prompts.c", Printer { prompt: "How many lines? ", ..right }.source());
    bench.write("wrong.c", Printer { is_wrong: true, ..right }.source());
    bench.shell(WRITE_CASES);
    let extract = "--extract '[0-9]+'";
    let runs = [
        ("right.c", "--compare lines", 0),
        ("prompts.c", "--compare ending", 0),
        ("prompts.c", "--compare contains", 0),
        ("right.c", extract, 0),
        ("prompts.c", extract, 0),
        ("wrong.c", "--compare ending", 1),
        ("wrong.c", "--compare contains", 1),
    ];
    race_runs(bench, Vec::new(), &runs, 3);
}

pub fn outputs(bench: &Bench) {
    println!("4 cases of 50 MB of output");
    let right = Printer::right(1000);
    bench.write("right.c", right.source());
    bench.write("wrong.c", Printer { is_wrong: true, ..right }.source());
    bench.shell(WRITE_CASES);
    let piped =
        format!("seq 4 | xargs -P {} -I N sh -c './right < p/N.in | cmp - p/N.out'", cores());
    let runs = [
        ("right.c", "--compare lines", 0),
        ("right.c", "--compare tokens", 0),
        ("wrong.c", "--compare lines", 1),
        ("wrong.c", "--compare tokens", 1),
    ];
    let by_hand: Contender = ("a pipe into cmp, on all cores", Box::new(|| bench.shell(&piped)));
    race_runs(bench, vec![by_hand], &runs, 9);
}

/// Races the `others` with ojudge's `runs`: each a program, its flags and the expected exit code.
fn race_runs(bench: &Bench, others: Vec<Contender>, runs: &[(&str, &str, i32)], rounds: usize) {
    let command = |program, flags| bench.ojudge(&format!("test p {program} {flags}"));
    let mut names = Vec::new();
    for &(program, flags, code) in runs {
        exits(&mut command(program, flags), code);
        let peak = peak_mib(&mut command(program, flags), code);
        names.push(format!("{program} {flags} ({peak:.0} MiB)"));
    }
    let mut contenders: Vec<Contender> = others;
    for (name, &(program, flags, code)) in names.iter().zip(runs) {
        contenders.push((name, Box::new(move || exits(&mut command(program, flags), code))));
    }
    race(rounds, &contenders);
}
