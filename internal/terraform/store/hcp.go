package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// hcpClient reads from HCP Terraform, Terraform Enterprise or a compatible host.
type hcpClient struct {
	*originClient
	client      *tfe.Client
	host, token string
}

func (cs *Clients) openHCP(ctx context.Context, p location.Location) (remoteClient, error) {
	h := &hcpClient{host: p.Host, token: strings.TrimSpace(cmp.Or(p.Credentials.GetString("token"), findHostToken(p.Host)))}
	if h.token == "" {
		return nil, fmt.Errorf("there is no token for %s. %s", h.host, h.getLoginAdvice())
	}
	originURL := &url.URL{Scheme: location.SchemeHTTPS, Host: normalizeHost(p.Host)}
	h.originClient = cs.newOriginClient(originURL, nil, newBearerAuthorizer(h.token))
	err := h.connectAPI(ctx, originURL)
	if errors.Is(err, http.ErrSchemeMismatch) && net.ParseIP(originURL.Hostname()).IsLoopback() {
		// A tunnel or a test server on loopback may use HTTP without TLS.
		originURL.Scheme = location.SchemeHTTP
		h.originClient = cs.newOriginClient(originURL, nil, newBearerAuthorizer(h.token))
		err = h.connectAPI(ctx, originURL)
	}
	if err != nil {
		return nil, h.translateError(err)
	}
	return h, nil
}

func (h *hcpClient) connectAPI(ctx context.Context, originURL *url.URL) error {
	api, err := h.discoverAPIPath(ctx, originURL)
	if err != nil {
		return err
	}
	h.client, err = tfe.NewClient(&tfe.Config{
		Address: originURL.String(), BasePath: api, Token: h.token,
		HTTPClient: &http.Client{Transport: pingTransport{ctx: ctx, path: api + tfe.PingEndpoint, next: h.originClient}},
	})
	return err
}

// pingTransport adapts go-tfe's initial ping request, which has no context, and in
// whose response an unusable rate limit would terminate the program.
type pingTransport struct {
	ctx  context.Context
	path string
	next http.RoundTripper
}

func (t pingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Path != t.path {
		return t.next.RoundTrip(request)
	}
	response, err := t.next.RoundTrip(request.WithContext(t.ctx))
	if err != nil {
		return nil, err
	}
	// go-tfe allows bursts of a third of the limit, rounded down.
	const header, minUsableLimit = "X-RateLimit-Limit", 4
	if limit, err := strconv.Atoi(response.Header.Get(header)); err != nil || limit < minUsableLimit {
		response.Header.Del(header)
	}
	return response, nil
}

func (h *hcpClient) getLoginAdvice() string {
	if strings.Contains(h.host, ":") {
		return fmt.Sprintf("Run `tofu login %s`, or set TFE_HOSTNAME and TFE_TOKEN", h.host)
	}
	return fmt.Sprintf("Run `tofu login %s`, or set %s", h.host, formatTokenVariable(h.host))
}

func (h *hcpClient) translateError(err error) error {
	switch status, _ := errors.AsType[statusError](err); {
	case errors.Is(err, tfe.ErrUnauthorized), status == http.StatusUnauthorized:
		return fmt.Errorf("%s rejected the token (401), which may have expired. %s", h.host, h.getLoginAdvice())
	case errors.Is(err, tfe.ErrInvalidOrg), errors.Is(err, tfe.ErrInvalidWorkspaceValue):
		return errors.New("the names of organizations and workspaces may contain only letters, digits, hyphens, periods and underscores. " +
			"Check the spelling")
	}
	return redactError(describeRequestError(err), h.token)
}

func (h *hcpClient) readWorkspace(ctx context.Context, p location.Location, include ...tfe.WSIncludeOpt) (*tfe.Workspace, error) {
	organization, name, _ := strings.Cut(p.Path, "/")
	if name == "" {
		return nil, errors.New("the location specifies an organization. Add /WORKSPACE, or use `tfstate2pulumi batch` for all of its workspaces")
	}
	workspace, err := h.client.Workspaces.ReadWithOptions(ctx, organization, name, &tfe.WorkspaceReadOptions{Include: include})
	if errors.Is(err, tfe.ErrInvalidIncludeValue) && include != nil {
		return h.readWorkspace(ctx, p)
	}
	if errors.Is(err, tfe.ErrResourceNotFound) {
		return nil, fmt.Errorf("the organization %q has no workspace %q that this token can access (404). "+
			"Check both names and the token's team", organization, name)
	}
	return workspace, h.translateError(err)
}

