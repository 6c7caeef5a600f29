//! Ordinary classes, each graded by ojudge and by the teacher's own loop.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::bench::{Bench, cores, exits, passed_cases, race_briefly};
use crate::exercise::{self, Student, joined, numbers, summary};
use crate::tiny::real_python;

/// The loop gets the flags that ojudge gives to `javac` and to `java`.
const JAVAC: &str = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData \
                     -encoding UTF-8 -proc:none";
const JAVA: &str = "java -XX:+UseSerialGC -XX:-UsePerfData";
const JUNIT: &str = "/usr/share/java/junit-platform-console-standalone.jar";

/// A class on the problem `p`, which the caller writes.
struct Class<'a> {
    what: &'a str,
    students: usize,
    cases: usize,
    /// What each student hands in: the files' names, with their templates.
    files: &'a [(&'a str, &'a str)],
    /// Runs in a copy of one student's folder, and prints how many cases pass. `$P` is the problem.
    by_hand: String,
}

impl Class<'_> {
    fn race(&self, bench: &Bench) {
        let students: Vec<_> = (0..bench.size(self.students)).map(Student).collect();
        println!("{} students, {}, {} cases each", students.len(), self.what, self.cases);
        let mut expected = BTreeMap::new();
        for student in students {
            self.write(bench, student, &format!("class/{}", student.name()));
            let passed = (1..=self.cases).filter(|&case| student.passes(case)).count();
            expected.insert(student.name(), passed);
        }

        bench.write("one.sh", format!("cd work/$1\n{{\n{}\n}} > ../../marks/$1", self.by_hand));
        let all = format!(
            "rm -rf work marks; cp -r class work; mkdir marks; \
             ls work | P=$PWD/p xargs -P {} -n 1 sh one.sh",
            cores()
        );
        let by_loop = || {
            bench.shell(&all);
            for (student, passed) in &expected {
                let mark = fs::read_to_string(bench.path("marks").join(student)).unwrap();
                assert_eq!(mark.trim(), passed.to_string(), "the loop, on {student}");
            }
        };
        let by_ojudge = || {
            bench.remove("cache");
            bench.remove("grades");
            exits(&mut bench.ojudge("grade class --problem p"), 0);
            assert_eq!(passed_cases(bench, "grades/results.json", "student"), expected);
        };
        race_briefly(&[
            ("the teacher's loop", Box::new(by_loop)),
            ("ojudge grade", Box::new(by_ojudge)),
        ]);
    }

    fn write(&self, bench: &Bench, student: Student, folder: &str) {
        for (name, template) in self.files {
            bench.write(&format!("{folder}/{name}"), student.writes(template));
        }
    }

    /// On cases of standard input and output.
    fn race_on_streams(&self, bench: &Bench) {
        for case in 1..=self.cases {
            let numbers = numbers(case);
            let input = format!("{}\n{}\n", numbers.len(), joined(&numbers, " "));
            bench.write(&format!("p/cases/{case}.in"), input);
            bench.write(&format!("p/cases/{case}.out"), joined(&summary(case), " ") + "\n");
        }
        self.race(bench);
    }

    /// On the tests that the caller has put into `p/tests`.
    fn race_on_suite(&self, bench: &Bench, framework: &str) {
        bench.write("p/problem.toml", suite_settings(framework));
        self.write(bench, Student::REFERENCE, "p/solution");
        self.race(bench);
    }
}

pub fn suite_settings(framework: &str) -> String {
    format!("[[groups]]\nname = 'unit'\nsuite = {{ framework = '{framework}', tests = 'tests' }}")
}

/// The line that counts the cases on which `program` prints the answer.
fn on_each_case(program: &str) -> String {
    format!(
        "for input in $P/cases/*.in; do \
         {program} < $input | cmp -s - ${{input%.in}}.out && echo; done | wc -l"
    )
}

pub fn in_python(bench: &Bench) {
    if !bench.has("python3") {
        return;
    }
    let class = Class {
        what: "Python",
        students: 40,
        cases: 20,
        files: &[("summary.py", exercise::PYTHON)],
        by_hand: on_each_case(&format!("{} summary.py", real_python())),
    };
    class.race_on_streams(bench);
}

