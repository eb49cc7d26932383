package shell

import "mvdan.cc/sh/v3/syntax"

// Variables returns every value that a script gives each of its variables, by assignment or in a
// loop, as written. A variable that is also set in some other way has the value "$?" among them.
func Variables(script string) map[string][]string {
	const unknown = "$?"
	file, ok := parseFile(script)
	if !ok {
		return nil
	}
	w := walker{state: state{source: script}}
	values := map[string][]string{}
	add := func(name string, value ...string) { values[name] = append(values[name], value...) }
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			switch {
			case node.Name == nil || node.Naked:
			case node.Append || node.Array != nil || node.Index != nil:
				add(node.Name.Value, unknown)
			default:
				add(node.Name.Value, w.word(node.Value))
			}
		case *syntax.WordIter:
			if len(node.Items) == 0 {
				add(node.Name.Value, unknown)
			}
			for _, item := range node.Items {
				add(node.Name.Value, w.word(item))
			}
		case *syntax.CallExpr:
			if len(node.Args) > 1 && Among("read mapfile readarray getopts printf", node.Args[0].Lit()) {
				for _, name := range node.Args[1:] {
					add(name.Lit(), unknown)
				}
			}
		}
		return true
	})
	return values
}
