// What JavaScript's values, points and agents become on their way through a world.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Agent, load, Vector } from "skulk";
import { assertFails, openYard, play, running, ZOMBIE } from "./support.js";

const skulk = await load();

test("values come back from a script as they went in", () => {
  const world = openYard(skulk, {
    scripts: {
      mirror: running("while true do self:emit('back', skulk.wait(skulk.when.event 'go').value) end"),
    },
  });
  const mirror = world.spawn({ behaviour: "mirror" });
  play(world, 0.05);

  const values = [
    ...[false, 0, -1.5, Infinity, 2 ** 53 - 1, 1e300, 2n ** 63n - 1n, -(2n ** 63n)],
    ...["", "\ufeffZoë 敵 🧟", "a\0b", "long ".repeat(20_000)],
    ...[[], [1, [2, [3]]], Array.from({ length: 3000 }, (_, i) => `item ${i}`), { b: 1, a: { é: [true] } }],
    new Map([
      [2.5, "half"],
      [true, "yes"],
      [mirror, "me"],
    ]),
    JSON.parse('{ "__proto__": 1 }'),
    skulk.handle("Door", 2n ** 60n),
    skulk.vec(1, 2, 3),
  ];
  for (const value of values) {
    mirror.send("go", { value });
    assert.deepEqual(play(world, 0.05).find(({ kind }) => kind === "emit").data, value);
  }
});

test("a whole number is an integer to scripts, and the order of an object's keys changes no run", () => {
  const hashOf = (fields) => {
    const world = openYard(skulk, {
      scripts: { typist: running("self:log(math.type(self.a), math.type(self.b))") },
    });
    world.spawn({ behaviour: "typist", ...fields });
    assert.equal(play(world, 0.05).at(-1).message, "integer float");
    return world.hash();
  };
  assert.equal(hashOf({ a: 1, b: 1.5, c: { x: 1, xy: 2 } }), hashOf({ c: { xy: 2, x: 1 }, b: 1.5, a: 1 }));
});

test("what is no data is refused by name, and changes nothing", () => {
  const world = openYard(skulk);
  const agent = world.spawn({ at: [1, 1] });
  const stranger = openYard(skulk).spawn({ at: [1, 1] });
  const loop = {};
  loop.self = loop;
  const before = world.hash();

  const refused = [
    [() => {}, /"prize" is a function/],
    [new (class Sprite {})(), /"prize" is an object of the class Sprite/],
    [{ inner: Promise.resolve() }, /a value in .*"prize".* Promise/],
    [Symbol("x"), /Symbol\(x\)/],
    [2n ** 64n, /64 bits/],
    [NaN, /NaN/],
    [loop, /holds itself/],
    [stranger, /another world/],
  ];
  for (const [value, pattern] of refused) assertFails(() => (agent.prize = value), "invalid", pattern);
  assert.equal(world.hash(), before);
});

test("no argument of any method makes anything but a SkulkError", () => {
  const world = openYard(skulk, { scripts: { zombie: ZOMBIE } });
  const agent = world.spawn({ at: [1, 1], behaviour: "zombie" });
  const shape = skulk.box(3, 3, 4, 4);
  const odd = [
    undefined,
    null,
    true,
    -1,
    0.5,
    NaN,
    1e300,
    7n,
    "",
    "a\0",
    Symbol(),
    () => {},
    {},
    { x: "1" },
    [],
    [null],
    [[]],
    new Uint8Array(3),
    new Date(),
    world,
  ];
  const good = [[2, 2], shape, agent, "zombie", 1];

  const owners = [agent, world.addObstacle(shape), world.addPit(shape), skulk.vec(1, 2), world];
  const methodsOf = (owner) =>
    Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(owner)))
      .filter(([, { value }]) => value)
      .map(([name]) => name);
  const calls = [
    ...owners.flatMap((owner) => methodsOf(owner).map((name) => [owner, name])),
    ...Object.keys(skulk).map((name) => [skulk, name]),
  ];

  let refusals = 0;
  for (const [owner, name] of calls) {
    // The last of these is not in the package's types.
    if (["constructor", "close", "remove", "version", "write"].includes(name)) continue;
    for (const values of odd.flatMap((bad) => [
      [bad],
      ...good.flatMap((fine) => [
        [fine, bad],
        [fine, fine, bad],
      ]),
    ])) {
      try {
        owner[name](...values);
      } catch (error) {
        assert.ok(
          error.name === "SkulkError" && error.code !== "crashed",
          `${name}(${inspect(values)}): ${error.stack}`,
        );
        refusals++;
      }
    }
  }
  assert.ok(refusals > 10_000, `only ${refusals} calls were refused`);
});

