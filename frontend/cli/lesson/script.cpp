#include "frontend/cli/lesson/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/cli/lesson/pictures.h"
#include "frontend/cli/values.h"
#include "frontend/text/wording.h"
#include "isa/text.h"

namespace warpsim::lesson {
namespace {

// A paragraph, or a directive with the indented lines below it.
struct Item {
  u32 line = 0;
  std::string directive;  // empty for a paragraph
  std::vector<std::string> lines;

  std::string text() const {
    std::string joined;
    for (const std::string& each : lines) joined += (joined.empty() ? "" : " ") + each;
    return joined;
  }

  std::vector<std::string> words(size_t fewest, std::string_view form) const {
    std::vector<std::string> all = split(text(), " \t");
    std::erase(all, "");
    if (all.size() < fewest) refuse(form);
    return all;
  }

  [[noreturn]] void refuse(std::string_view form) const {
    throw InputError(fmt::format("write this as: {} {}", directive, form));
  }
};

std::vector<Item> items_of(std::string_view script) {
  std::vector<Item> items;
  bool is_open = false;
  for (u32 number = 1; !script.empty(); ++number) {
    const std::string line = printable(script.substr(0, script.find('\n')));
    script.remove_prefix(std::min(script.find('\n'), script.size() - 1) + 1);
    const std::string text = trimmed(line);
    if (number == 1 || text.empty() || line[0] == '#') {
      is_open = false;
      continue;
    }
    if (line[0] == '@') {
      const std::string directive = text.substr(0, text.find(' '));
      items.push_back({number, directive, {trimmed(text.substr(directive.size()))}});
    } else if (is_open && (line[0] == ' ' || items.back().directive.empty())) {
      items.back().lines.push_back(text);
    } else {
      items.push_back({number, "", {text}});
    }
    is_open = true;
  }
  return items;
}

// The first part of the source, between blank lines, that declares the name.
std::string declaration_of(const std::string& name, const Lesson& lesson) {
  for (std::string_view rest = lesson.cuda; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find("\n\n"));
    rest.remove_prefix(std::min(part.size() + 2, rest.size()));
    for (const char* after : {"(", " {", "["}) {
      if (part.find(' ' + name + after) != std::string_view::npos) return std::string(part);
    }
  }
  throw InputError(fmt::format("{} declares no '{}'", lesson.file(".cu"), name));
}

class Performer {
 public:
  Performer(const Lesson& lesson, const Terminal& terminal) : lesson_(lesson), terminal_(terminal) {
    const std::string lead = lesson.number == 0 ? "" : fmt::format("Lesson {}: ", lesson.number);
    performance_.pages.push_back({terminal.paragraph("", lead + title_of(lesson), Ink::Bold)});
  }

  void carry_out(const Item& item) {
    using Step = void (Performer::*)(const Item&);
    static const std::map<std::string, Step> steps = {
        {"", &Performer::paragraph},         {"@banks", &Performer::picture<draw_banks>},
        {"@buffer", &Performer::buffer},     {"@chart", &Performer::table},
        {"@check", &Performer::check},       {"@lanes", &Performer::picture<draw_lanes>},
        {"@let", &Performer::let},           {"@pause", &Performer::pause},
        {"@pipeline", &Performer::pipeline}, {"@predict", &Performer::predict},
        {"@run", &Performer::run},           {"@sectors", &Performer::picture<draw_sectors>},
        {"@show", &Performer::show},         {"@streams", &Performer::streams},
        {"@table", &Performer::table},       {"@timeline", &Performer::picture<draw_timelines>},
        {"@try", &Performer::try_command},
    };
    if (const auto step = steps.find(item.directive); step != steps.end()) {
      (this->*step->second)(item);
      return;
    }
    std::vector<std::string> names;
    names.reserve(steps.size());
    for (const auto& step : steps) names.push_back(step.first);
    throw InputError(fmt::format("'{}' is not a directive{}; docs/lessons.md lists them",
                                 item.directive, suggestion(item.directive, names)));
  }

  Performance finish() && { return std::move(performance_); }

 private:
  void add(const std::string& text) { performance_.pages.back().text += '\n' + text; }

  void add_figures(const std::string& owner, const Figures& figures) {
    for (const auto& [name, values] : figures) figures_[fmt::format("{}.{}", owner, name)] = values;
  }

  void paragraph(const Item& item) { add(terminal_.paragraph("", fill_in(item.text(), figures_))); }

  void pause(const Item& /*item*/) { performance_.pages.emplace_back(); }

  void predict(const Item& item) {
    add(terminal_.paragraph("Predict: ", fill_in(item.text(), figures_), Ink::Bold));
    performance_.pages.back().ends_in_question = true;
    pause(item);
  }

