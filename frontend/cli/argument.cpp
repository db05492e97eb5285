#include "frontend/cli/argument.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <random>
#include <utility>

#include "frontend/cli/command_line.h"
#include "frontend/cli/files.h"
#include "frontend/cli/npy.h"
#include "frontend/cli/values.h"
#include "frontend/text/wording.h"
#include "isa/diagnostics.h"
#include "isa/text.h"

namespace warpsim {
namespace {

constexpr f64 kLargestExactInteger = 0x1p53;

// The parts of a buffer's spec after its kind.
struct Request {
  std::string_view text;
  std::vector<std::string> fields;
  size_t position;
  u64 most_bytes;
};

void set_contents(Argument& argument, Array array) {
  if (array.bytes.empty()) throw InputError("it has no elements");
  argument.type = array.type;
  argument.shape = std::move(array.shape);
  argument.bytes = array.bytes.size();
  argument.fill = [bytes = std::move(array.bytes)](std::span<std::byte> out) {
    std::memcpy(out.data(), bytes.data(), bytes.size());
  };
}

void set_size(Argument& argument, const Request& request) {
  argument.type = &element_type(request.fields[0]);
  const u64 count = parse_number("the count", request.fields[1], 1, ~u64{0});
  if (count > request.most_bytes / argument.type->bytes) {
    throw InputError(fmt::format("it does not fit in the GPU's {}", byte_size(request.most_bytes)));
  }
  argument.shape = {count};
  argument.bytes = count * argument.type->bytes;
}

f64 number_or(f64 usual, const Argument& argument, const Request& request, size_t field) {
  if (field >= request.fields.size()) return usual;
  f64 number = 0;
  const bool is_number =
      element_type("f64").parse(request.fields[field], reinterpret_cast<std::byte*>(&number));
  if (!is_number || (!argument.type->is_float() && number != std::trunc(number))) {
    throw InputError(fmt::format("'{}' is not a {}number", request.fields[field],
                                 argument.type->is_float() ? "" : "whole "));
  }
  return number;
}

void require_in_range(const ElementType& type, f64 number) {
  if (type.is_float()) return;
  std::array<std::byte, sizeof(u64)> element{};
  if (std::isnan(number) || std::abs(number) > kLargestExactInteger ||
      !type.parse(fmt::to_string(static_cast<s64>(number)), element.data())) {
    throw InputError(fmt::format("it would reach {}, which is too far for {}", number, type.name));
  }
}

void make_zeros(Argument& argument, const Request& request) {
  set_size(argument, request);
  argument.fill = [](std::span<std::byte> /*zeroed*/) {};
}

void make_ramp(Argument& argument, const Request& request) {
  set_size(argument, request);
  const f64 start = number_or(0, argument, request, 2);
  const f64 step = number_or(1, argument, request, 3);
  require_in_range(*argument.type, start);
  require_in_range(*argument.type, start + step * static_cast<f64>(argument.shape[0] - 1));
  argument.fill = [=, type = argument.type](std::span<std::byte> out) {
    for (u64 i = 0; i * type->bytes < out.size(); ++i) {
      type->store(start + step * static_cast<f64>(i), &out[i * type->bytes]);
    }
  };
}

// The standard fixes the engine's output but not that of its distributions, so none is used.
void make_random(Argument& argument, const Request& request) {
  set_size(argument, request);
  const u64 seed = request.fields.size() > 2
                       ? parse_number("the seed", request.fields[2], 0, ~u64{0})
                       : request.position;
  const f64 below = number_or(argument.type->is_float() ? 1 : 100, argument, request, 3);
  if (!std::isfinite(below) || below <= 0) throw InputError("BELOW must be more than 0");
  require_in_range(*argument.type, below - 1);
  // With more bits than a float has, a number could round up to 1.
  const int bits = argument.type->name == "f32" ? 24 : 53;
  argument.fill = [=, type = argument.type](std::span<std::byte> out) {
    std::mt19937_64 engine(seed);
    for (size_t at = 0; at < out.size(); at += type->bytes) {
      type->store(below * std::ldexp(static_cast<f64>(engine() >> (64 - bits)), -bits), &out[at]);
    }
  };
}

void make_list(Argument& argument, const Request& request) {
  const ElementType& type = element_type(request.fields[0]);
  const std::vector<std::string> numbers = split(request.fields[1], ",");
  std::string bytes(numbers.size() * type.bytes, '\0');
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!type.parse(numbers[i], reinterpret_cast<std::byte*>(&bytes[i * type.bytes]))) {
      throw InputError(type.explain_refusal(numbers[i]));
    }
  }
  set_contents(argument, {&type, {numbers.size()}, std::move(bytes)});
}

