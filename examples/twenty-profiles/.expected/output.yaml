apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: ads
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: ads
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: ads
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: audio
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: audio
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: audio
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: billing
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: billing
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: billing
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: climate
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: climate
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: climate
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: docs
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: docs
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: docs
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: forecast
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: forecast
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: forecast
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: fraud
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: fraud
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: fraud
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: genomics
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: genomics
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: genomics
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: maps
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: maps
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: maps
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-apps
  namespace: pricing
spec:
  ports:
  - appProtocol: http
    name: serve
    port: 8000
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics
      AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: pricing
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: pricing
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: pricing
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies
  namespace: pricing
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: ranking
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: ranking
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: ranking
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: research
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: research
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: research
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: risk
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: risk
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: risk
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: robotics
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: robotics
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: robotics
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-apps
  namespace: search
spec:
  ports:
  - appProtocol: http
    name: serve
    port: 8000
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics
      AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: search
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: search
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: search
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies
  namespace: search
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-apps
  namespace: speech
spec:
  ports:
  - appProtocol: http
    name: serve
    port: 8000
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics
      AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: speech
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: speech
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: speech
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies
  namespace: speech
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: support
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: support
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: support
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-apps
  namespace: translate
spec:
  ports:
  - appProtocol: http
    name: serve
    port: 8000
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics
      AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: translate
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: translate
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: serve-8000
    port: 8000
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: translate
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies
  namespace: translate
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: serve-8000
    port: 8000
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: video
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: video
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: video
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-with: Service/demo-dashboard,demo-groups,demo-metrics AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-dashboard
  namespace: vision
spec:
  ports:
  - appProtocol: http
    name: dashboard
    port: 8265
  selector:
    ray.io/cluster: demo
    ray.io/node-type: head
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    networking.istio.io/exportTo: .
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups
  namespace: vision
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: gcs-server-6379
    port: 6379
  - appProtocol: http
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: dashboard-8265
    port: 8265
  - appProtocol: tcp
    name: client-10001
    port: 10001
  - appProtocol: tcp
    name: agent-http-52365
    port: 52365
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    alpha.istio.io/kubernetes-serviceaccounts: default-editor
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics
  namespace: vision
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  ports:
  - appProtocol: tcp
    name: metrics-8080
    port: 8080
  - appProtocol: tcp
    name: autoscaler-metrics-44217
    port: 44217
  - appProtocol: tcp
    name: dashboard-metrics-44227
    port: 44227
  publishNotReadyAddresses: true
  selector:
    ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: ads
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: ads
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: b83b6b4e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: ads
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: ads
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ads
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: ads
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: b83b6b4e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: audio
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: audio
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: f8add736.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: audio
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: audio
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: audio
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: audio
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: f8add736.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: billing
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: billing
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 1c9542ab.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: billing
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: billing
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: billing
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: billing
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 1c9542ab.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: climate
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: climate
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 60f94bc3.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: climate
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: climate
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: climate
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: climate
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 60f94bc3.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: docs
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: docs
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 09e1e495.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: docs
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: docs
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: docs
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: docs
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 09e1e495.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: forecast
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: forecast
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 56e409af.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: forecast
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: forecast
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: forecast
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: forecast
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 56e409af.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: fraud
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: fraud
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 4d282fbe.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: fraud
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: fraud
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: fraud
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: fraud
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 4d282fbe.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: genomics
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: genomics
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: d1702e01.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: genomics
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: genomics
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: genomics
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: genomics
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: d1702e01.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: maps
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: maps
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 54baf059.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: maps
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: maps
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: maps
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: maps
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 54baf059.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: pricing
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: pricing
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2f59beea.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: pricing
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: pricing
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: pricing
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: pricing
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2f59beea.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies-mtls
  namespace: pricing
spec:
  host: demo-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: ranking
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: ranking
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 999a672e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: ranking
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: ranking
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ranking
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: ranking
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 999a672e.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: research
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: research
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 37ed5f9b.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: research
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: research
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: research
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: research
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 37ed5f9b.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: risk
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: risk
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: cc38c40d.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: risk
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: risk
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: risk
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: risk
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: cc38c40d.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: robotics
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: robotics
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2708701f.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: robotics
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: robotics
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: robotics
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: robotics
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 2708701f.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: search
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: search
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: bdbd7f06.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: search
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: search
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: search
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: search
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: bdbd7f06.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies-mtls
  namespace: search
