// The manual shows what warpsim really prints, and names every option.
#include <regex>
#include <sstream>

#include "frontend/cli/subcommands.h"
#include "isa/text.h"
#include "tests/frontend/cli/workspace.h"

namespace warpsim {
namespace {

class Docs : public Workspace {
 protected:
  static std::string page(const std::string& name) {
    return read(WARPSIM_SOURCE_DIR "/docs/" + name);
  }

  static void expect_options_in(const std::string& text, const Subcommand& subcommand) {
    for (const OptionGroup& group : subcommand.groups) {
      for (const Option& option : group.options) {
        const std::regex mention("[` ]" + spelling(option.name) + "[^-a-z]");
        EXPECT_TRUE(std::regex_search(text, mention)) << subcommand.name << ": " << option.name;
      }
    }
  }
};

TEST_F(Docs, EachSampleIsWhatItsCommandPrints) {
  std::filesystem::copy(WARPSIM_SOURCE_DIR "/examples", "examples");
  std::filesystem::copy(WARPSIM_SOURCE_DIR "/tests/frontend/hardware/h100/matmul_tiled.wsrec", ".");
  const std::string prompt = "```console\n$ warpsim ";
  const std::string text = page("../README.md") + page("tutorial.md") + page("cli.md") +
                           page("reports.md") + page("diff.md");
  size_t samples = 0;
  for (size_t at = text.find(prompt); at != std::string::npos; at = text.find(prompt, at + 1)) {
    std::istringstream sample(
        text.substr(at + prompt.size(), text.find("```", at + 1) - at - prompt.size()));
    std::string command;
    for (std::string line = "\\"; line.ends_with('\\') && std::getline(sample, line);) {
      command += line.substr(0, line.find('\\'));
    }
    const Outcome outcome = warpsim(command);
    EXPECT_EQ(outcome.err + outcome.out, sample.str().substr(sample.tellg())) << command;
    ++samples;
  }
  EXPECT_GT(samples, 0);
}

TEST_F(Docs, EveryOptionIsInTheManual) {
  const std::vector<std::pair<std::string, std::vector<Subcommand>>> pages = {
      {page("cli.md"),
       {run_subcommand(), check_subcommand(), record_subcommand(), diff_subcommand(),
        calibrate_subcommand(), occupancy_subcommand(), lower_subcommand(), gpus_subcommand()}},
      {page("cli.md") + page("explain.md"), {explain_subcommand()}},
      {page("lessons.md"), {lesson_subcommand()}},
      {page("step.md"), {step_subcommand()}},
      {page("sweep.md"), {sweep_subcommand()}}};
  for (const auto& [text, subcommands] : pages) {
    for (const Subcommand& subcommand : subcommands) expect_options_in(text, subcommand);
  }
}

TEST_F(Docs, EveryLinkLeadsToAFileAndAHeading) {
  const auto anchors_of = [](const std::string& text) {
    std::vector<std::string> anchors;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with('#')) continue;
      line = std::regex_replace(lower_case(line), std::regex("^#+ |[^-_ a-z0-9]"), "");
      std::ranges::replace(line, ' ', '-');
      anchors.push_back(line);
    }
    return anchors;
  };
  const std::filesystem::path docs = WARPSIM_SOURCE_DIR "/docs";
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(docs), {});
  files.push_back(docs / "../README.md");
  const std::regex link(R"(\]\(([-./_a-zA-Z0-9]*)(?:#([-_a-z0-9]+))?\))");
  for (const std::filesystem::path& file : files) {
    const std::string text = file.extension() == ".md" ? read(file) : "";
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at) {
      const std::filesystem::path target =
          at->length(1) == 0 ? file : file.parent_path() / at->str(1);
      ASSERT_TRUE(exists(target)) << file << at->str();
      if (at->length(2) == 0) continue;
      EXPECT_THAT(anchors_of(read(target)), testing::Contains(at->str(2))) << file << at->str();
    }
  }
}

}  // namespace
}  // namespace warpsim
