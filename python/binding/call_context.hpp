#pragma once

#include <mutex>
#include <streambuf>
#include <string>

namespace driversweep::python {

/// Collects text that one thread takes while others write.
class TextQueue final : public std::streambuf {
 public:
  [[nodiscard]] std::string take_text();

 private:
  std::streamsize xsputn(const char* characters, std::streamsize count) override;
  int_type overflow(int_type character) override;

  std::mutex mutex_;
  std::string text_;
};

/// The process state of one call into the library. At most one context is active, and its methods require the GIL.
class CallContext {
 public:
  /// Redirects std::cout and std::cerr to the queues, and limits OpenBLAS to one thread.
  void activate();
  /// Restores what activate() changed.
  void deactivate();
  /// Takes effect at once if this context is active, or else on activation.
  void cancel();

  [[nodiscard]] std::string take_output() { return output_.take_text(); }
  [[nodiscard]] std::string take_messages() { return messages_.take_text(); }

 private:
  TextQueue output_;
  TextQueue messages_;
  std::streambuf* previous_output_ = nullptr;
  std::streambuf* previous_messages_ = nullptr;
  int previous_blas_thread_count_ = 1;
  bool is_active_ = false;
  bool is_cancelled_ = false;
};

}  // namespace driversweep::python
