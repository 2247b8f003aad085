// A game's own types, and a world to try them in.
#pragma once

#include <gtest/gtest.h>

#include <bhv/cpp/compiler.hpp>

enum class Item : uint8_t { Wood, Axe };
enum class Intel : uint64_t {};
struct Door {};
struct Point {
  float x, y, z;
};

template <>
struct bhv::Type<Item> : bhv::EnumType<Item> {
  static constexpr const char* name = "Item";
  static constexpr const char* members[] = {"Wood", "Axe"};
};
template <>
struct bhv::Type<Intel> : bhv::BoardType<Intel> {
  static constexpr const char* name = "Intel";
};
template <>
struct bhv::Type<Door*> : bhv::ExternType<Door*> {
  static constexpr const char* name = "Door";
};
template <>
struct bhv::Type<Point> : bhv::Vec3Type<Point> {};

inline bhv::Program compile(const std::string& source, const bhv_allocator* allocator = nullptr) {
  bhv::CompileOptions options;
  options.buffers["test.bhv"] = source;
  return bhv::Compilation("test.bhv", options).program(allocator).or_abort();
}

inline bhv::World world_of(const std::string& source, bhv::WorldOptions options = {}) {
  return bhv::World::create(compile(source), std::move(options)).or_abort();
}

inline void tick(bhv::World& world, int count = 1) {
  for (int done = 0; done < count; ++done) world.tick(std::chrono::milliseconds(100)).or_abort();
}

// Counts what is in use, and fails once `allowed` allocations have been made.
struct Heap {
  int allowed = INT32_MAX;
  int made = 0;
  size_t bytes = 0;
  bhv_allocator allocator{[](void* user, size_t size) -> void* {
                            Heap& heap = *static_cast<Heap*>(user);
                            if (heap.made++ >= heap.allowed) return nullptr;
                            heap.bytes += size;
                            return std::malloc(size);
                          },
                          [](void* user, void* memory, size_t size) {
                            static_cast<Heap*>(user)->bytes -= size;
                            std::free(memory);
                          },
                          this};
};
