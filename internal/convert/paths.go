package convert

import "fmt"

// get selects a field. It is an error if that is missing, unless the caller allows for that.
func (e expr) get(key expr) expr {
	name, literal := key.asString()
	strict, lenient := fmt.Sprintf("[%v]", key), fmt.Sprintf("[?%v]", key)
	if literal && isIdentifier(name) {
		strict, lenient = "."+name, ".?"+name
	}
	selected := expr{code: e.within(atom) + strict}
	switch {
	case e.maybe != "":
		selected.maybe = e.maybe + strict
	case e.code == "request", name == "metadata" && (e.code == "object" || e.code == "oldObject"):
	default:
		selected.maybe = e.within(atom) + lenient
	}
	return selected
}

func (e expr) path(names ...string) expr {
	for _, name := range names {
		e = e.get(constant(name))
	}
	return e
}

// present tests that a path exists.
func (e expr) present() expr { return call(boolean, "%s.hasValue()", e.maybe) }

// orElse replaces the value of a path that is missing.
func (e expr) orElse(fallback expr) expr { return call(unknown, "%s.orValue(%v)", e.maybe, fallback) }

func (e expr) isNull() expr {
	if e.shape != unknown {
		return constant(e.shape == null)
	}
	return compare(e, "==", constant(nil))
}

// required fails, with a name for what is missing, if the value is null.
func (e expr) required(name string) expr {
	if e.isNull().is(false) {
		return e
	}
	return call(unknown, "legacy.required(%v, %v)", e, constant(name))
}
