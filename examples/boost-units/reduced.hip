template <class T> __host__ __device__ T min;