// readCurrentVersion distinguishes a workspace without state from one whose state the token may not read. Both return 404.
func (h *hcpClient) readCurrentVersion(ctx context.Context, workspace *tfe.Workspace) (*tfe.StateVersion, error) {
	version, err := h.client.StateVersions.ReadCurrent(ctx, workspace.ID)
	switch {
	case !errors.Is(err, tfe.ErrResourceNotFound):
		return version, h.translateError(err)
	case workspace.CurrentStateVersion != nil || workspace.ResourceCount > 0:
		return nil, errors.New("this token may not read the workspace's state (404). " +
			"Use a user's or a team's token with the permission to read state versions")
	}
	return nil, NewNoStateError("the workspace has no state yet, so there is nothing to convert")
}

func (h *hcpClient) readState(ctx context.Context, p location.Location) ([]byte, error) {
	workspace, err := h.readWorkspace(ctx, p)
	if err != nil {
		return nil, err
	}
	version, err := h.readCurrentVersion(ctx, workspace)
	if err != nil {
		return nil, err
	}
	base := h.client.BaseURL()
	download, err := base.Parse(version.DownloadURL)
	if err != nil || version.DownloadURL == "" {
		return nil, fmt.Errorf("the host returned no download URL for the state. "+
			"The state may still be uploading, or be encrypted with your own key, or the token may read only outputs. "+
			"Try again, or run %s", location.PullAdvice)
	}
	// go-tfe's download method has no size limit, and returns the body of a redirect as the state.
	data, err := h.sendGet(ctx, download.String())
	if status, ok := errors.AsType[statusError](err); ok && !isTransient(int(status)) {
		if location.FormatOrigin(download) != h.origin {
			return nil, fmt.Errorf("the download from %s failed: %w. The token is sent only to %s; "+
				"if the other host needs it too, run %s", download.Host, status, h.host, location.PullAdvice)
		}
		return nil, fmt.Errorf("the download failed: %w. Use a token with the permission to read state versions", status)
	}
	return data, h.translateError(err)
}

// readLock reports only a run's lock. A user's or a team's manual lock is ignored, because it freezes a workspace for a migration.
func (h *hcpClient) readLock(ctx context.Context, p location.Location) (holder string, locked bool, err error) {
	workspace, err := h.readWorkspace(ctx, p, tfe.WSLockedBy)
	if err != nil || !workspace.Locked {
		return "", false, err
	}
	by := workspace.LockedBy
	switch {
	case by != nil && by.Run != nil:
		return "the run " + by.Run.ID, true, nil
	case by != nil && by.User != nil:
		holder = "the user " + cmp.Or(by.User.Username, by.User.ID)
	case by != nil && by.Team != nil:
		holder = "the team " + cmp.Or(by.Team.Name, by.Team.ID)
	}
	reason, err := h.readLockReason(ctx, p)
	switch {
	case err != nil:
		return "", false, err
	case reason == "Locked by Terraform", reason == "Locked by OpenTofu":
		// A local run locks the workspace as the token's owner, with this reason.
		return "a local run of " + cmp.Or(holder, unknownHolder), true, nil
	case holder == "":
		return "", false, fmt.Errorf("%w, because the host does not report whether a run or a user holds the "+
			"workspace's lock", ErrLockUnknown)
	}
	return "", false, nil
}

// readLockReason reads the attribute locked-reason, which go-tfe does not expose.
func (h *hcpClient) readLockReason(ctx context.Context, p location.Location) (string, error) {
	organization, name, _ := strings.Cut(p.Path, "/")
	base := h.client.BaseURL()
	data, err := h.sendGet(ctx, base.JoinPath("organizations", organization, "workspaces", name).String())
	var workspace struct {
		Data struct{ Attributes location.Settings }
	}
	if err == nil {
		err = json.Unmarshal(data, &workspace)
	}
	return workspace.Data.Attributes.GetString("locked-reason"), h.translateError(err)
}
