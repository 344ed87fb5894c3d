//go:build linux

// Command bench times tfstate2pulumi and OpenTofu as whole processes,
// and prints the measurements as Markdown. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	product = flag.String("product", "", "the binary to time")
	lab     = flag.String("lab", "", "the lab directory, which contains OpenTofu, moto and the plugins")
	tables  = flag.String("tables", "convert,pulumi,modules,shapes,sizes", "comma-separated names of the tables to measure")
	runs    = flag.Int("runs", 5, "number of runs of each command")
)

func main() {
	log.SetFlags(0)
	if len(os.Args) == 5 && os.Args[1] == "copy" {
		size, _ := strconv.Atoi(os.Args[4])
		panicOnError(copyBaseline(os.Args[2], os.Args[3], size))
		return
	}
	if len(os.Args) > 2 && os.Args[1] == "time" {
		panicOnError(timeCommand(os.Args[2:]))
		return
	}
	flag.Parse()
	dir, err := os.MkdirTemp("", "bench-")
	panicOnError(err)
	defer os.RemoveAll(dir)
	b := newBench(dir)

	for _, table := range strings.Split(*tables, ",") {
		measure := b.listTables()[table]
		if measure == nil {
			log.Panicf("-tables: unknown table %q", table)
		}
		measure()
		fmt.Println()
	}
}

func (b *bench) listTables() map[string]func() {
	return map[string]func(){
		"convert": func() {
			fmt.Println("| Work | `tofu show -json` | `--show-secrets` | Times faster | Encrypted | Time relative to a file copy | Target |")
			fmt.Println("|---|--:|--:|--:|--:|--:|---|")
			show := b.compareWithTofu("`vpn`, 19 instances", b.vpn, 100, 80)
			b.compareWithTofu("`vpn` × 1,000, 19,000 instances", replicateState(b.vpn, 1000), 20, 300)
			b.measureBatch(show)
		},
		"pulumi": func() {
			fmt.Println("| Work | Takes | Against | Which takes | Times as long | Target |")
			fmt.Println("|---|--:|---|--:|--:|---|")
			b.configurePulumi()
			b.measureCheckAndMigrate()
			b.measureImport()
		},
		"sizes": func() {
			fmt.Println("| Size | 2,000 | 20,000 | Time | Target |")
			fmt.Println("|---|--:|--:|--:|---|")
			b.measureSizes()
		},
		"modules": func() {
			fmt.Println("| A directory of modules | As it is | Ten times that | Time | Target |")
			fmt.Println("|---|--:|--:|--:|---|")
			b.measureModules()
		},
		"shapes": func() {
			fmt.Println("| Shape | 10,000 instances | 100,000 instances | Time | Memory | Output | Target |")
			fmt.Println("|---|--:|--:|--:|--:|--:|---|")
			for _, s := range topologies {
				b.measureScaling(s)
			}
		},
	}
}

func panicOnError(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func formatTarget(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
}

// compareWithTofu prints the row for state, and returns the duration of `tofu show -json`.
func (b *bench) compareWithTofu(name string, state []byte, minSpeedup, mebibytes float64) time.Duration {
	path := b.writeFile("tofu/terraform.tfstate", state)
	b.runCommand(b.buildConvertCommand(path, "--show-secrets"))
	copyCommand := []string{b.executable, "copy", path, filepath.Join(b.dir, "copy.json"), strconv.FormatInt(getOutputSize(path), 10)}
	figures := b.measureCommands(*runs, b.buildTofuCommand("show", "-json"), b.buildConvertCommand(path, "--show-secrets"), b.buildConvertCommand(path), copyCommand)
	show, plaintext, encrypted, limit := figures[0], figures[1], figures[2], figures[3]
	ratio := show.time.Seconds() / plaintext.time.Seconds()
	fmt.Printf("| %s | %s | %s | %.0f | %s | %.1f | %s |\n", name, show, plaintext, ratio, encrypted, plaintext.time.Seconds()/limit.time.Seconds(),
		formatTarget(fmt.Sprintf("%.0f times, %.0f MiB", minSpeedup, mebibytes), ratio >= minSpeedup && plaintext.mebibytes < mebibytes))
	return show.time
}

func (b *bench) measureBatch(show time.Duration) {
	for i := range 1000 {
		b.writeFile(fmt.Sprintf("tree/unit-%03d/terraform.tfstate", i), b.vpn)
	}
	command := []string{*product, "batch", filepath.Join(b.dir, "tree"), "--out", b.getBatchDir()}
	figures := b.measureCommands(*runs, append(slices.Clone(command), "--show-secrets"), command)
	plaintext, encrypted := figures[0], figures[1]
	fmt.Printf("| `batch` of 1,000 × `vpn` | | %s | | %s | | %s |\n", plaintext, encrypted, formatTarget("under one `tofu show -json` of `vpn`", plaintext.time < show))
}

func (b *bench) measureScaling(s topology) {
	few, many := b.writeFile("few.tfstate", s.buildState(b.vpn, 10_000)), b.writeFile("many.tfstate", s.buildState(b.vpn, 100_000))
	figures := b.measureCommands(*runs, b.buildConvertCommand(few, "--show-secrets"), b.buildConvertCommand(many, "--show-secrets"))
	small, large := figures[0], figures[1]
	timeRatio, memory, output := large.time.Seconds()/small.time.Seconds(), large.mebibytes/small.mebibytes, float64(getOutputSize(many))/float64(getOutputSize(few))
	fmt.Printf("| %s | %s | %s | × %.1f | × %.1f | × %.1f | %s |\n", s.name, small, large, timeRatio, memory, output,
		formatTarget("× 12", max(timeRatio, memory, output) <= 12))
}
