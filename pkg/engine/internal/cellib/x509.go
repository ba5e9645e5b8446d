package cellib

import (
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/url"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
)

// maxCertificate bounds the time to write out a certificate's numbers.
const maxCertificate = 128 << 10

func certificates() []cel.EnvOption {
	return []cel.EnvOption{unary("x509.decode", cel.StringType, cel.DynType, decodeX509)}
}

func decodeX509(s types.String) (any, error) {
	block, _ := pem.Decode([]byte(s))
	if block == nil {
		return nil, errors.New("no PEM block found")
	}
	if len(block.Bytes) > maxCertificate {
		return nil, errors.New("the first PEM block is larger than 128 KiB")
	}
	switch block.Type {
	case "CERTIFICATE":
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		return fieldsOf(struct {
			*x509.Certificate
			PublicKey *rsaKey
			URIs      []string
		}{certificate, keyOf(certificate.PublicKey), textsOf(certificate.URIs)})
	case "CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST":
		request, err := x509.ParseCertificateRequest(block.Bytes)
		if err != nil {
			return nil, err
		}
		return fieldsOf(struct {
			*x509.CertificateRequest
			PublicKey *rsaKey
			URIs      []string
		}{request, keyOf(request.PublicKey), textsOf(request.URIs)})
	}
	return nil, errors.New("the first PEM block is neither a certificate nor a certificate request")
}

// rsaKey holds the modulus as text, because it does not fit a double.
type rsaKey struct {
	N string
	E int
}

func keyOf(public crypto.PublicKey) *rsaKey {
	if key, ok := public.(*rsa.PublicKey); ok {
		return &rsaKey{N: key.N.String(), E: key.E}
	}
	return nil
}

func textsOf(uris []*url.URL) []string {
	texts := make([]string, len(uris))
	for i, uri := range uris {
		texts[i] = uri.String()
	}
	return texts
}

func fieldsOf(value any) (any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return unmarshalJSON(types.Bytes(data))
}
