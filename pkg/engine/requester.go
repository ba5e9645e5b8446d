package engine

import (
	"errors"

	"github.com/fleetgen/fleetgen/pkg/engine/internal/expr"
)

const requesterName = "request.userInfo"

// ReadsRequester reports whether the policy may ask who created a trigger.
func (p *Policy) ReadsRequester() bool { return p.readsRequester }

// ReadsRequester reports whether the exception may.
func (x *Exception) ReadsRequester() bool { return x.readsRequester }

func (e *evaluation) requester() (any, error) {
	if e.in.Requester == nil {
		return nil, expr.Fatal(errors.New("request.userInfo: it is not known who created the trigger"))
	}
	user, err := e.in.Requester(e.ctx)
	if err != nil {
		return nil, e.failedOutside(err)
	}
	return map[string]any{"username": user.Username, "uid": user.UID, "groups": user.Groups}, nil
}
