//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

func (b *bench) configurePulumi() {
	const plugin = "resource-terraform-provider-v1.1.4/pulumi-resource-terraform-provider"
	link := filepath.Join(b.dir, ".pulumi/plugins", plugin)
	panicOnError(os.MkdirAll(filepath.Dir(link), 0o700))
	panicOnError(os.Symlink(filepath.Join(*lab, "pulumi-plugins", plugin), link))
	b.env = append(b.env,
		"PULUMI_HOME="+filepath.Join(b.dir, ".pulumi"), "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR="+filepath.Join(*lab, "conda/main/plugins"),
		"PATH="+filepath.Join(*lab, "bin")+":/usr/bin:/bin", "PULUMI_BACKEND_URL=file://"+b.getBatchDir(),
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true")
}

func printRatioRow(workload string, f measurement, baselineName string, base measurement, maxRatio float64) {
	ratio := f.time.Seconds() / base.time.Seconds()
	fmt.Printf("| %s | %.1f s | %s | %.1f s | %.2f | %s |\n", workload, f.time.Seconds(), baselineName, base.time.Seconds(), ratio,
		formatTarget(fmt.Sprintf("× %.0f", maxRatio), ratio <= maxRatio))
}

// measureImport prints the row for an import into a project whose Pulumi.yaml lists every resource.
func (b *bench) measureImport() {
	checkpoint, program := filepath.Join(b.dir, "large.json"), filepath.Join(b.dir, "large")
	state := b.writeFile("large.tfstate", topologies[0].buildState(b.vpn, 20_000))
	b.runCommand([]string{*product, "convert", state, "--project", "p", "--stack", "dev", "--program", program, "--out", checkpoint})
	figures := b.measureCommands(min(*runs, 3), []string{*product, "import", checkpoint}, []string{*product, "import", checkpoint, "--to", program})
	printRatioRow("`import` of 20,000 resources with `--to`", figures[1], "The same without", figures[0], 2)
}

// measureCheckAndMigrate prints the rows for `check` and `migrate`. The baseline is `tofu plan` of the same state, applied to moto.
func (b *bench) measureCheckAndMigrate() {
	endpoint, stop := startMoto()
	defer stop()
	b.env = append(b.env,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_ENDPOINT_URL="+endpoint,
		// S3 Control puts the account ID into the host name, so those requests reach moto as an HTTP proxy.
		"HTTP_PROXY="+endpoint, "HTTPS_PROXY="+endpoint)

	tofuDir := filepath.Join(b.dir, "tofu")
	panicOnError(os.RemoveAll(filepath.Join(tofuDir, "terraform.tfstate")))
	b.runCommand(b.buildTofuCommand("apply", "-auto-approve"))
	for _, name := range []string{"main.tf", "terraform.tfstate"} {
		data, err := os.ReadFile(filepath.Join(tofuDir, name))
		panicOnError(err)
		for i := range 200 {
			b.writeFile(fmt.Sprintf("applied/unit-%03d/%s", i, name), data)
		}
	}
	one, many := filepath.Join(b.dir, "checked.json"), filepath.Join(b.dir, "checked")
	b.runCommand([]string{*product, "convert", tofuDir, "--project", "p", "--stack", "dev", "--bridge", "dynamic", "--out", one})
	b.runCommand([]string{*product, "batch", filepath.Join(b.dir, "applied"), "--bridge", "dynamic", "--out", many})

	migrate := []string{
		*product, "migrate", tofuDir, "--out", filepath.Join(b.getBatchDir(), "out"), "--programs", filepath.Join(b.getBatchDir(), "programs"), "--bridge", "dynamic", "--yes",
	}
	figures := b.measureCommands(min(*runs, 3), b.buildTofuCommand("plan"), migrate, []string{*product, "check", one}, []string{*product, "check", many})
	const plan = "`tofu plan` of `vpn`"
	printRatioRow("`migrate` of `vpn`", figures[1], plan, figures[0], 3)
	printRatioRow("`check` of `vpn`", figures[2], plan, figures[0], 1)
	printRatioRow("`check` of 200 × `vpn`", figures[3], plan, figures[0], 15)
}

func startMoto() (endpoint string, stop func()) {
	// With port 0 the kernel assigns a free port, which moto logs.
	moto := exec.Command(filepath.Join(*lab, "conda/main/bin/moto_server"), "-H", "127.0.0.1", "-p", "0")
	output, err := moto.StderrPipe()
	panicOnError(err)
	panicOnError(moto.Start())
	listening := regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1], func() {
				_ = moto.Process.Kill()
				_ = moto.Wait()
			}
		}
	}
	log.Panic("moto did not start")
	return "", nil
}
