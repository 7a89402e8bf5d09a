//! Sorts the HTTP paths of Ray's dashboard and agents by what they do. Each is a value for Istio's `paths`.

/// A GET or HEAD on these paths only reads. A GET elsewhere may act: the profilers attach to processes, and some
/// releases kill an actor on a GET. Jobs, actors and runtime environments show `runtime_env`, which often holds
/// secrets.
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
    // This includes `/api/v0/delay/*`, which reads nothing and only holds a request open.
    "/api/v0/*",
    "/api/version",
];

/// The paths of [`READ_ONLY`] on which another method changes something.
pub const ALSO_WRITTEN: &[&str] = &["/api/jobs/*", "/api/serve/applications/", "/api/v0/*"];

/// The methods and paths of the dashboard through which a caller runs code.
pub const RUNS_CODE: &[(&str, &str)] =
    &[("POST", "/api/jobs/"), ("PUT", "/api/packages/*"), ("PUT", "/api/serve/applications/")];

/// The methods and paths that run code on a node's own ports: gRPC, the dashboard agent and the runtime env agent.
pub const RUNS_CODE_ON_NODES: &[(&str, &str)] =
    &[("POST", "/ray.rpc*"), ("POST", "/api/job_agent/jobs/"), ("POST", "/get_or_create_runtime_env")];

/// These paths only say whether a process is up.
pub const HEALTH: &[&str] =
    &[SERVE_HEALTH, "/api/gcs_healthz", "/api/healthz", "/api/local_raylet_healthz", "/grpc.health.v1.Health/*"];

/// Serve's proxy answers this path itself, whichever applications run.
pub const SERVE_HEALTH: &str = "/-/healthz";