spec:
  host: demo-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: speech
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: speech
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c019d530.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: speech
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: speech
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: speech
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: speech
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c019d530.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies-mtls
  namespace: speech
spec:
  host: demo-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: support
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: support
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c04a0627.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: support
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: support
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: support
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: support
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: c04a0627.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: translate
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: translate
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 25e3e5f2.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: translate
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: translate
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: translate
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: translate
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 25e3e5f2.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-proxies-mtls
  namespace: translate
spec:
  host: demo-proxies
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: video
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: video
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 21b8adbb.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: video
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: video
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: video
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: video
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 21b8adbb.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls
  namespace: vision
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-groups-mtls-peers
  namespace: vision
spec:
  host: demo-groups
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 47a50486.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-head-svc-mtls
  namespace: vision
spec:
  host: demo-head-svc
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-metrics-mtls
  namespace: vision
spec:
  host: demo-metrics
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: vision
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: vision
spec:
  host: peers.raygate.invalid
  trafficPolicy:
    tls:
      mode: ISTIO_MUTUAL
      sni: 47a50486.peers.raygate.invalid
  workloadSelector:
    matchLabels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ads
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: audio
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: billing
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: climate
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: docs
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: forecast
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: fraud
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: genomics
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: maps
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: pricing
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ranking
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: research
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: risk
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: robotics
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: search
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: speech
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: support
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: translate
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: video
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: vision
spec:
  addresses:
  - 240.240.255.254
  exportTo:
  - .
  hosts:
  - peers.raygate.invalid
  location: MESH_INTERNAL
  ports:
  - name: tcp
    number: 1
    protocol: TCP
  resolution: NONE
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ads
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ads
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/ads/demo
    redirect:
      uri: /ray/ads/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/ads/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: audio
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: audio
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/audio/demo
    redirect:
      uri: /ray/audio/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/audio/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: billing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: billing
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/billing/demo
    redirect:
      uri: /ray/billing/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/billing/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: climate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: climate
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/climate/demo
    redirect:
      uri: /ray/climate/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/climate/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: docs
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: docs
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/docs/demo
    redirect:
      uri: /ray/docs/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/docs/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: forecast
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: forecast
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/forecast/demo
    redirect:
      uri: /ray/forecast/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/forecast/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: fraud
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: fraud
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/fraud/demo
    redirect:
      uri: /ray/fraud/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/fraud/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: genomics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: genomics
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/genomics/demo
    redirect:
      uri: /ray/genomics/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/genomics/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: maps
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: maps
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/maps/demo
    redirect:
      uri: /ray/maps/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/maps/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: pricing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: pricing
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/pricing/demo
    redirect:
      uri: /ray/pricing/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/pricing/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ranking
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ranking
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/ranking/demo
    redirect:
      uri: /ray/ranking/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/ranking/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: research
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: research
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/research/demo
    redirect:
      uri: /ray/research/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/research/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: risk
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: risk
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/risk/demo
    redirect:
      uri: /ray/risk/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/risk/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: robotics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: robotics
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/robotics/demo
    redirect:
      uri: /ray/robotics/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/robotics/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: search
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: search
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/search/demo
    redirect:
      uri: /ray/search/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/search/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: speech
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: speech
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/speech/demo
    redirect:
      uri: /ray/speech/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/speech/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        exact: /ray-serve/speech/demo
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-apps
        port:
          number: 8000
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray-serve/speech/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-apps
        port:
          number: 8000
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: support
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: support
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/support/demo
    redirect:
      uri: /ray/support/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/support/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: translate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: translate
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/translate/demo
    redirect:
      uri: /ray/translate/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/translate/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        exact: /ray-serve/translate/demo
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-apps
        port:
          number: 8000
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray-serve/translate/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-apps
        port:
          number: 8000
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: video
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: video
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/video/demo
    redirect:
      uri: /ray/video/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/video/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: vision
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: vision
spec:
  gateways:
  - kubeflow/kubeflow-gateway
  hosts:
  - '*'
  http:
  - match:
    - uri:
        exact: /ray/vision/demo
    redirect:
      uri: /ray/vision/demo/
  - headers:
      request:
        remove:
        - authorization
    match:
    - uri:
        prefix: /ray/vision/demo/
    rewrite:
      uri: /
    route:
    - destination:
        host: demo-dashboard
        port:
          number: 8265
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ads
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: ads
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - b83b6b4e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - b83b6b4e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - b83b6b4e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ads
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: audio
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: audio
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - f8add736.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - f8add736.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - f8add736.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: audio
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: billing
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: billing
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 1c9542ab.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 1c9542ab.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 1c9542ab.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: billing
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: climate
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: climate
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 60f94bc3.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 60f94bc3.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 60f94bc3.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: climate
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: docs
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: docs
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 09e1e495.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 09e1e495.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 09e1e495.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: docs
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: forecast
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: forecast
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 56e409af.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 56e409af.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 56e409af.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: forecast
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: fraud
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: fraud
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 4d282fbe.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 4d282fbe.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 4d282fbe.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: fraud
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: genomics
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: genomics
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - d1702e01.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - d1702e01.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - d1702e01.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: genomics
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: maps
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: maps
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 54baf059.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 54baf059.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 54baf059.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: maps
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: pricing
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: pricing
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 2f59beea.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 2f59beea.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 2f59beea.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: pricing
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: ranking
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: ranking
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 999a672e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 999a672e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 999a672e.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ranking
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: research
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: research
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 37ed5f9b.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 37ed5f9b.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 37ed5f9b.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: research
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: risk
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: risk
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - cc38c40d.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - cc38c40d.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - cc38c40d.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: risk
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: robotics
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: robotics
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 2708701f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 2708701f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 2708701f.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: robotics
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: search
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: search
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - bdbd7f06.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - bdbd7f06.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - bdbd7f06.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: search
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: speech
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: speech
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - c019d530.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - c019d530.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - c019d530.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: speech
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8000
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: support
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: support
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - c04a0627.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - c04a0627.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - c04a0627.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: support
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: translate
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: translate
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 25e3e5f2.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 25e3e5f2.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 25e3e5f2.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: translate
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8000
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: video
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: video
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 21b8adbb.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 21b8adbb.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 21b8adbb.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: video
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers
  namespace: vision
