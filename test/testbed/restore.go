package testbed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path"

	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
)

// Restore puts objects straight into etcd, as the restore of a backup would. Unlike a create, that keeps their UIDs,
// times, managedFields and status.
func (c *Cluster) Restore(ctx context.Context, objects ...*Object) error {
	for _, object := range objects {
		if err := Until(ctx, func() error { return c.restore(ctx, object) }); err != nil { // Its CRD may have come just before it.
			return fmt.Errorf("restore %s: %w", RefOf(object), err)
		}
		if _, err := c.Await(ctx, RefOf(object), SameAs(object)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) restore(ctx context.Context, object *Object) error {
	kind := object.GroupVersionKind()
	mapping, err := c.Client.RESTMapper().RESTMapping(kind.GroupKind())
	if err != nil {
		return err
	}
	group := kind.Group
	if clientgoscheme.Scheme.Recognizes(kind) && kind.Kind != "CustomResourceDefinition" { // The other built-in kinds are stored without their group.
		group = ""
	}
	value, err := object.MarshalJSON()
	if err != nil {
		return err
	}
	key := path.Join("/registry", group, mapping.Resource.Resource, object.GetNamespace(), object.GetName())
	body, _ := json.Marshal(map[string][]byte{"key": []byte(key), "value": value}) // bytes always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.plane.Etcd.URL.JoinPath("v3/kv/put").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd answers %s", response.Status)
	}
	return nil
}
