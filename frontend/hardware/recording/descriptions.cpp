#include "frontend/hardware/recording/descriptions.h"

#include <bit>
#include <limits>
#include <nlohmann/json.hpp>

#include "frontend/session/json_codec.h"
#include "isa/diagnostics.h"

namespace warpsim::hardware {
namespace {

using Json = nlohmann::json;

// Each lists the keys of one struct, for writing and for reading alike.
void keys(Provenance& it, auto key) {
  key("gpu", it.gpu);
  key("compute_capability", it.compute_capability);
  key("sm_count", it.sm_count);
  key("driver", it.driver);
  key("toolkit", it.toolkit);
  key("warpsim", it.warpsim);
  key("command", it.command);
  key("output", it.output);
  key("exit_status", it.exit_status);
  key("seconds", it.seconds);
  key("why_no_counters", it.why_no_counters);
}

void keys(RecordedModule& it, auto key) {
  key("name", it.name);
  key("units", it.units);
  key("variables", it.variables);
}

void keys(Dim3& it, auto key) {
  key("x", it.x);
  key("y", it.y);
  key("z", it.z);
}

void keys(RecordedBuffer& it, auto key) {
  key("address", it.address);
  key("bytes", it.bytes);
  key("kind", it.kind);
  key("name", it.name);
  key("type", it.type);
  key("before", it.before);
  key("after", it.after);
  key("after_again", it.after_again);
}

void keys(Texture& it, auto key) {
  key("address", it.base);
  key("size", it.size);
  key("pitch", it.pitch);
  key("channel", it.channel);
  key("channel_bytes", it.channel_bytes);
  key("channels", it.channels);
  key("edges", it.edges);
  key("border_bits", it.border);
  key("filters", it.filters);
  key("normalized_coordinates", it.normalized_coordinates);
  key("normalized_values", it.normalized_values);
}

void keys(KernelEnding& it, auto key) {
  key("error", it.error);
  key("printed", it.printed);
  key("seconds", it.seconds);
}

void keys(RecordedLaunch& it, auto key) {
  key("kernel", it.kernel);
  key("module", it.module);
  key("grid", it.grid);
  key("block", it.block);
  key("dynamic_shared_bytes", it.dynamic_shared_bytes);
  key("cooperative", it.is_cooperative);
  key("registers", it.registers);
  key("arguments", it.arguments);
  key("buffers", it.buffers);
  key("textures", it.textures);
  key("ending", it.ending);
  key("second_ending", it.second_ending);
  key("metrics", it.metrics);
}

void require(bool condition) {
  if (!condition) throw InputError("a description holds a value that cannot be");
}

template <class T>
concept Whole = std::is_unsigned_v<T> || std::is_enum_v<T>;
template <class T>
concept Keyed = requires(T& it) { keys(it, [](const char*, auto&) {}); };

struct Codec : JsonCodec<Codec> {
  using JsonCodec::read, JsonCodec::write;

  static Json write(bool value) { return value; }
  static void read(const Json& json, bool& value) { json.get_to(value); }
  static Json write(f64 value) { return value; }
  static void read(const Json& json, f64& value) { json.get_to(value); }
  static Json write(f32 value) { return std::bit_cast<u32>(value); }
  static void read(const Json& json, f32& value) { value = std::bit_cast<f32>(read<u32>(json)); }

  static Json write(Whole auto value) { return static_cast<u64>(value); }
  template <Whole T>
  static void read(const Json& json, T& value) {
    require(json.is_number_unsigned());
    value = static_cast<T>(json.get<u64>());
    require(static_cast<u64>(value) == json.get<u64>());
  }

  template <Keyed T>
  static Json write(const T& whole) {
    Json json = Json::object();
    // One list of keys serves both ways; this way only reads the fields.
    keys(const_cast<T&>(whole),
         [&](const char* key, const auto& field) { json[key] = write(field); });
    return json;
  }
  static void read(const Json& json, Keyed auto& whole) {
    require(json.is_object());
    // An older file lacks the keys that were added since.
    keys(whole, [&](const char* key, auto& field) {
      if (json.contains(key)) read(json.at(key), field);
    });
  }
};

template <class T>
T parse(std::string_view text) {
  try {
    return Codec::read<T>(Json::parse(text));
  } catch (const Json::exception&) {
    throw InputError("a description is malformed");
  }
}

}  // namespace

std::string describe(const Provenance& provenance) { return Codec::write(provenance).dump(); }
std::string describe(const RecordedModule& module) { return Codec::write(module).dump(); }
std::string describe(const RecordedLaunch& launch) { return Codec::write(launch).dump(); }

Provenance parse_provenance(std::string_view text) { return parse<Provenance>(text); }
RecordedModule parse_module(std::string_view text) { return parse<RecordedModule>(text); }
RecordedLaunch parse_launch(std::string_view text) { return parse<RecordedLaunch>(text); }

}  // namespace warpsim::hardware
