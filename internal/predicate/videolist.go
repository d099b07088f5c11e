package predicate

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A list may unpack to so many bytes, counting some for each video's place in a map.
const (
	maxListBytes  = 128 << 20
	bytesPerVideo = 48
)

var errBadList = errors.New("its list of videos is damaged or too long")

// VideoList gives some videos the index of their site.
//
// Its text is short, since names that are numbered or dated take under a byte each. In order of name, each video has
// its site, how many bytes it shares with the name before, the rest of its name and a zero byte. That is deflated.
type VideoList struct {
	Indexes map[string]int
	text    []byte
}

// NewVideoList packs the list once, for any number of queries.
func NewVideoList(indexes map[string]int) (*VideoList, error) {
	l := &VideoList{Indexes: indexes}
	var err error
	l.text, err = l.MarshalText()
	return l, err
}

// MarshalText packs the list.
func (l *VideoList) MarshalText() ([]byte, error) {
	if l.text != nil {
		return l.text, nil
	}
	var plain []byte
	previous := ""
	for _, video := range slices.Sorted(maps.Keys(l.Indexes)) {
		shared := 0
		for shared < min(len(video), len(previous)) && video[shared] == previous[shared] {
			shared++
		}
		plain, previous = fmt.Appendf(plain, "%d %d %s\x00", l.Indexes[video], shared, video[shared:]), video
	}
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(plain)
	err = errors.Join(err, w.Close())
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes()), err
}

// UnmarshalText unpacks the list.
func (l *VideoList) UnmarshalText(text []byte) error {
	packed := base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text))
	plain, err := io.ReadAll(io.LimitReader(flate.NewReader(packed), maxListBytes/2))
	if err != nil || len(plain) == maxListBytes/2 {
		return errBadList
	}
	*l = VideoList{Indexes: map[string]int{}}
	video, used := "", 0
	for rest := string(plain); rest != ""; {
		var record string
		record, rest, _ = strings.Cut(rest, "\x00")
		fields := strings.SplitN(record, " ", 3)
		if len(fields) < 3 {
			return errBadList
		}
		site, siteErr := strconv.Atoi(fields[0])
		shared, sharedErr := strconv.Atoi(fields[1])
		if siteErr != nil || sharedErr != nil || shared < 0 || shared > len(video) {
			return errBadList
		}
		video = video[:shared] + fields[2]
		used += len(video) + bytesPerVideo
		if used > maxListBytes {
			return errBadList
		}
		l.Indexes[video] = site
	}
	return nil
}
