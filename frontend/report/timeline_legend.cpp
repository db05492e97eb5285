#include "frontend/report/timeline_legend.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/report/glyphs.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

constexpr size_t kHeadingColumns = 11;

Ink ink_of(char glyph) {
  if (glyph == ' ') return Ink::Plain;
  if (glyph == kSmIdle || glyph == kInFlight) return Ink::Faint;
  const auto* look = std::ranges::find(kStateLooks, glyph, &StateLook::glyph);
  return look == kStateLooks.end() ? Ink::Green : look->ink;
}

class Legend {
 public:
  Legend(const std::set<char>& used, const Terminal& terminal) : used_(used), terminal_(terminal) {}

  void start_group(std::string_view heading) { heading_ = heading; }

  void add(char glyph, std::string_view meaning) {
    if (used_.contains(glyph)) add(paint_glyphs(std::string(1, glyph), terminal_), 1, meaning);
  }

  void add_states(Phase phase) {
    for (const StateLook& look : kStateLooks) {
      if (look.phase == phase) add(look.glyph, look.legend);
    }
  }

  void add(std::string_view sign, size_t sign_columns, std::string_view meaning) {
    const size_t columns = sign_columns + 1 + meaning.size();
    if (!heading_.empty() || line_columns_ + 2 + columns > terminal_.width) {
      text_ += '\n' + padded(std::exchange(heading_, ""), kHeadingColumns);
      line_columns_ = kHeadingColumns;
    } else {
      text_ += "  ";
      line_columns_ += 2;
    }
    text_ += fmt::format("{} {}", sign, meaning);
    line_columns_ += columns;
  }

  std::string text() const { return text_ + '\n'; }

 private:
  const std::set<char>& used_;
  const Terminal& terminal_;
  std::string text_;
  std::string_view heading_;
  size_t line_columns_ = 0;
};

}  // namespace

std::string paint_glyphs(std::string_view glyphs, const Terminal& terminal) {
  std::string text;
  while (!glyphs.empty()) {
    const Ink ink = ink_of(glyphs.front());
    size_t length = 1;
    while (length < glyphs.size() && ink_of(glyphs[length]) == ink) ++length;
    text += terminal.paint(ink, glyphs.substr(0, length));
    glyphs.remove_prefix(length);
  }
  return text;
}

std::string render_legend(const std::set<char>& used, const Terminal& terminal) {
  Legend legend(used, terminal);
  legend.start_group("executing");
  for (const IssueLook& look : kIssueLooks) legend.add(look.glyph, look.legend);
  legend.add(kStillIssuing, "still issuing");
  legend.add(kInFlight, "in flight, and awaited");
  legend.start_group("ready");
  legend.add_states(Phase::Ready);
  legend.start_group("suspended");
  legend.add_states(Phase::Suspended);
  legend.start_group("retired");
  legend.add("blank", 5, "(or not yet started)");
  legend.start_group("SM");
  legend.add(kSmIssues, "issues");
  legend.add(kSmIdle, "idle");
  if (used.contains(kFoldShareUsed)) legend.add("N%", 2, "issues that often");
  legend.start_group("folded");
  if (used.contains(kFoldUsed)) legend.add("(N)", 3, "N cycles with no change");
  return legend.text();
}

}  // namespace warpsim