spec:
  configPatches:
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: ADD
      value:
        filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: outbound|1||peers.raygate.invalid
            idle_timeout: 0s
            stat_prefix: raygate-peers
        name: raygate-peers
  - applyTo: LISTENER
    match:
      context: SIDECAR_OUTBOUND
      listener:
        name: virtualOutbound
    patch:
      operation: MERGE
      value:
        filter_chain_matcher:
          matcher_list:
            matchers:
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: virtualOutbound-blackhole
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    exact: "15001"
            - on_match:
                action:
                  name: chain
                  typed_config:
                    '@type': type.googleapis.com/google.protobuf.StringValue
                    value: raygate-peers
              predicate:
                single_predicate:
                  input:
                    name: port
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput
                  value_match:
                    safe_regex:
                      google_re2: {}
                      regex: 8471|29500|3276[8-9]|327[7-9]\d|32[8-9]\d\d|330[0-5]\d|3306[1-9]|330[7-9]\d|33[1-9]\d\d|3[4-9]\d\d\d|4\d\d\d\d|5000[1-9]|5001[1-9]|500[2-4]\d|50050|5005[2-9]|5006\d|5007[1-4]|5007[6-9]|500[8-9]\d|50[1-9]\d\d|5[1-9]\d\d\d|60\d\d\d|61[0-5]\d\d|6160\d|6161[0-5]|6161[7-9]|616[2-9]\d|61[7-9]\d\d|6[2-9]\d\d\d
          on_no_match:
            action:
              name: chain
              typed_config:
                '@type': type.googleapis.com/google.protobuf.StringValue
                value: virtualOutbound-catchall-tcp
  - applyTo: NETWORK_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.tcp_proxy
    patch:
      operation: MERGE
      value:
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          idle_timeout: 0s
  workloadSelector:
    labels:
      ray.io/cluster: demo
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-peers-inbound
  namespace: vision
