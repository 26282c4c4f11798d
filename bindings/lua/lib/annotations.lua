---@meta skulk
-- Skulk's Lua API, for editors that read LuaCATS. This file is never run. docs/behaviours.md has the rules.

---A point that comes back from Skulk. It cannot be changed.
---@class skulk.Vector
---@field x number
---@field y number
---@field z number
---@operator add(skulk.Point): skulk.Vector
---@operator sub(skulk.Point): skulk.Vector
---@operator mul(number): skulk.Vector
---@operator div(number): skulk.Vector
---@operator unm: skulk.Vector
local Vector = {}

---`{x, y}` on the ground, `{x, y, z}`, or a vector.
---@alias skulk.Point skulk.Vector|number[]|{ x: number, y: number, z: number? }

---An outline: a list of points. Its `height` is that of the points that have two numbers.
---@alias skulk.Shape skulk.Point[]|{ height: number? }

---A number, or the name of a field that holds one, read live.
---@alias skulk.Amount number|string

---A tag, or a list of tags of which any will do.
---@alias skulk.Tags string|string[]

---@alias skulk.Failure "unreachable"|"gone"|"blocked"|"replaced"|"obstacle"|"ungrounded"

---@return number
function Vector:length() end

---@param other skulk.Point
---@return number
function Vector:distance(other) end

---@param other skulk.Point
---@return number
function Vector:dot(other) end

---The same direction with length 1; the zero vector stays zero.
---@return skulk.Vector
function Vector:normalized() end

---Turned about the up axis, from the ground's first axis toward its second.
---@param degrees number
---@return skulk.Vector
function Vector:rotated(degrees) end

---@return number x, number y, number? z
function Vector:unpack() end

---Each holds for this move alone.
---@class skulk.MoveOptions
---@field speed? skulk.Amount
---@field stop_distance? skulk.Amount
---@field pass? boolean It does not brake, so the next move carries on at full speed.

---@class skulk.PatrolOptions
---@field pause? skulk.Amount Seconds at each point.
---@field back_and_forth? boolean It turns back at the last point, and does not go on to the first.
---@field speed? skulk.Amount
---@field stop_distance? skulk.Amount

---Any other name is a field: the agent's own value, else the one given at spawn, else `params`.
---@class skulk.Agent
---@field [string] any
---@field id integer Read-only, as are all down to `world`.
---@field exists boolean False once it has been removed.
---@field behaviour string?
---@field position skulk.Vector Nil without a body.
---@field velocity skulk.Vector
---@field facing skulk.Vector
---@field desired_velocity skulk.Vector Where steering wants a `driven` body to go.
---@field state string? The innermost.
---@field state_time number
---@field previous string? The innermost state before the reading state was entered from outside.
---@field cause any What the rule that led here gave.
---@field last_seen skulk.Vector? Where `target` was last in sight.
---@field destination skulk.Vector? Where its move is taking it.
---@field remaining number The length of the way there; 0 if it has no move.
---@field link string|true|nil The name of the link that it is on, or true if that has none.
---@field fault string? The error that has stopped it.
---@field current_pace number
---@field is_flying boolean
---@field world skulk.World
---@field target skulk.Agent Nil if it has none. A removed one stays, with `exists` false.
---@field tag string?
---@field speed number? 3 by default.
---@field acceleration number Full speed in a quarter second by default.
---@field turn_rate number Degrees a second; 360.
---@field radius number 0.5.
---@field height number 2.
---@field stop_distance number
---@field priority number The lower gives way.
---@field fov number Degrees; 360.
---@field think number Seconds between checks of range and sight.
---@field driven boolean Only the host moves it.
---@field costs table<string, number|boolean>? Its own prices for areas, links and `breaking`; false bars one.
---@field separation number Swarming, among agents of one tag.
---@field cohesion number
---@field alignment number
---@field swarm_range number
local Agent = {}

---Waits until it is at the point, or touches the agent, or is within `stop_distance`.
---@param goal skulk.Point|skulk.Agent
---@param options? skulk.MoveOptions
---@return boolean arrived, skulk.Failure? why_not, skulk.Obstacle? to_break
function Agent:move_to(goal, options) end

---Waits while it keeps as near as it can.
---@param other skulk.Agent?
---@param options? { speed: skulk.Amount?, stop_distance: skulk.Amount? }
---@return false, skulk.Failure why, skulk.Obstacle? to_break
function Agent:follow(other, options) end

