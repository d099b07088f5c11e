package model

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
)

// Limits on a stored model, all far above what training gives.
const (
	maxInputs  = 1000
	maxTrees   = 1000
	maxDepth   = 200
	maxSeconds = 60
)

// header is followed by the inputs, each ended by a zero byte, and by the features, the weights, the length
// of each tree, and the nodes. All are little-endian.
type header struct {
	Magic                                       [4]byte
	Objects, InputBytes, Features, Trees, Nodes uint32
	Step, Threshold                             float32
}

// magic ends in the format's version.
var magic = [4]byte{'e', 'q', 'm', 1}

// Encode gives the stored form.
func (m *Model) Encode() []byte {
	inputs, nodes := []byte(strings.Join(m.Inputs, "\x00")+"\x00"), slices.Concat(m.Trees...)
	lengths := make([]uint32, len(m.Trees))
	for i, tree := range m.Trees {
		lengths[i] = uint32(len(tree))
	}
	head := header{
		magic, uint32(m.Objects), uint32(len(inputs)), uint32(len(m.Features)), uint32(len(m.Trees)), uint32(len(nodes)),
		m.Step, m.Threshold,
	}
	var packed []byte
	for _, part := range []any{head, inputs, m.Features, m.Weights, lengths, []Node(nodes)} {
		packed, _ = binary.Append(packed, binary.LittleEndian, part) // each has a fixed size
	}
	return packed
}

// Decode reads the stored form, and refuses one that could not be used safely.
func Decode(packed []byte) (*Model, error) {
	malformed := fault.New(fault.Malformed, "malformed learned predicate").WithHint("learn it again from its task")
	var head header
	in := bytes.NewReader(packed)
	err := binary.Read(in, binary.LittleEndian, &head)
	if err != nil || head.Magic != magic || head.Trees > maxTrees || head.Features > math.MaxUint16 ||
		int(max(head.InputBytes, head.Nodes)) > len(packed) {
		return nil, malformed
	}
	m := &Model{
		Objects: int(head.Objects), Features: make([]Feature, head.Features),
		Step: head.Step, Threshold: head.Threshold,
	}
	m.Weights = make([]float32, RowWidth(len(m.Features)))
	inputs, lengths, nodes := make([]byte, head.InputBytes), make([]uint32, head.Trees), make([]Node, head.Nodes)
	for _, part := range []any{inputs, m.Features, m.Weights, lengths, nodes} {
		if err := binary.Read(in, binary.LittleEndian, part); err != nil {
			return nil, malformed
		}
	}
	m.Inputs = strings.FieldsFunc(string(inputs), func(r rune) bool { return r == 0 })
	for _, length := range lengths {
		if length == 0 || int(length) > len(nodes) {
			return nil, malformed
		}
		m.Trees, nodes = append(m.Trees, nodes[:length]), nodes[length:]
	}
	if in.Len() > 0 || !m.sound() {
		return nil, malformed
	}
	return m, nil
}

func (m *Model) sound() bool {
	within := func(value, most float32) bool { return value >= 0 && value <= most }
	unsound := func(f Feature) bool {
		return int(f.Input) >= len(m.Inputs) || f.Summary >= summaries || !within(f.Seconds, maxSeconds)
	}
	return (m.Objects == 1 || m.Objects == 2) && len(m.Inputs) <= maxInputs && len(m.Trees) > 0 &&
		within(m.Step, maxSeconds) && within(m.Threshold, 1) && !slices.ContainsFunc(m.Features, unsound) &&
		!slices.ContainsFunc(m.Trees, func(t Tree) bool { return !t.sound(len(m.Weights)) })
}

func (t Tree) sound(width int) bool {
	depths := make([]int, len(t))
	for i, n := range t {
		if n.Children == 0 {
			continue
		}
		if int(n.Children) <= i || int(n.Children) >= len(t)-1 || int(n.Feature) >= width || depths[i] >= maxDepth {
			return false
		}
		for child := n.Children; child <= n.Children+1; child++ {
			depths[child] = max(depths[child], depths[i]+1)
		}
	}
	return true
}
