-- `skulk dap` on its pipes. `make test-dap` goes much further, with an editor's own client.
local shell = require "tests.cli.shell"

local function frame(json) return ("Content-Length: %d\r\n\r\n%s"):format(#json, json) end

local function request(command, arguments)
  local json = '{"seq":1,"type":"request","command":"%s","arguments":{%s}}'
  return frame(json:format(command, arguments or ""))
end

--- Starts the adapter. Gives a function that sends some text, and then reads until a message holds `awaited`;
--- and one that ends the input and gives the exit status.
local function start(folder)
  shell.output(folder, "mkfifo replies")
  local line = ("cd %s && timeout 60 %s/skulk dap"):format(shell.quote(folder), shell.quote(shell.build))
  local requests = assert(io.popen(line .. " >replies", "w"))
  local replies = assert(io.open(folder .. "/replies", "rb"))

  local function converse(text, awaited)
    assert(requests:write(text):flush())
    while true do
      local length = assert(replies:read "l", "the adapter has ended"):match "^Content%-Length: (%d+)\r$"
      assert.equal("\r", replies:read "l")
      local message = replies:read(tonumber(length))
      if message:find(awaited, 1, true) then return message end
    end
  end

  local function finish()
    local status = select(3, requests:close())
    replies:close()
    return status
  end
  return converse, finish
end

describe("skulk dap", function()
  it("stops in a new project, steps over a wait, and ends on the hash of a plain run", function()
    local folder = shell.folder()
    shell.output(folder, "skulk new .")
    local program = shell.output(folder, "jq -j '.configurations[0].program' .vscode/launch.json")
    local line = shell.output(folder, "grep -n 'wait(self.cooldown)' enemy.lua"):match "^%d+"
    local converse, finish = start(folder)

    local function set_breakpoints(list)
      local arguments = ('"source":{"path":"%s/enemy.lua"},"breakpoints":[%s]'):format(folder, list)
      return converse(request("setBreakpoints", arguments), '"setBreakpoints"')
    end
    local function read_time()
      local answer = converse(request("evaluate", '"expression":"world.time"'), '"evaluate"')
      return tonumber(answer:match '"result":"(.-)"')
    end

    converse(request "initialize", '"initialized"')
    local path = program:gsub("%${workspaceFolder}", folder)
    converse(request("launch", ('"program":"%s","seconds":8'):format(path)), '"success":true')
    shell.assert_holds(set_breakpoints('{"line":' .. line .. "}"), '"verified":true')
    shell.assert_holds(converse(request "configurationDone", '"stopped"'), '"threadId":2')
    shell.assert_holds(converse(request("stackTrace", '"threadId":2'), '"stackTrace"'), '"line":' .. line)

    local before = read_time()
    set_breakpoints ""
    shell.assert_holds(converse(request("next", '"threadId":2'), '"stopped"'), '"reason":"step"')
    assert.near(1, read_time() - before, 0.02)

    local hash = shell.output(folder, "skulk run scene.lua --seconds 8 --hash"):match "hash +(%x+)"
    shell.assert_holds(converse(request "continue", " hash "), hash)
    shell.assert_holds(converse("", '"exited"'), '"exitCode":0')
    assert.equal(0, finish())
  end)

  it("ends when its client goes in the middle of a stop", function()
    local folder = shell.folder()
    shell.output(folder, "skulk new .")
    local converse, finish = start(folder)

    local launch = request("launch", '"program":"scene.lua","stopOnEntry":true')
    converse(request "initialize" .. launch .. request "configurationDone", '"stopped"')
    assert.equal(0, finish())
  end)

  it("says what is wrong with input that is not of the protocol", function()
    local cases = {
      ["Content-Length: 99999999999\r\n\r\n"] = "Content-Length",
      ["Content-Length: -1\r\n\r\n"] = "Content-Length",
      [("hello\n"):rep(999)] = "Content-Length",
      [frame "{oops"] = "not JSON",
    }
    for input, message in pairs(cases) do
      local result = shell.run(shell.folder { input = input }, "timeout 60 skulk dap <input")
      assert.equal(1, result.status)
      shell.assert_holds(result.err, message)
    end
  end)
end)
