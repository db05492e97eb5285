// Finding nvcc, building with it, and the cache.
#include <gmock/gmock.h>

#include <algorithm>
#include <thread>

#include "frontend/host/build_cache.h"
#include "frontend/host/nvcc_command.h"
#include "frontend/host/process.h"
#include "tests/frontend/host/support.h"

namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class FindNvcc : public testing::Test {
 protected:
  fs::path install(const std::string& home) const {
    fs::create_directories(root / home / "bin");
    replace_file(root / home / "bin/nvcc", "", true);
    return root / home / "bin/nvcc";
  }

  ScratchFolder scratch{testing::TempDir()};
  fs::path root = fs::canonical(scratch.path());
  Variable path{"PATH", (root / "on-path/bin").string()};
  Variable cuda_home{"CUDA_HOME", (root / "home").string()};
};

TEST_F(FindNvcc, PrefersPathToCudaHome) {
  const fs::path in_home = install("home");
  EXPECT_EQ(find_nvcc(), in_home);
  const fs::path on_path = install("on-path");
  EXPECT_EQ(find_nvcc(), on_path);
}

TEST_F(FindNvcc, FollowsALinkToTheToolkit) {
  const fs::path real = install("toolkit");
  fs::create_directories(root / "on-path/bin");
  fs::create_symlink(real, root / "on-path/bin/nvcc");
  EXPECT_EQ(find_nvcc(), real);
}

TEST_F(FindNvcc, WithoutOneABuildSaysWhatToInstall) {
  replace_file(root / "a.cu", "");
  EXPECT_THAT(error_of([&] { build_program(root / "a.cu", {}); }),
              AllOf(HasSubstr("a.cu: there is no nvcc"), HasSubstr("install CUDA Toolkit")));
}

TEST(CacheFolder, IsTheChosenOneThenXdgsThenTheHomes) {
  const Variable home("HOME", "/home/a");
  const Variable unchosen("WARPSIM_CACHE_DIR", "");
  const Variable relative("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(cache_folder(), "/home/a/.cache/warpsim");
  const Variable xdg("XDG_CACHE_HOME", "/xdg");
  EXPECT_EQ(cache_folder(), "/xdg/warpsim");
  const Variable chosen("WARPSIM_CACHE_DIR", "/chosen");
  EXPECT_EQ(cache_folder(), "/chosen");
}

TEST(CacheFolder, OneThatCannotBeMadeIsNamedWithTheCure) {
  const Variable chosen("WARPSIM_CACHE_DIR", "/dev/null/cache");
  EXPECT_THAT(error_of([] { CacheEntry("a", {}); }),
              AllOf(HasSubstr("/dev/null/cache"), HasSubstr("set WARPSIM_CACHE_DIR")));
}

TEST(Dependencies, AreOneALineWithEscapedSpaces) {
  EXPECT_THAT(parse_dependencies("a.o : a.cu \\\n    /usr/x.h \\\n    my\\ \\ files/$y.h\n"),
              ElementsAre("a.cu", "/usr/x.h", "my  files/$y.h"));
}

// Has a cache of its own, and an nvcc that counts its runs.
class Nvcc : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    if (!IsSkipped()) install_nvcc("");
  }

  void install_nvcc(const std::string& afterwards) const {
    write("bin/nvcc",
          "#!/bin/sh\ncd \"${0%/*}\"; echo >>runs\n\"$REAL_NVCC\" \"$@\" || exit\n" + afterwards,
          true);
  }

  size_t runs() const { return text_of(folder() / "bin/runs").size(); }

  fs::path source_with_header() const {
    write("value.h", "#define VALUE 1111\n");
    return write("a.cu", "#include \"value.h\"\n__global__ void k(int* p) { *p = VALUE; }\n");
  }

 private:
  Variable real_{"REAL_NVCC", find_nvcc().value_or("")};
  Variable path_{"PATH", (folder() / "bin").string() + ':' + environment_variable("PATH")};
  Variable own_cache_{"WARPSIM_CACHE_DIR", folder() / "it's a $cache"};
};

TEST_F(Nvcc, RunsAgainOnlyWhenAHeadersContentsChange) {
  const fs::path source = source_with_header();
  EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("1111"));
  write("value.h", "#define VALUE 1111\n");
  EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("1111"));
  EXPECT_EQ(runs(), 1);

  const fs::file_time_type saved = fs::last_write_time(folder() / "value.h");
  fs::last_write_time(write("value.h", "#define VALUE 2222\n"), saved);
  const CompiledKernels kernels = build_kernels(source, {});
  EXPECT_THAT(kernels.ptx, HasSubstr("2222"));
  EXPECT_EQ(text_of(kernels.ptx_file), kernels.ptx);
  EXPECT_EQ(runs(), 2);
}

TEST_F(Nvcc, AProgramFindsLibrariesThatOnlyItsToolkitHas) {
  const fs::path library = write("lib/answer.cpp", "int answer() { return 42; }");
  const fs::path libraries = library.parent_path();
  ASSERT_EQ(Process({find_on_path("g++").value_or(""),
                     {"-shared", "-fPIC", library, "-o", libraries / "libanswer.so"}})
                .wait()
                .status,
            0);
  const Variable for_linking("LIBRARY_PATH", libraries);
  const fs::path source = write("a.cu", "int answer(); int main() { return answer(); }");
  const Environment runtime = {{"LD_LIBRARY_PATH", toolkit_libraries()}};
  EXPECT_EQ(Process({build_program(source, {{"-lanswer"}}), {}, runtime}).wait().status, 42);
}

