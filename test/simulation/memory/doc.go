// Package memory is an API server that is held in memory. It has no HTTP and no network, so that what uses it can run
// under testing/synctest.
//
//	server := memory.NewServer("east", memory.ConfigMaps)
//	server.Put(object)            // as a user would: Put, Edit, Remove, Object, Objects
//	cluster := server.Connect(nil) // an access.Cluster, for the code under test
//
// Connect takes a function that can delay or refuse each request, or lose its answer. OnWrite sees all that is stored.
//
// It follows a real server in versions, UIDs, selectors, paging, watches, preconditions, no-op writes, dry runs,
// finalizers, the deletion of namespaces, managedFields and server-side apply. It differs in these ways:
//
//   - Nothing is validated, and there is no garbage collector, subresource, or patch other than apply.
//   - Every list is atomic to server-side apply, and every map granular.
//   - A namespace that is deleted loses its contents at once. A finalizer, on it or in it, keeps it Terminating.
package memory
