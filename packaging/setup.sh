#!/bin/sh
# Installs the Debian packages that are missing for a purpose: build, test or ci.
set -eu
purpose=$1
pg_config=${PG_CONFIG:-pg_config}
go=${GO:-go}
missing=

has() { command -v "$1" > /dev/null; }
need() { missing="$missing $*"; }

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

check_go() {
	wanted=$(sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' go.mod)
	advice="Get Go $wanted or later from https://go.dev/doc/install (Debian's own package may be too old), and run this again."
	has "$go" || fail "Go is not installed." "$advice"
	"$go" list -m > /dev/null || fail "$(GOTOOLCHAIN=local "$go" version) cannot build this module." "$advice"
}

check_postgres() {
	if version=$("$pg_config" --version 2> /dev/null); then
		major=$(echo "$version" | sed 's/^PostgreSQL \([0-9]*\).*/\1/')
		[ "$major" -ge 15 ] || fail "$pg_config is of PostgreSQL $major." "Install one of 15 to 18, and set PG_CONFIG to its pg_config."
		[ -x "$("$pg_config" --bindir)/postgres" ] || need "postgresql-$major"
		[ -f "$("$pg_config" --includedir-server)/postgres.h" ] || need "postgresql-server-dev-$major"
	elif [ "$pg_config" = pg_config ]; then
		need postgresql postgresql-server-dev-all
	else
		fail "PG_CONFIG is $pg_config, which does not run."
	fi
}

check_go
has "${CC:-cc}" || need gcc libc6-dev
check_postgres
if [ "$purpose" != build ]; then
	has git || need git
	has chromium || need chromium
	has ffmpeg || need ffmpeg
	/usr/bin/python3 -c 'import pandas, psycopg2' 2> /dev/null || need python3-pandas python3-psycopg2
	has xz || need xz-utils
	has zstd || need zstd
	if docker info > /dev/null 2>&1; then
		has mmdebstrap || need mmdebstrap
	fi
fi
if [ "$purpose" = ci ]; then
	has npm || need nodejs npm
fi
[ -n "$missing" ] || exit 0

has apt-get || fail "These Debian packages, or this system's equivalents, are missing:$missing"
as_root=
if [ "$(id -u)" != 0 ]; then
	has sudo || fail "Packages are missing. As root, run:" "  apt-get install$missing"
	as_root=sudo
fi
echo "Installing with ${as_root:+sudo }apt-get:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing > /dev/null