spec:
  configPatches:
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        listenerFilter: envoy.filters.listener.http_inspector
        name: virtualInbound
    patch:
      operation: REMOVE
  - applyTo: LISTENER_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        name: envoy.filters.listener.http_inspector
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  - applyTo: CLUSTER
    match:
      context: SIDECAR_INBOUND
    patch:
      operation: ADD
      value:
        circuit_breakers:
          thresholds:
          - max_connections: 999999
            max_pending_requests: 999999
        connect_timeout: 10s
        lb_policy: CLUSTER_PROVIDED
        name: raygate-peers-inbound
        type: ORIGINAL_DST
        upstream_bind_config:
          extra_source_addresses:
          - address:
              address: ::6
              port_value: 0
          source_address:
            address: 127.0.0.6
            port_value: 0
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          server_names:
          - 47a50486.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 6379
          server_names:
          - 47a50486.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  - applyTo: FILTER_CHAIN
    match:
      context: SIDECAR_INBOUND
      listener:
        name: virtualInbound
    patch:
      operation: ADD
      value:
        filter_chain_match:
          destination_port: 52365
          server_names:
          - 47a50486.peers.raygate.invalid
          transport_protocol: tls
        filters:
        - name: raygate.own-accounts
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.rbac.v3.RBAC
            rules:
              policies:
                default-editor:
                  condition:
                    call_expr:
                      args:
                      - select_expr:
                          field: uri_san_peer_certificate
                          operand:
                            ident_expr:
                              name: connection
                      - select_expr:
                          field: uri_san_local_certificate
                          operand:
                            ident_expr:
                              name: connection
                      function: _==_
                  permissions:
                  - any: true
                  principals:
                  - authenticated:
                      principal_name:
                        suffix: /sa/default-editor
            stat_prefix: raygate-peers-inbound
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            cluster: raygate-peers-inbound
            idle_timeout: 0s
            stat_prefix: raygate-peers-inbound
        name: raygate-peers-inbound
        transport_socket:
          name: envoy.transport_sockets.tls
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
            common_tls_context:
              tls_certificate_sds_secret_configs:
              - name: default
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
              validation_context_sds_secret_config:
                name: ROOTCA
                sds_config:
                  api_config_source:
                    api_type: GRPC
                    grpc_services:
                    - envoy_grpc:
                        cluster_name: sds-grpc
                    set_node_on_first_message_only: true
                    transport_api_version: V3
                  initial_fetch_timeout: 0s
                  resource_api_version: V3
            require_client_certificate: true
  workloadSelector:
    labels:
      ray.io/cluster: demo
      raygate.fn/peer: "true"
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: vision
spec:
  configPatches:
  - applyTo: HTTP_FILTER
    match:
      context: SIDECAR_INBOUND
      listener:
        filterChain:
          filter:
            name: envoy.filters.network.http_connection_manager
            subFilter:
              name: envoy.filters.http.router
        portNumber: 8265
    patch:
      operation: INSERT_BEFORE
      value:
        name: raygate.login
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
          default_source_code:
            inline_string: |
              function envoy_on_request(request)
                local tls, headers, kept = request:streamInfo():downstreamSslConnection(), request:headers(), {}
                if not (tls and table.concat(tls:uriSanPeerCertificate()):find('/istio-system/sa/istio-ingressgateway-service-account', 1, true)) then return end
                for index = 0, headers:getNumValues('cookie') - 1 do
                  for cookie in headers:getAtIndex('cookie', index):gmatch('[^;%s][^;]*') do
                    if not cookie:find('^oauth2_proxy_kubeflow_?%d*%s*=') then table.insert(kept, cookie) end
                  end
                end
                headers:remove('cookie') headers:remove('authorization')
                if #kept > 0 then headers:add('cookie', table.concat(kept, '; ')) end
              end
  workloadSelector:
    labels:
      ray.io/cluster: demo
      ray.io/node-type: head
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ads
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ads
spec:
  rules:
  - host: demo.ads.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: audio
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: audio
spec:
  rules:
  - host: demo.audio.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: billing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: billing
spec:
  rules:
  - host: demo.billing.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: climate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: climate