---Waits while it keeps a place in a formation.
---@param leader skulk.Agent?
---@param place skulk.Point How far ahead of the leader, and how far to its left.
---@param options? { speed: skulk.Amount? }
---@return false, skulk.Failure why
function Agent:escort(leader, place, options) end

---Waits until it is `distance` away.
---@param from skulk.Point|skulk.Agent|nil
---@param distance skulk.Amount
---@param options? { speed: skulk.Amount? }
---@return boolean escaped, skulk.Failure? why_not
function Agent:flee(from, distance, options) end

---Waits while it walks to some point within `radius`.
---@param radius skulk.Amount
---@param options? { speed: skulk.Amount? }
---@return boolean arrived, skulk.Failure? why_not
function Agent:wander(radius, options) end

---Waits while it walks from point to point, starting at the nearest.
---@param points skulk.Point[]?
---@param options? skulk.PatrolOptions
---@return false, skulk.Failure why, skulk.Obstacle? to_break
function Agent:patrol(points, options) end

---Waits while it keeps between two distances of the other. `circle` is 1 to go round anticlockwise, or -1.
---@param other skulk.Agent?
---@param least skulk.Amount
---@param most skulk.Amount
---@param options? { circle: integer?, speed: skulk.Amount? }
---@return false, skulk.Failure why
function Agent:keep_range(other, least, most, options) end

---Waits while it goes straight, without steering, until it has gone `distance` or runs into something.
---@param toward skulk.Point|skulk.Agent|nil
---@param distance skulk.Amount
---@param options? { speed: skulk.Amount? }
---@return boolean went_all_the_way, (skulk.Failure|"wall"|"body")? why_not, skulk.Agent? body
function Agent:dash(toward, distance, options) end

---@alias skulk.Place skulk.Agent|skulk.Point

---Distances are those that the body would walk.
---@class skulk.PointOptions
---@field around? skulk.Place Where the distances count from; by default the agent.
---@field within? skulk.Amount By default `beyond`, and what the agent walks in four seconds.
---@field beyond? skulk.Amount
---@field hidden_from? skulk.Place|skulk.Place[]
---@field seen_from? skulk.Place|skulk.Place[]
---@field apart? skulk.Amount From the points that others have found and not yet left.
---@field prefer? "near"|"far"|fun(self: skulk.Agent, point: skulk.Vector): (number|false|nil) Highest wins.

---Waits a few steps for the best point that its body fits and can reach.
---@param options? skulk.PointOptions
---@return skulk.Vector?
function Agent:find_point(options) end

---Waits while the host plays an action.
---@param name string
---@param data? any
---@return any result, ("dropped"|"gone")? why_not
function Agent:act(name, data) end

---Waits for its turn at a slot of `owner`, and keeps it until `vacate`, or until the track's state is left.
---A host's call does not wait, and gives false and "full" if there is no room.
---@param owner skulk.Agent?
---@param slot string
---@param capacity? skulk.Amount By default the last one given, else the owner's field `slot`, else 1.
---@return boolean admitted, ("gone"|"replaced"|"full")? why_not
function Agent:occupy(owner, slot, capacity) end

---Leaves the slot, or its queue.
---@param owner skulk.Agent?
---@param slot string
---@return boolean was_in_it
function Agent:vacate(owner, slot) end

---Those who occupy its slot, in the order of asking.
---@param slot string
---@return skulk.Agent[]
function Agent:occupants(slot) end

---Those who wait for its slot, in the order of asking.
---@param slot string
---@return skulk.Agent[]
function Agent:queue_for(slot) end

---1 at the head of the slot's queue, and so on; nil if it is not waiting there.
---@param owner skulk.Agent?
---@param slot string
---@return integer?
function Agent:place_in_queue(owner, slot) end

---Starts walking, and does not wait.
---@param goal skulk.Point|skulk.Agent
---@param options? skulk.MoveOptions
---@return boolean exists
function Agent:set_destination(goal, options) end

---Knocks it back. Walls, pits and bodies stop it, and its move goes on afterwards.
---@param velocity skulk.Point
---@param seconds skulk.Amount
---@return boolean exists
function Agent:push(velocity, seconds) end

---Keeps its facing on something while it walks: until nil, or until the state whose code asked is left.
---@param what skulk.Point|skulk.Agent|nil
---@return boolean exists
function Agent:look_at(what) end

