#!/bin/sh
# Writes the tarball and the Debian package to dist/. Run by `make package`.
set -eu
version=$1
pg_major=$2
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf dist
mkdir dist

copy_manual() { find . -maxdepth 1 \( -name '*.md' -o -name docs \) -exec cp -R -t "$1" {} +; }

name=equivocal-$version-pg$pg_major-linux-$(uname -m)
make -s install-cli DESTDIR= PREFIX="$work/$name"
cp LICENSE "$work/$name"
copy_manual "$work/$name"
tar -C "$work" --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"

if ! command -v dpkg-deb > /dev/null; then
	echo "no dpkg-deb: made only dist/$name.tar.gz"
	exit
fi
tree=$work/debian
make -s install DESTDIR="$tree" PREFIX=/usr
# Both come in one package, so the CLI's copy of the extension can be links to PostgreSQL's.
for copy in "$tree"/usr/lib/equivocal/*; do
	ln -sfr "$(find "$tree" -name "${copy##*/}" ! -path "$copy")" "$copy"
done
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
install -D -m 644 LICENSE "$tree/usr/share/doc/equivocal/copyright"
copy_manual "$tree/usr/share/doc/equivocal"
architecture=$(dpkg --print-architecture)
mkdir "$tree/DEBIAN"
cat > "$tree/DEBIAN/control" <<CONTROL
Package: equivocal
Version: $version
Architecture: $architecture
Maintainer: the equivocal authors
Section: database
Priority: optional
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: postgresql-$pg_major, libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2))
Suggests: ffmpeg
Description: find events in video inside PostgreSQL
 A PostgreSQL $pg_major extension and a command that find events in object
 tracks: by a query, by examples or by a description.
CONTROL
dpkg-deb --root-owner-group -Zgzip -z6 --build "$tree" "dist/equivocal_${version}_$architecture.deb" > /dev/null
ls dist/*
