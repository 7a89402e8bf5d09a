//! Bad input: a coded error with its file and line, status 1, and nothing lost.

use std::process::{Command, Stdio};

use crate::support::*;

/// The line of the last `text` in `input`.
fn line_of(input: &str, text: &str) -> usize {
    input[..input.rfind(text).unwrap()].matches('\n').count() + 1
}

#[test]
fn an_error_has_its_file_and_line_and_nothing_is_printed_to_apply() {
    let folder = tempfile::tempdir().unwrap();
    let params = "rayStartParams: {}";
    for (old, new, code, words) in [
        ("  name: demo", "\tname: demo", "RG001", "tabs"),
        ("  name: demo", "  name:\u{a0}demo\n  labels: {}", "RG001", "non-breaking"),
        ("replicas: 2", "replicas: 2: 3", "RG001", "not valid YAML"),
        ("replicas: 2", "replicas: *nowhere", "RG001", "anchor"),
        ("replicas: 2", "<<: 2", "RG001", "merge key"),
        ("name: demo", "name: {{ .Release.Name }}-ray", "RG001", "Helm"),
        ("replicas: 2", "replicas: {{ add 1 2 }}", "RG001", "Helm"),
        ("    minReplicas: 0", "    {{- if .Values.min }}", "RG001", "Helm"),
        ("name: demo", "name: {{name}}", "RG001", "Quote"),
        ("    minReplicas: 0", "    replicas: 3", "RG006", "`replicas` stands twice"),
        ("name: demo", "name: Demo_1", "RG006", "metadata.name"),
        ("name: demo", &format!("name: {}", "x".repeat(54)), "RG006", "at most 53"),
        (params, "rayStartParams: [a]", "RG006", "workerGroupSpecs[0].rayStartParams"),
        (params, "rayStartParams: {max-worker-port: 99999}", "RG031", "1 to 65535"),
        (params, "rayStartParams: {max-worker-port: 2000}", "RG031", "lower first"),
        ("- name: ray-worker", "- ports: [{containerPort: 70000}]", "RG006", "containerPort"),
    ] {
        // After another document, and also as a member of a List.
        let cluster = CLUSTER.replace(old, new);
        let listed = format!("kind: List\nitems:\n- kind: Other\n- {}\n", cluster.trim_end().replace('\n', "\n  "));
        for input in
            [joined(&["# top\nkind: Other\n", &cluster]), listed].iter().take(if new.contains('\t') { 1 } else { 2 })
        {
            write(folder.path(), "ray.yaml", input);
            let out = run(raygate().args(["render", "ray.yaml"]).current_dir(folder.path()), "").fails(code, words);
            let place = format!("ray.yaml:{}: ", line_of(input, new.lines().next().unwrap().trim()));
            assert!(out.stderr.contains(&place) && out.stdout.is_empty(), "wanted {place}\n{}", out.stderr);
        }
    }
}