spec:
  rules:
  - host: demo.climate.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: docs
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: docs
spec:
  rules:
  - host: demo.docs.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: forecast
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: forecast
spec:
  rules:
  - host: demo.forecast.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: fraud
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: fraud
spec:
  rules:
  - host: demo.fraud.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: genomics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: genomics
spec:
  rules:
  - host: demo.genomics.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: maps
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: maps
spec:
  rules:
  - host: demo.maps.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: pricing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: pricing
spec:
  rules:
  - host: demo.pricing.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ranking
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ranking
spec:
  rules:
  - host: demo.ranking.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: research
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: research
spec:
  rules:
  - host: demo.research.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: risk
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: risk
spec:
  rules:
  - host: demo.risk.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: robotics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: robotics
spec:
  rules:
  - host: demo.robotics.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: search
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: search
spec:
  rules:
  - host: demo.search.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: speech
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: speech
spec:
  rules:
  - host: demo.speech.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: support
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: support
spec:
  rules:
  - host: demo.support.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: translate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: translate
spec:
  rules:
  - host: demo.translate.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: video
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: video
spec:
  rules:
  - host: demo.video.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    kubernetes.io/ingress.class: istio
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: vision
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: vision
spec:
  rules:
  - host: demo.vision.ray.localhost
    http:
      paths:
      - backend:
          service:
            name: demo-dashboard
            port:
              number: 8265
        path: /
        pathType: Prefix
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"ads"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: ads
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"audio"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: audio
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"billing"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: billing
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"climate"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: climate
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"docs"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: docs
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"forecast"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: forecast
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"fraud"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: fraud
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"genomics"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: genomics
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"maps"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: maps
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"pricing"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: pricing
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"ranking"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: ranking
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"research"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: research
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"risk"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: risk
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"robotics"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: robotics
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"search"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: search
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"speech"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: speech
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"support"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: support
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"translate"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: translate
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"video"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: video
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    raygate.fn/inserted: |
      {"format":2}
      {"set":{"namespace":"vision"},"at":["/metadata"]}
      {"set":{"serviceAccountName":"default-editor"},"at":["headGroupSpec/template/spec","workerGroupSpecs/0=cpu/template/spec"]}
      {"set":{"min-worker-port":"0"},"at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"set":{"max-worker-port":"0"},
       "at":["headGroupSpec/rayStartParams","workerGroupSpecs/0=cpu/rayStartParams"]}
      {"add":[{"name":"net.ipv4.ip_local_port_range","value":"33061 44216"}],"at":["headGroupSpec/template/spec/+securityContext/+sysctls","workerGroupSpecs/0=cpu/template/spec/+securityContext/+sysctls"]}
      {"set":{"sidecar.istio.io/inject":"true","raygate.fn/peer":"true"},"at":["headGroupSpec/template/+metadata/+labels","workerGroupSpecs/0=cpu/template/+metadata/+labels"]}
      {"set":{"sidecar.istio.io/nativeSidecar":"true"},"at":["headGroupSpec/template/+metadata/+annotations","workerGroupSpecs/0=cpu/template/+metadata/+annotations"]}
    raygate.fn/managed-by: ray-access
  name: demo
  namespace: vision
