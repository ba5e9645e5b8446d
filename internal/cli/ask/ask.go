// Package ask has the questions that need a look into the members, and puts them to whoever can answer.
//
// That is the hub's server, if there is one, and otherwise this very process with the members' credentials. Both run the
// same code: a Question is a value that can be sent, and knows how to answer itself from an inspect.Hub.
package ask

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

// Question is answered in parts of type A.
type Question[A any] interface {
	// Topic says where a server takes it.
	Topic() Topic
	// Answer looks into the members.
	Answer(ctx context.Context, h *inspect.Hub, out Output[A]) error
}

// Output takes the parts of an answer, and lines for the user that are no part of it.
type Output[A any] struct {
	part func(A) error
	say  func(string)
}

// Hub is where questions go.
type Hub struct {
	// Server reaches the hub's API server, which passes questions on. If it is nil, all are answered here.
	Server *rest.Config
	// Open is for answering here. If it is nil, only the server is asked.
	Open func(context.Context) (*inspect.Hub, error)
	// Say takes notes and warnings. Progress is as in inspect.Hub. Either may be nil.
	Say      func(string)
	Progress func(done, members int) (end func())
}

// Stream puts a question, and passes on each part of its answer as that comes.
//
// If the server does not take the question, because there is none, it is down or it refuses, that is answered here instead.
func Stream[A any](ctx context.Context, to *Hub, q Question[A], part func(A) error) error {
	out := Output[A]{part, func(line string) {
		if to.Say != nil {
			to.Say(line)
		}
	}}
	var refusal error
	if to.Server != nil {
		var reply *reply
		if reply, refusal = send(ctx, to.Server, q); refusal == nil {
			return receive(reply, to.Progress, out)
		}
		if to.Open == nil {
			return explainRefusal(refusal, q.Topic())
		}
	}
	h, err := to.Open(ctx)
	switch {
	case apierrors.IsForbidden(err) && refusal != nil && hasServer(ctx, to.Server):
		return explainRefusal(refusal, q.Topic())
	case err != nil:
		return err
	}
	defer h.Close()
	if to.Progress != nil {
		h.Progress = to.Progress
	}
	return answerFrom(ctx, h, q, out)
}

// Once is Stream for a question whose answer has one part.
func Once[A any](ctx context.Context, to *Hub, q Question[A]) (answer A, err error) {
	err = Stream(ctx, to, q, func(part A) error {
		answer = part
		return nil
	})
	return answer, err
}

func answerFrom[A any](ctx context.Context, h *inspect.Hub, q Question[A], out Output[A]) error {
	if h.LostExceptions != "" {
		out.say("Warning: " + h.LostExceptions)
	}
	whole := out.part
	out.part = func(part A) error { // What was worked out while the question was being ended may lack anything.
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return whole(part)
	}
	return q.Answer(ctx, h, out)
}

func explainRefusal(refusal error, topic Topic) error {
	switch {
	case apierrors.IsNotFound(refusal):
		return errors.New("the hub has no server that knows this question; turn on the chart's server.enabled, or upgrade it")
	case apierrors.IsForbidden(refusal):
		return fmt.Errorf("%w; ask for the ClusterRole %s", refusal, topic.Resource.role())
	case apierrors.IsTooManyRequests(refusal):
		return refusal
	}
	return fmt.Errorf("the hub's server does not answer: %w; `hub check` says more", refusal)
}
