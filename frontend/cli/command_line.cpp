#include "frontend/cli/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/cmdline.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cctype>

#include "frontend/cli/option_groups.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim {
namespace {

namespace po = boost::program_options;

bool looks_like_option(std::string_view word) {
  return word.starts_with("--") ||
         (word.size() > 1 && word[0] == '-' && std::isalpha(static_cast<u8>(word[1])) != 0);
}

class Parser {
 public:
  explicit Parser(const Subcommand& subcommand)
      : subcommand_(subcommand.name), passes_on_(subcommand.passes_on) {
    for (const OptionGroup& group : groups_of(subcommand)) {
      options_.insert(options_.end(), group.options.begin(), group.options.end());
    }
  }

  const Option* find(std::string_view name) const {
    const auto found = std::ranges::find(options_, name, &Option::name);
    return found == options_.end() ? nullptr : &*found;
  }

  std::vector<po::option> parse(const std::vector<std::string>& words) const {
    po::options_description description;
    for (const Option& option : options_) {
      std::string name = fmt::format("{}{}", option.name.size() == 1 ? "," : "", option.name);
      if (option.name == "help") name += ",h";
      if (option.value.empty()) {
        description.add_options()(name.c_str(), "");
      } else {
        description.add_options()(name.c_str(), po::value<std::vector<std::string>>());
      }
    }
    namespace style = po::command_line_style;
    try {
      return po::command_line_parser(words)
          .options(description)
          .style(style::unix_style & ~style::allow_guessing & ~style::allow_sticky)
          .extra_style_parser([&](std::vector<std::string>& rest) { return take_values(rest); })
          .run()
          .options;
    } catch (const po::unknown_option& error) {
      throw InputError(describe_unknown(error.get_option_name()));
    } catch (const po::error& error) {
      throw InputError(fmt::format("{}; see 'warpsim {} --help'", error.what(), subcommand_));
    }
  }

 private:
  // Reads "--option value". Boost would take a following option for a forgotten value, and would
  // let a list swallow the file.
  std::vector<po::option> take_values(std::vector<std::string>& rest) const {
    const auto option = std::ranges::find(options_, rest[0],
                                          [](const Option& known) { return spelling(known.name); });
    if (option == options_.end() || option->value.empty()) return {};
    const bool takes_options = option->value == "OPTION";
    if (rest.size() == 1 || (!takes_options && rest[1].starts_with("--"))) {
      throw InputError(
          fmt::format("{0} needs a value: {0} {1}", spelling(option->name), option->value));
    }
    auto end = rest.begin() + 2;
    if (option->count == Option::Count::Listed) {
      end = std::find_if(end, rest.end(), [](const std::string& word) {
        return looks_like_option(word) || has_ending(word, ".cu") || has_ending(word, ".ptx");
      });
    }
    const std::string key =
        option->name.size() == 1 ? rest[0] : rest[0].substr(2);  // as Boost has it
    std::vector<po::option> taken;
    for (auto value = rest.begin() + 1; value != end; ++value) {
      taken.emplace_back(key, std::vector{*value});
    }
    rest.erase(rest.begin(), end);
    return taken;
  }

  std::string describe_unknown(const std::string& word) const {
    std::vector<std::string> spellings;
    for (const Option& option : options_) {
      if (option.name.size() > 1) spellings.push_back(spelling(option.name));
    }
    const std::string guess = suggestion(word.substr(0, word.find('=')), spellings);
    const bool may_be_for_others = guess.empty() && passes_on_;
    return fmt::format(
        "unknown option '{}'{}; {}see 'warpsim {} --help'", word, guess,
        may_be_for_others ? "put a program's options after '--' and nvcc's after --nvcc, or " : "",
        subcommand_);
  }

  std::string_view subcommand_;
  bool passes_on_;
  std::vector<Option> options_;
};

}  // namespace

CommandLine::CommandLine(const Subcommand& subcommand, std::span<const std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  if (separator != words.end()) {
    (subcommand.passes_on ? passed_on_ : operands_).assign(separator + 1, words.end());
  }
  const Parser parser(subcommand);
  for (const po::option& parsed : parser.parse({words.begin(), separator})) {
    const std::string text = parsed.value.empty() ? "" : parsed.value.front();
    if (parsed.position_key >= 0) {
      operands_.push_back(text);
      continue;
    }
    const std::string name = parsed.string_key.substr(parsed.string_key.find_first_not_of('-'));
    const std::optional<std::string> earlier = value(name);
    if (parser.find(name)->count == Option::Count::Once && earlier && *earlier != text) {
      throw InputError(fmt::format("{} is given twice, as '{}' and as '{}'; keep one",
                                   spelling(name), *earlier, text));
    }
    given_.push_back({name, text});
  }
  if (operands_.size() > 1 && has_ending(operands_[1], ".cu") && subcommand.passes_on) {
    throw InputError(
        fmt::format("name one source file, and add others with --nvcc {}", operands_[1]));
  }
  // As in "warpsim run python3 kernel.py".
  const auto names_input = [&](const char* ending) { return has_ending(operands_[0], ending); };
  if (operands_.size() > 1 && subcommand.passes_on &&
      std::ranges::none_of(std::array{".cu", ".ptx", ".wsrec"}, names_input)) {
    passed_on_.insert(passed_on_.begin(), operands_.begin() + 1, operands_.end());
    operands_.resize(1);
  }
  if (operands_.size() > 1) {
    throw InputError(fmt::format(
        "unexpected '{}' after '{}'; {}", operands_[1], operands_[0],
        subcommand.passes_on ? "a program's own arguments go after '--'" : "give only one"));
  }
}

std::optional<std::string> CommandLine::value(std::string_view option) const {
  const auto found = std::ranges::find(given_, option, &Given::option);
  return found == given_.end() ? std::nullopt : std::optional(found->value);
}

std::vector<std::string> CommandLine::values(std::string_view option) const {
  std::vector<std::string> found;
  for (const Given& given : given_) {
    if (given.option == option) found.push_back(given.value);
  }
  return found;
}

std::optional<std::string> CommandLine::operand() const {
  return operands_.empty() ? std::nullopt : std::optional(operands_.front());
}

std::string help_of(const Subcommand& subcommand, const Terminal& terminal) {
  constexpr size_t kOptionColumns = 25;
  std::string text;
  for (const std::string_view usage : subcommand.usages) {
    text += terminal.paragraph(text.empty() ? "Usage: " : "       ",
                               fmt::format("warpsim {} {}", subcommand.name, usage));
  }
  text += '\n' + terminal.paragraph("", subcommand.description);
  for (const OptionGroup& group : groups_of(subcommand)) {
    text += '\n' + terminal.paint(Ink::Bold, group.title) + ":\n";
    for (const Option& option : group.options) {
      const std::string lead = fmt::format("  {} {} ", spelling(option.name), option.value);
      text += terminal.paragraph(padded(lead, kOptionColumns), option.help);
    }
  }
  return text.append(subcommand.epilogue);
}

std::string spelling(std::string_view option) {
  return fmt::format("{}{}", option.size() == 1 ? "-" : "--", option);
}

bool has_ending(std::string_view file, std::string_view lower_case_ending) {
  return lower_case(file).ends_with(lower_case_ending);
}

}  // namespace warpsim