spec:
  headGroupSpec:
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
      num-cpus: "0"
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-head
          resources:
            limits:
              cpu: "1"
              memory: 2Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
  rayVersion: 2.52.0
  workerGroupSpecs:
  - groupName: cpu
    maxReplicas: 4
    minReplicas: 0
    rayStartParams:
      max-worker-port: "0"
      min-worker-port: "0"
    replicas: 2
    template:
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
        labels:
          raygate.fn/peer: "true"
          sidecar.istio.io/inject: "true"
      spec:
        containers:
        - image: rayproject/ray:2.52.0
          name: ray-worker
          resources:
            limits:
              cpu: "4"
              memory: 8Gi
        securityContext:
          sysctls:
          - name: net.ipv4.ip_local_port_range
            value: 33061 44216
        serviceAccountName: default-editor
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ads
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ads
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/ci/sa/runner
    to:
    - operation:
        ports:
        - "8265"
        - "10001"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-ads@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ads
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: ads
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - ads
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - ads
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - ads
    - key: source.principal
      notValues:
      - cluster.local/ns/ci/sa/runner
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ads
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: ads
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-ads@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: audio
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: audio
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-audio@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: audio
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: audio
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - audio
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - audio
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: audio
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: audio
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-audio@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: billing
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: billing
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - auditor@example.com
      - lead-billing@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: billing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: billing
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - billing
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - billing
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: billing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: billing
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-billing@example.com
      - auditor@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: climate
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: climate
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        ports:
        - "8265"
        - "10001"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - consultant@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-climate@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: climate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: climate
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - climate
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - climate
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - climate
    - key: source.principal
      notValues:
      - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        notPorts:
        - "8265"
        - "10001"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - consultant@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "10001"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - consultant@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: climate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: climate
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-climate@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: docs
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: docs
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-docs@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: docs
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: docs
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - docs
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - docs
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: docs
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: docs
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-docs@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: forecast
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: forecast
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-forecast@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: forecast
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: forecast
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - forecast
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - forecast
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: forecast
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: forecast
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-forecast@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: fraud
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: fraud
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - auditor@example.com
      - lead-fraud@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: fraud
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: fraud
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - fraud
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - fraud
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: fraud
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: fraud
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-fraud@example.com
      - auditor@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: genomics
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: genomics
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        ports:
        - "8265"
        - "10001"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - consultant@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-genomics@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: genomics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: genomics
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - genomics
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - genomics
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - genomics
    - key: source.principal
      notValues:
      - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        notPorts:
        - "8265"
        - "10001"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - consultant@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "10001"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - consultant@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: genomics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: genomics
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-genomics@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: maps
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: maps
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-maps@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: maps
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: maps
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - maps
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - maps
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: maps
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: maps
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-maps@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: pricing
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: pricing
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/shop/sa/frontend
    to:
    - operation:
        ports:
        - "8000"
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - auditor@example.com
      - lead-pricing@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: pricing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: pricing
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - pricing
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: source.namespace
      notValues:
      - pricing
    - key: source.principal
      notValues:
      - cluster.local/ns/shop/sa/frontend
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - pricing
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: pricing
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: pricing
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-pricing@example.com
      - auditor@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ranking
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: ranking
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/ci/sa/runner
    to:
    - operation:
        ports:
        - "8265"
        - "10001"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-ranking@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ranking
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: ranking
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - ranking
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - ranking
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - ranking
    - key: source.principal
      notValues:
      - cluster.local/ns/ci/sa/runner
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: ranking
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: ranking
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-ranking@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: research
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: research
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - intern@example.com
      - lead-research@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: research
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: research
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - research
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - research
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: research
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: research
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-research@example.com
      - intern@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: risk
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: risk
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - auditor@example.com
      - lead-risk@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: risk
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: risk
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - risk
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - risk
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: risk
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: risk
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-risk@example.com
      - auditor@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: robotics
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: robotics
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-robotics@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: robotics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: robotics
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - robotics
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - robotics
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: robotics
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: robotics
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-robotics@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: search
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: search
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/shop/sa/frontend
    to:
    - operation:
        ports:
        - "8000"
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/ci/sa/runner
    to:
    - operation:
        ports:
        - "8265"
        - "10001"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-search@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: search
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: search
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "8265"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - search
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: source.namespace
      notValues:
      - search
    - key: source.principal
      notValues:
      - cluster.local/ns/shop/sa/frontend
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - search
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8265"
    when:
    - key: source.namespace
      notValues:
      - search
    - key: source.principal
      notValues:
      - cluster.local/ns/ci/sa/runner
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: search
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: search
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-search@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: speech
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: speech
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        ports:
        - "8000"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - tester@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-speech@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: speech
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: speech
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - speech
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: source.namespace
      notValues:
      - speech
    - key: source.principal
      notValues:
      - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - speech
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        notPorts:
        - "8000"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - tester@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: speech
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: speech
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-speech@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: support
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: support
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-support@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: support
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: support
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - support
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - support
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: support
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: support
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-support@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: translate
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-apps,demo-groups,demo-proxies,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-proxies-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: translate
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        ports:
        - "8000"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - tester@example.com
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-translate@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: translate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: translate
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8000"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - translate
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: source.namespace
      notValues:
      - translate
    - key: source.principal
      notValues:
      - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - translate
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        notPorts:
        - "8000"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8000"
    when:
    - key: request.headers[kubeflow-userid]
      notValues:
      - tester@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: translate
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: translate
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-translate@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: video
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: video
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-video@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: video
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: video
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - video
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - video
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: video
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: video
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-video@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: vision
    raygate.fn/generated-with: AuthorizationPolicy/demo-ray,demo-ray-view,demo-ray-paths
      Service/demo-dashboard,demo-groups,demo-metrics DestinationRule/demo-groups-mtls,demo-head-svc-mtls,demo-metrics-mtls,demo-peers,demo-peers-inbound,demo-groups-mtls-peers
      ServiceEntry/demo-peers EnvoyFilter/demo-peers,demo-peers-inbound,demo-ray Ingress/demo-ray
      VirtualService/demo-ray
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray
  namespace: vision
