// Strings and containers to JSON and back. Reading throws Json::exception for another shape.
#pragma once

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "isa/types.h"

namespace warpsim {

// `Self` derives from this, and adds the overloads for its numbers and structs. They are members so
// that each can call those that follow it.
template <class Self>
class JsonCodec {
  friend Self;
  JsonCodec() = default;

 public:
  using Json = nlohmann::json;

  // JSON holds only UTF-8, and a path, or what a program prints, may be any bytes. So each byte
  // goes as the character with its number.
  static Json write(const std::string& bytes) {
    std::string text;
    for (const u8 byte : bytes) {
      if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
      text += static_cast<char>(byte >= 0x80 ? byte & 0xBF : byte);
    }
    return text;
  }
  static void read(const Json& json, std::string& bytes) {
    u8 high_bits = 0;
    for (const u8 byte : json.get_ref<const std::string&>()) {
      if (byte >= 0xC0) {
        high_bits = static_cast<u8>(byte << 6);
      } else {
        bytes += static_cast<char>(byte >= 0x80 ? high_bits | (byte & 0x3F) : byte);
      }
    }
  }

  template <class T>
  static Json write(const std::optional<T>& value) {
    return value ? Self::write(*value) : Json();
  }
  template <class T>
  static void read(const Json& json, std::optional<T>& value) {
    if (!json.is_null()) value = read<T>(json);
  }

  template <class Key, class Value>
  static Json write(const std::pair<Key, Value>& entry) {
    return Json::array({Self::write(entry.first), Self::write(entry.second)});
  }
  static Json write(const std::ranges::range auto& elements) {
    Json json = Json::array();
    for (const auto& element : elements) json.push_back(Self::write(element));
    return json;
  }
  template <class T>
  static void read(const Json& json, std::vector<T>& elements) {
    for (const Json& element : json.get_ref<const Json::array_t&>())
      elements.push_back(read<T>(element));
  }
  template <class T, size_t kSize>
  static void read(const Json& json, std::array<T, kSize>& elements) {
    for (size_t i = 0; i < kSize; ++i) Self::read(json.at(i), elements[i]);
  }
  template <class Key, class Value>
  static void read(const Json& json, std::map<Key, Value>& entries) {
    for (const Json& entry : json.get_ref<const Json::array_t&>())
      entries[read<Key>(entry.at(0))] = read<Value>(entry.at(1));
  }

  template <class T>
  static T read(const Json& json) {
    T value{};
    Self::read(json, value);
    return value;
  }
};

}  // namespace warpsim
