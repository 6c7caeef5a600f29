//! The published JSON Schemas, against real output and real settings files.

use std::fs;

use serde_json::{Value, json};

use super::*;
use crate::support::repository;

/// Says why a document does not fit the schema with this name.
fn validator(name: &str) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let text = fs::read(repository(&format!("docs/schemas/{name}.schema.json"))).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:schema", serde_json::from_slice(&text).unwrap()).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |document| schemas.validate(document, schema).map_err(|error| format!("{error:#}"))
}

fn of_toml(text: &str) -> Value {
    toml::from_str(text).unwrap()
}

#[test]
fn every_kind_of_report_fits() {
    let (validate, dir) = (validator("report"), with_class());
    dir.run("test double right.sh --report json=old.json").exits(0);
    dir.write("canvas.csv", "Student,ID,Section,Task (1)\nPoints Possible,,,10\nAna,7,A,\n");
    dir.write("canvas/ana_7_1_a.sh", dir.read("squares.sh"));
    dir.write("problems/double/submissions/wrong_answer/a.sh", dir.read("squares.sh"));
    let canvas = "grade canvas --roster canvas.csv --out other --sandbox off";
    dir.script("seed.sh", "echo $1");
    let stress = "stress double right.sh --generator seed.sh --reference right.sh --rounds 1";
    for (dir, line, telltale) in [
        (&dir, "test double squares.sh", "/results/0/cases/0/detail/diff"),
        (&dir, "test double broken.sh", "/results/0/build"),
        (&dir, "test double right.sh --repeat 2", "/results/0/cases/0/runs"),
        (&dir, "test double squares.sh --baseline old.json", "/baseline/changes/0"),
        (&dir, "test double squares.sh --shard 1/2", "/shard"),
        (&dir, stress, "/results/0/cases/0"),
        (&dir, GRADE, "/class/known_mistakes/0"),
        (&dir, canvas, "/class/upload"),
        (&with_failing_checker(), "test double right.sh", "/results/0/cases/0"),
        (&with_listed_submissions(), "verify", "/findings/0"),
    ] {
        let report = dir.run(&format!("{line} --report json")).json();
        assert!(report.pointer(telltale).is_some(), "{line}");
        assert_eq!(validate(&report), Ok(()), "{line}");
    }
    assert_eq!(validate(&serde_json::from_str(&interrupted("json")).unwrap()), Ok(()));
}

#[test]
fn the_manuals_example_fits_and_a_wrong_report_does_not() {
    let validate = validator("report");
    let manual = fs::read_to_string(repository("docs/json.md")).unwrap();
    let example = manual.split("```").nth(1).unwrap().strip_prefix("json").unwrap();
    let example: Value = serde_json::from_str(example).unwrap();
    assert_eq!(validate(&example), Ok(()));
    for (place, wrong) in [
        ("/format_version", json!(2)),
        ("/isolation", json!("some")),
        ("/results", json!({})),
        ("/results/0/verdict", json!("OK")),
        ("/results/0/score", json!("40")),
        ("/results/0/cases/0/cpu_ms", json!(-1)),
        ("/results/0/cases/0/memory_kib", json!(1.5)),
    ] {
        let mut report = example.clone();
        *report.pointer_mut(place).unwrap() = wrong;
        assert!(validate(&report).is_err(), "{place}");
        let (parent, field) = place.rsplit_once('/').unwrap();
        report.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(field);
        assert!(validate(&report).is_err(), "without {place}");
    }
}

#[test]
fn the_bundled_problems_and_the_templates_fit() {
    let dir = TestDir::new();
    dir.run("init").exits(0);
    dir.run("new fresh").exits(0);
    let validate = validator("problem");
    for id in ["elixir-maze", "matchsticks", "tamworth-two", "fresh"] {
        let manifest = of_toml(&dir.read(&format!("problems/{id}/problem.toml")));
        assert_eq!(validate(&manifest), Ok(()), "{id}");
    }
    let validate = validator("ojudge");
    assert_eq!(validate(&of_toml(&dir.read("ojudge.toml"))), Ok(()));
    let built_in =
        of_toml(&fs::read_to_string(repository("src/program/language/languages.toml")).unwrap());
    assert_eq!(validate(&json!({ "languages": built_in })), Ok(()));
}

#[test]
fn imported_problems_fit() {
    let (validate, dir) = (validator("problem"), TestDir::new());
    let packages = repository("tests/fixtures/packages");
    dir.run(&format!("import '{}' --out .", packages.display())).exits(0);
    for id in ["legacy", "current", "polygon", "hydro", "luogu", "double"] {
        let manifest = of_toml(&dir.read(&format!("problems/{id}/problem.toml")));
        assert_eq!(validate(&manifest), Ok(()), "{id}");
    }
}

#[test]
fn the_schemas_and_ojudge_agree_on_which_settings_are_right() {
    let problems = [
        ("time_limit = '.5 S'\nmemory_limit = '1gb'\ninput_file = 'a.in'", true),
        ("check = { compare = 'tokens', float_tolerance = 1e-6 }", true),
        (
            "groups = [{ name = 'sample', points = 1 }, { name = 'secret', points = 2, scoring = 'min' }]",
            true,
        ),
        ("cases.'secret/1' = { time_limit = '3s', validator_args = ['-n', '1'] }", true),
        ("time_limt = '1s'", false),
        ("time_limit = 1", false),
        ("time_limit = 'fast'", false),
        ("memory_limit = '256 apples'", false),
        ("input_file = '../a.in'", false),
        ("check.compare = 'words'", false),
        ("check.protocol = 'other'", false),
        ("groups = [{ points = 1 }]", false),
        ("groups = [{ name = 'sample', points = -1 }]", false),
        ("stress.generate = 3", false),
    ];
    let workspaces = [
        ("defaults.time_limit = '3s'\nlanguages.cpp.flags = '-O3'", true),
        ("defaults.jobs = 3", false),
        ("languages.cpp.time_factor = 0", false),
    ];
    for (name, file, samples) in [
        ("problem", "problems/double/problem.toml", &problems[..]),
        ("ojudge", "ojudge.toml", &workspaces[..]),
    ] {
        let (validate, dir) = (validator(name), workspace());
        for &(text, is_right) in samples {
            assert_eq!(validate(&of_toml(text)).is_ok(), is_right, "{text}");
            let run = dir.write(file, text).run("test double -- true");
            assert_eq!(run.code, Some(if is_right { 1 } else { 2 }), "{text}\n{}", run.stderr);
        }
    }
}
