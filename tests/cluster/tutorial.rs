//! The tutorial's commands, taken from the page, and the dashboard that it ends at.

use crate::harness::process::command;
use crate::harness::{Namespace, Ray, dashboard, gateway, workloads};
use crate::support::manual::{Block, blocks};
use crate::support::*;

/// Each command must succeed, unless the page says that it fails, and print each line of the text block after it.
fn follow(steps: &[Block], folder: &std::path::Path) {
    let binaries = std::path::Path::new(BINARY).parent().unwrap();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.language == "sh") {
        let mut shell = command("bash -euo pipefail -c");
        shell.arg(step.text.replace("rayproject/ray:2.61.0", &workloads::image())).current_dir(folder);
        shell.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        let out = run(shell.env("KUSTOMIZE_PLUGIN_HOME", folder.join(".plugins")), "");
        let printed = out.stdout + &out.stderr;
        println!("{printed}");
        assert_eq!(out.status != 0, step.lead.contains("<!-- The command fails. -->"), "{}{printed}", step.text);
        for line in steps.get(index + 1).iter().filter(|next| next.language == "text").flat_map(|it| it.text.lines()) {
            assert!(printed.contains(line.trim_end_matches(" …")), "{} does not print {line}:\n{printed}", step.text);
        }
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn the_tutorial_leads_to_a_dashboard_in_each_of_two_profiles() {
    let profiles = ["team-a", "team-b"].map(Namespace::profile);
    let mut steps = blocks("docs/learning/tutorial.md");
    for step in &mut steps {
        step.text = step.text.replace("team-a", &profiles[0].name).replace("team-b", &profiles[1].name);
    }
    let (folder, (clean_up, steps)) = (tempfile::tempdir().unwrap(), steps.split_last().unwrap());
    follow(steps, folder.path());

    for (own, other) in [(&profiles[0], &profiles[1]), (&profiles[1], &profiles[0])] {
        let (ray, path) = (Ray::ready(own, "demo", 1), format!("/ray/{}/demo/", own.name));
        dashboard::loads(&ray, &format!("{}{path}", gateway::URL), &[&gateway::as_user(&own.owner())]);
        assert_eq!(gateway::request(&other.owner(), &path, &[]).body, "RBAC: access denied");
    }
    let first = &profiles[0];
    let (url, ray) = (
        gateway::logged_in(&first.owner(), &format!("/ray/{}/demo/#/cluster", first.name)),
        Ray::ready(first, "demo", 1),
    );
    dashboard::renders(&ray, &url, "tutorial");
    crate::login::admits_nobody_else(first, &profiles[1], &ray);

    follow(std::slice::from_ref(clean_up), folder.path());
    assert_eq!(first.kubectl("get rayclusters.ray.io,ingresses --output name", "").ok().stdout, "");
}
