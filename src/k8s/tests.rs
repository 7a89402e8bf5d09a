//! Holds the readers against the definitions of their kinds, so that no field is dropped in silence.

use std::fmt::Debug;

use serde_json::{Value, json};

use super::foreign::for_each_reader;
use super::read::is_harmless;
use super::*;
use crate::yaml;

/// One field of a schema: its keys, and two values of the root that differ only in it.
struct Sample {
    keys: Vec<String>,
    with: Value,
    without: Value,
}

fn samples(schema: &Value) -> Vec<Sample> {
    let within = |inner: &Value, key: Option<&str>, wrap: &dyn Fn(Value) -> Value| {
        let lift = |it: Sample| Sample {
            keys: key.map(String::from).into_iter().chain(it.keys).collect(),
            with: wrap(it.with),
            without: if it.without.is_null() && key.is_none() { Value::Null } else { wrap(it.without) },
        };
        samples(inner).into_iter().map(lift).collect::<Vec<_>>()
    };
    if let Some(fields) = schema["properties"].as_object() {
        return fields.iter().flat_map(|(key, it)| within(it, Some(key), &|value| json!({key: value}))).collect();
    }
    let with = match schema["type"].as_str() {
        Some("array") => return within(&schema["items"], None, &|value| json!([value])),
        Some("object") if schema["additionalProperties"].is_object() => {
            return within(&schema["additionalProperties"], None, &|value| json!({"1": value}));
        }
        Some("object") => json!({"1": "1"}),
        Some("boolean") => json!(true),
        Some("string") => json!("1"),
        _ => json!(1),
    };
    vec![Sample { keys: Vec::new(), with, without: Value::Null }]
}

/// The fields that are read, harmless and left over, and the names of those that are none of these.
#[derive(Default, Debug)]
struct Tally {
    counts: [usize; 3],
    dropped: Vec<String>,
}

fn tally_fields<T: Kind + Debug>((definition, tally): (&Value, &mut Tally)) {
    let kind = definition["names"]["kind"].as_str().unwrap();
    if !T::KINDS.contains(&kind) || !T::GROUPS.contains(&definition["group"].as_str().unwrap()) {
        return;
    }
    let versions = definition["versions"].as_array().unwrap().iter();
    for it in versions.flat_map(|version| samples(&version["schema"]["openAPIV3Schema"]["properties"][T::ROOT])) {
        let (with, without) = (Read::<T>::of_root(it.with), Read::<T>::of_root(it.without));
        let fates = [
            format!("{:?}", with.spec) != format!("{:?}", without.spec),
            (1..=it.keys.len()).any(|end| is_harmless::<T>(&it.keys[..end].join("."))),
            !with.left_over.is_empty(),
        ];
        match fates.iter().position(|holds| *holds) {
            Some(fate) => tally.counts[fate] += 1,
            None => tally.dropped.push(format!("{kind}: {}", it.keys.join("."))),
        }
    }
}

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn every_field_of_a_definition_is_read_or_harmless_or_left_over() {
    let folder = std::path::Path::new(&std::env::var("RAYGATE_TEST_DATA").expect("set RAYGATE_TEST_DATA")).join("crds");
    let mut tally = Tally::default();
    for file in std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file()) {
        for text in std::fs::read_to_string(file).unwrap().split("\n---\n") {
            let object = serde_json::to_value(yaml::read(text, yaml::Typing::Kubernetes).unwrap()).unwrap();
            if object["kind"] == "CustomResourceDefinition" {
                for_each_reader!(tally_fields, (&object["spec"], &mut tally));
            }
        }
    }
    assert!(tally.dropped.is_empty() && tally.counts.iter().all(|count| *count > 20), "{tally:#?}");
}
