#!/bin/bash
# The image's entry point: sets up an empty volume, then becomes the server.
set -euo pipefail

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# Sets a variable from itself, from the file that NAME_FILE names, or from a default.
read_variable() {
	local name=$1 file=$1_FILE
	if [[ -n ${!file:-} ]]; then
		[[ -z ${!name:-} ]] || fail "error: both $name and $file are set"
		[[ -r ${!file} ]] || fail "error: cannot read ${!file}, which $file names"
		export "$name=$(< "${!file}")"
		unset "$file"
	fi
	export "$name=${!name:-$2}"
}

sql() { psql -Xq --set=ON_ERROR_STOP=1 "$@"; }

run_user_scripts() {
	local script
	for script in "${EQUIVOCAL_INIT_SCRIPTS:-/docker-entrypoint-initdb.d}"/*; do
		case $script in
		*.sh) if [[ -x $script ]]; then "$script"; else bash -e "$script"; fi ;;
		*.sql) sql --file "$script" ;;
		*.sql.gz) gzip -dc "$script" | sql ;;
		*.sql.xz) xz -dc "$script" | sql ;;
		*.sql.zst) zstd -dc "$script" | sql ;;
		*) [[ ! -e $script ]] || echo "note: $script is not run: it is no .sh, .sql, .sql.gz, .sql.xz or .sql.zst" >&2 ;;
		esac
	done
}

# Takes the server's own arguments.
set_up() {
	local method=${POSTGRES_HOST_AUTH_METHOD:-scram-sha-256} local_method=scram-sha-256 initdb_args
	if [[ $method == trust ]]; then
		local_method=trust
		echo "warning: with POSTGRES_HOST_AUTH_METHOD=trust, whoever can reach the port needs no password" >&2
	elif [[ -z $POSTGRES_PASSWORD ]]; then
		fail "error: a new database needs a password" "hint: add -e POSTGRES_PASSWORD=... to docker run"
	fi
	# As in the official image, the shell reads its quotes.
	eval "initdb_args=($POSTGRES_INITDB_ARGS)"
	[[ -z ${POSTGRES_INITDB_WALDIR:-} ]] || initdb_args+=(--waldir "$POSTGRES_INITDB_WALDIR")
	initdb --username "$POSTGRES_USER" --pwfile <(printf '%s\n' "$POSTGRES_PASSWORD") \
		--auth=reject --encoding=UTF8 --no-instructions "${initdb_args[@]}"
	touch "$unfinished"
	# Inside the container, root and the server's user are the superuser. Everyone else needs a password.
	printf 'container %s "%s"\n' root "$POSTGRES_USER" "$(id -un)" "$POSTGRES_USER" > "$PGDATA/pg_ident.conf"
	cat > "$PGDATA/pg_hba.conf" <<- RULES
		local all         "$POSTGRES_USER" peer map=container
		local all         all     $local_method
		host  all         all all $method
		host  replication all all $method
	RULES
	cat >> "$PGDATA/postgresql.conf" <<- SETTINGS
		listen_addresses = '*'
		jit = off
		wal_level = logical
		max_slot_wal_keep_size = 2GB
		client_connection_check_interval = 1s
		# Docker gives /dev/shm only 64 MB, which parallel queries would fill.
		dynamic_shared_memory_type = sysv
	SETTINGS
	# Until it is ready, the server is not on the network.
	pg_ctl start --silent --options "${*@Q} -c listen_addresses=''"
	[[ $POSTGRES_DB == postgres ]] || createdb --maintenance-db=postgres -- "$POSTGRES_DB"
	sql --command 'CREATE EXTENSION equivocal CASCADE'
	run_user_scripts
	pg_ctl stop --silent
	rm "$unfinished"
}

[[ $1 != -* ]] || set -- postgres "$@"
[[ $1 == postgres ]] || exec "$@"

read_variable POSTGRES_USER postgres
read_variable POSTGRES_DB "$POSTGRES_USER"
read_variable POSTGRES_PASSWORD ''
read_variable POSTGRES_INITDB_ARGS ''

if [[ $EUID == 0 ]]; then
	for folder in "$PGDATA" ${POSTGRES_INITDB_WALDIR:+"$POSTGRES_INITDB_WALDIR"}; do
		install -d -o postgres -g postgres -m 700 "$folder"
		find "$folder" ! -user postgres -exec chown -h postgres: {} +
	done
	exec setpriv --reuid=postgres --regid=postgres --init-groups "$0" "$@"
fi

# With this, `docker exec` finds the database for psql and for the CLI.
printf '[equivocal]\nhost=%s\nuser=%s\ndbname=%s\n' "${PGHOST:-/run/postgresql}" "$POSTGRES_USER" "$POSTGRES_DB" > "$PGSERVICEFILE"

unfinished=$PGDATA/set-up-unfinished
[[ ! -e $unfinished ]] || fail "error: the first start on this volume did not finish" "hint: mend what failed then, and start with an empty volume"
[[ -s $PGDATA/PG_VERSION ]] || set_up "${@:2}"
unset POSTGRES_PASSWORD PGSERVICE
exec "$@"
