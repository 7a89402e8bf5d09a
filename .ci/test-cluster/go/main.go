// The programs of the test cluster that no package provides. They are one binary, which links faster than many and
// acts by the name that it is called by.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

var programs = map[string]func() error{
	"pilot-discovery":  istiod,
	"pilot-agent":      istioAgent,
	"istio-manifest":   istioManifest,
	"kuberay-operator": kubeRayOperator,
	"network-policies": networkPolicies,
	"oidc-provider":    oidcProvider,
}

func main() {
	name := filepath.Base(os.Args[0])
	program, known := programs[name]
	if !known {
		fmt.Fprintf(os.Stderr, "no program is named %s: call this binary through one of its links\n", name)
		os.Exit(2)
	}
	if err := program(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}
