package private

import (
	"strconv"
	"syscall"
	"testing"
	"time"

	"equivocal/integration/pgtest"
)

func TestACommandWaitsForRecoveryFromACrash(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	for _, command := range [][]string{{"datasets"}, {"psql", "-Xc", "TABLE written LIMIT 1"}} {
		// Replaying these rows takes long enough for the command to meet it.
		in.sql("DROP TABLE IF EXISTS written; CREATE TABLE written AS SELECT generate_series(1, 500000)").OK()
		pid, err := strconv.Atoi(in.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'").OK())
		must(t, err)
		must(t, syscall.Kill(pid, syscall.SIGKILL))
		for syscall.Kill(pid, 0) == nil { // until the postmaster has noticed
			time.Sleep(time.Millisecond)
		}
		in.cli(command...).OK()
		for in.sql("SELECT 1 / count(*) FROM pg_stat_activity WHERE backend_type = 'walwriter'").ExitCode != 0 {
			time.Sleep(time.Millisecond)
		}
	}
}

func TestACommandStartsAServerThatDiesAsItConnects(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	for _, command := range [][]string{{"datasets"}, {"psql", "-Xc", "SELECT"}} {
		in.cli("datasets").OK()
		// A stopped postmaster, like a dying one, still has its socket. The command must work however far it has got.
		pid := in.postmaster()
		must(t, syscall.Kill(pid, syscall.SIGSTOP))
		time.AfterFunc(time.Second, func() { _ = syscall.Kill(pid, syscall.SIGKILL) })
		in.cli(command...).OK()
	}
}
