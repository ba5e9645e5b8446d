package convert

import (
	rbacv1 "k8s.io/api/rbac/v1"
)

const accountPrefix = "system:serviceaccount:"

// requester is the trigger's creator. Kyverno accepts it only in a policy that is not run in the background.
func (r *rule) requester() expr {
	if r.policy.Spec.Background == nil || *r.policy.Spec.Background {
		r.refuse("it names the requester, which needs spec.background: false")
	}
	r.warn("the requester is the trigger's creator, and is known only in members that have requester: true")
	return call(mapping, "request.userInfo")
}

// accountPart returns a part of a ServiceAccount's user name, and "" for any other user.
func (r *rule) accountPart(index int) expr {
	user := r.requester().path("username")
	return either(call(boolean, "%s.startsWith(%v)", user, constant(accountPrefix)), call(text, `%s.split(":")[%d]`, user, index), constant(""))
}

// roles returns those of one kind that the member's bindings give the requester. A Role is NAMESPACE:NAME.
func (s *scope) roles(kind string) expr {
	if s.namespaced() {
		return s.refuse("it names the requester's roles, but a Policy cannot read the cluster's bindings; use subjects, or make it a ClusterPolicy")
	}
	all := func(plural string) expr {
		return s.read("list", address(rbacv1.SchemeGroupVersion.String(), plural), constant("")).path("items")
	}
	bindings, name := all("rolebindings"), `binding.metadata.namespace + ":" + binding.roleRef.name`
	if kind == "ClusterRole" {
		bindings, name = call(list, "(%v + %v)", bindings, all("clusterrolebindings")), "binding.roleRef.name"
	}
	return call(list, `%v.map(binding,
  binding.roleRef.kind == %v && binding.?subjects.orValue([]).exists(subject,
    subject.kind == "Group" ? subject.name in %[3]v.groups :
    subject.kind == "User" ? subject.name == %[3]v.username :
    %v + subject.?namespace.orValue(binding.metadata.?namespace.orValue("")) + ":" + subject.name == %[3]v.username),
  %[5]s)`, bindings, constant(kind), s.requester(), constant(accountPrefix), name)
}

// madeBy tests a block's subjects, roles and clusterRoles.
func (s *scope) madeBy(b block) expr {
	hasAny := func(kind string, wanted []string) expr {
		if len(wanted) == 0 {
			return yes
		}
		return call(boolean, "%v.exists(role, role in %v)", s.roles(kind), listOf(each(wanted, literal)))
	}
	return and(anyOf(b.Subjects, s.isSubject), hasAny("Role", b.Roles), hasAny("ClusterRole", b.ClusterRoles))
}

func (s *scope) isSubject(subject rbacv1.Subject) expr {
	switch user := s.requester(); subject.Kind {
	case rbacv1.UserKind:
		return wildcard(user.path("username"), subject.Name)
	case rbacv1.ServiceAccountKind:
		return wildcard(user.path("username"), accountPrefix+subject.Namespace+":"+subject.Name)
	case rbacv1.GroupKind:
		return call(boolean, "%v.exists(group, %v)", user.path("groups"), wildcard(expr{code: "group"}, subject.Name))
	}
	return s.refuse("a subject's kind is %q, and not User, Group or ServiceAccount", subject.Kind)
}