spec:
  action: ALLOW
  rules:
  - from:
    - source:
        serviceAccounts:
        - default-editor
  - from:
    - source:
        principals:
        - cluster.local/ns/monitoring/sa/prometheus
    to:
    - operation:
        ports:
        - "8080"
        - "44217"
        - "44227"
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
    to:
    - operation:
        methods:
        - GET
        - HEAD
        paths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-vision@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: vision
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-paths
  namespace: vision
spec:
  action: DENY
  rules:
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notPorts:
        - "6379"
        - "8080"
        - "10001"
        - "44217"
        - "44227"
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
    when:
    - key: source.namespace
      notValues:
      - vision
  - from:
    - source:
        notServiceAccounts:
        - default-editor
    to:
    - operation:
        notMethods:
        - GET
        paths:
        - /healthz
        - /metrics
        - /wait-for-drain
        ports:
        - "8080"
        - "44217"
        - "44227"
    when:
    - key: source.namespace
      notValues:
      - vision
    - key: source.principal
      notValues:
      - cluster.local/ns/monitoring/sa/prometheus
  selector:
    matchLabels:
      ray.io/cluster: demo
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata:
  annotations:
    raygate.fn/generated-by: ray-access
    raygate.fn/generated-for: RayCluster/demo
    raygate.fn/generated-in: vision
  labels:
    app.kubernetes.io/managed-by: raygate
    example.com/owner: platform
  name: demo-ray-view
  namespace: vision
spec:
  action: DENY
  rules:
  - from:
    - source:
        principals:
        - cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account
        - cluster.local/ns/kubeflow/sa/ml-pipeline-ui
    to:
    - operation:
        notPorts:
        - "8265"
    - operation:
        notMethods:
        - GET
        - HEAD
        ports:
        - "8265"
    - operation:
        notPaths:
        - /
        - /favicon.ico
        - /static/*
        - /cluster_id
        - /events
        - /logical/actors
        - /logical/actors/{*}
        - /nodes
        - /nodes/{*}
        - /timezone
        - /usage_stats_enabled
        - /api/authentication_mode
        - /api/cluster_status
        - /api/data/datasets/{*}
        - /api/grafana_health
        - /api/jobs/
        - /api/jobs/{*}
        - /api/jobs/{*}/logs
        - /api/jobs/{*}/logs/tail
        - /api/profiling_enabled
        - /api/prometheus_health
        - /api/serve/applications/
        - /api/train/v2/runs
        - /api/train/v2/runs/v1
        - /api/v0/actors
        - /api/v0/actors/summarize
        - /api/v0/cluster_events
        - /api/v0/cluster_metadata
        - /api/v0/jobs
        - /api/v0/logs
        - /api/v0/logs/file
        - /api/v0/logs/stream
        - /api/v0/nodes
        - /api/v0/objects
        - /api/v0/objects/summarize
        - /api/v0/placement_groups
        - /api/v0/platform_events
        - /api/v0/runtime_env_redaction
        - /api/v0/runtime_envs
        - /api/v0/tasks
        - /api/v0/tasks/summarize
        - /api/v0/tasks/timeline
        - /api/v0/workers
        - /api/version
        ports:
        - "8265"
    when:
    - key: request.headers[kubeflow-userid]
      values:
      - lead-vision@example.com
  selector:
    matchLabels:
      ray.io/cluster: demo