---Has its timers and its body run so many times as fast. 0 freezes both; handlers still run.
---@param pace skulk.Amount
---@param seconds? skulk.Amount Of the world's time, after which its lasting pace comes back.
---@return boolean exists
function Agent:set_pace(pace, seconds) end

---In flight it crosses pits, ignores areas, and passes over walkers. Walls still stop it.
---@param is_flying boolean
---@return boolean exists
function Agent:set_flying(is_flying) end

---Moves a `driven` body.
---@param point skulk.Point
---@param velocity? skulk.Point
---@param facing? skulk.Point
---@return boolean exists
function Agent:set_position(point, velocity, facing) end

---@return boolean exists
function Agent:stop() end

---@param point skulk.Point
---@return boolean exists
function Agent:teleport(point) end

---Starts turning, at `turn_rate`.
---@param what skulk.Point|skulk.Agent
---@return boolean exists
function Agent:face(what) end

---@param what skulk.Point|skulk.Agent
---@return number
function Agent:distance(what) end

---@param what skulk.Point|skulk.Agent
---@return boolean
function Agent:can_see(what) end

---What a sense knows of another agent, as that was last sensed.
---@class skulk.Memory
---@field agent skulk.Agent
---@field position skulk.Vector
---@field velocity skulk.Vector
---@field awareness number From 0 to 1.
---@field age number Seconds since it was sensed.
---@field by "sight"|"hearing"|"told"

---Edition 2: the memory of the one that the sense is most aware of; nil if there is none.
---@param sense string
---@return skulk.Memory
function Agent:recall(sense) end

---Edition 2: in the next step, the others' senses of that name learn what `recall` gives now.
---@param whom skulk.Tags|skulk.Agent
---@param sense string
---@param radius? skulk.Amount
---@return boolean told False if there was nothing to tell.
function Agent:tell(whom, sense, radius) end

---@class skulk.Heard
---@field name string
---@field position skulk.Vector
---@field loudness number From 1 at the noise to 0 at its radius.
---@field from? skulk.Agent
---@field data? any

---Edition 2: the loudest noise of this step; nil if there was none.
---@return skulk.Heard
function Agent:heard() end

---Makes `other` its claim and its target, unless somebody else has claimed it.
---@param other skulk.Agent
---@return boolean claimed
function Agent:claim(other) end

---@return boolean exists
function Agent:release() end

---Sends this agent an event, which arrives in the next step.
---@param name string
---@param data? any It is copied.
---@return boolean exists
function Agent:send(name, data) end

---Gives the host an event.
---@param name string
---@param data? any
---@return boolean exists
function Agent:emit(name, data) end

---@param ... any
---@return boolean exists
function Agent:log(...) end

---@class skulk.DrawOptions
---@field colour? string "#rrggbb", or blue, yellow, red, green, orange, purple, grey or white.
---@field seconds? number How long it stays; by default until the next step.
---@field at? skulk.Place Where a text stands; by default at the agent.

---Shows a point, a line of two points, a shape or a text in the sandbox. It changes no run.
---@param subject? skulk.Place|skulk.Place[]|string|number
---@param options? skulk.DrawOptions
function Agent:draw(subject, options) end

---@class skulk.Verdict
---@field text string The rule, wait or part, as a script would write it.
---@field holds boolean
---@field known boolean False if that is up to code which has not been asked.
---@field why string Such as "no target", "1.30 > 1.2" or "a wall is between".
---@field where string "file:line", or "".
---@field state string The state that it belongs to.
---@field go? string Where a rule leads.
---@field parts skulk.Verdict[] Those of a condition, or the branches of a race.

---For the host: a verdict for each live rule and wait. It runs no script, and changes no run.
---@return skulk.Verdict[]
function Agent:explain() end

---@param state string
---@return boolean taken False if it is gone, faulted, or in a final state and this is not its own code.
function Agent:go(state) end

---@return boolean existed
function Agent:remove() end

---What a function in a behaviour's `links` is given.
---@class skulk.PlayedLink
---@field from skulk.Vector Where the body stands.
---@field to skulk.Vector Where it lands when the function returns.
---@field action string
---@field name? string

---@class skulk.ObstacleOptions
---@field blocks? "feet"|"eyes"|"all" A fence blocks feet alone, and smoke eyes.
---@field height? number How far it reaches above its floor.
---@field owner? skulk.Agent Who may stand in it, and be seen and walked up to there.
---@field cost? number What breaking it adds to a path. Without this it cannot be broken.

