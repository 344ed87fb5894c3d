// Command tfstate2pulumi converts Terraform and OpenTofu state into Pulumi checkpoints.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/process"
)

// exitCode is an error that only sets the exit status. The command has already printed its messages.
type exitCode int

const (
	exitFailure    exitCode = 1
	exitUsage      exitCode = 2
	exitIncomplete exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

var errInterrupted = errors.New("interrupted; run the command again to finish")

// usageError is an invalid flag or argument.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app contains the streams and flag values that the commands share.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	// printer writes to standard error.
	printer    *terminal.Printer
	terragrunt bool
	// timeout is the value of --timeout, or 0 for the default of each step.
	timeout time.Duration
}

func main() { os.Exit(runMain()) }

func runMain() int {
	if process.InitWatchdog(os.Args) {
		return 0
	}
	// Heap ballast: the unwritten pages use no memory but count as live heap, so a small run needs no garbage collection.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal terminates the process immediately.
	context.AfterFunc(ctx, stop)
	// With SIGPIPE handled, a write to a closed pipe returns an error instead of terminating the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{stdin: os.Stdin, stdout: os.Stdout, printer: terminal.NewPrinter(os.Stderr)}
	started := false
	root := a.newRootCommand()
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	if code, isExitCode := errors.AsType[exitCode](err); isExitCode || err == nil {
		return int(code)
	}
	a.printer.PrintParagraph(terminal.Red, "error: ", err.Error())
	if _, isUsage := errors.AsType[usageError](err); isUsage || !started {
		a.printer.PrintLinef("Run `%s --help` for usage and examples.", command.CommandPath())
		return int(exitUsage)
	}
	return int(exitFailure)
}

func (a *app) newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfstate2pulumi",
		Short: "Convert Terraform or OpenTofu state into a Pulumi checkpoint",
		Long: `Convert Terraform or OpenTofu state into a Pulumi checkpoint whose first preview shows no changes.

Exit codes: 0 done; 1 failed, with no checkpoint written; 2 usage; 3 incomplete output.`,
		Example: `  tfstate2pulumi migrate ./terraform --out migration --programs pulumi --language typescript

  # Or step by step, into a program of your own:
  tfstate2pulumi convert ../terraform --to . --stack dev --out checkpoint.json --report report.json
  tfstate2pulumi import checkpoint.json --report report.json
  tfstate2pulumi verify report.json --live
  tfstate2pulumi retire report.json --out ../terraform`,
		Version:      getVersion(),
		SilenceUsage: true, SilenceErrors: true,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			command.SetOut(command.ErrOrStderr())
			return errors.Join(command.Help(), exitUsage)
		},
	}
	root.SetFlagErrorFunc(explainFlagError)
	cobra.EnableCommandSorting = false
	wrapped := fmt.Sprintf("LocalFlags.FlagUsagesWrapped %d", terminal.NewPrinter(a.stdout).Width())
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "LocalFlags.FlagUsages", wrapped, 1))
	root.AddCommand(
		a.newMigrateCommand(), a.newConvertCommand(), a.newBatchCommand(), a.newCheckCommand(), a.newImportCommand(), a.newVerifyCommand(), a.newRetireCommand(),
		a.newProvidersCommand(), a.newStackCommand(), a.newVersionCommand(), a.newCompletionCommand(),
	)
	return root
}