#[test]
fn malformed_workloads_name_their_field() {
    for (input, code, words) in [
        ("just: values\n".into(), "RG001", "no `kind`"),
        (CLUSTER.replace("  name: demo", "  labels: {}"), "RG006", "metadata.name"),
        (CLUSTER.replace("  name: demo", "  name: demo\n  namespace: 123"), "RG006", "metadata.namespace"),
        (with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers", "[]")]), "RG006", "no container"),
        (with(CLUSTER, &[("/metadata", "[demo]")]), "RG006", "expected a mapping"),
        (with(CLUSTER, &[("/spec/headGroupSpec/template/metadata", "[]")]), "RG006", "template.metadata"),
        (with(CLUSTER, &[("/spec", "{}")]), "RG006", "spec.headGroupSpec"),
    ] {
        assert_eq!(render_a(&input, "").fails(code, words).stdout, "");
    }
    let utf16: Vec<u8> = "\u{feff}kind: A".encode_utf16().flat_map(u16::to_le_bytes).collect();
    run(raygate().arg("render"), utf16).fails("RG001", "Save it as UTF-8");
    run(raygate().arg("render"), b"kind: A\n# caf\xe9\n").fails("RG001", "<stdin>:2: this is not UTF-8");
}

#[test]
fn a_configurations_errors_have_their_line_too() {
    let config = "apiVersion: raygate.fn/v1alpha1\nkind: RayAccess\nspec:\n  mesh:\n    enabled: true\n    workerPorts: 1-2\n  files:\n  - ../up.yaml\n";
    render_with(CLUSTER, config).fails("RG003", "access.yaml:6: ");
    render_with(CLUSTER, &config.replace("1-2", "null")).fails("RG005", "access.yaml:8: ");

    let list = resource_list(CLUSTER, &format!("\n  {}", config.replace('\n', "\n  ")));
    let results = yaml(&function(&list).stdout)["results"].take();
    assert_eq!(results[0]["tags"]["line"], line_of(&list, "workerPorts").to_string());
    // kpt rewrites each file for the function, so only the file and the field can be told.
    let tracked =
        with(CLUSTER, &[("/metadata/annotations/config.kubernetes.io~1path", "a.yaml"), ("/metadata/name", "X")]);
    function(&resource_list(&tracked, "")).fails("RG006", "a.yaml: RayCluster X: metadata.name");
    let built = with(CLUSTER, &[("/metadata/annotations/kustomize.config.k8s.io~1id", "x")]);
    function(&resource_list(&built, &access("x", "platform: x"))).fails("RG003", "RG003: RayAccess x: spec.platform");
}

/// In at most 1 GiB of address space.
fn capped(input: impl AsRef<[u8]>) -> Out {
    run(Command::new("bash").args(["-c", "ulimit -v 1048576 && exec \"$0\" render", BINARY]), input)
}

#[test]
#[cfg(target_os = "linux")]
fn beyond_each_limit_the_input_is_refused_in_bounded_memory() {
    let levels = |count| (1..count).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    let bomb = |count| format!("kind: A\na0: &a0 x\n{}", levels(count).collect::<String>());
    let list = |count, prefix| (0..count).map(|n| format!("{prefix}{n}")).collect::<Vec<_>>().join(", ");
    let profiles = |count| access("x", &format!("profiles: {{names: [{}]}}", list(count, "p")));
    let hosts = access("x", &format!("ingress: {{hosts: [{}]}}", "{}, ".repeat(1001)));
    let clusters: Vec<_> = (0..100).map(|n| named(CLUSTER, &format!("c{n}"))).collect();
    let groups = format!("[{}]", "{template: {spec: {containers: [{}]}}}, ".repeat(1001));
    let proxy_config = |text: &str| {
        let field = "/spec/headGroupSpec/template/metadata/annotations/proxy.istio.io~1config";
        with(CLUSTER, &[(field, &format!("{:?}", format!("interceptionMode: NONE\n{text}")))])
    };
    let annotated = |text: &str| CLUSTER.replace("metadata:\n", &format!("metadata:\n  annotations: {{{text}}}\n"));
    let bulk = format!("[{}0]", "0,".repeat(12_000_000));
    for (input, code, words) in [
        (proxy_config(&bomb(30)), "RG001", "proxy.istio.io/config]: the aliases"),
        (proxy_config(&format!("a:\n{}", "- ".repeat(201))), "RG001", "deeper than 200"),
        (annotated(&format!("raygate.fn/inserted: '{{\"format\":2}}{{\"add\":{bulk}}}'")), "RG012", "damaged"),
        (
            CLUSTER.replace("  - groupName", &format!("{}  - groupName", "  - {}\n".repeat(990_000))),
            "RG018",
            "1000 worker",
        ),
        (bomb(30), "RG001", "more than 128 MiB"),
        (vec![bomb(6); 1000].join("---\n"), "RG001", "more than 128 MiB"),
        (with(SERVICE, &[("/spec/serveConfigV2", &format!("{:?}", bomb(30)))]), "RG001", "serveConfigV2: the aliases"),
        (with(SERVICE, &[("/spec/serveConfigV2", &format!("{:?}", "- ".repeat(9999)))]), "RG001", "deeper than 200"),
        (with(CLUSTER, &[("/metadata/annotations/a", &"x".repeat((256 << 10) - 200))]), "RG018", "256 KiB"),
        ("- ".repeat(100_000), "RG001", "deeper than 200"),
        ("[".repeat(100_000), "RG001", "<stdin>:1"),
        (format!("a: [{}]", "a,".repeat(1_000_001)), "RG001", "more than 1000000 values"),
        ("---\n".repeat(300_001), "RG001", "more than 300000 objects"),
        (joined(&[&clusters.join("---\n"), &profiles(201)]), "RG018", "more than 20000 copies"),
        (
            joined(&[&with(CLUSTER, &[("/spec/workerGroupSpecs", &groups)]), &profiles(5000)]),
            "RG018",
            "100000 head and",
        ),
        (joined(&[&with(CLUSTER, &[("/spec/notes", &"x".repeat(1 << 20))]), &profiles(5000)]), "RG018", "than 128 MiB"),
        (joined(&[&clusters.join("---\n"), &hosts]), "RG018", "the limit is 100000"),
        (with(CLUSTER, &[("/spec/workerGroupSpecs", &groups)]), "RG018", "more than 1000 worker groups"),
        ("#".repeat(257 << 20), "RG001", "larger than 256 MiB"),
    ] {
        let start = std::time::Instant::now();
        let out = capped(&input);
        println!("{:.2} s: {words}", start.elapsed().as_secs_f64());
        assert!(out.fails(code, words).stdout.is_empty(), "{words}");
    }
    capped(bomb(6)).ok();
    // JSON in an annotation is not read beyond the limit, and the object comes back as it was.
    let paths = "[{backend: {service: {name: a, port: {name: use-annotation}}}}]";
    let action = format!("'{{\"forwardConfig\":{{\"targetGroups\":[{{\"servicePort\":{bulk}}}]}}}}'");
    let ingress = format!(
        "apiVersion: networking.k8s.io/v1\nkind: Ingress\nspec: {{rules: [{{http: {{paths: {paths}}}}}]}}\n\
         metadata: {{name: a, annotations: {{alb.ingress.kubernetes.io/actions.a: {action}}}}}\n"
    );
    assert!(capped(&ingress).ok().stdout == ingress);
    let folder = tempfile::tempdir().unwrap();
    (0..100).for_each(|n| drop(write(folder.path(), &format!("{n}.yaml"), &bomb(6))));
    run(raygate().arg("render").arg(folder.path()), "").fails("RG001", "more than 128 MiB");
    let config =
        serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"ingress.annotations": bomb(30)}});
    render_with(CLUSTER, &config.to_string()).fails("RG003", "more than 128 MiB");
    // The function has to return even what it could not hold.
    let huge = "#".repeat(257 << 20);
    assert!(function(&huge).fails("RG001", "larger than 256 MiB").stdout == huge);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for arguments in [
        &["render", "examples/base", "-n", "a"][..],
        &["check", "examples/base"],
        &["schema"],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = raygate();
        let out =
            command.args(arguments).current_dir(repository("")).stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((out.status.code(), out.stderr.as_slice()), (Some(1), &b""[..]), "{arguments:?}");
    }
}