---@class skulk.Obstacle
---@field owner? skulk.Agent Nil once that, or the obstacle, has been removed.
---@field id integer
local Obstacle = {}

---@param shape skulk.Shape
---@return boolean exists
function Obstacle:move(shape) end

---@return boolean existed
function Obstacle:remove() end

---A floor, a pit, an area, a link or a piece that has been added during play.
---@class skulk.Edit
---@field id integer
local Edit = {}

---Takes a piece's offset, and carries those who stand on it; a link's two ends; or any other edit's shape.
---@param place skulk.Shape|skulk.Point
---@param to? skulk.Point
---@return boolean exists
function Edit:move(place, to) end

---@return boolean existed
function Edit:remove() end

---A level that has been made ready to be added, any number of times.
---@class skulk.Piece

---Other keys set fields.
---@class skulk.Spawn
---@field [string] any
---@field at? skulk.Point Without it, the agent has no body.
---@field facing? skulk.Point A direction along the ground; along x by default.
---@field behaviour? string
---@field tag? string

---@class skulk.Path
---@field [integer] skulk.Vector
---@field length number Seen from above.
---@field cost number
---@field complete boolean If not, it ends at the nearest point that can be reached.
---@field links table<integer, string> The name of the link from point `i`, if any; "" if it has no name.
---@field obstacles skulk.Obstacle[] The breakable ones that it goes through, in order.

---A path that a host has asked for.
---@class skulk.Request
---@field id integer
local Request = {}

---Nil until the path has been found, and from then on the path. False and "gone" if it was cancelled.
---@return skulk.Path|false|nil path, "gone"? why_not
function Request:poll() end

---@return boolean was_open
function Request:cancel() end

---@alias skulk.EventKind
---| "state"|"emit"|"action"|"cancelled"|"message"|"spawned"|"removed"|"arrived"|"log"|"error"|"reload"
---| "trapped"
---| "ungrounded"

---@class skulk.Event
---@field kind skulk.EventKind
---@field time number
---@field agent? skulk.Agent
---@field tag? string
---@field position? skulk.Vector
---@field from? string|skulk.Agent The state that was left, or who sent the message.
---@field to? string
---@field name? string
---@field data? any
---@field action? integer
---@field message? string
---@field state? string Where an error happened.
---@field complete? boolean Whether an arrival is at its goal.
---@field reason? "unreachable"|"blocked"|"wall"|"body"|"obstacle"|"ungrounded" Why it is not.
---@field obstacle? skulk.Obstacle The one that has to be broken.

---@class skulk.World
---@field time number
---@field dt number The seconds of this step, or of the last.
local World = {}

---@param spawn skulk.Spawn
---@return skulk.Agent
function World:spawn(spawn) end

---@param from skulk.Point
---@param to skulk.Point
---@param options? { radius: number?, height: number?, costs: table<string, number|boolean>? }
---@return skulk.Path
function World:path(from, to, options) end

---In a track: waits while the steps to come find the same path.
---@param from skulk.Point
---@param to skulk.Point
---@param options? { radius: number?, height: number?, costs: table<string, number|boolean>? }
---@return skulk.Path
function World:request_path(from, to, options) end

---The nearest point where a body of that radius fits.
---@param point skulk.Point
---@param radius? number|{ radius: number }
---@return skulk.Vector
function World:snap(point, radius) end

---@class skulk.RandomPointOptions
---@field radius? number Of the body that must fit.
---@field around? skulk.Place The point can be walked to from here.
---@field within? number The longest walk from `around`.
---@field beyond? number The shortest.
---@field costs? table<string, number|boolean> Only what they bar matters.
---@field hidden_from? skulk.Place|skulk.Place[]
---@field seen_from? skulk.Place|skulk.Place[]

---With options, it gives nil if there is no such point.
---@param options? number|skulk.RandomPointOptions A radius, or options.
---@return skulk.Vector
function World:random_point(options) end

---@param from skulk.Point
---@param to skulk.Point
---@return skulk.Vector? hit Where a wall stops the ray; nil if none does.
function World:raycast(from, to) end

---@param from skulk.Point
---@param to skulk.Point
---@param radius? number|{ radius: number }
---@return skulk.Vector? stop Where a body that slides straight is stopped; nil if it is not.
function World:sweep(from, to, radius) end

---@param point skulk.Point
---@return string? name Of the area there.
function World:area_at(point) end

