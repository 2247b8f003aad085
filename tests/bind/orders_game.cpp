// Plays orders.bhv through its C++ header.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <vector>

#include "orders.hpp"

#define EXPECT(condition) expect(condition, __LINE__)

namespace {

using namespace orders_bhv;

void expect(bool holds, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold\n", __FILE__, line);
  std::exit(1);
}

bhv::Program load(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<char> bytes{std::istreambuf_iterator<char>(file), {}};
  return bhv::Program::load(bytes.data(), bytes.size()).or_abort();
}

}  // namespace

int main(int argc, char** argv) {
  bhv::World world = *bhv::World::create(load(argv[argc - 1]));
  const std::vector<bhv::BoundedList<bhv::Vec3, 3>> routes{{{1, 0, 0}, {2, 0, 0}}};
  int calls = 0;
  bhv::Ticket spotting;
  bind(world, inputs::route(routes), functions::rehearse([&](bhv::List<Order> drill) {
         EXPECT(drill.size() == 2 && drill[0].get_if<Order::Walk>()->to.z == 3 && drill[1].is<Order::Stop>());
         ++calls;
       }),
       functions::visible([&](bhv::Call call, const Sighting& seen) {
         EXPECT(seen.is_sure && seen.at.y == 8 && seen.stance == Stance::Bold);
         ++calls;
         return bhv::BoundedList<bhv::Agent, 2>{call.agent()};
       }),
       actions::count_up([]() -> bhv::Outcome<int> { return bhv::succeed(4); }),
       actions::spot([&](bhv::Call call, bhv::Vec3 from) -> bhv::Outcome<Sighting, Stance> {
         if (from.x != 3) return bhv::fail(Stance::Bold);
         spotting = call.ticket();
         return bhv::Answer::pending;
       }),
       actions::obey([&](const Order& order, float speed) {
         EXPECT(order.is<Order::Stop>() && order.get_if<Order::Walk>() == nullptr && speed == 1.5F);
         ++calls;
       }))
      .or_abort();

  const bhv::Agent unit = *world.spawn(kinds::Unit);
  const Army army = *world.program().find_board<Army>();
  world.set(army, boards::Army::reports, 1, Sighting{true, {}, {0, 8, 0}, Stance::Bold}).or_abort();
  EXPECT(world.get(army, boards::Army::reports, 1)->at.y == 8);
  world.send(unit, messages::Command, true, Order(Order::Stop{})).or_abort();
  world.set_listening(unit, true).or_abort();
  world.tick(bhv::Duration(1)).or_abort();
  EXPECT(calls == 3 && world.get(unit, variables::last)->who == unit);

  bhv::BoundedList<Order, 4> orders = *world.get(unit, variables::orders);
  EXPECT(orders.size() == 3 && orders[2].get_if<Order::Walk>()->to.x == 2);
  EXPECT(orders.push_back(Order::Walk{{7, 0, 0}}) && !orders.push_back(Order::Stop{}));
  world.set(unit, variables::orders, orders).or_abort();
  EXPECT((*world.get(unit, variables::orders))[3].get_if<Order::Walk>()->to.x == 7);

  const auto [is_forced, order] = world.receive(unit, messages::Command)->fields;
  EXPECT(!is_forced && order.get_if<Order::Attack>()->long_ == std::chrono::seconds(2));

  bhv::SpawnOptions options;
  const bhv::Agent lost = *world.spawn(kinds::Scout, options, Order(Order::Stop{}), 0);
  options.position = bhv::Vec3{3, 0, 0};
  options.descriptors = {descriptors::Side::Blue};
  const bhv::Agent scout = *world.spawn(kinds::Scout, options, Order(Order::Stop{}), 10);
  world.tick(bhv::Duration(1)).or_abort();
  EXPECT(*world.outcome(lost) == bhv::Answer::failure && *world.outcome(scout) == bhv::Answer::running);
  world.finish(spotting, actions::spot, bhv::succeed(Sighting{true, unit, {}, Stance::Calm})).or_abort();
  world.tick(bhv::Duration(1)).or_abort();
  EXPECT(*world.get(scout, variables::total) == 14 && world.get(scout, variables::last)->who == unit);
  EXPECT(world.info(*world.spawn(kinds::Unit, bhv::SpawnOptions{0, {}, bhv::Vec3{0, 5, 0}}))->position.y ==
         5);
  return 0;
}
