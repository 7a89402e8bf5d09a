//! What once depended on the order of events, ten times over.

use crate::harness::Namespace;
use crate::kinds;

/// Two at a time, each in a new profile.
fn ten_times(what: &str, attempt: fn(&Namespace)) {
    let mut passed = 0;
    for _ in 0..5 {
        let runs = [(); 2].map(|()| std::thread::spawn(move || attempt(&Namespace::profile("again"))));
        passed += runs.into_iter().filter_map(|run| run.join().ok()).count();
        println!("{what}: {passed} so far");
    }
    assert_eq!(passed, 10);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_service_comes_up_and_is_upgraded() {
    ten_times("RayService came up and was upgraded", |profile| {
        // With any HTTP Service on Serve's port, the operator's sidecar keeps a connection that came too early.
        profile
            .apply("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 8000}]}}");
        for version in ["first", "second"] {
            profile.deploy(&kinds::service(version).join("---\n"), &format!("ingress: {{{}}}", kinds::HOSTS));
            kinds::serves(profile, version);
        }
    });
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_job_ends_complete() {
    ten_times("RayJob ended Complete", |profile| {
        profile.deploy(&kinds::job(), "");
        kinds::completes(profile, "train");
    });
}
