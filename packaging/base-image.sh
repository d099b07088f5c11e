#!/bin/sh
# Makes a minimal image of this machine's Debian release, from the mirror that apt uses here.
# A package built on this machine fits it, and no image registry is needed.
set -eu
tag=$1
if docker image inspect "$tag" > /dev/null 2>&1; then
	exit
fi
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # apt expands these
sources=$(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' | sort -u)
if [ -z "$sources" ]; then
	echo "apt knows no Debian mirror: run apt-get update, or build the image with 'docker build .'" >&2
	exit 1
fi
echo "making the image $tag from Debian $release"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The host's choices about the age of package lists go into the image with its mirror.
apt-config dump Acquire::Check-Valid-Until Acquire::Check-Date > "$work/apt.conf"
echo "$sources" | mmdebstrap --quiet --variant=apt --aptopt="$work/apt.conf" --dpkgopt=force-unsafe-io "$release" "$work/base.tar" -
docker import "$work/base.tar" "$tag" > /dev/null