void make_from_file(Argument& argument, const Request& request) {
  const ElementType* type =
      request.fields.size() > 1 ? find_element_type(request.fields[0]) : nullptr;
  const std::string file(type ? request.text.substr(request.text.find(':') + 1) : request.text);
  std::string contents = read_file(file, request.most_bytes, "a buffer on this GPU");
  if (is_npy(contents) || has_ending(file, ".npy")) {
    set_contents(argument, parse_npy(std::move(contents)));
    if (!type || type == argument.type) return;
    throw InputError(fmt::format("the file holds {}, not {}", argument.type->name, type->name));
  }
  for (const char* ending : {".csv", ".tsv", ".txt", ".npz"}) {
    if (!has_ending(file, ending)) continue;
    throw InputError(fmt::format(
        "a {} file would be read as raw bytes; save one array with numpy.save, or use list:",
        ending));
  }
  if (!type) throw InputError(fmt::format("a raw file needs a type, as in file:f32:{}", file));
  if (contents.size() % type->bytes != 0) {
    throw InputError(fmt::format("its {} are not a whole number of {} elements",
                                 counted(contents.size(), "byte"), type->name));
  }
  const u64 count = contents.size() / type->bytes;
  set_contents(argument, {type, {count}, std::move(contents)});
}

struct BufferKind {
  std::string_view name, form;
  size_t least_fields, most_fields;
  void (*make)(Argument&, const Request&);
};

constexpr std::array<BufferKind, 5> kBufferKinds = {{
    {"zeros", "zeros:TYPE:COUNT, as in zeros:f32:1000", 2, 2, make_zeros},
    {"ramp", "ramp:TYPE:COUNT[:START[:STEP]], as in ramp:f32:1000", 2, 4, make_ramp},
    {"random", "random:TYPE:COUNT[:SEED[:BELOW]], as in random:f32:1000:7", 2, 4, make_random},
    {"list", "list:TYPE:A,B,..., as in list:i32:3,1,4", 2, 2, make_list},
    {"file", "file:NAME.npy or file:TYPE:NAME", 1, ~size_t{0}, make_from_file},
}};

bool is_name(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<u8>(text[0])) == 0 &&
         std::ranges::all_of(text,
                             [](u8 letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

void read_value(Argument& argument, std::string_view text, size_t position, u64 most_bytes) {
  const size_t colon = text.find(':');
  const std::string head = lower_case(text.substr(0, colon));
  const std::string_view rest = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  const auto* kind = std::ranges::find(kBufferKinds, head, &BufferKind::name);
  if (kind != kBufferKinds.end()) {
    const Request request{rest, split(rest, ":"), position, most_bytes};
    const size_t fields = rest.empty() ? 0 : request.fields.size();
    if (fields < kind->least_fields || fields > kind->most_fields) {
      throw InputError(fmt::format("write {}", kind->form));
    }
    kind->make(argument, request);
  } else if (has_ending(text, ".npy")) {
    make_from_file(argument, {text, {}, position, most_bytes});
  } else if (colon == std::string_view::npos) {
    argument.number = text;
  } else if (argument.type = find_element_type(head); argument.type) {
    argument.number = rest;
  } else {
    std::vector<std::string> kinds;
    kinds.reserve(kBufferKinds.size());
    for (const BufferKind& known : kBufferKinds) kinds.emplace_back(known.name);
    throw InputError(fmt::format("'{}' is no type and no kind of buffer{}; the kinds are {}", head,
                                 suggestion(head, kinds), fmt::join(kinds, ", ")));
  }
}

}  // namespace

Argument parse_argument(const std::string& spec, size_t position, u64 most_bytes) {
  Argument argument{.spec = spec, .name = fmt::format("arg{}", position)};
  std::string_view text = spec;
  if (const size_t sign = text.find('=');
      sign != std::string_view::npos && is_name(text.substr(0, sign))) {
    argument.name = text.substr(0, sign);
    text.remove_prefix(sign + 1);
  }
  try {
    read_value(argument, text, position, most_bytes);
  } catch (const InputError& error) {
    refuse_argument(argument, error.what());
  }
  return argument;
}

void refuse_argument(const Argument& argument, std::string_view fault) {
  constexpr size_t kSpecColumns = 60;
  throw InputError(
      fmt::format("--arg {}: {}", clipped(printable(argument.spec), kSpecColumns), fault));
}

}  // namespace warpsim
