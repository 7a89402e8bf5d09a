//! What each mesh mode costs Ray. It prints the table of `docs/reference/performance.md`, and asserts nothing about
//! speed.

mod experiments {
    use std::time::{Instant, SystemTime, UNIX_EPOCH};

    use serde_json::Value;

    use crate::direct::{DIRECT, NO_MESH, run_job};
    use crate::harness::{Namespace, Ray, workloads};
    use crate::support::*;

    const ROUNDS: usize = 20;
    /// For the drivers to connect and warm up.
    const LEAD_SECONDS: u64 = 60;
    const MODES: [(&str, &str); 4] = [("no mesh", NO_MESH), ("sidecar", ""), ("direct", DIRECT), ("ambient", "")];
    const MEASURES: [(&str, &str); 4] = [
        ("objects", "Objects of 8 MB, MB/s"),
        ("all_reduce", "Gloo's all-reduce of 4 MB, MB/s"),
        ("calls", "Small actor calls a second"),
        ("calls_per_processor_second", "The same, for each second of Ray's own processor time"),
    ];

    /// The lower quartile, the median and the upper quartile.
    fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
    }

    /// The resident memory of the worker's Envoy, in MB.
    fn envoy_memory(namespace: &Namespace, ray: &Ray) -> String {
        let line = format!("exec {} --container istio-proxy -- ps -o rss= -C envoy", ray.worker().pod.name);
        namespace.kubectl(&line, "").stdout.trim().parse().map_or("none".into(), |kb: u64| (kb / 1000).to_string())
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments speed"]
    fn speed_of_each_mesh_mode() {
        let has_ztunnel = std::env::var_os("RAYGATE_ZTUNNEL").is_some();
        let modes: Vec<_> = MODES.into_iter().filter(|(name, _)| has_ztunnel || *name != "ambient").collect();
        if !has_ztunnel {
            println!("There is no column for ambient mode, since RAYGATE_ZTUNNEL is not set.");
        }
        let clusters = modes.iter().map(|&(name, spec)| {
            let namespace = match name {
                "no mesh" => Namespace::plain("speed"),
                "ambient" => Namespace::ambient_profile("speed"),
                _ => Namespace::sidecar_profile("speed"),
            };
            namespace.deploy(&workloads::without_token(&workloads::cluster_with_pytorch()), spec);
            let applied = Instant::now();
            let ray = Ray::ready(&namespace, "demo", 1);
            (namespace, ray, applied.elapsed().as_secs())
        });
        let clusters: Vec<_> = clusters.collect();
        let start = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + LEAD_SECONDS;
        let results: Vec<Value> = std::thread::scope(|scope| {
            let drivers = clusters.iter().enumerate().map(|(turn, (_, ray, _))| {
                let arguments = [start.to_string(), turn.to_string(), modes.len().to_string(), ROUNDS.to_string()];
                scope.spawn(move || run_job(&ray.head.pod, "speed.py", &arguments))
            });
            drivers.collect::<Vec<_>>().into_iter().map(|driver| driver.join().unwrap()).collect()
        });
        let whole: Vec<_> = (0..ROUNDS).filter(|&round| results.iter().all(|mode| !mode[round].is_null())).collect();
        assert!(whole.len() >= ROUNDS / 2, "the machine is too busy: only {} rounds began in time", whole.len());

        let row = |name: &str, cells: Vec<String>| println!("| {name} | {} |", cells.join(" | "));
        println!(
            "\n{} rounds. Medians, then the ratio to no mesh in the same round, with its quartiles.\n",
            whole.len()
        );
        row("", modes.iter().map(|(name, _)| name.to_string()).collect());
        for (key, name) in MEASURES {
            let value = |mode: &Value, round: usize| mode[round][key].as_f64().unwrap();
            let cell = |mode: &Value| {
                let [_, median, _] = quartiles(whole.iter().map(|&round| value(mode, round)));
                let ratios = whole.iter().map(|&round| value(mode, round) / value(&results[0], round));
                let [low, ratio, high] = quartiles(ratios);
                format!("{median:.0}: {ratio:.2} ({low:.2} to {high:.2})")
            };
            row(name, results.iter().map(cell).collect());
        }
        row("Seconds until ready", clusters.iter().map(|(.., seconds)| seconds.to_string()).collect());
        row("A worker's Envoy, MB", clusters.iter().map(|(namespace, ray, _)| envoy_memory(namespace, ray)).collect());
        assert!(results.iter().all(|mode| each(mode).count() == ROUNDS));
    }
}
