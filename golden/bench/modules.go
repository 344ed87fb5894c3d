//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	instancesPerModule = 4
	// optionsPerModule makes a module's files about 25 KB.
	optionsPerModule = 33
)

// Templates for a module that resembles public ones, in which most of the code implements disabled features.
const (
	moduleCall = `module "m%[1]d" {
  source   = "./modules/m%[1]d"
  stored   = local.vpc
  option_0 = { enabled = false, rules = [{ port = 443 }] }
}
`
	moduleCore = `variable "stored" {
  description = "The settings of module %d"
  type        = object({ cidr_block = string, tags = optional(map(string), {}) })
}

resource "aws_vpc" "this" {
  count = %d

  cidr_block = cidrsubnet(var.stored.cidr_block, 0, 0)
  tags       = merge(var.stored.tags, [for option in local.options : try(option.tags, {}) if try(option.enabled, false)]...)
}

locals {
  options = [%s]
}
`
	moduleOption = `
variable "option_%[2]d" {
  description = "Whether module %[1]d creates its feature %[2]d, and with which rules"
  type = object({
    enabled = optional(bool, true)
    tags    = optional(map(string), {})
    rules   = optional(list(object({ port = number, protocol = optional(string, "tcp") })), [])
  })
  default = null
}

resource "aws_security_group" "option_%[2]d" {
  count = try(var.option_%[2]d.enabled, false) ? 1 : 0

  vpc_id = aws_vpc.this[0].id

  dynamic "ingress" {
    for_each = { for rule in var.option_%[2]d.rules : rule.port => rule }
    content {
      from_port = ingress.value.port
      to_port   = ingress.value.port
      protocol  = ingress.value.protocol
    }
  }
}

output "option_%[2]d" {
  value = try(aws_security_group.option_%[2]d[0].id, null)
}
`
)

// measureModules prints the row for configurations of 20 and 200 modules.
func (b *bench) measureModules() {
	few, size := b.writeModules("few", 20)
	many, _ := b.writeModules("many", 200)
	figures := b.measureCommands(*runs, b.buildConvertCommand(few, "--show-secrets"), b.buildConvertCommand(many, "--show-secrets"))
	small, large := figures[0], figures[1]
	timeRatio := large.time.Seconds() / small.time.Seconds()
	fmt.Printf("| %d instances, %d KB of HCL | %s | %s | × %.1f | %s |\n", 20*instancesPerModule, size/1000, small, large, timeRatio,
		formatTarget("400 ms, 150 MiB, × 12", small.time.Milliseconds() < 400 && small.mebibytes < 150 && timeRatio <= 12))
}

// writeModules writes a root module that calls n distinct modules, and its state. It returns the directory and the HCL size in bytes.
func (b *bench) writeModules(name string, n int) (dir string, size int) {
	var root strings.Builder
	state := rewriteResources(b.vpn, func(resources []resource) (all []resource) {
		vpc := resources[slices.IndexFunc(resources, func(r resource) bool { return r.Type == "aws_vpc" })]
		var stored struct {
			CIDR string            `json:"cidr_block"`
			Tags map[string]string `json:"tags"`
		}
		panicOnError(json.Unmarshal(vpc.Instances[0]["attributes"], &stored))
		settings, err := json.Marshal(stored)
		panicOnError(err)
		fmt.Fprintf(&root, "locals {\n  vpc = %s\n}\n", settings)
		instances := make([]instance, instancesPerModule)
		for key := range instances {
			instances[key] = maps.Clone(vpc.Instances[0])
			instances[key]["index_key"] = json.RawMessage(strconv.Itoa(key))
		}
		for i := range n {
			vpc.Module, vpc.Name, vpc.Instances = fmt.Sprintf("module.m%d", i), "this", instances
			all = append(all, vpc)
		}
		return all
	})
	for i := range n {
		fmt.Fprintf(&root, moduleCall, i)
		text := formatModule(i)
		size += len(text)
		b.writeFile(fmt.Sprintf("%s/modules/m%d/main.tf", name, i), []byte(text))
	}
	b.writeFile(name+"/main.tf", []byte(root.String()))
	return filepath.Dir(b.writeFile(name+"/terraform.tfstate", state)), size + root.Len()
}

func formatModule(module int) string {
	var options strings.Builder
	var variables []string
	for i := range optionsPerModule {
		fmt.Fprintf(&options, moduleOption, module, i)
		variables = append(variables, fmt.Sprintf("var.option_%d", i))
	}
	return fmt.Sprintf(moduleCore, module, instancesPerModule, strings.Join(variables, ", ")) + options.String()
}
