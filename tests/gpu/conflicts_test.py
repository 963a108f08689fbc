#!/usr/bin/env python3
"""Bank conflicts and their fixes on the GPU: the passes as predicted, and the same results."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from daemon_test import Daemon, eventually, why_no_gpu

NO_GPU = why_no_gpu()

TRANSPOSE = {
    "source": """
#define TILE 32
__global__ void kernel(const unsigned *in, unsigned *out)
{
    __shared__ unsigned tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    tile[ty][tx] = in[ty * TILE + tx];
    __syncthreads();
    out[ty * TILE + tx] = tile[tx][ty];
}
""",
    "threads": "32x32",
    "accesses": [{"at": "tile[ty][tx]"}, {"at": "tile[tx][ty]"}],
}
TRANSPOSED = [x * 32 + y for y in range(32) for x in range(32)]

# The same in an array of one dimension, with loops, and with half of the lanes reading at a time.
FLAT = {
    "source": """
__global__ void kernel(const unsigned *in, unsigned *out)
{
    __shared__ unsigned tile[32 * 32];
    const int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        tile[y * 32 + x] = in[y * 32 + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        for (int half = 0; half < 2; half++)
            if (x % 2 == half)
                out[y * 32 + x] = tile[x * 32 + y];
}
""",
    "threads": "32x8",
    "accesses": [{"at": "tile[y * 32 + x]"}, {"at": "tile[x * 32 + y]"}],
}

# Four warps each take a 16 by 16 piece of the tile, as the first operand of an mma.
MATRIX = {
    "source": """
#include <cuda_fp16.h>
__global__ void kernel(const unsigned *in, unsigned *out)
{
    __shared__ __align__(16) half tile[16][64];
    int tid = threadIdx.x;
    int row = tid % 16, column = tid / 16 * 8;
    *(uint4 *)&tile[tid / 8][tid % 8 * 8] = ((const uint4 *)in)[tid];
    __syncthreads();
    unsigned address = __cvta_generic_to_shared(&tile[row][column]);
    uint4 got;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(got.x), "=r"(got.y), "=r"(got.z), "=r"(got.w) : "r"(address));
    ((uint4 *)out)[tid] = got;
}
""",
    "threads": "128",
    "accesses": [{"at": "tile[tid / 8][tid % 8 * 8]", "as": "float4"},
                 {"at": "tile[row][column]", "as": "ldmatrix.x4"}],
}
FRAGMENTS = [(part % 2 * 8 + lane // 4) * 32 + warp * 8 + part // 2 * 4 + lane % 4
             for warp in range(4) for lane in range(32) for part in range(4)]

# The same by pointer sums, one of which runs across the rows.
POINTERS = {
    "source": MATRIX["source"].replace("*(uint4 *)&tile[tid / 8][tid % 8 * 8]",
                                       "*((uint4 *)&tile[0][0] + tid)")
                              .replace("&tile[row][column]", "tile[row] + column"),
    "threads": "128",
    "accesses": [{"at": "*((uint4 *)&tile[0][0] + tid)"},
                 {"at": "tile[row] + column", "as": "ldmatrix.x4"}],
}

# Each word of the input holds its own position.
MAIN = """
#include <cstdio>
int main()
{
    unsigned words[WORDS], *in, *out;
    for (int i = 0; i < WORDS; i++)
        words[i] = i;
    if (cudaMalloc(&in, sizeof words) || cudaMalloc(&out, sizeof words) ||
        cudaMemcpy(in, words, sizeof words, cudaMemcpyHostToDevice) ||
        cudaMemset(out, 0xff, sizeof words))
        return 1;
    kernel<<<1, dim3(BLOCK)>>>(in, out);
    if (cudaGetLastError() || cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost))
        return 1;
    for (unsigned word : words)
        printf("%u\\n", word);
}
"""


def program(source, threads, words):
    return source + MAIN.replace("BLOCK", threads.replace("x", ", ")).replace("WORDS", str(words))


def pasted(request, fix):
    """The kernel with the fix's code pasted in, by name, for each way to use that code."""
    source, code = request["source"], fix["code"]
    declaration = re.search(r"__shared__.*\n", source)[0]
    rewritten = indexed = source
    for old, new in re.findall(r"// (.*)  ->  (.*)", code):
        rewritten = rewritten.replace(old, new)
        indexed = indexed.replace(old, f"((Element *)tile)[tile_index(&{old} - (Element *)tile)]")
    if fix["kind"] == "padding":
        return {"padding": rewritten.replace(declaration, code)}
    swizzled = {"swizzled subscripts": rewritten.replace(declaration, declaration + code)}
    if all(access["at"].endswith("]") for access in request["accesses"]):
        element = f"using Element = {re.search(r'([a-z]+) tile', declaration)[1]};\n"
        swizzled["index function"] = indexed.replace(declaration, element + declaration + code)
    return swizzled


