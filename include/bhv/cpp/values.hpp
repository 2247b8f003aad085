// The language's types in C++, and how the game adds its own.
#ifndef BHV_CPP_VALUES_HPP
#define BHV_CPP_VALUES_HPP

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "bhv/levels.h"

namespace bhv {
inline namespace cpp1 {

// An `entity`.
enum class Agent : bhv_agent { none = 0 };

// A `group`.
enum class Group : uint64_t { none = 0 };

// A `node`. Its number belongs to one program.
enum class Node : uint32_t { none = 0 };

// A `string`, by its number in one program. A parameter may be const char* or std::string_view instead.
enum class String : uint32_t { empty = 0 };

// A `[T]`, by its number in one program. A parameter may be List<T> instead.
template <class T>
struct ListId {
  uint32_t index = 0;
};

template <class T>
class List;

// A `duration`. Any other std::chrono::duration converts, rounding and saturating.
using Duration = std::chrono::duration<int64_t, std::micro>;

// A `vec3`.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

// Says which of the language's types T stands for. Specialize it for a type of the game's, by deriving from
// EnumType, ExternType, BoardType or Vec3Type, or from StructType or UnionType in records.hpp. It has:
//
//   name            the type as the program spells it
//   read, write     from and to a bhv_value
//   is_in_place     whether T is laid out as the member of bhv_value, as an input must be
template <class T>
struct Type {
  static_assert(sizeof(T*) == 0, "bhv does not know this type: use one of its own, or specialize bhv::Type");
};

namespace detail {

template <class T, class Cell, Cell bhv_value::* Member>
struct PlainType {
  static constexpr bool is_in_place = sizeof(T) == sizeof(Cell);
  static T read(const bhv_value& value) noexcept { return static_cast<T>(value.*Member); }
  static void write(bhv_value& value, T given) noexcept { value.*Member = static_cast<Cell>(given); }
};

template <class T>
using IndexType = PlainType<T, uint32_t, &bhv_value::as_index>;

template <class T>
using HandleType = PlainType<T, uint64_t, &bhv_value::as_handle>;

struct IsEnum {};

template <class... Types>
struct TypeList {};

// A struct, an enum with fields or a bounded list. A bhv_value points to it, and its Type has `spell` and
// `Parts`, since the program knows it by its layout.
struct IsComposite {};

template <class T>
inline constexpr bool kIsComposite = std::is_base_of_v<IsComposite, Type<T>>;

// Without `letters` it only counts.
struct Speller {
  constexpr void add(std::string_view text) {
    for (const char letter : text) {
      if (letters != nullptr) letters[size] = letter;
      ++size;
    }
  }
  constexpr void add_number(uint32_t number) {
    if (number >= 10) add_number(number / 10);
    add({&"0123456789"[number % 10], 1});
  }

  char* letters = nullptr;
  size_t size = 0;
};

template <class T>
constexpr size_t spell(char* letters) {
  Speller text{letters};
  Type<T>::spell(text);
  return text.size;
}

template <class T>
inline constexpr auto kSpelledOut = [] {
  std::array<char, spell<T>(nullptr) + 1> letters{};
  spell<T>(letters.data());
  return letters;
}();

template <class T>
constexpr std::string_view type_name() {
  if constexpr (kIsComposite<T>) {
    return kSpelledOut<T>.data();
  } else {
    return Type<T>::name;
  }
}

// A zero byte follows it.
template <class T>
inline constexpr std::string_view kTypeName = type_name<T>();

// Whether both stand for the same type of the language.
template <class A, class B>
inline constexpr bool kIsSameType = kTypeName<A> == kTypeName<B>;

// A view reads from the program, and can only be received.
template <class T>
inline constexpr bool kIsView = !std::is_invocable_v<decltype(&Type<T>::read), const bhv_value&>;

template <class T>
T read(const bhv_value& value, [[maybe_unused]] const bhv_program* program) {
  if constexpr (kIsView<T>) {
    return Type<T>::read(value, program);
  } else {
    return Type<T>::read(value);
  }
}

template <class T>
inline constexpr bool kIsListView = false;
template <class T>
inline constexpr bool kIsListView<List<T>> = true;

template <class T>
T read(const bhv_value& value, const bhv_world* world) {
  if constexpr (kIsListView<T>) {
    return {world, {value.as_index}};
  } else {
    return detail::read<T>(value, kIsView<T> ? bhv_world_program(world) : nullptr);
  }
}

// C++ would quietly turn a float into an int, or either into a bool. The language does not. The result may
// point to `given`.
template <class Declared, class Given>
bhv_value to_value(const Given& given) {
  bhv_value value;
  value.reserved[0] = value.reserved[1] = 0;
  if constexpr (std::is_arithmetic_v<Given> && std::is_arithmetic_v<Declared>) {
    static_assert(std::is_same_v<Given, bool> == std::is_same_v<Declared, bool> &&
                      (std::is_integral_v<Given> || std::is_floating_point_v<Declared>),
                  "this value is not of the type that the program declares");
    Type<Declared>::write(value, static_cast<Declared>(given));
  } else {
    using Plain = std::decay_t<const Given>;
    static_assert(kIsSameType<Declared, Plain>, "this value is not of the type that the program declares");
    static_assert(!kIsView<Plain>, "give a String or a ListId: a program has only its own texts and lists");
    if constexpr (kIsComposite<Plain>) {
      value.as_pointer = const_cast<Plain*>(&given);
    } else {
      Type<Plain>::write(value, given);
    }
  }
  return value;
}

// As in the language, NaN gives 0.
template <class To, class Rep, class Period>
To convert_duration(std::chrono::duration<Rep, Period> from) noexcept {
  using Count = typename To::rep;
  if constexpr (std::is_same_v<To, decltype(from)> || std::is_floating_point_v<Count>) {
    return std::chrono::duration_cast<To>(from);
  } else {
    const double count = std::chrono::duration<double, typename To::period>(from).count();
    if (count >= static_cast<double>((To::max)().count())) return (To::max)();
    if (count <= static_cast<double>((To::min)().count())) return (To::min)();
    return To(std::isnan(count) ? Count() : static_cast<Count>(std::round(count)));
  }
}

template <class T>
constexpr auto list_name() {
  std::array<char, kTypeName<T>.size() + 3> name{'['};
  for (size_t at = 0; at < kTypeName<T>.size(); ++at) name[at + 1] = kTypeName<T>[at];
  name[kTypeName<T>.size() + 1] = ']';
  return name;
}

template <class T>
struct ListType {
  using Element = T;
  static constexpr auto spelling = list_name<T>();
  static constexpr const char* name = spelling.data();
};

}  // namespace detail

// For a C++ enum whose values count from 0. Add `name`, and `members` with the names in that order:
//
//   template <> struct bhv::Type<Item> : bhv::EnumType<Item> {
//     static constexpr const char* name = "Item";
//     static constexpr const char* members[] = {"Wood", "Axe"};
//   };
//
// A world refuses to use the enum with a program that has other members, and to reload such a program.
template <class T>
struct EnumType : detail::IndexType<T>, detail::IsEnum {};

// For an `extern type`: a pointer, or an enum of up to 64 bits. Add `name`.
template <class T>
struct ExternType : detail::HandleType<T> {};

template <class T>
struct ExternType<T*> {
  static constexpr bool is_in_place = sizeof(T*) == sizeof(uint64_t);
  static T* read(const bhv_value& value) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): `write` made the number from a pointer
    return reinterpret_cast<T*>(static_cast<uintptr_t>(value.as_handle));
  }
  static void write(bhv_value& value, T* given) noexcept {
    value.as_handle = reinterpret_cast<uintptr_t>(given);
  }
};

