package faults

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/stretchr/testify/require"
)

const (
	// A cloud here gives tokens and credentials that last for cloudLifetime. Some of its times have whole seconds.
	cloudLifetime = 12 * time.Second
	awsRole       = "arn:aws:iam::123456789012:role/"
	aksAudience   = "6dae42f8-4368-4678-94ff-3960e28e3630"
	// emptyHash is the SHA-256 of no body.
	emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
)

// cloud stands in, on loopback, for the services that all three clouds issue identities by.
type cloud struct {
	*httptest.Server
	// file holds the pod's own token, which the kubelet replaces after each use.
	file string

	// open is locked while logins hang, and waiting counts those that have had to wait.
	open    sync.RWMutex
	waiting atomic.Int32

	mu     sync.Mutex
	issued map[string]identity
	// former is the pod's token before the last replacement.
	own, former string
}

type identity struct {
	who     string
	expires time.Time
}

func newCloud(t *testing.T) *cloud {
	c := &cloud{file: filepath.Join(t.TempDir(), "token"), issued: map[string]identity{}}
	c.replaceOwnToken()
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !c.open.TryRLock() {
			c.waiting.Add(1)
			c.open.RLock()
		}
		c.open.RUnlock()
		c.mu.Lock()
		defer c.mu.Unlock()
		if r.ParseForm() != nil || !c.answer(w, r) {
			http.Error(w, "refused", http.StatusForbidden)
		}
	}))
	t.Cleanup(c.Close)
	return c
}

func (c *cloud) replaceOwnToken() {
	c.former, c.own = c.own, rand.Text()
	_ = os.WriteFile(c.file, []byte(c.own), 0o600) // without it no login succeeds
}

func (c *cloud) isOwnToken(token string) bool {
	defer c.replaceOwnToken()
	return token == c.own || token != "" && token == c.former
}

func (c *cloud) issue(who string) (token string, expires time.Time) {
	token, expires = rand.Text(), time.Now().Add(cloudLifetime).Truncate(time.Second).UTC()
	c.issued[token] = identity{who, expires}
	return token, expires
}

func (c *cloud) answer(w http.ResponseWriter, r *http.Request) (granted bool) {
	bearer := func(who string) bool {
		token, expires := c.issue(who)
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": int(time.Until(expires).Seconds())}) == nil
	}
	session := func(action, who string) bool {
		key, expires := c.issue(who)
		fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%[2]s</AccessKeyId><SecretAccessKey>secret-%[2]s</SecretAccessKey>`+
			`<SessionToken>session-%[2]s</SessionToken><Expiration>%[3]s</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action, key, expires.Format(time.RFC3339))
		return true
	}
	switch action := r.Form.Get("Action"); {
	case r.URL.Path == "/computeMetadata/v1/instance/service-accounts/default/token":
		return r.Header.Get("Metadata-Flavor") == "Google" && strings.Contains(r.Form.Get("scopes"), "/auth/userinfo.email") && bearer("google")
	case r.URL.Path == "/tenant/oauth2/v2.0/token":
		return r.Form.Get("grant_type") == "client_credentials" && r.Form.Get("client_id") == "client" && r.Form.Get("scope") == aksAudience+"/.default" &&
			strings.HasSuffix(r.Form.Get("client_assertion_type"), ":jwt-bearer") && c.isOwnToken(r.Form.Get("client_assertion")) && bearer("entra")
	case r.URL.Path == "/agent" && c.isOwnToken(r.Header.Get("Authorization")):
		key, expires := c.issue("hub")
		return json.NewEncoder(w).Encode(map[string]any{"AccessKeyId": key, "SecretAccessKey": "secret-" + key, "Token": "session-" + key, "Expiration": expires}) == nil
	case action == "AssumeRoleWithWebIdentity":
		return r.Form.Get("RoleArn") == awsRole+"hub" && c.isOwnToken(r.Form.Get("WebIdentityToken")) && session(action, "hub")
	case action == "AssumeRole":
		caller := strings.TrimPrefix(r.Header.Get("X-Amz-Security-Token"), "session-")
		return c.holder(caller) == "hub" && r.Form.Get("ExternalId") == "agreed" && session(action, strings.TrimPrefix(r.Form.Get("RoleArn"), awsRole))
	}
	return false
}

func (c *cloud) holder(token string) string {
	if known := c.issued[token]; time.Now().Before(known.expires) {
		return known.who
	}
	return ""
}

// bearerOf returns who a cluster named prod in eu-west-1 takes a token's bearer for, or "".
func (c *cloud) bearerOf(t *testing.T, token string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	encoded, ofEKS := strings.CutPrefix(token, "k8s-aws-v1.")
	if !ofEKS {
		return c.holder(token)
	}
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	require.NoError(t, err)
	signed, err := url.Parse(string(text))
	require.NoError(t, err)
	query := signed.Query()
	key, _, _ := strings.Cut(query.Get("X-Amz-Credential"), "/")
	at, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	require.NoError(t, err)

	genuine := httptest.NewRequest(http.MethodGet, "https://sts.eu-west-1.amazonaws.com/?Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Expires=60", nil)
	genuine.Header.Set("x-k8s-aws-id", "prod")
	credentials := aws.Credentials{AccessKeyID: key, SecretAccessKey: "secret-" + key, SessionToken: "session-" + key}
	wanted, _, err := v4.NewSigner().PresignHTTP(t.Context(), credentials, genuine, emptyHash, "sts", "eu-west-1", at)
	require.NoError(t, err)
	if wanted != signed.String() {
		t.Logf("the token is of\n%s, and should be of\n%s", signed, wanted)
		return ""
	}
	return c.holder(key)
}

func (c *cloud) logins() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.issued)
}
