package decode

import (
	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Lazy is an object of which only the kind, the names and the version have been decoded. That is enough to see that a watch
// event is the echo of a write, as most are. It is never modified.
type Lazy struct {
	metav1.PartialObjectMetadata
	data []byte
}

// Peek returns nil unless data is an object with a kind. The result keeps data.
func Peek(data []byte) *Lazy {
	var head struct {
		Kind     string `json:"kind"`
		Metadata struct {
			Namespace       string `json:"namespace"`
			Name            string `json:"name"`
			ResourceVersion string `json:"resourceVersion"`
		} `json:"metadata"`
	}
	if json.Unmarshal(data, &head, AsStock) != nil || head.Kind == "" {
		return nil
	}
	lazy := &Lazy{data: data}
	lazy.Kind, lazy.Namespace, lazy.Name, lazy.ResourceVersion = head.Kind, head.Metadata.Namespace, head.Metadata.Name, head.Metadata.ResourceVersion
	return lazy
}

// DeepCopyObject implements runtime.Object.
func (l *Lazy) DeepCopyObject() runtime.Object { return l }

// Unstructured returns any object in that form, be it Lazy, typed or unstructured already.
func Unstructured(object runtime.Object) (whole *unstructured.Unstructured, err error) {
	whole = &unstructured.Unstructured{}
	if lazy, isLazy := object.(*Lazy); isLazy {
		whole.Object, err = Object(lazy.data)
	} else {
		whole.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	}
	return whole, err
}
