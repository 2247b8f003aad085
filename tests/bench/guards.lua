-- The guards in Lua: one state machine, with a table for each guard. It is given the number of guards and the
-- game's side, and gives the tick. Each action gives true when it has ended.
local count, game = ...
local sense, cancel = game.sense, game.cancel
local move_to, look_around, aim = game.move_to, game.look_around, game.aim
local shoot, reload, flee = game.shoot, game.reload, game.flee

local PATROL, FIGHT, RETREAT = 0, 1, 2
-- What a guard waits for. The first six are the game's numbers for the actions.
local MOVE_TO, LOOK_AROUND, AIM, SHOOT, RELOAD, FLEE, EXTRA_AIM, NOTHING = 0, 1, 2, 3, 4, 5, 6, 7

local guards = {}
for unit = 0, count - 1 do
  guards[unit + 1] = { mode = PATROL, waits_for = NOTHING, waypoint = 0, is_sniper = unit % 4 == 0 }
end

local function stop(unit, waits_for)
  if waits_for ~= NOTHING then cancel(unit, waits_for == EXTRA_AIM and AIM or waits_for) end
  return NOTHING
end

-- These two give what the guard waits for next.
local function patrol(guard, unit, waits_for)
  if waits_for == LOOK_AROUND and not look_around(unit, 0, 0) then return LOOK_AROUND end
  if not move_to(unit, waits_for == MOVE_TO and 0 or 1, guard.waypoint) then return MOVE_TO end
  guard.waypoint = (guard.waypoint + 1) % 4
  return look_around(unit, 1, 0) and NOTHING or LOOK_AROUND
end

local function fight(guard, unit, waits_for, ammo)
  if waits_for == RELOAD then
    if not reload(unit, 0, 0) then return RELOAD end
    waits_for = NOTHING
  elseif ammo == 0 then
    stop(unit, waits_for)
    return reload(unit, 1, 0) and NOTHING or RELOAD
  end
  if waits_for == EXTRA_AIM or (waits_for == NOTHING and guard.is_sniper) then
    if not aim(unit, waits_for == EXTRA_AIM and 0 or 1, 0) then return EXTRA_AIM end
  end
  if waits_for ~= SHOOT and not aim(unit, waits_for == AIM and 0 or 1, 0) then return AIM end
  return shoot(unit, waits_for == SHOOT and 0 or 1, 0) and NOTHING or SHOOT
end

return function()
  for unit = 0, count - 1 do
    local guard = guards[unit + 1]
    local health, enemy_distance, ammo = sense(unit)
    local mode = health < 25 and RETREAT or enemy_distance < 30 and FIGHT or PATROL
    local waits_for = guard.waits_for
    if mode ~= guard.mode then
      guard.mode = mode
      waits_for = stop(unit, waits_for)
    end
    if mode == PATROL then
      guard.waits_for = patrol(guard, unit, waits_for)
    elseif mode == FIGHT then
      guard.waits_for = fight(guard, unit, waits_for, ammo)
    else
      guard.waits_for = flee(unit, waits_for == FLEE and 0 or 1, 0) and NOTHING or FLEE
    end
  end
end
