"""Usage: codeflare.py NAMESPACE IMAGE NAME. Asks Kueue for a cluster, with the SDK."""

import sys

from codeflare_sdk import Cluster, ClusterConfiguration

namespace, image, name = sys.argv[1:]
configuration = ClusterConfiguration(
    name=name,
    namespace=namespace,
    image=image,
    local_queue="team",
    head_memory_requests=1,
    worker_memory_requests=1,
)
# It would wait five minutes for a certificate that only OpenShift's operator makes.
Cluster(configuration).apply(timeout=1)
