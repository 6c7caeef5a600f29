//! `fetch`, with a script in place of a downloader, and `no_cases`.

use std::fs;

use super::{SUM, report, rows, two_folders};
use crate::support::{SHELL, TestDir};

/// Notes its address in `log`, and writes one case.
const DOWNLOADER: &str = r#"printf '%s\n' "$1" >>log; echo 1 2 >"$2/1.in"; echo 3 >"$2/1.out""#;

fn with_table(keys: &str) -> TestDir {
    let dir = TestDir::new().cold();
    let table = format!("[[solvers]]\nfiles = 'v/**/*.sh'\n{keys}");
    dir.write("ojudge.toml", format!("{SHELL}{table}")).script("get", DOWNLOADER);
    dir
}

fn naming(address: &str) -> String {
    format!("# competitive-verifier: PROBLEM {address}\n{SUM}")
}

#[test]
fn each_address_is_fetched_once_and_stays_one_argument() {
    let odd = "site/$(>x)`>x`;>x&'a\"{cases}*";
    for fetch in
        ["'./get {url} {cases}'", "'./get \"{url}\" {cases}'", "['./get', '{url}', '{cases}']"]
    {
        let dir = with_table(&format!("fetch = {fetch}\nurl = 'site/{{stem_lower}}'"));
        dir.write("v/a.sh", naming(odd)).write("v/b.sh", naming(odd)).write("v/Sum.sh", SUM);
        dir.run("test --list").exits(0).says("have not been fetched yet");
        assert!(!dir.path("log").exists());
        let mut found = rows(&report(&dir, ""));
        found.sort();
        let of_odd = |name| format!("v/{name}.sh {odd} AC 1");
        assert_eq!(found, ["v/Sum.sh site/sum AC 1".to_owned(), of_odd("a"), of_odd("b")]);
        dir.run("test v/a.sh").exits(0);
        let mut log: Vec<_> = dir.read("log").lines().map(str::to_owned).collect();
        log.sort();
        assert_eq!(log, [odd, "site/sum"]);
        assert!(!dir.path("x").exists());
    }
    let dir = with_table("fetch = './get {url} {cases}'");
    dir.write("v/a.sh", naming("--exec=x")).run("test").exits(3).says("is no address");
    with_table("fetch = './get {url}'").run("test").exits(2).says("must name {cases}");
}

#[test]
fn a_failed_empty_or_partial_download_is_a_judge_error_and_is_not_kept() {
    let dir = with_table("fetch = './get {url} {cases} | cat'\nno_cases = 'skip'");
    dir.write("v/a.sh", naming("site/a"));
    for (script, said) in [
        (&*format!("{DOWNLOADER}; echo refused >&2; exit 7"), "refused"),
        ("true", "no case found"),
        (": >$2/1.in; : >$2/1.out; echo 403 >$2/log.txt", "the download is empty"),
        ("echo Sign in >$2/index.html", "no case found"),
        (&format!("{DOWNLOADER}; echo 2 2 >$2/2.in"), "{cases}/2.in: this input has no answer"),
    ] {
        dir.script("get", script).run("test").exits(3).says("could not be fetched").says(said);
    }
    dir.run("test v/a.sh").exits(3);
    dir.script("get", DOWNLOADER).run("test").exits(0).says("1 of 1 case");
}

#[test]
fn a_solvers_own_cases_add_to_fetched_ones_and_its_settings_hold_for_both() {
    let dir = with_table("fetch = './get {url} {cases}'\nurl = 'site/{dir}'");
    dir.write("v/own/a.sh", "echo 9").case("v/own/1", "", "9\n");
    dir.write("v/near/a.sh", "echo 3.001")
        .write("v/near/problem.toml", "check.float_tolerance = 0.01");
    let near = "v/near/a.sh site/v/near AC 1";
    let own = "v/own/a.sh v/own AC 1";
    assert_eq!(rows(&report(&dir, "")), [near, own, "v/own/a.sh site/v/own WA 1"]);
    dir.write("ojudge.toml", dir.read("ojudge.toml") + "\nproblem = '{dir}'");
    assert_eq!(rows(&report(&dir, "")), [near, own]);
}

#[test]
fn an_old_checkout_shares_the_downloads() {
    let (dir, old) = (with_table("fetch = '{workspace}/get {url} {cases}'"), TestDir::new());
    old.copy_folder(&dir.write("v/a.sh", naming("site/a")).path(""));
    dir.write("v/a.sh", naming("site/a") + "; echo more");
    let line = format!("test --budget 1ms --against {}", old.path("").display());
    dir.run(&line).exits(1).says("was AC, now WA");
    assert_eq!(dir.read("log"), "site/a\n");
}

#[test]
fn a_solver_without_cases_may_be_skipped_but_a_gate_misses_the_cases_that_it_had() {
    let (dir, old) = (two_folders(), two_folders());
    dir.write("c/sol.sh", SUM).run("test").exits(3);
    dir.write("ojudge.toml", dir.read("ojudge.toml") + "no_cases = 'skip'");
    dir.run("test --report json=base.json")
        .exits(0)
        .says("skipped 1 solver without cases: c/sol.sh");
    assert_eq!(dir.read_json("base.json")["without_cases"][0], "c/sol.sh");
    dir.run("test c/sol.sh").exits(2).says("no case found");
    dir.write("c/1.out", "3\n").run("test").exits(3).says("has no input");
    fs::remove_dir_all(dir.path("c")).unwrap();

    for file in ["1.in", "1.out", "2.in", "2.out"] {
        fs::remove_file(dir.path("b").join(file)).unwrap();
    }
    let against = format!("--budget 1ms --against {}", old.path("").display());
    for gate in ["--baseline base.json", &against] {
        for only in ["", "--only b"] {
            dir.run(&format!("test {gate} {only}")).exits(1).says("worse: 2 gone");
        }
    }
}

#[test]
fn a_neighbours_rules_and_the_scheme_of_an_address_lose_no_case() {
    let (dir, old) = (with_table("fetch = './get {url} {cases}'"), TestDir::new());
    old.copy_folder(&dir.write("v/m.sh", naming("https://site/a")).path(""));
    dir.run("test --report json=base.json").exits(0);
    let against = format!("--budget 1ms --against {}", old.path("").display());
    let gates = |exit_code, said| {
        for gate in ["--baseline base.json", &against] {
            dir.run(&format!("test {gate}")).exits(exit_code).says(said).never_says("gone");
        }
    };
    dir.write("v/a.sh", naming("https://site/a\n# competitive-verifier: TLE 1"));
    gates(0, "nothing got worse");
    dir.write("v/m.sh", naming("http://site/a") + "; echo more");
    gates(1, "was AC, now WA");
}
