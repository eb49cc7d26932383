package tools

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/thread"
	"clew/thread/patch"
)

func readOps(args gjson.Result) (ops []thread.FileOp) {
	if path := text(args, pathKeys); path != "" {
		op := thread.FileOp{Path: path, Op: thread.OpRead, FromLine: int(first(args, fromLineKeys).Int()), Lines: int(args.Get("limit").Int())}
		if last := int(first(args, toLineKeys).Int()); last > 0 {
			op.Lines = last - max(op.FromLine, 1) + 1
		}
		return []thread.FileOp{op}
	}
	for _, path := range first(args, pathListKeys).Array() {
		if path.Str != "" {
			ops = append(ops, thread.FileOp{Path: path.Str, Op: thread.OpRead})
		}
	}
	return ops
}

func writeOps(args gjson.Result) []thread.FileOp {
	op := thread.FileOp{Path: text(args, pathKeys), Op: thread.OpWrite}
	if op.Path == "" {
		return nil
	}
	if content, ok := exactText(args, contentKeys); ok {
		op.Content = &content
	}
	return []thread.FileOp{op}
}

func editOps(name string, args gjson.Result) []thread.FileOp {
	op := thread.FileOp{Path: text(args, pathKeys), Op: thread.OpEdit}
	switch {
	case args.Type == gjson.String:
		return patch.ParseEnvelope(args.Str)
	case op.Path == "":
		return patch.ParseEnvelope(text(args, patchKeys))
	case strings.HasPrefix(strings.ToLower(name), "delete"):
		op.Op = thread.OpDelete
	}
	op.Replacements = Replacements(args)
	return []thread.FileOp{op}
}

// Replacements returns those that the parameters of an edit name, in order.
func Replacements(args gjson.Result) (all []thread.Replacement) {
	for _, edit := range append(first(args, editListKeys).Array(), args) {
		old, hasOld := exactText(edit, oldKeys)
		replacement, _ := exactText(edit, newKeys)
		if hasOld {
			all = append(all, thread.Replacement{Old: old, New: replacement, All: first(edit, replaceAllKeys).Bool()})
		}
	}
	return all
}

// exactText is text for parameters in which a blank string means something.
func exactText(args gjson.Result, keys []string) (found string, ok bool) {
	args.ForEach(func(key, value gjson.Result) bool {
		ok = value.Type == gjson.String && slices.Contains(keys, key.Str)
		if ok {
			found = value.Str
		}
		return !ok
	})
	return found, ok
}
