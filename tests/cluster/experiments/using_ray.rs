//! The commands of the page for data scientists, taken from the page.

use crate::harness::process::command;
use crate::harness::{Namespace, Ray, gateway, workloads};
use crate::kinds;
use crate::support::manual::blocks;
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn each_command_prints_what_the_page_shows() {
    let profile = Namespace::profile("team-a");
    let mut steps = blocks("docs/learning/using-ray.md");
    steps.iter_mut().for_each(|step| step.text = step.text.replace("team-a", &profile.name));
    let grants = yaml(&steps.iter().find(|it| it.language == "yaml").unwrap().text);
    profile.deploy(&workloads::cluster(), &format!("access: {{grants: {grants}}}"));
    let notebook = profile.caller("default-editor");
    Ray::ready(&profile, "demo", 1);
    kinds::opens_to_its_owner(&profile, "demo");

    for (index, step) in steps.iter().enumerate().filter(|(_, it)| ["sh", "python"].contains(&&*it.language)) {
        let out = if step.lead.contains("<!-- In a notebook. -->") {
            let program = if step.language == "sh" { "bash -eu" } else { "python" };
            notebook.exec(&["bash", "-c", &format!("cd && timeout 240 {program}")], &step.text)
        } else {
            let user = if step.lead.contains("As the colleague") { "ana@example.com".into() } else { profile.owner() };
            let mut shell = command("timeout 240 bash -euc");
            run(shell.arg(&step.text).env("HOME", std::env::temp_dir()).env("TOKEN", gateway::token(&user)), "")
        };
        let shown = steps.get(index + 1).filter(|next| next.language == "text").map_or("demo", |it| it.text.trim());
        assert!(out.status == 0 && out.stdout.contains(shown), "{}{out:?}", step.text);
    }
    let refused = gateway::request("ana@example.com", &format!("/ray/{}/demo/api/jobs/", profile.name), &["-XPOST"]);
    assert_eq!((refused.status, &*refused.body), (403, "RBAC: access denied"));
}