---Four numbers for each body with the tag, or for every body: its id, x, y and z.
---@param tag? string
---@param into? number[] The table to fill, in place of a new one.
---@return number[]
function World:positions(tag, into) end

---@return skulk.Vector low, skulk.Vector high
function World:bounds() end

---In the order of spawning. Without a tag, everybody.
---@param tag? skulk.Tags
---@return skulk.Agent[]
function World:find(tag) end

---Nearest first.
---@param point skulk.Point
---@param radius number
---@param tag? skulk.Tags
---@return skulk.Agent[]
function World:within(point, radius, tag) end

---@class skulk.NoiseOptions
---@field from? skulk.Agent Whom senses become aware of.
---@field data? any It is copied.
---@field by? "path" It goes round walls, and not through them.

---@param name string
---@param point skulk.Point
---@param radius number
---@param options? skulk.NoiseOptions
function World:noise(name, point, radius, options) end

---Switches the areas and links of one name for everybody.
---@param name string
---@param cost number|boolean|nil False bars them; true or nil gives them the level's cost.
function World:set_cost(name, cost) end

---@param shape skulk.Shape
---@param options? skulk.ObstacleOptions
---@return skulk.Obstacle
function World:add_obstacle(shape, options) end

---Lays plain floor over the walls, pits and areas there, or adds new ground.
---@param shape skulk.Shape
---@return skulk.Edit
function World:add_floor(shape) end

---@param shape skulk.Shape
---@return skulk.Edit
function World:add_pit(shape) end

---@param area skulk.Area
---@return skulk.Edit
function World:add_area(area) end

---@param link skulk.Link
---@return skulk.Edit
function World:add_link(link) end

---Adds a whole level, which joins the floors that it touches. Only a host can name a file.
---@param level string|skulk.Level|skulk.Piece
---@param options? { at: skulk.Point?, name: string? } With a `name`, a save asks the world's `pieces` for it.
---@return skulk.Edit
function World:add_piece(level, options) end

---Changes a cell of the level's grid. Cells count from 0.
---@param x integer
---@param y integer
---@param kind "floor"|"wall"|"pit"
function World:set_cell(x, y, kind) end

---@param x integer
---@param y integer
---@return "floor"|"wall"|"pit"
function World:cell(x, y) end

---The edit with this `id`; nil if there never was one.
---@param id integer
---@return skulk.Edit?
function World:edit(id) end

---The agent with this `id`; nil if it has been removed, or never was.
---@param id integer
---@return skulk.Agent?
function World:agent(id) end

---The obstacle with this `id`; nil if there never was one.
---@param id integer
---@return skulk.Obstacle?
function World:obstacle(id) end

---The world as its host has it. Scripts lack these methods.
---@class skulk.HostWorld: skulk.World
local HostWorld = {}

---@param dt number Seconds, from 0 to 60.
function HostWorld:step(dt) end

---Takes the events since the last call.
---@return skulk.Event[]
function HostWorld:events() end

---@param action integer
---@param result? any
function HostWorld:finish(action, result) end

---The ids of the actions that have yet to be finished, oldest first.
---@return integer[]
function HostWorld:open_actions() end

---Gives the agent a whole number of the host's, such as an entity's id. It is saved, and is not hashed.
---@param agent skulk.Agent
---@param data integer
---@return boolean # False if the agent has been removed.
function HostWorld:set_user_data(agent, data) end

---@param agent skulk.Agent
---@return integer # 0 unless it has been set.
function HostWorld:user_data(agent) end

---Moves many driven bodies: all of them, or none. Each list of vectors is flat, as x, y, z, x, y, z...
---@param agents skulk.Agent[] A removed one is passed over.
---@param positions number[]
---@param velocities? number[]
---@param facings? number[]
function HostWorld:set_positions(agents, positions, velocities, facings) end

---The `desired_velocity` of each body, as x, y, z, x, y, z...
---@param agents skulk.Agent[]
---@param into? number[] A table to use again.
---@return number[]
function HostWorld:desired_velocities(agents, into) end

---Asks for a path, which the steps to come find a little at a time.
---@param from skulk.Point
---@param to skulk.Point
---@param options? { radius: number?, height: number?, costs: table<string, number|boolean>? }
---@return skulk.Request
function HostWorld:request_path(from, to, options) end

---The request with this `id`; nil if there never was one.
---@param id integer
---@return skulk.Request?
function HostWorld:request(id) end

