//! `diff`: who gains or loses which access, in its three forms.

use serde_json::Value;

use crate::support::audit::*;
use crate::support::*;

fn rendered(spec: &str) -> String {
    render_a(CLUSTER, spec).ok().stdout
}

fn with_rules(action: &str, rules: &str) -> String {
    let selector = "selector: {matchLabels: {ray.io/cluster: demo}}";
    joined(&[&rendered(""), &policy("mine", &format!("{selector}, action: {action}, rules: [{rules}]"))])
}

fn diff(old: &str, new: &str, flags: &str) -> Out {
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "old.yaml", old);
    run(raygate().arg("diff").arg(old).args(["-", "-n", "a"]).args(flags.split_whitespace()), new)
}

/// The lines of the changes. The status must fit them, and `can-reach` must bear out each gain's example.
#[track_caller]
fn changes(old: &str, new: &str) -> Vec<String> {
    let out = diff(old, new, "");
    for example in out.stdout.lines().filter_map(|line| line.trim().strip_prefix("Example: can-reach")) {
        assert_ne!(verdict(new, example), "no", "{example}");
    }
    let lines: Vec<_> = out.stdout.lines().filter(|line| line.starts_with(['+', '-', '~'])).map(String::from).collect();
    assert_eq!(out.status, i32::from(lines.iter().any(|line| line.starts_with('+'))), "{}{}", out.stdout, out.stderr);
    lines
}

#[track_caller]
fn between(old: &str, new: &str) -> Vec<String> {
    changes(&with_rules("ALLOW", old), &with_rules("ALLOW", new))
}

fn on_dashboard(source: &str, operation: &str) -> String {
    format!("{{from: [{{source: {{{source}}}}}], to: [{{operation: {{ports: ['8265'], {operation}}}}}]}}")
}

#[test]
fn it_says_who_can_now_do_what() {
    let grant = |source| between("", &on_dashboard(source, ""));
    assert_eq!(
        grant("serviceAccounts: [b/default-editor]"),
        ["+ b/default-editor can now run code on a/demo (dashboard port)"]
    );
    assert_eq!(grant("namespaces: [b]"), ["+ callers of the namespace b can now run code on a/demo (dashboard port)"]);
    assert_eq!(
        grant("principals: ['*/sa/ci']"),
        ["+ the account ci of other namespaces can now run code on a/demo (dashboard port)"]
    );
    assert_eq!(
        grant("namespaces: ['lab-*']"),
        ["+ callers of namespaces such as lab-other can now run code on a/demo (dashboard port)"]
    );
    assert_eq!(
        grant("namespaces: [b], ipBlocks: [10.0.0.0/8]"),
        ["+ callers of the namespace b can now run code on a/demo (dashboard port), depending on the caller's address"]
    );
    assert_eq!(
        grant("serviceAccounts: [istio-system/istio-ingressgateway-service-account]"),
        ["+ every logged-in user can now run code on a/demo (dashboard port)"]
    );
    let reader = |paths: &str| on_dashboard("serviceAccounts: [b/x]", &format!("methods: [GET], paths: [{paths}]"));
    assert_eq!(between("", &reader("/nodes")), ["+ b/x can now read the dashboard of a/demo (dashboard port)"]);
    assert_eq!(
        between(&reader("/nodes"), &reader("/nodes, /api/jobs/")),
        ["+ b/x can now read the dashboard of a/demo in more cases (dashboard port)"]
    );
    assert_eq!(between(&reader("/nodes"), ""), ["- b/x can no longer read the dashboard of a/demo (dashboard port)"]);
}

#[test]
fn removing_a_guard_is_a_gain() {
    let deny = with_rules("DENY", &on_dashboard("serviceAccounts: [intern]", ""));
    assert_eq!(changes(&deny, &rendered("")), ["+ a/intern can now run code on a/demo (dashboard port)"]);
    let (with_jwt, without) =
        (on_dashboard("namespaces: [b], requestPrincipals: ['*']", ""), on_dashboard("namespaces: [b]", ""));
    assert_eq!(
        between(&with_jwt, &without),
        ["+ callers of the namespace b can now run code on a/demo in more cases (dashboard port)"]
    );
    assert_eq!(
        between(&without, &with_jwt),
        ["- callers of the namespace b can now run code on a/demo in fewer cases (dashboard port)"]
    );
    let token = render_a(&with(CLUSTER, &[("/spec/authOptions/mode", "token")]), "").ok().stdout;
    assert!(
        changes(&token, &rendered(""))
            .iter()
            .any(|line| line.starts_with("+ the user owner@example.com can now run code"))
    );
}

