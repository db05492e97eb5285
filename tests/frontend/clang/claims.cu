// Claims about CUDA's built-in functions, worked out by hand from the CUDA C++ Programming Guide.
// They must hold under nvcc's headers and under warpsim's. Run with --grid 2,3 --block 32,2.
#include <cuda_runtime.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>

constexpr unsigned kAll = ~0U;

static_assert(alignof(char2) == 2 && alignof(uchar4) == 4 && alignof(short4) == 8);
static_assert(alignof(float2) == 8 && alignof(float3) == 4 && alignof(int4) == 16);
static_assert(alignof(double2) == 16 && sizeof(float3) == 12 && sizeof(dim3) == 12);

__device__ void places() {
  const dim3 grid = gridDim;
  const uint3 thread = threadIdx;
  assert(grid.x == 2 && grid.y == 3 && grid.z == 1 && blockIdx.x < 2 && blockIdx.z == 0);
  assert(blockDim.x == 32 && blockDim.y == 2 && thread.y == threadIdx.y && warpSize == 32);
  assert(__syncthreads_count(threadIdx.x < 5) == 10);
  assert(__syncthreads_or(threadIdx.y) && !__syncthreads_and(threadIdx.y));
}

__device__ void warps(int lane) {
  assert(__ballot_sync(kAll, lane % 4 == 1) == 0x22222222);
  assert(__any_sync(kAll, lane == 7) && !__all_sync(kAll, lane != 7) && __uni_sync(kAll, 0));
  assert(__shfl_sync(kAll, lane, 3, 8) == lane / 8 * 8 + 3);
  assert(__shfl_up_sync(kAll, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  assert(__shfl_down_sync(kAll, lane * 0.5f, 1) == (lane == 31 ? 31 : lane + 1) * 0.5f);
  assert(__shfl_xor_sync(kAll, lane * 0.1, 5) == (lane ^ 5) * 0.1);
  assert(__shfl_sync(kAll, (1LL << 40) * lane + lane, 2) == (2LL << 40) + 2);
  assert(__match_any_sync(kAll, lane / 16) == (lane < 16 ? 0xFFFF : 0xFFFF0000));
  assert(__reduce_add_sync(kAll, lane) == 496 && __reduce_min_sync(kAll, lane - 9) == -9);
  assert(__reduce_max_sync(kAll, unsigned(lane - 1)) == kAll);
  __syncwarp();
  assert(__activemask() == kAll);
}

__device__ void atomics(int thread) {
  __shared__ int sum, least, swapped;
  __shared__ unsigned most, ring, down, bits;
  __shared__ unsigned long long wide;
  __shared__ float halves;
  __shared__ double quarters;
  if (thread == 0) halves = quarters = wide = sum = least = swapped = most = ring = down = bits = 0;
  __syncthreads();
  atomicAdd(&sum, thread);
  atomicSub(&sum, 1);
  atomicMin(&least, 3 - thread);
  atomicMax(&most, thread - 1);
  atomicInc(&ring, 9);
  atomicDec(&down, 9);
  atomicOr(&bits, 1U << thread % 8);
  atomicAdd(&wide, 1ULL << 32);
  atomicAdd(&halves, 0.5f);
  atomicAdd(&quarters, 0.25);
  assert(__syncthreads_count(atomicCAS(&swapped, 0, 1) == 0) == 1);
  if (thread != 0) return;
  assert(sum == 2016 - 64 && least == -60 && most == kAll && ring == 4 && down == 6);
  assert(wide == 1ULL << 38 && quarters == 16 && atomicExch(&halves, 1) == 32 && halves == 1);
  assert(atomicAnd(&bits, 0x3C) == 0xFF && atomicXor(&bits, 0x0F) == 0x3C && bits == 0x33);
}

// `one` keeps the compiler from working these out itself.
__device__ void arithmetic(int one) {
  const float unit = one;
  assert(__popc(one * 0xF0) == 4 && __clz(one) == 31 && __clz(one - 1) == 32);
  assert(__ffs(one * 8) == 4 && __ffs(one - 1) == 0 && __brev(one) == 1U << 31);
  assert(__popcll(-one) == 64 && __clzll(one) == 63 && __ffsll((1LL << 40) * one) == 41);
  assert(__byte_perm(0x83828180, 0x87868584, one * 0x0479) == 0x80848781);
  assert(__umulhi(kAll, one * 4) == 3 && __mul24(0x1000003 * one, 5) == 15);
  assert(__funnelshift_l(0x80000000, 1, one) == 3 && __funnelshift_r(2, 1, one) == 0x80000001);
  assert(__float_as_int(unit) == 0x3F800000 && __uint_as_float(one << 30) == 2);
  assert(__fadd_ru(unit, 1e-10f) == 1 + 0x1p-23f && __fsub_rd(unit, 1e-10f) == 1 - 0x1p-24f);
  assert(__float2int_rn(unit * 2.5f) == 2 && __float2int_rd(unit * -2.5f) == -3);
  assert(__saturatef(unit * 3) == 1 && __expf(unit - 1) == 1 && rsqrtf(unit * 4) == 0.5f);
  assert(fabsf(__logf(unit * 10) - 2.302585f) < 1e-5f && fabsf(__powf(2 * unit, 5) - 32) < 1e-4f);
  assert(min(-one, 2) == -1 && max(-one, 2U) == kAll && min(unit, NAN) == 1 && abs(-one) == 1);
  assert(max(unit, 2.5) == 2.5 && std::abs(-unit) == 1);
  assert(std::exp(unit - 1) == 1 && std::sqrt(unit * 9) == 3 && std::log(1.0 * one) == 0);
  assert(rintf(log10f(unit * 1000)) == 3 && round(pow(-2 * unit, 3)) == -8);
  assert(isnan(sqrtf(-unit)) && isinf(logf(unit - 1)) && isfinite(unit) && signbit(-unit));
}

__device__ void memory(const float4* ramp) {
  const float4 second = __ldg(ramp + 1);
  assert(second.x == 4 && second.w == 7 && __ldg(&ramp->z) == 2 && make_int2(1, 2).y == 2);
  int* volatile pair = new int[2]{3, 4};
  int* volatile single = new int(5);
  assert(pair[1] == 4 && *single == 5);
  delete[] pair;
  delete single;
  auto* bytes = static_cast<uint8_t*>(malloc(8));
  memset(bytes, 7, 8);
  memcpy(bytes, &second.x, 4);
  assert(bytes[3] == 0x40 && bytes[4] == 7);
  free(bytes);
}

__global__ void __launch_bounds__(64) claims(const float4* ramp, int one) {
  const int thread = threadIdx.y * 32 + threadIdx.x;
  places();
  warps(threadIdx.x);
  atomics(thread);
  if (thread != 0 || blockIdx.x != 1 || blockIdx.y != 2) return;
  arithmetic(one);
  memory(ramp);
  printf("%s hold in block %u,%u: %.1f\n", "all", blockIdx.x, blockIdx.y, one * 0.5f);
}
