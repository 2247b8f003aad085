// Ticks an independent kind: block by block, on any thread, and within a block grouped by where agents wait.
//
// Meanwhile nothing changes that two agents of the kind can both see. A turn writes only to its own agent,
// and all else that it does is a *deed*, which the world carries out afterwards in the order of the turns.
#pragma once

#include <atomic>

#include "runtime/world/world.h"

namespace bhv::runtime {

// What one thread works with.
class Worker {
 public:
  Worker(World& owner, uint32_t number);

  // These note a deed of the agent whose turn it is. The first gives false if memory ran out.
  bool send(bhv_agent sender, bhv_agent receiver, uint64_t group, uint32_t message, World::Fields fields,
            bool is_from_game);
  void log(const char* line);
  void report_drop(uint32_t message);
  bhv_result request(const Command& command);

  void sleep(bhv_agent agent, int64_t until);

 private:
  friend class Crew;

  enum class Sort : uint8_t { Send, SendForGame, Log, Drop, Request, Fault };

  struct Deed {
    Sort sort;
    bhv_agent doer;
    Command command;  // of a send: the receiver, the message, and the group and the sender
    uint32_t first_word;
    uint32_t end_word;
  };

  struct Nap {
    bhv_agent agent;
    int64_t until;
  };

  bool borrow();
  void give_back();
  void take_turns(uint32_t kind, uint32_t first, std::span<uint8_t*> line);
  bool note(Sort sort, const Command& command, World::Fields words = {});
  void carry_out(const Deed& deed);

  World& owner_;
  World stand_in_;
  uint32_t number_;
  vm::Vector<uint8_t*> awake_;
  vm::Vector<uint8_t*> list_;  // for the engine
  vm::Vector<uint8_t> keys_;
  vm::Vector<Deed> deeds_;
  vm::Vector<uint64_t> words_;
  vm::Vector<Nap> naps_;
  bhv_agent restarted_agent_ = 0;
  bool has_lost_fault_ = false;
};

class Crew {
 public:
  explicit Crew(World& world) : world_(world) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Gives false, before any turn, if memory ran out.
  bool take_turns(uint32_t kind);

 private:
  bool prepare(uint32_t kind);
  void work(uint32_t worker);
  void merge();

  World& world_;
  vm::Vector<Worker*> workers_;  // they stay, since the game may keep a stand-in's handle
  uint32_t working_ = 0;
  uint32_t kind_ = 0;
  std::span<uint8_t*> line_;
  std::atomic<uint32_t> next_block_ = 0;
};

}  // namespace bhv::runtime
