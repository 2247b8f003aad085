-- The game's side for guards.lua through LuaJIT's FFI, which reads units in place and calls C directly.
local ffi = require("ffi")
local units, actions, cancel = ...

ffi.cdef("typedef struct { float health, enemy_distance; int32_t ammo, calls_left; } Unit;")
units = ffi.cast("Unit*", units)
actions = ffi.cast("int (**)(Unit*, int, int)", actions)
cancel = ffi.cast("void (**)(Unit*, int)", cancel)[0]

local game = {
  sense = function(unit) return units[unit].health, units[unit].enemy_distance, units[unit].ammo end,
  cancel = function(unit, action) cancel(units + unit, action) end,
}
for index, name in ipairs({ "move_to", "look_around", "aim", "shoot", "reload", "flee" }) do
  local act = actions[index - 1]
  game[name] = function(unit, first, waypoint) return act(units + unit, first, waypoint) ~= 0 end
end
return game
