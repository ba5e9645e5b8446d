package main

import (
	"bytes"
	"debug/buildinfo"
	"maps"
	"net/url"
	"slices"
	"strings"

	cyclonedx "github.com/CycloneDX/cyclonedx-go"
)

// addSBOM lists the modules that the linker put in any of the programs, and Go's own library.
func (r *release) addSBOM(programs map[platform][]byte) error {
	versions, main := map[string]string{}, ""
	for _, program := range programs {
		info, err := buildinfo.Read(bytes.NewReader(program))
		if err != nil {
			return err
		}
		versions["stdlib"], main = strings.TrimPrefix(info.GoVersion, "go"), info.Main.Path
		for _, module := range info.Deps {
			versions[module.Path] = module.Version
		}
	}
	component := func(kind cyclonedx.ComponentType, path, version string) cyclonedx.Component {
		purl := "pkg:golang/" + path + "@" + url.QueryEscape(version)
		return cyclonedx.Component{BOMRef: purl, Type: kind, Name: path, Version: version, PackageURL: purl}
	}
	var libraries []cyclonedx.Component
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		libraries = append(libraries, component(cyclonedx.ComponentTypeLibrary, path, versions[path]))
	}
	bom := cyclonedx.NewBOM()
	bom.Metadata = &cyclonedx.Metadata{Component: new(component(cyclonedx.ComponentTypeApplication, main, "v"+r.version))}
	bom.Components = &libraries
	var out bytes.Buffer
	// The common scanners refuse a later version.
	err := cyclonedx.NewBOMEncoder(&out, cyclonedx.BOMFileFormatJSON).SetPretty(true).EncodeVersion(bom, cyclonedx.SpecVersion1_6)
	r.files["fleetgen_"+r.version+".cdx.json"] = out.Bytes()
	return err
}
