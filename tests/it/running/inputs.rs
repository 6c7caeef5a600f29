//! Inputs that are large enough for their copy in memory to be shared, or used again.

use crate::setups::{EVERY_LEVEL, for_each_level_and_user};

#[test]
fn each_run_reads_the_whole_of_its_own_large_input_whatever_the_runs_before_did() {
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        for (name, lines) in [("1", 900_000), ("2", 400_000), ("3", 700_000)] {
            setup.dir.case(
                &format!("p/{name}"),
                "12\r\n".repeat(lines),
                format!("{}\n", 3 * lines),
            );
        }
        setup.dir.script("it", "wc -c < /dev/stdin; chmod 0 /dev/stdin; true");
        for flags in ["--jobs 1", "--jobs 1 --repeat 2"] {
            assert_eq!(setup.judge(&format!("p it {flags}"))["verdict"], "AC");
        }
    });
}
