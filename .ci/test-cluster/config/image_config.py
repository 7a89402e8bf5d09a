"""Usage: image_config.py LAYER_SHA256 USER ENTRYPOINT [VARIABLE=VALUE...]."""

import json
import sys

layer, user, entrypoint, *variables = sys.argv[1:]
image = {
    "architecture": "amd64",
    "os": "linux",
    "rootfs": {"type": "layers", "diff_ids": [f"sha256:{layer}"]},
    "config": {"User": user, "Entrypoint": entrypoint.split(), "Env": variables},
}
json.dump(image, sys.stdout)