TEST_F(Nvcc, RunsAgainForOtherOptionsFlagsInTheEnvironmentOrAnotherNvcc) {
  const fs::path source = source_with_header();
  build_kernels(source, {});
  build_kernels(source, {{"-DA"}});
  EXPECT_EQ(runs(), 2);
  {
    const Variable flags("NVCC_APPEND_FLAGS", "-DB");
    build_kernels(source, {});
  }
  build_kernels(source, {});
  EXPECT_EQ(runs(), 3);
  install_nvcc("# a new version\n");
  build_kernels(source, {});
  EXPECT_EQ(runs(), 4);
}

TEST_F(Nvcc, RunsAgainWhenTheCachedProductIsDamaged) {
  const fs::path source = source_with_header();
  replace_file(fs::path(build_kernels(source, {}).ptx_file).replace_extension(".fatbin"), "junk");
  EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("1111"));
}

TEST_F(Nvcc, AHeaderSavedDuringTheBuildIsNotTakenForBuilt) {
  const fs::path source = source_with_header();
  install_nvcc("echo '#define VALUE 2222' >../value.h\n");
  EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("1111"));
  EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("2222"));
}

TEST_F(Nvcc, ConcurrentBuildsOfOneSourceRunItOnce) {
  const fs::path source = source_with_header();
  const auto build_it = [&] { EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("1111")); };
  std::thread other(build_it);
  build_it();
  other.join();
  EXPECT_EQ(runs(), 1);
}

TEST_F(Nvcc, AChangeInASecondSourceIsNotMissed) {
  const fs::path source = write("main.cu", "int status();\nint main() { return status(); }\n");
  for (const int status : {3, 4}) {
    const fs::path second =
        write("second.cpp", "int status() { return " + std::to_string(status) + "; }\n");
    EXPECT_EQ(run(build_program(source, {{second}})).status, status);
  }
}

TEST_F(Nvcc, ItsErrorsAreShownAsTheyAre) {
  const fs::path source = write("bad.cu", "\nint main() { return missing; }\n");
  testing::internal::CaptureStderr();
  const std::string error = error_of([&] { build_program(source, {}); });
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("bad.cu(2): error: identifier \"missing\" is undefined"));
  EXPECT_EQ(error, "nvcc could not compile " + source.string());
}

TEST_F(Nvcc, ASourceWithNoMainPointsToTheSingleKernelOptions) {
  EXPECT_THAT(error_of([&] { build_program(source_with_header(), {}); }),
              AllOf(HasSubstr("has no main"), HasSubstr("--grid, --block and an --arg")));
}

TEST_F(Nvcc, AMissingSourceIsNamed) {
  EXPECT_THAT(error_of([&] { build_program(folder() / "gone.cu", {}); }),
              HasSubstr("gone.cu: No such file"));
}

TEST_F(Nvcc, PathsAndDefinitionsStayText) {
  const std::string awkward = "-a b,c'd $HOME `echo` \xC3\xA9;#";
  write(awkward + "/near.h", "#include <stdio.h>\n");
  write(awkward + "/include/far.h", "#define PAIR(...) sum(__VA_ARGS__)\n");
  const fs::path source = write(awkward + "/" + awkward + ".cu", R"(#include "near.h"
    #include <far.h>
    int sum(int a, int b) { return a + b; }
    __global__ void k() {}
    int main() { k<<<1, 1>>>(); printf("%s %d", TEXT, PAIR(BOTH)); })");
  const Variable temporary("TMPDIR", source.parent_path());
  const NvccOptions options{{"-I" + (source.parent_path() / "include").string(), "-DBOTH=1,2",
                             R"(-DTEXT="a,b $HOME `echo` 'c' \\ \"d\"")"}};
  build_program(source, options);
  const Outcome outcome = run(build_program(source, options));
  EXPECT_EQ(outcome.output, R"(a,b $HOME `echo` 'c' \ "d" 3)");
  EXPECT_EQ(outcome.launches.size(), 1);
  EXPECT_EQ(runs(), 1);
}

TEST_F(Nvcc, APathWithAQuoteAndABackslashBuildsAndIsNeverStale) {
  const fs::path source = write("a\"b\\c/k.cu", "#include \"v.h\"\n__device__ char v = VALUE;\n");
  for (const std::string value : {"111", "112"}) {
    write("a\"b\\c/v.h", "#define VALUE " + value + "\n");
    EXPECT_THAT(build_kernels(source, {}).ptx, HasSubstr("v = " + value));
  }
}

TEST_F(Nvcc, GivesTheCubinsRegistersForKernelsAlone) {
  const fs::path source = write("k.cu", R"(
    __device__ __noinline__ int helper(int a) { return a * a; }
    extern "C" __global__ void k(int* p) { *p = helper(*p); })");
  testing::internal::CaptureStderr();
  const CompiledKernels kernels = build_kernels(source, {{"-arch=sm_80", "-Xptxas=-v"}});
  const std::string said = testing::internal::GetCapturedStderr();
  ASSERT_EQ(kernels.cubin.size(), 1);
  const CubinFacts& facts = kernels.cubin.at("k");
  EXPECT_EQ(facts.architecture, 80);
  EXPECT_THAT(said, HasSubstr("Used " + std::to_string(facts.registers) + " registers"));
}

}  // namespace
}  // namespace warpsim::test
