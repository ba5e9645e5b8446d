// Package downstream decides whose an object in a member is and whether it has drifted, and writes it.
//
// Mark puts a policy's marks on a desired object. Writer.Recall tells from digests alone that a live object is in order,
// as most are. For the others Writer.Sync takes three steps:
//
//  1. It checks that the object is the policy's to write.
//  2. A strategy writes it: the whole body, server-side apply, or one-shot. Where an edit cannot be told from the work of
//     defaults and admission, the strategy asks the API server with a dry run. Fields that cannot change are left as they
//     are and reported, and the others are written.
//  3. It compares what was stored with what is declared. Stripped marks are put back at once, and whatever is still
//     missing is reported as Incomplete.
package downstream
