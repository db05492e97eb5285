#include "frontend/cli/binding.h"

#include <fmt/format.h>

#include <cstring>

#include "frontend/text/kernel_name.h"
#include "frontend/text/wording.h"
#include "isa/text.h"
#include "sim/check/checker.h"

namespace warpsim {
namespace {

// A parameter, with what its C++ type adds to PTX's, which tells no pointer from a long.
struct Expectation {
  Parameter parameter;
  std::string declared;  // "float const*"; empty for an extern "C" kernel

  bool is_pointer() const { return declared.ends_with('*') || declared.ends_with("* restrict"); }
  bool may_be_pointer() const {
    return declared.empty() ? !parameter.is_array && parameter.bytes == sizeof(DeviceAddress) &&
                                  !ptx::is_float(parameter.type)
                            : is_pointer();
  }

  // Of the scalar, or of what the pointer points to; null if that is no plain number.
  const ElementType* declared_element() const {
    std::string type = declared.substr(0, declared.rfind('*'));
    if (type.ends_with(" const")) type.resize(type.size() - 6);
    return find_element_type(type);
  }

  std::string describe() const {
    if (!declared.empty()) return declared;
    if (parameter.is_array) return fmt::format("struct of {}", counted(parameter.bytes, "byte"));
    return std::string(ptx::to_string(parameter.type));
  }
};

std::vector<Expectation> expectations_of(const Program& program) {
  std::vector<std::string> types = demangle(program.name).parameter_types;
  if (types.size() != program.parameters.size()) types.assign(program.parameters.size(), "");
  std::vector<Expectation> expectations;
  expectations.reserve(types.size());
  for (size_t i = 0; i < types.size(); ++i)
    expectations.push_back({program.parameters[i], types[i]});
  return expectations;
}

std::string signature_of(const Program& program) {
  std::vector<std::string> types;
  for (const Expectation& expected : expectations_of(program)) types.push_back(expected.describe());
  return fmt::format("{}({})", demangle(program.name).plain, fmt::join(types, ", "));
}

// PTX passes an int as .u32, so without a declared type the number's sign decides.
const ElementType* scalar_type(const Expectation& expected, std::string_view number) {
  if (const ElementType* declared = expected.declared_element()) return declared;
  const Parameter& parameter = expected.parameter;
  if (parameter.is_array) return nullptr;
  if (ptx::is_float(parameter.type)) return find_element_type(ptx::to_string(parameter.type));
  return find_element_type(
      fmt::format("{}{}", number.starts_with('-') ? 'i' : 'u', 8 * parameter.bytes));
}

bool is_untyped(ptx::Type type) { return type >= ptx::Type::B8 && type <= ptx::Type::B128; }

class Binder {
 public:
  Binder(const Argument& argument, size_t position, const Expectation& expected, Launch& launch)
      : argument_(argument),
        position_(position),
        expected_(expected),
        program_(*launch.program),
        slot_(std::span(launch.arguments)
                  .subspan(expected.parameter.offset, expected.parameter.bytes)) {}

  std::span<std::byte> bind(Session& session) const {
    if (!argument_.is_buffer()) {
      bind_scalar();
    } else if (expected_.parameter.is_array) {
      require_size(argument_.bytes);
      argument_.fill(slot_);
    } else {
      return bind_buffer(session);
    }
    return {};
  }

 private:
  std::string role() const {
    return fmt::format("parameter {} of {} is {}", position_, signature_of(program_),
                       expected_.describe());
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    refuse_argument(argument_, fmt::format("{}, but {}", fault, role()));
  }

  void require_size(u64 bytes) const {
    if (bytes == slot_.size()) return;
    refuse_argument(argument_, fmt::format("this is {}, but {}, which takes {}",
                                           counted(bytes, "byte"), role(), slot_.size()));
  }

