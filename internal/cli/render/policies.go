package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/access"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/controller/revision"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/manifest/kinds"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
	"github.com/fleetgen/fleetgen/pkg/engine"
)

// compiled is a policy that the hub would accept.
type compiled struct {
	*policy.Checked
	reference v1.PolicyReference
	origin    string
}

func (c *compiled) String() string {
	return "policy " + words.PolicyName(c.reference)
}

// compile fills in the policies and exceptions, and returns all that is wrong with them.
func (r *run) compile(ctx context.Context) error {
	var problems []error
	for _, document := range r.Policies {
		document.Object = document.Object.DeepCopy()
		kind := document.Object.GroupVersionKind()
		if kind.GroupKind() != legacy.ClusterPolicy.GroupKind() {
			document.Object.SetNamespace(cmp.Or(document.Object.GetNamespace(), r.Namespace))
		}
		switch {
		case kind == kinds.Definition:
		case legacy.IsPolicy(kind):
			problems = append(problems, r.addLegacy(ctx, document))
		case kind.Kind == v1.KindPolicyException:
			problems = append(problems, r.addException(ctx, document))
		case document.IsMeantAsPolicy():
			problems = append(problems, r.addPolicy(document))
		default:
			r.note("%s: passed over, since a %s is no policy that generates; give triggers and sources with --objects", document.Origin, kind.Kind)
		}
	}
	if err := errors.Join(problems...); err != nil || len(r.policies) > 0 {
		return err
	}
	return errors.New(strings.Join(append([]string{"the files given with -f hold no policy that generates"}, r.Output.Notes...), "\n"))
}

func (r *run) addLegacy(ctx context.Context, document manifest.Document) error {
	policies, notes, err := convert.HostedWhole(ctx, document)
	for _, note := range notes {
		r.note("%s: policy %s: %s", document.Origin, document.Object.GetName(), note)
	}
	for _, hosted := range policies {
		err = errors.Join(err, r.addPolicy(manifest.Document{Object: convert.Unstructured(hosted), Origin: document.Origin}))
	}
	return err
}

func (r *run) addPolicy(document manifest.Document) error {
	object, err := manifest.Policy(document)
	if err != nil {
		return err
	}
	c := &compiled{reference: policy.ReferenceTo(object), origin: document.Origin}
	for _, other := range r.policies {
		if other.reference == c.reference {
			return fmt.Errorf("%s: %s is already in %s", c.origin, c, other.origin)
		}
	}
	c.Checked, err = policy.Check(object, nil, func() (*access.Revision, error) {
		return revision.Compile(c.reference, &object.Spec, r.Settings.Limits)
	})
	if err == nil && !r.AnySource {
		err = engine.CheckCopies(&object.Spec, r.Settings.SourceNamespaces)
	}
	if err != nil {
		return document.Fault(fmt.Errorf("%s: %w", c, err))
	}
	r.policies = append(r.policies, c)
	return nil
}

func (r *run) addException(ctx context.Context, document manifest.Document) error {
	if legacy.IsException(document.Object.GroupVersionKind()) {
		e, err := exception.CompileLegacy(ctx, document, []string{"*"}, r.Settings.Limits)
		r.exceptions = append(r.exceptions, e)
		return err
	}
	object, err := manifest.Exception(document)
	if err != nil {
		return err
	}
	e, err := exception.Compile(object, []string{"*"}, r.Settings.Limits)
	if err != nil {
		return document.Fault(fmt.Errorf("exception %s: %w", object.Name, err))
	}
	r.exceptions = append(r.exceptions, e)
	return nil
}
