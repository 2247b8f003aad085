local bhv = require "bhv"
local h = require "tests.harness"
local test, same, refuses, contains, tick = h.test, h.same, h.refuses, h.contains, h.tick

local source = [[
enum Trouble { Unknown, Blocked }
action dig(depth: int, friend: entity, word: string) -> int fails Trouble
action rest()
extern fn ask() -> int
var alarm = false
var got = 0
var trouble = Trouble.Unknown
behavior Work() {
  state Dig {
    do dig(3, none, "deep")
    when alarm -> Rest
    on success(load) -> Done { got = load }
    on failure(why) -> Done { trouble = why }
  }
  state Rest { do rest(); on success -> Done }
  state Done { after 100s -> Dig }
}
agent Miner { do Work() }
agent Careful { do once try rest() catch run { got = -1 } }
agent Twice { do once all { dig(1, none, ""), dig(2, none, "") } }
agent Asker { do once run { got = ask() } }
]]

local function idle(run) run:suspend() end

local function miner(dig, rest)
  local world, faults = h.world(source, { actions = { dig = dig, rest = rest or idle } })
  return world, world:spawn("Miner", 4), faults
end

test("a coroutine waits for ticks and for time, and gives a result", function()
  local seen, world, agent
  world, agent = miner(function(run, depth, friend, word)
    seen = { run.agent, run.row, depth, friend == nil, word, run:yield(), coroutine.yield() }
    run:wait(0.3)
    table.insert(seen, world:tick_count())
    return depth * 2
  end)
  tick(world, 6)
  same({ seen, agent.vars.got }, { { agent, 4, 3, true, "deep", 0.1, 0.1, 6 }, 0 })
  tick(world)
  same(agent.vars.got, 6)
end)

test("a coroutine fails with a reason, and goes no further", function()
  local log = {}
  local world, agent = miner(function(run)
    run:defer(function(ending) table.insert(log, ending) end)
    pcall(run.fail, run, "Blocked")
    table.insert(log, "went on")
  end)
  tick(world, 3)
  same({ agent.vars.trouble, log }, { "Blocked", { "failure" } })
end)

test("a suspended coroutine goes on with what it is given", function()
  local kept
  local world, agent = miner(function(run)
    kept = run
    run:resume(1)
    local first = run:suspend()
    local _, second = run:suspend()
    return first + second
  end)
  tick(world, 5)
  same({ kept.ending, kept:resume(nil, 10), kept:resume(nil, 20) }, { nil, true, true })
  tick(world, 2)
  same({ agent.vars.got, kept.ending, kept:resume() }, { 21, "success", false })
  refuses("own coroutine", kept.wait, kept, 1)
  refuses("[stale]", kept.defer, kept, print)
end)

test("a cancel runs the cleanups once, last first, before the next action starts", function()
  local log = {}
  local world, agent = miner(function(run)
    run:defer(function(ending) table.insert(log, "first " .. ending) end)
    run:defer(function() table.insert(log, "second") end)
    while true do
      pcall(coroutine.yield)
      table.insert(log, "dug")
    end
  end, function() table.insert(log, "rest") end)
  tick(world, 2)
  agent.vars.alarm = true
  tick(world, 3)
  same(log, { "dug", "second", "first cancel", "rest" })
end)

test("each way to end an agent or a world runs the cleanups before it returns", function()
  for _, way in ipairs { "stop", "restart", "despawn", "close" } do
    local log = {}
    local world, agent = miner(function(run)
      run:defer(function(ending) table.insert(log, { ending, run.row }) end)
      run:wait(math.huge)
    end)
    tick(world)
    agent:set_row(9)
    local owner = way == "close" and world or agent
    owner[way](owner)
    same(log, { { "cancel", 9 } })
  end
end)

test("two runs of one agent end apart", function()
  local endings = {}
  local world = h.world(source, {
    actions = {
      dig = function(run, depth)
        run:defer(function(ending) endings[depth] = ending end)
        if depth == 1 then run:fail() end
        run:suspend()
      end,
    },
  })
  local agent = world:spawn("Twice")
  tick(world, 2)
  same({ endings, agent:outcome() }, { { "failure", "cancel" }, "failure" })
end)

test("a coroutine can despawn its own agent and another, which then goes no further", function()
  local log, agents = {}, {}
  local world = h.world(source, {
    actions = {
      rest = function(run)
        run:defer(function(ending) table.insert(log, run.row .. " " .. ending) end)
        run:yield()
        table.insert(log, run.row .. " acts")
        agents[2]:despawn()
        run.agent:despawn()
        run:yield()
        table.insert(log, "went on")
      end,
    },
  })
  agents[1], agents[2] = world:spawn("Careful", 1), world:spawn("Careful", 2)
  tick(world, 4)
  same({ log, world:agents() }, { { "1 acts", "2 cancel", "1 cancel" }, {} })
end)

