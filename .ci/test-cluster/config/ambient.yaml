# istiod with ambient mode on, as Kubeflow's overlay sets it. ztunnel.yaml adds what carries traffic.
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
spec:
  values:
    pilot:
      env:
        PILOT_ENABLE_AMBIENT: "true"
