// Loads, links and unloads modules whose kernels take one buffer, and prints its first word.
#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <string>

CUdeviceptr counters = 0;

void launch(CUmodule module, const char* name, CUstream stream = nullptr) {
  CUfunction function = nullptr;
  void* arguments[] = {&counters};
  cuModuleGetFunction(&function, module, name);
  cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr);
}

// Each file in turn, twice over, with only one loaded at a time.
void take_turns(char** files) {
  for (int turn = 0; turn < 4; ++turn) {
    CUmodule module = nullptr;
    cuModuleLoad(&module, files[turn % 2]);
    launch(module, "work");
    cuCtxSynchronize();
    cuModuleUnload(module);
  }
}

// A program's mistake, which must not crash the simulator.
void outlive(const char* file) {
  CUmodule module = nullptr;
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  CUgraphExec instance = nullptr;
  cuModuleLoad(&module, file);
  cuStreamCreate(&stream, 0);
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch(module, "work", stream);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiate(&instance, graph, 0);
  cuModuleUnload(module);
  cuGraphLaunch(instance, stream);
}

// The first file has a limit of its own; the second has the link's.
void link_with_limits(char** files) {
  CUjit_option option = CU_JIT_MAX_REGISTERS;
  void* for_all = reinterpret_cast<void*>(std::uintptr_t{40});
  void* for_first = reinterpret_cast<void*>(std::uintptr_t{24});
  CUlinkState linker = nullptr;
  cuLinkCreate(1, &option, &for_all, &linker);
  cuLinkAddFile(linker, CU_JIT_INPUT_PTX, files[0], 1, &option, &for_first);
  cuLinkAddFile(linker, CU_JIT_INPUT_PTX, files[1], 0, nullptr, nullptr);
  void* image = nullptr;
  size_t bytes = 0;
  CUmodule module = nullptr;
  cuLinkComplete(linker, &image, &bytes);
  cuModuleLoadData(&module, image);
  launch(module, "first");
  launch(module, "second");
}

// "turns FILE FILE", "outlive FILE" or "link FILE FILE"
int main(int, char** argv) {
  const std::string manner = argv[1];
  CUcontext context = nullptr;
  cuInit(0);
  cuCtxCreate(&context, nullptr, 0, 0);
  cuMemAlloc(&counters, 4096);
  cuMemsetD32(counters, 0, 1024);
  if (manner == "turns") take_turns(argv + 2);
  if (manner == "outlive") outlive(argv[2]);
  if (manner == "link") link_with_limits(argv + 2);
  cuCtxSynchronize();
  int first = 0;
  cuMemcpyDtoH(&first, counters, sizeof first);
  std::printf("%d\n", first);
}
