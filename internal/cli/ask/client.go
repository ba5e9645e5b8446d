package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// patience is how long a server may take to begin its reply, which it does before any work.
const patience = 15 * time.Second

// MaxQuestion is the size of the largest that a server takes, in bytes.
const MaxQuestion = 32 << 20

// reply is one that a server has begun.
type reply struct {
	body io.ReadCloser
	stop context.CancelCauseFunc
}

func clientFor(config *rest.Config) (rest.Interface, error) {
	config = rest.CopyConfig(config)
	config.Timeout = time.Hour // The server ends a question sooner. Without this the client would set 32 s.
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	return client.RESTClient(), nil
}

// send fails unless the server takes the question. It waits and tries again a few times while that is busy.
func send[A any](ctx context.Context, config *rest.Config, q Question[A]) (*reply, error) {
	var sent any = q
	if diff, isDiff := sent.(Diff); isDiff {
		sent = diff.withoutSecrets()
	}
	encoded, err := json.Marshal(sent)
	if err != nil {
		return nil, err
	}
	client, err := clientFor(config)
	if err != nil {
		return nil, err
	}
	request := client.Verb(q.Topic().Resource.Method()).AbsPath(q.Topic().Path()).MaxRetries(3)
	if q.Topic().Resource == Questions {
		request.Param("q", string(encoded))
	} else {
		request.Body(encoded).SetHeader("Content-Type", "application/json")
	}
	ctx, stop := context.WithCancelCause(ctx)
	timer := time.AfterFunc(patience, func() { stop(fmt.Errorf("no reply has begun in %s", patience)) })
	defer timer.Stop()
	body, err := request.Stream(ctx)
	if err != nil {
		stop(err)
		return nil, context.Cause(ctx)
	}
	return &reply{body, stop}, nil
}

// receive reads a reply to its end. onProgress may be nil.
func receive[A any](r *reply, onProgress func(done, members int) (end func()), out Output[A]) error {
	defer r.stop(nil)
	defer r.body.Close()
	frames, endProgress := json.NewDecoder(r.body), func() {}
	for {
		var f frame[A]
		err := frames.Decode(&f)
		endProgress()
		endProgress = func() {}
		switch {
		case err != nil:
			return fmt.Errorf("the reply of the hub's server was cut off: %w", err)
		case f.End:
			return nil
		case f.Error != "":
			return errors.New(f.Error)
		case f.Say != "":
			out.say(f.Say)
		case f.Progress != nil && onProgress != nil:
			endProgress = onProgress(f.Progress.Done, f.Progress.Members)
		case f.Part != nil:
			if err := out.part(*f.Part); err != nil {
				return err
			}
		}
	}
}

// Probe fails unless the hub's server answers. The error is a NotFound if none is registered.
func Probe(ctx context.Context, config *rest.Config) error {
	client, err := clientFor(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return client.Get().AbsPath(Root).Do(ctx).Error()
}

func hasServer(ctx context.Context, config *rest.Config) bool {
	return !apierrors.IsNotFound(Probe(ctx, config))
}
