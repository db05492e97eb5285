// The library, through its public header alone.
#include <gmock/gmock.h>
#include <warpsim/warpsim.h>

#include <set>

namespace warpsim::api {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// data[t] = data[t] * factor + bias
constexpr std::string_view kPtx = R"(.version 8.0
.target sm_90
.address_size 64
.global .u32 factor = 3;
.entry _Z5scalePjj(.param .u64 data, .param .u32 bias) {
  .reg .b32 %t, %v, %f, %b;
  .reg .b64 %at;
  ld.param.u64 %at, [data];
  ld.param.u32 %b, [bias];
  mov.u32 %t, %tid.x;
  mad.wide.u32 %at, %t, 4, %at;
  ld.global.u32 %v, [%at];
  ld.global.u32 %f, [factor];
  mad.lo.u32 %v, %v, %f, %b;
  st.global.u32 [%at], %v;
  ret;
})";

Gpu loaded(const Options& options = {"classroom"}) {
  Gpu gpu(options);
  gpu.load_ptx(kPtx, "scale.ptx");
  return gpu;
}

Launch scale(Gpu& gpu, unsigned threads) {
  return {.kernel = "scale", .block = {threads}, .arguments = {gpu.allocate(4UL * threads), 1}};
}

struct Log final : Observer {
  void on_start(const Warp& warp, uint64_t /*cycle*/) override { living.insert(warp.id); }
  void on_issue(const Warp& warp, uint64_t /*cycle*/, const Instruction& instruction,
                uint32_t /*active_lanes*/) override {
    EXPECT_TRUE(living.contains(warp.id));
    order.push_back(warp.id);
    instructions += instruction.count;
  }
  void on_stall(const Warp& /*warp*/, uint64_t begin, uint64_t end, std::string_view reason,
                const Instruction* cause) override {
    if (reason == "memory") waits_by_line[cause->line] += end - begin;
  }
  void on_end(const Warp& warp, uint64_t /*cycle*/) override { living.erase(warp.id); }

  uint64_t instructions = 0;
  std::set<unsigned> living;
  std::vector<unsigned> order;
  std::map<unsigned, uint64_t> waits_by_line;
};

TEST(Library, RunsAKernelOnBuffersAndVariables) {
  for (const bool functional : {false, true}) {
    Gpu gpu = loaded({.functional = functional});
    const Buffer data = gpu.upload(std::vector<unsigned>{1, 2, 3});
    const Result result = gpu.launch({.kernel = "scale", .block = {3}, .arguments = {data, 10}});
    EXPECT_THAT(gpu.download<unsigned>(data), ElementsAre(13, 16, 19));
    EXPECT_EQ(result.cycles == 0, functional);
    EXPECT_EQ(result.metrics.at("smsp__thread_inst_executed_per_inst_executed.ratio"), 3);

    gpu.bytes_of(gpu.variable("factor"))[0] = std::byte{2};
    gpu.launch({.kernel = "_Z5scalePjj", .block = {1}, .arguments = {data, 0}});
    EXPECT_THAT(gpu.download<unsigned>(data), ElementsAre(26, 16, 19));
  }
}

TEST(Library, AnObserverSeesAWarpWaitForItsLoads) {
  Gpu gpu = loaded();
  Log log;
  Launch launch = scale(gpu, 32);
  launch.observer = &log;
  const Result result = gpu.launch(launch);
  EXPECT_EQ(log.order.size(), result.warp_instructions);
  EXPECT_TRUE(log.living.empty());
  // The second load is the later; the first of its 400 cycles is its issue.
  EXPECT_THAT(log.waits_by_line, ElementsAre(testing::Pair(13, 399)));
  EXPECT_EQ(result.bound, "memory latency");
}

TEST(Library, AnObserversCountIsTheResultsWhereAnIssueStandsForSeveralInstructions) {
  Gpu gpu = loaded({"h100"});
  Log log;
  Launch launch = scale(gpu, 32);
  launch.observer = &log;
  const Result result = gpu.launch(launch);
  EXPECT_LT(log.order.size(), log.instructions);
  EXPECT_EQ(log.instructions, result.warp_instructions);
}

TEST(Library, APolicyDecidesWhichWarpIssues) {
  Gpu gpu = loaded();
  Log log;
  Launch launch = scale(gpu, 128);
  launch.observer = &log;
  launch.policy = [](std::span<const ReadyWarp> ready, uint64_t /*cycle*/) {
    return ready.size() - 1;
  };
  gpu.launch(launch);
  EXPECT_EQ(log.order.front(), 3);
  EXPECT_EQ(log.order.back(), 0);
}

TEST(Library, ABuiltInPolicyWrittenAgainTakesTheSameCycles) {
  const auto greedy = [last = ~0U](std::span<const ReadyWarp> ready, uint64_t /*cycle*/) mutable {
    size_t index = ready.size() - 1;
    while (index > 0 && ready[index].warp.id != last) --index;
    last = ready[index].warp.id;
    return index;
  };
  const auto cycles = [](const char* built_in, const Policy& policy) {
    Gpu gpu({"h100", {"sm.count=2", std::string("sm.policy=") + built_in}, 2});
    gpu.load_ptx_file(WARPSIM_SOURCE_DIR "/examples/matmul.ptx");
    const auto matrix = [&] { return gpu.allocate(4UL * 64 * 64); };
    return gpu
        .launch({"tiled", {4, 4}, {16, 16}, {matrix(), matrix(), matrix(), 64}, 0, nullptr, policy})
        .cycles;
  };
  EXPECT_EQ(cycles("round-robin", greedy), cycles("greedy-then-oldest", {}));
  EXPECT_NE(cycles("round-robin", {}), cycles("greedy-then-oldest", {}));
}

TEST(Library, MistakesAreErrorsThatLeaveTheGpuUsable) {
  const auto says = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  Gpu gpu = loaded({.gpu = "classroom", .jobs = 2});
  const Buffer word = gpu.allocate(4);
  EXPECT_THAT([] { Gpu({"h10"}); }, says("h100"));
  EXPECT_THAT([&] { gpu.load_ptx("junk", "a.ptx"); }, says("a.ptx:1"));
  EXPECT_THAT([&] { gpu.load_ptx_file("gone.ptx"); }, says("gone.ptx"));
  EXPECT_THAT([&] { gpu.launch({"scal"}); }, says("did you mean 'scale'?"));
  EXPECT_THAT([&] { gpu.launch({"scale"}); }, says("takes 2 arguments"));
  EXPECT_THAT([&] { gpu.launch({"scale", {}, {}, {word, 1.0}}); }, says("must have 4 bytes"));
  EXPECT_THAT([&] { gpu.launch({"scale", {}, {2}, {word, 1}}); },
              testing::Throws<Fault>(testing::AllOf(testing::Field(&Fault::kind, "out-of-bounds"),
                                                    testing::Field(&Fault::line, 12))));
  EXPECT_THAT([&] { gpu.launch({"scale", {}, {5000}, {word, 1}}); }, says("5000"));
  Launch launch = scale(gpu, 64);
  launch.policy = [](std::span<const ReadyWarp> ready, uint64_t /*cycle*/) { return ready.size(); };
  EXPECT_THAT([&] { gpu.launch(launch); }, says("an index below"));

  gpu.launch({"scale", {}, {}, {word, 7}});
  EXPECT_THAT(gpu.download<unsigned>(word), ElementsAre(7));
  gpu.free(word);
  EXPECT_THAT([&] { gpu.download<unsigned>(word); }, says("no allocation"));
}

}  // namespace
}  // namespace warpsim::api
