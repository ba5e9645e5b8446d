package login

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// The SDK's own chain of credentials is not used: it ends at the instance's metadata address.

// eksLifetime is how long EKS accepts a token, unless the credentials that signed it expire first.
const eksLifetime = 15 * time.Minute

var (
	regionName   = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)
	regionOfHost = regexp.MustCompile(`\.([a-z0-9-]+)\.(?:eks\.amazonaws\.com(?:\.cn)?|api\.aws)$`)
)

func (c *Clouds) eksTokens(wanted request, host string) (*tokens, error) {
	region := wanted.region
	if parts := regionOfHost.FindStringSubmatch(host); parts != nil {
		region = cmp.Or(region, parts[1])
	}
	region = cmp.Or(region, ownRegion())
	switch {
	case wanted.cluster == "":
		return nil, errors.New("exec names no EKS cluster")
	case !regionName.MatchString(region):
		return nil, errors.New("the cluster's AWS region is not known: give exec --region")
	case wanted.role != "" && !matchesAny(c.Roles, wanted.role):
		return nil, fmt.Errorf("for the hub to assume that role, pass --eks-roles=%s", wanted.role)
	}
	credentials := c.awsCredentials(wanted.role, wanted.externalID, cmp.Or(ownRegion(), region))
	return &tokens{fetch: func(ctx context.Context) (string, time.Time, error) {
		return eksToken(ctx, credentials, region, wanted.cluster)
	}}, nil
}

func ownRegion() string { return cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")) }

// eksToken is a signed request for the caller's identity, which the cluster sends to STS. Signing is local.
func eksToken(ctx context.Context, provider aws.CredentialsProvider, region, cluster string) (string, time.Time, error) {
	credentials, err := provider.Retrieve(ctx)
	if err != nil {
		return "", time.Time{}, err
	}
	fixed := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return credentials, nil })
	signer := sts.NewPresignClient(sts.New(sts.Options{Region: region, Credentials: fixed}, sts.WithAPIOptions(
		smithyhttp.SetHeaderValue("x-k8s-aws-id", cluster), smithyhttp.SetHeaderValue("X-Amz-Expires", "60"))))
	signed, err := signer.PresignGetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", time.Time{}, err
	}
	expiry := time.Now().Add(eksLifetime)
	if credentials.CanExpire && credentials.Expires.Before(expiry) {
		expiry = credentials.Expires
	}
	return "k8s-aws-v1." + base64.RawURLEncoding.EncodeToString([]byte(signed.URL)), expiry, nil
}

// awsCredentials returns those of a role or, if that is empty, the hub's own.
// The SDK's own cache would hold up every caller while it renews them.
func (c *Clouds) awsCredentials(role, externalID, region string) aws.CredentialsProvider {
	return share(c, fmt.Sprintf("aws %q %q %q", region, role, externalID), func() aws.CredentialsProviderFunc {
		options := sts.Options{Region: region, HTTPClient: client}
		if endpoint := os.Getenv("AWS_ENDPOINT_URL_STS"); endpoint != "" {
			options.BaseEndpoint = &endpoint
		}
		provider := workloadIdentity(options)
		if role != "" {
			options.Credentials = c.awsCredentials("", "", region)
			provider = stscreds.NewAssumeRoleProvider(sts.New(options), role, func(o *stscreds.AssumeRoleOptions) {
				o.RoleSessionName = session
				if externalID != "" {
					o.ExternalID = &externalID
				}
			})
		}
		kept := &renewing[aws.Credentials]{fetch: func(ctx context.Context) (aws.Credentials, time.Time, error) {
			credentials, err := provider.Retrieve(ctx)
			if !credentials.CanExpire {
				return credentials, time.Now().Add(eksLifetime), err
			}
			return credentials, credentials.Expires, err
		}}
		return kept.get
	})
}

const session = "fleetgen"

// workloadIdentity is that of IRSA, or else of EKS Pod Identity.
func workloadIdentity(options sts.Options) aws.CredentialsProvider {
	if file := os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"); file != "" {
		return stscreds.NewWebIdentityRoleProvider(sts.New(options), os.Getenv("AWS_ROLE_ARN"), stscreds.IdentityTokenFile(file),
			func(o *stscreds.WebIdentityRoleOptions) { o.RoleSessionName = session })
	}
	if agent := os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"); agent != "" {
		return endpointcreds.New(agent, func(o *endpointcreds.Options) {
			o.HTTPClient = client
			o.AuthorizationTokenProvider = endpointcreds.TokenProviderFunc(func() (string, error) {
				return readToken("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
			})
		})
	}
	return aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{}, errors.New("this process has no AWS identity: give the hub's ServiceAccount one, by IRSA or EKS Pod Identity")
	})
}

// readToken reads the file that an environment variable names. The kubelet replaces it from time to time.
func readToken(variable string) (string, error) {
	token, err := os.ReadFile(os.Getenv(variable))
	if err != nil {
		return "", fmt.Errorf("read $%s: %w", variable, err)
	}
	return strings.TrimSpace(string(token)), nil
}
