#include "tests/frontend/host/support.h"

#include <cstdlib>

#include "frontend/cuda/launcher/run_program.h"
#include "sim/gpus/gpu_file.h"

namespace warpsim::test {

Variable::Variable(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  setenv(name, value.c_str(), 1);
}

Variable::~Variable() {
  if (before_) {
    setenv(name_, before_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

Settings settings_for(std::string_view gpu) { return {.gpu = built_in_gpu(gpu)}; }

Outcome run(const fs::path& program, const Words& arguments, const Settings& settings) {
  Outcome outcome;
  const auto keep = [&](const Record& record) {
    if (const auto* it = std::get_if<LaunchRecord>(&record)) outcome.launches.push_back(*it);
    if (const auto* it = std::get_if<Finding>(&record)) outcome.findings.push_back(*it);
    if (const auto* it = std::get_if<Warning>(&record)) outcome.warnings.push_back(it->message);
    if (const auto* it = std::get_if<Trouble>(&record)) outcome.troubles.push_back(it->message);
  };
  testing::internal::CaptureStdout();
  try {
    outcome.status = run_program(program, arguments, settings, keep);
  } catch (...) {
    testing::internal::GetCapturedStdout();
    throw;
  }
  outcome.output = testing::internal::GetCapturedStdout();
  return outcome;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

std::string text_of(const fs::path& file) { return std::string(MappedFile(file).view()); }

fs::path frontend_tests() { return WARPSIM_SOURCE_DIR "/tests/frontend"; }

fs::path drop_in_folder() { return WARPSIM_BINARY_DIR "/lib/warpsim"; }

fs::path toolkit_libraries() { return fs::path(WARPSIM_NVIDIA_RUNTIME).parent_path(); }

ProgramTest::ProgramTest()
    : cache_("WARPSIM_CACHE_DIR", WARPSIM_BINARY_DIR "/tests/cache"),
      scratch_(testing::TempDir()) {}

void ProgramTest::SetUp() {
  if (!find_nvcc() || !fs::exists(drop_in_folder() / "libcudart.so.13")) {
    GTEST_SKIP() << "needs CUDA Toolkit 13";
  }
}

fs::path ProgramTest::build(const std::string& name, const Words& options) {
  return build_program(frontend_tests() / "host/programs" / name, {options});
}

fs::path ProgramTest::write(const fs::path& name, std::string_view contents,
                            bool executable) const {
  fs::path file = folder() / name;
  fs::create_directories(file.parent_path());
  replace_file(file, contents, executable);
  return file;
}

}  // namespace warpsim::test
