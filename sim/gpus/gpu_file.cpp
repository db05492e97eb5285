#include "sim/gpus/gpu_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "isa/diagnostics.h"
#include "isa/text.h"
#include "sim/gpus/keys.h"

namespace warpsim {
namespace {

constexpr s64 kFormat = 1;
constexpr s64 kMaxDots = 5000;

constexpr auto kBuiltIn = std::to_array<BuiltInGpu>({
#include "built_in_gpus.inc"
});

// Reads one value into its key's field.
struct Assign {
  const Key& key;
  const toml::node& node;
  const Place& place;

  [[noreturn]] void refuse(const std::string& wanted) const {
    std::ostringstream given;
    node.visit([&](const auto& value) { given << value; });
    throw InputError(place,
                     fmt::format("{} must be {}, not {:.60}", key.name, wanted, given.str()));
  }

  f64 number(const toml::node& from, bool whole, std::string_view wanted) const {
    const f64 value = from.is_number() ? from.value<f64>().value_or(NAN) : NAN;
    const bool in_range = value >= key.least && value <= key.most;
    if (!in_range || (whole && value != std::floor(value)) ||
        (key.power_of_two && !std::has_single_bit(static_cast<u32>(value)))) {
      refuse(fmt::format("{} from {:.0f} to {:.0f}", key.power_of_two ? "a power of two" : wanted,
                         key.least, key.most));
    }
    return value;
  }

  std::vector<u32> numbers(std::string_view wanted) const {
    if (!node.is_array()) refuse(std::string(wanted));
    std::vector<u32> values;
    for (const toml::node& element : *node.as_array()) {
      values.push_back(static_cast<u32>(number(element, true, wanted)));
    }
    return values;
  }

