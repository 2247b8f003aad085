// Structs, enums with fields and bounded lists in C++. They are plain bytes, laid out as the program does it.
#ifndef BHV_CPP_RECORDS_HPP
#define BHV_CPP_RECORDS_HPP

#include <cstring>
#include <new>

#include "bhv/cpp/values.hpp"

namespace bhv {
inline namespace cpp1 {

// A `[T; N]`.
template <class T, uint32_t N>
struct BoundedList {
  BoundedList() = default;
  // Items beyond the capacity are left out.
  BoundedList(std::initializer_list<T> given) noexcept {
    for (const T& item : given) push_back(item);
  }

  // As a container.
  size_t size() const noexcept { return count; }
  bool empty() const noexcept { return count == 0; }
  static constexpr size_t capacity() noexcept { return N; }
  T& operator[](size_t index) noexcept { return items[index]; }
  const T& operator[](size_t index) const noexcept { return items[index]; }
  T* begin() noexcept { return items; }
  const T* begin() const noexcept { return items; }
  T* end() noexcept { return items + count; }
  const T* end() const noexcept { return items + count; }
  void clear() noexcept { count = 0; }

  // Gives false, and adds nothing, if the list is full.
  bool push_back(const T& item) noexcept {
    if (count >= N) return false;
    items[count++] = item;
    return true;
  }

  uint32_t count = 0;
  T items[N] = {};
};

namespace detail {

constexpr size_t largest(std::initializer_list<size_t> sizes) {
  size_t most = 1;
  for (const size_t size : sizes) most = size > most ? size : most;
  return most;
}

constexpr size_t padded(size_t size, size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

template <class T>
struct PointerType : IsComposite {
  static_assert(std::is_trivially_copyable_v<T>, "a struct or an enum with fields must be plain bytes");

  static constexpr bool is_in_place = true;
  static T read(const bhv_value& value) noexcept {
    T own{};
    std::memcpy(static_cast<void*>(&own), value.as_pointer, sizeof own);
    return own;
  }
  static void write(bhv_value& value, const T& given) noexcept {
    std::memcpy(value.as_pointer, &given, sizeof given);
  }
};

// Room for a value that the C API gives.
template <class T, bool = kIsComposite<T>>
struct Room {
  bhv_value cell() noexcept { return {}; }
};

template <class T>
struct Room<T, true> {
  bhv_value cell() noexcept { return to_value<T>(value); }

  T value{};
};

}  // namespace detail

// The types of the fields of a struct or a case, in order.
template <class... Types>
struct FieldTypes {
  static_assert((Type<Types>::is_in_place && ...), "the type of a field must be laid out as bhv's own");

  using Parts = detail::TypeList<Types...>;
  static constexpr size_t alignment = detail::largest({alignof(Types)...});
  static constexpr size_t size() {
    size_t end = 0;
    ((end = detail::padded(end, alignof(Types)) + sizeof(Types)), ...);
    return detail::padded(end, alignment);
  }

  static constexpr size_t count = sizeof...(Types);

  // It moves `names` past its own.
  static constexpr void spell([[maybe_unused]] detail::Speller& text,
                              [[maybe_unused]] const char* const*& names,
                              [[maybe_unused]] const char* opening, [[maybe_unused]] const char* closing) {
    if constexpr (sizeof...(Types) != 0) {
      ((text.add(opening), text.add(*names++), text.add(": "), text.add(detail::kTypeName<Types>),
        opening = ", "),
       ...);
      text.add(closing);
    }
  }
};

// For a struct of the game's. List the types of its fields, and add `name` and `fields`:
//
//   template <> struct bhv::Type<Sighting> : bhv::StructType<Sighting, bhv::Agent, bhv::Vec3> {
//     static constexpr const char* name = "Sighting";
//     static constexpr const char* fields[] = {"who", "at"};

//   };
template <class T, class... Types>
struct StructType : detail::PointerType<T> {
  static_assert(sizeof(T) == FieldTypes<Types...>::size(), "the struct does not have exactly these fields");

  using Parts = detail::TypeList<Types...>;
  static constexpr void spell(detail::Speller& text) {
    text.add(Type<T>::name);
    static_assert(std::size(Type<T>::fields) == sizeof...(Types), "give one name for each field");
    const char* const* names = Type<T>::fields;
    FieldTypes<Types...>::spell(text, names, "{", "}");
  }
};

// For an enum with fields: a Tagged, or a struct with a uint32_t and then a union. List the FieldTypes of
// each case, and add `name`, `members`, and the `fields` of all cases in order:
//
//   template <> struct bhv::Type<Order> : bhv::UnionType<Order, bhv::FieldTypes<bhv::Vec3>,
//   bhv::FieldTypes<>> {
//     static constexpr const char* name = "Order";
//     static constexpr const char* members[] = {"Walk", "Stop"};
//     static constexpr const char* fields[] = {"to"};

//   };
template <class T, class... Cases>
struct UnionType : detail::PointerType<T> {
  static constexpr size_t alignment = detail::largest({alignof(uint32_t), Cases::alignment...});
  static_assert(sizeof(T) == detail::padded(alignment + detail::largest({Cases::size()...}), alignment),
                "the enum does not have exactly these cases");

  using Parts = detail::TypeList<typename Cases::Parts...>;
  static constexpr void spell(detail::Speller& text) {
    static_assert(std::size(Type<T>::members) == sizeof...(Cases), "give one name for each case");
    text.add(Type<T>::name);
    static_assert(std::size(Type<T>::fields) == (Cases::count + ...), "give one name for each field");
    const char* const* names = Type<T>::fields;
    size_t index = 0;
    ((text.add(index == 0 ? "{" : ", "), text.add(Type<T>::members[index++]),
      Cases::spell(text, names, "(", ")")),
     ...);
    text.add("}");
  }
};

// A value of an enum with fields. Each case is a struct, which is empty if the case has no fields.
template <class... Cases>
class Tagged {
 public:
  // The first case, with all fields zero.
  Tagged() = default;

  template <class Case, class = std::enable_if_t<(std::is_same_v<Case, Cases> || ...)>>
  Tagged(const Case& given) noexcept : tag_(index_of<Case>()) {
    ::new (static_cast<void*>(bytes_)) Case(given);
  }

  // As `int(member)`.
  uint32_t index() const noexcept { return tag_; }

  template <class Case>
  bool is() const noexcept {
    return tag_ == index_of<Case>();
  }

  // Null if it has another case.
  template <class Case>
  const Case* get_if() const noexcept {
    return is<Case>() ? std::launder(reinterpret_cast<const Case*>(bytes_)) : nullptr;
  }

 private:
  template <class Case>
  static constexpr uint32_t index_of() noexcept {
    static_assert((std::is_same_v<Case, Cases> || ...), "the enum has no such case");
    uint32_t index = 0;
    for (const bool is_it : {std::is_same_v<Case, Cases>...}) {
      if (is_it) break;
      ++index;
    }
    return index;
  }

  uint32_t tag_ = 0;
  alignas(
      detail::largest({alignof(Cases)...})) unsigned char bytes_[detail::largest({sizeof(Cases)...})] = {};
};

template <class T, uint32_t N>
struct Type<BoundedList<T, N>> : detail::PointerType<BoundedList<T, N>> {
  static_assert(Type<T>::is_in_place, "the type of an item must be laid out as bhv's own");

  using Parts = detail::TypeList<T>;
  static constexpr void spell(detail::Speller& text) {
    text.add("[");
    text.add(detail::kTypeName<T>);
    text.add("; ");
    text.add_number(N);
    text.add("]");
  }
};

}  // namespace cpp1
}  // namespace bhv

#endif
