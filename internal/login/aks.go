package login

import (
	"context"
	"errors"
	"net/url"
	"os"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// aksAudience is the application ID of every AKS cluster's API server.
const aksAudience = "6dae42f8-4368-4678-94ff-3960e28e3630"

func (c *Clouds) aksTokens(wanted request) (*tokens, error) {
	if wanted.audience != "" && wanted.audience != aksAudience {
		return nil, errors.New("the hub's own token is only for AKS, whose --server-id is " + aksAudience)
	}
	return share(c, "aks", func() *tokens { return &tokens{fetch: entraToken} }), nil
}

func entraToken(ctx context.Context) (string, time.Time, error) {
	authority, tenant := os.Getenv("AZURE_AUTHORITY_HOST"), os.Getenv("AZURE_TENANT_ID")
	if authority == "" || tenant == "" {
		return "", time.Time{}, errors.New("this process has no Entra identity: give the hub's pods the label azure.workload.identity/use, and its ServiceAccount a client ID")
	}
	assertion, err := readToken("AZURE_FEDERATED_TOKEN_FILE")
	if err != nil {
		return "", time.Time{}, err
	}
	endpoint, err := url.JoinPath(authority, tenant, "oauth2/v2.0/token")
	if err != nil {
		return "", time.Time{}, err
	}
	config := clientcredentials.Config{
		ClientID: os.Getenv("AZURE_CLIENT_ID"), TokenURL: endpoint, Scopes: []string{aksAudience + "/.default"}, AuthStyle: oauth2.AuthStyleInParams,
		EndpointParams: url.Values{"client_assertion": {assertion}, "client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"}},
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if err != nil {
		return "", time.Time{}, err
	}
	return token.AccessToken, token.Expiry, nil
}
