// Istio's node agent and its CNI plugin, which hand pods to ztunnel. The binary acts by the name that it is called by.
package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/containernetworking/cni/pkg/skel"
	"github.com/containernetworking/cni/pkg/version"
	"istio.io/istio/cni/pkg/cmd"
	"istio.io/istio/cni/pkg/plugin"
	"istio.io/istio/pkg/log"
)

func main() {
	if filepath.Base(os.Args[0]) == "install-cni" {
		if cmd.GetCommand().ExecuteContext(context.Background()) != nil {
			os.Exit(1)
		}
		return
	}
	// A plugin answers on standard output, where Istio would otherwise log.
	if log.Configure(plugin.GetLoggingOptions(nil)) != nil {
		os.Exit(1)
	}
	skel.PluginMainFuncs(skel.CNIFuncs{Add: plugin.CmdAdd, Del: plugin.CmdDelete, Check: plugin.CmdCheck}, version.All, "")
}
