package cellib

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/plain"
)

// maxText bounds the text that one call makes.
const maxText = 16 << 20

func hashes() []cel.EnvOption {
	var options []cel.EnvOption
	for name, newHash := range map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New} {
		sum := func(s types.String) (any, error) {
			h := newHash()
			h.Write([]byte(s))
			return hex.EncodeToString(h.Sum(nil)), nil
		}
		options = append(options,
			unary(name, cel.StringType, cel.StringType, sum),
			unary("hash."+name, cel.StringType, cel.StringType, sum))
	}
	return options
}

func encodings() []cel.EnvOption {
	return []cel.EnvOption{
		unary("json.unmarshal", cel.DynType, cel.DynType, unmarshalJSON),
		unary("json.marshal", cel.DynType, cel.StringType, marshalJSON),
		unary("yaml.parse", cel.StringType, cel.DynType, parseYAML),
		unary("gzip.compress", cel.DynType, cel.BytesType, compress),
		unary("gzip.decompress", cel.BytesType, cel.StringType, decompress),
	}
}

func text(value ref.Val) ([]byte, error) {
	switch v := value.(type) {
	case types.String:
		return []byte(v), nil
	case types.Bytes:
		return v, nil
	}
	return nil, fmt.Errorf("want a string or bytes, not %s", value.Type().TypeName())
}

func unmarshalJSON(value ref.Val) (any, error) {
	data, err := text(value)
	if err != nil {
		return nil, err
	}
	var out any
	err = json.Unmarshal(data, &out)
	return out, err
}

func marshalJSON(value ref.Val) (any, error) {
	budget := plain.Budget(maxText)
	tree, err := budget.Copy(value)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(tree)
	return string(data), err
}

// checkYAML refuses what the parser would not. It stops after the first document, and limits how many nodes aliases yield
// but not how long they are.
func checkYAML(text string) error {
	decoder := yamlv3.NewDecoder(strings.NewReader(text))
	for number := 1; ; number++ {
		var document yamlv3.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case number == 1:
			err = plain.CheckAliases(&document)
		case document.Content[0].ShortTag() != "!!null":
			err = errors.New(`the text has more than one document; split it at "\n---\n", and parse each part`)
		}
		if err != nil {
			return err
		}
	}
}

func parseYAML(s types.String) (any, error) {
	if err := checkYAML(string(s)); err != nil {
		return nil, err
	}
	var out any
	err := yaml.Unmarshal([]byte(s), &out)
	return out, err
}

func compress(value ref.Val) (any, error) {
	data, err := text(value)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err = writer.Write(data)
	err = errors.Join(err, writer.Close())
	return out.Bytes(), err
}

func decompress(data types.Bytes) (any, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	out, err := io.ReadAll(io.LimitReader(reader, maxText+1))
	if len(out) > maxText {
		return nil, errors.New("the result is larger than 16 MiB")
	}
	return string(out), err
}
