//! Holds every pattern against the messages that it was written for.

use std::collections::BTreeMap;

use super::*;

const LANGUAGES: &str = include_str!("../../program/language/languages.toml");

/// The keys of a language that hold a sign.
const LANGUAGE_KEYS: [&str; 2] = ["crash", "out_of_memory"];

/// The table, with the parts that only tests read.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SampledTable {
    signs: HashMap<Sign, Vec<SampledWording>>,
    /// By a language's id, and then by its key.
    language_samples: BTreeMap<String, BTreeMap<String, Vec<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SampledWording {
    pattern: String,
    samples: Vec<String>,
    captures: Option<String>,
}

fn table() -> SampledTable {
    toml::from_str(SOURCE).unwrap()
}

#[test]
fn every_sign_is_in_the_table() {
    // The schema has an entry for each variant.
    let schema = schemars::schema_for!(Sign);
    let table = table();
    for variant in schema.get("oneOf").unwrap().as_array().unwrap() {
        let sign = Sign::deserialize(&variant["const"]).expect("each sign has a doc comment");
        assert!(table.signs.contains_key(&sign), "{sign:?} has no wording");
    }
}

#[test]
fn every_wording_matches_its_samples() {
    for (sign, wordings) in table().signs {
        for SampledWording { pattern, samples, captures } in wordings {
            assert!(!samples.is_empty(), "{pattern} has no sample");
            let regex = Regex::new(&pattern).unwrap();
            for sample in &samples {
                assert!(regex.is_match(sample), "{pattern} does not match {sample}");
                assert!(sign.is_in(sample), "{sign:?} is not in {sample}");
            }
            let first_group = regex.captures(&samples[0]).unwrap().get(1);
            assert_eq!(first_group.map(|group| group.as_str()), captures.as_deref(), "{pattern}");
        }
    }
}

#[test]
fn every_sign_of_a_language_matches_its_samples() {
    let mut samples = table().language_samples;
    let languages: toml::Table = LANGUAGES.parse().unwrap();
    for (id, language) in languages {
        let mut samples_by_key = samples.remove(&id).unwrap_or_default();
        for key in LANGUAGE_KEYS {
            let Some(pattern) = language.get(key) else { continue };
            let regex = Regex::new(pattern.as_str().unwrap()).unwrap();
            let samples = samples_by_key.remove(key).unwrap_or_default();
            assert!(!samples.is_empty(), "{id}.{key} has no sample");
            for sample in samples {
                assert!(regex.is_match(&sample), "{id}.{key} does not match {sample}");
            }
        }
        assert!(samples_by_key.is_empty(), "{id} has samples for no sign: {samples_by_key:?}");
    }
    assert!(samples.is_empty(), "samples for no language: {samples:?}");
}

#[test]
fn a_programs_own_remarks_give_no_sign() {
    for sign in table().signs.into_keys() {
        assert!(!sign.is_in("debug: n = 3, key not in the map\n"), "{sign:?}");
    }
}

#[test]
fn the_first_occurrence_counts_whatever_the_tables_order() {
    let text = "open: Too many open files\nsh: 1: Cannot fork";
    assert_eq!(Sign::Shortage.find(text), Some("Too many open files"));
    assert_eq!(Sign::Shortage.find_all(text), ["Too many open files", "Cannot fork"]);
}

#[test]
fn a_programs_own_not_found_is_no_interrupted_call() {
    assert!(!Sign::CallInterrupted.is_in("key 7: not found"));
}
