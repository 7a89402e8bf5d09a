//! Asserts what must hold for any input. `.ci/fuzz` searches for inputs that break it, and the tests replay those.

use super::render::Render;
use super::{files, run_function, validator};
use crate::config::CheckSpec;
use crate::krm::{Item, ResourceList, stream};
use crate::report::{Report, Severity};

/// Runs `input` through the function, `render` and `check`.
///
/// # Panics
/// Panics if one of the three panics, if a failure has no coded error or changes the input, if a success loses an
/// object, or if a second run changes anything.
pub fn assert_sound(input: &[u8]) {
    let shown = String::from_utf8_lossy;
    let first = run_function(input, None);
    if first.success {
        let second = run_function(&first.stdout, None);
        assert!(second.success, "{}", second.stderr);
        assert_eq!(shown(&first.stdout), shown(&second.stdout));
    } else {
        assert!(first.stderr.contains("error RG") || (first.stderr.contains("warning RG") && sets_fail_on(input)));
        let contents = |bytes: &[u8]| {
            let list = files::InputBytes::new(bytes.into()).decode(None, &mut Report::default(), ResourceList::read)?;
            Some(list.items.iter().chain(&list.function_config).map(|item| item.value().clone()).collect::<Vec<_>>())
        };
        assert!(first.stdout == input || contents(input).is_some_and(|all| Some(all) == contents(&first.stdout)));
    }

    let rendered = |bytes: &[u8]| {
        let mut report = Report::default();
        let items = files::parse(bytes.into(), stream::From::StandardInput, &mut report);
        validator::validate(&items, &CheckSpec::default(), None, &mut Report::default());
        // A RayAccess does not reach the output, so a second run would use another configuration.
        let has_config = items.iter().any(|item| item.value()["kind"] == crate::config::KIND);
        let bystanders: Vec<_> = items.iter().filter(|item| is_unrelated(item)).cloned().collect();
        let out = Render::with_own_configs(items, Some("a"), &mut report).map(|items| written(&items));
        match &out {
            Some(text) => {
                let after = files::parse(text.as_bytes().into(), stream::From::Tool, &mut report);
                assert!(!report.has_errors(), "{:?}", report.findings());
                assert!(bystanders.iter().all(|item| after.iter().any(|kept| kept.value() == item.value())), "{text}");
            }
            None => assert!(report.has_errors() || (report.reaches(Severity::Warning) && sets_fail_on(bytes))),
        }
        assert!(report.findings().iter().all(|finding| finding.to_string().lines().count() == 1));
        (out, has_config)
    };
    if let (Some(first), false) = rendered(input) {
        assert_eq!(rendered(first.as_bytes()).0, Some(first));
    }
}

fn written(items: &[Item]) -> String {
    let mut bytes = Vec::new();
    assert!(stream::write(items, &mut bytes).is_ok());
    String::from_utf8_lossy(&bytes).into()
}

fn sets_fail_on(input: &[u8]) -> bool {
    String::from_utf8_lossy(input).contains("failOn")
}

/// Whether `item` is an object that has nothing to do with Ray or raygate.
fn is_unrelated(item: &Item) -> bool {
    let text = item.value().to_string();
    !item.resource().kind().is_empty() && !text.contains("ray.io/") && !text.contains("raygate")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn inputs(folder: &str) -> Vec<Vec<u8>> {
        let mut paths: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(folder)
            .read_dir()
            .unwrap()
            .flatten()
            .map(|e| e.path())
            .collect();
        paths.sort();
        paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
    }

    fn assert_all_sound(inputs: impl Iterator<Item = Vec<u8>>) {
        for input in inputs {
            assert!(std::panic::catch_unwind(|| assert_sound(&input)).is_ok(), "{}", String::from_utf8_lossy(&input));
        }
    }

    #[test]
    fn what_the_fuzzer_found_stays_mended() {
        assert_all_sound(inputs("tests/fuzz/found").into_iter());
    }

    #[test]
    fn mangled_seeds_are_handled() {
        const PIECES: [&str; 24] = [
            "", "\n", "\r", " ", "\t", "é", "- ", ": ", "#", "&a ", "*a", "{", "}", "[", "]", ",", "|", "? ", "!!str ",
            "null", "'", "\n---\n", "\n...\n", "0",
        ];
        let (seeds, mut rng) = (inputs("tests/fuzz/seeds"), fastrand::Rng::with_seed(1));
        let rounds = std::env::var("RAYGATE_FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
        assert_all_sound((0..rounds).map(|round| {
            let mut input = seeds[round % seeds.len()].clone();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..input.len());
                let end = input.len().min(at + rng.usize(..3) * rng.usize(..12));
                input.splice(at..end, PIECES[rng.usize(..PIECES.len())].bytes());
            }
            input
        }));
    }
}
