"""Usage: runtime_spec.py FOLDER... Adds read-only mounts to an OCI runtime spec."""

import json
import resource
import sys

spec = json.load(sys.stdin)
spec["mounts"] += [
    {
        "source": folder,
        "destination": folder,
        "type": "bind",
        "options": ["rbind", "ro"],
    }
    for folder in sys.argv[1:]
]
# The default is 1024, which is too few for Ray and Envoy.
_, files = resource.getrlimit(resource.RLIMIT_NOFILE)
spec["process"]["rlimits"] = [{"type": "RLIMIT_NOFILE", "hard": files, "soft": files}]
json.dump(spec, sys.stdout)
