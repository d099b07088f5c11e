//go:build !amd64

package scene

import "unsafe"

func prefetch(unsafe.Pointer, int) {}
