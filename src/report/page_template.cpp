#include "report/page_template.hpp"

#ifdef DRIVERSWEEP_PAGE
// Embedded with `.incbin`, so that static analysis of this file does not require the bundle.
asm(".pushsection .rodata\n"
    ".global driversweep_page\n"
    ".hidden driversweep_page\n"
    "driversweep_page:\n"
    ".incbin \"" DRIVERSWEEP_PAGE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" const char driversweep_page[];
#else
constexpr const char* driversweep_page = "";
#endif

namespace driversweep::report {

std::string_view get_page_template() { return driversweep_page; }

}  // namespace driversweep::report