  void show(const Item& item) {
    for (const std::string& name : item.words(1, "NAME...")) {
      const std::string code = declaration_of(name, lesson_);
      std::string text;
      for (size_t at = 0, end = 0; at < code.size(); at = end + 1) {
        end = std::min(code.find('\n', at), code.size());
        text += "  " + terminal_.paint(Ink::Cyan, printable(code.substr(at, end - at))) + '\n';
      }
      add(text);
    }
  }

  void run(const Item& item) {
    const std::vector<std::string> words = item.words(2, "NAME OPTION...");
    runs_[words[0]] = run_experiment(lesson_, std::span(words).subspan(1));
    add_figures(words[0], runs_[words[0]].figures);
  }

  void streams(const Item& item) {
    const std::vector<std::string> words = item.words(3, "NAME RUN --bytes N --pieces N");
    pipelines_[words[0]] = run_pipeline(named(words[1], runs_), std::span(words).subspan(2));
    add_figures(words[0], pipelines_[words[0]].figures());
  }

  void let(const Item& item) {
    const std::vector<std::string> sides = split(item.text(), "=");
    if (sides.size() != 2) item.refuse("NAME = FORMULA");
    figures_[sides[0]] = {evaluate(sides[1], figures_)};
  }

  void check(const Item& item) {
    const std::string text = item.text();
    const size_t mark = text.find(" because ");
    if (mark == std::string::npos) item.refuse("COMPARISON because REASON");
    const std::string comparison = text.substr(0, mark);
    performance_.checks.push_back({{lesson_.file(".lesson"), item.line},
                                   comparison,
                                   text.substr(mark + 1),
                                   judge(comparison, figures_)});
  }

  void table(const Item& item) {
    std::vector<std::vector<std::string>> rows;
    std::vector<f64> bars;
    for (const std::string& line : item.lines) {
      std::vector<std::string>& cells = rows.emplace_back(split(line, "|"));
      if (cells.size() != rows.front().size() || cells.empty()) {
        item.refuse("HEADING | HEADING..., and below it indented rows of as many cells");
      }
      if (const std::string& last = cells.back(); item.directive == "@chart" && rows.size() > 1) {
        if (!last.starts_with('{') || !last.ends_with('}'))
          item.refuse("rows that end in {FORMULA}");
        bars.push_back(evaluate(last.substr(1, last.find_first_of("%}") - 1), figures_));
      }
      for (std::string& cell : cells) cell = fill_in(cell, figures_);
    }
    add(draw_table(std::move(rows), bars, terminal_));
  }

  void buffer(const Item& item) {
    const std::vector<std::string> words = item.words(2, "RUN.BUFFER COLUMNS");
    add(draw_buffer(figure_named(words[0], figures_),
                    parse_number("COLUMNS", words[1], 1, kWarpSize), terminal_));
  }

  template <auto Draw>
  void picture(const Item& item) {
    add(Draw(subjects(item, runs_), terminal_));
  }

  void pipeline(const Item& item) { add(draw_pipelines(subjects(item, pipelines_), terminal_)); }

  // A command that a shell takes as it is printed.
  void try_command(const Item& item) {
    std::string text;
    if (!std::exchange(has_tried_, true) && lesson_.number != 0) {
      text = fmt::format("  warpsim lesson {} --save .\n", lesson_.name);
    }
    const char* lead = "  ";
    for (const std::string& line : item.lines) {
      for (const std::string& part : wrapped(line, terminal_.width - 8)) {
        text += std::exchange(lead, " \\\n      ") + part;
      }
    }
    add(text + '\n');
  }

  template <class T>
  static const T& named(const std::string& name, const std::map<std::string, T>& all) {
    if (const auto found = all.find(name); found != all.end()) return found->second;
    throw InputError(fmt::format("no line above this one makes '{}'", name));
  }

  template <class T>
  std::vector<Captioned<T>> subjects(const Item& item, const std::map<std::string, T>& all) const {
    std::vector<Captioned<T>> found;
    for (const std::string& line : item.lines) {
      const std::vector<std::string> cells = split(line, "|");
      if (cells.size() != 2) item.refuse("NAME | CAPTION, with any more on indented lines");
      found.push_back({fill_in(cells[1], figures_), &named(cells[0], all)});
    }
    return found;
  }

  const Lesson& lesson_;
  const Terminal& terminal_;
  Figures figures_ = {{"warp_size", {kWarpSize}}};
  std::map<std::string, Experiment> runs_;
  std::map<std::string, Pipeline> pipelines_;
  Performance performance_;
  bool has_tried_ = false;
};

}  // namespace

std::string title_of(const Lesson& lesson) {
  return trimmed(printable(lesson.script.substr(0, lesson.script.find('\n'))));
}

Performance perform(const Lesson& lesson, const Terminal& terminal) {
  Performer performer(lesson, terminal);
  for (const Item& item : items_of(lesson.script)) {
    try {
      performer.carry_out(item);
    } catch (const InputError& error) {
      throw InputError({lesson.file(".lesson"), item.line}, error.what());
    }
  }
  return std::move(performer).finish();
}

}  // namespace warpsim::lesson
