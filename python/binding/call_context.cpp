#include "call_context.hpp"

#include <dlfcn.h>

#include <iostream>
#include <utility>

#include "core/cancellation.hpp"
#include "store/start_hdf5.hpp"

namespace driversweep::python {
namespace {

/// Returns the previous count. NumPy may share the OpenBLAS that PETSc loads, and a threaded sum rounds differently.
int exchange_blas_thread_count(int thread_count) {
  void* get_count = dlsym(RTLD_DEFAULT, "openblas_get_num_threads");
  void* set_count = dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
  if (get_count == nullptr || set_count == nullptr) return thread_count;
  const int previous_count = reinterpret_cast<int (*)()>(get_count)();
  reinterpret_cast<void (*)(int)>(set_count)(thread_count);
  return previous_count;
}

}  // namespace

std::string TextQueue::take_text() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(text_, {});
}

std::streamsize TextQueue::xsputn(const char* characters, std::streamsize count) {
  const std::scoped_lock lock{mutex_};
  text_.append(characters, static_cast<std::size_t>(count));
  return count;
}

TextQueue::int_type TextQueue::overflow(int_type character) {
  const std::scoped_lock lock{mutex_};
  if (character != traits_type::eof()) text_ += traits_type::to_char_type(character);
  return traits_type::not_eof(character);
}

void CallContext::activate() {
  // A thread-safe HDF5 keeps its error handler per thread.
  store::start_hdf5();
  previous_output_ = std::cout.rdbuf(&output_);
  previous_messages_ = std::cerr.rdbuf(&messages_);
  previous_blas_thread_count_ = exchange_blas_thread_count(1);
  is_active_ = true;
  is_cancellation_requested = is_cancelled_;
}

void CallContext::deactivate() {
  is_active_ = false;
  is_cancellation_requested = false;
  exchange_blas_thread_count(previous_blas_thread_count_);
  std::cerr.rdbuf(previous_messages_);
  std::cout.rdbuf(previous_output_);
}

void CallContext::cancel() {
  is_cancelled_ = true;
  if (is_active_) is_cancellation_requested = true;
}

}  // namespace driversweep::python