---@return boolean ok, string? problem
function HostWorld:reload() end

---@return string
function HostWorld:save() end

---@param save string
---@return boolean ok, string? problem
function HostWorld:load(save) end

---@return string
function HostWorld:hash() end

---@class skulk.RecordOptions
---@field seconds? number Keep only the end of the run: at least this long, and up to twice as long.
---@field memory_limit? integer Keep only as much of the end as fits in so many bytes. With `seconds`, 64 MiB.

---Starts to record all that the host does. Options, and starting after the first step, need `keep_tracks`.
---@param options? skulk.RecordOptions
function HostWorld:record(options) end

---@return string # The bytes of a `.skrec` file that ends now. The world goes on recording.
function HostWorld:recording() end

function HostWorld:stop_recording() end

---@class skulk.ListenOptions
---@field port? integer On 127.0.0.1; by default a free one.
---@field token? string 8 to 64 letters and digits; by default a random one.
---@field socket? boolean With false, debuggers come through `relay` alone.

---Lets `skulk-demo --attach` and other debuggers in.
---@param port? integer|skulk.ListenOptions
---@return string address "port:token".
function HostWorld:listen(port) end

function HostWorld:stop_listening() end

---For a transport of the host's own: takes what a debugger has sent, and gives what is to go to it.
---@param received? string
---@return string reply, boolean is_welcome With false, send the reply and hang up.
function HostWorld:relay(received) end

---Says that the relayed debugger has gone.
function HostWorld:end_relay() end

---Does now, for a loading screen, what the first paths of this radius would.
---@param radius? number|{ radius: number }
function HostWorld:prepare_paths(radius) end

---Does about `seconds` of that work, for a progress bar.
---@param seconds number
---@param radius? number|{ radius: number }
---@return number progress From 0 to 1, which it is once all is done.
function HostWorld:prepare_paths_slice(seconds, radius) end

---Frees the world now. A `<close>` variable and the collector do so too.
function HostWorld:close() end

---@class skulk.Rule

---@class skulk.Condition
local Condition = {}

---@param state string
---@return skulk.Rule
function Condition:go(state) end

---@param seconds skulk.Amount
---@return skulk.Condition
function Condition:held(seconds) end

---@class skulk.When
local when = {}

---The state, or the wait, is this old.
---@param seconds skulk.Amount
---@return skulk.Condition
function when.after(seconds) end

---@class skulk.IntoOptions
---@field into? string|false The field that gets the agent, in place of `target`; with false, none does.

---@class skulk.FinderOptions: skulk.IntoOptions
---@field claim? boolean Only one that nobody else has claimed, which it then claims.
---@field where? fun(self: skulk.Agent, other: skulk.Agent): any Asked only about those in range and sight.
---@field final? boolean Only agents in a final state.
---@field by? "path" The distance is walked.
---@field vacant? string Only those whose slot of this name has room.

---@class skulk.OfOptions
---@field of? string The field that holds the agent or vector to ask about, in place of `target`.

---Gives the nearest agent with the tag, and sets `target`.
---@param tag skulk.Tags
---@param range skulk.Amount
---@param options? skulk.FinderOptions
---@return skulk.Condition
function when.near(tag, range, options) end

---As `near`, within `fov` and with no wall between.
---@param tag skulk.Tags
---@param range skulk.Amount
---@param options? skulk.FinderOptions
---@return skulk.Condition
function when.sees(tag, range, options) end

---The sense is aware of somebody to that level at least. Gives that agent, and sets `target`.
---@param sense string
---@param level? skulk.Amount From 0 to 1, which is the default.
---@param options? skulk.IntoOptions
---@return skulk.Condition
---@overload fun(sense: string, options: skulk.IntoOptions): skulk.Condition
function when.aware(sense, level, options) end

---Gives the point of the noise.
---@param name string
---@return skulk.Condition
function when.hears(name) end

---@param range skulk.Amount
---@param options? skulk.OfOptions
---@return skulk.Condition
function when.within(range, options) end

---`target` is further, or gone.
---@param range skulk.Amount
---@param options? skulk.OfOptions
---@return skulk.Condition
function when.beyond(range, options) end

---`target` is within the range, with no wall between, whichever way the agent faces.
---@param range skulk.Amount
---@param options? skulk.OfOptions
---@return skulk.Condition
function when.reaches(range, options) end

---`target` is out of sight, or gone.
---@param options? skulk.OfOptions
---@return skulk.Condition
function when.hidden(options) end

