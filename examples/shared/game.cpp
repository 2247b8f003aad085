#include "examples/shared/game.h"

#include "examples/shared/recording.h"

namespace games {

Game::Game(const Behaviors& behaviors, uint64_t seed) : random_state_(seed) {
  bhv::WorldOptions options;
  options.seed = seed;
  options.on_fault = [this](bhv::WorldRef, const bhv::Fault& fault) {
    faults_.push_back(std::string(fault.location.file) + ":" + std::to_string(fault.location.line) +
                      ": fault: " + fault.name);
  };
  world_ = value_of(bhv::World::create(behaviors.program, std::move(options)));
  need(world_.use_native(behaviors.native));
}

Game::~Game() = default;

void Game::record(const std::string& path, const std::string& source) {
  recording_ = std::make_unique<Recording>(world_.get(), path, source);
}

void Game::end_recording() {
  if (recording_) recording_->end();
}

// Knuth's linear congruential generator for MMIX, of which only the top bits are good.
float Game::random_offset() {
  random_state_ = random_state_ * 6364136223846793005U + 1442695040888963407U;
  return float(random_state_ >> 40) / (1 << 23) - 1;
}

void Game::transfer_all(Archive& archive) {
  archive(random_state_);
  transfer(archive);
}

std::string Game::own_state() {
  Archive archive;
  transfer_all(archive);
  return archive.bytes();
}

uint64_t Game::hash() { return hash_of(own_state() + std::to_string(value_of(world_.hash()))); }

// A checksum, the game's state, and then bhv's.
std::string Game::save() {
  const std::vector<uint8_t> minds = value_of(world_.save());
  const std::string content = own_state() + std::string(minds.begin(), minds.end());
  uint64_t checksum = hash_of(content);
  Archive header;
  header(checksum);
  return header.bytes() + content;
}

void Game::load(const std::string& bytes) {
  Archive saved(bytes);
  uint64_t checksum = 0;
  saved(checksum);
  if (checksum != hash_of(saved.bytes())) throw std::runtime_error("it is not a save, or it is damaged");
  Archive before(own_state());
  try {
    transfer_all(saved);
    need(world_.load(saved.bytes()));
  } catch (const std::runtime_error&) {
    transfer_all(before);
    throw;
  }
}

}  // namespace games
