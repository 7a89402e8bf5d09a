# The OIDC provider https://auth.example.com/oidc, in the place of Dex. addons makes its Secret.
apiVersion: v1
kind: Service
metadata: {name: edge, namespace: auth}
spec:
  selector: {app: issuer}
  ports:
  - {name: https, port: 443, targetPort: 8443}
  - {name: http, port: 80, targetPort: 8080}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: issuer, namespace: auth}
spec:
  selector:
    matchLabels: {app: issuer}
  template:
    metadata:
      labels: {app: issuer}
    spec:
      volumes:
      - name: tls
        secret: {secretName: tls}
      containers:
      - name: issuer
        image: raygate.test/ray:test
        command: [oidc-provider, auth.example.com, /tls/tls.crt, /tls/tls.key]
        volumeMounts:
        - {name: tls, mountPath: /tls}
        startupProbe:
          tcpSocket: {port: 8080}
          periodSeconds: 1
          failureThreshold: 120
