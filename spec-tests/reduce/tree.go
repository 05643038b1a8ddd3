package reduce

import "strings"

// node is an atom, or a list in parentheses.
type node struct {
	atom  string
	items []*node
}

// parse reads the first list of a text without comments, in which strings hold
// no spaces or parentheses.
func parse(text string) *node {
	root := new(node)
	open := []*node{root}
	for token := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(text)) {
		top := open[len(open)-1]
		switch token {
		case "(":
			inner := new(node)
			top.items, open = append(top.items, inner), append(open, inner)
		case ")":
			open = open[:len(open)-1]
		default:
			top.items = append(top.items, &node{atom: token})
		}
	}
	return root.items[0]
}

func list(head string, items ...*node) *node {
	return &node{items: append([]*node{{atom: head}}, items...)}
}

func (n *node) isList() bool { return n.atom == "" }

// head is a list's keyword.
func (n *node) head() string {
	if len(n.items) == 0 {
		return ""
	}
	return n.items[0].atom
}

// lists returns the items that are lists.
func (n *node) lists() []*node {
	var lists []*node
	for _, item := range n.items {
		if item.isList() {
			lists = append(lists, item)
		}
	}
	return lists
}

func (n *node) size() int {
	size := 1
	for _, item := range n.items {
		size += item.size()
	}
	return size
}

func (n *node) String() string {
	var s strings.Builder
	n.writeLine(&s)
	return s.String()
}

func (n *node) writeLine(s *strings.Builder) {
	if !n.isList() {
		s.WriteString(n.atom)
		return
	}
	s.WriteByte('(')
	for i, item := range n.items {
		if i > 0 {
			s.WriteByte(' ')
		}
		item.writeLine(s)
	}
	s.WriteByte(')')
}

// writeIndented breaks the lists that do not fit on a line.
func (n *node) writeIndented(s *strings.Builder, indent string) {
	const width = 100
	if line := n.String(); len(indent)+len(line) <= width || !n.isList() {
		s.WriteString(line)
		return
	}
	s.WriteString("(" + n.head())
	for _, item := range n.items[1:] {
		if item.isList() && !item.isHeader() {
			s.WriteString("\n  " + indent)
		} else {
			s.WriteByte(' ')
		}
		item.writeIndented(s, indent+"  ")
	}
	s.WriteByte(')')
}

// isHeader reports whether a list describes its parent instead of being code.
func (n *node) isHeader() bool {
	head := n.head()
	return head == "export" || head == "param" || head == "result" || head == "mut" || head == "ref"
}

// isArm reports whether a list is one of the parts of an if or a try.
func (n *node) isArm() bool {
	head := n.head()
	return head == "then" || head == "else" || head == "do" || head == "delegate" || strings.HasPrefix(head, "catch")
}
