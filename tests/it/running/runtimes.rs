//! What each language's runtime needs of the sandbox and of the limits.

use crate::setups::{CONFINED, SYSTEM_PATH, assert_verdict, for_each_level};
use crate::support::{Run, TestDir, have, skip};

/// `hoards` takes as many MiB as its input says, and prints `done`.
fn fits_or_is_mle(tool: &str, hoards: &str) {
    for_each_level(if have(tool) { CONFINED } else { &[] }, |setup| {
        setup.dir.case("p/1", "100\n", "done\n").case("p/2", "600\n", "done\n");
        setup.dir.fixture(&format!("hoards/{hoards}"), hoards);
        let result = setup.judge(&format!("p {hoards} --time-limit 20s --memory-limit 256MiB"));
        assert_verdict(&result["cases"][0], "AC", "");
        assert_verdict(&result["cases"][1], "MLE", "");
    });
}

#[test]
fn java_fits_in_the_usual_limit_and_running_out_is_mle() {
    fits_or_is_mle("javac", "Hoards.java");
}

#[test]
fn go_fits_in_the_usual_limit_and_running_out_is_mle() {
    fits_or_is_mle("go", "hoards.go");
}

#[test]
fn node_fits_in_the_usual_limit_and_running_out_is_mle() {
    fits_or_is_mle("node", "hoards.js");
}

#[test]
fn python_fits_in_the_usual_limit_and_running_out_is_mle() {
    fits_or_is_mle("python3", "hoards.py");
}

#[test]
fn a_sanitizer_build_runs_and_its_findings_show() {
    for_each_level(if have("gcc") { CONFINED } else { &[] }, |setup| {
        setup.dir.write("ojudge.toml", "[languages.c]\nflags = '-fsanitize=address,undefined'");
        let source = "int a[4], i; int scanf(const char *, ...);\nint main() { scanf(\"%d\", &i); return a[i]; }";
        setup.dir.case("p/1", "3", "").case("p/2", "4", "").write("main.c", source);
        let result = setup.judge("p main.c --time-limit 20s");
        assert_verdict(&result["cases"][0], "AC", "");
        assert_verdict(&result["cases"][1], "RE", "");
        assert!(result["cases"][1].to_string().contains("out of bounds"), "{result}");
    });
}

#[test]
fn cpp_recurses_a_million_deep() {
    if !have("g++") {
        return;
    }
    let dir = TestDir::new();
    let source =
        "int f(int n) { volatile char frame[64] = {}; return n ? f(n - 1) + frame[9] : 0; }
        int main() { return f(1000000); }";
    dir.case("p/1", "", "").write("deep.cpp", source);
    let result = dir.judge("p deep.cpp --time-limit 10s");
    assert_verdict(&result, "AC", "");
    assert!(result["cases"][0]["memory_kib"].as_u64() > Some(32 << 10), "{result}");
}

#[test]
fn java_runs_with_a_package_line_any_file_name_and_in_gbk() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::new();
    let source = "package school.hw1;\n// 这是我的第一次作业，请老师检查一下。\n\
        public class Answer { public static void main(String[] a) { System.out.println(\"答案\"); } }";
    dir.case("p/1", "", "答案\n").write("Main-1.java", encoding_rs::GBK.encode(source).0);
    assert_verdict(&dir.judge("p Main-1.java --time-limit 20s"), "AC", "");
}

#[test]
fn numpy_starts_no_threads() {
    let has_numpy = |path: &&str| {
        let mut python = std::process::Command::new("python3");
        python
            .args(["-c", "import numpy"])
            .env("PATH", path)
            .output()
            .is_ok_and(|output| output.status.success())
    };
    let own_path = std::env::var("PATH").unwrap();
    let Some(path) = [own_path.as_str(), SYSTEM_PATH].into_iter().find(has_numpy) else {
        return skip("numpy is not installed");
    };
    for_each_level(CONFINED, |setup| {
        let source = "import numpy, os\nnumpy.ones((200, 200)) @ numpy.ones((200, 200))\n\
            print(len(os.listdir('/proc/self/task')), os.environ['OPENBLAS_NUM_THREADS'])";
        setup.dir.case("p/1", "", "1 1\n").write("main.py", source);
        Run::of(setup.command("test p main.py --time-limit 20s").env("PATH", path)).exits(0);
    });
}
