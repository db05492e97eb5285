#include "tests/frontend/cli/workspace.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "frontend/host/process.h"

namespace warpsim {

namespace fs = std::filesystem;

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nstdout:\n"
                << outcome.out << "stderr:\n"
                << outcome.err;
}

void Workspace::SetUp() {
  fs::create_directory(folder_.path() / "work");
  fs::current_path(folder_.path() / "work");
  const fs::path root = WARPSIM_SOURCE_DIR;
  fs::copy(root / "examples/vector_add.cu", ".");
  fs::copy(root / "examples/vector_add.ptx", ".");
  fs::copy(root / "tests/frontend/cli/inputs", ".");
  environment["WARPSIM_CACHE_DIR"] = folder_.path() / "cache";
}

void Workspace::TearDown() { fs::current_path(start_); }

Outcome Workspace::warpsim(const std::string& command, const std::vector<std::string>& more) const {
  std::vector<std::string> words = {WARPSIM_PROGRAM};
  std::istringstream text(command);
  for (std::string word; text >> word;) words.push_back(word);
  words.insert(words.end(), more.begin(), more.end());
  std::vector<char*> argv(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  const fs::path out = folder_.path() / "stdout";
  const fs::path err = folder_.path() / "stderr";
  std::fflush(nullptr);  // or the child would write our pending output again
  const pid_t child = fork();
  if (child == 0) {
    for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
    if (std::freopen(out.c_str(), "w", stdout) && std::freopen(err.c_str(), "w", stderr)) {
      execv(argv[0], argv.data());
    }
    _exit(127);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read(out), read(err)};
}

Outcome Workspace::shell(const std::string& command) const {
  const fs::path said = folder_.path() / "said";
  fs::remove(said);
  const int status = Process({"/bin/sh", {"-c", command}, environment, said}).wait().status;
  return {status, read(said)};
}

void Workspace::put_on_path(const fs::path& folder) {
  std::string& path = environment.try_emplace("PATH", environment_variable("PATH")).first->second;
  path = folder.string() + ':' + path;
}

void Workspace::write(const fs::path& file, const std::string& contents) {
  std::ofstream(file, std::ios::binary) << contents;
}

std::string Workspace::read(const fs::path& file) { return contents_of(file).value_or(""); }

}  // namespace warpsim
