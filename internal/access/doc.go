// Package access is what one policy may see and do in one member and on the hub, and as whom. It gathers the facts that
// package decide rules on, in the same way for the member loop and for the commands that preview its work.
//
// A View says who the policy is, and hands out the types that each do one job for it:
//
//	TriggerRules  say which kinds and objects can be its triggers.
//	evaluator     runs it for one trigger, behind View.Assess and View.Evaluate.
//	reader        confines what an evaluation reads, and hides the policy's own patches from it.
//	seeds         derive its random values.
//	Requesters    tell who created a trigger.
//	Inquiry       asks the API servers before anything of it is removed.
//	Rights        are what it needs of a member's RBAC.
package access
