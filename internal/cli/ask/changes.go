package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
	"github.com/fleetgen/fleetgen/internal/controller/exception"
	"github.com/fleetgen/fleetgen/internal/controller/policy"
	"github.com/fleetgen/fleetgen/internal/convert"
	"github.com/fleetgen/fleetgen/internal/legacy"
	"github.com/fleetgen/fleetgen/internal/manifest"
	"github.com/fleetgen/fleetgen/internal/telemetry/words"
)

// changes are those that a diff is of. The hub is told to assume them all before any is previewed, since each may bear on the others.
type changes struct {
	hub *inspect.Hub
	// namespace is for the objects that name none.
	namespace string

	applied, deleted []*v1.GeneratingPolicy
	// documents are those of the applied policies. origins has that of every object which was assumed, by its name.
	documents []manifest.Document
	origins   map[string]string
	// removed names the policies and exceptions that count as deleted, and notes what was passed over.
	removed, notes []string
}

func (c *changes) assume(ctx context.Context, documents []manifest.Document, deleted []string, pruned labels.Selector) error {
	for _, document := range documents {
		if err := c.assumeOne(ctx, document); err != nil {
			return err
		}
	}
	for _, name := range deleted {
		named, err := c.hub.Find(name, c.namespace)
		if err != nil {
			return err
		}
		c.delete(named.Policies...)
		c.removed = append(c.removed, "policy "+name)
	}
	if _, prunes := pruned.Requirements(); prunes {
		if err := c.prune(ctx, pruned); err != nil {
			return err
		}
	} else if len(c.origins)+len(deleted) == 0 {
		return errors.New("the files hold no policy, and nothing else that policies depend on")
	}
	for i, applied := range c.applied {
		if err := c.hub.Check(ctx, applied); err != nil {
			return c.documents[i].Fault(err)
		}
	}
	return nil
}

func (c *changes) assumeOne(ctx context.Context, document manifest.Document) error {
	object, kind := document.Object, document.Object.GroupVersionKind()
	if kind.Kind == v1.KindGeneratingPolicy || kind.GroupKind() == legacy.ClusterPolicy.GroupKind() {
		object.SetNamespace("")
	} else {
		object.SetNamespace(cmp.Or(object.GetNamespace(), c.namespace))
	}
	isSource, err := c.hub.IsSource(ctx, object)
	name, isException := nameOnHub(kind.Group, kind.Kind, object), kind.Kind == v1.KindPolicyException
	if isException {
		name = exception.NameOf(object)
	}
	switch {
	case err != nil:
		return document.Fault(err)
	case c.origins[name] != "":
		return fmt.Errorf("%s: %s %s is already in %s", document.Origin, kind.Kind, object.GetName(), c.origins[name])
	case isSource:
		err = document.Fault(c.hub.AssumeSource(ctx, object))
	case (isException || kind.GroupKind() == legacy.Policy.GroupKind()) && object.GetNamespace() == "":
		err = fmt.Errorf("%s: a %s needs a namespace; give it one, or pass --namespace", document.Origin, kind.Kind)
	case isException:
		err = c.hub.AssumeException(ctx, document)
	case legacy.IsPolicy(kind):
		err = c.assumeLegacy(ctx, document)
	case document.IsMeantAsPolicy():
		var p *v1.GeneratingPolicy
		if p, err = manifest.Policy(document); err == nil {
			c.apply(document, p)
		}
	case !c.hub.AssumeMember(object):
		c.notes = append(c.notes, fmt.Sprintf("%s: passed over, since %s %s is no policy or exception, no member that the hub has, "+
			"and not in its --source-namespaces or --source-kinds", document.Origin, kind.Kind, object.GetName()))
		return nil
	}
	c.origins[name] = document.Origin
	return err
}

func nameOnHub(group, kind string, object metav1.Object) string {
	return group + "/" + kind + "/" + object.GetNamespace() + "/" + object.GetName()
}

// assumeLegacy applies the policies of a legacy one's rules, and deletes those of the rules that it no longer has.
func (c *changes) assumeLegacy(ctx context.Context, document manifest.Document) error {
	policies, _, err := convert.HostedWhole(ctx, document)
	if err != nil {
		return err
	}
	c.delete(slices.DeleteFunc(c.hub.RulesOf(document.Object.GetNamespace(), document.Object.GetName()), func(stored v1.GeneratingPolicy) bool {
		return slices.ContainsFunc(policies, func(kept *v1.GeneratingPolicy) bool { return kept.Name == stored.Name })
	})...)
	// The lines of the document are not those of these policies.
	c.apply(manifest.Document{Object: document.Object, Origin: document.Origin}, policies...)
	return nil
}

func (c *changes) apply(document manifest.Document, policies ...*v1.GeneratingPolicy) {
	for _, p := range policies {
		c.hub.Assume(p)
		c.applied, c.documents = append(c.applied, p), append(c.documents, document)
	}
}

func (c *changes) delete(policies ...v1.GeneratingPolicy) {
	for _, stored := range policies {
		stored.DeletionTimestamp = new(metav1.Now())
		c.hub.Assume(&stored)
		c.deleted = append(c.deleted, &stored)
	}
}

// prune deletes the hub's policies and exceptions that have some labels, unless the files have them.
func (c *changes) prune(ctx context.Context, selector labels.Selector) error {
	before, selected := len(c.removed), 0
	for _, p := range slices.Concat(c.hub.Policies, c.hub.Legacy) {
		reference := policy.ReferenceTo(&p)
		if !selector.Matches(labels.Set(p.Labels)) || p.Labels[v1.LabelLegacyPolicy] != "" {
			continue
		}
		if selected++; c.origins[nameOnHub(reference.Group, reference.Kind, &p)] != "" || p.DeletionTimestamp != nil {
			continue
		}
		if c.removed = append(c.removed, "policy "+words.PolicyName(reference)); reference.Group == legacy.Group {
			c.delete(c.hub.RulesOf(p.Namespace, p.Name)...)
		} else {
			c.delete(p)
		}
	}
	exceptions, err := c.hub.ExceptionsWith(ctx, selector)
	for _, name := range exceptions {
		if c.origins[name] == "" {
			c.hub.AssumeExceptionDeleted(name)
			c.removed = append(c.removed, "exception "+name)
		}
	}
	for _, name := range c.removed[before:] {
		c.notes = append(c.notes, name+" counts as deleted, since the files no longer have it")
	}
	if selected+len(exceptions) == 0 {
		c.notes = append(c.notes, fmt.Sprintf("--prune-selector %s selects no policy and no exception, so a removed file would not show", selector))
	}
	return err
}

func (c *changes) diff(ctx context.Context, member string, say func(string)) []*inspect.MemberDiff {
	diffs := c.hub.Diff(ctx, slices.Concat(c.applied, c.deleted), member)
	for _, applied := range c.applied {
		name := words.PolicyName(policy.ReferenceTo(applied))
		if member == "" && !slices.ContainsFunc(diffs, func(d *inspect.MemberDiff) bool { return d.Policy == name }) {
			say("Warning: policy " + applied.Name + " selects no member")
		}
	}
	return diffs
}