test("a point is an array, a typed array, or any object with x and y", () => {
  const world = openYard(skulk);
  const sprite = new (class {
    x = 3;
    y = 4;
  })();
  for (const point of [[3, 4], new Float32Array([3, 4, 0]), { x: 3, y: 4, z: 0 }, sprite, skulk.vec(3, 4)]) {
    assert.deepEqual([...world.snap(point)], [3, 4, 0]);
  }
  assert.equal(inspect(world.snap([3, 4])), "Vector { x: 3, y: 4, z: 0 }");
  assertFails(() => world.spawn({ x: 3, y: 4 }), "invalid", /expected \{ at: \[x, y\] \}/);
  assertFails(
    () => world.spawn({ at: [1, 1] }).setDestination(3, 4),
    "invalid",
    /destination is 3; expected a point/,
  );
  assertFails(() => world.snap([3]), "invalid", /an array of 1; expected a point/);
  assertFails(() => world.snap({ x: 3, y: "4" }), "invalid", /y of the point is "4"/);
});

test("`new Vector` says how a vector is made", () => {
  assertFails(() => new Vector(1, 2, 3), "invalid", /skulk\.vec/);
});

test("an agent faces only a body of its own world", () => {
  const world = openYard(skulk);
  const agent = world.spawn({ at: [1, 1] });
  assertFails(() => agent.face(openYard(skulk).spawn({ at: [1, 5] })), "invalid", /another world/);
  assertFails(() => agent.face(world.spawn({})), "invalid", /no body/);

  const other = world.spawn({ at: [1, 5] });
  assert.ok(agent.face(other));
  play(world, 1);
  assert.ok(agent.facing.distance([0, 1]) < 1e-9);
  assert.deepEqual([other.remove(), agent.face(other)], [true, false]);
});

test("vectors reckon as those of scripts do, whichever axis is up", () => {
  const code =
    "local p = self.position self:emit('v', { p + {1, 2}, (p - {1, 2, 3}) * 2, p:normalized(), p:rotated(33), p:rotated(1e18), p:dot(p), p:distance {0, 1} })";
  for (const up of ["y", "z"]) {
    const world = skulk.world({
      level: { up, floors: [skulk.box(0, 0, 9, 9, 1.5)] },
      scripts: { sums: running(code) },
    });
    const { position: p } = world.spawn({ at: [3, 4], behaviour: "sums" });

    assert.ok(p instanceof Vector);
    const own = [
      p.add([1, 2]),
      p.subtract([1, 2, 3]).scale(2),
      p.normalized(),
      p.rotated(33),
      p.rotated(1e18),
      p.dot(p),
      p.distance([0, 1]),
    ];
    assert.deepEqual(own, play(world, 0.05).at(-1).data);
  }
});

test("an agent is one object, whose fields are its properties", async () => {
  const world = openYard(skulk, { scripts: { zombie: ZOMBIE } });
  const zombie = world.spawn({ at: [1, 1], behaviour: "zombie", stopDistance: 2, myField: 1, push: "hard" });
  zombie.health -= 5;

  assert.ok(zombie instanceof Agent);
  assert.deepEqual(
    [zombie.health, zombie.get("stop_distance"), zombie.get("myField"), zombie.get("push")],
    [25, 2, 1, "hard"],
  );
  for (const same of [world.find()[0], world.agent(zombie.id), world.events()[0].agent, await zombie])
    assert.equal(same, zombie);
  assert.equal(
    `${zombie} ${inspect(zombie)} ${JSON.stringify({ zombie })}`,
    'zombie #1 Agent(zombie #1) {"zombie":1}',
  );

  const save = world.save();
  const later = world.spawn({ at: [2, 2] });
  world.load(save);
  const heir = world.spawn({ at: [3, 3] });
  assert.equal(world.agent(zombie.id), zombie);
  assert.deepEqual([heir.id, heir === later, later.exists], [later.id, false, false]);
});

test("a removed agent keeps its last values, and refuses commands", () => {
  const world = openYard(skulk, { scripts: { zombie: ZOMBIE } });
  const zombie = world.spawn({ at: [1, 2], behaviour: "zombie" });
  zombie.remove();
  for (let i = 0; i < 200; i++) world.spawn({ at: [5, 5] }).remove();
  play(world, 1);

  assert.deepEqual([zombie.exists, zombie.behaviour, ...zombie.position], [false, "zombie", 1, 2, 0]);
  for (const command of [
    () => zombie.stop(),
    () => (zombie.speed = 1),
    () => zombie.explain(),
    () => world.setUserData(zombie, 1),
  ]) {
    assertFails(command, "gone", /removed/);
  }
});
