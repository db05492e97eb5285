#include "frontend/cli/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/cli/files.h"
#include "frontend/cli/kernel_launch.h"
#include "frontend/cli/shared_options.h"
#include "frontend/cli/values.h"
#include "frontend/host/process.h"
#include "frontend/text/wording.h"
#include "isa/text.h"
#include "sim/gpus/gpu_file.h"
#include "sim/gpus/keys.h"

namespace warpsim::sweep {
namespace {

using Words = std::vector<std::string>;

// An axis that sets an option of `run`.
struct OptionAxis {
  std::string_view name, option;
  bool shapes_launch;
};
constexpr std::array<OptionAxis, 6> kOptionAxes = {{{"gpu", "gpu", false},
                                                    {"max-registers", "max-registers", false},
                                                    {"grid", "grid", true},
                                                    {"block", "block", true},
                                                    {"warps", "block", true},
                                                    {"shared", "shared", true}}};

const OptionAxis* option_axis(const Axis& axis) {
  const auto* found = std::ranges::find(kOptionAxes, axis.name, &OptionAxis::name);
  return found == kOptionAxes.end() ? nullptr : found;
}

bool is_macro(const Axis& axis) { return axis.name.size() > 2 && axis.name.starts_with("-D"); }

std::string placeholder(const Axis& axis) {
  return '{' + axis.name.substr(is_macro(axis) ? 2 : 0) + '}';
}

// In one pass, so that a value is never read as a placeholder.
std::string filled(std::string_view word, std::span<const Axis> axes, const Words& values) {
  std::string text;
  while (!word.empty()) {
    const auto axis = std::ranges::find_if(axes, [&](const Axis& each) {
      return word.front() == '{' && word.starts_with(placeholder(each));
    });
    if (axis == axes.end()) {
      text += word.front();
      word.remove_prefix(1);
    } else {
      text += values[axis - axes.begin()];
      word.remove_prefix(placeholder(*axis).size());
    }
  }
  return text;
}

// In "--vary warps=1,2 -DN=1,2" the macro is an option of its own, which is rarely what was meant.
void refuse_listed_macros(const CommandLine& line) {
  for (const std::string& macro : line.values("D")) {
    const std::string value = macro.substr(macro.find('=') + 1);
    const bool is_list =
        value.find(',') != std::string::npos || value.find("..") != std::string::npos;
    if (is_list && value.find_first_not_of("0123456789,.+x") == std::string::npos) {
      throw InputError(fmt::format("a macro needs a --vary of its own: --vary -D{}", macro));
    }
  }
}

class Planner {
 public:
  explicit Planner(const CommandLine& line) : line_(line), file_(line.operand().value_or("")) {
    if (file_.empty() || !line.has("vary")) {
      throw InputError(
          "name a file and what to vary, as in: warpsim sweep app.cu --vary sm.count=1..8");
    }
    refuse_listed_macros(line);
    words_ = {file_};
    for (const OptionGroup& group : run_option_groups()) {
      std::ranges::copy(words_of(line, group.options), std::back_inserter(words_));
    }
    Gpu gpu = built_in_gpu("classroom");
    for (const Key& key : keys_of(gpu)) gpu_keys_.push_back(key.name);
    is_kernel_ = asks_for_kernel(file_, line) || line.has("threads");
    if (line.has("threads")) refuse_options(line, {"grid"}, "--threads to be left out");
    for (const std::string& text : line.values("vary")) add(parse_axis(text));
    check_inputs();
  }

  Plan plan() const {
    Plan plan{.axes = axes_, .runs_program = !is_kernel_};
    if (const auto only = line_.value("point")) {
      plan.points = {point_at(parse_number("--point", *only, 0, point_count_ - 1))};
      return plan;
    }
    for (u64 index = 0; index < point_count_; ++index) plan.points.push_back(point_at(index));
    return plan;
  }

 private:
  bool is_gpu_key(const Axis& axis) const { return std::ranges::count(gpu_keys_, axis.name) > 0; }

  bool is_mentioned(const Axis& axis) const {
    const auto mentions = [&](const std::string& word) {
      return word.find(placeholder(axis)) != std::string::npos;
    };
    return std::ranges::any_of(words_, mentions) ||
           std::ranges::any_of(line_.passed_on(), mentions) ||
           mentions(line_.value("threads").value_or(""));
  }

  void check_option(const Axis& axis, const OptionAxis& sets) {
    const bool is_taken = line_.has(sets.option) ||
                          (sets.option == "grid" && line_.has("threads")) ||
                          std::ranges::any_of(axes_, [&](const Axis& other) {
                            return option_axis(other) && option_axis(other)->option == sets.option;
                          });
    if (is_taken) {
      throw InputError(fmt::format("--vary {} sets --{}, and so does another option; keep one",
                                   axis.name, sets.option));
    }
    if (!sets.shapes_launch) return;
    if (!is_kernel_file(file_) || !line_.passed_on().empty()) {
      throw InputError(fmt::format(
          "--vary {} needs one kernel by itself: a program shapes its own launches; vary a macro "
          "(--vary -DBLOCK=64,128) or an argument (--vary n=64,128 -- '{{n}}')",
          axis.name));
    }
    is_kernel_ = true;
  }