#[test]
fn other_words_for_the_same_access_make_no_difference() {
    let source = |source| on_dashboard(source, "");
    for (old, new) in [
        (source("serviceAccounts: [b/x]"), source("principals: [cluster.local/ns/b/sa/x]")),
        (source("namespaces: [b]"), source("principals: ['cluster.local/ns/b/*']")),
        (source("namespaces: [b, c]"), format!("{}, {}", source("namespaces: [c]"), source("namespaces: [b]"))),
        (source("ipBlocks: [10.0.0.0/8]"), source("ipBlocks: [10.128.0.0/9, 10.0.0.0/9]")),
        (source("namespaces: ['b*']"), source("namespaces: ['b*', 'bc*', bcd]")),
        (
            source("namespaces: [b]"),
            format!(
                "{}, {}",
                on_dashboard("namespaces: [b]", "methods: [GET]"),
                on_dashboard("namespaces: [b]", "notMethods: [GET]")
            ),
        ),
    ] {
        let out = diff(&with_rules("ALLOW", &old), &with_rules("ALLOW", &new), "").ok();
        assert!(out.stdout.ends_with("Access to Ray does not change\n"), "{old} {new}: {}", out.stdout);
    }
    let moved = with(
        CLUSTER,
        &[("/spec/headGroupSpec/rayStartParams/port", "'6400'"), ("/spec/workerGroupSpecs/0/groupName", "big")],
    );
    let moved = render_a(&moved.replace("6379", "6400"), "").ok().stdout;
    assert_eq!(changes(&rendered(""), &moved), [""; 0]);
}

#[test]
fn urls_and_workloads_come_and_go() {
    let ingress = |annotations: &str, host: &str| {
        let backend = "{path: /, pathType: Prefix, backend: {service: {name: demo-dashboard, port: {number: 8265}}}}";
        let ingress = format!(
            "{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: mine, annotations: {{{annotations}}}}}, \
             spec: {{ingressClassName: nginx, rules: [{{host: {host}, http: {{paths: [{backend}]}}}}]}}}}\n"
        );
        joined(&[&rendered(""), &ingress])
    };
    let login = "nginx.ingress.kubernetes.io/auth-url: 'http://login'";
    assert_eq!(
        changes(&rendered(""), &ingress("", "x.test")),
        ["+ http://x.test/ now leads to the dashboard port, with login: none"]
    );
    assert_eq!(
        changes(&ingress(login, "x.test"), &ingress("", "x.test")),
        ["+ http://x.test/ leads to the dashboard port with login: none, in place of controller"]
    );
    assert!(changes(&ingress("", "x.test"), &ingress(login, "x.test"))[0].starts_with('~'));
    assert_eq!(
        changes(&ingress(login, "x.test"), &ingress(login, "y.test")),
        [
            "~ http://y.test/ now leads to the dashboard port, with login: controller",
            "- http://x.test/ no longer leads to the dashboard port"
        ]
    );
    let added = diff("", &rendered(""), "");
    assert!(added.status == 1 && added.stdout.starts_with("RayCluster a/demo is new\n"), "{}", added.stdout);
    assert!(
        changes(&rendered(""), TOOLS)
            .iter()
            .any(|line| line.starts_with("- callers of the namespace a can no longer run code"))
    );
}

#[test]
fn json_and_markdown_say_the_same_and_keep_text_as_text() {
    let user = "@all `x` <b>";
    let when = format!("when: [{{key: 'request.headers[kubeflow-userid]', values: ['{user}']}}]");
    let rule = format!(
        "{{from: [{{source: {{serviceAccounts: [istio-system/istio-ingressgateway-service-account]}}}}], {when}}}"
    );
    let (old, new) = (rendered(""), with_rules("ALLOW", &rule));
    let json: Value = serde_json::from_str(&diff(&old, &new, "-o json").stdout).unwrap();
    let gained = &json["workloads"][0]["gained"][0];
    assert_eq!((&json["gainsAccess"], &gained["can"]), (&true.into(), &"run".into()));
    assert_eq!(gained["who"], format!("the user {user}"));
    let markdown = diff(&old, &new, "-o markdown").stdout;
    let start = "### Access to 1 Ray workload widens\n\n#### RayCluster `a/demo`\n\n";
    assert!(
        markdown
            .starts_with(&format!("{start}- **Gain:** the user `@all` `` `x` `` `<b>` can now run code on `a/demo`")),
        "{markdown}"
    );
}

#[test]
fn what_cannot_be_read_does_not_pass() {
    for (old, new) in [(rendered(""), String::new()), ("a: [".into(), rendered("")), (rendered(""), "a: [".into())] {
        assert_eq!(diff(&old, &new, "").cannot_answer("RG001", "").stdout, "");
    }
    assert_eq!(command("diff - -", "").status, 2);
}
