#!/usr/bin/env bash
# check-toolkit.sh NVCC BUILD: prints the flags with which CC finds the toolkit's headers and runtime,
# if a small kernel compiles and links. If not, it fails, and leaves the reason in BUILD/toolkit/log.
set -euo pipefail
nvcc=$1 folder=$2/toolkit
read -ra compiler <<<"${CC:-cc}"

# Only nvcc knows its layout: a conda toolkit keeps headers and libraries under targets/.
find_flags() {
    local settings path
    settings=$("$nvcc" --dryrun -c "$folder/kernel.cu" 2>&1) || { echo "$settings" >&2 && return 1; }
    grep '^#\$ INCLUDES=' <<<"$settings" | grep -oP '"-I\K[^"]+' | while read -r path; do
        # Debian's toolkit uses /usr/include, which must not be named again.
        [[ $path -ef /usr/include ]] || echo "-isystem$(realpath -m "$path")"
    done
    # The runtime is named in full, since its folder may hold other builds of the host's libraries.
    while read -r path; do
        if [[ -e $path/libcudart_static.a ]]; then realpath "$path/libcudart_static.a" && return; fi
    done < <(grep '^#\$ LIBRARIES=' <<<"$settings" | grep -oP '"-L\K[^"]+'; echo "${nvcc%/*}/../lib")
    echo -lcudart_static
}

try_kernel() {
    local flags
    printf '%s\n' '#include <cuda.h>' '__global__ void kernel() {}' \
        'int main() { kernel<<<1, 1>>>(); }' >"$folder/kernel.cu"
    find_flags >"$folder/flags" && mapfile -t flags <"$folder/flags" &&
        "$nvcc" "${nvcc_flags[@]}" -Xcompiler -fno-exceptions,-fno-threadsafe-statics \
            -c "$folder/kernel.cu" -o "$folder/kernel.o" &&
        "${compiler[@]}" "$folder/kernel.o" "${flags[@]}" -ldl -lrt -lpthread -o "$folder/kernel"
}

read -ra nvcc_flags <<<"${NVCCFLAGS:-}"
mkdir -p "$folder"
exec 9>"$folder/lock"
flock 9

# A success is kept until something that it rests on changes. A failure is tried again every time.
setting=$(echo "$nvcc ${nvcc_flags[*]} ${NVCC_CCBIN:-} ${NVCC_PREPEND_FLAGS:-}" &&
    { "$nvcc" --version; "${compiler[@]}" --version; } 2>&1) || true
if [[ ! -e $folder/passed || $(<"$folder/passed") != "$setting" ]]; then
    rm -f "$folder/passed"
    try_kernel &>"$folder/log" || exit 1
    echo "$setting" >"$folder/passed"
fi
cat "$folder/flags"
