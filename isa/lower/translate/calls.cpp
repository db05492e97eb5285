// Calls. The caller puts its arguments into the fixed registers that all functions share, and the
// callee takes them out, with its return address; results go back the same way. A .param variable
// is a row of registers, so passing one costs no memory.
#include <fmt/core.h>

#include <algorithm>

#include "isa/exec/table.h"
#include "isa/exec/warp.h"
#include "isa/lower/translate/translators.h"

namespace warpsim::lower {
namespace {

using ptx::Operand;
using ptx::Type;

// Each operand's words, one after another.
Words words_of(Builder& builder, std::span<const Operand> operands) {
  Words words;
  for (const Operand& operand : operands) {
    if (const Words* passed = builder.passed_words(operand)) {
      append(words, *passed);
    } else {
      append(words,
             builder.read(operand, builder.register_bytes(operand) == 8 ? Type::B64 : Type::B32));
    }
  }
  return words;
}

Words registers_of(Builder& builder, std::span<const Operand> operands) {
  Words words = words_of(builder, operands);
  if (!std::ranges::all_of(words, &Value::is_register))
    builder.malformed("its results must go to registers");
  return words;
}

void put(Builder& builder, const Words& words) {
  for (u32 i = 0; i < words.size(); ++i) builder.emit(make_put(kFirstPassed + i, words[i]));
}

void get(Builder& builder, const Words& words) {
  for (u32 i = 0; i < words.size(); ++i) builder.emit(make_get(words[i], kFirstPassed + i));
}

Op call_of(const Builder& builder, FunctionId callee) {
  Op call = make_bare_op("call", Action::Call, Pipe::Branch);
  call.machine.handler = [](Warp& warp, const Instruction& instruction, LaneMask lanes) {
    assign(warp.lanes(instruction.operands[0]), broadcast(instruction.pc + 1), lanes);
  };
  call.fixed_result = kReturnAddress;
  call.callee = callee;
  call.pinned = true;
  call.reenters = builder.calls().reaches(callee, builder.function_id());
  call.callee_polls = builder.calls().may_poll(callee);
  return call;
}

void call_service(Builder& builder, const CallSite& call) {
  const std::string name = "call." + call.target->name;
  const Row* row = find_machine_row(name);
  if (!row && call.target->name.find("syscall_CGS") != std::string::npos) {
    throw Unsupported(
        "grid-wide synchronisation through the device runtime, as in Numba, is not supported; "
        "split the kernel into two launches");
  }
  if (!row) {
    throw Unsupported(fmt::format(
        "the function '{}' is not defined in this module, and warpsim does not supply it",
        call.target->name));
  }
  const auto count_words = [](const std::vector<OperandType>& types) {
    size_t count = 0;
    for (const OperandType& operand : types) count += words_in(size_of(operand.type));
    return count;
  };
  const Words results = registers_of(builder, call.results);
  const Words sources = words_of(builder, call.arguments);
  if (results.size() != count_words(row->meaning.results) ||
      sources.size() != count_words(row->meaning.sources)) {
    builder.malformed("its arguments or its result do not fit the function");
  }
  builder.emit(name, results, sources);
}

// Each lane takes the one call that its pointer names.
void call_through_pointer(Builder& builder, const CallSite& call) {
  const Value pointer = builder.read(*call.target, Type::U64)[0];
  Value unmatched = Value::truth(true);
  for (const FunctionId callee : builder.calls().targets_of(call)) {
    const auto address =
        function_address(builder.module(), builder.calls().functions()[callee]->name);
    const Value matches =
        builder.compute("setp.eq.u32", {pointer, number(static_cast<u32>(address.value_or(0)))});
    unmatched = builder.compute("xor.pred", {unmatched, matches});
    builder.emit_if(builder.and_guard(matches), call_of(builder, callee));
  }
  builder.emit_if(builder.and_guard(unmatched), make_trap(TrapCause::BadCall));
  for (Op& op : builder.kernel().blocks.back().ops) {
    if (op.origin == &builder.instruction() && op.name != "mov.b32") op.through_pointer = true;
  }
}

Words words_at(const Builder& builder, const Words& passed, u64 offset, u32 bytes) {
  if (offset % bytes != 0 || offset / 4 + words_in(bytes) > passed.size())
    builder.malformed("it reaches outside the parameters, or out of line with them");
  const auto first = passed.begin() + static_cast<std::ptrdiff_t>(offset / 4);
  return {first, first + words_in(bytes)};
}

}  // namespace

void translate_call(Builder& builder, Modifiers& /*modifiers*/) {
  const auto call = CallSite::of(builder.instruction());
  if (!call) builder.malformed("write it as: call (result), function, (arguments)");
  const bool direct = call->target->kind == Operand::Kind::Name;
  const std::vector<FunctionId> targets = builder.calls().targets_of(*call);
  if (direct && targets.empty()) {
    call_service(builder, *call);
    return;
  }
  put(builder, words_of(builder, call->arguments));
  if (direct) {
    builder.emit(call_of(builder, targets[0]));
  } else {
    call_through_pointer(builder, *call);
  }
  get(builder, registers_of(builder, call->results));
}

void enter_function(Builder& builder) {
  builder.emit(make_get(builder.return_address(), kReturnAddress));
  const ptx::Function& function = builder.function();
  get(builder, registers_of(builder, function.parameters));
  for (const Operand& parameter : function.parameters) {
    const auto copy = builder.symbol(parameter);
    if (!copy) continue;
    auto offset = static_cast<u32>(copy->address);
    for (const Value& word : *builder.passed_words(parameter)) {
      builder.emit(
          make_frame_access(builder.kernel(), "st.local.b32", Action::Store, offset, word));
      offset += sizeof(u32);
    }
  }
}

void translate_return(Builder& builder, Modifiers& modifiers) {
  if (builder.function().is_kernel) {
    translate_exit(builder, modifiers);
    return;
  }
  put(builder, words_of(builder, builder.function().results));
  Op& op = builder.emit(make_bare_op("ret", Action::Return, Pipe::Branch));
  op.sources = {builder.return_address()};
  op.types = {Type::U32};
}

void load_passed(Builder& builder, const Words& passed, u64 offset, Type type,
                 const Operand& result) {
  const u32 bytes = size_of(type);
  const Words words = words_at(builder, passed, offset, bytes);
  const Words to = builder.written(result, type);
  if (bytes >= 4) {
    emit_move(builder, to, words);
  } else {
    builder.emit(is_signed(type) ? "bfe.s32" : "bfe.u32", to,
                 {words[0], number(offset % 4 * 8), number(bytes * 8)});
  }
}

void store_passed(Builder& builder, const Words& passed, u64 offset, Type type,
                  const Operand& value) {
  const u32 bytes = size_of(type);
  const Words words = words_at(builder, passed, offset, bytes);
  const Words from = builder.read(value, type);
  if (bytes >= 4) {
    builder.copy(words, from);
  } else {
    builder.emit("bfi.b32", {words[0]},
                 {from[0], words[0], number(offset % 4 * 8), number(bytes * 8)});
  }
}

}  // namespace warpsim::lower
