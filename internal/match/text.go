package match

// MarshalText lets a bound query cross to a shard.
func (b *Bound) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText is ParseBound.
func (b *Bound) UnmarshalText(text []byte) error {
	parsed, err := ParseBound(string(text))
	if err != nil {
		return err
	}
	*b = *parsed
	return nil
}