pub fn by_function(bench: &Bench) {
    if !bench.has("python3") {
        return;
    }
    let driver = "from summary import *; print(repr(eval(input())))";
    let class = Class {
        what: "Python with [function]",
        students: 40,
        cases: 20,
        files: &[("summary.py", exercise::PYTHON)],
        by_hand: on_each_case(&format!("{} -c '{driver}'", real_python())),
    };
    bench.write("p/problem.toml", "[function]");
    for case in 1..=class.cases {
        let call = format!("summary([{}])\n", joined(&numbers(case), ", "));
        bench.write(&format!("p/cases/{case}.in"), call);
        bench
            .write(&format!("p/cases/{case}.out"), format!("({})\n", joined(&summary(case), ", ")));
    }
    class.race(bench);
}

/// The interpreter that ojudge runs pytest with. Says so if there is none.
pub fn python_with_pytest(bench: &Bench) -> Option<String> {
    let has_pytest = |python: &String| {
        let status = bench.command(python).args(["-c", "import pytest"]).status();
        status.is_ok_and(|status| status.success())
    };
    let found = [real_python(), "/usr/bin/python3".to_owned()].into_iter().find(has_pytest);
    if found.is_none() {
        println!("  (pytest is not installed)");
    }
    found
}

pub fn with_pytest(bench: &Bench) {
    let Some(python) = python_with_pytest(bench) else { return };
    let class = Class {
        what: "pytest",
        students: 30,
        cases: 20,
        files: &[("summary.py", exercise::PYTHON)],
        by_hand: format!("cp $P/tests/* .; {python} -m pytest -v | grep ' PASSED' | wc -l"),
    };
    bench.write("p/tests/test_summary.py", exercise::pytest_tests(class.cases));
    class.race_on_suite(bench, "pytest");
}

pub fn in_java(bench: &Bench) {
    if !bench.has("javac") {
        return;
    }
    let class = Class {
        what: "Java",
        students: 12,
        cases: 10,
        files: &[("Summary.java", exercise::JAVA)],
        by_hand: format!("{JAVAC} Summary.java; {}", on_each_case(&format!("{JAVA} Summary"))),
    };
    class.race_on_streams(bench);
}

pub fn with_junit(bench: &Bench) {
    if !Path::new(JUNIT).exists() {
        println!("  (there is no {JUNIT})");
        return;
    }
    let class = Class {
        what: "JUnit 5",
        students: 12,
        cases: 20,
        files: &[("Summary.java", exercise::JAVA)],
        by_hand: format!(
            "{JAVAC} -cp {JUNIT} -d . Summary.java $P/tests/*.java; \
             {JAVA} -jar {JUNIT} -cp . -c SummaryTest | awk '/tests successful/ {{ print $2 }}'"
        ),
    };
    bench.write("p/tests/SummaryTest.java", exercise::junit_tests(class.cases));
    class.race_on_suite(bench, "junit5");
}

pub fn in_javascript(bench: &Bench) {
    if !bench.has("node") {
        return;
    }
    let class = Class {
        what: "JavaScript",
        students: 12,
        cases: 10,
        files: &[("summary.js", exercise::JAVASCRIPT)],
        by_hand: on_each_case("node summary.js"),
    };
    class.race_on_streams(bench);
}

pub fn in_c(bench: &Bench) {
    let class = Class {
        what: "C",
        students: 100,
        cases: 10,
        files: &[("summary.c", &[exercise::C_GAP, exercise::C_MAIN].concat())],
        by_hand: format!(
            "gcc -O2 -std=gnu17 -Wall -o summary summary.c -lm; {}",
            on_each_case("./summary")
        ),
    };
    class.race_on_streams(bench);
}

pub fn by_make(bench: &Bench) {
    if !bench.has("make") {
        return;
    }
    let class = Class {
        what: "C built by make",
        students: 60,
        cases: 10,
        files: &[
            ("Makefile", exercise::MAKEFILE),
            ("gap.c", exercise::C_GAP),
            ("main.c", exercise::C_MAIN),
        ],
        by_hand: format!("make > /dev/null; {}", on_each_case("./summary")),
    };
    bench.write("p/problem.toml", "[project]\nbuild = 'make'\nrun = './summary'");
    class.race_on_streams(bench);
}
