//! A problem's own languages and flags, its starter files, and `sanitize`.

use crate::setups::{CONFINED, assert_verdict, for_each_level_and_user};
use crate::support::{SHELL, TestDir, assert_has, have};

const SUM_IN_C: &str =
    "#include <stdio.h>\nint main(void) { int unused; puts(\"3\"); return 0; }\n";

#[test]
fn a_program_in_another_language_is_unclear() {
    let dir = TestDir::with_sum();
    dir.write("ojudge.toml", SHELL).write("sum/problem.toml", "allowed_languages = ['shell']");
    dir.write("a.py", "print(3)").write("both/sum.py", "print(4)").write("both/a.sh", "echo 3");
    dir.script("script", "echo 3");
    assert_verdict(
        &dir.judge("sum a.py"),
        "UNCLEAR",
        "a.py is in Python, but this problem allows only",
    );
    assert_verdict(&dir.judge("sum both"), "AC", "");
    dir.write("sum/problem.toml", "allowed_languages = ['c']").write("sum/solution.sh", "echo 3");
    assert_verdict(&dir.judge("sum script"), "UNCLEAR", "allows only C");
    dir.run("test sum").exits(0);
    dir.write("sum/problem.toml", "\nallowed_languages = ['C++']");
    dir.run("test sum").exits(2).says("problem.toml:2: unknown language").says("`cpp`");
}

#[test]
fn a_problems_flags_hold_for_its_submissions_alone() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.case("lax/1", "", "3\n").write("a.c", SUM_IN_C);
    dir.write("ojudge.toml", "[languages.c]\nname = 'C89'");
    dir.write("sum/problem.toml", "check.lenient = true\n[languages.c]\nflags = '-Wall -Werror'");
    dir.write("sum/checker.c", "int main(void) { int unused; return 0; }");
    let strict = dir.judge("sum a.c");
    assert_verdict(&strict, "CE", "unused");
    assert_eq!(strict["build"]["language"], "C89");
    assert_verdict(&dir.judge("lax a.c"), "AC", "");
    dir.write("b.c", SUM_IN_C.replace("int unused;", "")).run("test sum b.c").exits(0);
    dir.write("sum/problem.toml", "check.lenient = true\n[languages.c]\nflags = '-no-such-flag'");
    assert_verdict(&dir.judge("sum b.c"), "JE", "empty program");
}

#[test]
#[cfg(target_os = "linux")]
fn an_unchanged_starter_file_is_no_work() {
    if !have("python3") {
        return;
    }
    let (stub, main) = ("# TODO\nprint(0)\n", "import util\nprint(util.total())\n");
    let dir = TestDir::with_sum();
    dir.write("sum/starter/sum.py", stub).write("sum/starter/app.py", main);
    dir.write("sum/starter/util.py", "def total():\nreturn 3\n").write("sum/starter/try.in", "");
    dir.write("class/ana/sum.py", stub.replace('\n', "\r\n")).write("class/ana/README.md", "Ana");
    dir.write("class/bo/sum.py", stub).write("class/bo/mine.py", "print(3)");
    dir.write("class/cy/app.py", main).write("class/cy/util.py", "def total():\n return 3\n");
    dir.write("class/di.py", stub);
    dir.run("grade class --problem sum").exits(0).never_says("was judged, and not");
    let report = dir.read_json("grades/results.json");
    let verdicts = [0, 1, 2, 3].map(|at| report["results"][at]["verdict"].as_str().unwrap());
    assert_eq!(verdicts, ["MISSING", "AC", "AC", "MISSING"]);
    assert_has(&dir.read("grades/grades.csv"), "only the starter came back, unchanged: sum.py");
    dir.run("test sum class/di.py").exits(1).says("MISSING");
    dir.write("sum/starter/sum.py", "print(3)").run("test sum sum/starter/sum.py").exits(0);
}

/// Its input chooses a fault. A child that ends by `exit` has its own leak check.
const FAULTS: &str = "#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    int n, status, *numbers = malloc(4 * sizeof(int));
    if (scanf(\"%d\", &n) != 1) return 2;
    if (n == 1) numbers[n + 3] = 1;
    if (n == 2) n += 2147483647;
    if (n == 3) numbers = strchr(strdup(\"lost\"), 'x') ? 0 : numbers;
    if (n == 4) memset(malloc(200 << 20), 1, 200 << 20);
    if (n == 0) for (; n < 200; n++) free(memset(malloc(1 << 20), 1, 1 << 20));
    if (fork() == 0) exit(0);
    wait(&status);
    free(numbers);
    return status == 0 && n != 0;
}
";

#[test]
fn a_sanitizers_finding_is_re_at_its_line() {
    for_each_level_and_user(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let settings = "sanitize = true\nexit_code = 1\nmemory_limit = '32MiB'\ntime_limit = '9s'";
        setup.dir.write("p/problem.toml", settings).write("main.c", FAULTS);
        for n in 0..5 {
            setup.dir.case(&format!("p/{n}"), n.to_string(), "");
        }
        let cases = setup.judge("p main.c")["cases"].take();
        assert_verdict(&cases[0], "AC", "");
        assert_verdict(&cases[1], "RE", "AddressSanitizer: heap-buffer-overflow at main.c:9");
        assert_verdict(&cases[2], "RE", "signed integer overflow: 2 + 2147483647");
        assert_verdict(&cases[3], "RE", "memory leak of a block allocated at main.c:11");
        assert_verdict(&cases[4], "MLE", "");
    });
}

#[test]
fn a_compiler_without_the_sanitizers_library_is_je() {
    let dir = TestDir::with_sum();
    let lacking = "case $* in *-fsanitize*) echo 'ld: cannot find -lasan' >&2; exit 1; esac";
    let build = format!("build = ['sh', '-c', \"{lacking}\", 'cc']\nrun = 'echo 3'");
    dir.write("sum/problem.toml", format!("[languages.c]\n{build}")).write("a.c", SUM_IN_C);
    assert_verdict(&dir.judge("sum a.c"), "AC", "");
    assert_verdict(&dir.judge("sum a.c --sanitize"), "JE", "cannot find -lasan");
}

#[test]
fn a_language_of_ones_own_gets_what_c_has_by_its_keys() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    let language = "[languages.own]\nextensions = ['c']\nmain = 'main'\n\
        build = 'gcc -o program {sources}'\nrun = './program'\n";
    dir.write("work/main.c", SUM_IN_C).write("work/draft.c", "broken(");
    dir.write("ojudge.toml", language);
    dir.run("test sum work").exits(1).says("draft.c:1");
    dir.write("ojudge.toml", format!("{language}separate_compilation = true"));
    assert_verdict(&dir.judge("sum work"), "AC", "");
}
