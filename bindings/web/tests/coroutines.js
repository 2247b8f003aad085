import assert from "node:assert/strict";
import { test } from "node:test";
import { PENDING, RunList, RUNNING } from "bhv";
import { compile, create, play, refuses } from "./support.js";

const source = `
  input calm: bool
  action work(amount: int) -> int
  var got = 0
  agent Worker { do once sequence { let result = work(3), run { got = result } } while calm }
  agent Careful { do once try work(1) catch run { got = -1 } }
  agent Busy { do once all { work(1), work(2) } }`;
const program = await compile(source);

function setUp(handler, kind = "Worker") {
  const game = { ...create(program), calm: [true, true] };
  game.world.bindInput("calm", game.calm);
  game.world.bindAction("work", handler);
  return { ...game, agent: game.world.spawn(kind) };
}

// Each notes when it starts and when it is cleaned up, and never ends.
const endless = {
  generator: (notes) =>
    function* () {
      notes.push("start");
      try {
        for (;;) yield;
      } finally {
        notes.push("end");
      }
    },
  async: (notes) => async (run) => {
    notes.push("start");
    try {
      for (;;) await run.nextTick();
    } finally {
      notes.push(run.signal.aborted ? "end" : "not aborted");
    }
  },
};

test("a generator gets each tick's time, and gives its result", () => {
  const { world, agent } = setUp(function* (_, amount) {
    return amount + (yield) + (yield);
  });
  for (const time of [1, 20, 300]) world.tick(time);
  assert.equal(agent.get("got"), 0);
  world.tick(1);
  assert.equal(agent.get("got"), 323);
});

test("an async function waits in the world's time", async () => {
  const { world, agent } = setUp(async (run) => (await run.wait(25), world.now));
  await play(world, 5);
  assert.equal(agent.get("got"), 40);
});

const without = await compile("input calm: bool\nvar got = 0\nagent Worker { do wait(1s) }");
const endings = {
  "a rule": ({ world, calm }) => ((calm[0] = false), world.tick(1)),
  "a stop": ({ agent }) => agent.stop(),
  "a despawn": ({ agent }) => agent.despawn(),
  "a restart": ({ agent }) => agent.restart(),
  "a load": ({ world }) => world.load(world.save()),
  "a restore": ({ world }) => world.restore(world.checkpoint()),
  "a reload that removes it": ({ world }) => world.reload(without, { onReset() {} }),
  "the world's end": ({ world }) => world.dispose(),
};
for (const [form, handler] of Object.entries(endless)) {
  for (const [cause, end] of Object.entries(endings)) {
    test(`${cause} cancels a running ${form}`, async () => {
      const notes = [];
      const game = setUp(handler(notes));
      await play(game.world, 2);
      end(game);
      await new Promise(setImmediate);
      assert.deepEqual([notes, game.errors, game.faults], [["start", "end"], [], []]);
      if (cause === "the world's end") return;
      await play(game.world, 2);
      assert.equal(notes.length, /restart|a load|restore/.test(cause) ? 3 : 2);
    });
  }
}

for (const [cause, end] of Object.entries(endings)) {
  test(`an async function that a tick has woken does not go on after ${cause}`, async () => {
    const notes = [];
    const game = setUp(async (run) => void notes.push(await run.nextTick()));
    await play(game.world, 1);
    game.world.tick(1);
    end(game);
    await new Promise(setImmediate);
    assert.deepEqual([notes, game.errors], [[], []]);
  });
}

test("an async function does not go on after an earlier one has despawned its agent", async () => {
  const rows = [];
  const { world, errors } = setUp(async (run) => {
    await run.wait(5);
    rows.push(run.row);
    prey.despawn();
    return 0;
  });
  const prey = world.spawn("Worker", { row: 1 });
  await play(world, 3);
  assert.deepEqual([rows, errors], [[0], []]);
});

test("a coroutine goes on through a reload that keeps its action", async () => {
  const notes = [];
  const { world } = setUp(endless.generator(notes));
  await play(world, 2);
  world.reload(await compile(`${source}\nvar added = 1`));
  await play(world, 2);
  assert.deepEqual(notes, ["start"]);
  refuses(() => world.bindEvents("work"), "busy", /is running/);
});

test("the late result of a cancelled run does not end the next one", async () => {
  const resolvers = [];
  const { world, agent } = setUp(() => new Promise((resolve) => resolvers.push(resolve)));
  const before = world.checkpoint();
  await play(world, 1);
  world.restore(before);
  await play(world, 1);
  resolvers[0](1);
  await play(world, 3);
  assert.equal(agent.outcome(), "running");
  resolvers[1](2);
  await play(world, 3);
  assert.equal(agent.get("got"), 2);
});

test("a generator may despawn its own agent, but not tick", () => {
  const notes = [];
  const { world, errors } = setUp(function* (run, amount) {
    try {
      refuses(() => world.tick(1), "busy");
      refuses(() => world.dispose(), "busy");
      world.agent(run.agent).despawn();
      yield;
      notes.push("resumed");
    } finally {
      notes.push(`end ${amount}`);
    }
  }, "Busy");
  world.tick(1);
  world.tick(1);
  assert.deepEqual([notes, errors], [["end 1"], []]);
});

