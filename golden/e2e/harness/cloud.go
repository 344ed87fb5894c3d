//go:build e2e

package harness

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// CloudUser is the user of a MockCloud, and a member of CloudOrg.
const (
	CloudUser = "alice"
	CloudOrg  = "acme"
)

// MockCloud implements the subset of the Pulumi Cloud API that the CLI needs to create, import, export, encrypt and
// preview. It is derived from the CLI's client code, so it tests the CLI's behaviour, not the service's.
type MockCloud struct {
	// URL is a loopback address. The CLI derives no console URL from it, as with many self-hosted installations.
	URL        string
	defaultOrg string

	mu sync.Mutex
	// stacks is keyed by ORG/PROJECT/STACK.
	stacks map[string]apitype.UntypedDeployment
}

// NewMockCloud starts a MockCloud without stacks. defaultOrg may be empty.
func NewMockCloud(t *testing.T, defaultOrg string) *MockCloud {
	t.Helper()
	c := &MockCloud{defaultOrg: defaultOrg, stacks: map[string]apitype.UntypedDeployment{}}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

// WithSelfHostedCloud returns a sandbox that is logged in to c.URL and has no passphrase.
func (s *Sandbox) WithSelfHostedCloud(c *MockCloud) *Sandbox {
	return s.WithEnv("PULUMI_BACKEND_URL", c.URL).WithEnv("PULUMI_ACCESS_TOKEN", "pul-test").WithEnv("PULUMI_CONFIG_PASSPHRASE", "")
}

// WithCloud is like WithSelfHostedCloud, but uses a synthetic host name in the hosted service's format, which c serves as an HTTP proxy.
func (s *Sandbox) WithCloud(c *MockCloud) *Sandbox {
	return s.WithSelfHostedCloud(c).WithEnv("PULUMI_BACKEND_URL", "http://api.mock.test").WithEnv("HTTP_PROXY", c.URL)
}

// ListStacks returns the stacks' full names, sorted.
func (c *MockCloud) ListStacks() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.stacks))
}

// cloudRequest is the union of the request fields that MockCloud reads.
type cloudRequest struct {
	apitype.UntypedDeployment
	StackName             string
	State                 *apitype.UntypedDeployment
	Plaintext, Ciphertext []byte
	Ciphertexts           []string
}

type object = map[string]any

func (c *MockCloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, err := readCloudRequest(r)
	var response any = apitype.ErrorResponse{Code: http.StatusBadRequest, Message: "Bad Request"}
	if err == nil {
		c.mu.Lock()
		response = c.handleRequest(r.Method, r.URL.Path, request)
		c.mu.Unlock()
	}
	w.Header().Set("Content-Type", "application/json")
	if failure, failed := response.(apitype.ErrorResponse); failed {
		w.WriteHeader(failure.Code)
	}
	// Encoding fails only if the client has disconnected.
	_ = json.NewEncoder(w).Encode(response)
}

func readCloudRequest(r *http.Request) (request cloudRequest, err error) {
	var body io.Reader = r.Body
	if r.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return request, err
		}
	}
	data, err := io.ReadAll(body)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &request)
	}
	return request, err
}

var cloudNotFound = apitype.ErrorResponse{Code: http.StatusNotFound, Message: "Not Found"}

func (c *MockCloud) handleRequest(method, path string, request cloudRequest) any {
	switch path {
	case "/api/user":
		return object{"githubLogin": CloudUser, "organizations": []object{{"githubLogin": CloudUser}, {"githubLogin": CloudOrg}}}
	case "/api/user/organizations/default":
		return object{"GitHubLogin": c.defaultOrg}
	case "/api/capabilities":
		return object{"capabilities": []object{}}
	}
	rest, isStack := strings.CutPrefix(path, "/api/stacks/")
	switch parts := strings.SplitN(rest, "/", 4); {
	case !isStack || len(parts) < 2:
		return cloudNotFound
	case len(parts) > 2:
		return c.handleStackRequest(method, parts[:3], strings.Join(parts[3:], ""), request)
	case method == http.MethodPost && request.State != nil:
		c.stacks[rest+"/"+request.StackName] = *request.State
	case method == http.MethodPost:
		const empty = `{"manifest":{"time":"0001-01-01T00:00:00Z","magic":"","version":""}}`
		c.stacks[rest+"/"+request.StackName] = apitype.UntypedDeployment{Version: 3, Deployment: []byte(empty)}
	}
	return object{}
}

func (c *MockCloud) handleStackRequest(method string, parts []string, action string, request cloudRequest) any {
	name := strings.Join(parts, "/")
	stack, exists := c.stacks[name]
	isUpdate := strings.Count(action, "/") == 1
	switch {
	case !exists, action == "updates/latest":
		return cloudNotFound
	case action == "" && method == http.MethodDelete:
		delete(c.stacks, name)
	case action == "":
		return object{"orgName": parts[0], "projectName": parts[1], "stackName": parts[2], "tags": object{}, "version": 1}
	case action == "export":
		return stack
	case action == "import", strings.HasSuffix(action, "/checkpoint"):
		c.stacks[name] = request.UntypedDeployment
		return object{"updateId": "u1"}
	case strings.HasSuffix(action, "crypt"):
		return handleEncryptionRequest(name, action, request)
	case action == "preview", action == "refresh", action == "update":
		return object{"updateID": "u1"}
	case isUpdate && method == http.MethodPost:
		return object{"version": 2, "token": "t", "tokenExpiration": 4000000000}
	case isUpdate:
		return object{"status": "succeeded", "events": []object{}}
	}
	return object{}
}

// handleEncryptionRequest simulates per-stack keys: a ciphertext is the stack name followed by the plaintext, and other stacks reject it.
func handleEncryptionRequest(stack, action string, request cloudRequest) any {
	key := []byte(stack + "|")
	invalid := apitype.ErrorResponse{Code: http.StatusBadRequest, Message: "Bad Request: invalid ciphertext"}
	switch action {
	case "encrypt":
		return apitype.EncryptValueResponse{Ciphertext: append(key, request.Plaintext...)}
	case "decrypt":
		if plaintext, isOwn := bytes.CutPrefix(request.Ciphertext, key); isOwn {
			return apitype.DecryptValueResponse{Plaintext: plaintext}
		}
		return invalid
	case "batch-decrypt":
		plaintexts := map[string][]byte{}
		for _, encoded := range request.Ciphertexts {
			ciphertext, err := base64.StdEncoding.DecodeString(encoded)
			plaintext, isOwn := bytes.CutPrefix(ciphertext, key)
			if err != nil || !isOwn {
				return invalid
			}
			plaintexts[encoded] = plaintext
		}
		return object{"plaintexts": plaintexts}
	default:
		return cloudNotFound
	}
}
