// Stands for the reader's own program in the manual's commands.
__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

int main() {
  float* data = nullptr;
  cudaMalloc(&data, 128 * sizeof(float));
  cudaMemset(data, 0, 128 * sizeof(float));
  for (int launch = 0; launch < 4; ++launch) scale<<<1, 128>>>(data);
  return cudaFree(data);
}
