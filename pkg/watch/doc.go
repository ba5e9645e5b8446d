// Package watch follows the objects of one cluster with as few watches, and as little memory, as it can.
//
// A Manager runs one Watcher for each Scope that some Holder wants. A Holder always declares its whole set of scopes,
// so reference counts cannot drift, and a Watcher stops with its last Holder.
//
// A Watcher keeps an Entry for every object in its scope: identity, digests, and a summary of the caller's choosing.
// That index is complete. Object bodies are not: they live in a Cache that all managers of a process share under one
// byte budget, and a miss is a request to the API server. Eviction changes cost, never an answer.
//
// Underneath is a client-go reflector with three changes. It lists consistently, where the stock one may be served from
// a stale cache. It reduces each page to entries before asking for the next, which is why it pages and does not use
// streaming lists. And its watches are short and have a deadline of their own, so that one which falls silent is
// replaced, from the last version seen, within two minutes. A periodic list of metadata finds whatever is still missed.
//
// Events say where to look, not what is there: handlers should queue work that then reads the index. They are called
// with no lock held, and not for the first list, which the holder reads with Watcher.All once Watcher.Err is nil.
package watch
