#include "frontend/cli/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/cli/values.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"

namespace warpsim {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthOffset = 8;  // after the magic and two bytes of version
constexpr size_t kAlignment = 64;
constexpr size_t kMaxDimensions = 64;

[[noreturn]] void fail_as_damaged() {
  throw InputError("its .npy header is damaged or cut short; save it again with numpy.save");
}

// The header is a Python dict: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
std::string_view text_after(std::string_view header, std::string_view key) {
  const size_t value = header.find_first_not_of("'\": ", header.find(':', header.find(key)));
  if (value == std::string_view::npos) fail_as_damaged();
  return header.substr(value);
}

const ElementType& type_of(std::string_view description) {
  const std::string_view code = description.substr(std::min<size_t>(1, description.size()));
  if (code == "b1") return element_type("u8");
  for (const ElementType& type : element_types()) {
    if (code == fmt::format("{}{}", type.numpy_kind, type.bytes)) return type;
  }
  throw InputError(fmt::format(
      "its elements ('{}') are not integers or floats of 32 or 64 bits; convert them with "
      ".astype(), or pass their bits with .view()",
      printable(description)));
}

std::vector<u64> shape_of(std::string_view text) {
  const size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) fail_as_damaged();
  std::vector<u64> shape;
  for (const std::string& size : split(text.substr(1, close - 1), ",L")) {  // Python 2 wrote 3L
    if (!size.empty()) shape.push_back(parse_number("a size in its shape", size, 0, ~u64{0}));
  }
  if (shape.size() > kMaxDimensions) fail_as_damaged();
  return shape;
}

void check_size(const Array& array) {
  u64 bytes = array.type->bytes;
  for (const u64 size : array.shape) {
    if (__builtin_mul_overflow(bytes, size, &bytes)) fail_as_damaged();
  }
  if (bytes == array.bytes.size()) return;
  throw InputError(fmt::format("its shape ({}) needs {}, but it holds {}; save it again",
                               fmt::join(array.shape, ", "), counted(bytes, "byte"),
                               with_commas(array.bytes.size())));
}

}  // namespace

bool is_npy(std::string_view contents) { return contents.starts_with(kMagic); }

Array parse_npy(std::string contents) {
  if (!is_npy(contents)) throw InputError("it is not a .npy file; save it with numpy.save");
  if (contents.size() < kLengthOffset + 4) fail_as_damaged();
  const size_t header_start = kLengthOffset + (contents[kMagic.size()] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t at = header_start; at-- > kLengthOffset;) {
    length = length << 8 | static_cast<u8>(contents[at]);
  }
  if (length > contents.size() - header_start) fail_as_damaged();
  const std::string header = contents.substr(header_start, length);
  contents.erase(0, header_start + length);

  std::string_view description = text_after(header, "descr");
  description = description.substr(0, description.find_first_of("'\""));
  Array array{&type_of(description), shape_of(text_after(header, "shape")), std::move(contents)};
  if (text_after(header, "fortran_order").starts_with("True") && array.shape.size() > 1) {
    throw InputError("it is in Fortran order; save numpy.ascontiguousarray() of it");
  }
  check_size(array);
  if (description.starts_with('>')) {
    for (auto at = array.bytes.begin(); at != array.bytes.end(); at += array.type->bytes) {
      std::reverse(at, at + array.type->bytes);
    }
  }
  return array;
}

std::string npy_header(const ElementType& type, const std::vector<u64>& shape) {
  std::string dict = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type.bytes == 1 ? '|' : '<', type.numpy_kind, type.bytes,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const size_t start = kLengthOffset + 2;
  dict.resize(round_up(start + dict.size() + 1, kAlignment) - start - 1, ' ');
  dict += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(dict.size()),
                                          static_cast<char>(dict.size() >> 8)};
  return std::string(kMagic) + version_and_length + dict;
}

}  // namespace warpsim
