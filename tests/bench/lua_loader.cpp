#include <dlfcn.h>

#include <stdexcept>

#include "tests/bench/engine.h"

namespace bench {

std::unique_ptr<Engine> make_lua_guards(std::span<Unit> units, const std::string& engine) {
  const bool is_luajit = engine != "lua";
  void* module =
      dlopen(is_luajit ? BHV_MODULE_DIR "/bench_luajit.so" : BHV_MODULE_DIR "/bench_lua.so", RTLD_NOW);
  if (module == nullptr) {
    throw std::runtime_error("this build has no " + engine + "; install " +
                             (is_luajit ? "libluajit-5.1-dev" : "liblua5.4-dev") + " and run CMake again");
  }
  using Make = Engine* (*)(std::span<Unit>, Host&, const std::string&);
  return std::unique_ptr<Engine>(reinterpret_cast<Make>(dlsym(module, "make_guards"))(units, host, engine));
}

}  // namespace bench
