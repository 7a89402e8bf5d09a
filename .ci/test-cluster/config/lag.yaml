# istiod under RAYGATE_LAG: it holds each change back until none has come for three seconds, and for at most ten.
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
spec:
  values:
    pilot:
      env:
        PILOT_DEBOUNCE_AFTER: 3s
