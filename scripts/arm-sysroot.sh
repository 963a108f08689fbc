#!/usr/bin/env bash
# Prints a folder that holds Debian's arm64 builds of the daemon's libraries, and fetches them if
# need be. apt keeps its lists in that folder too, so the host's own packages are left alone.
set -euo pipefail

mapfile -t packages < <("$(dirname "$0")/install-packages.sh" --libraries)
folder=${XDG_CACHE_HOME:-$HOME/.cache}/warpfit/arm64-$(cksum <<<"${packages[*]}" | cut -d ' ' -f 1)
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o "Dir::State=$folder/apt" -o "Dir::State::status=$folder/apt/status" -o "Dir::Cache=$folder/apt"
    -o Dir::Cache::archives=archives -o "APT::Sandbox::User=$(id -un)")

mkdir -p "$folder"/apt/{lists,archives}/partial
exec 9>"$folder.lock"
flock 9
if [[ ! -e $folder/complete ]]; then
    echo "Fetching for arm64: ${packages[*]}" >&2
    touch "$folder/apt/status"
    "${apt[@]}" update >&2
    "${apt[@]}" install --download-only --no-install-recommends libc6-dev "${packages[@]}" >&2
    for package in "$folder"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$folder"; done
    # A link to an absolute path would lead out of the folder.
    find "$folder" -type l -lname '/*' ! -lname "$folder/*" -print0 |
        while read -rd '' link; do ln -sfn "$folder$(readlink "$link")" "$link"; done
    touch "$folder/complete"
fi
echo "$folder"
