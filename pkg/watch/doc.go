// Package watch follows the objects of one cluster with as few watches, and as little memory, as it can.
//
// A Manager runs one Watcher for each Scope that some Holder wants. A Holder always declares its whole set of scopes,
// so reference counts cannot drift, and a Watcher stops with its last Holder.
//
// A Watcher keeps an Entry for every object in its scope: identity, digests, and a summary of the caller's choosing.
// That index is complete. Object bodies are not: they live in a Cache that all managers of a process share under one
// byte budget, and a miss is a request to the API server. Eviction changes cost, never an answer.
//
// A Watcher lists consistently, and reduces each page to entries before asking for the next. Its watches are short and
// have a deadline of their own, so that one which falls silent is replaced within two minutes. What follows a watch
// depends on how it ended:
//
//   - On time: the next watch carries on from the last version seen, at no further cost.
//   - Early, in silence, or with a 429: the next watch carries on too, and a list of metadata audits the index. The server
//     may have been restored from a backup meanwhile, and would then accept the watch and never speak.
//   - With any other error, or if the next cannot be opened: a new list, which trusts no version that came before.
//
// A periodic audit finds whatever is still missed. client-go's reflector is not used, since it hides how a watch ended,
// and resumes across a restart of the server.
//
// Events say where to look, not what is there: handlers should queue work that then reads the index. They are called
// with no lock held, and not for the first list, which the holder reads with Watcher.All once Watcher.Err is nil.
package watch