---`target` is in sight.
---@param options? skulk.OfOptions
---@return skulk.Condition
function when.visible(options) end

---@param field string
---@param threshold skulk.Amount
---@return skulk.Condition
function when.below(field, threshold) end

---@param field string
---@param threshold skulk.Amount
---@return skulk.Condition
function when.above(field, threshold) end

---The field equals the value or, without one, is truthy.
---@param field string
---@param value? boolean|number|string|skulk.Vector|skulk.Agent
---@return skulk.Condition
function when.is(field, value) end

---The body is in an area of that name.
---@param area string
---@return skulk.Condition
function when.inside(area) end

---@param condition skulk.Condition
---@return skulk.Condition
function when.no(condition) end

---Gives the event's data, or true.
---@param name string
---@return skulk.Condition
function when.event(name) end

---@param test fun(self: skulk.Agent): any
---@param every? skulk.Amount Seconds between calls; each step by default.
---@return skulk.Condition
function when.test(test, every) end

---@param ... skulk.Condition
---@return skulk.Condition
function when.any(...) end

---@param ... skulk.Condition
---@return skulk.Condition
function when.all(...) end

---May wait, and is truthy on success.
---@alias skulk.Node fun(self: skulk.Agent): any

---@class skulk.Tree
local tree = {}

---Runs each until one fails.
---@param nodes skulk.Node[]
---@return skulk.Node
function tree.sequence(nodes) end

---Runs each until one succeeds.
---@param nodes skulk.Node[]
---@return skulk.Node
function tree.select(nodes) end

---Draws by weight, and again among the rest on failure.
---@param options [skulk.Amount, skulk.Node][]
---@return skulk.Node
function tree.choose(options) end

---@param node skulk.Node
---@return skulk.Node
function tree.loop(node) end

---Fails for `seconds` after a success.
---@param name string
---@param seconds skulk.Amount
---@param node skulk.Node
---@return skulk.Node
function tree.cooldown(name, seconds, node) end

---Cancels the node when the condition stops holding.
---@param condition skulk.Condition
---@param node skulk.Node
---@return skulk.Node
function tree.guard(condition, node) end

---Runs the first whose condition holds, and cancels it as soon as an earlier one's does. A node gets its
---condition's value after the agent. The last option may be a bare node.
---@param options ([skulk.Condition, fun(self: skulk.Agent, value: any): any]|skulk.Node)[]
---@return skulk.Node
function tree.priority(options) end

---Tries the nodes from the highest score down, until one succeeds. A score of false or nil leaves one out.
---@param options [skulk.Amount|(fun(self: skulk.Agent): number|false|nil), skulk.Node][]
---@return skulk.Node
function tree.best(options) end

---Runs as a coroutine, and may return a state's name.
---@alias skulk.Track fun(self: skulk.Agent): any

---@class skulk.State
---@field [integer] skulk.Rule|skulk.Track
---@field run? skulk.Track
---@field enter? fun(self: skulk.Agent)
---@field exit? fun(self: skulk.Agent, reason: "change"|"removed"|"fault"|"reload")
---@field on? table<string, false|fun(self: skulk.Agent, data: any, from: skulk.Agent?): any>
---@field states? table<string, skulk.State|skulk.Track|skulk.Rule|false>
---@field start? string
---@field final? boolean
---@field params? table<string, any> Values of fields while the state is active; in a behaviour, defaults.

---@class skulk.Sense
---@field tags skulk.Tags Those whom it notices.
---@field sight? skulk.Amount How far it sees; 0 by default.
---@field fov? skulk.Amount Degrees; the agent's `fov` by default.
---@field hears? string|string[] The names of the noises that it hears.
---@field fill? skulk.Amount Seconds of close sight that fill awareness; 1 by default.
---@field fade? skulk.Amount Seconds out of sight that empty it; 5 by default.
---@field scale? string A field of the other agent that multiplies the rate of filling.

---@class skulk.Behaviour: skulk.State
---@field senses? table<string, skulk.Sense|false>
---@field links? table<string, false|fun(self: skulk.Agent, link: skulk.PlayedLink): string|false?> By action.
---@field keeps_sight? boolean False spares a horde the look in each step that keeps `last_seen` fresh.
---@field extends? skulk.Behaviour
---@field edition? 1|2 The edition of its code, in any world. By default, the world's.