test("an error in an action is a fault with its message", function()
  local world
  for part, body in pairs {
    ["no pick"] = function() error("no pick") end,
    ["in function 'deeper'"] = function()
      local function deeper() return #nil end
      return deeper() + 1
    end,
    ["without a text"] = function() error(setmetatable({}, { __tostring = error })) end,
    ["the result of `dig`: nil is no `int`"] = function() end,
    ['the reason of `dig`: "Tired"'] = function(run) run:fail("Tired") end,
    ["dirty"] = function(run)
      run:defer(function() error("dirty") end)
      return 1
    end,
    ["the time to wait must be a number"] = function(run) run:wait(0 / 0) end,
    ["cannot tick"] = function() world:tick(1) end,
    ["cannot be closed"] = function() world:close() end,
  } do
    local agent, faults
    world, agent, faults = miner(body)
    tick(world, 2)
    same({ #faults, faults[1].agent, faults[1].name, agent:is_alive() }, { 1, agent, "game", false })
    contains(faults[1].message, part)
    contains(faults[1], "Miner#1 stopped with the fault `game` at case.bhv:10:")
  end
end)

test("`try` catches an action's error, and false is not taken for a success", function()
  local others = {}
  local options = { on_error = function(agent) table.insert(others, agent) end }
  local world, faults = h.world(source, { actions = { rest = function() return false end } }, options)
  local agent = world:spawn("Careful")
  tick(world, 3)
  same({ agent.vars.got, faults, others }, { -1, {}, { agent } })
end)

test("an error is reported once, also if a rule leaves the action before the fault", function()
  local leaving = [[
    action dig()
    var is_done = false
    behavior Work() { state Dig { do dig(); when is_done -> Rest }; state Rest { do wait(10s) } }
    agent Miner { do Work() }]]
  local others = {}
  local options = { on_error = function(agent, message) others[agent] = message end }
  local world, faults = h.world(leaving, { actions = { dig = function() error("jammed") end } }, options)
  local stays, leaves = world:spawn("Miner"), world:spawn("Miner")
  tick(world)
  leaves.vars.is_done = true
  tick(world, 2)
  same({ #faults, faults[1].agent, leaves:is_alive(), others[stays] == nil }, { 1, stays, true, true })
  contains(others[leaves], "jammed")
end)

test("an error waits for the turn of a paused or slow agent, and is not lost when the world closes", function()
  local others = {}
  local options = { on_error = function(agent) table.insert(others, agent) end }
  local world, faults = h.world(source, { actions = { dig = function() error("jammed") end, rest = idle } }, options)
  local paused = world:spawn("Miner")
  world:spawn("Miner"):set_pace(4)
  tick(world)
  paused:set_paused(true)
  tick(world, 8)
  paused:set_paused(false)
  local last = world:spawn("Miner")
  tick(world)
  same({ #faults, others }, { 2, {} })
  world:close()
  same(others, { last })
end)

test("an error in a cleanup after a cancel comes out of the call, after the other cleanups", function()
  local cleaned = 0
  local world, agent = miner(function(run)
    run:defer(function() cleaned = cleaned + 1 end)
    run:defer(function() error("dirty") end)
    run:suspend()
  end)
  tick(world)
  refuses("dirty", agent.stop, agent)
  tick(world)
  same(cleaned, 1)
end)

test("a function that throws, yields or gives a wrong result is a fault", function()
  for part, ask in pairs {
    ["no idea"] = function() error("no idea") end,
    ["attempt to yield"] = coroutine.yield,
    ["the result of `ask`"] = function() return "one" end,
    ["stack overflow"] = function()
      local function deeper() return deeper() + 1 end
      return deeper()
    end,
  } do
    local world, faults = h.world(source, { functions = { ask = ask } })
    world:spawn("Asker")
    coroutine.wrap(tick)(world)
    contains(faults[1].message, part)
  end
end)

test("batches get all cancels and then all starts, and end in one call", function()
  local log, runs = {}, {}
  local world = h.world(source, {
    actions = {
      dig = {
        start = function(started, depths, friends, words)
          table.insert(log, { "dig", #started, depths[2], next(friends), words[3] })
          runs = started
        end,
        cancel = function(cancelled) table.insert(log, { "cancel", #cancelled, cancelled[1].row }) end,
      },
      rest = { start = function(started) table.insert(log, { "rest", #started, started[1].row }) end },
    },
  })
  local agents = {}
  for row = 1, 6 do
    agents[row] = world:spawn("Miner", row)
  end
  tick(world)
  same({ world:agent(runs[2].agent), runs[2].row }, { agents[2], 2 })
  agents[1].vars.alarm = true
  tick(world)
  agents[2]:despawn()
  same(log, { { "dig", 6, 3, nil, "deep" }, { "cancel", 1, 1 }, { "rest", 1, 1 }, { "cancel", 1, bhv.NO_ROW } })
  refuses("the result 2: nil is no `int`", world.succeed, world, { runs[3], runs[4] }, "dig", { 1 })
  refuses("is no run of a batch", world.succeed, world, { {} })
  refuses("`rest` has no result", world.succeed, world, {}, "rest", {})
  same(world:succeed({ runs[1], runs[2], runs[3], runs[4] }, "dig", { 10, 20, 30, 40 }), 2)
  same({ world:fail({ runs[5] }, "dig", { "Blocked" }), world:succeed { runs[6] }, world:fail {} }, { 1, 1, 0 })
  tick(world)
  same({ agents[3].vars.got, agents[4].vars.got, agents[5].vars.trouble }, { 30, 40, "Blocked" })
  same(agents[6]:is_in("Work.Done"), true)
end)

test("an error in a batch's start is a fault of each run that it has not ended", function()
  local world, faults
  local function start(runs)
    world:succeed { runs[1] }
    error("jammed")
  end
  world, faults = h.world(source, { actions = { dig = { start = start }, rest = idle } })
  local first, second = world:spawn("Miner"), world:spawn("Miner")
  tick(world, 2)
  same({ first:is_alive(), #faults, faults[1].agent }, { true, 1, second })
  contains(faults[1].message, "jammed")
end)

test("a wrong binding is refused", function()
  local world = h.world(source)
  refuses('no action "dug"', world.bind, world, { actions = { dug = idle } })
  refuses('no option "action"', world.bind, world, { action = {} })
  refuses("the action `dig` must be a function", world.bind, world, { actions = { dig = 1 } })
  refuses("`start` of the action `dig`", world.bind, world, { actions = { dig = {} } })
  refuses("`dt` must be a number", world.tick, world)
  refuses("[argument]", world.tick, world, -1)
end)
