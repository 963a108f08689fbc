#!/usr/bin/env bash
# dist.sh ARCHIVE.tar.gz PROGRAM...: packs the programs with the libraries that they load, their
# licences, the manual and the examples. The programs look for libraries in lib/ beside themselves.
# DIST_GLIBC is the newest glibc that they may need. DIST_ENV is the conda folder that built them.
set -euo pipefail
archive=$1
shift
name=$(basename "$archive" .tar.gz)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/$name

# These must match the host's own loader and driver.
host_libraries='/(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|cuda|nvidia-.*)\.so.*)$'

list_libraries() {
    local program
    for program in "$@"; do
        ldd "$program" 2>/dev/null || true # A script has none.
    done | awk '$2 == "=>" { print $3 }' | { grep -Ev "$host_libraries" || true; } | sort -u
}

# conda leaves a package's licences where it unpacked the package.
find_conda_licences() {
    grep -lF "\"$1\"" "$DIST_ENV"/conda-meta/*.json | xargs -r grep -ohP '"extracted_package_dir": "\K[^"]+' |
        xargs -r -I{} find {}/info -type f \( -path '*/info/licenses/*' -o -name LICENSE.txt \)
}

# Prints the licence files of the package that owns a file.
find_licences() {
    local package
    if [[ ${DIST_ENV:-} && $1 == "$DIST_ENV"/* ]]; then
        find_conda_licences "$(realpath --relative-to "$DIST_ENV" "$1")"
    elif package=$(grep -m 1 "/${1##*/}\$" "$scratch/dpkg-owners"); then
        echo "/usr/share/doc/${package%%:*}/copyright"
    elif package=$(pacman -Qqo "$1" 2>/dev/null); then
        find "/usr/share/licenses/$package" -type f 2>/dev/null
    else
        rpm -qf --licensefiles "$1" 2>/dev/null | grep '^/'
    fi
}

# add_licence NAME < paths
add_licence() {
    xargs -r -d '\n' cat >"$stage/licences/$1.txt"
    [[ -s $stage/licences/$1.txt ]] && return
    rm "$stage/licences/$1.txt"
    [[ $1 == libsqlite3 ]] && return # It is in the public domain.
    echo "No licence was found for $1. Add it before you pass the archive on." >&2
}

# Debian's copyright files point to the common texts instead of holding them.
add_common_licences() {
    local text
    for text in /usr/share/common-licenses/*; do
        if grep -rqsF "$text" "$stage/licences"; then cp "$text" "$stage/licences/"; fi
    done
}

find_cudart_licences() {
    if [[ ${DIST_ENV:-} ]]; then
        find_conda_licences "targets/$(uname -m)-linux/lib/libcudart_static.a"
    else
        find "$(dirname "$(realpath "$(command -v "${NVCC:-nvcc}")")")/.." -maxdepth 4 -type f \
            \( -name EULA.txt -o -ipath '*cuda_runtime*/licen[sc]e*' \) -print -quit
    fi
}

# Prints the newest glibc that any packed file needs, and that file.
find_glibc_floor() {
    local file
    for file in "$stage"/* "$stage"/lib/*; do
        readelf --version-info --wide "$file" 2>/dev/null | sed 's/GLIBC_ABI_DT_RELR/GLIBC_2.36/' |
            grep -oP 'Name: GLIBC_\K[0-9.]+' | sed "s|\$| ${file##*/}|" || true
    done | sort -V | tail -n 1
}

mkdir -p "$stage"/{lib,licences}
cp "$@" "$stage/"
if [[ ${DIST_ENV:-} ]]; then # Its folder must not be searched on another host.
    for program in "$@"; do
        ldd "$program" &>/dev/null || continue
        "$DIST_ENV/bin/patchelf" --force-rpath --set-rpath "\$ORIGIN/lib" "$stage/${program##*/}"
    done
fi
scripts/copy-manual.sh "$stage"
if [[ ${1##*/} == warpfit ]]; then scripts/man-page.sh "$1" >"$stage/warpfit.1"; fi
list_libraries "$@" >"$scratch/libraries"
# dpkg reads its whole database at each call, so it is asked once.
sed 's|.*/|*/|' "$scratch/libraries" | xargs dpkg-query -S >"$scratch/dpkg-owners" 2>/dev/null || true
while read -r library; do
    cp -L "$library" "$stage/lib/"
    add_licence "$(basename "${library%%.so*}")" < <(find_licences "$library")
done <"$scratch/libraries"
if [[ -e $stage/warpfit-gpu ]]; then # It holds the CUDA runtime.
    add_licence cudart < <(find_cudart_licences)
fi
add_common_licences

read -r floor file < <(find_glibc_floor)
if ! printf '%s\n' "$floor" "${DIST_GLIBC:-$floor}" | sort -CV; then
    echo "$file needs glibc $floor, but the archive must run on $DIST_GLIBC." >&2
    exit 1
fi

tar -czf "$archive" -C "$scratch" --owner=0 --group=0 --numeric-owner --sort=name "$name"
echo "Wrote $archive"
echo "It runs on glibc $floor or later."
