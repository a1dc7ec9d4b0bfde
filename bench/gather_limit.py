#!/usr/bin/env python3
"""Shows what bounds the skewed app.spmv on an NVIDIA GPU: it times that product's scattered reads alone.

The kernel reads one word at a hashed place in the vector for each of the matrix's entries, and no matrix at
all. Each row gives the rate that app.spmv would report if it took no longer. It needs CuPy.
"""

from versus_cuda import ROWS, Cuda

ENTRIES, GROUP, BATCH = 186_398_966, 256, 8

SOURCE = f"""
extern "C" __global__ void gather(float *out, const float *__restrict__ vector, unsigned words) {{
    float sum = 0;
    for (unsigned i = 0; i < {BATCH}; i++) {{
        unsigned bits = ((blockIdx.x * {BATCH} + i) * {GROUP} + threadIdx.x) * 0x9E3779B1u;
        bits = (bits ^ (bits >> 15)) * 0x85EBCA77u;
        sum += vector[__umulhi(bits ^ (bits >> 13), words)];
    }}
    if (sum < 0) // It never is, but the compiler can't know that.
        *out = sum;
}}
"""


def seconds_to_gather(cuda: Cuda, words: int) -> float:
    cupy = cuda.cupy
    kernel = cupy.RawKernel(SOURCE, "gather")
    arguments = cupy.zeros(1, "float32"), cupy.random.rand(words, dtype="float32"), cupy.uint32(words)
    return cuda.seconds(lambda: kernel((ENTRIES // GROUP // BATCH,), (GROUP,), arguments))


def main() -> None:
    cuda = Cuda()
    print("| Vector, MiB | ms | GB/s |\n| ---: | ---: | ---: |")
    for words in (ROWS, ROWS // 2, ROWS // 8):
        seconds = seconds_to_gather(cuda, words)
        rate = 1e-9 * (8 * ENTRIES + 12 * ROWS) / seconds
        print(f"| {4 * words / 2**20:.1f} | {1e3 * seconds:.2f} | {rate:,.0f} |")


if __name__ == "__main__":
    main()