// For a board's handle, declared like `enum class Intel : uint64_t {}`. Add `name`.
template <class T>
struct BoardType : detail::HandleType<T> {
  static_assert(sizeof(T) == sizeof(uint64_t), "a board's handle has 64 bits");
};

// For the game's own vector, which has x, y and z, and can be made from them.
template <class T>
struct Vec3Type {
  static constexpr const char* name = "vec3";
  static constexpr bool is_in_place = std::is_same_v<decltype(T::x), float>;
  static T read(const bhv_value& value) { return T{value.as_vec3[0], value.as_vec3[1], value.as_vec3[2]}; }
  static void write(bhv_value& value, const T& given) {
    value.as_vec3[0] = static_cast<float>(given.x);
    value.as_vec3[1] = static_cast<float>(given.y);
    value.as_vec3[2] = static_cast<float>(given.z);
  }
};

namespace detail {

// Goes through a range that gives its items by value.
template <class Range, class Item>
class IndexIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = Item;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = value_type;

  IndexIterator() = default;
  IndexIterator(Range range, size_t index) noexcept : range_(range), index_(index) {}
  value_type operator*() const { return range_[index_]; }
  IndexIterator& operator++() noexcept { return ++index_, *this; }
  IndexIterator operator++(int) noexcept { return {range_, index_++}; }
  bool operator==(const IndexIterator& other) const noexcept { return index_ == other.index_; }
  bool operator!=(const IndexIterator& other) const noexcept { return index_ != other.index_; }

