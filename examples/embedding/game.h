// A small game around camp.bhv, which each task of the embedding guide starts afresh.
#pragma once

#include <string>
#include <vector>

#include "camp.hpp"

#define EXPECT(condition) expect(static_cast<bool>(condition), __FILE__, __LINE__)
void expect(bool holds, const char* file, int line);

struct Guard {
  bhv::Agent agent = bhv::Agent::none;
  float health = 100;
  int steps = 0;
  int halts = 0;
  bhv::Node goal = bhv::Node::none;
  camp_bhv::Clip clip = camp_bhv::Clip::Wave;
  bhv::Ticket animation;
};

// Its lambdas point to it, so it stays where it is. The world comes last, as its end calls them.
struct Game {
  explicit Game(const bhv::Program& program, bhv::WorldOptions options = {},
                bhv::Flags flags = bhv::Flags::none);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  bhv::Agent add_guard();
  void remove_guard(uint32_t row);
  void tick(int count = 1);

  std::vector<Guard> guards;
  bhv::World world;
};

// playing.cpp
void finish_an_animation(const bhv::Program& program);
void move_rows(const bhv::Program& program);
void talk(const bhv::Program& program);
void change_the_network(const bhv::Program& program);
void slow_down(const bhv::Program& program);
void survive_a_fault(const bhv::Program& program);
void trace(const bhv::Program& program);

// keeping.cpp
void save_and_load(const bhv::Program& program);
void roll_back(const bhv::Program& program);
void hot_reload(const std::string& path, std::string text);
void use_an_allocator(const std::string& bytes);
void share_a_program(const bhv::Program& program);
void compile_in_the_background(const bhv::Program& program);
void use_a_job_system(const bhv::Program& program);
