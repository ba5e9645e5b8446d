package manifest

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// StoreAsSecret does to a Secret what the API server would: it folds stringData into data, and gives it a type.
func StoreAsSecret(secret *unstructured.Unstructured) error {
	texts, textsAreMap := secret.Object["stringData"].(map[string]any)
	data, dataIsMap := secret.Object["data"].(map[string]any)
	if !textsAreMap && secret.Object["stringData"] != nil || !dataIsMap && secret.Object["data"] != nil {
		return errors.New("the Secret's data and stringData must be maps of strings")
	}
	if data == nil && len(texts) > 0 {
		data = map[string]any{}
		secret.Object["data"] = data
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text, isText := texts[name].(string)
		if !isText {
			return fmt.Errorf("stringData.%s must be a string; quote it", name)
		}
		data[name] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	delete(secret.Object, "stringData")
	if secret.Object["type"] == nil {
		secret.Object["type"] = string(corev1.SecretTypeOpaque)
	}
	return nil
}
