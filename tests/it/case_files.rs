//! Case files and settings that are odd, too large or half written.

use std::fs::{self, File};

use crate::support::TestDir;

#[test]
fn a_contests_spelling_is_judged_and_an_unknown_one_gets_a_warning() {
    let dir = TestDir::with_sum();
    dir.write("sum/x.in2", "2 2\n").write("sum/x.ou2", "4\n");
    dir.write("sum/003.dat", "2 1\n").write("sum/003.ans", "3\n");
    dir.run("test sum -- echo 3").exits(1).says("2 of 3 cases").never_says("warning");
    dir.write("sum/4.q", "").write("sum/4.r", "");
    dir.run("test sum -- echo 3").says("warning: sum/4.q: fits no spelling");
}

#[test]
fn an_input_without_an_answer_stops_only_a_run_that_includes_it() {
    let dir = TestDir::with_sum();
    dir.write("sum/input2.txt", "2 1\n");
    let result = dir.judge("sum --case 1 -- echo 3");
    assert!(result["verdict"] == "AC" && result["score"].is_null(), "{result}");
    for cases in ["", "--case input2", "--case '*'"] {
        let run = dir.run(&format!("test sum {cases} -- echo 3")).exits(2);
        run.says("write its answer into sum/input2.out").never_says("ojudge gen");
    }
    dir.write("sum/input2.out", "3\n").run("test sum -- echo 3").exits(0).says("2 of 2 cases");
}

#[test]
fn gen_is_advised_for_an_input_that_it_can_answer() {
    let dir = TestDir::with_sum();
    dir.write("sum/big.in", "2 1\n").script("sum/solution", "echo 3");
    dir.run("test sum").exits(2).says("`ojudge gen sum`");
    dir.run("gen sum").exits(0);
    dir.run("test sum").exits(0).says("2 of 2 cases");
}

#[test]
fn cases_that_gen_left_half_written_are_refused_until_it_has_run_again() {
    let dir = TestDir::new();
    dir.script("p/generator", "echo $1").script("p/solution", "cat");
    let list = |args: &str| {
        dir.write("p/problem.toml", format!("[[groups]]\nname = 'g'\ngenerate = [{args}]"))
    };
    list("'1'").run("gen p").exits(0);
    // `gen` replaces the first case and the second's input, then fails at its answer.
    fs::create_dir(dir.path("p/g/02.out")).unwrap();
    list("'2', '3'").run("gen p").exits(2);
    fs::remove_dir(dir.path("p/g/02.out")).unwrap();
    assert_eq!(dir.read("p/g/01.in"), "2\n");
    dir.run("test p").exits(2).says("did not finish").says("`ojudge gen p` again");
    list("'4'").run("gen p").exits(0);
    dir.run("test p").exits(0).says("1 of 1 case");
    assert_eq!(dir.read("p/g/01.out"), "4\n");
}

#[test]
fn among_many_case_files_the_first_odd_one_is_named_and_all_are_counted() {
    let dir = TestDir::with_sum();
    for number in 1..=300 {
        let answer = if number % 100 == 7 { "1\r2\n" } else { "3\n" };
        dir.case(&format!("sum/{number}"), "1 2\n", answer);
    }
    for line in ["test sum -- echo 3", "verify sum"] {
        dir.run(line).says("warning: sum/7.out: ").says("(3 such case files in all)");
    }
}

#[test]
fn only_the_files_of_failed_cases_are_searched_by_a_test() {
    let dir = TestDir::with_sum();
    dir.write("sum/1.in", "1\r2\n");
    dir.run("test sum -- echo 3").exits(0).never_says("warning");
    dir.run("test sum -- echo 4").exits(1).says("warning: sum/1.in: ");
}

#[test]
fn what_an_editor_hides_in_a_case_file_gets_a_warning() {
    for (file, content, word) in [
        ("sum/1.out", "1\r2\n", "CR alone"),
        ("sum/1.in", "1\r2\n", "CR alone"),
        ("sum/1.out", "3\0\n\0", "UTF-16"),
    ] {
        let dir = TestDir::with_sum();
        dir.write(file, content).write("class/ana.sh", "echo 4");
        for line in ["test sum -- echo 4", "verify sum", "grade class --problem sum --sandbox off"]
        {
            dir.run(line).says(&format!("warning: {file}: ")).says(word);
        }
        dir.run("test sum --compare exact -- echo 4").never_says("warning");
    }
    let dir = TestDir::with_sum();
    dir.write("sum/1.in", "\x01\r\x02").write("sum/1.out", "3\r\r\n");
    dir.run("test sum -- echo 4").exits(1).never_says("warning");
    dir.run("test sum -- echo 3").exits(0).never_says("warning");
}

#[test]
fn a_case_file_from_an_older_system_passes_a_right_program() {
    for text in ["1\r2\r", "1\r\n2\r\n\x1a", "1\0\r\0\n\x002\0\r\0\n\0"] {
        let dir = TestDir::new();
        dir.case("p/1", text, "2\n1\n").case("p/2", "2\n1\n", text);
        dir.run("test p -- sh -c 'read a; read b; echo $b; echo $a'")
            .exits(0)
            .never_says("warning");
    }
    let dir = TestDir::new();
    dir.case("p/1", "", "50%\r100%\r").run(r"test p -- printf '50%%\r100%%\r'").exits(0);
}

#[test]
fn a_contests_extensions_count_in_a_pair_without_a_number() {
    let dir = TestDir::new();
    dir.write("p/small.in", "1").write("p/small.sol", "1").write("p/notes.txt", "");
    dir.write("p/big.dat", "2").write("p/big.res", "2").write("p/Token.ok", "");
    dir.run("test p -- cat").exits(0).says("2 of 2 cases");
    dir.write("p/huge.dat", "3").run("test p -- cat").exits(2).says("this input has no answer");
}

#[test]
fn a_tolerance_that_is_far_too_wide_is_an_error_unless_it_is_meant() {
    let dir = TestDir::with_sum();
    dir.run("test sum --float-tolerance 1e-6 -- echo 3").never_says("warning");
    dir.run("test sum --float-tolerance 1e6 -- echo 3").exits(2).says("a tolerance of 1000000");
    dir.run("test sum --float-tolerance 1e6 --lenient -- echo 9").exits(0);
    for setting in ["check.relative_tolerance = 1", "cases.1.check.absolute_tolerance = 6"] {
        dir.write("sum/problem.toml", setting)
            .run("test sum -- echo 3")
            .exits(2)
            .says("a tolerance of");
        dir.write("sum/problem.toml", format!("{setting}\ncheck.lenient = true"))
            .run("test sum -- echo 4")
            .exits(0);
    }
}

#[test]
fn each_kind_of_settings_file_has_a_size_limit() {
    let (test, grade) = ("test sum -- echo 3", "grade class --problem sum --adjustments late.toml");
    for (file, command, limit) in [
        ("sum/problem.toml", test, "8 MiB"),
        ("ojudge.toml", test, "8 MiB"),
        ("late.toml", grade, "8 MiB"),
        ("sum/config.yaml", test, "16 MiB"),
        ("sum/problem.xml", test, "16 MiB"),
        ("sum/.generated", "gen sum", "64 MiB"),
    ] {
        let dir = TestDir::with_sum();
        dir.script("class/ana/sum", "echo 3");
        File::create(dir.path(file)).unwrap().set_len(100 << 20).unwrap();
        dir.run(command).exits(2).says(&format!("{file}: is larger than {limit}"));
    }
}
