local ffi = require "ffi"
local h = require "tests.harness"
local test, same, refuses, tick = h.test, h.same, h.refuses, h.tick

local source = [[
struct Pair { low: int, high: int }
input fog: float = 0.25
input ammo: int = 6
input at: vec3 = vec3(0, 0, 0)
input is_lit: bool = false
input pair: Pair = Pair(1, 2)
var sum = 0.0
agent Reader { every 100ms { sum = fog + ammo + at.y + pair.high + (if is_lit { 1000 } else { 0 }) } }
]]

test("a spawn names the input that is not bound", function()
  local world = h.world(source, { inputs = { fog = "default" } })
  refuses("ammo", world.spawn, world, "Reader")
  refuses('no input "fog" is bound to a "column"', function() return world.inputs.fog end)
  world:bind_defaults()
  local agent = world:spawn("Reader", 1000)
  tick(world, 2)
  same(agent.vars.sum, 8.25)
end)

test("a column starts with the default, grows, and checks what it gets", function()
  local world = h.world(source, { inputs = { fog = "column", pair = "column" } })
  world:bind_defaults()
  local fog, pair, first = world.inputs.fog, world.inputs.pair, world:spawn("Reader", 1)
  fog[1], pair[5000] = 0.5, { low = 0, high = 20 }
  local far, farther = world:spawn("Reader", 5000), world:spawn("Reader", 20000)
  h.collect()
  refuses("the input `pair`: `high`", function() pair[5000] = { low = 9, high = "x" } end)
  for _, row in ipairs { -1, 0.5, "a", 2 ^ 32 } do
    refuses("a row must be a whole number", function() fog[row] = 1 end)
  end
  refuses("[too-large]", function() fog[2 ^ 31] = 1 end)
  refuses("by its row", function() world.inputs.fog = 1 end)
  tick(world, 2)
  same({ first.vars.sum, far.vars.sum, farther.vars.sum }, { 8.5, 26.25, 8.25 })
  same({ fog[1], fog[99999], pair[5000] }, { 0.5, 0.25, { low = 0, high = 20 } })
end)

local unit = ffi.typeof("struct { double mass; bool is_lit; int32_t ammo; float at[3]; int16_t small; }")

test("the game's arrays are read in place, and outlive the game's hold on them", function()
  local world = h.world(source)
  do
    local units, fog = ffi.new(ffi.typeof("$[?]", unit), 50000), ffi.new("float[50000]")
    units[0].ammo, fog[0] = 3, 0.5
    world:bind {
      inputs = {
        fog = { array = fog }, ammo = { array = units, field = "ammo" }, at = { array = units, field = "at" },
        is_lit = { array = units, field = "is_lit" }, pair = "default",
      },
    }
    units[49999].at[1], units[49999].is_lit = 40, true
  end
  h.collect()
  local first, last = world:spawn("Reader", 0), world:spawn("Reader", 49999)
  refuses("[argument]", world.spawn, world, "Reader", 50000)
  tick(world, 2)
  same({ first.vars.sum, last.vars.sum }, { 5.5, 1042 })
end)

test("an array of another type, and a pointer, are refused", function()
  local world = h.world(source)
  local units, floats = ffi.new(ffi.typeof("$[4]", unit)), ffi.new("float[4]")
  local function bind(name, array, field) world:bind { inputs = { [name] = { array = array, field = field } } } end
  refuses("has no `float` there", bind, "fog", ffi.new("double[4]"))
  refuses("has no `float` there", bind, "fog", ffi.new("int32_t[4]"))
  refuses("has no `int` there", bind, "ammo", floats)
  for _, field in ipairs { "mass", "small", "missing" } do
    refuses("has no `int` there", bind, "ammo", units, field)
  end
  refuses("has no `vec3` there", bind, "at", floats)
  refuses('needs a "column"', bind, "pair", units)
  for _, array in ipairs { ffi.cast("float*", floats), units[0].at, ffi.new("float[?]", 0) } do
    refuses("needs an array from ffi.new", bind, "fog", array)
  end
end)

test("private inputs that share a name have a column each", function()
  h.write("counter.bhv", "private input level: int\nagent Counter { log(level) }")
  local namesakes, log = 'import "counter.bhv"\nprivate input level: float\nagent Gauge { log(level) }', {}
  local world = h.world(namesakes, { inputs = { ["level: int"] = "column", ["level:float"] = "column" } }, {
    on_log = function(_, text) table.insert(log, text) end,
  })
  world.inputs["level: int"][40], world.inputs["level: float"][40] = 3, 0.5
  world:reload(h.program(namesakes))
  h.collect()
  world:spawn("Counter", 40)
  world:spawn("Gauge", 40)
  same(log, { "3", "0.5" })
end)

test("a binding by name replaces one by declaration, also for a reload", function()
  local asking = "input base: int\nextern fn ask() -> int\nvar got = 0\nagent Asker { got = base + ask() }"
  local world = h.world(asking, {
    inputs = { ["base: int"] = "column" }, functions = { ["ask() -> int"] = function() return 1 end },
  })
  local base = { array = ffi.new("int32_t[99]", 20) }
  world:bind { inputs = { base = base }, functions = { ask = function() return 2 end } }
  same(world:spawn("Asker", 50).vars.got, 22)
  world:reload(h.program(asking))
  same(world:spawn("Asker", 60).vars.got, 22)
end)
