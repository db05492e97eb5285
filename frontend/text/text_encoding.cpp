#include "frontend/text/text_encoding.h"

#include <iconv.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <iterator>
#include <optional>

#include "isa/text.h"
#include "isa/types.h"

namespace warpsim {
namespace {

// Empty unless all the bytes are of that encoding.
std::optional<std::string> converted(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional(std::move(text)) : std::nullopt;
}

// Keeps what is UTF-8, and takes each other byte for Latin-1.
std::string mended(std::string_view bytes) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string text;
  text.reserve(bytes.size());
  for (const auto* next = bytes.begin(); next != bytes.end();) {
    const auto* const start = next;
    boost::locale::utf::code_point letter = Utf8::decode(next, bytes.end());
    if (!boost::locale::utf::is_valid_codepoint(letter)) {
      letter = static_cast<u8>(*start);
      next = start + 1;
    }
    Utf8::encode(letter, std::back_inserter(text));
  }
  return text;
}

bool is_high(char byte) { return static_cast<u8>(byte) >= 0x80; }

// An accent and the letter after it are GBK too, but most Chinese characters are two high bytes.
bool looks_chinese(std::string_view bytes) {
  s64 votes = 0;
  for (size_t at = 0; at + 1 < bytes.size(); ++at) {
    if (is_high(bytes[at])) votes += is_high(bytes[++at]) ? 1 : -1;
  }
  return votes > 0;
}

}  // namespace

std::string to_utf8(std::string bytes) {
  if (std::ranges::none_of(bytes, is_high)) return bytes;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    if (auto text = converted(bytes, "UTF-16")) return std::move(*text);
  }
  bytes = std::string(without_byte_order_mark(bytes));
  std::string text = mended(bytes);
  if (text == bytes || !looks_chinese(bytes)) return text;
  return converted(bytes, "GBK").value_or(text);
}

}  // namespace warpsim
