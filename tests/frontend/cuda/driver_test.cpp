// The driver API: programs/driver_answers.cu must print what it printed on a real H100.
#include <gmock/gmock.h>

#include <sstream>

#include "frontend/host/process.h"
#include "tests/frontend/host/support.h"

namespace warpsim::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

class Driver : public ProgramTest {
 protected:
  static fs::path answers(const Words& more = {}) {
    Words options = {"-std=c++20", "-lcuda", "-w"};
    options.insert(options.end(), more.begin(), more.end());
    return build_program(frontend_tests() / "cuda/programs/driver_answers.cu", {options});
  }
  static std::string recorded(const std::string& name) {
    return text_of(frontend_tests() / "cuda/h100/driver" / (name + ".txt"));
  }
  static Outcome compile_and_run(const Words& arguments) {
    return run(build_program(frontend_tests() / "cuda/programs/compile_and_run.cu",
                             {{"-lcuda", "-lnvrtc"}}),
               arguments);
  }
  static Outcome reloading(const Words& arguments, const Settings& settings = settings_for()) {
    return run(build_program(frontend_tests() / "cuda/programs/reloading.cu", {{"-lcuda"}}),
               arguments, settings);
  }

  // Compiles one kernel, whose parameter is `data`, to the form that `option` asks for.
  fs::path compiled(const std::string& file, const std::string& option, const std::string& kernel,
                    const std::string& body) const {
    const fs::path source = write(
        file + ".cu", "extern \"C\" __global__ void " + kernel + "(int* data) { " + body + " }");
    succeed(find_nvcc().value_or(""), {"-arch=sm_90", option, source, "-o", folder() / file});
    return folder() / file;
  }
  static void succeed(const fs::path& program, const Words& arguments) {
    EXPECT_EQ(Process({program, arguments}).wait().status, 0) << program;
  }
};

TEST_F(Driver, AnswersAsAnH100Does) {
  std::istringstream names(run(answers()).output);
  std::ptrdiff_t count = 0;
  for (std::string name; names >> name; ++count) {
    const Outcome outcome = run(answers(), {name});
    EXPECT_EQ(outcome.output, recorded(name)) << name;
    EXPECT_THAT(outcome.troubles, IsEmpty()) << name;
  }
  EXPECT_EQ(count,
            std::distance(fs::directory_iterator(frontend_tests() / "cuda/h100/driver"), {}));
}

TEST_F(Driver, AnswersAlikeWithPerThreadStreams) {
  for (const char* name : {"launches", "copies", "streams"})
    EXPECT_EQ(run(answers({"--default-stream=per-thread"}), {name}).output, recorded(name));
}

TEST_F(Driver, AWarningNamesTheDriversFunctionAndCode) {
  EXPECT_THAT(run(answers(), {"allocation"}).warnings,
              Contains(testing::StartsWith("cuMemFree returned CUDA_ERROR_INVALID_VALUE")));
}

TEST_F(Driver, RunsNvrtcsPtxAndNamesWhatItLacks) {
  const Outcome outcome = compile_and_run({"ptx", "-lineinfo"});
  EXPECT_EQ(outcome.output, "42\n");
  EXPECT_THAT(outcome.troubles, IsEmpty());
  const Place waited_for = outcome.launches.at(0).hotspot.value_or(Hotspot{}).origin.source;
  EXPECT_THAT(to_string(waited_for), testing::EndsWith("add.cu:2"));
  EXPECT_THAT(outcome.findings,
              ElementsAre(Field(&Finding::message, HasSubstr("cuIpcCloseMemHandle"))));
}

TEST_F(Driver, RunsACubinOnlyIfItKeptItsPtx) {
  const Outcome kept = compile_and_run({"cubin", "-lineinfo"});
  EXPECT_EQ(kept.output, "42\n");
  EXPECT_TRUE(kept.launches.at(0).footprint.registers_from_cubin);
  EXPECT_THAT(compile_and_run({"cubin", "-w"}).troubles,
              ElementsAre(AllOf(HasSubstr("no PTX"), HasSubstr("-lineinfo"))));
}

TEST_F(Driver, LoadsFatBinariesObjectsAndArchives) {
  const fs::path source = write(
      "add.cu", R"(extern "C" __global__ void add(int* data, int amount) { *data += amount; })");
  for (const std::string form : {"-fatbin", "-dc", "-lib"}) {
    const fs::path file = folder() / ("add" + form + ".a");
    succeed(find_nvcc().value_or(""), {"-arch=sm_90", form, source, "-o", file});
    EXPECT_EQ(compile_and_run({"file", file}).output, "42\n") << form;
  }
}

TEST_F(Driver, FindsEachPartOfAnObjectThatWasLinkedFromSeveral) {
  const fs::path both = folder() / "both.o";
  succeed(locate_program("ld"),
          {"-r", compiled("a.o", "-dc", "other", "*data = 1;"),
           compiled("b.o", "-dc", "work", "atomicAdd(data, 1);"), "-o", both});
  EXPECT_EQ(reloading({"turns", both, both}).output, "128\n");
}

TEST_F(Driver, EachInputOfALinkMayHaveItsOwnLimitOnRegisters) {
  const Outcome outcome = reloading({"link", compiled("a.ptx", "-ptx", "first", "*data = 1;"),
                                     compiled("b.ptx", "-ptx", "second", "*data = 2;")});
  ASSERT_EQ(outcome.launches.size(), 2);
  EXPECT_EQ(outcome.launches[0].footprint.register_limit, 24);
  EXPECT_EQ(outcome.launches[1].footprint.register_limit, 40);
}

TEST_F(Driver, CheckDoesNotTakeANewKernelForOneThatWasUnloaded) {
  Settings settings = settings_for();
  settings.device.functional = settings.device.checks = true;
  const Outcome outcome =
      reloading({"turns", compiled("right.ptx", "-ptx", "work", "data[threadIdx.x] += 1;"),
                 compiled("wrong.ptx", "-ptx", "work", "data[32] = threadIdx.x;")},
                settings);
  EXPECT_EQ(outcome.output, "2\n");
  EXPECT_THAT(outcome.findings, AllOf(testing::Not(IsEmpty()),
                                      testing::Each(Field(&Finding::kind, FindingKind::Race))));
}

TEST_F(Driver, AGraphKeepsTheKernelOfAModuleThatIsUnloaded) {
  EXPECT_EQ(reloading({"outlive", compiled("a.ptx", "-ptx", "work", "atomicAdd(data, 1);")}).output,
            "32\n");
}

TEST_F(Driver, CodeThatAsksForPrivateFunctionsIsToldWhyItCannotRun) {
  const fs::path source = write("closed.cu", R"(#include <cuda.h>
int main() {
  const void* table;
  const CUuuid id{};
  return cuGetExportTable(&table, &id) != CUDA_ERROR_NOT_SUPPORTED;
})");
  const Outcome outcome = run(build_program(source, {{"-lcuda"}}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.troubles, ElementsAre(HasSubstr("ships no PTX")));
}

}  // namespace
}  // namespace warpsim::test
