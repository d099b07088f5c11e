package pgcall

// OrZero reads a value that may be NULL.
func OrZero[T any](nullable *T) (value T) {
	if nullable != nil {
		value = *nullable
	}
	return value
}

// OrNull gives the zero value as NULL.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