 private:
  Range range_;
  size_t index_ = 0;
};

}  // namespace detail

// The items of a `[T]`. It is valid as long as its program, and the nodes of a level as long as their world.
template <class T>
class List {
 public:
  // Gives items by value.
  using Iterator = detail::IndexIterator<List, T>;

  List() = default;
  List(const bhv_program* program, ListId<T> id) noexcept : program_(program), id_(id) {}
  List(const bhv_world* world, ListId<T> id) noexcept : List(bhv_world_program(world), id) {
    if (std::is_same_v<T, Node> && bhv_list_length(program_, id.index) == 0) world_ = world;
  }

  // What to give back to the program.
  ListId<T> id() const noexcept { return id_; }

  // As a container. An item past the end is the zero value.
  size_t size() const noexcept {
    if (world_ != nullptr) return bhv_node_list_length(world_, id_.index);
    return program_ != nullptr ? bhv_list_length(program_, id_.index) : 0;
  }
  bool empty() const noexcept { return size() == 0; }
  T operator[](size_t index) const {
    const bool has_item = program_ != nullptr && index <= UINT32_MAX;
    if constexpr (std::is_same_v<T, Node>) {
      if (has_item && world_ != nullptr)
        return Node{bhv_node_list_item(world_, id_.index, static_cast<uint32_t>(index))};
    }
    if constexpr (detail::kIsComposite<T>) {
      T item{};
      if (has_item) bhv_list_copy_item(program_, id_.index, static_cast<uint32_t>(index), &item, sizeof item);
      return item;
    } else {
      return detail::read<T>(has_item ? bhv_list_item(program_, id_.index, static_cast<uint32_t>(index))
                                      : detail::to_value<int>(0),
                             program_);
    }
  }
  Iterator begin() const noexcept { return {*this, 0}; }
  Iterator end() const noexcept { return {*this, size()}; }

 private:
  const bhv_program* program_ = nullptr;
  const bhv_world* world_ = nullptr;  // if it may be the list of a level
  ListId<T> id_;
};

// ---- The language's own types

template <>
struct Type<bool> : detail::PlainType<bool, uint8_t, &bhv_value::as_bool> {
  static constexpr const char* name = "bool";
};

template <>
struct Type<int32_t> : detail::PlainType<int32_t, int32_t, &bhv_value::as_int> {
  static constexpr const char* name = "int";
};

template <>
struct Type<float> : detail::PlainType<float, float, &bhv_value::as_float> {
  static constexpr const char* name = "float";
};

template <class Rep, class Period>
struct Type<std::chrono::duration<Rep, Period>> {
  using Own = std::chrono::duration<Rep, Period>;
  static constexpr const char* name = "duration";
  static constexpr bool is_in_place = std::is_same_v<Own, Duration>;
  static Own read(const bhv_value& value) noexcept {
    return detail::convert_duration<Own>(Duration(value.as_duration));
  }
  static void write(bhv_value& value, Own given) noexcept {
    value.as_duration = detail::convert_duration<Duration>(given).count();
  }
};

template <>
struct Type<Vec3> : Vec3Type<Vec3> {};

template <>
struct Type<Agent> : detail::HandleType<Agent> {
  static constexpr const char* name = "entity";
};

template <>
struct Type<Group> : detail::HandleType<Group> {
  static constexpr const char* name = "group";
};

template <>
struct Type<Node> : detail::IndexType<Node> {
  static constexpr const char* name = "node";
};

template <>
struct Type<String> : detail::IndexType<String> {
  static constexpr const char* name = "string";
};

template <>
struct Type<const char*> {
  static constexpr const char* name = "string";
  static constexpr bool is_in_place = false;
  static const char* read(const bhv_value& value, const bhv_program* program) noexcept {
    const char* text = program != nullptr ? bhv_string_text(program, value.as_index) : nullptr;
    return text != nullptr ? text : "";
  }
};

template <>
struct Type<std::string_view> : Type<const char*> {};

template <class T>
struct Type<ListId<T>> : detail::ListType<T> {
  static constexpr bool is_in_place = true;
  static ListId<T> read(const bhv_value& value) noexcept { return {value.as_index}; }
  static void write(bhv_value& value, ListId<T> given) noexcept { value.as_index = given.index; }
};

template <class T>
struct Type<List<T>> : detail::ListType<T> {
  static constexpr bool is_in_place = false;
  static List<T> read(const bhv_value& value, const bhv_program* program) noexcept {
    return {program, {value.as_index}};
  }
};

}  // namespace cpp1
}  // namespace bhv

#endif
