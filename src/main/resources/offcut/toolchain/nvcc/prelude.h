// What nearly every CUDA source needs of cuda_runtime.h. A source that needs more gets that header.
#include <stddef.h>
// Device code that neither launches a kernel nor calls the runtime compiles a third faster without its API.
#ifdef OFFCUT_RUNTIME
#include <cuda_runtime_api.h>
#endif
#include <device_launch_parameters.h>

#define OFFCUT_BUILTIN __host__ __device__ __device_builtin__

extern "C" {
#ifdef OFFCUT_RUNTIME
// The front end and the host's stubs call these for a launch.
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, struct CUstream_st * = 0);
#if CUDART_VERSION >= 13000
cudaError_t __cudaGetKernel(cudaKernel_t *, const void *);
cudaError_t __cudaLaunchKernel(cudaKernel_t, dim3, dim3, void **, size_t, cudaStream_t);
static inline cudaError_t __cudaLaunchKernel_helper(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                    void **arguments, size_t shared, cudaStream_t stream) {
  return __cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
#endif
#endif

__device__ __device_builtin__ void __syncthreads(void);
#ifdef __CUDA_ARCH__
OFFCUT_BUILTIN __cudart_builtin__ int printf(const char *, ...);
__host__ __device__ __cudart_builtin__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
#endif

// Only those that have no overloads, of which another could be chosen here than with the header.
OFFCUT_BUILTIN float sinf(float) noexcept, cosf(float) noexcept, tanf(float) noexcept, tanhf(float) noexcept,
    expf(float) noexcept, exp2f(float) noexcept, logf(float) noexcept, log2f(float) noexcept,
    log10f(float) noexcept, sqrtf(float) noexcept, fabsf(float) noexcept, floorf(float) noexcept,
    ceilf(float) noexcept, powf(float, float) noexcept, fminf(float, float) noexcept,
    fmaxf(float, float) noexcept, fmodf(float, float) noexcept, fmaf(float, float, float) noexcept;
}

#ifdef OFFCUT_RUNTIME
template <class T> __host__ cudaError_t cudaMalloc(T **pointer, size_t bytes) {
  return cudaMalloc((void **)pointer, bytes);
}
#endif
