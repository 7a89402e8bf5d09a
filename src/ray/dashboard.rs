//! What Ray's HTTP paths do, from the route tables of its dashboard and agents. Each is a value for Istio's `paths`.

/// A GET or HEAD on these only reads. A GET elsewhere may not: the profilers attach to processes, and some releases
/// kill an actor on one. Jobs, actors and runtime environments show `runtime_env`, which often holds secrets.
pub const READ_ONLY: &[&str] = &[
    "/",
    "/favicon.ico",
    "/static/*",
    "/cluster_id",
    "/events",
    "/logical/actors*",
    "/nodes*",
    "/timezone",
    "/usage_stats_enabled",
    "/api/authentication_mode",
    "/api/cluster_status",
    "/api/component_activities",
    "/api/data/*",
    "/api/grafana_health",
    "/api/jobs/*",
    "/api/profiling_enabled",
    "/api/prometheus/sd",
    "/api/prometheus_health",
    "/api/ray/version",
    "/api/serve/applications/",
    "/api/train/*",
    // `delay/*` among these reads nothing, and only holds a request open.
    "/api/v0/*",
    "/api/version",
];

/// Those of [`READ_ONLY`] on which another method changes something.
pub const ALSO_WRITTEN: &[&str] = &["/api/jobs/*", "/api/serve/applications/", "/api/v0/*"];

/// The methods and paths of the dashboard through which a caller runs code.
pub const RUNS_CODE: &[(&str, &str)] =
    &[("POST", "/api/jobs/"), ("PUT", "/api/packages/*"), ("PUT", "/api/serve/applications/")];

/// The same on the ports of Ray's own processes: gRPC, the dashboard's agent and the runtime environments' agent.
pub const RUNS_CODE_ON_NODES: &[(&str, &str)] =
    &[("POST", "/ray.rpc*"), ("POST", "/api/job_agent/jobs/"), ("POST", "/get_or_create_runtime_env")];

/// They only say whether a process is up.
pub const HEALTH: &[&str] =
    &["/-/healthz", "/api/gcs_healthz", "/api/healthz", "/api/local_raylet_healthz", "/grpc.health.v1.Health/*"];
