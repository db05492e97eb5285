#include "frontend/cuda/launcher/preload.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "frontend/host/platform.h"
#include "isa/diagnostics.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

std::string ahead_of(const char* variable, const std::string& item) {
  const std::string others = environment_variable(variable);
  return others.empty() ? item : item + ':' + others;
}

}  // namespace

fs::path own_libraries() { return own_program().parent_path().parent_path() / "lib/warpsim"; }

Preload::Preload(std::initializer_list<const char*> libraries) {
  fs::path folder = own_libraries();
  for (const char* name : libraries) {
    if (fs::exists(folder / name)) continue;
    throw InputError(fmt::format(
        "{} is missing; to run CUDA programs, build warpsim with CUDA Toolkit 13 installed",
        (folder / name).string()));
  }
  // LD_PRELOAD cannot quote these characters.
  if (folder.string().find_first_of(" :$") != std::string::npos) {
    alias_ = Descriptor(open(folder.c_str(), O_PATH | O_CLOEXEC));
    if (!alias_) fail_to("open " + folder.string());
    folder = fmt::format("/proc/{}/fd/{}", getpid(), alias_.get());
  }
  for (const char* name : libraries) list_ += (list_.empty() ? "" : ":") + (folder / name).string();
}

Environment Preload::environment() const {
  return {{"LD_PRELOAD", ahead_of("LD_PRELOAD", list_)},
          // AddressSanitizer otherwise refuses to start behind another library.
          {"ASAN_OPTIONS", ahead_of("ASAN_OPTIONS", "verify_asan_link_order=0")}};
}

}  // namespace warpsim
