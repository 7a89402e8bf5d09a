package main

import (
	"errors"
	"fmt"
	"os"

	meshconfig "istio.io/api/mesh/v1alpha1"
	"istio.io/istio/operator/pkg/render"
	"istio.io/istio/operator/pkg/util/clog"
	agent "istio.io/istio/pilot/cmd/pilot-agent/app"
	discovery "istio.io/istio/pilot/cmd/pilot-discovery/app"
	istioagent "istio.io/istio/pkg/istio-agent"
	"istio.io/istio/pkg/security"
	"istio.io/istio/security/pkg/nodeagent/sds"
)

func istiod() error {
	if err := waypointsOnPlainEnvoy(); err != nil {
		return err
	}
	return discovery.NewRootCommand().Execute()
}

func istioAgent() error {
	secrets := func(o *security.Options, m security.SecretManager, p *meshconfig.PrivateKeyProvider) istioagent.SDSService {
		return sds.NewServer(o, m, p)
	}
	return agent.NewRootCommand(secrets).Execute()
}

// istioManifest writes Istio's installation to the file that its first argument names, since Istio's packages log to
// standard output. The other arguments are IstioOperator files, of which a later one overrides an earlier.
func istioManifest() error {
	if len(os.Args) < 3 {
		return errors.New("give the file to write, and at least one IstioOperator file")
	}
	components, _, err := render.GenerateManifest(os.Args[2:], nil, false, nil, clog.NewDefaultLogger())
	if err != nil {
		return err
	}
	var stream []byte
	for _, component := range components {
		for _, manifest := range component.Manifests {
			stream = fmt.Appendf(stream, "---\n%s\n", manifest.Content)
		}
	}
	return os.WriteFile(os.Args[1], stream, 0o644)
}
