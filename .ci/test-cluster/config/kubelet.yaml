apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509:
    clientCAFile: /run/cluster/pki/ca.crt
clusterDNS: [192.0.2.1]
clusterDomain: cluster.local
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
maxPods: 200

# It changes nothing of the machine's.
protectKernelDefaults: true
oomScoreAdj: 0
volumePluginDir: /var/lib/kubelet/volume-plugins
failSwapOn: false

# Pods share the processors by their requests, and none is throttled or evicted.
cgroupsPerQOS: false
enforceNodeAllocatable: []
cpuCFSQuota: false
localStorageCapacityIsolation: false
evictionHard:
  memory.available: 0%
# No image could be pulled again.
imageGCHighThresholdPercent: 100