  void operator()(u32* field) const {
    *field = static_cast<u32>(number(node, true, "a whole number"));
  }
  void operator()(f64* field) const { *field = number(node, false, "a number"); }
  void operator()(Version field) const {
    *field.tenths = static_cast<u32>(std::lround(10 * number(node, false, "a number")));
  }
  void operator()(std::vector<u32>* field) const { *field = numbers("a list of whole numbers"); }
  void operator()(Dim3* field) const {
    const std::vector<u32> values = numbers("a list of three whole numbers");
    if (values.size() != 3) refuse("a list of three whole numbers");
    *field = {values[0], values[1], values[2]};
  }
  void operator()(bool* field) const {
    if (!node.is_boolean()) refuse("true or false");
    *field = node.value_or(false);
  }
  void operator()(std::string* field) const {
    if (!node.is_string()) refuse("text in quotes");
    *field = node.value_or(std::string());
  }
  void operator()(Choice field) const {
    std::string word = lower_case(node.value_or(std::string()));
    std::ranges::replace(word, '_', '-');
    const auto found = std::ranges::find(field.words, word);
    if (found == field.words.end()) refuse(fmt::format("one of {}", fmt::join(field.words, ", ")));
    *field.value = static_cast<u8>(found - field.words.begin());
  }
};

struct Print {
  std::string operator()(auto* field) const { return fmt::format("{}", *field); }
  std::string operator()(Version field) const {
    return fmt::format("{:.1f}", *field.tenths / 10.0);
  }
  std::string operator()(std::vector<u32>* field) const {
    return fmt::format("[{}]", fmt::join(*field, ", "));
  }
  std::string operator()(Dim3* field) const {
    return fmt::format("[{}, {}, {}]", field->x, field->y, field->z);
  }
  std::string operator()(Choice field) const {
    return fmt::format("\"{}\"", field.words[*field.value]);
  }
  std::string operator()(std::string* field) const {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(*field), toml::format_flags::allow_unicode_strings);
    return quoted.str();
  }
};

const BuiltInGpu& find_built_in(std::string_view name, const std::optional<Place>& place) {
  const auto* found = std::ranges::find(kBuiltIn, lower_case(name), &BuiltInGpu::name);
  if (found != kBuiltIn.end()) return *found;
  std::vector<std::string> names;
  names.reserve(kBuiltIn.size());
  for (const BuiltInGpu& gpu : kBuiltIn) names.emplace_back(gpu.name);
  const std::string message = fmt::format("there is no GPU '{}'{}; the built-in ones are {}", name,
                                          suggestion(name, names), fmt::join(names, ", "));
  throw place ? InputError(*place, message) : InputError(message);
}

// toml++ recurses once for each part of a dotted key, with no limit.
void check_depth(std::string_view text, const Place& place) {
  if (std::ranges::count(text, '.') <= kMaxDots) return;
  throw InputError(place, fmt::format("it has more than {} dots; remove some comments", kMaxDots));
}

// "SM.Max-Warps" is sm.max_warps.
std::string plain_key(std::string_view written) {
  std::string name = lower_case(written);
  std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return name;
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

// A key is either misspelt, or in the wrong section.
std::string suggest_key(const std::string& name, std::span<const Key> keys) {
  std::vector<std::string> names = {"base", "format"};
  std::vector<std::string> namesakes;
  for (const Key& key : keys) {
    names.push_back(key.name);
    if (last_part(key.name) == last_part(name)) namesakes.push_back(key.name);
  }
  if (namesakes.empty()) return suggestion(name, names);
  if (std::string close = suggestion(name, namesakes); !close.empty()) return close;
  return fmt::format(" (did you mean '{}'?)", fmt::join(namesakes, "' or '"));
}

class Reader {
 public:
  void read_file(std::string_view text, const std::string& file) {
    check_depth(text, {file});
    toml::table table;
    try {
      table = toml::parse(text);
    } catch (const toml::parse_error& error) {
      throw InputError({file, error.source().begin.line},
                       fmt::format("this is not TOML: {} (`warpsim gpus h100` prints a GPU file)",
                                   error.description()));
    }
    for (const auto& [name, node] : table) {
      const Place place{file, node.source().begin.line};
      if (lower_case(name) == "format" && node.value_or(s64{0}) != kFormat) {
        throw InputError(place,
                         node.value_or(s64{0}) > kFormat
                             ? "this warpsim reads GPU files of format 1; use a newer warpsim"
                             : "the format is a number, with no quotes: write format = 1");
      }
      if (lower_case(name) == "base") {
        const BuiltInGpu& base = find_built_in(node.value_or(std::string()), place);
        read_file(base.toml, std::string(base.name));
      }
    }
    std::set<std::string> given;
    read_table(table, "", file, given);
  }

  void read_setting(const std::string& setting) {
    const Place place{"--set " + setting};
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(place, "write KEY=VALUE, as in sm.count=4");
    const std::string value = trimmed(setting.substr(equals + 1));
    check_depth(value, {"--set"});
    toml::table parsed;
    try {
      parsed = toml::parse("value = " + value);
    } catch (const toml::parse_error&) {
      parsed.insert("value", value);  // a word needs no quotes on a command line
    }
    assign(plain_key(trimmed(setting.substr(0, equals))), *parsed.get("value"), place);
  }

  Gpu finish(const std::string& file) && {
    for (const Key& key : keys_) {
      if (sources_.contains(key.name)) continue;
      throw InputError({file}, fmt::format("{} is missing; add it, or put base = \"h100\" on the "
                                           "first line to take that GPU's figures",
                                           key.name));
    }
    if (const auto contradiction = find_contradiction(gpu_)) {
      const auto set_last = std::ranges::max(
          contradiction->keys, {}, [&](const std::string& name) { return sources_[name].order; });
      throw InputError(sources_[set_last].place, contradiction->problem);
    }
    gpu_.name = std::filesystem::path(file).stem().string();
    return std::move(gpu_);
  }

 private:
  struct Source {
    Place place;
    u32 order = 0;
  };

  void read_table(const toml::table& table, const std::string& prefix, const std::string& file,
                  std::set<std::string>& given) {
    for (const auto& [part, node] : table) {
      const std::string name = prefix + plain_key(part);
      if (node.is_table()) {
        read_table(*node.as_table(), name + ".", file, given);
      } else if (name != "base" && name != "format") {
        const Place place{file, node.source().begin.line};
        if (!given.insert(name).second)
          throw InputError(place, fmt::format("{} is given twice; remove one", name));
        assign(name, node, place);
      }
    }
  }

  void assign(const std::string& name, const toml::node& node, const Place& place) {
    const auto key = std::ranges::find(keys_, name, &Key::name);
    if (key == keys_.end()) {
      if (name.ends_with(".base")) throw InputError(place, "move `base` above the first [section]");
      throw InputError(
          place, fmt::format("there is no key '{:.80}'{}; `warpsim gpus h100` shows them all", name,
                             suggest_key(name, keys_)));
    }
    std::visit(Assign{*key, node, place}, key->field);
    sources_[name] = {place, ++assignments_};
  }

  Gpu gpu_;
  std::vector<Key> keys_ = keys_of(gpu_);
  std::map<std::string, Source> sources_;
  u32 assignments_ = 0;
};

}  // namespace

std::span<const BuiltInGpu> built_in_gpus() { return kBuiltIn; }

Gpu built_in_gpu(std::string_view name, std::span<const std::string> settings) {
  const BuiltInGpu& gpu = find_built_in(name, std::nullopt);
  return parse_gpu(gpu.toml, std::string(gpu.name), settings);
}

Gpu parse_gpu(std::string_view toml, const std::string& file,
              std::span<const std::string> settings) {
  Reader reader;
  reader.read_file(toml, file);
  for (const std::string& setting : settings) reader.read_setting(setting);
  return std::move(reader).finish(file);
}

std::string to_toml(const Gpu& gpu) {
  Gpu copy = gpu;
  std::string text = fmt::format("format = {}\n", kFormat);
  std::string section;
  for (const Key& key : keys_of(copy)) {
    const size_t dot = key.name.rfind('.');
    if (key.name.substr(0, dot) != section) {
      section = key.name.substr(0, dot);
      text += fmt::format("\n[{}]\n", section);
    }
    text += fmt::format("{} = {}\n", key.name.substr(dot + 1), std::visit(Print{}, key.field));
  }
  return text;
}

}  // namespace warpsim
