// Package memory is an API server that is held in memory. It opens no socket, so that what uses it can run under
// testing/synctest.
//
//	server := memory.NewServer("east", memory.ConfigMaps)
//	server.Put(object)          // as a user would: Put, Edit, Remove, Object, Objects
//	link := server.Connect(nil) // an http.RoundTripper for any client, and an access.Cluster
//
// Connect takes a function that can delay or refuse each request, or lose its answer. OnWrite sees all that is stored.
//
// It follows a real server in versions, UIDs, generations, selectors, paging, watches, preconditions, no-op writes, dry
// runs, finalizers, the status subresource, JSON and merge patches, discovery, the deletion of namespaces, managedFields
// and server-side apply. It differs in these ways:
//
//   - There is no schema. Nothing is pruned, and only a Kind's own functions default and validate.
//   - Every list is atomic to server-side apply, and every map granular. A write of status is not in managedFields.
//   - The garbage collector acts at once, and knows no foreground deletion.
//   - A namespace that is deleted loses its contents at once. A finalizer, on it or in it, keeps it Terminating.
package memory
