package dryrun_test

import (
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"github.com/fleetgen/fleetgen/internal/kube/dryrun"
	"github.com/fleetgen/fleetgen/test/simulation/memory"
)

// setUp returns a client for a cluster with some ConfigMaps in the namespace shop. The test fails if that stores anything.
func setUp(t *testing.T, names ...string) dynamic.Interface {
	server := memory.NewServer("test", memory.ConfigMaps)
	require.NoError(t, server.Put(memory.Namespaces.New("", "shop")))
	for _, name := range names {
		require.NoError(t, server.Put(configMap("shop", name, "stored")))
	}
	server.OnWrite(func(write memory.Write) { t.Errorf("the cluster has stored %v", write) })
	return new(dryrun.Overlay).Dynamic(server.Connect(func(memory.Request) memory.Treatment { return memory.Treatment{} }).Dynamic(""))
}

func in(client dynamic.Interface, namespace string) dynamic.ResourceInterface {
	return client.Resource(memory.ConfigMaps.GroupVersionResource).Namespace(namespace)
}

func configMap(namespace, name, value string) *unstructured.Unstructured {
	object := memory.ConfigMaps.New(namespace, name)
	object.SetLabels(map[string]string{"value": value})
	return object
}

func relabel(t *testing.T, shop dynamic.ResourceInterface, name, value string) {
	object, err := shop.Get(t.Context(), name, metav1.GetOptions{})
	require.NoError(t, err)
	object.SetLabels(map[string]string{"value": value})
	_, err = shop.Update(t.Context(), object, metav1.UpdateOptions{})
	require.NoError(t, err)
	_, err = shop.Update(t.Context(), object, metav1.UpdateOptions{})
	require.True(t, apierrors.IsConflict(err), "that version has passed")
}

func listed(t *testing.T, shop dynamic.ResourceInterface, selector string) (all []string) {
	list, err := shop.List(t.Context(), metav1.ListOptions{LabelSelector: selector})
	require.NoError(t, err)
	for _, object := range list.Items {
		all = append(all, object.GetName()+"="+object.GetLabels()["value"])
	}
	return all
}

func TestWritesBuildOnEachOtherAndNoneIsStored(t *testing.T) {
	shop := in(setUp(t, "edited", "deleted", "replaced", "untouched"), "shop")
	for _, name := range []string{"deleted", "replaced"} {
		require.NoError(t, shop.Delete(t.Context(), name, metav1.DeleteOptions{}))
	}
	for _, name := range []string{"new", "replaced"} {
		_, err := shop.Create(t.Context(), configMap("shop", name, "first"), metav1.CreateOptions{})
		require.NoError(t, err)
	}
	for _, name := range []string{"edited", "new", "replaced"} {
		relabel(t, shop, name, "second")
		relabel(t, shop, name, "third")
		_, err := shop.Create(t.Context(), configMap("shop", name, "again"), metav1.CreateOptions{})
		require.True(t, apierrors.IsAlreadyExists(err))
	}
	_, err := shop.Create(t.Context(), configMap("shop", "tried", "first"), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	require.NoError(t, err)

	require.ElementsMatch(t, []string{"edited=third", "new=third", "replaced=third", "untouched=stored"}, listed(t, shop, ""))
	require.Equal(t, []string{"untouched=stored"}, listed(t, shop, "value=stored"))
	_, err = shop.Get(t.Context(), "deleted", metav1.GetOptions{})
	require.True(t, apierrors.IsNotFound(err))
}

func TestObjectNeedsANamespaceThatExistsOrWouldBeMade(t *testing.T) {
	client := setUp(t)
	_, err := in(client, "new").Create(t.Context(), configMap("new", "a", "first"), metav1.CreateOptions{})
	require.True(t, apierrors.IsNotFound(err))

	_, err = client.Resource(memory.Namespaces.GroupVersionResource).Create(t.Context(), memory.Namespaces.New("", "new"), metav1.CreateOptions{})
	require.NoError(t, err)
	_, err = in(client, "new").Create(t.Context(), configMap("new", "a", "first"), metav1.CreateOptions{})
	require.NoError(t, err)
	require.Equal(t, []string{"a=first"}, listed(t, in(client, ""), ""))
}

func TestWatchMissesNoWriteSinceTheFirstPageOfItsList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shop, options := in(setUp(t, "a", "b", "c"), "shop"), metav1.ListOptions{LabelSelector: "value=stored", Limit: 2}
		first, err := shop.List(t.Context(), options)
		require.NoError(t, err)
		require.NoError(t, shop.Delete(t.Context(), "a", metav1.DeleteOptions{}))
		options.Continue = first.GetContinue()
		last, err := shop.List(t.Context(), options)
		require.NoError(t, err)

		stream, err := shop.Watch(t.Context(), metav1.ListOptions{LabelSelector: options.LabelSelector, ResourceVersion: last.GetResourceVersion(), TimeoutSeconds: new(int64(60))})
		require.NoError(t, err)
		seen := make(chan []string)
		go func() {
			var events []string
			for event := range stream.ResultChan() {
				if event.Type != watch.Bookmark {
					events = append(events, fmt.Sprint(event.Type, " ", event.Object.(metav1.Object).GetName()))
				}
			}
			seen <- events
		}()
		relabel(t, shop, "b", "other")
		relabel(t, shop, "b", "stored")
		require.Equal(t, []string{"DELETED a", "DELETED b", "MODIFIED b"}, <-seen)
	})
}

func TestAWriteThatWasJustRehearsedMakesNoSecondRequest(t *testing.T) {
	server, updates := memory.NewServer("test", memory.ConfigMaps), 0
	require.NoError(t, server.Put(memory.Namespaces.New("", "shop")))
	require.NoError(t, server.Put(configMap("shop", "a", "stored")))
	shop := in(new(dryrun.Overlay).Dynamic(server.Connect(func(r memory.Request) memory.Treatment {
		if r.Writes() {
			updates++
		}
		return memory.Treatment{}
	}).Dynamic("")), "shop")
	update := func(value string, dryRun ...string) {
		object, err := shop.Get(t.Context(), "a", metav1.GetOptions{})
		require.NoError(t, err)
		object.SetLabels(map[string]string{"value": value})
		_, err = shop.Update(t.Context(), object, metav1.UpdateOptions{DryRun: dryRun})
		require.NoError(t, err)
	}
	update("first", metav1.DryRunAll)
	update("first")
	require.Equal(t, 1, updates)
	require.Equal(t, []string{"a=first"}, listed(t, shop, ""))

	update("second", metav1.DryRunAll)
	update("third")
	require.Equal(t, 3, updates)
	require.Equal(t, []string{"a=third"}, listed(t, shop, ""))
}
