package request

import (
	"context"
	"errors"
	"iter"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

const (
	// PageSize is the usual number of objects in a page, and pageBytes about the most JSON.
	PageSize  = 250
	pageBytes = 4 << 20
	// Each page costs a round trip. So one of small objects has up to longestPage of them, in about longPageBytes.
	longestPage, longPageBytes = 1000, 1 << 20
	// After a page that took slowPage, as any does from a cluster that is far away, the next may be slowFactor times that.
	slowPage, slowFactor = 100 * time.Millisecond, pageBytes / longPageBytes
)

// List reads a whole collection from the API server, or nothing.
func List(ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource, namespace string,
	options metav1.ListOptions,
) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for page, err := range Pages(ctx, client.Resource(resource).Namespace(namespace).List, options) {
		if err != nil {
			return nil, Failed("list", resource, types.NamespacedName{Namespace: namespace}, err)
		}
		for i := range page.Items {
			objects = append(objects, &page.Items[i])
		}
	}
	return objects, nil
}

// Pages yields the pages of one list, each before the next is asked for, and ends after an error. client-go's pager
// would read ahead, and would answer an expired continue token with a request for everything at once.
//
// An API server pages only by count. So a page that proves too large is dropped and asked for again with fewer objects,
// and each page's size sets the count for the next.
func Pages[L metav1.ListInterface](ctx context.Context, list func(context.Context, metav1.ListOptions) (L, error),
	options metav1.ListOptions,
) iter.Seq2[L, error] {
	return func(yield func(L, error) bool) {
		options.Limit = PageSize
		for {
			metered, meter := WithMeter(ctx, mostFor(options.Limit))
			began := time.Now()
			page, err := list(metered, options)
			took := time.Since(began)
			if errors.Is(err, ErrTooLarge) && options.Limit > 1 {
				options.Limit = max(options.Limit/16, 1)
				continue
			}
			size := meter.read.Load()
			if err == nil {
				err = Spend(ctx, size)
			}
			if !yield(page, err) || err != nil || page.GetContinue() == "" {
				return
			}
			options.Continue = page.GetContinue()
			each := max(size/options.Limit, 1)
			long := min(longPageBytes/each, longestPage)
			if took >= slowPage {
				long *= slowFactor
			}
			options.Limit = max(min(pageBytes/each, PageSize), long, 1)
		}
	}
}

// mostFor returns the size at which a page of so many objects is given up.
func mostFor(objects int64) int64 {
	if objects == 1 {
		return MaxAnswer
	}
	return 2 * pageBytes
}
