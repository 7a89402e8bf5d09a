"""Imported first by Ray's agent, to publish its fixed port before the slow imports.

The raylet aborts unless that file appears within 15 seconds, which no setting changes.
Several nodes that start at once on two cores need longer.
"""

import sys
from pathlib import Path

flags: dict[str, str] = dict(a.split("=", 1) for a in sys.argv[1:] if "=" in a)
port: str = flags.get("--listen-port", "0")
if port != "0":
    name = f"dashboard_agent_listen_port_{flags['--node-id']}"
    Path(flags["--session-dir"], name).write_text(port)
