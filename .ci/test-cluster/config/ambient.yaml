# istiod with ambient mode on, as Kubeflow's overlay sets it. The cluster has no ztunnel and no node agent.
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
spec:
  values:
    pilot:
      env:
        PILOT_ENABLE_AMBIENT: "true"