---@class skulk.Level
---@field floors? skulk.Shape[]
---@field walls? skulk.Shape[]
---@field pits? skulk.Shape[]
---@field areas? skulk.Area[]
---@field links? skulk.Link[]
---@field grid? string[] A row for each y from 0, with a letter for each cell: `.` floor, `#` wall, `o` pit.
---@field bounds? skulk.Shape The room that edits may fill. With it, a level needs no floor.
---@field up? "y"|"z"
---@field file? string
---@field triangles? skulk.Point[] Three for each, to bake as an `.obj` file is.
---@field wall_layers? string[]
---@field ignore_layers? string[] Layers, entities, nodes or objects to leave out.
---@field part? string The one level or world of an LDtk project, or the scene of a glTF file, to read.
---@field areas_by_material? table<string, { name: string?, cost: number|false|nil }>
---@field max_drop? number Ledges up to this high get links named "drop".
---@field max_jump? number Gaps up to this wide get links named "jump".
---@field lowest_agent? number The least headroom to keep. Each body's `height` then decides where it fits.
---@field clip? skulk.Shape A box. Only the floor in it is baked, right up to its sides.
---@field cell_size? number
---@field agent_height? number
---@field max_climb? number
---@field max_slope? number

---@class skulk.Area
---@field shape skulk.Shape
---@field name? string
---@field cost? number|false

---@class skulk.Link
---@field from skulk.Point
---@field to skulk.Point
---@field name? string
---@field cost? number
---@field both_ways? boolean
---@field capacity? integer How many bodies may be on it at once. The rest wait beside it.
---@field action? string

---One of the game's own objects. Its other names are the methods that the host has given its type.
---@class skulk.Handle
---@field type string
---@field id integer
---@field [string] function

---@class skulk.Scene
---@field level string|skulk.Level
---@field scripts? string The folder of behaviours.
---@field agents? skulk.Spawn[]
---@field edition? 1|2 New programs should say 2. The default is 1.
---@field keep_tracks? boolean Tracks outlive reloads and saves. The default is true in edition 2.
---@field seed? integer
---@field watch? boolean
---@field threads? integer
---@field host? table<string, function>
---@field types? table<string, table<string, fun(object: skulk.Handle, ...): ...>> Methods, by type.
---@field title? string
---@field trusted? boolean Gives scripts `io`, `os`, `debug` and bytecode.
---@field memory_limit? integer
---@field agent_budget? integer
---@field pieces? fun(name: string): string|skulk.Level|skulk.Piece|nil Gives a piece that a save names.
---@field step_budget? integer

---@class skulk
---@field version string
---@field host table<string, function> In scripts: the host's functions.
local skulk = { when = when, tree = tree }

---In scripts.
---@param behaviour skulk.Behaviour
---@return skulk.Behaviour
function skulk.behaviour(behaviour) end

---In a track: waits one step, some seconds, or for a condition.
---@param what? skulk.Amount|skulk.Condition
---@param timeout? skulk.Amount
---@return any # The condition's value, or nil on timeout; else true.
function skulk.wait(what, timeout) end

---In a track: runs functions side by side until one ends, and gives its results.
---@param ... skulk.Node
---@return any ...
function skulk.race(...) end

---The same, until all have ended.
---@param ... skulk.Node
---@return true
function skulk.all(...) end

---For hosts.
---@param scene skulk.Scene
---@return skulk.HostWorld
function skulk.world(scene) end

---For hosts: the world of a scene's file.
---@param path string
---@param options? { seed: integer?, watch: boolean?, edition: integer?, keep_tracks: boolean? }
---@return skulk.HostWorld
function skulk.scene(path, options) end

---For hosts and scenes: one of the game's own objects, for scripts to hold and call.
---@param type string
---@param id integer
---@return skulk.Handle
function skulk.handle(type, id) end

---For hosts: reads and prepares a level once, to be given to `add_piece` any number of times.
---@param level string|skulk.Level
---@param options? { name: string? }
---@return skulk.Piece
function skulk.piece(level, options) end

---@param x number|skulk.Point
---@param y? number
---@param z? number
---@return skulk.Vector
function skulk.vec(x, y, z) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param height? number
---@return skulk.Shape
function skulk.box(x1, y1, x2, y2, height) end

---Thirty-two sides that touch the circle.
---@param x number
---@param y number
---@param radius number
---@param height? number
---@return skulk.Shape
function skulk.circle(x, y, radius, height) end

return skulk
