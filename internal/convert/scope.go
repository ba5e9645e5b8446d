package convert

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	v1 "github.com/fleetgen/fleetgen/api/v1"
)

// scope says what the variables of a rule stand for in one place of the new policy.
type scope struct {
	*rule
	// operations are those that the place is evaluated for. They are nil in an exception, which serves any policy's.
	operations []admissionv1.OperationType
	// locals collects the context's entries where spec.variables are out of reach. Elsewhere it is nil.
	locals *[]v1.Variable
	// inLoop is true within a foreach.
	inLoop bool
	// names are translated on first use: as in Kyverno, an entry that nothing uses does no harm.
	names map[string]func() expr
}

func (s *scope) bind(name string, value func() expr) *scope {
	next := *s
	next.names = map[string]func() expr{}
	maps.Copy(next.names, s.names)
	next.names[name] = sync.OnceValue(value)
	return &next
}

var (
	givenVariables = []string{"request", "images", "serviceAccountName", "serviceAccountNamespace"}
	loopVariables  = []string{"element", "elementIndex", "element0", "elementIndex0"}
)

func isLoopVariable(name string) bool { return slices.Contains(loopVariables, name) }

func (s *scope) knows(name string) bool {
	return s.names[name] != nil || slices.Contains(givenVariables, name)
}

// lookup is for any name but request.
func (s *scope) lookup(name string) expr {
	switch value, found := s.names[name]; {
	case found:
		return value()
	case name == "images":
		return call(mapping, "legacy.images(%v)", s.trigger())
	case name == "serviceAccountNamespace":
		return s.accountPart(2)
	case name == "serviceAccountName":
		return s.accountPart(3)
	}
	return s.refuse("it uses %s outside a foreach", name)
}

// trigger is the legacy request.object, which for a deletion is the old object.
func (s *scope) trigger() expr {
	switch deletion := slices.Contains(s.operations, admissionv1.Delete); {
	case s.operations == nil, deletion && len(s.operations) > 1:
		return call(mapping, `(request.operation == "DELETE" ? oldObject : object)`)
	case deletion:
		return call(mapping, "oldObject")
	}
	return call(mapping, "object")
}

// The first stateFields of requestFields follow from the trigger's state alone.
const stateFields = 9

var requestFields = strings.Fields("object name namespace kind resource requestKind requestResource dryRun options " +
	"subResource requestSubResource operation oldObject userInfo roles clusterRoles uid")

const onlyState = "the hub sees a trigger's state and not the event"

func (s *scope) request(field string) expr {
	plain := expr{code: "request"}.path(field)
	switch field {
	case "object":
		return s.trigger()
	case "oldObject":
		if (s.locals == nil || s.inLoop) && !slices.Equal(s.operations, []admissionv1.OperationType{admissionv1.Delete}) {
			s.refuseOldObject() // a condition is checked once its event is known to be possible
		}
		return call(mapping, "oldObject")
	case "userInfo":
		return s.requester()
	case "roles":
		return s.roles("Role")
	case "clusterRoles":
		return s.roles("ClusterRole")
	case "uid":
		return s.refuse("it uses request.uid, but %s; use request.object.metadata.uid", onlyState)
	case "operation":
		return s.requestOperation()
	case "name", "namespace":
		return plain.as(text)
	}
	return plain
}

func (s *scope) requestOperation() expr {
	switch {
	case len(s.operations) == 1:
		return constant(string(s.operations[0]))
	case slices.Contains(s.operations, admissionv1.Create) && slices.Contains(s.operations, admissionv1.Update):
		return s.refuse("what it generates depends on request.operation, but %s; list one of CREATE and UPDATE", onlyState)
	}
	return call(text, "request.operation")
}

func (r *rule) refuseOldObject() {
	r.refuse("it reads request.oldObject on a creation or an update, but %s", onlyState)
}

// local translates an expression that has a context of its own, whose entries are evaluated on first use.
func (s *scope) local(context []contextEntry, translate func(*scope) expr) expr {
	inner := *s
	inner.locals = new([]v1.Variable)
	e := translate(inner.with(context))
	if e.constant {
		return e
	}
	for _, entry := range slices.Backward(*inner.locals) {
		e = call(e.shape, "cel.bind(%s, %s,\n%v)", entry.Name, entry.Expression, e)
	}
	return e
}

// with returns the scope that has a context too. Each entry sees those before it.
func (s *scope) with(context []contextEntry) *scope {
	for _, entry := range context {
		before := s
		s = s.bind(entry.Name, func() expr { return before.declare(entry.Name, before.entry(entry)) })
	}
	return s
}

var notInIdentifier = regexp.MustCompile(`\W`)

func (s *scope) declare(name string, value expr) expr {
	name = notInIdentifier.ReplaceAllString(name, "_")
	declared, prefix := &s.spec.Variables, "variables."
	if s.locals != nil { // no global or macro has a name of this form
		declared, prefix, name = s.locals, "", "_"+name
	}
	for !isIdentifier(name) || slices.ContainsFunc(*declared, func(v v1.Variable) bool { return v.Name == name }) {
		name = "_" + name
	}
	*declared = append(*declared, v1.Variable{Name: name, Expression: value.code})
	return expr{code: prefix + name, shape: value.shape}
}
