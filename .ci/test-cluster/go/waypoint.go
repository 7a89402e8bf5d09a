package main

import (
	setstate "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/set_filter_state/v3"
	manager "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"istio.io/istio/pilot/pkg/xds/filters"
)

// waypointsOnPlainEnvoy changes the filters of a waypoint that need Istio's own build of Envoy. The two that become
// optional serve telemetry alone. The third keeps the caller's identity, and gets Envoy's name for the same factory.
func waypointsOnPlainEnvoy() error {
	filters.WaypointDownstreamMetadataFilter.IsOptional = true
	filters.WaypointUpstreamMetadataFilter.IsOptional = true
	return renameFactory(filters.ConnectAuthorityFilter)
}

func renameFactory(filter *manager.HttpFilter) error {
	var config setstate.Config
	if err := filter.GetTypedConfig().UnmarshalTo(&config); err != nil {
		return err
	}
	for _, value := range config.OnRequestHeaders {
		if value.FactoryKey == "istio.hashable_string" {
			value.FactoryKey = "envoy.hashable_string"
		}
	}
	return filter.GetTypedConfig().MarshalFrom(&config)
}
