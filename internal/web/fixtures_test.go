package web_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// served is a run of `equivocal serve`.
type served struct {
	t       testing.TB
	address string // as it was printed
	stop    func()
}

func serve(t testing.TB, db *pgtest.Database, flags ...string) *served {
	t.Helper()
	command := db.Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	command.Env = append(command.Env, "XDG_CACHE_HOME="+t.TempDir())
	// The test's end interrupts it too, and a second interrupt would kill it.
	command.Cancel = sync.OnceValue(func() error { return command.Process.Signal(os.Interrupt) })
	var notes bytes.Buffer
	command.Stderr = &notes
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	stop := sync.OnceFunc(func() {
		_, _ = command.Cancel(), command.Wait() // the exit code tells
		if code := command.ProcessState.ExitCode(); code != 0 {
			t.Errorf("serve ended with %d: %s", code, &notes)
		}
	})
	t.Cleanup(stop)
	address, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return &served{t, strings.TrimSpace(address), stop}
}

type response struct {
	status int
	header http.Header
	body   string
}

// fetch makes a request of the server. Headers are given as name, value, name, value.
func (s *served) fetch(method, url, body string, headers ...string) response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, url, strings.NewReader(body))
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	got, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	must(s.t, err)
	return response{got.StatusCode, got.Header, string(text)}
}

func call[Response any](s *served, name, request string) (decoded Response) {
	s.t.Helper()
	got := s.fetch(http.MethodPost, s.address+"api/"+name, request)
	if got.status != http.StatusOK {
		s.t.Fatalf("%s: %d %s", name, got.status, got.body)
	}
	must(s.t, json.Unmarshal([]byte(got.body), &decoded))
	return decoded
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func databaseWith(t testing.TB, dataset string, videos ...*tracks.Video) *pgtest.Database {
	t.Helper()
	db := pgtest.NewDatabase(t)
	driver, err := client.Connect(t.Context(), db.URL)
	must(t, err)
	defer driver.Close()
	_, err = driver.Import(t.Context(), dataset, client.Videos(videos...), client.ImportOptions{})
	must(t, err)
	return db
}

// street is the dataset "street": three videos of five minutes, an hour apart.
func street(t testing.TB) *pgtest.Database {
	videos := make([]*tracks.Video, 3)
	for i := range videos {
		videos[i] = streetsim.Generate(streetsim.Options{Seconds: 300, FPS: 10}, i)
		videos[i].Camera, videos[i].Start = "mast", time.Date(2026, time.May, 4, 8+i, 0, 0, 0, time.UTC)
	}
	return databaseWith(t, "street", videos...)
}

// still is a video of 160x90 at 10 fps, with frames from 1, in whose corner one object stands.
func still(name, id, class string, frames int32) *tracks.Video {
	o := tracks.Object{ID: id, Properties: []tracks.Attribute{{Key: tracks.Class, Value: class}}}
	for frame := range frames {
		o.Frames = append(o.Frames, 1+frame)
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, 10), append(o.Y1, 20), append(o.X2, 40), append(o.Y2, 50)
	}
	return &tracks.Video{Name: name, Info: tracks.Info{FPS: 10, Width: 160, Height: 90, StartFrame: 1}, Objects: []tracks.Object{o}}
}

// film makes footage for a still that browsers cannot play: red for 10 frames, and then blue for 10.
func film(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "old camera.avi")
	const pictures = "color=red:s=160x90:r=10:d=1[a];color=blue:s=160x90:r=10:d=1[b];[a][b]concat"
	pgtest.Run(t, exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-filter_complex", pictures, "-c:v", "mjpeg", path)).OK()
	return path
}
