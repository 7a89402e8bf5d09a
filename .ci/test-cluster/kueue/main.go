// Kueue's scheduler and its controller for RayClusters, without its webhooks. It needs other libraries than the
// cluster's Istio, and so a module of its own.
package main

import (
	"log"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	settings "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	quota "sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/controller/core"
	"sigs.k8s.io/kueue/pkg/controller/core/indexer"
	"sigs.k8s.io/kueue/pkg/controller/jobframework"
	"sigs.k8s.io/kueue/pkg/controller/jobs/raycluster"
	"sigs.k8s.io/kueue/pkg/scheduler"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/expectations"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	ctrl.SetLogger(zap.New())
	check(kueue.AddToScheme(scheme.Scheme))
	check(ray.AddToScheme(scheme.Scheme))
	ctx := ctrl.SetupSignalHandler()
	manager := must(ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}}))
	client, fields, events := manager.GetClient(), manager.GetFieldIndexer(), manager.GetEventRecorderFor("kueue")
	check(indexer.Setup(ctx, fields))
	check(raycluster.SetupIndexes(ctx, fields))

	defaults := &settings.Configuration{}
	settings.SetDefaults_Configuration(defaults)
	used, requeuer, preempted := quota.New(client), queue.NewRequeuer(), expectations.New()
	queues := queue.NewManager(client, used, requeuer, queue.WithPreemptionExpectations(preempted))
	must(core.SetupControllers(manager, queues, used, defaults, nil, preempted, nil))
	options := []jobframework.Option{jobframework.WithCache(used), jobframework.WithQueues(queues)}
	check(must(raycluster.NewReconciler(ctx, client, fields, events, options...)).SetupWithManager(manager))

	check(manager.Add(requeuer))
	check(manager.Add(scheduler.New(queues, used, client, events, scheduler.WithPreemptionExpectations(preempted))))
	check(manager.Start(ctx))
}
