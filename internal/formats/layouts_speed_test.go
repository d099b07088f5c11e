package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/internal/ingest"
)

const benchFrames, benchObjects = 2000, 10

func benchmarkFolder(b *testing.B, files map[string]string) {
	b.Helper()
	folder := b.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		collector := ingest.New(ingest.Options{})
		if err := Read(b.Context(), collector, []string{folder}, Options{}); err != nil {
			b.Fatal(err)
		}
		collector.Close()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(benchFrames*benchObjects), "ns/row")
}

func BenchmarkCVAT(b *testing.B) {
	var text strings.Builder
	for id := range benchObjects {
		fmt.Fprintf(&text, "<track id=\"%d\" label=\"car\">\n", id)
		for frame := range benchFrames {
			fmt.Fprintf(&text, `    <box frame="%d" keyframe="1" outside="0" occluded="0" xtl="%d.25" ytl="10.50" `+
				`xbr="%d.25" ybr="90.50" z_order="0">`+"\n    </box>\n", frame, frame, frame+50)
		}
		text.WriteString("</track>\n")
	}
	benchmarkFolder(b, map[string]string{"a.xml": "<annotations>" + text.String() + "</annotations>"})
}

func BenchmarkFileForEachFrame(b *testing.B) {
	files := map[string]string{}
	for frame := range benchFrames {
		for id := range benchObjects {
			name := fmt.Sprintf("clip_%d.txt", frame)
			files[name] += fmt.Sprintf("2 0.%d12345 0.512345 0.051234 0.081234 %d\n", id, id+1)
		}
	}
	benchmarkFolder(b, files)
}

func BenchmarkBDD100K(b *testing.B) {
	var frames []string
	for frame := range benchFrames {
		var labels []string
		for id := range benchObjects {
			labels = append(labels, fmt.Sprintf(`{"id":"%d","category":"car","attributes":{"occluded":false,`+
				`"truncated":false,"crowd":false},"box2d":{"x1":%d.25,"y1":10.5,"x2":%d.25,"y2":90.5}}`,
				id, frame, frame+50))
		}
		frames = append(frames,
			fmt.Sprintf(`{"videoName":"v","frameIndex":%d,"labels":[%s]}`, frame, strings.Join(labels, ",")))
	}
	benchmarkFolder(b, map[string]string{"a.json": "[" + strings.Join(frames, ",\n") + "]"})
}
