// Envoy Gateway's controller, and the helper that it puts beside each proxy. It needs other libraries than the
// cluster's Istio, and so a module of its own.
package main

import (
	"log"

	"github.com/envoyproxy/gateway/cmd/envoy-gateway/root"
	ctrl "sigs.k8s.io/controller-runtime"
)

func main() {
	if err := root.GetRootCommand(nil).ExecuteContext(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
