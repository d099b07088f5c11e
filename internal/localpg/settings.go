package localpg

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

func (s startup) writeSettings(ctx context.Context) error {
	findsScripts, err := s.scriptSettings(ctx)
	if err != nil {
		return err
	}
	lines := slices.Concat([]string{
		"# Written at each start. To change a setting, use ALTER SYSTEM.",
		"listen_addresses = ''",
		"port = " + Port,
		"unix_socket_directories = " + quoteSetting(s.SocketFolder()),
		"unix_socket_permissions = 0700",
		"timezone = 'UTC'",
		// Replication slots feed live tables. One that is abandoned must not fill the disk.
		"wal_level = logical",
		"max_slot_wal_keep_size = 2GB",
		// Work for a command that was killed stops soon after it.
		"client_connection_check_interval = 1s",
		// The control file names the library without "$libdir/", so this path is searched on every version.
		"dynamic_library_path = " + quoteSetting(s.ownCopy().Libraries+":$libdir"),
	}, tuning(), findsScripts)
	if s.Disposable {
		lines = append(lines, "fsync = off", "full_page_writes = off")
	}
	lines = append(lines, s.Settings...)
	return replaceFile(s.path("postgresql.conf"), []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// tuning suits one user's scans of whole datasets, on a machine that has other work too.
func tuning() []string {
	megabytes, cores := memoryMegabytes(), runtime.NumCPU()
	return []string{
		fmt.Sprintf("shared_buffers = %dMB", min(max(megabytes/8, 128), 2048)),
		fmt.Sprintf("effective_cache_size = %dMB", max(megabytes/2, 128)),
		"work_mem = 64MB",
		"maintenance_work_mem = 256MB",
		"max_wal_size = 2GB",
		"random_page_cost = 1.1",
		"jit = off", // the time goes to the extension's functions, which it cannot compile
		fmt.Sprintf("max_worker_processes = %d", cores+8),
		fmt.Sprintf("max_parallel_workers = %d", cores),
		fmt.Sprintf("max_parallel_workers_per_gather = %d", min(cores-1, 8)), // the leader works too
	}
}

func quoteSetting(value string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(value) + "'"
}
