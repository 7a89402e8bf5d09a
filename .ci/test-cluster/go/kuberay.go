package main

import (
	"errors"
	"flag"
	"os"

	configapi "github.com/ray-project/kuberay/ray-operator/apis/config/v1alpha1"
	rayv1 "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray"
	"github.com/ray-project/kuberay/ray-operator/controllers/ray/batchscheduler"
	"github.com/ray-project/kuberay/ray-operator/pkg/features"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// A reconciler that waits for one Ray cluster must not hold up the others.
const reconcilers = 4

// kubeRayOperator runs KubeRay's controllers, without leader election, webhooks or metrics of their own.
func kubeRayOperator() error {
	var config configapi.Configuration
	flags := flag.NewFlagSet("kuberay-operator", flag.ExitOnError)
	flags.Func("feature-gates", "KubeRay's gates, as Name=true,Other=false", feature.DefaultMutableFeatureGate.Set)
	flags.BoolVar(&config.UseKubernetesProxy, "use-kubernetes-proxy", false, "call Ray through the API server")
	if err := flags.Parse(os.Args[1:]); err != nil {
		return err
	}
	ctrl.SetLogger(zap.New(zap.ConsoleEncoder()))
	ctx := ctrl.SetupSignalHandler()

	kinds := runtime.NewScheme()
	if err := errors.Join(scheme.AddToScheme(kinds), rayv1.AddToScheme(kinds), gatewayv1.Install(kinds)); err != nil {
		return err
	}
	api, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(api, ctrl.Options{Scheme: kinds})
	if err != nil {
		return err
	}
	schedulers, err := batchscheduler.NewSchedulerManager(ctx, config, api, manager.GetClient())
	if err != nil {
		return err
	}

	controllers := []interface {
		SetupWithManager(ctrl.Manager, int) error
	}{
		ray.NewReconciler(manager, ray.RayClusterReconcilerOptions{BatchSchedulerManager: schedulers}),
		ray.NewRayJobReconciler(ctx, manager, ray.RayJobReconcilerOptions{BatchSchedulerManager: schedulers}, config),
		ray.NewRayServiceReconciler(ctx, manager, config),
	}
	if features.Enabled(features.RayCronJob) {
		controllers = append(controllers, ray.NewRayCronJobReconciler(manager))
	}
	if features.Enabled(features.RayClusterNetworkPolicy) {
		policies, err := ray.NewNetworkPolicyController(manager)
		if err != nil {
			return err
		}
		controllers = append(controllers, policies)
	}
	for _, controller := range controllers {
		if err := controller.SetupWithManager(manager, reconcilers); err != nil {
			return err
		}
	}
	return manager.Start(ctx)
}
