//! Derives the JSON Schemas under docs/schemas from the types that read those files.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::model::{FORMAT_VERSION, ObjectiveValue, Report};
use crate::problem::ExitCodes;
use crate::problem::load::discover::InputGlob;
use crate::problem::load::manifest::{ArgsByValidator, Manifest, Text, TimeLimit};
use crate::problem::workspace::settings::SettingsFile;
use crate::problem::workspace::solvers::table::Globs;
use crate::program::language::{LanguageDefinition, Pattern};
use crate::support::command::Command;
use crate::support::settings::deduction::Deduction;
use crate::support::settings::values::{Amount, Factor, FileName, Size, Time, Words};

const UPDATE: &str = "OJUDGE_UPDATE_SCHEMAS";

/// For the types that parse themselves, whose schemas cannot be derived.
macro_rules! described {
    ($($type:ident: |$generator:pat_param| $schema:tt)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

described! {
    Time: |_| {
        "type": "string",
        "pattern": quantity("[mM][sS]|[sS]([eE][cC])?|[mM]([iI][nN])?|[hH]"),
        "examples": ["1.5s", "500ms"],
    }
    Size: |_| {
        "type": "string",
        "pattern": quantity("[bB]|[kKmMgG]([iI]?[bB])?"),
        "examples": ["256MiB"],
    }
    TimeLimit: |others| { "anyOf": [others.subschema_for::<Time>(), { "const": "auto" }] }
    Amount: |_| { "type": "number", "minimum": 0, "maximum": 1e12 }
    Deduction: |_| {
        "description": "A number of points, or a share of the points earned.",
        "anyOf": [{ "type": "number", "minimum": 0 }, { "type": "string", "pattern": "%$" }],
    }
    Factor: |_| { "type": "number", "minimum": 0.01, "maximum": 100 }
    FileName: |_| {
        "type": "string",
        "pattern": "^[^/]+$",
        "maxLength": 255,
        "not": { "enum": [".", ".."] },
    }
    Words: |_| {
        "description": "A list of arguments, or one string that is split as a shell would.",
        "anyOf": [{ "type": "string" }, { "type": "array", "items": { "type": "string" } }],
    }
    Command: |_| {
        "description": "A line for the shell, or a list of words.",
        "anyOf": [{ "type": "string" }, { "type": "array", "items": { "type": "string" } }],
    }
    ArgsByValidator: |others| {
        "description": "Arguments for every validator, or a table of them by the validator's name.",
        "anyOf": [
            others.subschema_for::<Words>(),
            { "type": "object", "additionalProperties": others.subschema_for::<Words>() },
        ],
    }
    ObjectiveValue: |_| {
        "description": "An objective's value, or null where a case did not pass.",
        "type": ["number", "null"],
    }
    Text: |_| {
        "description": "The text itself, or the file that holds it.",
        "anyOf": [{ "type": "string" }, {
            "type": "object",
            "properties": { "file": { "type": "string" } },
            "required": ["file"],
            "additionalProperties": false,
        }],
    }
    ExitCodes: |_| {
        "anyOf": [
            { "type": "integer", "minimum": 0, "maximum": 255 },
            { "type": "array", "items": { "type": "integer", "minimum": 0, "maximum": 255 } },
            { "const": "any" },
        ],
    }
    InputGlob: |_| { "type": "string", "examples": ["*.cnf"] }
    Globs: |_| {
        "description": "A glob, or a list of them.",
        "anyOf": [{ "type": "string" }, { "type": "array", "items": { "type": "string" } }],
    }
    Pattern: |_| { "description": "A regular expression.", "type": "string" }
}

fn quantity(units: &str) -> String {
    format!(r"^\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*({units})\s*$")
}

fn derive<T: JsonSchema>(title: &str, adjust: fn(&mut Schema)) -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(adjust));
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["title"] = title.into();
    schema
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().expect("a list in the derived schema").push(item);
}

fn report() -> Value {
    let mut schema = derive::<Report>("ojudge's JSON report", |part| {
        // Rust's names for numbers mean nothing to a validator. Only an objective may be negative.
        if part.remove("format").is_some() {
            part.insert("minimum".to_owned(), 0.into());
        }
    });
    schema["properties"]["format_version"] = json!({ "const": FORMAT_VERSION });
    // It may be null, but a reader must never take its absence for 0.
    push(&mut schema["$defs"]["SubmissionResult"]["required"], "score".into());
    schema
}

fn problem() -> Value {
    let mut schema = derive::<Manifest>("problem.toml", for_toml);
    let alias = json!({ "description": "The same as `all`.", "const": "min" });
    push(&mut schema["$defs"]["Scoring"]["oneOf"], alias);
    schema
}

/// TOML has no null: an optional key is left out.
fn for_toml(part: &mut Schema) {
    part.remove("format");
    if part.get("default").is_some_and(Value::is_null) {
        part.remove("default");
    }
    if let Some(Value::Array(types)) = part.get_mut("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        part.insert("type".to_owned(), only.unwrap_or_default());
    }
    if let Some([Value::Object(real), null]) =
        part.get("anyOf").and_then(Value::as_array).cloned().as_deref()
        && null["type"] == "null"
    {
        part.remove("anyOf");
        part.ensure_object().extend(real.clone());
    }
}

fn docs(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "docs", name].iter().collect()
}

#[test]
fn the_published_schemas_are_current() {
    let settings = derive::<SettingsFile<LanguageDefinition>>("ojudge.toml", for_toml);
    for (name, schema) in [("report", report()), ("problem", problem()), ("ojudge", settings)] {
        let path = docs(&format!("schemas/{name}.schema.json"));
        let text = serde_json::to_string_pretty(&Schema::try_from(schema).unwrap()).unwrap() + "\n";
        if std::env::var_os(UPDATE).is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).is_ok_and(|published| published == text),
            "{} is out of date; to refresh it: {UPDATE}=1 cargo test --lib schemas",
            path.display()
        );
    }
}

#[test]
fn the_schema_or_the_manual_describes_every_field_of_the_report() {
    let manual = fs::read_to_string(docs("json.md")).unwrap();
    let schema = report();
    let parts = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let fields = parts.filter_map(|part| part["properties"].as_object()).flatten();
    let undescribed = fields.filter(|(_, field)| field.get("description").is_none());
    let (named, missing): (Vec<_>, Vec<_>) =
        undescribed.map(|(name, _)| name).partition(|name| manual.contains(&format!("`{name}`")));
    assert!(!named.is_empty() && missing.is_empty(), "docs/json.md lacks {missing:?}");
}
