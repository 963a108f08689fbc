// Starting points. The first of each is what the view opens with.

export const SOURCES = {
  tiles: `#define TILE 32
constexpr int STAGES = 2;

__shared__ bool ready[STAGES];
__shared__ float4 sums[TILE * 2];
__shared__ half a[STAGES][TILE][TILE + 8];
__shared__ float b[TILE][TILE + 1];
`,
  arrays: '__shared__ int A[100][6];\n__shared__ int B[20], C[50];\n',
  structs: `struct Particle {
  float3 position;
  double mass;
};

template <typename T = Particle, int N = 128>
__global__ void step(T *all) {
  __shared__ unsigned char count;
  __shared__ T near[N];
}
`,
  dynamic: `// A constant NAME_count gives an extern array's length.
constexpr int flags_count = 101, values_count = 256;

extern __shared__ char flags[];
extern __shared__ double values[];
`,
};

export const PATTERNS = {
  column: { index: 'tx * 32 + ty', element_bytes: '4', block: '32x32' },
  padded: { index: 'tx * 33 + ty', element_bytes: '4', block: '32x32' },
  swizzle: { index: 'tx * 32 + (ty ^ tx)', element_bytes: '4', block: '32x32' },
  broadcast: { index: 'tx / 8', element_bytes: '4', block: '32' },
  vectors: { index: 'tx * 4 + ty', element_bytes: '16', block: '32x4' },
};
