// Any bytes as PTX, and as two units to link.
#include "frontend/text/text_encoding.h"
#include "isa/ptx/link.h"
#include "isa/ptx/parser.h"
#include "isa/ptx/split_depots.h"
#include "tests/fuzz/fuzzer.h"

void warpsim::test::take_input(std::string_view bytes) {
  to_utf8(std::string(bytes));
  const ptx::Module unit = ptx::parse(bytes, "fuzz.ptx");
  ptx::Module whole = ptx::link({unit, unit});
  ptx::split_depots(whole);
}