  void bind_scalar() const {
    if (expected_.is_pointer()) {
      if (argument_.number == "0") return;  // a null pointer
      const ElementType* element = expected_.declared_element();
      refuse_argument(argument_, fmt::format("{}; give it a buffer, such as zeros:{}:1024", role(),
                                             element ? element->name : "f32"));
    }
    if (bind_bool()) return;
    const ElementType* usual = scalar_type(expected_, argument_.number);
    const ElementType* type = argument_.type ? argument_.type : usual;
    if (!type) {
      refuse_argument(argument_, fmt::format("{}; give its {} as a list, such as list:f32:1,2",
                                             role(), counted(slot_.size(), "byte")));
    }
    require_size(type->bytes);
    const bool takes_any =
        usual == nullptr || (expected_.declared.empty() && is_untyped(expected_.parameter.type));
    if (!takes_any && type->is_float() != usual->is_float()) {
      refuse(type->is_float() ? "this is a float" : "this is an integer");
    }
    if (!type->parse(argument_.number, slot_.data())) {
      refuse_argument(argument_,
                      fmt::format("{}; {}", type->explain_refusal(argument_.number), role()));
    }
  }

  // Without a declared type, any parameter of one byte may be a bool.
  bool bind_bool() const {
    const bool is_bool = expected_.declared == "bool";
    if (!is_bool && (!expected_.declared.empty() || slot_.size() != 1)) return false;
    const std::string word = lower_case(argument_.number);
    if (word == "true" || word == "false") {
      slot_[0] = static_cast<std::byte>(word == "true");
      return true;
    }
    if (is_bool && word != "0" && word != "1") refuse("this is not true, false, 1 or 0");
    return false;
  }

  std::span<std::byte> bind_buffer(Session& session) const {
    if (!expected_.may_be_pointer()) refuse("this is a buffer");
    const ElementType* element = expected_.declared_element();
    // Bytes may hold anything.
    if (element && element->bytes > 1 && argument_.type->bytes > 1 &&
        (element->bytes != argument_.type->bytes ||
         element->is_float() != argument_.type->is_float())) {
      session.emit(Warning{fmt::format("--arg {} holds {}, but {}; its bytes are not converted",
                                       argument_.name, argument_.type->name, role())});
    }
    DeviceMemory& memory = session.device().memory();
    const std::optional<DeviceAddress> address = memory.allocate(argument_.bytes, argument_.name);
    if (!address) {
      refuse_argument(argument_,
                      fmt::format("there is no room for {} more; the GPU has {}, and the host must "
                                  "hold them too",
                                  byte_size(argument_.bytes), byte_size(memory.capacity())));
    }
    if (check::Checker* checker = session.device().checker()) checker->leave_gap_after(*address);
    std::memcpy(slot_.data(), &*address, slot_.size());
    const std::span<std::byte> contents = memory.view(*address, argument_.bytes);
    argument_.fill(contents);
    return contents;
  }

  const Argument& argument_;
  size_t position_;
  const Expectation& expected_;
  const Program& program_;
  std::span<std::byte> slot_;
};

}  // namespace

std::vector<std::span<std::byte>> bind_arguments(std::span<const Argument> arguments,
                                                 Launch& launch, Session& session) {
  const Program& program = *launch.program;
  const std::vector<Expectation> expectations = expectations_of(program);
  if (arguments.size() != expectations.size()) {
    throw InputError(
        fmt::format("{} takes {}, but --arg gives {}{}", signature_of(program),
                    counted(expectations.size(), "argument"), arguments.size(),
                    expectations.empty() ? "" : "; for example: " + example_arguments(program)));
  }
  std::vector<std::span<std::byte>> contents;
  contents.reserve(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    contents.push_back(Binder(arguments[i], i, expectations[i], launch).bind(session));
  }
  return contents;
}

std::string example_arguments(const Program& program) {
  std::string example = program.parameters.empty() ? "" : "--arg";
  for (const Expectation& expected : expectations_of(program)) {
    const ElementType* element = expected.declared_element();
    if (expected.parameter.is_array) {
      example += fmt::format(" zeros:u8:{}", expected.parameter.bytes);
    } else if (expected.may_be_pointer()) {
      example += fmt::format(" zeros:{}:1024", element ? element->name : "f32");
    } else if (expected.declared == "bool") {
      example += " true";
    } else {
      example += ptx::is_float(expected.parameter.type) ? " 1.0" : " 32";
    }
  }
  return example;
}

}  // namespace warpsim