  void check_name(const Axis& axis) const {
    if (is_macro(axis) && !has_ending(file_, ".cu")) {
      throw InputError(fmt::format("--vary {} needs a .cu file to compile", axis.name));
    }
    if (is_macro(axis) || is_gpu_key(axis) || is_mentioned(axis)) return;
    Words names = gpu_keys_;
    for (const OptionAxis& known : kOptionAxes) names.emplace_back(known.name);
    throw InputError(fmt::format(
        "cannot vary '{0}'{1}; vary a key of the GPU ('warpsim gpus h100' lists them), gpu, grid, "
        "block, warps, shared, max-registers, a macro (-D{0}), or a name that an argument holds as "
        "{{{0}}}",
        printable(axis.name), suggestion(axis.name, names)));
  }

  void add(Axis axis) {
    if (std::ranges::count(axes_, axis.name, &Axis::name) > 0) {
      throw InputError(fmt::format("{} is varied twice; give its values in one list", axis.name));
    }
    if (const OptionAxis* sets = option_axis(axis)) {
      check_option(axis, *sets);
    } else {
      check_name(axis);
    }
    point_count_ *= axis.values.size();
    if (point_count_ > kMostPoints) {
      throw InputError(fmt::format("these values make {} points or more, and a sweep may have {}",
                                   with_commas(point_count_), with_commas(kMostPoints)));
    }
    axes_.push_back(std::move(axis));
  }

  void check_inputs() const {
    const auto is_fixed = [](const std::string& word) {
      return word.find('{') == std::string::npos;
    };
    if (is_fixed(file_) && (is_kernel_ || is_kernel_file(file_))) {
      require_file(file_);
    } else if (is_fixed(file_)) {
      locate_program(file_);
    }
    const std::string gpu = line_.value("gpu").value_or("h100");
    if (is_fixed(gpu) && !is_gpu_file(gpu)) built_in_gpu(lower_case(gpu));
  }

  Words setting(const Axis& axis, const std::string& value) const {
    if (axis.name == "warps") {
      return {"--block", std::to_string(parse_number("--vary warps", value, 1) * kWarpSize)};
    }
    if (option_axis(axis)) return {spelling(axis.name), value};
    if (is_macro(axis)) return {"-D", axis.name.substr(2) + '=' + value};
    if (is_gpu_key(axis)) return {"--set", axis.name + '=' + value};
    return {};
  }

  static std::string grid_for(const std::string& threads, const Words& words) {
    const auto option = std::ranges::find(words, "--block");
    if (option == words.end()) throw InputError("--threads needs --block, or --vary block");
    const Dim3 all = parse_shape("--threads", threads);
    const Dim3 block = parse_shape("--block", option[1]);
    return fmt::format("{}x{}x{}", ceil_div<u64>(all.x, block.x), ceil_div<u64>(all.y, block.y),
                       ceil_div<u64>(all.z, block.z));
  }

  Point point_at(u64 index) const {
    Point point;
    for (const Axis& axis : axes_) {
      point.values.push_back(axis.values[index % axis.values.size()]);
      index /= axis.values.size();
    }
    const auto fill = [&](const std::string& word) { return filled(word, axes_, point.values); };
    std::ranges::transform(words_, std::back_inserter(point.words), fill);
    std::ranges::transform(line_.passed_on(), std::back_inserter(point.passed_on), fill);
    for (size_t i = 0; i < axes_.size(); ++i) {
      std::ranges::copy(setting(axes_[i], point.values[i]), std::back_inserter(point.words));
    }
    if (const auto threads = line_.value("threads")) {
      point.words.insert(point.words.end(), {"--grid", grid_for(fill(*threads), point.words)});
    }
    return point;
  }

  const CommandLine& line_;
  std::string file_;
  Words words_, gpu_keys_;
  std::vector<Axis> axes_;
  u64 point_count_ = 1;
  bool is_kernel_ = false;
};

}  // namespace

std::vector<OptionGroup> run_option_groups() {
  return {gpu_options(), {"One kernel by itself", kernel_launch_options()}, compiler_options()};
}

Words words_of(const CommandLine& line, std::span<const Option> options) {
  Words words;
  for (const Option& option : options) {
    for (const std::string& value : line.values(option.name)) {
      words.push_back(spelling(option.name));
      if (!option.value.empty()) words.push_back(value);
    }
  }
  return words;
}

Plan make_plan(const CommandLine& line) { return Planner(line).plan(); }

}  // namespace warpsim::sweep
