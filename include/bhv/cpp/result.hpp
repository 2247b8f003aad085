// Errors as values.
#ifndef BHV_CPP_RESULT_HPP
#define BHV_CPP_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <type_traits>
#include <utility>

#include "bhv/bhv.h"

namespace bhv {
inline namespace cpp1 {

// A T, or why there is none.
template <class T = void>
class Result;

// Success, or an error with its own copy of the message. It never allocates.
template <>
class [[nodiscard]] Result<void> {
 public:
  // Success.
  Result() noexcept { assign(BHV_OK, {}); }

  // An error whose message is the pieces together, cut to fit a bhv_error. BHV_OK drops them.
  Result(bhv_result code, std::initializer_list<const char*> pieces) noexcept { assign(code, pieces); }
  Result(bhv_result code, const char* message) noexcept { assign(code, {message}); }

  Result(const Result& other) noexcept { assign(other.code(), {other.message()}); }
  Result& operator=(const Result& other) noexcept {
    if (this != &other) assign(other.code(), {other.message()});
    return *this;
  }

  // Whether the call succeeded.
  bool ok() const noexcept { return error_.code == BHV_OK; }
  explicit operator bool() const noexcept { return ok(); }

  // BHV_OK or one of BHV_ERROR_*.
  bhv_result code() const noexcept { return error_.code; }

  // "" after a success.
  const char* message() const noexcept { return error_.message; }

  // For an error that the game cannot go on from: prints it to stderr and aborts.
  void or_abort() const noexcept {
    if (!ok()) abort_with_message();
  }

 protected:
  [[noreturn]] void abort_with_message() const noexcept {
    std::fprintf(stderr, "bhv: %s\n", ok() ? "this result has no value" : message());
    std::abort();
  }

 private:
  void assign(bhv_result code, std::initializer_list<const char*> pieces) noexcept {
    error_.code = code;
    size_t size = 0;
    if (code != BHV_OK) {
      for (const char* piece : pieces) {
        while (piece != nullptr && *piece != '\0' && size + 1 < sizeof error_.message)
          error_.message[size++] = *piece++;
      }
    }
    error_.message[size] = '\0';
  }

  bhv_error error_;
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): it is also a Result<>, with no virtual function
template <class T>
class [[nodiscard]] Result : public Result<> {
 public:
  // Success.
  Result(T value) : value_(std::move(value)) {}

  // Passes an error on.
  Result(const Result<>& error) noexcept : Result<>(error) {}

  // `value` if `outcome` is a success, and otherwise its error.
  Result(const Result<>& outcome, T value) : Result<>(outcome) {
    if (ok()) value_.emplace(std::move(value));
  }

  // Whether the call succeeded.
  explicit operator bool() const noexcept {
    static_assert(!std::is_same_v<T, bool>, "write ok() for the success, or value_or(false) for the answer");
    return ok();
  }

  // The value. After an error these print it to stderr and abort.
  T& operator*() & noexcept { return *operator->(); }
  const T& operator*() const& noexcept { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }
  T* operator->() noexcept { return const_cast<T*>(std::as_const(*this).operator->()); }
  const T* operator->() const noexcept {
    if (!value_) abort_with_message();
    return &*value_;
  }
  T or_abort() && { return std::move(*operator->()); }
  const T& or_abort() const& noexcept { return *operator->(); }

  // The value, or after an error `otherwise`.
  T value_or(T otherwise) const { return value_.value_or(std::move(otherwise)); }

 private:
  std::optional<T> value_;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

// The first of the results that is an error, or else success.
inline Result<> first_error(std::initializer_list<Result<>> results) noexcept {
  for (const Result<>& result : results) {
    if (!result) return result;
  }
  return {};
}

}  // namespace cpp1
}  // namespace bhv

#endif
