package ingest

import (
	"encoding/binary"
	"math"
)

// A box waits for the rest of its video as a record:
//
//	flags     one byte
//	tag       if newTag: the object's id, then the key of each number and the key and value of each attribute
//	frame     int32
//	corners   four int16 if shortCorners, else four float64
//	numbers   a float64 for each that the tag names
//
// Without newTag, the tag is that of the record before.
const (
	newTag = 1 << iota
	shortCorners
)

var order = binary.LittleEndian

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func readText(data []byte) (text, rest []byte) {
	length, n := binary.Uvarint(data)
	return data[n : n+int(length)], data[n+int(length):]
}

// appendBody adds all that follows the tag, and returns the flag that says how.
func appendBody(data []byte, box *Box, numbers []float64) (extended []byte, flags byte) {
	data = order.AppendUint32(data, uint32(box.Frame))
	x1, y1, x2, y2 := int16(box.X1), int16(box.Y1), int16(box.X2), int16(box.Y2)
	if float64(x1) == box.X1 && float64(y1) == box.Y1 && float64(x2) == box.X2 && float64(y2) == box.Y2 {
		flags = shortCorners
		data = order.AppendUint64(data, uint64(uint16(x1))|uint64(uint16(y1))<<16|uint64(uint16(x2))<<32|uint64(uint16(y2))<<48)
	} else {
		for _, value := range [...]float64{box.X1, box.Y1, box.X2, box.Y2} {
			data = order.AppendUint64(data, math.Float64bits(value))
		}
	}
	for _, value := range numbers {
		data = order.AppendUint64(data, math.Float64bits(value))
	}
	return data, flags
}

func cornersSize(short bool) int {
	if short {
		return 8
	}
	return 32
}

func readCorners(data []byte, short bool) (x1, y1, x2, y2 float64) {
	if short {
		all := order.Uint64(data)
		return float64(int16(all)), float64(int16(all >> 16)), float64(int16(all >> 32)), float64(int16(all >> 48))
	}
	return readFloat(data, 0), readFloat(data, 1), readFloat(data, 2), readFloat(data, 3)
}

func readFloat(data []byte, index int) float64 {
	return math.Float64frombits(order.Uint64(data[8*index:]))
}
