package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/manifest/crds"
)

func newCRDs() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "crds",
		Short:   "Print the CustomResourceDefinitions",
		Example: "  hub crds | kubectl apply --server-side -f -\n  hub crds --json-schema > fleetgen.schema.json",
		Args:    cobra.NoArgs,
	}
	kyverno := cmd.Flags().Bool("kyverno", false, "add the policies.kyverno.io ones; not on a hub that runs Kyverno itself")
	legacy := cmd.Flags().Bool("legacy", false, "add kyverno.io's ClusterPolicy, Policy and PolicyException; not on a hub that runs Kyverno itself")
	asSchema := cmd.Flags().Bool("json-schema", false, "print one JSON Schema of those kinds, for the YAML language server")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, err := crds.All(*kyverno)
		if err != nil {
			return err
		}
		if *legacy {
			all = append(all, crds.Legacy()...)
		}
		if *asSchema {
			text, err := crds.JSONSchema(all)
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", text)
			}
			return err
		}
		for _, crd := range all {
			fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(crd)
			if err != nil {
				return err
			}
			delete(fields, "status")
			text, err := yaml.Marshal(fields)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintf(cmd.OutOrStdout(), "---\n%s", text); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}