@unittest.skipIf(NO_GPU, NO_GPU)
class Conflicts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.daemon = Daemon(folder.name)
        cls.addClassCleanup(cls.daemon.stop)
        device = eventually(lambda: cls.daemon.api("devices")["devices"])[0]
        cls.capability = float(device["compute_capability"])

    def need(self, capability):
        if self.capability < capability:
            self.skipTest(f"needs compute capability {capability}")

    def solve(self, request):
        answer = self.daemon.api("bank-conflicts", request)
        self.assertEqual({fix["kind"] for fix in answer["fixes"]}, {"padding", "swizzle"})
        return answer

    def assert_passes(self, name, parameters, passes):
        with self.subTest(name, **parameters):
            run = self.daemon.check("bank-conflicts", parameters)
            self.assertEqual(run["status"], "done", run["error"])
            figures = run["figures"]
            print(name, parameters["as"], {key: value for key, value in figures.items()
                                           if key.startswith("pattern") or key.endswith("passes")})
            self.assertTrue(run["conclusive"], run["verdict"])
            self.assertEqual(figures["predicted_passes"], passes)
            self.assertAlmostEqual(figures["measured_passes"], passes, delta=0.5)

    def assert_timed_as_predicted(self, request, before, after):
        answer = self.solve(request)
        stages = [("as written", answer, before)]
        stages += [(fix["kind"], fix, after) for fix in answer["fixes"]]
        for name, stage, passes in stages:
            self.assertEqual([access["passes"] for access in stage["accesses"]], passes)
            for access in stage["accesses"]:
                self.assert_passes(name, access["probe"], access["passes"])

    def assert_results_kept(self, request, expected):
        sources = {"as written": request["source"]}
        for fix in self.solve(request)["fixes"]:
            sources.update(pasted(request, fix))
        self.assertEqual(len(set(sources.values())), len(sources))
        for name, source in sources.items():
            with self.subTest(name):
                text = program(source, request["threads"], len(expected))
                (self.folder / "app.cu").write_text(text)
                subprocess.check_call(
                    ["nvcc", "-arch=native", "-Werror=all-warnings", "app.cu", "-o", "app"],
                    cwd=self.folder)
                output = subprocess.check_output([str(self.folder / "app")])
                self.assertEqual([int(word) for word in output.split()], expected)

    def test_a_transpose_takes_the_predicted_passes(self):
        self.assert_timed_as_predicted(TRANSPOSE, before=[1, 32], after=[1, 1])

    def test_an_access_by_some_lanes_takes_the_predicted_passes(self):
        self.assert_timed_as_predicted(FLAT, before=[1, 16], after=[1, 1])

    def test_an_ldmatrix_tile_takes_the_predicted_passes(self):
        self.need(7.5)
        self.assert_timed_as_predicted(MATRIX, before=[4, 32], after=[4, 4])

    def test_stmatrix_takes_the_predicted_passes(self):
        self.need(9.0)
        for matrices, ways in (1, 1), (1, 8), (2, 4), (4, 2):
            offsets = ",".join(str(row * ways * 16) for row in range(8 * matrices))
            parameters = {"offsets": offsets, "as": f"stmatrix.x{matrices}"}
            self.assert_passes(f"{ways} ways", parameters, matrices * ways)

    @unittest.skipUnless(shutil.which("nvcc"), "no nvcc")
    def test_each_fix_keeps_a_transposes_results(self):
        self.assert_results_kept(TRANSPOSE, TRANSPOSED)
        self.assert_results_kept(FLAT, TRANSPOSED)

    @unittest.skipUnless(shutil.which("nvcc"), "no nvcc")
    def test_each_fix_keeps_an_ldmatrix_tiles_results(self):
        self.need(7.5)
        self.assert_results_kept(MATRIX, FRAGMENTS)
        self.assert_results_kept(POINTERS, FRAGMENTS)


if __name__ == "__main__":
    unittest.main(verbosity=2)
