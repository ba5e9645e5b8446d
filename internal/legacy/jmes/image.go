package jmes

import (
	"path"
	"strings"

	"github.com/distribution/reference"
)

// Image is a reference to one, with Kyverno's defaults.
type Image struct {
	Registry         string `json:"registry"`
	Path             string `json:"path"`
	Name             string `json:"name"`
	Tag              string `json:"tag,omitempty"`
	Digest           string `json:"digest,omitempty"`
	Reference        string `json:"reference"`
	ReferenceWithTag string `json:"referenceWithTag"`
}

// ParseImage adds docker.io, but not library/.
func ParseImage(text string) (Image, error) {
	first, _, hasSlash := strings.Cut(text, "/")
	if !hasSlash || !strings.ContainsAny(first, ".:") && first != "localhost" && first == strings.ToLower(first) {
		text = "docker.io/" + text
	}
	parsed, err := reference.Parse(text)
	if err != nil {
		return Image{}, err
	}
	var image Image
	if named, ok := parsed.(reference.Named); ok {
		image.Registry, image.Path, image.Name = reference.Domain(named), reference.Path(named), path.Base(named.Name())
	}
	if tagged, ok := parsed.(reference.Tagged); ok {
		image.Tag = tagged.Tag()
	}
	if digested, ok := parsed.(reference.Digested); ok {
		image.Digest = digested.Digest().String()
	}
	if image.Tag+image.Digest == "" {
		image.Tag = "latest"
	}
	repository := image.Registry + "/" + image.Path
	image.ReferenceWithTag = strings.TrimSuffix(repository+":"+image.Tag, ":")
	image.Reference = image.ReferenceWithTag
	if image.Digest != "" {
		image.Reference = repository + "@" + image.Digest
	}
	return image, nil
}
