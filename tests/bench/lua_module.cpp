// The guards on Lua. It is built as one module for Lua 5.4 and one for LuaJIT, whose symbols would clash.
#include <lua.hpp>
#include <stdexcept>

#include "tests/bench/engine.h"

namespace bench {
namespace {

// Faster to reach than upvalues. One engine runs at a time.
Unit* all_units = nullptr;
Host* the_host = nullptr;

Unit& unit_in(lua_State* lua) { return all_units[lua_tointeger(lua, 1)]; }

int sense(lua_State* lua) {
  const Unit& unit = unit_in(lua);
  lua_pushnumber(lua, unit.health);
  lua_pushnumber(lua, unit.enemy_distance);
  lua_pushinteger(lua, unit.ammo);
  return 3;
}

int cancel(lua_State* lua) {
  the_host->cancel(unit_in(lua), int(lua_tointeger(lua, 2)));
  return 0;
}

template <Action kAction>
int act(lua_State* lua) {
  const int waypoint = kAction == kMoveTo ? int(lua_tointeger(lua, 3)) : 0;
  lua_pushboolean(lua, the_host->act[kAction](unit_in(lua), int(lua_tointeger(lua, 2)), waypoint));
  return 1;
}

class LuaGuards final : public Engine {
 public:
  LuaGuards(size_t count, const std::string& engine) {
    lua_State* lua = lua_.get();
    luaL_openlibs(lua);
    if (engine == "luajit-off") check(luaL_dostring(lua, "jit.off()"));
    bytes_before_ = bytes();
    check(luaL_loadfile(lua, BHV_BENCH_DIR "/guards.lua"));
    lua_pushinteger(lua, lua_Integer(count));
    if (engine == "luajit") {
      check(luaL_loadfile(lua, BHV_BENCH_DIR "/guards_ffi.lua"));
      lua_pushlightuserdata(lua, all_units);
      lua_pushlightuserdata(lua, static_cast<void*>(the_host->act.data()));
      lua_pushlightuserdata(lua, static_cast<void*>(&the_host->cancel));
      check(lua_pcall(lua, 3, 1, 0));
    } else {
      static constexpr luaL_Reg kGame[] = {{"sense", sense},          {"cancel", cancel},
                                           {"move_to", act<kMoveTo>}, {"look_around", act<kLookAround>},
                                           {"aim", act<kAim>},        {"shoot", act<kShoot>},
                                           {"reload", act<kReload>},  {"flee", act<kFlee>},
                                           {nullptr, nullptr}};
      lua_newtable(lua);
      luaL_setfuncs(lua, kGame, 0);
    }
    check(lua_pcall(lua, 2, 1, 0));
  }

  void tick() override {
    lua_pushvalue(lua_.get(), -1);
    check(lua_pcall(lua_.get(), 0, 0, 0));
  }

  size_t bytes() const override {
    lua_gc(lua_.get(), LUA_GCCOLLECT, 0);
    return size_t(lua_gc(lua_.get(), LUA_GCCOUNT, 0)) * 1024 - bytes_before_;
  }

 private:
  void check(int status) const {
    if (status != 0) throw std::runtime_error(lua_tostring(lua_.get(), -1));
  }

  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
  size_t bytes_before_ = 0;
};

}  // namespace

extern "C" Engine* make_guards(std::span<Unit> units, Host& game, const std::string& engine) {
  all_units = units.data();
  the_host = &game;
  return new LuaGuards(units.size(), engine);
}

}  // namespace bench
