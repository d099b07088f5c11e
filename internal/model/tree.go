package model

// Node is a split of a decision tree, or a leaf.
type Node struct {
	Feature uint16
	// Cut is the greatest entry that goes to the first child. In a leaf, it is the share of positives times Full.
	Cut int16
	// Children is the place of the first, which the second follows. It is 0 in a leaf.
	Children int32
}

// Tree has its root first, and each node before its children.
type Tree []Node

// Leaf returns the Cut of a row's leaf.
func (t Tree) Leaf(row []int16) int {
	n := t[0]
	for n.Children != 0 {
		n = t[n.Children-(int32(n.Cut)-int32(row[n.Feature]))>>31] // with no branch to mispredict
	}
	return int(n.Cut)
}
