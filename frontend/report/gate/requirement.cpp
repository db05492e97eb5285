#include "frontend/report/gate/requirement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "frontend/report/gate/figures.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim::gate {
namespace {

struct Sign {
  std::string_view text;
  Comparison comparison;
};
constexpr std::array<Sign, 7> kSigns = {{{"<=", Comparison::AtMost},
                                         {"<", Comparison::Below},
                                         {">=", Comparison::AtLeast},
                                         {">", Comparison::Above},
                                         {"==", Comparison::Equal},
                                         {"=", Comparison::Equal},
                                         {"!=", Comparison::Unequal}}};
constexpr std::string_view kSignLetters = "<>=!";
constexpr size_t kNowhere = std::string::npos;

// Reports print 12,345, so that is a number too. "1,5" is not.
std::optional<f64> grouped_number(std::string text) {
  for (size_t end = std::min(text.find('.'), text.size()); end > 4 && text[end - 4] == ',';) {
    end -= 4;
    text.erase(end, 1);
  }
  return number_of(text);
}

// It reads from the right, since a kernel's name may hold ':', '<' and '>'.
class Parser {
 public:
  Parser(const std::string& text, bool timed) : rest_(text), timed_(timed) {
    requirement_.text = text;
    std::erase_if(rest_, [](char letter) { return std::isspace(static_cast<u8>(letter)) != 0; });
  }

  Requirement parse() {
    take_limit();
    take_sign();
    const size_t colon = rest_.rfind(':');
    if (colon == 0) refuse("the kernel's name before ':' is empty");
    if (colon != kNowhere) requirement_.kernel = rest_.substr(0, colon);
    take_quantity(rest_.substr(colon + 1));
    return requirement_;
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw InputError(fmt::format("--require '{}': {}", printable(requirement_.text), fault));
  }

  std::string take_from(size_t start) {
    std::string end = rest_.substr(start);
    rest_.erase(start);
    return end;
  }

  void take_limit() {
    const size_t sign = rest_.find_last_of(kSignLetters);
    if (sign == kNowhere) {
      refuse("write a comparison, in quotes for the shell, as in --require 'cycles<=5000'");
    }
    const std::string number = take_from(sign + 1);
    const std::optional<f64> limit = grouped_number(number);
    if (!limit) {
      refuse(fmt::format("'{}' is no number; end with one such as 5000, 2.5 or 1e6, with no unit",
                         printable(number)));
    }
    requirement_.limit = *limit;
  }

  void take_sign() {
    const std::string text = take_from(rest_.find_last_not_of(kSignLetters) + 1);
    const auto* sign = std::ranges::find(kSigns, text, &Sign::text);
    if (sign == kSigns.end()) {
      refuse(fmt::format("'{}' is no comparison; choose <=, <, >=, >, == or !=", text));
    }
    requirement_.comparison = sign->comparison;
  }

  void take_quantity(const std::string& text) {
    if (text.find_first_of(kSignLetters) != kNowhere) {
      refuse("give each comparison a --require of its own");
    }
    const size_t slash = text.find('/');
    requirement_.sums = take_term(text.substr(0, slash), requirement_.figure);
    if (slash == kNowhere) return;
    if (take_term(text.substr(slash + 1), requirement_.divisor) != requirement_.sums) {
      refuse("divide a sum by a sum, or a figure of each launch by another");
    }
  }

  // Gives whether it is a sum.
  bool take_term(const std::string& term, std::string& name) const {
    const bool is_sum = term.starts_with("sum(") && term.ends_with(')');
    name = is_sum ? term.substr(4, term.size() - 5) : term;
    if (name.find_first_of("()/") != kNowhere) {
      refuse("compare METRIC, METRIC/METRIC, sum(METRIC) or sum(METRIC)/sum(METRIC)");
    }
    check_figure(name);
    return is_sum || name == "launches";
  }

  void check_figure(const std::string& name) const {
    const std::vector<std::string> known = figure_names(true);
    if (std::ranges::count(known, name) == 0) {
      refuse(fmt::format("there is no metric '{}'{}; name cycles, or a metric of the JSON report",
                         printable(name), guess(name, known)));
    }
    if (!timed_ && std::ranges::count(figure_names(false), name) == 0) {
      refuse(fmt::format("{} needs the timing model: 'warpsim run' without --functional", name));
    }
  }

  // People also give only a part of a long name.
  static std::string guess(const std::string& name, const std::vector<std::string>& known) {
    std::string near = suggestion(name, known);
    const auto whole = std::ranges::find_if(
        known, [&](const std::string& each) { return each.find(name) != kNowhere; });
    if (!near.empty() || name.size() < 4 || whole == known.end()) return near;
    return suggestion(*whole, {whole, 1});
  }

  Requirement requirement_;
  std::string rest_;
  bool timed_;
};

}  // namespace

bool Requirement::holds_for(f64 value) const {
  switch (comparison) {
    case Comparison::AtMost:
      return value <= limit;
    case Comparison::Below:
      return value < limit;
    case Comparison::AtLeast:
      return value >= limit;
    case Comparison::Above:
      return value > limit;
    case Comparison::Equal:
      return value == limit;
    case Comparison::Unequal:
      break;
  }
  return value != limit;
}

Requirement parse_requirement(const std::string& text, bool timed) {
  return Parser(text, timed).parse();
}

}  // namespace warpsim::gate
