package main

import (
	"os"

	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/kube-network-policies/pkg/networkpolicy"
)

// The netfilter queue to which the node sends each new connection between pods.
const queue = 100

// networkPolicies decides the connections of this node's pods by the NetworkPolicies of the cluster in KUBECONFIG.
func networkPolicies() error {
	node, err := os.Hostname()
	if err != nil {
		return err
	}
	api, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	client, err := kubernetes.NewForConfig(api)
	if err != nil {
		return err
	}
	watched := informers.NewSharedInformerFactory(client, 0)
	core := watched.Core().V1()
	// NRI stays on, though this containerd has none. With it off, a packet from an address of no known pod is a panic.
	controller, err := networkpolicy.NewController(client, watched.Networking().V1().NetworkPolicies(), core.Namespaces(),
		core.Pods(), nil, nil, nil, nil, networkpolicy.Config{NodeName: node, QueueID: queue})
	if err != nil {
		return err
	}
	ctx := ctrl.SetupSignalHandler()
	watched.Start(ctx.Done())
	return controller.Run(ctx)
}
