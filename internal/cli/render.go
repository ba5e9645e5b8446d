package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/fleetgen/fleetgen/internal/app"
	"github.com/fleetgen/fleetgen/internal/cli/render"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

func newRender() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render -f POLICY --objects FILE",
		Short: "Print what policies would generate, from files alone",
		Long: "Evaluates policies as the hub would in a member that held the given objects, and prints the downstreams.\n" +
			"It needs no cluster, and the same files give the same output. Generated Secrets are printed in full.\n" +
			"An evaluation error, a missing source or a disagreement goes to standard error, and the exit code is 1.",
		Example: "  hub render -f policy.yaml --objects namespaces.yaml\n" +
			"  hub render -f policies/ --objects member/ --hub-objects sources.yaml --cluster-label env=prod | diff want.yaml -\n" +
			"  kubectl get namespaces -o yaml | hub render -f policy.yaml --objects -",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	in, flags := render.Input{Settings: app.DefaultSettings()}, cmd.Flags()
	policies := manifestFlag(cmd, "filename", "f", "policies, exceptions and CRDs")
	objects := manifestFlag(cmd, "objects", "", "the member's objects, which are triggers and sources")
	hubObjects := manifestFlag(cmd, "hub-objects", "", "the hub's triggers and sources, if not --objects")
	output := manifestFormat(cmd)
	flags.StringVarP(&in.Namespace, "namespace", "n", "default", "namespace of the objects and policies that name none")
	flags.StringVar(&in.Cluster.Name, "cluster-name", "member", "the member's name")
	flags.StringToStringVar(&in.Cluster.Labels, "cluster-label", nil, "the member's labels, as key=value; with none, every policy runs")
	flags.StringToStringVar(&in.Cluster.Annotations, "cluster-annotation", nil, "the member's annotations, as key=value")
	flags.StringVar(&in.Cluster.KubernetesVersion, "cluster-version", render.DefaultVersion, "the member's Kubernetes version")
	flags.StringSliceVar(&in.Settings.SourceNamespaces, "source-namespaces", in.Settings.SourceNamespaces, "as for hub run")
	flags.StringSliceVar(&in.Settings.SourceKinds, "source-kinds", nil, "as for hub run (default every cluster-scoped kind of the hub's objects)")
	flags.StringSliceVar(&in.Settings.ExcludedNamespaces, "excluded-namespaces", in.Settings.ExcludedNamespaces, "as for hub run")
	flags.StringVar(&in.Requester.Username, "requester", "", "the user who created the triggers, for request.userInfo")
	flags.StringArrayVar(&in.Requester.Groups, "requester-group", nil, "a group of that user; may be repeated")
	flags.BoolVar(&in.Deleted, "deleted", false, "evaluate each trigger's deletion, for rules that name DELETE")
	_ = cmd.MarkFlagRequired("filename")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := metavalidation.ValidateLabels(in.Cluster.Labels, field.NewPath("--cluster-label")).ToAggregate(); err != nil {
			return err
		}
		if all := slices.Concat(*policies, *objects, *hubObjects); len(slices.DeleteFunc(all, func(p string) bool { return p != manifest.Stdin })) > 1 {
			return errors.New("standard input can be read only once")
		}
		var failed [3]error
		in.Policies, failed[0] = readRepository(cmd, *policies)
		in.Objects, failed[1] = manifest.Read(*objects, cmd.InOrStdin())
		in.HubObjects, failed[2] = manifest.Read(*hubObjects, cmd.InOrStdin())
		if len(*hubObjects) == 0 {
			in.HubObjects = in.Objects
		}
		if err := errors.Join(failed[:]...); err != nil {
			return err
		}
		out, err := render.Render(cmd.Context(), in)
		if err != nil {
			return err
		}
		if err := printManifests(cmd.OutOrStdout(), output, out.Objects, yaml.Marshal); err != nil {
			return err
		}
		return conclude(cmd, out.Notes, out.Problems)
	}
	return cmd
}

// manifestFlag adds a flag whose values are for manifest.Read.
func manifestFlag(cmd *cobra.Command, name, shorthand, holds string) *[]string {
	paths := cmd.Flags().StringArrayP(name, shorthand, nil, holds+": a file, a folder, or - for standard input; may be repeated")
	_ = cmd.MarkFlagFilename(name, manifest.Extensions...)
	return paths
}

// readRepository reads the files of policies, and tells of those that it passes over.
func readRepository(cmd *cobra.Command, paths []string) ([]manifest.Document, error) {
	documents, notes, err := manifest.ReadRepository(paths, cmd.InOrStdin())
	for _, note := range notes {
		cmd.PrintErrln("Note:", words.Printable(note))
	}
	return documents, err
}

// manifestFormat adds --output to a command that prints Kubernetes objects.
func manifestFormat(cmd *cobra.Command) *format {
	f := newFormat(cmd)
	flag := cmd.Flag("output")
	*f, flag.DefValue, flag.Usage = "yaml", "yaml", "yaml for documents, or json for one List"
	return f
}

func printManifests(out io.Writer, f *format, objects []*unstructured.Unstructured, toYAML func(any) ([]byte, error)) error {
	if *f == "json" {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		items := make([]any, len(objects))
		for i, object := range objects {
			items[i] = object.Object
		}
		return encoder.Encode(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	}
	for _, object := range objects {
		text, err := toYAML(object.Object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}

// conclude prints warnings, and makes one error of the problems, a line each.
func conclude(cmd *cobra.Command, warnings []string, problems []error) error {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", warning)
	}
	if len(problems) > 1 {
		return fmt.Errorf("%d problems:\n%w", len(problems), errors.Join(problems...))
	}
	return errors.Join(problems...)
}
