#include "frontend/cli/lesson/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim::lesson {
namespace {

struct Comparison {
  std::string_view sign;
  bool (*holds)(f64, f64);
};

constexpr std::array<Comparison, 6> kComparisons = {{
    {"==", [](f64 a, f64 b) { return a == b; }},
    {"!=", [](f64 a, f64 b) { return a != b; }},
    {"<=", [](f64 a, f64 b) { return a <= b; }},
    {">=", [](f64 a, f64 b) { return a >= b; }},
    {"<", [](f64 a, f64 b) { return a < b; }},
    {">", [](f64 a, f64 b) { return a > b; }},
}};

class Reader {
 public:
  Reader(std::string_view text, const Figures& figures)
      : text_(text), rest_(text), figures_(figures) {
    constexpr size_t kLongest = 1000;  // which also bounds the recursion
    if (text.size() > kLongest) {
      throw InputError(fmt::format("a formula may have {} characters; split it", kLongest));
    }
  }

  f64 sum() {
    f64 value = product();
    while (true) {
      if (take("+")) {
        value += product();
      } else if (take("-")) {
        value -= product();
      } else {
        if (!std::isfinite(value)) throw InputError(fmt::format("'{}' divides by zero", text_));
        return value;
      }
    }
  }

  const Comparison* comparison() {
    for (const Comparison& each : kComparisons) {
      if (take(each.sign)) return &each;
    }
    return nullptr;
  }

  void finish() {
    skip_blanks();
    if (!rest_.empty()) refuse("an operator");
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(fmt::format("'{}' needs {} {}", text_, wanted,
                                 rest_.empty() ? "at its end" : fmt::format("before '{}'", rest_)));
  }

 private:
  void skip_blanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  bool take(std::string_view sign) {
    skip_blanks();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) refuse(fmt::format("'{}'", sign));
  }

  f64 product() {
    f64 value = factor();
    while (true) {
      if (take("*")) {
        value *= factor();
      } else if (take("/")) {
        value /= factor();
      } else {
        return value;
      }
    }
  }

  f64 factor() {
    if (take("-")) return -factor();
    if (take("differences(")) return differences();
    if (take("(")) {
      const f64 value = sum();
      expect(")");
      return value;
    }
    if (rest_.empty() || !std::isdigit(static_cast<unsigned char>(rest_[0]))) return element();
    f64 value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) refuse("a smaller number");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  const std::vector<f64>& figure() {
    skip_blanks();
    const auto* const end = std::ranges::find_if_not(
        rest_, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; });
    const std::string_view name(rest_.begin(), end);
    if (name.empty()) refuse("a number or a name");
    rest_.remove_prefix(name.size());
    return figure_named(name, figures_);
  }

  f64 element() {
    const std::vector<f64>& values = figure();
    if (!take("[")) {
      if (values.size() != 1) refuse("a buffer's [INDEX]");
      return values.front();
    }
    const f64 index = sum();
    if (index < 0 || index >= static_cast<f64>(values.size())) {
      refuse(fmt::format("an index below {}", values.size()));
    }
    expect("]");
    return values[static_cast<size_t>(index)];
  }

  f64 differences() {
    const std::vector<f64>& first = figure();
    expect(",");
    const std::vector<f64>& second = figure();
    if (first.size() != second.size()) refuse("buffers of one size");
    expect(")");
    f64 count = 0;
    for (size_t i = 0; i < first.size(); ++i) count += first[i] == second[i] ? 0 : 1;
    return count;
  }

  std::string_view text_, rest_;
  const Figures& figures_;
};

}  // namespace

const std::vector<f64>& figure_named(std::string_view name, const Figures& figures) {
  if (const auto found = figures.find(name); found != figures.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& figure : figures) names.push_back(figure.first);
  throw InputError(
      fmt::format("no line above this one gives a figure '{}'{}", name, suggestion(name, names)));
}

f64 evaluate(std::string_view formula, const Figures& figures) {
  Reader reader(formula, figures);
  const f64 value = reader.sum();
  reader.finish();
  return value;
}

Verdict judge(std::string_view comparison, const Figures& figures) {
  Reader reader(comparison, figures);
  f64 left = reader.sum();
  Verdict verdict{.values = fmt::format("{:.7g}", left)};
  const Comparison* next = reader.comparison();
  if (!next) reader.refuse("one of == != < <= > >=");
  for (; next; next = reader.comparison()) {
    const f64 right = reader.sum();
    verdict.holds = verdict.holds && next->holds(left, right);
    verdict.values += fmt::format(" {} {:.7g}", next->sign, right);
    left = right;
  }
  reader.finish();
  return verdict;
}

std::string show_number(f64 number) {
  constexpr f64 kLarge = 100;
  constexpr f64 kHuge = 1e18;
  if (number < 0) return '-' + show_number(-number);
  if (number >= kHuge) return fmt::format("{:g}", number);
  if (number < kLarge && number != std::round(number)) return fmt::format("{:.1f}", number);
  return with_commas(static_cast<u64>(std::llround(number)));
}

std::string fill_in(std::string_view text, const Figures& figures) {
  std::string filled;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    if (close == std::string_view::npos) throw InputError("a '{' lacks its '}'");
    const std::string_view formula = text.substr(open + 1, close - open - 1);
    filled += text.substr(0, open);
    filled += formula.ends_with('%')
                  ? percent(evaluate(formula.substr(0, formula.size() - 1), figures))
                  : show_number(evaluate(formula, figures));
    text.remove_prefix(close + 1);
  }
  return filled += text;
}

}  // namespace warpsim::lesson
