//! raygate beside `kustomize cfg cat`, which is the least that a function on kyaml must do: read and write.
//! It prints the table of `docs/reference/performance.md`.

mod audit;
mod inputs;
mod measure;
mod shapes;

use std::time::Duration;

use anyhow::Result;
use inputs::{CLUSTER, access, clusters, crds, profiles, resource_list, stream};
use measure::{Bench, Cost, Job};

const CAT: &str = "kustomize cfg cat";
const CAT_LIST: &str = "kustomize cfg cat --wrap-kind ResourceList --wrap-version config.kubernetes.io/v1";
const SHORT: Duration = Duration::from_secs(3);

fn job<'a>(line: &'a str, input: &'a str, output: &'a str) -> Job<'a> {
    Job { line, input, output }
}

/// One line of the table. The limits are on our time and memory, as multiples of the other's.
fn row(work: &str, ours: Cost, (name, other): (&str, Cost), limits: (Option<f64>, Option<f64>)) {
    let shown = |Cost { seconds, megabytes }| {
        let time = if seconds < 0.1 { format!("{:.1} ms", seconds * 1e3) } else { format!("{seconds:.2} s") };
        format!("{time}, {megabytes:.0} MB")
    };
    let verdict = |ratio: f64, limit: f64| if ratio <= limit { "within" } else { "**misses**" };
    let judged = |ratio: f64, limit: Option<f64>| match limit {
        Some(limit) if limit < 0.1 => format!("{ratio:.3} ({} {limit})", verdict(ratio, limit)),
        Some(limit) => format!("{ratio:.2} ({} {limit})", verdict(ratio, limit)),
        None => format!("{ratio:.2}"),
    };
    let (time, memory) =
        (judged(ours.seconds / other.seconds, limits.0), judged(ours.megabytes / other.megabytes, limits.1));
    println!("| {work} | {} | {name}: {} | {time} | {memory} |", shown(ours), shown(other));
}

/// `line` on the files `small` and `large`, then `check` on what it made of them.
fn scale(bench: &Bench, work: &str, lines: [&str; 2]) -> Result<()> {
    let [small, large] = bench.race(&[job(lines[0], "small", "out"), job(lines[1], "large", "large-out")], SHORT)?;
    row(&format!("10 × {work}"), large, ("1 ×", small), (Some(12.0), Some(12.0)));
    let check = "raygate check -o text";
    let [small, large] = bench.race(&[job(check, "out", "sink"), job(check, "large-out", "sink")], SHORT)?;
    row("`check` on that", large, ("1 ×", small), (Some(12.0), Some(12.0)));
    Ok(())
}

fn mostly_crds(bench: &Bench) -> Result<()> {
    let with_cluster = |bytes| crds(bytes).map(|crds| [crds, vec![CLUSTER.into()]].concat());
    let (small, large) = (with_cluster(8_000_000)?, with_cluster(80_000_000)?);
    for (form, write, ours, theirs) in [
        ("a stream", stream as fn(&[String]) -> String, "raygate render -n team-a", CAT),
        ("a ResourceList", resource_list, "raygate -n team-a", CAT_LIST),
    ] {
        bench.write("small", &write(&small))?;
        bench.write("large", &write(&large))?;
        let [own, other] = bench.race(&[job(ours, "small", "out"), job(theirs, "small", "sink")], SHORT)?;
        row(&format!("8 MB of CRDs and a RayCluster, as {form}"), own, ("`cfg cat`", other), (Some(0.1), Some(0.25)));
        scale(bench, "the CRDs", [ours, ours])?;
    }
    Ok(())
}

fn many_workloads(bench: &Bench) -> Result<()> {
    bench.write("small.yaml", &profiles(1000))?;
    bench.write("large.yaml", &profiles(10_000))?;
    for (work, what, small, large, lines) in [
        (
            "1,000 RayClusters",
            "the clusters",
            stream(&clusters(1000)),
            stream(&clusters(10_000)),
            ["raygate render"; 2],
        ),
        (
            "1 RayCluster over 1,000 profiles",
            "the profiles",
            CLUSTER.into(),
            CLUSTER.into(),
            ["raygate render --config small.yaml", "raygate render --config large.yaml"],
        ),
    ] {
        bench.write("small", &small)?;
        bench.write("large", &large)?;
        let [own, other] = bench.race(&[job(lines[0], "small", "out"), job(CAT, "out", "sink")], SHORT)?;
        row(work, own, ("`cfg cat` of our output", other), (Some(1.0), None));
        scale(bench, what, lines)?;
    }
    Ok(())
}

fn one_cluster(bench: &Bench) -> Result<()> {
    bench.write("small", CLUSTER)?;
    let [own, other] =
        bench.race(&[job("raygate render -n team-a", "small", "out"), job(CAT, "small", "sink")], SHORT)?;
    row("1 RayCluster", own, ("`cfg cat`", other), (Some(0.5), None));
    Ok(())
}

fn whole_build(bench: &Bench) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let cat = "plugins/example.com/v1/cat/Cat";
    bench.write(cat, "#!/bin/sh\nexec cat\n")?;
    std::fs::set_permissions(bench.folder.join(cat), std::fs::Permissions::from_mode(0o755))?;
    bench.run(&[], &job("raygate install", cat, "sink"))?;
    let (all, listed) = (stream(&crds(8_000_000)?), "resources: [crds.yaml, raycluster.yaml]\ntransformers");
    for (name, role, config) in [
        ("plugin", listed, access("")),
        ("cat", listed, "{apiVersion: example.com/v1, kind: Cat, metadata: {name: cat}}\n".into()),
        ("generator", "resources: [crds.yaml]\ngenerators", access("files: [raycluster.yaml]")),
    ] {
        bench.write(&format!("{name}/kustomization.yaml"), &format!("namespace: team-a\n{role}: [config.yaml]\n"))?;
        for (file, text) in [("config", config.as_str()), ("crds", &all), ("raycluster", CLUSTER)] {
            bench.write(&format!("{name}/{file}.yaml"), text)?;
        }
    }
    let lines = ["plugin", "cat", "generator"].map(|name| format!("kustomize build --enable-alpha-plugins {name}"));
    let [plugin, cat, generator] = bench.race(&lines.each_ref().map(|line| job(line, cat, "sink")), 30 * SHORT)?;
    row("`kustomize build` of the 8 MB, as a plugin", plugin, ("`cat` as the plugin", cat), (Some(1.05), None));
    row("The same, as a generator", generator, ("`cat` as the plugin", cat), (None, None));
    Ok(())
}

/// `cargo bench -- WORD` runs only the parts whose name holds it.
fn main() -> Result<()> {
    type Part = fn(&Bench) -> Result<()>;
    let folder = tempfile::tempdir()?;
    let bench = Bench { folder: folder.path().into() };
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| work | raygate | compared with | time ratio | memory ratio |\n|---|---|---|---|---|");
    let parts: [(&str, Part); 6] = [
        ("crds", mostly_crds),
        ("workloads", many_workloads),
        ("one", one_cluster),
        ("build", whole_build),
        ("audit", audit::growth),
        ("analyzer", audit::analyzer),
    ];
    parts.iter().filter(|(name, _)| name.contains(&wanted)).try_for_each(|(_, part)| part(&bench))
}
