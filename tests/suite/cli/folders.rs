//! Folders and names as users keep them.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::audit::command;
use crate::support::*;

fn on(folder: &std::path::Path, line: &str) -> Out {
    run(raygate().args(line.split(' ')).current_dir(folder), "")
}

#[test]
fn links_and_pipes_neither_hang_a_run_nor_hide_a_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write(root, "0/ray.yaml", CLUSTER);
    for depth in 1..30 {
        std::fs::create_dir(root.join(depth.to_string())).unwrap();
        for name in ["a", "b"] {
            symlink(format!("../{}", depth - 1), root.join(format!("{depth}/{name}"))).unwrap();
        }
    }
    symlink(".", root.join("loop")).unwrap();
    symlink("absent", root.join("result")).unwrap();
    run(Command::new("mkfifo").arg(root.join("pipe.yaml")), "").ok();
    on(root, "render -n a .").ok().one("RayCluster");

    symlink("absent", root.join("policy.yaml")).unwrap();
    on(root, "render -n a .").fails("RG001", "policy.yaml: No such file");
}

#[test]
fn an_overlay_must_be_built_before_it_is_judged() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write(root, "base/ray.yaml", CLUSTER);
    for name in ["base", "bare", "overlay"] {
        write(root, &format!("{name}/kustomization.yaml"), "resources: [../elsewhere]\n");
    }
    write(root, "overlay/access.yaml", &access("x", ""));
    for name in ["bare", "overlay"] {
        for line in ["check @", "explain @", "diff @ base", "diff base @"] {
            let out = on(root, &line.replace('@', name));
            let status = if line.starts_with("diff") { 2 } else { 1 };
            assert!(out.status == status && (out.stdout.clone() + &out.stderr).contains("Build it"), "{line}: {out:?}");
        }
    }
    on(root, "explain base overlay").ok();
}

#[test]
fn what_cannot_be_read_is_no_answer_and_an_empty_old_is_one() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write(root, "ray.yaml", CLUSTER);
    write(root, "broken.yaml", "a: [");
    std::fs::create_dir(root.join("empty")).unwrap();
    for bad in ["broken.yaml", "absent.yaml"] {
        for line in
            ["can-reach ray.yaml @ --from plaintext --to demo --port 8265", "diff @ ray.yaml", "diff ray.yaml @"]
        {
            let out = on(root, &line.replace('@', bad));
            assert_eq!((out.status, &*out.stdout, out.codes()), (2, "", vec!["RG001"]), "{line}");
        }
    }
    assert!(on(root, "diff empty ray.yaml").stdout.contains("is new"));
    assert_eq!(on(root, "diff ray.yaml empty").status, 2);
    // It is what a failed build leaves in a pipe.
    assert_eq!(on(root, "can-reach --from plaintext --to demo --port 8265").status, 2);
}

#[test]
fn a_failed_init_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "ray.yaml", CLUSTER);
    let script = "ulimit -f 0; trap '' XFSZ; exec \"$0\" init --strict";
    let out = run(Command::new("bash").args(["-c", script, BINARY]).current_dir(&folder), "");
    assert!(out.stderr.contains("cannot write"), "{out:?}");
    assert_eq!(files_in(folder.path()).len(), 1);
}

#[test]
fn a_name_cannot_turn_the_text_around_it() {
    let out = command("render", &CLUSTER.replace("name: demo", "name: \"de\\u202emo\""));
    assert!(out.stderr.contains("\\u{202e}") && !out.stderr.contains('\u{202e}'), "{out:?}");
}
