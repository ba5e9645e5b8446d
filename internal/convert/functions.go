package convert

import (
	"regexp"
	"strings"
)

// function is a JMESPath function that is one CEL expression. In the format, %[n]s is an operand and %[n]v an argument.
type function struct {
	arity  int
	result shape
	format string
}

var functions = map[string]function{
	"abs":         {1, number, "math.abs(%v)"},
	"avg":         {1, number, "(%[1]s.map(v, double(v)).sum() / double(size(%[1]v)))"},
	"ceil":        {1, number, "math.ceil(double(%v))"},
	"floor":       {1, number, "math.floor(double(%v))"},
	"length":      {1, number, "size(%v)"},
	"max":         {1, unknown, "%s.max()"},
	"min":         {1, unknown, "%s.min()"},
	"sum":         {1, number, "%s.map(v, double(v)).sum()"},
	"to_number":   {1, number, "double(%v)"},
	"starts_with": {2, boolean, "%s.startsWith(%v)"},
	"ends_with":   {2, boolean, "%s.endsWith(%v)"},
	"join":        {2, text, "%[2]s.join(%[1]v)"},

	"base64_decode": {1, text, "string(base64.decode(%v))"},
	"base64_encode": {1, text, "base64.encode(bytes(%v))"},
	"equal_fold":    {2, boolean, "(%s.lowerAscii() == %s.lowerAscii())"},
	"items":         {3, list, "%s.transformList(k, v, {%v: dyn(k), %v: v})"},
	"label_match":   {2, boolean, "%s.all(k, v, %s[?k].orValue(null) == v)"},
	"lookup":        {2, unknown, "%s[?%v].orValue(null)"},
	"md5":           {1, text, "md5(%v)"},
	"parse_yaml":    {1, unknown, "yaml.parse(%v)"},
	"random":        {1, text, "random(%v)"},
	"replace":       {4, text, "%s.replace(%v, %v, int(%v))"},
	"replace_all":   {3, text, "%s.replace(%v, %v)"},
	"round":         {2, number, "math.round(double(%v), int(%v))"},
	"sha1":          {1, text, "sha1(%v)"},
	"sha256":        {1, text, "sha256(%v)"},
	"to_boolean":    {1, boolean, "bool(%s.lowerAscii())"},
	"to_lower":      {1, text, "%s.lowerAscii()"},
	"to_upper":      {1, text, "%s.upperAscii()"},
	"trim_prefix":   {2, text, "(%[1]s.startsWith(%[2]v) ? %[1]s.substring(size(%[2]v)) : %[1]s)"},
	"truncate":      {2, text, "%[1]s.substring(0, math.least(size(%[1]v), int(%[2]v)))"},
	"x509_decode":   {1, unknown, "x509.decode(%v)"},
}

// arithmetic is translated for numbers, and not for the quantities and durations that Kyverno's also takes.
var arithmetic = map[string]string{
	"add": "(double(%v) + double(%v))", "subtract": "(double(%v) - double(%v))", "multiply": "(double(%v) * double(%v))",
	"divide": "(double(%v) / double(%v))", "modulo": "(int(%v) %% int(%v))",
}

func (q query) function(name string, args []expr) expr {
	is := func(wanted string, arity int) bool { return name == wanted && len(args) == arity }
	operands := each(args, func(e expr) any { return e })
	if name == "random" && q.inline {
		return q.refuse("random() in a condition, or in the context of a foreach, would give another value at each use")
	}
	switch f, simple := functions[name]; {
	case simple && len(args) == f.arity:
		return call(f.result, f.format, operands...)
	case arithmetic[name] != "" && len(args) == 2:
		if args[0].shape.isText() || args[1].shape.isText() {
			return q.refuse("%s() of quantities or durations is not translated", name)
		}
		return call(number, arithmetic[name], operands...)
	case is("split", 2):
		return call(list, "%s.split(%v)", operands...).of(text)
	case is("keys", 1):
		return call(list, "%s.map(k, k)", args[0]).of(text)
	case is("values", 1):
		return values(args[0])
	case is("sort", 1), is("reverse", 1):
		return call(args[0].shape, "%s.%s()", args[0], name).of(args[0].element)
	case is("to_string", 1):
		return args[0].orNull().asText()
	case is("to_array", 1):
		return asList(args[0])
	case is("parse_json", 1):
		return either(args[0].has(text), call(unknown, "json.unmarshal(%v)", args[0]), args[0])
	case is("contains", 2):
		return either(args[0].has(text), call(boolean, "%s.contains(%v)", operands...), compare(args[1], "in", args[0]))
	case is("pattern_match", 2):
		return wildcard(args[1].asText(), args[0])
	case is("regex_match", 2):
		return call(boolean, "%s.matches(%v)", args[1].asText(), args[0])
	case is("trim", 2):
		return q.trim(args[0], args[1])
	case is("regex_replace_all", 3), is("regex_replace_all_literal", 3):
		return q.replace(args[0], args[1], args[2], name == "regex_replace_all")
	case name == "not_null" && len(args) > 0:
		return fold(args, func(first, rest expr) expr { return either(first.present(), first, rest) })
	case name == "merge" && len(args) > 0:
		return fold(args, func(first, rest expr) expr {
			return call(mapping, "[dyn(%[1]v).transformMap(k, v, !(k in %[2]s), v), %[2]v].transformMapEntry(i, v, v)", first, rest)
		})
	}
	return q.refuse("the function %s() with %d arguments is not translated", name, len(args))
}

func fold(args []expr, combine func(first, rest expr) expr) expr {
	if len(args) == 1 {
		return args[0].orNull()
	}
	return combine(args[0], fold(args[1:], combine))
}

// asList is a list as it is, and a list of anything else.
func asList(e expr) expr {
	switch e.shape {
	case list:
		return e
	case unknown:
		return call(list, "[%v].flatten()", e)
	}
	return listOf([]expr{e})
}

func (q query) trim(subject, cutset expr) expr {
	characters, literal := cutset.asString()
	if !literal || characters == "" {
		return q.refuse("trim() is translated only with literal characters")
	}
	class := "[" + strings.ReplaceAll(regexp.QuoteMeta(characters), "-", `\-`) + "]+"
	return call(text, `regex.replace(%v, %v, "")`, subject, constant("^"+class+"|"+class+"$"))
}

var groupReference = regexp.MustCompile(`\$\{(\d)\}|\$(\d)\b`)

func (q query) replace(pattern, subject, replacement expr, groups bool) expr {
	with, literal := replacement.asString()
	with = strings.ReplaceAll(with, `\`, `\\`)
	if groups {
		with = groupReference.ReplaceAllString(with, `\$1$2`)
	}
	switch {
	case !literal && !groups:
		replacement = call(text, `%s.replace("\\", "\\\\")`, replacement.asText())
	case !literal || groups && strings.Contains(with, "$"):
		return q.refuse("regex_replace_all() is translated only with a literal replacement, and groups from ${0} to ${9}")
	default:
		replacement = constant(with)
	}
	return call(text, "regex.replace(%v, %v, %v)", subject.asText(), pattern, replacement)
}
