package localpg

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"equivocal/fault"
)

func (s startup) writeSettings(ctx context.Context) error {
	findsExtension, err := s.extensionSettings(ctx)
	if err != nil {
		return err
	}
	lines := slices.Concat([]string{
		"# Written at each start. To change a setting, use ALTER SYSTEM.",
		"listen_addresses = ''",
		"port = " + Port,
		"unix_socket_directories = " + quoteSetting(s.inside(s.SocketFolder())),
		"unix_socket_permissions = 0700",
		"timezone = 'UTC'",
		// Replication slots feed live tables. One that is abandoned must not fill the disk.
		"wal_level = logical",
		"max_slot_wal_keep_size = 2GB",
		// Work for a command that was killed stops soon after it.
		"client_connection_check_interval = 1s",
	}, tuning(), findsExtension)
	if s.Disposable {
		lines = append(lines, "fsync = off", "full_page_writes = off")
	}
	lines = append(lines, s.Settings...)
	return replaceFile(s.path("postgresql.conf"), []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// tuning suits one user's scans of whole datasets, on a machine that has other work too.
func tuning() []string {
	megabytes := uint64(1024)
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		megabytes = machine.Totalram * uint64(machine.Unit) >> 20
	}
	cores := runtime.NumCPU()
	return []string{
		fmt.Sprintf("shared_buffers = %dMB", min(max(megabytes/8, 128), 2048)),
		fmt.Sprintf("effective_cache_size = %dMB", megabytes/2),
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

// extensionSettings points the server at its own copy of the extension. Only
// Debian's builds can be told where scripts are; others need them installed.
func (s startup) extensionSettings(ctx context.Context) ([]string, error) {
	known, err := output(s.serverCommand(ctx, "postgres", "--describe-config"))
	if err != nil {
		return nil, err
	}
	lines := []string{"dynamic_library_path = " + quoteSetting(s.inside(s.ownCopy().Libraries)+":$libdir")}
	if strings.Contains(known, "\nextension_destdir\t") {
		return append(lines, "extension_destdir = "+quoteSetting(s.inside(s.path("extension")))), nil
	}
	if !s.Extension.sameAs(Extension{s.postgres.Libraries, s.postgres.Scripts}) {
		return nil, fault.New(fault.NotReady, "the PostgreSQL in %s can use only extensions that are installed in it", s.postgres.Programs).
			WithHint("run: sudo equivocal db install")
	}
	return lines, nil
}

func quoteSetting(value string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(value) + "'"
}
