#include "frontend/report/finding.h"

#include <fmt/format.h>

#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"

namespace warpsim {
namespace {

// The kind of a bad access reads as an adjective: "misaligned read of 8 bytes".
std::string headline(const Finding& finding) {
  const std::string_view kind = to_string(finding.kind);
  const bool names_its_kind = finding.message.starts_with(kind) ||
                              finding.kind == FindingKind::Unsupported ||
                              finding.kind == FindingKind::Trap;
  if (names_its_kind) return finding.message;
  const bool is_access = finding.kind == FindingKind::OutOfBounds ||
                         finding.kind == FindingKind::Misaligned ||
                         finding.kind == FindingKind::UseAfterFree;
  return fmt::format("{}{} {}", kind, is_access ? "" : ":", finding.message);
}

std::string render_note(const Note& note, const std::string& label, Sources& sources,
                        const Terminal& terminal) {
  const Origin& origin = note.origin;
  const Place place = source_place(origin);
  const std::string where = place.file.empty() ? "warpsim" : printable(to_string(place));
  std::string text = fmt::format("{} {} {}\n", terminal.paint(Ink::Bold, where + ":"), label,
                                 printable(note.message));

  const std::string number = fmt::format("{:>5}", place.line);
  const bool has_cuda_line = origin.source != origin.ptx;
  if (const std::string line = sources.line(place); has_cuda_line && !line.empty()) {
    text += clipped(fmt::format("{} | {}", number, line), terminal.width) + '\n';
  }
  std::string detail = origin.text;
  if (has_cuda_line && !detail.empty()) detail += fmt::format(" ({})", brief(origin.ptx));
  if (!note.culprit.empty()) detail += (detail.empty() ? "in " : ", in ") + note.culprit;
  if (!detail.empty()) text += fmt::format("{:{}} = {}\n", "", number.size(), printable(detail));
  return text;
}

// Code from a program's memory is in no file, so its PTX line alone leads nowhere.
std::string way_to_the_source(const Finding& finding, Sources& sources) {
  const Origin& origin = finding.origin;
  const bool is_lost =
      origin.source == origin.ptx && origin.ptx.line != 0 && sources.line(origin.ptx).empty();
  if (!is_lost || finding.kernel.empty()) return "";
  return fmt::format(
      "      = in {}; for its source line, build with -lineinfo, or in Numba lineinfo=True\n",
      demangle(finding.kernel).plain);
}

}  // namespace

std::string with_its_kind(std::string_view kind, const std::string& message) {
  return message.starts_with(kind) ? message : fmt::format("{}: {}", kind, message);
}

std::string render_finding(const Finding& finding, Sources& sources, const Terminal& terminal) {
  std::string text = render_note({headline(finding), finding.origin, finding.culprit},
                                 terminal.paint(Ink::Red, "error:"), sources, terminal);
  text += way_to_the_source(finding, sources);
  for (const Note& note : finding.notes)
    text += render_note(note, terminal.paint(Ink::Cyan, "note:"), sources, terminal);
  return text;
}

}  // namespace warpsim
