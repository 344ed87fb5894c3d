//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/passphrase"
)

const benchPassphrase = "bench"

type bench struct {
	dir, base, executable string
	env                   []string
	vpn                   []byte
}

// measurement is the median duration and the peak resident memory of a command's runs.
type measurement struct {
	time      time.Duration
	mebibytes float64
}

func (f measurement) String() string {
	if f.time < time.Second {
		return fmt.Sprintf("%d ms, %.0f MiB", f.time.Milliseconds(), f.mebibytes)
	}
	return fmt.Sprintf("%.2f s, %.0f MiB", f.time.Seconds(), f.mebibytes)
}

func newBench(dir string) *bench {
	b := &bench{dir: dir}
	configuration, err := os.ReadFile("golden/estates/vpn/main.tf")
	panicOnError(err)
	b.vpn, err = os.ReadFile("golden/estates/vpn/terraform.tfstate")
	panicOnError(err)
	b.executable, err = os.Executable()
	panicOnError(err)
	b.writeFile("tofu/main.tf", configuration)
	mirror := fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(*lab, "conda/main/plugins"))
	b.env = []string{
		"HOME=" + dir, "TF_CLI_CONFIG_FILE=" + b.writeFile("tofurc", mirror), "CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true", "PULUMI_CONFIG_PASSPHRASE=" + benchPassphrase,
	}
	b.runCommand(b.buildTofuCommand("init"))

	// The export of an empty stack specifies the secrets manager, so that each checkpoint is importable.
	key, err := passphrase.New(benchPassphrase).GetGeneratedKey()
	panicOnError(err)
	b.base = b.writeFile("base.json", fmt.Appendf(nil, `{"version":3,"deployment":{"secrets_providers":{"type":"passphrase","state":{"salt":%q}}}}`, key.Salt))
	return b
}

func (b *bench) writeFile(name string, data []byte) string {
	path := filepath.Join(b.dir, name)
	panicOnError(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)))
	return path
}

func (b *bench) buildTofuCommand(args ...string) []string {
	return append([]string{filepath.Join(*lab, "conda/main/bin/tofu"), "-chdir=" + filepath.Join(b.dir, "tofu")}, args...)
}

// buildConvertCommand returns the command that converts the file state to state + ".json".
func (b *bench) buildConvertCommand(state string, flags ...string) []string {
	return append([]string{*product, "convert", state, "--project", "p", "--stack", "dev", "--base", b.base, "--out", state + ".json"}, flags...)
}

func getOutputSize(state string) int64 {
	info, err := os.Stat(state + ".json")
	panicOnError(err)
	return info.Size()
}

// measureCommands interleaves the runs of commands, so that a drift in machine speed affects all of them equally.
func (b *bench) measureCommands(runs int, commands ...[]string) []measurement {
	figures, times := make([]measurement, len(commands)), make([][]time.Duration, len(commands))
	for range runs {
		for i, command := range commands {
			one := b.runCommand(command)
			times[i], figures[i].mebibytes = append(times[i], one.time), max(figures[i].mebibytes, one.mebibytes)
		}
	}
	for i := range figures {
		slices.Sort(times[i])
		figures[i].time = times[i][runs/2]
	}
	return figures
}

// runCommand runs command through a new process of this program, because Linux includes the
// parent's memory in a child's peak, and this process has large states in memory.
func (b *bench) runCommand(command []string) measurement {
	panicOnError(errors.Join(os.RemoveAll(b.getBatchDir()), os.Mkdir(b.getBatchDir(), 0o700)))
	syscall.Sync()
	timer := exec.Command(b.executable, append([]string{"time"}, command...)...)
	timer.Env, timer.Stderr = b.env, os.Stderr
	out, err := timer.Output()
	panicOnError(err)
	nanoseconds, kibibytes, _ := strings.Cut(string(out), " ")
	elapsed, _ := strconv.ParseInt(nanoseconds, 10, 64)
	peak, _ := strconv.ParseFloat(kibibytes, 64)
	return measurement{time.Duration(elapsed), peak / 1024}
}

// getBatchDir returns the batch output directory, which is also Pulumi's backend. Each run starts with it empty.
func (b *bench) getBatchDir() string { return filepath.Join(b.dir, "batch") }

// timeCommand runs command, and prints its duration in nanoseconds and its peak memory in KiB.
func timeCommand(command []string) error {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	elapsed := time.Since(start)
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Printf("%d %d", elapsed, usage.Maxrss)
	return nil
}

// copyBaseline is the lower bound for any converter: it reads the input, and writes size bytes atomically, as the product does.
func copyBaseline(from, to string, size int) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var files fileio.AtomicGroup
	err = files.Add(to, func(w io.Writer) error {
		for ; size > 0 && err == nil; size -= len(data) {
			_, err = w.Write(data[:min(size, len(data))])
		}
		return err
	})
	return errors.Join(err, files.Commit())
}
