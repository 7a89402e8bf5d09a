// KubeRay 1.8's operator. It needs newer Kubernetes libraries than the cluster's Istio, and so a module of its own.
package main

import "log"

func main() {
	if err := kubeRayOperator(); err != nil {
		log.Fatal(err)
	}
}
