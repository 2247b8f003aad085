import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fail, Program } from "bhv";
import { compile, create, play, refuses } from "./support.js";

const point = { x: 1, y: -2.5, z: 3 };
const sighting = { sure: true, who: 0n, at: point, stance: "Bold", ["__proto__"]: 7 };
const samples = [
  ["bool", true],
  ["int", -(2 ** 31)],
  ["float", 0.25],
  ["duration", -1.001],
  ["vec3", point],
  ["string", "größe"],
  ["Stance", "Bold"],
  ["node", 2],
  ["Door", 2n ** 64n - 1n],
  ["[int]", []],
  ["Sighting", { ...sighting }],
  ["Order", { $case: "Attack", seen: { ...sighting }, long: 2000 }],
  ["[Order; 3]", [{ $case: "Stop" }, { $case: "Walk", to: point }]],
  ["[bool; 3]", [false, true, true]],
];
const program = await compile(`
  enum Stance { Calm, Bold }
  extern type Door
  struct Sighting { sure: bool, who: entity, at: vec3, stance: Stance, __proto__: int }
  enum Order { Stop, Walk(to: vec3), Attack(seen: Sighting, long: duration) }
  network Camp { node gate at (0, 0); node well at (1, 0) }
  const DRILL = [[Order.Walk(vec3(1, 2, 3))], []]
  var text = "größe"
  var drill = DRILL
  var spare: [[Order]]
  var stops = [gate, well]
  ${samples
    .map(
      ([type], n) => `
    input in${n}: ${type}
    var var${n}: ${type}
    extern fn call${n}(x: ${type}) -> ${type}
    action run${n}(x: ${type}) -> ${type}
    action poll${n}(x: ${type}) -> ${type}
    message Mail${n}(x: ${type})
    agent Kind${n}(given: ${type}) {
      var${n} = given
      do once sequence {
        let a = run${n}(call${n}(in${n}))
        let b = poll${n}(a)
        run { send Mail${n}(b) to self }
      }
    }`,
    )
    .join("")}
  action try_it() fails Order
  var why: Order
  behavior Try() { state It { do try_it(); on failure(reason) -> succeed { why = reason } } }
  agent Trier(a: int = 1, b: int = 4) { var1 = a + b; do once Try() }
  agent Idle {}`);

samples.forEach(([type, value], n) =>
  test(`${type} passes in every direction`, async () => {
    const { world, faults } = create(program);
    const seen = [];
    const echo = (_, given) => (seen.push(given), given);
    world.bindInput(`in${n}`, [value]);
    world.bindFunction(`call${n}`, echo);
    world.bindAction(`run${n}`, echo);
    world.bindPolled(`poll${n}`, echo);
    const agent = world.spawn(`Kind${n}`, { args: [value] });
    agent.setListening(true);
    await play(world, 3);
    assert.deepEqual(faults, []);
    assert.deepEqual([agent.get(`var${n}`), ...seen], [value, value, value, value]);
    assert.deepEqual(agent.receive(), { name: `Mail${n}`, sender: agent.id, fields: [value] });
    assert.equal(agent.receive(`Mail${n}`), null);
  }),
);

test("a constant list is an array, and can be given back", () => {
  const agent = create(program).world.spawn("Idle");
  agent.set("spare", agent.get("drill"));
  assert.deepEqual(agent.get("spare"), [[{ $case: "Walk", to: { x: 1, y: 2, z: 3 } }], []]);
  assert.deepEqual(agent.get("stops"), [program.node("Camp.gate"), program.node("Camp.well")]);
  refuses(() => agent.set("var9", agent.get("stops")), "type");
});

test("a failure has its reason, and an argument its default", async () => {
  for (const bind of ["bindAction", "bindPolled"]) {
    const { world } = create(program);
    world[bind]("try_it", () => fail({ $case: "Walk", to: point }));
    const agent = world.spawn("Trier");
    await play(world, 2);
    assert.deepEqual(
      [agent.get("why"), agent.get("var1"), agent.outcome()],
      [{ $case: "Walk", to: point }, 5, "success"],
    );
  }
});

