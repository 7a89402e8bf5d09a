//! How many connections a head takes under each of the two sysctls. It prints the figures of `performance.md`.

use crate::direct::run_job;
use crate::harness::{Namespace, Ray, workloads};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments connections"]
fn a_head_takes_about_as_many_connections_as_its_range_has_ports() {
    let reserved = "[{name: net.ipv4.ip_local_reserved_ports, value: '33060,44217,44227,50000-50075,52365,61616'}]";
    for (name, sysctls, fewest) in [("raygate's range", "[]", 10_000), ("reserved ports", reserved, 25_000)] {
        let changes = [
            ("/spec/headGroupSpec/template/spec/securityContext/sysctls", sysctls),
            ("/spec/workerGroupSpecs/0/rayStartParams/resources", r#"'''{"worker": 1}'''"#),
        ];
        let profile = Namespace::profile("connections");
        profile.deploy(&with(&workloads::cluster(), &changes), "");
        let counted = run_job(&Ray::ready(&profile, "demo", 1).head.pod, "connections.py", &[]);
        println!("{name}: {counted}");
        assert!(counted["connections"].as_u64().unwrap() >= fewest, "{name}: {counted}");
    }
}
