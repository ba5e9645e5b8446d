package cellib

import (
	"cmp"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/go-containerregistry/pkg/name"
)

var imageType = cel.OpaqueType("fleetgen.Image")

// image has a tag or a digest, never both.
type image struct{ registry, repository, tag, digest string }

func images() []cel.EnvOption {
	return []cel.EnvOption{
		unary("image", cel.StringType, imageType, parseImage),
		unary("parseImageReference", cel.StringType, imageType, parseImage),
		unary("isImage", cel.StringType, cel.BoolType, func(s types.String) (any, error) {
			_, err := parseImage(s)
			return err == nil, nil
		}),
		imageMethod("registry", cel.StringType, func(i image) any { return i.registry }),
		imageMethod("repository", cel.StringType, func(i image) any { return i.repository }),
		imageMethod("tag", cel.StringType, func(i image) any { return i.tag }),
		imageMethod("digest", cel.StringType, func(i image) any { return i.digest }),
		imageMethod("containsDigest", cel.BoolType, func(i image) any { return i.digest != "" }),
		imageMethod("identifier", cel.StringType, func(i image) any { return cmp.Or(i.digest, i.tag) }),
		imageMethod("identifierWithSeparator", cel.StringType, func(i image) any {
			if i.digest != "" {
				return "@" + i.digest
			}
			return ":" + i.tag
		}),
	}
}

func parseImage(s types.String) (any, error) {
	reference, err := name.ParseReference(string(s))
	if err != nil {
		return nil, err
	}
	parsed := image{registry: reference.Context().RegistryStr(), repository: reference.Context().RepositoryStr()}
	if _, ok := reference.(name.Digest); ok {
		parsed.digest = reference.Identifier()
	} else {
		parsed.tag = reference.Identifier()
	}
	return Opaque[image]{Of: imageType, Native: parsed}, nil
}

func imageMethod(method string, result *cel.Type, get func(image) any) cel.EnvOption {
	return cel.Function(method, cel.MemberOverload(overloadID("image."+method), []*cel.Type{imageType}, result,
		cel.UnaryBinding(func(value ref.Val) ref.Val {
			receiver, ok := value.(Opaque[image])
			if !ok {
				return types.MaybeNoSuchOverloadErr(value)
			}
			return adapt(get(receiver.Native), nil)
		})))
}
