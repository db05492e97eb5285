// Helpers for text that people wrote.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warpsim {

std::string lower_case(std::string_view text);

std::string trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

// Empty unless all of the text is one finite number.
std::optional<double> number_of(std::string_view text);

// "st.global.f32" for "@%p1 st.global.f32 [%rd1], %f1;", of PTX or of the machine.
std::string_view opcode_of(std::string_view instruction);

// Whether a source file is the toolkit's or the system's, by its path.
bool is_library_header(std::string_view path);

// " (did you mean 'x'?)" for the choice that `word` most likely misspells; empty if none is close.
std::string suggestion(std::string_view word, std::span<const std::string> choices);

}  // namespace warpsim
