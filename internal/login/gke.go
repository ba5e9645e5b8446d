package login

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"cloud.google.com/go/compute/metadata"
	"golang.org/x/oauth2"
)

const googleTokenPath = "instance/service-accounts/default/token?scopes=" +
	"https://www.googleapis.com/auth/cloud-platform,https://www.googleapis.com/auth/userinfo.email"

// googleToken asks the metadata server, which is how a pod on GKE gets its identity. $GCE_METADATA_HOST names another.
// oauth2's own source would first probe for one, and remember a failure for ever.
func googleToken(ctx context.Context) (*oauth2.Token, error) {
	answer, err := metadata.GetWithContext(ctx, googleTokenPath)
	if err != nil {
		return nil, err
	}
	var token oauth2.Token
	if json.Unmarshal([]byte(answer), &token) != nil || token.AccessToken == "" {
		return nil, errors.New("the metadata server's answer holds no token")
	}
	token.Expiry = time.Now().Add(time.Duration(token.ExpiresIn) * time.Second)
	return &token, nil
}
