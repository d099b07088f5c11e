package hint

import (
	"os/exec"
	"testing"
)

func TestEachReaderGetsTheirOwnWording(t *testing.T) {
	t.Cleanup(func() { SetCLI(false) })
	for cli, want := range map[bool]string{
		false: `SELECT equivocal.set_dataset('Ann''s --fps', segment_length => '5s')`,
		true:  `equivocal set 'Ann'\''s --fps' --segment 5s`,
	} {
		SetCLI(cli)
		if got := Set("Ann's --fps", Segment("5s")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAShellReadsANameAsItWas(t *testing.T) {
	SetCLI(true)
	t.Cleanup(func() { SetCLI(false) })
	for _, name := range []string{"", "street", "a b", "a'b", `a"\b`, "a$HOME`echo`b", "a;b", "a*", "é\n", "~"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+Name(name)).Output()
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != "<"+name+">" {
			t.Errorf("%q became %s", name, got)
		}
	}
}
