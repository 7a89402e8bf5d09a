"""Imported first by Ray's agents, to publish their fixed ports before the slow imports.

The raylet aborts unless each file appears within 15 seconds, which no setting changes.
Several nodes that start at once on two cores need longer.
"""

import sys
from pathlib import Path

FILES: dict[str, str] = {
    "--listen-port": "dashboard_agent_listen_port",
    "--grpc-port": "metrics_agent_port",
    "--metrics-export-port": "metrics_export_port",
    "--runtime-env-agent-port": "runtime_env_agent_port",
}

flags: dict[str, str] = dict(a.split("=", 1) for a in sys.argv[1:] if "=" in a)
for flag, name in FILES.items():
    if flags.get(flag, "0") != "0" and "--node-id" in flags:
        file = Path(flags["--session-dir"], f"{name}_{flags['--node-id']}")
        # The raylet must never read an empty file.
        file.with_suffix(".early").write_text(flags[flag])
        file.with_suffix(".early").rename(file)
