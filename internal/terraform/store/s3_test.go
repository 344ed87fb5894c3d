package store_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

// installFakeSTS makes s serve STS requests as the account 111. The returned function gets the last STS request and its signer.
func installFakeSTS(s *storetest.Bucket) func() url.Values {
	var last url.Values
	s.SetInterceptor(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost {
			return false
		}
		action := r.FormValue("Action")
		last = r.PostForm
		last.Set("signer", parseSigner(r))
		fmt.Fprintf(w, "<%sResponse><%[1]sResult><Account>111</Account><Credentials><AccessKeyId>ROLE</AccessKeyId>"+
			"<SecretAccessKey>x</SecretAccessKey><SessionToken>x</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration>"+
			"</Credentials></%[1]sResult></%[1]sResponse>", action)
		return true
	})
	return func() (form url.Values) {
		s.RunLocked(func() { form = last })
		return form
	}
}

func TestS3PathsAreExpanded(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	lastCall, home := installFakeSTS(s), os.Getenv("HOME")
	storetest.WriteFile(t, filepath.Join(home, "keys"), "[ops]\naws_access_key_id=OPS\naws_secret_access_key=x\n")
	storetest.WriteFile(t, filepath.Join(home, "config"), "[profile ops]\naws_access_key_id=OPS\naws_secret_access_key=x\n")
	storetest.WriteFile(t, filepath.Join(home, "jwt"), "from-file")
	t.Setenv("NAME", "keys")
	for _, extraSettings := range []string{
		`"shared_credentials_files": ["$HOME/keys"]`, `"shared_credentials_file": "~/${NAME}"`, `"shared_config_files": ["${HOME}/config"]`,
	} {
		sourcetest.AssertFetch(t, f, location.Spec{
			Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", `, "profile": "ops", `+extraSettings)),
		}, "net")
	}
	t.Setenv("AWS_SHARED_CONFIG_FILE", "~/config")
	sourcetest.AssertFetch(t, f, location.Spec{Location: s.FormatLocation("net"), Profile: "ops"}, "net")

	t.Setenv("AWS_ROLE_SESSION_NAME", "ci")
	web := `, "assume_role_with_web_identity": {"role_arn": "web", "web_identity_token_file": "$HOME/jwt"}`
	sourcetest.AssertFetch(t, f, location.Spec{Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", web))}, "net")
	testkit.ExpectEqual(t, "the token and the session", lastCall().Get("WebIdentityToken")+" "+lastCall().Get("RoleSessionName"), "from-file ci")
}

func TestS3PassesSessionSettingsToAssumeRole(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	lastCall := installFakeSTS(s)
	for _, role := range []string{
		`"assume_role": {"role_arn": "r", "duration": "1h", "policy": "{}", "policy_arns": ["p"], "tags": {"team": "net"},
			"transitive_tag_keys": ["team"], "external_id": "7", "session_name": "s"}`,
		`"role_arn": "r", "assume_role_duration_seconds": 3600, "assume_role_policy": "{}", "assume_role_policy_arns": ["p"],
			"assume_role_tags": {"team": "net"}, "assume_role_transitive_tag_keys": ["team"], "external_id": "7", "session_name": "s"`,
	} {
		sourcetest.AssertFetch(t, f, location.Spec{
			Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", `, "sts_region": "eu-north-1", `+role)),
		}, "net")
		testkit.ExpectEqual(t, "the call", lastCall(), url.Values{
			"Action": {"AssumeRole"}, "Version": {"2011-06-15"}, "signer": {"ENVKEY eu-north-1"},
			"RoleArn": {"r"}, "RoleSessionName": {"s"}, "ExternalId": {"7"}, "DurationSeconds": {"3600"},
			"Policy": {"{}"}, "PolicyArns.member.1.arn": {"p"},
			"Tags.member.1.Key": {"team"}, "Tags.member.1.Value": {"net"}, "TransitiveTagKeys.member.1": {"team"},
		})
	}
}

func TestS3ProfileUsesBackendSTSEndpoint(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	lastCall := installFakeSTS(s)
	t.Setenv("AWS_ENDPOINT_URL", storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("the default STS endpoint received a request") }).URL)
	t.Setenv("AWS_CONFIG_FILE", storetest.WriteTree(t, map[string]string{
		"config": "[profile ops]\nrole_arn=r\ncredential_source=Environment\n",
	})+"/config")
	sourcetest.AssertFetch(t, f, location.Spec{Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", `, "profile": "ops"`))}, "net")
	testkit.ExpectEqual(t, "the role", lastCall().Get("RoleArn"), "r")

	t.Setenv("AWS_STS_ENDPOINT", s.URL)
	sourcetest.AssertFetch(t, f, location.Spec{Location: s.FormatLocation("net"), Role: "other"}, "net")
	testkit.ExpectEqual(t, "the role", lastCall().Get("RoleArn"), "other")
}

func TestS3EnforcesAccountRestrictions(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	installFakeSTS(s)
	newSpec := func(extraSettings string) location.Spec {
		return location.Spec{Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", ", "+extraSettings))}
	}
	sourcetest.AssertFetch(t, f, newSpec(`"allowed_account_ids": ["222", "111"]`), "net")
	sourcetest.AssertFetch(t, f, newSpec(`"forbidden_account_ids": ["222"]`), "net")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, newSpec(`"allowed_account_ids": ["222"]`)), `"111"`, "allowed_account_ids")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, newSpec(`"forbidden_account_ids": ["111"]`)), `"111"`, "forbidden_account_ids")
}

