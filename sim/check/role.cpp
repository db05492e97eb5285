#include "sim/check/role.h"

#include <algorithm>
#include <map>

#include "isa/exec/table.h"
#include "isa/text.h"

namespace warpsim::check {
namespace {

class Opcode {
 public:
  // Takes a whole instruction, of PTX or of the machine.
  explicit Opcode(std::string_view text) : whole_(opcode_of(text)), parts_(split_opcode(whole_)) {}

  std::string_view whole() const { return whole_; }
  bool is(std::initializer_list<std::string_view> bases) const {
    return std::ranges::count(bases, whole_.substr(0, whole_.find('.'))) > 0;
  }
  bool has(std::initializer_list<std::string_view> modifiers) const {
    return std::ranges::find_first_of(parts_, modifiers) != parts_.end();
  }

 private:
  std::string_view whole_;
  std::vector<std::string_view> parts_;
};

Flow flow_of(const Opcode& machine, const Instruction& instruction) {
  const u32 results = instruction.result_count;
  const u32 sources = instruction.source_count();
  if (machine.is({"mov"}) && sources == results) return Flow::Copies;
  if (machine.is({"selp"})) return Flow::Selects;
  if (machine.is({"mul"}) && machine.has({"lo"}) && results == 1) return Flow::Multiplies;
  if (machine.is({"and"}) && sources == 2 * results) return Flow::Ands;
  if (machine.is({"or"}) && sources == 2 * results) return Flow::Ors;
  if (machine.is({"prmt", "bfi"}) && results == 1) return Flow::Packs;
  if (machine.is({"mma"})) return Flow::MultipliesMatrices;
  const bool moves_bits = machine.is({"shl", "shr", "bfe", "bfi", "cvt"});
  return moves_bits && !machine.has({"f16", "bf16", "f32", "f64"}) ? Flow::Shifts : Flow::Mixes;
}

Duty duty_of(const Opcode& machine) {
  if (machine.is({"membar", "fence"}) && !machine.has({"proxy"})) return Duty::Fence;
  if (machine.whole() == "call.vprintf") return Duty::Print;
  if (machine.whole() == "call.malloc") return Duty::Malloc;
  if (machine.whole() == "call.free") return Duty::Free;
  return machine.whole() == "cp.bulk" ? Duty::BulkCopy : Duty::None;
}

Shuffle shuffle_of(const Opcode& machine) {
  if (!machine.is({"shfl"})) return Shuffle::None;
  if (machine.has({"up"})) return Shuffle::Up;
  if (machine.has({"down"})) return Shuffle::Down;
  return machine.has({"bfly"}) ? Shuffle::Butterfly : Shuffle::Index;
}

u8 element_bytes_of(const Opcode& machine, const Instruction& instruction) {
  const u32 words = instruction.action == Action::Store ? instruction.source_count() - 2
                                                        : instruction.result_count;
  const u8 bytes = instruction.memory.bytes;
  if (4 * words > bytes) return static_cast<u8>(bytes / words);
  if (machine.whole().ends_with("128")) return 16;
  return machine.whole().ends_with("64") ? 8 : 4;
}

void describe_ordered(Role& role, const Opcode& ptx, const Instruction& instruction,
                      Reading reading) {
  const bool of_mbarrier = ptx.is({"mbarrier", "cp"});
  const bool is_data = ptx.has({"volatile"}) && reading == Reading::Data;
  role.strength = is_data ? Strength::Volatile : Strength::Atomic;
  role.within_block = role.within_block || of_mbarrier;
  role.publishes = role.writes;
  role.releases = role.writes && (of_mbarrier || ptx.has({"release", "acq_rel"}));
  role.overwrites = ptx.has({"exch", "init"});
  role.observes = !is_data && instruction.result_count > 0;
  // NVIDIA's own examples have no fence after the atomic or the volatile load that sees a flag.
  if (role.observes && !(of_mbarrier && role.writes))
    role.acquires = ptx.has({"relaxed", "release"}) ? Acquires::AtNextFence : Acquires::AtOnce;
  if (ptx.has({"acquire", "acq_rel"})) role.acquires = Acquires::AtOnce;
}

Role role_of(const Program& program, const Instruction& instruction) {
  const Opcode machine(program.assembly[instruction.pc]);
  const Origin& origin = program.origins[instruction.pc];
  const Opcode ptx(origin.text);
  Role role{.duty = duty_of(machine),
            .flow = flow_of(machine, instruction),
            .shuffle = shuffle_of(machine),
            .accumulates = machine.is({"add", "sub", "mul", "mad", "fma", "min", "max"}) &&
                           machine.has({"f32", "f64", "s32", "u32"}),
            .orders_writes = machine.is({"bar"}),
            .aligned = ptx.is({"bar"}) || ptx.has({"aligned"}),
            .within_block = ptx.has({"cta", "cluster"}),
            .in_toolkit = is_library_header(origin.source.file)};
  if (!instruction.accesses_memory()) return role;

  const Reading reading = program.check.readings[instruction.pc];
  role.element_bytes = element_bytes_of(machine, instruction);
  role.writes = instruction.action != Action::Load;
  role.in_flight = instruction.action == Action::Store && ptx.is({"cp"});
  role.forgives_reads = ptx.has({"cas"}) && program.check.frames.size() > 1;
  role.syncs_warp = ptx.is({"wmma", "ldmatrix", "stmatrix"});
  if (reading == Reading::Peek) role.strength = Strength::Atomic;
  if (instruction.memory.ordered) describe_ordered(role, ptx, instruction, reading);
  return role;
}

// A compiler may copy a struct member by member, and its padding too.
void mark_struct_copies(const Program& program, std::vector<Role>& roles) {
  std::map<std::tuple<Pc, Space, Slot::File, u32>, std::vector<Pc>> by_line_and_base;
  for (const Instruction& load : program.code) {
    if (load.action != Action::Load) continue;
    const Slot base = load.memory.space == Space::Generic ? Slot() : load.sources()[0];
    by_line_and_base[{roles[load.pc].line, load.memory.space, base.file(), base.index()}].push_back(
        load.pc);
  }
  for (const auto& [key, loads] : by_line_and_base) {
    const MemoryOperation& first = program.code[loads[0]].memory;
    // Like loads may be an unrolled loop, but not in `nvcc -G`'s code, whose addresses are generic.
    const auto is_member = [&](Pc pc) {
      return roles[pc].element_bytes != roles[loads[0]].element_bytes ||
             (first.space == Space::Generic && program.code[pc].memory.offset != first.offset);
    };
    if (std::ranges::none_of(loads, is_member)) continue;
    for (const Pc pc : loads) roles[pc].copies_struct = true;
  }
}

}  // namespace

std::vector<Role> roles_of(const Program& program) {
  std::vector<Role> roles;
  std::map<std::pair<std::string_view, u32>, Pc> lines;
  std::map<std::string_view, Pc> opcodes;
  bool has_mbarrier = false;
  bool reads_flags = false;
  for (const Instruction& instruction : program.code) {
    const Pc pc = instruction.pc;
    const Origin& origin = program.origins[pc];
    Role& role = roles.emplace_back(role_of(program, instruction));
    role.line = lines.try_emplace({origin.source.file, origin.source.line}, pc).first->second;
    if (instruction.action == Action::Collective)
      role.opcode = opcodes.try_emplace(Opcode(program.assembly[pc]).whole(), pc).first->second;
    has_mbarrier = has_mbarrier || origin.text.find("mbarrier") != std::string::npos;
    reads_flags = reads_flags || role.acquires != Acquires::Never;
  }
  for (Role& role : roles) {
    // A copy that an mbarrier waits for counts as made when it is issued.
    role.in_flight = role.in_flight && !has_mbarrier;
    role.publishes = role.publishes && reads_flags;
    if (reads_flags && role.writes && role.strength == Strength::Volatile)
      role.strength = Strength::Signal;
  }
  mark_struct_copies(program, roles);
  return roles;
}

}  // namespace warpsim::check
