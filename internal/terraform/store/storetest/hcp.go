package storetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// HCPToken is the only token that a server accepts.
const HCPToken = "tfetest.atlasv1.0123456789abcdef" //nolint:gosec // Only the fake server accepts this token.

// HCPWorkspace is one workspace of the organization.
type HCPWorkspace struct {
	Name string
	// Project is "Default Project" if empty.
	Project string
	// Tags are NAME or KEY=VALUE.
	Tags []string
	// State is nil for a workspace that has none.
	State []byte
	// Hidden denies access to the state, which the API reports as 404.
	Hidden    bool
	AutoApply bool
	// AutoDestroyAt is a time in RFC 3339, and AutoDestroyAfter a duration such as "14d".
	AutoDestroyAt, AutoDestroyAfter string
	// LockedBy is the name of the user who holds the lock.
	LockedBy string
	// LockReason is the reason that the user specified. The CLI sends "Locked by Terraform" for a local run.
	LockReason string
	// LockedByRun is the ID of the run that holds the lock instead.
	LockedByRun string
	// ExecutionMode is "remote" if empty.
	ExecutionMode string
	Variables     []HCPVariable
}

// HCPDownloadMode selects how an HCPServer serves state downloads.
type HCPDownloadMode int

// The values of HCPDownloadMode.
const (
	// HCPDownloadRedirect matches HCP Terraform: the URL requires the token, and redirects to a signed URL on another host.
	HCPDownloadRedirect HCPDownloadMode = iota
	// HCPDownloadOtherHost returns the signed URL on another host directly.
	HCPDownloadOtherHost
	// HCPDownloadSameHost serves the state from the API host, and requires the token.
	HCPDownloadSameHost
)

// HCPServer is a fake host with one organization. It fails the test on a write request, or if its download host receives credentials.
type HCPServer struct {
	// Host is 127.0.0.1 and a port.
	Host, Organization string

	storage      string
	mu           sync.Mutex
	workspaces   []HCPWorkspace
	sets         []HCPVariableSet
	downloadMode HCPDownloadMode
	faults       []hcpFault
	requests     []string
}

type hcpFault struct {
	match         string
	status, times int
}

// NewHCPServer starts a server that runs until the test ends.
func NewHCPServer(t testing.TB, organization string, workspaces ...HCPWorkspace) *HCPServer {
	t.Helper()
	s := &HCPServer{Organization: organization, workspaces: slices.Clone(workspaces)}
	slices.SortFunc(s.workspaces, func(a, b HCPWorkspace) int { return strings.Compare(a.Name, b.Name) })

	storage := httptest.NewServer(s.wrapHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header, r.URL), HCPToken) || r.Header.Get("Authorization") != "" {
			t.Errorf("the host for downloads was sent credentials")
		}
		s.serveObject(w, r)
	})))
	t.Cleanup(storage.Close)
	api := httptest.NewServer(s.wrapHandler(t, s.newRouter()))
	t.Cleanup(api.Close)
	s.Host, s.storage = strings.TrimPrefix(api.URL, "http://"), storage.URL
	return s
}

// FormatLocation returns tfe://HOST/ORGANIZATION.
func (s *HCPServer) FormatLocation() string { return "tfe://" + s.Host + "/" + s.Organization }

// GetEnvironment returns the environment variables that pass the token to a client.
func (s *HCPServer) GetEnvironment() map[string]string {
	return map[string]string{"TFE_HOSTNAME": s.Host, "TFE_TOKEN": HCPToken}
}

// SetDownloadMode changes the download mode. The default is HCPDownloadRedirect.
func (s *HCPServer) SetDownloadMode(mode HCPDownloadMode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.downloadMode = mode
}

// UpdateWorkspace applies change to the workspace name, to simulate a run.
func (s *HCPServer) UpdateWorkspace(name string, change func(*HCPWorkspace)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.findWorkspaceIndex(name); i >= 0 {
		change(&s.workspaces[i])
	}
}

// HCPStatusTruncated is the status for InjectFault that sends fewer bytes than Content-Length specifies.
const HCPStatusTruncated = -1

// InjectFault responds with status to the next times requests whose path and unescaped query contain match, such as "page[number]=2".
func (s *HCPServer) InjectFault(match string, status, times int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, hcpFault{match, status, times})
}

// CountRequests returns the number of requests that contained match, including failed ones.
func (s *HCPServer) CountRequests(match string) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if strings.Contains(request, match) {
			count++
		}
	}
	return count
}

func (s *HCPServer) findWorkspaceIndex(name string) int {
	return slices.IndexFunc(s.workspaces, func(w HCPWorkspace) bool { return strings.EqualFold(w.Name, name) })
}

var unescapeBrackets = strings.NewReplacer("%5B", "[", "%5D", "]")

// wrapHandler records each request, applies the faults, and calls next with s.mu locked.
func (s *HCPServer) wrapHandler(t testing.TB, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		request := unescapeBrackets.Replace(r.URL.RequestURI())
		s.requests = append(s.requests, request)
		if r.Method != http.MethodGet {
			t.Errorf("%s %s would change the organization", r.Method, request)
			writeHCPError(w, http.StatusMethodNotAllowed)
			return
		}
		for i := range s.faults {
			if f := &s.faults[i]; f.times > 0 && strings.Contains(request, f.match) {
				f.times--
				if f.status == HCPStatusTruncated {
					w.Header().Set("Content-Length", "1000")
					return
				}
				if f.status == http.StatusTooManyRequests {
					w.Header().Set("X-RateLimit-Reset", "0.01")
				}
				writeHCPError(w, f.status)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