func TestS3AppliesTLSAndProxySettings(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	secure := httptest.NewTLSServer(http.HandlerFunc(s.ServeS3))
	defer secure.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	storetest.WriteFile(t, filepath.Join(os.Getenv("HOME"), "ca.pem"), string(authority))
	newSpec := func(endpoint, extraSettings string) location.Spec {
		const config = `{"bucket": "b", "key": "net", "region": "eu-west-1", "use_path_style": true, "endpoint": %q, %s}`
		return location.Spec{Location: storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("s3", fmt.Sprintf(config, endpoint, extraSettings)))}
	}
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, newSpec(secure.URL, `"insecure": false`)), "certificate")
	sourcetest.AssertFetch(t, f, newSpec(secure.URL, `"insecure": true`), "net")
	sourcetest.AssertFetch(t, f, newSpec(secure.URL, `"custom_ca_bundle": "$HOME/ca.pem"`), "net")
	// Only the proxy can resolve this host name.
	proxy := strings.Replace(s.URL, "//", "//ada:"+storetest.Secret+"@", 1)
	sourcetest.AssertFetch(t, f, newSpec("http://store.test", fmt.Sprintf(`"http_proxy": %q`, proxy)), "net")
}

func TestS3AppliesInstanceMetadataSettings(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	s := storetest.NewBucket(t, location.SchemeS3, map[string]string{"net": storetest.BuildState("net")})
	instance := storetest.StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		if strings.HasSuffix(r.URL.Path, "/role") {
			fmt.Fprint(w, `{"Code": "Success", "AccessKeyId": "EC2", "SecretAccessKey": "x", "Expiration": "2100-01-01T00:00:00Z"}`)
		} else {
			fmt.Fprint(w, "role")
		}
	})
	// The variable restricts the SDK to loopback even if the settings are ignored.
	defaultService := storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("the default metadata service received a request") })
	storetest.Setenv(t, map[string]string{
		"AWS_EC2_METADATA_SERVICE_ENDPOINT": defaultService.URL, "AWS_EC2_METADATA_DISABLED": "", "AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "",
	})
	sourcetest.AssertFetch(t, f, location.Spec{
		Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", fmt.Sprintf(`, "ec2_metadata_service_endpoint": %q`, instance.URL))),
	}, "net")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{
		Location: storetest.WriteInitializedDir(t, storetest.BuildS3BackendRecord(s, "net", `, "skip_metadata_api_check": true`)),
	}), "no AWS credentials")
}
