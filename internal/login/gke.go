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
func googleToken(ctx context.Context) (string, time.Time, error) {
	asked := time.Now()
	answer, err := metadata.GetWithContext(ctx, googleTokenPath)
	if err != nil {
		return "", time.Time{}, err
	}
	var token oauth2.Token
	if json.Unmarshal([]byte(answer), &token) != nil || token.AccessToken == "" {
		return "", time.Time{}, errors.New("the metadata server's answer holds no token")
	}
	return token.AccessToken, asked.Add(time.Duration(token.ExpiresIn) * time.Second), nil
}
