package terragrunt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const renderTimeout = 5 * time.Minute

// readOnlyEnvironment prevents a render from modifying anything. It uses environment
// variables rather than flags, because a release ignores a variable that it does not support.
var readOnlyEnvironment = []string{
	// To read a dependency's outputs, Terragrunt runs `tofu init`, which locks and writes an empty state on some backends.
	// Without a tofu executable, it reads S3 directly or falls back to mock outputs.
	"TG_TF_PATH=" + os.DevNull,
	"TG_DEPENDENCY_FETCH_OUTPUT_FROM_STATE=true",
	"TG_NO_AUTO_INIT=true",
	"TG_BACKEND_BOOTSTRAP=false",
	"TG_BACKEND_REQUIRE_BOOTSTRAP=true",
	"TG_DISABLE_BUCKET_UPDATE=true",
	"TG_RENDER_WRITE=false",
	"TG_RENDER_ALL=false",
	"TG_RENDER_WITH_METADATA=false",
	"TG_NON_INTERACTIVE=true",
	"TG_NO_COLOR=true",
	"TG_LOG_FORMAT=bare",
}

// hook is a before_hook or an after_hook block.
type hook struct {
	Commands, Execute []string
	If                *bool
}

// variablesBlock is a variables block. Its Kind is env, tfvar or json.
type variablesBlock struct {
	Kind   string
	Inputs map[string]json.RawMessage
}

// renderedConfig is the output of `terragrunt render --json`.
type renderedConfig struct {
	Terraform struct {
		Source, Version string
		NoCache         bool     `json:"no_dot_terragrunt_cache"`
		ExcludeFromCopy []string `json:"exclude_from_copy"`
		ExtraArguments  map[string]struct {
			Commands, Arguments []string
			RequiredVarFiles    []string          `json:"required_var_files"`
			OptionalVarFiles    []string          `json:"optional_var_files"`
			EnvVars             location.Settings `json:"env_vars"`
		} `json:"extra_arguments"`
		BeforeHook map[string]hook `json:"before_hook"`
		AfterHook  map[string]hook `json:"after_hook"`
	}
	RemoteState *struct {
		Backend  string
		Config   location.Settings
		Generate *struct{}
	} `json:"remote_state"`
	DownloadDir string `json:"download_dir"`
	IAMRole     string `json:"iam_role"`
	Inputs      map[string]json.RawMessage
	Generate    map[string]struct {
		Path, Contents string
		Disable        bool
		IfExists       string `json:"if_exists"`
	}
	Variables  []variablesBlock
	Dependency map[string]dependency
}

func (u Reader) renderUnit(ctx context.Context, dir string) (*renderedConfig, error) {
	return u.Renders.byDir.GetRetryable(ctx, dir, func() (*renderedConfig, error) { return runRender(ctx, dir) })
}

func runRender(ctx context.Context, dir string) (*renderedConfig, error) {
	timeoutCtx, cancel := context.WithTimeout(ctx, renderTimeout)
	defer cancel()
	stdout, stderr := new(boundedBuffer), new(boundedBuffer)
	cmd := exec.CommandContext(timeoutCtx, "terragrunt", "render", "--json")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, stderr
	cmd.Env = slices.Concat(slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		// Either variable would make every render use the same unit.
		return strings.HasPrefix(variable, "TG_WORKING_DIR=") || strings.HasPrefix(variable, "TG_CONFIG=")
	}), readOnlyEnvironment)
	// A subprocess of the unit may keep the pipes open after Terragrunt exits.
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	commandLine := phrase.FormatCommand("terragrunt", "render", "--json", "--working-dir", dir)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("terragrunt is not on PATH. Install a release that has the `render` command")
	case timeoutCtx.Err() != nil:
		return nil, fmt.Errorf("`%s` timed out after %v. Run the command to find where it blocks", commandLine, renderTimeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("`%s` failed (%w)%s. Run the command for details", commandLine, err, extractErrorPosition(stderr.text.String()))
	}
	// run_cmd may print before the document, which is the last line.
	text := bytes.TrimSpace(stdout.text.Bytes())
	if !json.Valid(text) {
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	r := new(renderedConfig)
	if json.Unmarshal(text, r) != nil {
		return nil, fmt.Errorf("`%s` printed no configuration that could be read. "+
			"Run the command for details, and upgrade Terragrunt if it is old", commandLine)
	}
	return r, nil
}

var hclPosition = regexp.MustCompile(`(\S+\.hcl(?:\.json)?:\d+)[\d,-]*: ([A-Z][A-Za-z ]+);`)

// extractErrorPosition returns only an error's position and summary from log, whose other lines quote source text and command output.
func extractErrorPosition(log string) string {
	if match := hclPosition.FindStringSubmatch(log); match != nil {
		return fmt.Sprintf(" at %s: %s", match[1], match[2])
	}
	return ""
}

// boundedBuffer is a writer that fails once its content would exceed codec.MaxDocumentSize.
type boundedBuffer struct{ text bytes.Buffer }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > codec.MaxDocumentSize {
		return 0, codec.ErrTooLarge
	}
	return b.text.Write(data)
}
