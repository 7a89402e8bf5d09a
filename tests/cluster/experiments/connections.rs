//! How many connections a head takes under a range of ports. It prints the figures of `performance.md`.

use crate::direct::run_job;
use crate::harness::{Namespace, Ray, workloads};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments connections"]
fn a_head_takes_about_as_many_connections_as_its_range_has_ports() {
    // A sidecar takes two files for each connection, so the script stops at 8,000 to stay within a usual limit of files.
    let narrow = "[{name: net.ipv4.ip_local_port_range, value: '40000 41999'}]";
    for (name, sysctls, expected) in [("2,000 ports", narrow, 3_500..=4_000), ("raygate's range", "[]", 8_000..=8_000)]
    {
        let changes = [
            ("/spec/headGroupSpec/template/spec/securityContext/sysctls", sysctls),
            ("/spec/workerGroupSpecs/0/rayStartParams/resources", r#"'''{"worker": 1}'''"#),
        ];
        let profile = Namespace::profile("connections");
        profile.deploy(&with(&workloads::cluster(), &changes), "");
        let counted = run_job(&Ray::ready(&profile, "demo", 1).head.pod, "connections.py", &[]);
        println!("{name}: {counted}");
        assert!(expected.contains(&counted["connections"].as_u64().unwrap()), "{name}: {counted}");
    }
}
