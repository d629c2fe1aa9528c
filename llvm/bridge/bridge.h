// How text crosses between Rust and C++. `src/bridge.rs` is the other half.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace irlens {

/// Bytes that Rust lends for the length of a call.
struct Bytes {
  const char *data;
  size_t size;

  llvm::StringRef text() const { return {data, size}; }
};

/// A buffer of Rust's that C++ appends to.
struct Sink {
  void *buffer;
  void (*append)(void *buffer, const char *data, size_t size);

  void write(llvm::StringRef text) const { append(buffer, text.data(), text.size()); }
};

/// For `print` methods and `llvm::json::OStream`.
class SinkStream final : public llvm::raw_ostream {
public:
  explicit SinkStream(Sink sink) : sink(sink) {}
  ~SinkStream() override { flush(); }

private:
  void write_impl(const char *data, size_t size) override {
    sink.write({data, size});
    written += size;
  }
  uint64_t current_pos() const override { return written; }

  Sink sink;
  uint64_t written = 0;
};

} // namespace irlens
