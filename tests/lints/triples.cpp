// Prints each triple that LLVM knows, its object format and its data layout, with tabs between them.
// With the argument `normalized`, the triples have no vendor, and are read as `-mtriple` reads them.

#include <cstdio>
#include <string>
#include <vector>

#include "llvm/TargetParser/Triple.h"

using llvm::Triple;
using Names = std::vector<std::string>;

template <typename Kind>
static Names names(Kind last, llvm::StringRef (*name)(Kind), Names others) {
  for (int kind = 0; kind <= last; ++kind)
    others.push_back(name(Kind(kind)).str());
  return others;
}

static void print(const std::string &text, bool normalize) {
  Triple triple(normalize ? Triple::normalize(text) : text);
  std::string format = Triple::getObjectFormatTypeName(triple.getObjectFormat()).str();
  std::printf("%s\t%s\t%s\n", text.c_str(), format.c_str(), triple.computeDataLayout().c_str());
}

int main(int count, char **) {
  bool normalize = count > 1;
  Names architectures = names(
      Triple::LastArchType, Triple::getArchTypeName,
      {"i686",     "i986",        "amd64",      "x86_64h",       "arm64",       "arm64e",
       "arm64ec",  "arm64_32",    "armv5te",    "armv7",         "armv7s",      "armv7k",
       "armv7m",   "armebv7",     "armv7eb",    "thumbv6m",      "thumbv7k",    "thumbv7em",
       "thumbv8m.base", "thumbv8.1m.main", "xscale", "xscaleeb", "ppc",         "ppc32",
       "ppc32le",  "ppcle",       "ppc64",      "ppc64le",       "ppu",         "powerpcspe",
       "mipseb",   "mipsr6el",    "mipsn32",    "mipsn32el",     "mipsn32r6",   "mips64r6",
       "mipsisa32r6", "mipsisa64r6el", "mipsallegrexel", "systemz", "sparc64",  "bpf_be",
       "bpf_le",   "spirv1.5",    "spirv32v1.2", "spirv64v1.6",  "dxilv1.3",    "aarch64_lfi"});
  Names systems = names(Triple::LastOSType, Triple::getOSTypeName,
                        {"", "macos14.0", "ios17", "visionos", "win32", "mingw32", "cygwin", "elf"});
  Names environments = names(Triple::LastEnvironmentType, Triple::getEnvironmentTypeName,
                             {"android21", "elf", "macho", "coff", "xcoff", "goff", "msvc-elf"});
  Names vendors = names(Triple::LastVendorType, Triple::getVendorTypeName, {""});
  for (const std::string &architecture : architectures) {
    print(architecture, normalize);
    for (const std::string &system : systems) {
      std::string start = architecture + (normalize ? "-" : "-unknown-") + system;
      print(start, normalize);
      for (const std::string &environment : environments)
        print(start + "-" + environment, normalize);
      for (const std::string &vendor : vendors)
        print(architecture + "-" + vendor + "-" + system, normalize);
    }
  }
}
