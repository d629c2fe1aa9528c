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
---@param mode string?
function M.passes(place, mode)
  local function run(passes)
    if passes and passes ~= "" then
      server.execute("irlens.runPasses", place, { passes = passes, mode = mode or "review" })
    end
  end
  pick("Passes", vim.list_extend({ TYPED }, catalog.passes(place)), function(entry)
    if entry == TYPED then
      vim.ui.input({ prompt = "Pipeline: " }, run)
    else
      run(entry.name)
    end
  end)
end

---@param place irlens.Place
function M.arguments(place)
  vim.ui.input({ prompt = "Arguments: " }, function(line)
    if line then
      local arguments = vim.split(line, ",?%s+", { trimempty = true })
      server.execute("irlens.run", place, { arguments = arguments })
    end
  end)
end

return M
