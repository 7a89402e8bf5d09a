# raygate check -n a --platform none
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: demo}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - {name: ray, image: x}
        - {ports: [{containerPort: 81}], name: web, image: nginx}
---
apiVersion: v1
kind: Service
metadata: {name: s}
spec:
  type: LoadBalancer
  selector: {ray.io/node-type: head}
  ports: [{port: 81}]
