//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"path"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// The sandbox has no API server for the Google and Azure providers.
var noRefreshFlags = []string{"-refresh=false"}

func TestSecondChangeInGoogleMatchesTofuPlan(t *testing.T) {
	t.Parallel()
	const (
		logs     = `module.bucket["logs"].google_storage_bucket.this`
		firewall = `module.network.google_compute_firewall.this["https"]`
		sibling  = `module.network.module.subnet["default/data"].google_compute_subnetwork.this`
	)
	sandbox := harness.NewSandbox(t).WithGoogle(t)
	// The project is named after the directory, so its name equals that of its package.
	google := migrateEstate(t, sandbox, sandbox.InitEstate(t, "../estates/google"))

	google.editConfiguration(t, "main.tf", "age = 30", "age = 60")
	google.editProgram(t, logs, "age: 30", "age: 60")
	google.editConfiguration(t, "main.tf", "ports = [443]", "ports = [8443]")
	google.editProgram(t, firewall, `"443"`, `"8443"`)
	google.editConfiguration(t, "main.tf", "subnets = [", `subnets = [{ name = "data", cidr = "10.0.2.0/24" },`)
	google.addToProgram(t, sibling, "data", "google:index/computeSubnetwork:ComputeSubnetwork",
		`{name: shop-prod-data, network: "${network-this.id}", ipCidrRange: 10.0.2.0/24}`)

	preview := google.expectSamePlan(t, noRefreshFlags, "update "+logs, "update "+firewall, "create "+sibling)
	google.expectUpdatedProperties(t, preview, logs, "lifecycleRules")
	google.expectUpdatedProperties(t, preview, firewall, "allows")
}

func TestSecondChangeInAzureMatchesTofuPlan(t *testing.T) {
	t.Parallel()
	const (
		network = "module.network.azurerm_virtual_network.this"
		sibling = `module.web_group.azurerm_network_security_rule.this["http"]`
	)
	sandbox := harness.NewSandbox(t).WithAzure(t)
	azure := migrateEstate(t, sandbox, sandbox.InitEstate(t, "../estates/azure"))

	// Simulate a refresh in both tools. The program, generated before the subnet existed, is unchanged.
	addSubnetToState(t, azure.estate, "foreign", "10.40.9.0/24")
	azure.stack.MigrateState(t, azure.estate.Dir, "--program", t.TempDir())

	azure.editConfiguration(t, "modules/network/main.tf", "= var.tags", `= { environment = "live" }`)
	azure.editProgram(t, network, "environment: prod", "environment: live")
	azure.editConfiguration(t, "main.tf", `"From the offices" },`, `"From the offices" }, { name = "http", ports = [80], sources = ["*"] },`)
	azure.addToProgram(t, sibling, "http", "azurerm:index/networkSecurityRule:NetworkSecurityRule", `{
    name: http, resourceGroupName: "${this.name}", networkSecurityGroupName: "${webGroup-this.name}",
    priority: 120, direction: Inbound, access: Allow, protocol: Tcp,
    sourcePortRange: "*", sourceAddressPrefix: "*", destinationPortRange: "80", destinationAddressPrefix: "*"}`)

	preview := azure.expectSamePlan(t, noRefreshFlags, "update "+network, "create "+sibling)
	azure.expectUpdatedProperties(t, preview, network, "tags")
}

// addSubnetToState adds an unmanaged subnet to the virtual network's subnet attribute.
func addSubnetToState(t *testing.T, estate *harness.Estate, name, prefix string) {
	t.Helper()
	state := harness.DecodeJSON[attributes](t, harness.ReadFile(t, estate.GetStatePath()))
	for _, r := range listObjects(state["resources"]) {
		if r["type"] != "azurerm_virtual_network" {
			continue
		}
		network, _ := listObjects(r["instances"])[0]["attributes"].(attributes)
		subnets := listObjects(network["subnet"])
		added := maps.Clone(subnets[0])
		id, _ := added["id"].(string)
		maps.Copy(added, attributes{"name": name, "id": path.Join(path.Dir(id), name), "address_prefixes": []string{prefix}})
		network["subnet"] = append(subnets, added)

		text, err := json.Marshal(state)
		expectNoError(t, err)
		harness.WriteFile(t, estate.GetStatePath(), string(text))
		return
	}
	t.Fatal("the state has no virtual network")
}

// listObjects returns the objects in a JSON array.
func listObjects(array any) []attributes {
	items, _ := array.([]any)
	objects := make([]attributes, len(items))
	for i, item := range items {
		objects[i], _ = item.(attributes)
	}
	return objects
}
