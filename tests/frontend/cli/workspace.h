// A folder of its own for each test, in which it runs warpsim as a user would.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "frontend/host/system.h"

namespace warpsim {

struct Outcome {
  int status = 0;
  std::string out, err;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// Status 2, nothing on standard output, and an error that holds the text.
MATCHER_P(is_refusal, text, "") {
  return arg.status == 2 && arg.out.empty() &&
         arg.err.find("warpsim: error: ") != std::string::npos &&
         arg.err.find(text) != std::string::npos;
}

// The working directory holds copies of vector_add.cu, vector_add.ptx and this folder's inputs.
class Workspace : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // The words of `command`, which are separated by spaces, then `more` as they are.
  Outcome warpsim(const std::string& command, const std::vector<std::string>& more = {}) const;
  // Both streams are in `out`.
  Outcome shell(const std::string& command) const;
  void put_on_path(const std::filesystem::path& folder);  // at its front

  static void write(const std::filesystem::path& file, const std::string& contents);
  static std::string read(const std::filesystem::path& file);

  std::map<std::string, std::string> environment = {{"COLUMNS", "100"}};

 private:
  std::filesystem::path start_ = std::filesystem::current_path();
  ScratchFolder folder_{std::filesystem::temp_directory_path()};
};

}  // namespace warpsim
