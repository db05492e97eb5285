#include "frontend/hardware/counters/csv.h"

#include <algorithm>

#include "frontend/text/text_encoding.h"
#include "isa/text.h"

namespace warpsim::hardware {
namespace {

std::vector<std::string> fields_of(std::string_view line, char separator) {
  std::vector<std::string> fields(1);
  bool is_quoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (is_quoted && line.substr(at).starts_with("\"\"")) {
      fields.back() += line[at++];
    } else if (line[at] == '"') {
      is_quoted = !is_quoted;
    } else if (line[at] == separator && !is_quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[at];
    }
  }
  for (std::string& field : fields) {
    field.erase(field.find_last_not_of(' ') + 1);
    field.erase(0, field.find_first_not_of(' '));
  }
  return fields;
}

// 0 if the line is not the heading.
char separator_of(std::string_view line, std::string_view heading_field) {
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<std::string> fields = fields_of(lower_case(line), separator);
    if (fields.size() > 1 && std::ranges::count(fields, lower_case(heading_field)) > 0) {
      return separator;
    }
  }
  return 0;
}

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view bytes, std::string_view heading_field) {
  const std::string text = to_utf8(std::string(bytes));
  std::vector<CsvRow> rows;
  char separator = 0;
  std::string_view rest = text;
  for (u32 number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1));
    if (separator == 0) separator = separator_of(line, heading_field);
    if (separator != 0 && line.find(separator) != std::string_view::npos) {
      rows.push_back({number, fields_of(line, separator)});
    }
  }
  return rows;
}

}  // namespace warpsim::hardware
