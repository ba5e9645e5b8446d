package memory_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/kube/request"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

func setUp(t *testing.T, treat func(memory.Request) memory.Treatment) (*memory.Server, dynamic.ResourceInterface) {
	server := memory.NewServer("test", memory.ConfigMaps)
	require.NoError(t, server.Put(memory.Namespaces.New("", "shop")))
	return server, server.Connect(treat).Dynamic("").Resource(memory.ConfigMaps.GroupVersionResource).Namespace("shop")
}

func configMap(name string, data map[string]any) *unstructured.Unstructured {
	object := memory.ConfigMaps.New("shop", name)
	object.Object["data"] = data
	return object
}

func TestWritesAreConditionalAndStoreOnlyChanges(t *testing.T) {
	server, client := setUp(t, nil)
	writes := 0
	server.OnWrite(func(memory.Write) { writes++ })
	first, err := client.Create(t.Context(), configMap("a", map[string]any{"x": "1"}), metav1.CreateOptions{})
	require.NoError(t, err)
	_, err = client.Update(t.Context(), first, metav1.UpdateOptions{})
	require.NoError(t, err)
	_, err = client.Update(t.Context(), configMap("a", nil), metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	require.NoError(t, err)
	assert.Equal(t, 1, writes)

	require.NoError(t, server.Put(configMap("a", map[string]any{"x": "2"})))
	_, err = client.Update(t.Context(), first, metav1.UpdateOptions{})
	assert.True(t, apierrors.IsConflict(err), err)
	err = client.Delete(t.Context(), "a", *metav1.NewRVDeletionPrecondition(first.GetResourceVersion()))
	assert.True(t, apierrors.IsConflict(err), err)

	server.Remove(memory.ConfigMaps, "shop", "a")
	_, err = client.Get(t.Context(), "a", metav1.GetOptions{})
	assert.True(t, request.Gone(err, "a"), err)
	require.NoError(t, server.Put(configMap("a", nil)))
	err = client.Delete(t.Context(), "a", *metav1.NewPreconditionDeleteOptions(string(first.GetUID())))
	assert.True(t, apierrors.IsConflict(err), err)
}

func TestApplyOwnsOnlyWhatItDeclares(t *testing.T) {
	server, client := setUp(t, nil)
	apply := func(data map[string]any, version string, force bool) error {
		object := configMap("a", data)
		object.SetResourceVersion(version)
		_, err := client.Apply(t.Context(), "a", object, metav1.ApplyOptions{FieldManager: "hub", Force: force})
		return err
	}
	require.NoError(t, apply(map[string]any{"kept": "1", "dropped": "1"}, "1", true))
	assert.True(t, apierrors.IsConflict(apply(nil, "1", true)), "version 1 only creates")

	require.NoError(t, server.Put(configMap("a", map[string]any{"kept": "edited", "dropped": "1", "theirs": "1"})))
	assert.True(t, apierrors.IsConflict(apply(map[string]any{"kept": "1"}, "", false)))
	require.NoError(t, apply(map[string]any{"kept": "1"}, "", true))
	assert.Equal(t, map[string]any{"kept": "1", "theirs": "1"}, server.Object(memory.ConfigMaps, "shop", "a").Object["data"])
}

func TestPagesShowOneVersion(t *testing.T) {
	server, client := setUp(t, nil)
	require.NoError(t, errors.Join(server.Put(configMap("a", nil)), server.Put(configMap("c", nil))))
	first, err := client.List(t.Context(), metav1.ListOptions{Limit: 1})
	require.NoError(t, err)
	require.NoError(t, server.Put(configMap("b", nil)))
	server.Remove(memory.ConfigMaps, "shop", "c")

	second, err := client.List(t.Context(), metav1.ListOptions{Limit: 1, Continue: first.GetContinue()})
	require.NoError(t, err)
	require.Len(t, second.Items, 1)
	assert.Equal(t, "c", second.Items[0].GetName())
	assert.Empty(t, second.GetContinue())
}

func TestWatchFollowsItsSelectorFromAVersionUntilItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, client := setUp(t, nil)
		list, err := client.List(t.Context(), metav1.ListOptions{})
		require.NoError(t, err)
		for _, tier := range []string{"none", "gold", "silver", "none"} {
			object := configMap("a", nil)
			object.SetLabels(map[string]string{"tier": tier})
			require.NoError(t, server.Put(object))
		}
		began := time.Now()
		options := metav1.ListOptions{ResourceVersion: list.GetResourceVersion(), LabelSelector: "tier!=none", TimeoutSeconds: new(int64(60))}
		stream, err := client.Watch(t.Context(), options)
		require.NoError(t, err)
		var seen []watch.EventType
		for event := range stream.ResultChan() {
			seen = append(seen, event.Type)
		}
		assert.Equal(t, []watch.EventType{watch.Added, watch.Modified, watch.Deleted}, seen)
		assert.Equal(t, time.Minute, time.Since(began))

		for range 500 {
			require.NoError(t, server.Put(configMap("b", nil)))
			server.Remove(memory.ConfigMaps, "shop", "b")
		}
		stream, err = client.Watch(t.Context(), options)
		require.NoError(t, err)
		assert.True(t, apierrors.IsResourceExpired(apierrors.FromObject((<-stream.ResultChan()).Object)))
	})
}

func TestFinalizerKeepsANamespaceTerminating(t *testing.T) {
	server, client := setUp(t, nil)
	kept := configMap("kept", nil)
	kept.SetFinalizers([]string{"example.com/keep"})
	require.NoError(t, errors.Join(server.Put(kept), server.Put(configMap("other", nil))))
	server.Remove(memory.Namespaces, "", "shop")

	left := server.Objects(memory.ConfigMaps)
	require.Len(t, left, 1)
	assert.NotNil(t, left[0].GetDeletionTimestamp())
	_, err := client.Create(t.Context(), configMap("new", nil), metav1.CreateOptions{})
	assert.True(t, apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause), err)

	server.Edit(memory.ConfigMaps, "shop", "kept", func(o *unstructured.Unstructured) { o.SetFinalizers(nil) })
	_, err = client.Create(t.Context(), configMap("new", nil), metav1.CreateOptions{})
	assert.True(t, request.Gone(err, "shop"), err)
}

func TestLostAnswerLeavesTheWriteAndRefusalDoesNot(t *testing.T) {
	failure := errors.New("reset")
	treatments := map[string]memory.Treatment{"lost": {Loss: failure}, "refused": {Refusal: failure}}
	server, client := setUp(t, func(r memory.Request) memory.Treatment { return treatments[r.Name] })
	for name := range treatments {
		_, err := client.Create(t.Context(), configMap(name, nil), metav1.CreateOptions{})
		assert.ErrorIs(t, err, failure)
	}
	assert.NotNil(t, server.Object(memory.ConfigMaps, "shop", "lost"))
	assert.Nil(t, server.Object(memory.ConfigMaps, "shop", "refused"))
}
