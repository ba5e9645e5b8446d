package patch

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/downstream"
	"github.com/fleetgen/fleetgen/internal/kube/digest"
	"github.com/fleetgen/fleetgen/internal/kube/request"
)

// maxTries bounds how often Write starts over on an object that others keep changing.
const maxTries = 6

// Writer writes patches of one kind. Each write is conditional on the version that was merged, so nobody's edit is lost.
type Writer struct {
	Client   dynamic.Interface
	Resource schema.GroupVersionResource
	// Secret is the hub's random key.
	Secret []byte
	// Allow, if set, refuses an object that no policy may patch.
	Allow func(*unstructured.Unstructured) error
}

// Write carries out a Change with one update, or with none if nothing changes. live is the object's last known state, or nil.
//
// A part that cannot be merged, or that the API server refuses, is left out and has its error in the report. The error that
// Write returns concerns all of them: nothing was written, as far as is known, and the report says only what was found.
//
// Withdrawals were judged on live, so a Change that has any fails with a conflict if the object has changed since. For
// patches alone, Write reads the object and starts over.
func (w Writer) Write(ctx context.Context, key downstream.Key, change Change, live *unstructured.Unstructured) (Report, error) {
	withdraws := len(change.Withdrawals) > 0
	for tries := 1; ; tries++ {
		report, err := w.newPlanner(key, change, live).write(ctx, tries)
		if err == nil {
			return report, nil
		}
		report.After = report.Before
		stale := apierrors.IsConflict(err) && !withdraws || request.Gone(err, live.GetName()) || downstream.MayBeOutdated(err, live, tries)
		if !stale || tries == maxTries {
			return report, err
		}
		judged := live.GetResourceVersion()
		live, err = request.Get(ctx, w.Client, w.Resource, key.Name)
		if err == nil && withdraws && live != nil && live.GetResourceVersion() != judged {
			conflict := apierrors.NewConflict(key.Resource, key.Name.Name, errors.New("the object has been modified"))
			err = request.Failed("update", w.Resource, key.Name, conflict)
		}
		if err != nil {
			return report, err
		}
	}
}

// write is one try of Write. Each round but the last leaves out a part or has it take whole maps, so the rounds end.
func (p *planner) write(ctx context.Context, tries int) (Report, error) {
	t := &trials{planner: p, parts: p.parts, refused: map[uint64]error{}}
	for {
		report := t.report()
		if !report.Written() {
			return report, nil
		}
		readds := slices.ContainsFunc(report.Results, func(r Result) bool { return r.merged() && r.readds })
		var stored *unstructured.Unstructured
		var err error
		if readds { // if the API server alters the element beyond recognition, each write would add one more
			stored, err = p.update(ctx, report, true)
			if err == nil && t.leaveOutAltered(report, stored) {
				continue
			}
		}
		if err == nil {
			stored, err = p.update(ctx, report, false)
		}
		switch {
		case err == nil:
			return p.conclude(report, stored), nil
		case !isRefusal(err) || downstream.MayBeOutdated(err, p.live, tries):
			return report, err
		}
		if err := t.leaveOutRefused(ctx, report, err); err != nil {
			return report, err
		}
	}
}

// update sends a report's After. Only a patch can bring a field that the kind lacks, so a withdrawal is not checked for one.
func (p *planner) update(ctx context.Context, report Report, dryRun bool) (*unstructured.Unstructured, error) {
	options := metav1.UpdateOptions{FieldManager: downstream.PatchManager, FieldValidation: metav1.FieldValidationIgnore}
	if slices.ContainsFunc(report.Results, Result.setsFields) {
		options.FieldValidation = metav1.FieldValidationStrict
	}
	if dryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	next := report.After
	stored, err := p.Client.Resource(p.Resource).Namespace(next.GetNamespace()).Update(ctx, next, options)
	return stored, downstream.Withheld(request.Failed("update", p.Resource, p.key.Name, err), p.live, next)
}

func (r Result) setsFields() bool { return r.merged() && len(r.Changed) > 0 }

// conclude enters in a report what the API server has made of it.
func (p *planner) conclude(report Report, stored *unstructured.Unstructured) Report {
	for i, dropped := range p.dropped(report, stored) {
		report.Results[i].Dropped = dropped
	}
	report.After = stored
	if stored.GetResourceVersion() == p.live.GetResourceVersion() {
		report.After = report.Before
	}
	return report
}

// dropped returns, by each patch's place in the Change, the fields that were sent and that the stored object lacks.
func (p *planner) dropped(report Report, stored *unstructured.Unstructured) map[int][]Path {
	if !slices.ContainsFunc(report.Results, Result.setsFields) {
		return nil
	}
	sheet, dropped := Open(p.key, stored, p.Secret), map[int][]Path{}
	for i, result := range report.Results {
		if result.setsFields() {
			m, _ := sheet.begin(p.change.Patches[i]) // the next Write meets any error again
			m.rollBack()
			dropped[i] = m.lacking
		}
	}
	return dropped
}

// Stamp differs between two versions of an object that may differ in what a patch can set. It needs only their metadata.
func Stamp(object *unstructured.Unstructured) uint64 {
	metadata, _ := object.Object["metadata"].(map[string]any)
	if object.GetGeneration() == 0 {
		return digest.Join(digest.Of(metadata["uid"]), digest.Of(metadata["resourceVersion"]))
	}
	var stamp uint64
	for _, field := range []string{"uid", "generation", "labels", "annotations", "finalizers", "ownerReferences"} {
		stamp = digest.Join(stamp, digest.Of(metadata[field]))
	}
	return stamp
}
