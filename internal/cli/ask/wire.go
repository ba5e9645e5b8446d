package ask

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	v1 "github.com/fleetgen/fleetgen/api/v1"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

// Root is the path of the server's API.
const Root = "/apis/" + v1.AskGroup + "/v1"

// Subresource ends every question's path. An API server sets no time limit on one of this name, and gives it none of the
// seats that its other clients compete for.
const Subresource = "proxy"

// Resource is what RBAC grants.
type Resource string

// The values of Resource.
const (
	// Questions are sent with GET, in the parameter q.
	Questions Resource = "questions"
	// Previews are sent with POST, and run the caller's expressions.
	Previews Resource = "previews"
)

// Method returns that of HTTP.
func (r Resource) Method() string {
	return map[Resource]string{Questions: http.MethodGet, Previews: http.MethodPost}[r]
}

// Verb returns that of RBAC.
func (r Resource) Verb() string { return map[Resource]string{Questions: "get", Previews: "create"}[r] }

func (r Resource) role() string {
	return map[Resource]string{Questions: "fleetgen-viewer", Previews: "fleetgen-previewer"}[r]
}

// Topic is one type of Question.
type Topic struct {
	Resource Resource
	Name     string
}

// Path is where a server takes it.
func (t Topic) Path() string {
	return Root + "/" + string(t.Resource) + "/" + t.Name + "/" + Subresource
}

// frame is one line of a reply, and has one of its fields. A reply that does not end with End or Error has been cut off.
type frame[A any] struct {
	Part     *A        `json:"part,omitempty"`
	Say      string    `json:"say,omitempty"`
	Progress *progress `json:"progress,omitempty"`
	Error    string    `json:"error,omitempty"`
	End      bool      `json:"end,omitempty"`
}

type progress struct {
	Done    int `json:"done"`
	Members int `json:"members"`
}

// Answerer is a server's side of a Topic.
type Answerer struct {
	Topic
	// Answer writes the whole reply to an encoded question, with any failure as its last frame.
	Answer func(ctx context.Context, question io.Reader, open func(context.Context) (*inspect.Hub, error), reply io.Writer)
}

// Answerers returns one for each Topic.
func Answerers() []Answerer {
	return []Answerer{
		answerer(Inventory{}), answerer(Explain{}), answerer(Problems{}), answerer(Trigger{}), answerer(Edit{}), answerer(Diff{}),
	}
}

func answerer[Q Question[A], A any](blank Q) Answerer {
	return Answerer{blank.Topic(), func(ctx context.Context, question io.Reader, open func(context.Context) (*inspect.Hub, error), reply io.Writer) {
		frames, last := json.NewEncoder(reply), frame[A]{End: true}
		switch err := decodeAndAnswer[Q](ctx, question, open, func(f frame[A]) error { return frames.Encode(f) }); {
		case ctx.Err() != nil:
			last = frame[A]{Error: context.Cause(ctx).Error()}
		case err != nil:
			last = frame[A]{Error: err.Error()}
		}
		_ = frames.Encode(last) // The caller may have left.
	}}
}

func decodeAndAnswer[Q Question[A], A any](ctx context.Context, question io.Reader, open func(context.Context) (*inspect.Hub, error), write func(frame[A]) error) error {
	var q Q
	decoder := json.NewDecoder(question)
	decoder.DisallowUnknownFields() // A filter of a later version must not be passed over.
	if err := decoder.Decode(&q); err != nil {
		return fmt.Errorf("the hub's server cannot read the question: %w", err)
	}
	h, err := open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	// If these writes fail, so does that of the next part.
	h.Progress = func(done, members int) func() {
		_ = write(frame[A]{Progress: &progress{done, members}})
		return func() {}
	}
	return answerFrom(ctx, h, q, Output[A]{
		part: func(part A) error { return write(frame[A]{Part: &part}) },
		say:  func(line string) { _ = write(frame[A]{Say: line}) },
	})
}
