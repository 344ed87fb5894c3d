package providers

import "github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"

// cloudManagedAttributes lists, by type, the computed attributes that the cloud changes automatically: autoscaled capacities
// and auto-upgraded versions. As an input, the stored value would revert those changes at the next update.
var cloudManagedAttributes = map[string][]string{
	"aws_autoscaling_group":                        {"desired_capacity"},
	"aws_batch_compute_environment":                {"compute_resources.desired_vcpus"},
	"aws_eks_addon":                                {"addon_version"},
	"aws_eks_node_group":                           {"release_version"},
	"aws_lambda_function":                          {"code_sha256"},
	"aws_launch_template":                          {"default_version"},
	"aws_rds_cluster_instance":                     {"engine_version"},
	"azurerm_kubernetes_cluster":                   {"default_node_pool.orchestrator_version"},
	"google_compute_instance_group_manager":        {"target_size"},
	"google_compute_region_instance_group_manager": {"target_size"},
	"google_container_cluster":                     {"node_version", "node_pool.version"},
}

// conditionalCloudManagedAttributes lists those that change only while setting is enabled. Otherwise the stored value was configured.
var conditionalCloudManagedAttributes = map[string][]struct{ path, setting string }{
	"azurerm_kubernetes_cluster": {
		{"default_node_pool.node_count", "default_node_pool.auto_scaling_enabled"}, {"kubernetes_version", "automatic_upgrade_channel"},
	},
	"azurerm_kubernetes_cluster_node_pool": {{"node_count", "auto_scaling_enabled"}},
	"azurerm_postgresql_flexible_server":   {{"storage_mb", "auto_grow_enabled"}},
	"google_bigtable_instance":             {{"cluster.num_nodes", "cluster.autoscaling_config"}},
	"google_container_cluster":             {{"node_pool.node_count", "node_pool.autoscaling"}},
	"google_container_node_pool":           {{"node_count", "autoscaling"}, {"version", "management.auto_upgrade"}},
	"google_spanner_instance":              {{"num_nodes", "autoscaling_config"}, {"processing_units", "autoscaling_config"}},
	"google_sql_database_instance":         {{"settings.disk_size", "settings.disk_autoresize"}},
}

func excludeCloudManagedAttributes(in *translate.Instance) {
	for _, path := range cloudManagedAttributes[in.Type()] {
		in.ExcludeComputedInput(path)
	}
	for _, m := range conditionalCloudManagedAttributes[in.Type()] {
		if in.IsNonZero(m.setting) {
			in.ExcludeComputedInput(m.path)
		}
	}
}
