// Paths and the crowd, beside the package recast-navigation. Both get the same grid and the same trips, and are
// called as their manuals show. The peer has the settings of Recast's own demo, but for a neighbour range of four
// radii, with which it is faster.
import { existsSync, readFileSync } from "node:fs";
import { Crowd, init, NavMeshQuery } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { load } from "skulk";

const MAPS = "../shared/data/maps";
const MAP_NAMES = ["dr_dungeon", "ht_0_hightown", "den520d", "ost003d", "lak303d", "AR0011SR", "brc202d"];

const [RADIUS, SPEED, ACCELERATION, CELL] = [0.4, 3, 8, 0.2];
const [PATHS, ROUNDS, WALKERS, STEPS] = [1000, 10, 1000, 300];

// Anticipate turns, avoid others, and shorten the corridor in both ways.
const PEER_STEERING = 1 | 2 | 8 | 16;
// With its default of 256, the peer would give up on long paths.
const PEER_PATH_OPTIONS = { maxPathPolys: 2048, maxStraightPathPoints: 256 };

const skulk = await load();
await init();

/** Rooms of 15 × 15 cells, each with a pillar, and with a door to each neighbour. */
function generateRooms(side) {
  function isWall(x, y) {
    const [roomX, roomY, inX, inY] = [x >> 4, y >> 4, x & 15, y & 15];
    const door = 2 + ((roomX * 7 + roomY * 13) % 9);
    if (inX === 0) return x === 0 || inY < door || inY > door + 2;
    if (inY === 0) return y === 0 || inX < door || inX > door + 2;
    return inX >> 1 === 2 + (door % 4) && inY >> 1 === 2 + (door % 3);
  }
  return Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
  );
}

function readMap(name) {
  const rows = readFileSync(`${MAPS}/${name}.map`, "utf8").trim().split(/\r?\n/).slice(4);
  return rows.map((row) => row.replace(/[GS]/g, ".").replace(/[^.]/g, "#"));
}

/** Each run of floor in a row is two triangles, a hair inside its cells. */
function bakePeer(grid) {
  const positions = [];
  grid.forEach((row, y) => {
    for (const { index, 0: run } of row.matchAll(/\.+/g)) {
      const [left, top, right, bottom] = [index + 0.01, y + 0.01, index + run.length - 0.01, y + 0.99];
      positions.push(
        left,
        0,
        top,
        left,
        0,
        bottom,
        right,
        0,
        bottom,
        left,
        0,
        top,
        right,
        0,
        bottom,
        right,
        0,
        top,
      );
    }
  });

  const indices = Array.from({ length: positions.length / 3 }, (_, i) => i);
  const bounds = [
    [0, -1, 0],
    [grid[0].length, 3, grid.length],
  ];
  const settings = {
    cs: CELL,
    ch: CELL,
    walkableRadius: RADIUS / CELL,
    walkableHeight: 10,
    maxEdgeLen: 60,
    bounds,
  };
  const { success, navMesh, error } = generateSoloNavMesh(positions, indices, settings);
  if (!success) throw new Error(error);
  return navMesh;
}

/** Trips that can be walked, between random points. */
function chooseTrips(world, count) {
  const trips = [];
  while (trips.length < count) {
    const [from, to] = [world.randomPoint(2 * RADIUS), world.randomPoint(2 * RADIUS)];
    if (world.path(from, to, { radius: RADIUS }).complete) trips.push([{ ...from }, { ...to }]);
  }
  return trips;
}

/** A busy machine adds to the clock's time, and V8's other threads to the processor's. The lesser is nearer. */
function millisecondsOf(work) {
  const [usage, start] = [process.cpuUsage(), performance.now()];
  work();
  const byClock = performance.now() - start;
  const { user, system } = process.cpuUsage(usage);
  return Math.min(byClock, (user + system) / 1000);
}

/** Microseconds a path, for the peer and for Skulk. They take turns, and each counts with its best round. */
function timePaths(world, navMesh, trips) {
  const query = new NavMeshQuery(navMesh, { maxNodes: 16384 });
  const finders = [
    (from, to) => query.computePath(from, to, PEER_PATH_OPTIONS).path,
    (from, to) => world.path(from, to, { radius: RADIUS }).points,
  ];

  const best = [Infinity, Infinity];
  for (let turn = 0; turn < 2 * ROUNDS; turn++) {
    let found = 0;
    const time = millisecondsOf(() =>
      trips.forEach((trip) => (found += finders[turn % 2](...trip).length > 0)),
    );
    if (found < 0.99 * trips.length) throw new Error(`only ${found} paths were found`);
    best[turn % 2] = Math.min(best[turn % 2], (1000 * time) / trips.length);
  }
  query.destroy();
  return best;
}

/** The mean milliseconds of a step and of reading every position, for the peer and for Skulk. */
function timeCrowds(world, navMesh, trips) {
  const crowd = new Crowd(navMesh, { maxAgents: trips.length, maxAgentRadius: RADIUS });
  const body = {
    radius: RADIUS,
    height: 2,
    maxSpeed: SPEED,
    maxAcceleration: ACCELERATION,
    updateFlags: PEER_STEERING,
  };
  const ranges = { collisionQueryRange: 4 * RADIUS, pathOptimizationRange: 30 * RADIUS };
  const walkers = trips.map(([from, to]) => {
    world.spawn({ at: from, radius: RADIUS, speed: SPEED, acceleration: ACCELERATION }).setDestination(to);
    const walker = crowd.addAgent(from, { ...body, ...ranges });
    walker.requestMoveTarget(to);
    return walker;
  });

  const totals = [0, 0];
  const drawn = new Float32Array(trips.length);
  for (let step = 0; step < STEPS; step++) {
    totals[0] += millisecondsOf(() => {
      crowd.update(1 / 60);
      walkers.forEach((walker, i) => (drawn[i] = walker.position().x));
    });
    totals[1] += millisecondsOf(() => {
      world.step(1 / 60);
      world.events();
      const positions = world.positions();
      for (let i = 0; i < drawn.length; i++) drawn[i] = positions[4 * i + 1];
    });
  }
  crowd.destroy();
  return totals.map((total) => total / STEPS);
}

const levels = [["generated rooms", generateRooms(256)]];
if (existsSync(MAPS)) levels.push(...MAP_NAMES.map((name) => [name, readMap(name)]));

const printRow = (name, cells) =>
  console.log(`  ${name.padEnd(18)}${cells.map((cell) => cell.padStart(10)).join("")}`);
const compare = ([peer, own], digits) => [
  peer.toFixed(digits),
  own.toFixed(digits),
  `${(peer / own).toFixed(1)}x`,
];

console.log(
  `Beside recast-navigation: µs a path of radius ${RADIUS}, and ms a step of ${WALKERS} walkers (the aim is 5x)`,
);
printRow("", ["its path", "Skulk's", "", "its step", "Skulk's", ""]);

const logarithms = [0, 0];
for (const [name, grid] of levels) {
  const world = skulk.world({ level: { up: "y", grid } });
  world.preparePaths(RADIUS);
  const navMesh = bakePeer(grid);

  const paths = timePaths(world, navMesh, chooseTrips(world, PATHS));
  const steps = timeCrowds(world, navMesh, chooseTrips(world, WALKERS));
  printRow(name, [...compare(paths, 1), ...compare(steps, 2)]);
  [paths, steps].forEach(([peer, own], i) => (logarithms[i] += Math.log(peer / own) / levels.length));

  world.close();
  navMesh.destroy();
}
printRow(
  "geometric mean",
  logarithms.flatMap((mean) => ["", "", `${Math.exp(mean).toFixed(1)}x`]),
);