test("a coroutine follows its agent's row", () => {
  const rows = [];
  const { world, agent } = setUp(function* (run) {
    for (;;) yield void rows.push(run.row);
  });
  world.tick(1);
  agent.setRow(1);
  world.tick(1);
  assert.deepEqual(rows, [0, 1]);
});

const thrown = new Error("the door is stuck");
const blowUp = () => {
  throw thrown;
};
for (const [form, bind, handler, message] of [
  ["a function", "bindAction", blowUp, /the door is stuck$/],
  [
    "a generator",
    "bindAction",
    function* () {
      yield;
      blowUp();
    },
    /the door is stuck$/,
  ],
  ["an async function", "bindAction", async () => blowUp(), /the door is stuck$/],
  ["a polled action", "bindPolled", blowUp, /^the fault `game` at case.bhv:\d+:\d+: the door is stuck$/],
  ["a wrong result", "bindAction", () => "three", /the result of `work`: expected a whole number/],
  [
    "a polled generator",
    "bindPolled",
    function* () {
      yield;
    },
    /only `bindAction`/,
  ],
  [
    "a yielded promise",
    "bindAction",
    function* () {
      yield Promise.resolve();
    },
    /a bare `yield`/,
  ],
  [
    "endless recursion",
    "bindPolled",
    function deeper() {
      return deeper() + 1;
    },
    /call stack/,
  ],
]) {
  test(`the error of ${form} is a fault with its message`, async () => {
    const { world, agent, faults, errors } = setUp(blowUp);
    world[bind]("work", handler);
    await play(world, 4);
    assert.deepEqual(
      [faults.map((fault) => [fault.agent, fault.name]), errors, agent.isAlive],
      [[[agent.id, "game"]], [], false],
    );
    assert.match(faults[0].message, message);
    assert.ok(faults[0].error instanceof Error);
  });
}

test("an error that stops no agent goes to onError", async () => {
  const caught = setUp(blowUp, "Careful");
  await play(caught.world, 2);
  assert.deepEqual([caught.agent.get("got"), caught.errors, caught.faults], [-1, [thrown], []]);

  const cleanup = setUp(function* () {
    try {
      yield;
    } finally {
      blowUp();
    }
  });
  cleanup.world.tick(1);
  cleanup.agent.despawn();
  assert.deepEqual(cleanup.errors, [thrown]);
});

test("a paused agent keeps the message of its fault", async () => {
  const { world, agent, faults, errors } = setUp(blowUp);
  world.tick(1);
  agent.setPaused(true);
  await play(world, 3);
  agent.setPaused(false);
  world.tick(1);
  assert.deepEqual([faults[0].error, errors], [thrown, []]);
});

test("a polled action runs, pends and is cancelled", () => {
  const { world, agent } = setUp(blowUp);
  const [polls, cancels] = [[], []];
  const work = world.bindPolled("work", (run) => (polls.push(run) < 2 ? RUNNING : PENDING), {
    cancel: (run) => cancels.push(run.number),
  });
  for (let tick = 0; tick < 3; ++tick) world.tick(1);
  assert.deepEqual(
    polls.map(({ isFirst }) => isFirst),
    [true, false],
  );
  assert.deepEqual([work.succeed(polls[1], 8), work.succeed(polls[1], 9)], [true, false]);
  world.tick(1);
  assert.equal(agent.get("got"), 8);
  agent.restart();
  world.tick(1);
  agent.despawn();
  assert.deepEqual(cancels, [polls[2].number]);
});

test("events come in batches, and end in one call", () => {
  const { world, agent } = setUp(blowUp, "Busy");
  const work = world.bindEvents("work", { keepRunning: true });
  const other = world.spawn("Worker", { row: 1 });
  world.tick(1);
  const starts = [...work.take().starts];
  assert.deepEqual(
    new Set(starts.map((run) => [run.agent, run.row, run.args])),
    new Set([
      [other.id, 1, [3]],
      [agent.id, 0, [1]],
      [agent.id, 0, [2]],
    ]),
  );
  world.restore(world.checkpoint());
  other.despawn();
  assert.deepEqual(
    [...work.take().cancels].map((run) => [run.agent, run.row]),
    [[other.id, -1]],
  );
  assert.equal(world.finish(starts, "failure"), 2);
  world.tick(1);
  assert.equal(agent.outcome(), "failure");
  refuses(() => world.finish([undefined]), "type", /^run 0/);
});

test("a RunList keeps runs after their batch has been filled again", () => {
  const { world, agent } = setUp(blowUp);
  const work = world.bindEvents("work");
  world.tick(1);
  const [{ starts }, byRow, ended] = [work.take(), new RunList(2), new RunList()];
  assert.deepEqual([starts.length, starts.row(0), starts.arg(0, 0)], [1, 0, 3]);
  refuses(() => starts.row(1), "argument", /no index 1/);
  refuses(() => starts.arg(0, 1), "argument");
  refuses(() => starts.arg(-1, 0), "argument");
  byRow.set(1, starts, 0);
  assert.equal(work.take().starts.length, 0);
  for (const row of [0, 1, 1]) ended.push(byRow, row);
  assert.deepEqual([ended.at(0).agent, ended.at(2).agent, world.finish(ended)], [0n, agent.id, 1]);
  world.tick(1);
  assert.equal(agent.outcome(), "success");
});
