--- Asks the user for what a command still needs, through `vim.ui`.
local catalog = require("irlens.catalog")
local server = require("irlens.server")

local M = {}

local TYPED = { name = "…", description = "type a pipeline" }
local DEFAULT_CPU = { name = "default", description = "the target's baseline" }

---@param prompt string
---@param entries irlens.Entry[]
---@param chosen fun(entry: irlens.Entry)
local function pick(prompt, entries, chosen)
  local function format(entry)
    return entry.description and ("%s  (%s)"):format(entry.name, entry.description) or entry.name
  end
  vim.ui.select(entries, { prompt = prompt, format_item = format }, function(entry)
    if entry then
      chosen(entry)
    end
  end)
end

---@param place irlens.Place
---@param chosen fun(target: { triple: string, cpu: string? })
function M.target(place, chosen)
  pick("Target", catalog.targets(place), function(target)
    pick("CPU", vim.list_extend({ DEFAULT_CPU }, catalog.cpus(place, target.name)), function(cpu)
      chosen({ triple = target.name, cpu = cpu ~= DEFAULT_CPU and cpu.name or nil })
    end)
  end)
end

---@param place irlens.Place
---@param chosen fun(line: integer?)
function M.run_line(place, chosen)
  local client = assert(server.client(vim.uri_to_bufnr(place.uri)))
  local entries = { { name = "default", description = "the first that fits" } }
  for _, line in ipairs(server.ask(client, "irlens/runLines", { uri = place.uri }) or {}) do
    entries[#entries + 1] = { name = tostring(line.runLine), description = line.command }
  end
  pick("RUN line", entries, function(entry)
    chosen(tonumber(entry.name) --[[@as integer?]])
  end)
end

---@param place irlens.Place
function M.compile_target(place)
  M.target(place, function(target)
    server.execute("irlens.compile", place, target)
  end)
end

---@param place irlens.Place
---@param chosen fun(passes: string)
local function pipeline(place, chosen)
  pick("Passes", vim.list_extend({ TYPED }, catalog.passes(place)), function(entry)
    if entry ~= TYPED then
      return chosen(entry.name)
    end
    vim.ui.input({ prompt = "Pipeline: " }, function(passes)
      if passes and passes ~= "" then
        chosen(passes)
      end
    end)
  end)
end

---@param place irlens.Place
---@param mode string?
function M.passes(place, mode)
  pipeline(place, function(passes)
    server.execute("irlens.runPasses", place, { passes = passes, mode = mode or "review" })
  end)
end

--- Shows the results of a command for two arguments side by side.
---@param name string
---@param place irlens.Place
---@param first table
---@param second table
function M.side_by_side(name, place, first, second)
  server.execute(name, place, first, nil, function()
    server.execute(name, place, vim.tbl_extend("force", second, { apart = true }))
  end)
end

---@param place irlens.Place
function M.two_pipelines(place)
  pipeline(place, function(first)
    pipeline(place, function(second)
      M.side_by_side("irlens.runPasses", place, { passes = first }, { passes = second })
    end)
  end)
end

---@param place irlens.Place
function M.two_targets(place)
  M.target(place, function(first)
    M.target(place, function(second)
      M.side_by_side("irlens.compile", place, first, second)
    end)
  end)
end

--- Offers all that can be done at a place, apart from fixes.
---@param place irlens.Place
function M.tool(place)
  local buffer = vim.uri_to_bufnr(place.uri)
  local client = assert(server.client(buffer))
  local position = place.position or { line = 0, character = 0 }
  local tools, failure =
    server.ask(client, "irlens/tools", { uri = place.uri, position = position })
  if not tools then
    return server.notify(failure or "")
  end
  local entries = vim.tbl_map(function(tool)
    return { name = tool.title, description = tool.disabled, tool = tool }
  end, tools)
  pick("Tool", entries, function(entry)
    if entry.description then
      server.notify(entry.description)
    else
      client:exec_cmd(assert(entry.tool), { bufnr = buffer }, server.report)
    end
  end)
end

---@param place irlens.Place
function M.with_source(place)
  server.execute("irlens.compile", place, nil, nil, function()
    local windows = require("irlens.windows")
    windows.in_turn(function()
      if not windows.show_source(vim.uri_to_bufnr(place.uri)) then
        server.notify("no debug info here names a source file in the workspace or in sourceRoots")
      end
    end)
  end)
end

---@param place irlens.Place
function M.arguments(place)
  vim.ui.input({ prompt = "Arguments: " }, function(line)
    if line then
      server.execute("irlens.run", place, { line = line })
    end
  end)
end

return M
