# raygate render -n a
apiVersion: raygate.fn/v1alpha1
kind: RayAccess
metadata: {name: x}
spec: {access: {principals: ['*/sa/default-editor']}}