test("a wrong value is refused with its place, and changes nothing", () => {
  const { world } = create(program);
  const agent = world.spawn("Idle");
  const hash = world.hash();
  for (const [name, value, message] of [
    ["var0", 1, /^var0: expected a boolean, but got 1$/],
    ["var1", 1.5, /whole number/],
    ["var1", 2 ** 31, /whole number/],
    ["var3", NaN, /milliseconds/],
    ["var4", [1, 2, 3], /x, y, z/],
    ["var5", "unheard of", /appears in the program/],
    ["var6", "Timid", /one of "Calm", "Bold"/],
    ["var7", -1, /from 0/],
    ["var8", 5, /bigint/],
    ["var9", [1], /has given to the game/],
    ["var10", null, /an object for Sighting/],
    ["var12", [{ $case: "Stop" }, { $case: "Attack", seen: { ...sighting, who: 3 } }], /^var12\[1\]\.seen\.who: /],
    ["var13", [true, true, true, true], /at most 3/],
  ])
    refuses(() => agent.set(name, value), "type", message);
  refuses(() => agent.get("vra0"), "not-found", /no variable `vra0`/);
  refuses(() => agent.send("Mail1", 1, 2), "argument", /takes 1/);
  refuses(() => world.spawn("Idle", { row: -1 }), "type", /^row/);
  for (const options of [3, [1], null]) refuses(() => world.spawn("Idle", options), "type", /^the options/);
  refuses(() => world.tick(), "type", /milliseconds/);
  refuses(() => world.tick(-1), "argument");
  assert.equal(world.hash(), hash);
});

test("reflection has names, types and defaults", () => {
  const { parameters, declaration } = program.reflection.kinds.find(({ name }) => name === "Trier");
  assert.equal(program.reflection.variables.find(({ name }) => name === "text").defaultValue, "größe");
  assert.equal(declaration, "Trier(int, int)");
  assert.deepEqual(
    parameters.map(({ name, type }) => [name, type.kind]),
    [
      ["a", "int"],
      ["b", "int"],
    ],
  );
});

test("a file that is no program is refused", async () => {
  await assert.rejects(Program.load(new Uint8Array(99)), { code: "not-bytecode" });
  await assert.rejects(Program.load("missing.bhc"), /missing\.bhc/);
  await assert.rejects(Program.load(new Response()), { code: "type", message: /bytes or a URL/ });
});

test("generated types that are out of date give an error", async () => {
  const { schema } = await import("./lookout.js");
  const { world } = create(await compile("input danger: int\naction step_to(x: float)", schema));
  world.bindEvents("step_to");
  refuses(
    () => world.bindInput("danger", [1]),
    "type",
    /expects `danger: float`, but the program declares `danger: int`/,
  );
});

test("private actions that share a name are bound by their declarations", async () => {
  const { schema } = await import("./everything.js");
  for (const each of [undefined, schema]) {
    const { world } = create(await compile('import "everything.bhv"', each));
    refuses(() => world.bindEvents("twin"), "argument", /`twin\(int\)`/);
    assert.equal(world.bindEvents("twin(int)").take().starts.length, 0);
  }
  assert.deepEqual(Object.keys(await import("./odd.js")), ["schema"]);
});

test("private messages that share a name are received under their declarations", async () => {
  writeFileSync("greeter.bhv", "private message Hail(a: int)\nagent Greeter {}");
  const { world } = create(await compile('import "greeter.bhv"\nprivate message Hail(a: float)\nagent Other {}'));
  const agent = world.spawn("Greeter");
  agent.setListening(true);
  for (const [name, value] of [
    ["Hail(int)", 2],
    ["Hail(float)", 0.25],
  ]) {
    agent.send(name, value);
    world.tick(1);
    assert.deepEqual([agent.receive(), agent.receive()], [{ name, sender: 0n, fields: [value] }, null]);
  }
});

test("a string that only an older program had can be given back", async () => {
  const withWord = (word) => compile(`var word = ""\nvar copy = ""\nagent Parrot { word = "${word}" }`);
  const { world } = create(await withWord("old"));
  const agent = world.spawn("Parrot");
  world.reload(await withWord("new"));
  agent.set("copy", agent.get("word"));
  assert.equal(agent.get("copy"), "old");
});
