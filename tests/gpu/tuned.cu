// Kernels whose answer to a register cap is known. With the argument "events", it prints each
// kernel's name and its mean time in nanoseconds, as CUDA's events measure it.
#include <cstdio>
#include <cstring>

constexpr int THREADS = 256, LAUNCHES = 10, COUNT = 1 << 27;

// Keeps N values alive through a loop, and so needs about N registers.
template <int N> __device__ __forceinline__ float churn(const float *in, int rounds)
{
    float values[N], sum = 0;

#pragma unroll
    for (int i = 0; i < N; i++)
        values[i] = in[threadIdx.x + i * THREADS];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < N; i++)
            values[i] = fmaf(values[i], 0.5f, values[(i + 7) % N]);
#pragma unroll
    for (int i = 0; i < N; i++)
        sum += values[i];
    return sum;
}

// A branch that is never taken holds the registers. The copy gains from the warps that a cap adds.
extern "C" __global__ void gains(const float *in, float *out, int rounds)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;

    out[i] = rounds > 0 ? churn<100>(in, rounds) : in[i];
}

// Its loop uses every register, so a cap spills there.
extern "C" __global__ void loses(const float *in, float *out, int rounds)
{
    out[blockIdx.x * THREADS + threadIdx.x] = churn<72>(in, rounds);
}

// It already fills the SM.
extern "C" __global__ void stays(const float *in, float *out, int)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;

    out[i] = 2 * in[i];
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*kernel)(const float *, float *, int);
        int blocks, rounds;
    } cases[] = {{"gains", gains, COUNT / THREADS, 0},
                 {"loses", loses, 8192, 128},
                 {"stays", stays, COUNT / THREADS, 0}};
    float *in, *out, ms = 0;
    cudaEvent_t start, end;

    if (cudaMalloc(&in, COUNT * sizeof *in) || cudaMalloc(&out, COUNT * sizeof *out) ||
        cudaMemset(in, 0, COUNT * sizeof *in) || cudaEventCreate(&start) || cudaEventCreate(&end))
        return 1;
    for (const auto &each : cases) {
        each.kernel<<<each.blocks, THREADS>>>(in, out, each.rounds);
        cudaEventRecord(start);
        for (int i = 0; i < LAUNCHES; i++)
            each.kernel<<<each.blocks, THREADS>>>(in, out, each.rounds);
        if (cudaEventRecord(end) || cudaEventSynchronize(end) || cudaGetLastError() ||
            cudaEventElapsedTime(&ms, start, end))
            return 1;
        if (argc > 1 && strcmp(argv[1], "events") == 0)
            printf("%s %.0f\n", each.name, ms * 1e6 / LAUNCHES);
    }
    return 0;
}
