// Makes the message of a crash name the pass and the function that it was working on.
#include "tools.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <cstdlib>

using namespace llvm;

namespace irlens {

static struct sigaction previous;

/// What LLVM is doing, less the pass's parameters, which can fill a line before the function's
/// name.
static void printActivity(const PrettyStackTraceEntry &entry) {
  SmallString<1024> activity;
  raw_svector_ostream stream(activity);
  entry.print(stream);
  size_t end = std::min(activity.find("\" on "), activity.size());
  bool namesPass = activity.starts_with("Running pass \"");
  errs() << activity.substr(0, namesPass ? std::min(activity.find_first_of("<("), end) : end)
         << activity.substr(end);
}

[[noreturn]] static void die(const char *reason) {
  errs() << "LLVM ERROR: ";
  if (auto *innermost = static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState()))
    printActivity(*innermost);
  errs() << reason << '\n';
  std::abort();
}

void start_naming_crashes() {
  install_fatal_error_handler([](void *, const char *reason, bool) { die(reason); });
  struct sigaction action = {};
  action.sa_handler = [](int) { die("segmentation fault"); };
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  sigaction(SIGSEGV, &action, &previous);
}

void stop_naming_crashes() {
  remove_fatal_error_handler();
  sigaction(SIGSEGV, &previous, nullptr);
}

} // namespace irlens
