//! What holds for any workload in any style of YAML, on seeded input.

use serde_json::{Value, json};

use crate::support::generator::{Generator, rounds};
use crate::support::styles::styled;
use crate::support::*;

/// `original` with the edits that `edited` says it has, read from the record as `docs/contributing/architecture.md`
/// describes it.
fn with_recorded_edits(original: &Value, edited: &Value) -> Value {
    let mut value = original.clone();
    let ours =
        edited["metadata"]["annotations"].as_object().unwrap().iter().filter(|(key, _)| key.starts_with("raygate.fn/"));
    let lines = documents(
        &edited["metadata"]["annotations"]["raygate.fn/inserted"].as_str().unwrap().replace("\n{", "\n---\n{"),
    );
    let mut lines: Vec<_> =
        lines.iter().flat_map(|line| each(&line["at"]).map(move |at| (at.as_str().unwrap(), line))).collect();
    lines.sort_by_key(|(at, _)| at.matches('/').count());
    for (at, line) in lines {
        let at = at.strip_prefix('/').map_or(format!("spec/{at}"), str::to_owned);
        let target = at.split('/').fold(&mut value, |value, step| match step.split_once('=') {
            Some((index, _)) => &mut value[index.parse::<usize>().unwrap()],
            None => &mut value[step.trim_start_matches('+')],
        });
        if target.is_null() && line["add"].is_array() {
            *target = json!([]);
        }
        for (key, set) in line["set"].as_object().into_iter().flatten() {
            assert!(target[key].is_null() || key == "enableIngress", "{key} was the user's");
            target[key] = set.clone();
        }
        each(&line["add"]).for_each(|element| target.as_array_mut().unwrap().push(element.clone()));
    }
    ours.for_each(|(key, text)| value["metadata"]["annotations"][key] = text.clone());
    value
}

#[test]
fn the_style_of_the_text_changes_nothing_and_only_the_planned_edits_are_made() {
    let (mut aliases, mut merges) = (0, 0);
    for seed in 0..rounds(150) {
        let mut generator = Generator::new(seed);
        let (mut workload, (spec, _)) = (generator.workload("demo"), generator.access());
        workload["spec"]["notes"] = json!("one\n---\ntwo: é\n");
        let config = with(&access("ray-access", ""), &[("/spec", &spec.to_string())]);
        let bystander =
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": workload["spec"]});
        let [before, text, after] = [&bystander, &workload, &bystander].map(|value| styled(value, &mut generator));
        assert_eq!(yaml(&text), workload, "the test wrote this wrongly:\n{text}");
        aliases += usize::from(text.contains(": *a"));
        merges += usize::from(text.contains("<<:"));

        let as_list = generator.one_in(2);
        let apply = |input: &str| if as_list { function(input) } else { render_with(input, &config) };
        let item = |text: &str| {
            if as_list {
                format!("- {}\n", text.trim_end_matches('\n').replace('\n', "\n  "))
            } else {
                format!("---\n{text}")
            }
        };
        let (head, tail) = match as_list {
            true => ("kind: ResourceList\nitems:\n", format!("functionConfig: {}\n", yaml(&config))),
            false => ("", String::new()),
        };
        let input = format!("{head}{}{}{}{tail}", item(&before), item(&text), item(&after));
        let out = apply(&input);
        assert_eq!(out.status, 0, "seed {seed}: {}\n{text}", out.stderr);

        let untouched = out.stdout.starts_with(&format!("{head}{}", item(&before)))
            && out.stdout.contains(&format!("{}{tail}", item(&after)));
        assert!(untouched, "seed {seed}:\n{}", out.stdout);
        let objects = out.objects();
        let own = &objects[1..objects.len() - 1];
        assert_eq!(own, render_with(&stream(&[workload.clone()]), &config).ok().objects(), "seed {seed}:\n{text}");
        let edited = own.last().unwrap();
        assert_eq!(*edited, with_recorded_edits(&workload, edited), "seed {seed}:\n{text}");
        let middle = &out.stdout[head.len() + item(&before).len()..out.stdout.rfind(&item(&after)).unwrap()];
        for (at, _) in text.match_indices("# note") {
            assert!(
                middle.contains(text[at..].lines().next().unwrap()),
                "seed {seed} lost a comment:\n{text}\n{middle}"
            );
        }
        let again = apply(&out.stdout).stdout;
        assert!(
            again == out.stdout,
            "seed {seed}: {:?}\n{text}",
            again.lines().zip(out.stdout.lines()).find(|(a, b)| a != b)
        );
    }
    assert!(aliases > 20 && merges > 20, "{aliases} {merges}");
}
