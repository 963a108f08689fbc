"""triton_cache.py WARPFIT FOLDER: holds warpfit's figures for a Triton cache to the driver's.

It loads every cubin in the folder on GPU 0, so the cache must have been made for that GPU.
"""
import ctypes
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

# CUfunction_attribute
STATIC_SHARED, LOCAL_BYTES, REGISTERS, MAX_DYNAMIC_SHARED = 1, 3, 4, 8

driver = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: Any) -> None:
    if status := getattr(driver, name)(*arguments):
        sys.exit(f"{name} failed with {status}")


def ask(name: str, kind: Any, *arguments: Any) -> Any:
    """Calls a function that answers through its first argument."""
    answer = kind()
    call(name, ctypes.byref(answer), *arguments)
    return answer


def figures_of_driver(kernel: dict[str, Any]) -> list[int]:
    cubin = Path(kernel["file"])
    shared = json.loads(cubin.with_suffix(".json").read_text())["shared"]
    module = ask("cuModuleLoad", ctypes.c_void_p, bytes(cubin))
    function = ask("cuModuleGetFunction", ctypes.c_void_p, module, kernel["name"].encode())
    call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED, shared)
    figures = [ask("cuFuncGetAttribute", ctypes.c_int, attribute, function).value
               for attribute in (REGISTERS, STATIC_SHARED, LOCAL_BYTES)]
    blocks = ask("cuOccupancyMaxActiveBlocksPerMultiprocessor", ctypes.c_int, function,
                 kernel["launch"]["threads"], ctypes.c_size_t(shared))
    call("cuModuleUnload", module)
    return [*figures, shared, blocks.value]


def main(warpfit: str, folder: str) -> int:
    report = subprocess.check_output([warpfit, "report", folder, "--format", "json"])
    kernels = json.loads(report)["kernels"]
    call("cuInit", 0)
    device = ask("cuDeviceGet", ctypes.c_int, 0)
    call("cuCtxSetCurrent", ask("cuDevicePrimaryCtxRetain", ctypes.c_void_p, device))
    differences = 0
    for kernel in kernels:
        launch = kernel["launch"]
        ours = [launch["registers"], launch["static_shared"], kernel["stack_bytes"],
                launch["dynamic_shared"], kernel["result"]["blocks_per_sm"]]
        if ours != (theirs := figures_of_driver(kernel)):
            print(f"{kernel['file']}: {ours}, but the driver says {theirs}")
            differences += 1
    cubins = len(list(Path(folder).rglob("*.cubin")))
    print(f"{len(kernels)} kernels in {cubins} cubins, {differences} differences")
    return int(differences > 0 or len(kernels) != cubins)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
