// Text as editors and shells save it.
#pragma once

#include <string>

namespace warpsim {

// Takes any bytes, and gives valid UTF-8 with no byte order mark. It knows UTF-8, UTF-16 with its
// mark (PowerShell's `>`), and what Windows calls ANSI in China (GBK) and in the West (Latin-1).
std::string to_utf8(std::string bytes);

}  // namespace warpsim
