// Programs and their native code.
#ifndef BHV_CPP_PROGRAM_HPP
#define BHV_CPP_PROGRAM_HPP

#include <vector>

#include "bhv/aot.h"
#include "bhv/cpp/memory.hpp"
#include "bhv/cpp/names.hpp"
#include "bhv/cpp/values.hpp"

namespace bhv {
inline namespace cpp1 {

// Verified bytecode. Copies share it, also between threads, and its worlds, checkpoints and native code each
// hold a copy, so the order of destruction does not matter.
class Program {
 public:
  // Empty: it declares nothing, and no world can run it.
  Program() = default;

  // Reads and verifies a .bhc file, which need not be trusted. A null allocator means the heap.
  static Result<Program> load(const void* bytes, size_t size, const bhv_allocator* allocator = nullptr) {
    bhv_program* program = nullptr;
    bhv_error error{};
    const bhv_result code = bhv_program_load(bytes, size, allocator, &program, &error);
    if (code != BHV_OK) return Result<>(code, error.message);
    return adopt(program, allocator);
  }

  // The same, from a container such as a std::vector or a std::string.
  template <class Bytes, class = decltype(std::size(std::declval<const Bytes&>()))>
  static Result<Program> load(const Bytes& bytes, const bhv_allocator* allocator = nullptr) {
    return load(std::data(bytes), std::size(bytes) * sizeof(*std::data(bytes)), allocator);
  }

  // The same, from an ahead-of-time object that the game has linked. Its worlds run that native code.
  static Result<Program> load_aot(const bhv_aot& object, const bhv_allocator* allocator = nullptr) {
    bhv_program* program = nullptr;
    bhv_error error{};
    const bhv_result code = bhv_program_load_aot(&object, allocator, &program, &error);
    if (code != BHV_OK) return Result<>(code, error.message);
    return adopt(program, allocator);
  }

  // Takes over a program that the C API made with this allocator. A failure destroys it.
  static Result<Program> adopt(bhv_program* made, const bhv_allocator* allocator = nullptr) {
    if (made == nullptr) return Result<>(BHV_ERROR_ARGUMENT, "the program is null");
    Program program;
    program.shared_ = {made, bhv_program_destroy, detail::allocator_or_heap(allocator)};
    if (program.get() == nullptr) return detail::out_of_memory();
    return program;
  }

  // For the C API. Null if this is empty.
  const bhv_program* get() const noexcept { return shared_.get(); }

  // The program's declarations of one kind, such as "walk_to(node, float)".
  std::vector<const char*> declarations(bhv_declaration_kind kind) const {
    std::vector<const char*> all;
    for (uint32_t index = 0; const char* each = bhv_program_declaration(get(), kind, index); ++index)
      all.push_back(each);
    return all;
  }

  // The `string` with this text: a program has only the strings that its source writes.
  Result<String> find_string(const char* text) const {
    const int32_t index = bhv_string_find(get(), text);
    return {found(index >= 0, "string", text), static_cast<String>(index)};
  }

  // The node called "Forest.n1".
  Result<Node> find_node(NodeName name) const {
    const uint32_t node = bhv_node_find(get(), name.text);
    return {found(node != 0, "node", name.text), Node{node}};
  }

  // The bit of an extern network's tag.
  Result<uint64_t> find_tag(TagName name) const {
    const uint64_t tag = bhv_tag_find(get(), name.text);
    return {found(tag != 0, "tag", name.text), tag};
  }

  // The declared group with this name.
  Result<Group> find_group(GroupName name) const {
    const uint64_t group = bhv_group_find(get(), name.text);
    return {found(group != 0, "group", name.text), Group{group}};
  }

  // The declared board of this type.
  template <class Board>
  Result<Board> find_board() const {
    const uint64_t board = bhv_board_find(get(), Type<Board>::name);
    return {found(board != 0, "board", Type<Board>::name), static_cast<Board>(board)};
  }

  // A string's text, a node's bare name, and an enum member's; null if there is none.
  const char* text(String string) const noexcept {
    return bhv_string_text(get(), static_cast<uint32_t>(string));
  }
  const char* name(Node node) const noexcept { return bhv_node_name(get(), static_cast<uint32_t>(node)); }
  template <class Enum, class = decltype(Type<Enum>::members)>
  const char* name(Enum member) const noexcept {
    return bhv_enum_name(get(), Type<Enum>::name, static_cast<uint32_t>(member));
  }

  // A list's items.
  template <class T>
  List<T> items(ListId<T> list) const noexcept {
    return {get(), list};
  }

 private:
  friend class Native;
  friend class World;

  static Result<> found(bool is_found, const char* what, const char* name) noexcept {
    return {is_found ? BHV_OK : BHV_ERROR_NOT_FOUND, {"the program has no ", what, " `", name, "`"}};
  }

  detail::Shared<bhv_program> shared_;
};

// Native code for one program, as from jit_compile. Copies share it, and each world that uses it holds one.
class Native {
 public:
  // Empty: it stands for the program's own code.
  Native() = default;

  Native(const Native&) = default;
  Native(Native&&) = default;
  Native& operator=(Native other) noexcept {
    // The old code must go before the old program, as it does in `other`.
    std::swap(program_, other.program_);
    std::swap(shared_, other.shared_);
    return *this;
  }

  // Takes over code that the C API made for the program. `destroy` may be null. A failure destroys the code.
  static Result<Native> adopt(const Program& program, bhv_native* made, void (*destroy)(bhv_native*)) {
    if (made == nullptr) return Result<>(BHV_ERROR_ARGUMENT, "the native code is null");
    Native native;
    native.program_ = program;
    native.shared_ = {made, destroy, detail::allocator_or_heap(program.shared_.allocator())};
    if (native.get() == nullptr) return detail::out_of_memory();
    return native;
  }

  // For the C API. Null if this is empty.
  const bhv_native* get() const noexcept { return shared_.get(); }

 private:
  Program program_;
  detail::Shared<bhv_native> shared_;
};

}  // namespace cpp1
}  // namespace bhv

#endif
